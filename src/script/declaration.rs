//! Statements that declare names.

use super::error::{Result, ScriptError};
use super::names::check_distinct;
use super::reader::{Meaning, Place, Reader, Scope};
use super::syntax::{Bounds, Name, Statement, StatementKind, Term};
use super::{Settings, Span, Tunable, Weight, layout, parser};
use crate::arith::{Range, Rational};
use crate::expr::{Coordinate, Expr};

impl<'a> Reader<'a> {
    pub fn declare(&mut self, statement: &'a Statement, scope: &Scope<'a>, settings: &Settings) -> Result<()> {
        use StatementKind::*;
        let fixed = match &statement.kind {
            Function { name, .. } | Auto(name) => std::slice::from_ref(name),
            State { names, .. } | Param { names, .. } | Noise { names, .. } => names,
            _ => &[],
        };
        if let Some(name) = fixed.iter().find(|name| settings.constants.contains_key(&name.text)) {
            return Err(ScriptError::at(&name.span, format!("`{}` is not a constant, so it cannot be set", name.text)));
        }
        if matches!(statement.kind, Function { .. } | Norm { .. } | Start(_)) {
            self.model.definitions.push(statement.text.clone());
        }
        match &statement.kind {
            Constant { name, value } => {
                let value = match self.setting(name, scope, settings)? {
                    Some(set) => self.resolve(value, scope).map(|()| set)?,
                    None => {
                        self.model.definitions.push(statement.text.clone());
                        self.constant(value, scope)?
                    }
                };
                self.add_name(name, Meaning::Constant(value), scope)
            }
            Function { name, arguments, body } => {
                check_distinct(arguments)?;
                self.resolve(body, &scope.with(arguments, std::iter::repeat(Expr::zero())))?;
                self.add_name(name, Meaning::Function(arguments, body), scope)
            }
            Auto(name) if name.text == "V" => {
                self.model.v = Some(Weight::Auto);
                self.add_name(name, Meaning::Auto, scope)
            }
            Auto(name) => Err(ScriptError::at(&name.span, "only V can be `auto`")
                .help("for a constant that the prover picks, write `tune name in [a, b]`")),
            State { names, range } => self.states(names, range.as_ref(), scope),
            Param { names, range } => self.parameters(names, range, scope),
            Tune { names, range } => {
                let ends = self.finite_ends(range, scope)?;
                names.iter().try_for_each(|name| self.tunable(name, &ends, scope, settings))
            }
            Noise { names, law } => self.noise(names, law, &statement.span, scope),
            Norm { .. } | Start(_) | Prove(_) => Ok(()),
        }
    }

    /// The value of a term that is read once, and must be defined for all values of the parameters.
    pub fn constant<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Expr> {
        self.resolve(term, scope)?;
        self.defined(term, scope)
    }

    /// The value that the settings give to a name.
    fn setting(&mut self, name: &Name, scope: &Scope, settings: &Settings) -> Result<Option<Expr>> {
        let Some(text) = settings.constants.get(&name.text) else { return Ok(None) };
        let value = parser::parse_expression(text)
            .and_then(|term| self.constant(&term, &Scope::new(text, scope.statement).at(scope.place)))
            .map_err(|error| ScriptError {
                message: format!("in the value set for `{}`: {}", name.text, error.message),
                span: Some(name.span.clone()),
                help: error.help,
            })?;
        self.model.settings_used.push(name.text.clone());
        self.model.definitions.push(format!("{} = {}", name.text, layout::one_line(text)));
        Ok(Some(value))
    }

    fn states(&mut self, names: &'a [Name], range: Option<&'a Bounds>, scope: &Scope<'a>) -> Result<()> {
        let [low, high] = range.map_or(Ok([None, None]), |range| self.ends(range, scope))?;
        for name in names {
            let var = self.new_variable(&name.span)?;
            self.add_name(name, Meaning::State(var), scope)?;
            self.model.states.push(Coordinate { var, name: name.text.clone(), low: low.clone(), high: high.clone() });
        }
        Ok(())
    }

    fn parameters(&mut self, names: &'a [Name], range: &'a Bounds, scope: &Scope<'a>) -> Result<()> {
        let [low, high] = self.finite_ends(range, scope)?;
        let hull = Range { lo: self.facts.range(&low).lo, hi: self.facts.range(&high).hi }.closure();
        for name in names {
            let var = self.new_variable(&name.span)?;
            self.add_name(name, Meaning::Parameter(var), scope)?;
            self.facts = self.facts.binding([(var, hull.clone())]);
            let (low, high) = (Some(low.clone()), Some(high.clone()));
            self.model.parameters.push(Coordinate { var, name: name.text.clone(), low, high });
        }
        Ok(())
    }

    fn tunable(&mut self, name: &'a Name, [low, high]: &[Expr; 2], scope: &Scope, settings: &Settings) -> Result<()> {
        let error = |what| ScriptError::at(&name.span, format!("{what} `{}`", name.text));
        let value = match self.setting(name, &scope.at(Place::Number), settings)? {
            Some(value) if self.is_in_order(low, &value) && self.is_in_order(&value, high) => value,
            Some(_) => return Err(error("the value set is outside the range of")),
            None => {
                let inside = self.facts.range(low).upper().cloned().zip(self.facts.range(high).lower().cloned());
                let (low, high) =
                    inside.filter(|(low, high)| low <= high).ok_or_else(|| error("no fraction is in the range of"))?;
                let middle = (&low + &high) / Rational::from(2);
                self.model.tunables.push(Tunable { name: name.text.clone(), low, high });
                middle.into()
            }
        };
        self.add_name(name, Meaning::Constant(value), scope)
    }

    fn ends(&mut self, range: &'a Bounds, scope: &Scope<'a>) -> Result<[Option<Expr>; 2]> {
        let mut end = |end: &'a Option<Term>| end.as_ref().map(|end| self.constant(end, scope)).transpose();
        let ends = [end(&range.low)?, end(&range.high)?];
        if let [Some(low), Some(high)] = &ends {
            self.check_not_empty(low, high, &range.span)?;
        }
        Ok(ends)
    }

    fn finite_ends(&mut self, range: &'a Bounds, scope: &Scope<'a>) -> Result<[Expr; 2]> {
        match self.ends(range, &scope.at(Place::Number))? {
            [Some(low), Some(high)] => Ok([low, high]),
            _ => Err(unbounded(range)),
        }
    }

    fn is_in_order(&self, low: &Expr, high: &Expr) -> bool {
        !self.facts.signs(&(high - low))[0]
    }

    /// A claim about an empty range would hold for no reason.
    pub fn check_not_empty(&self, low: &Expr, high: &Expr, span: &Span) -> Result<()> {
        if self.is_in_order(low, high) {
            return Ok(());
        }
        let verb = if self.facts.is_negative(&(high - low)) { "is" } else { "may be" };
        Err(ScriptError::at(span, format!("this range {verb} empty")).help("the lower end comes first"))
    }
}

pub(super) fn unbounded(range: &Bounds) -> ScriptError {
    ScriptError::at(&range.span, "only a state's range can have an infinite end")
}
