//! `prove` statements.

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::noise::by_name;
use super::reader::{Meaning, Place, Reader, Scope};
use super::syntax::{Call, Name, Relation, Statement, StatementKind, Term, TermKind};
use super::{Assertion, Claim, Span, Weight, Written, limits};
use crate::arith::Rational;

const RATES: [&str; 3] = ["geometric", "polynomial", "semiexponential"];
const FORMS: &str = "a claim is `geometric`, `polynomial(b = …)`, `semiexponential(lambda = …)`, \
    `distance(n = …) <= …`, or an inequality with `<=` or `>=`";

impl<'a> Reader<'a> {
    pub fn claim(&mut self, statement: &'a Statement, scope: &Scope<'a>) -> Result<()> {
        let StatementKind::Prove(term) = &statement.kind else { return Ok(()) };
        let span = &term.span;
        if self.model.claims.len() == limits::CLAIMS {
            return Err(ScriptError::at(span, format!("the script has more than {} claims", limits::CLAIMS)));
        }
        let assertion = match &term.kind {
            TermKind::Name(name) => {
                let function = Name { text: name.clone(), span: span.clone() };
                self.rate(&Call { function, arguments: Vec::new() }, scope)?
            }
            TermKind::Call(call) => self.rate(call, scope)?,
            TermKind::Compare(sides, relations) => match (&sides[..], &relations[..]) {
                ([left, limit], [Relation::AtMost]) if let Some(call) = self.as_distance(left, scope) => {
                    self.distance(call, limit, scope)?
                }
                ([small, large], [Relation::AtMost]) => self.inequality([small, large], false, span, scope)?,
                ([large, small], [Relation::AtLeast]) => self.inequality([large, small], true, span, scope)?,
                (_, [_]) => return Err(ScriptError::at(span, "a claim cannot be strict").help("write `<=` or `>=`")),
                _ => return Err(ScriptError::at(span, "a claim has one comparison").help("give each its own `prove`")),
            },
            _ => return Err(ScriptError::at(span, "this is not a claim").help(FORMS)),
        };
        let text = statement.text.strip_prefix("prove").unwrap_or(&statement.text).trim().into();
        self.model.claims.push(Claim { assertion, line: statement.line, text });
        Ok(())
    }

    fn rate<'s>(&mut self, call: &'s Call, scope: &Scope<'s>) -> Result<Assertion> {
        let Name { text: name, span } = &call.function;
        if !RATES.contains(&name.as_str()) {
            return Err(ScriptError::at(span, format!("`{name}` is not a claim by itself"))
                .help(FORMS)
                .suggest(name, RATES));
        }
        call.arguments.iter().try_for_each(|(_, term)| self.resolve(term, scope))?;
        let assertion = match name.as_str() {
            "geometric" => Assertion::Geometric { r: self.optional(by_name(call, &["r"])?[0], scope)? },
            "polynomial" => self.slow_rate(call, "b", scope).map(|(b, delta)| Assertion::Polynomial { b, delta })?,
            _ => {
                let (lambda, delta) = self.slow_rate(call, "lambda", scope)?;
                Assertion::Semiexponential { lambda, delta }
            }
        };
        self.check_chain(name == "geometric", span)?;
        Ok(assertion)
    }

    /// The exponent, which has this label, and δ.
    fn slow_rate<'s>(&mut self, call: &'s Call, label: &str, scope: &Scope<'s>) -> Result<(Rational, Option<Written>)> {
        let terms = by_name(call, &[label, "delta"])?;
        let Name { text: name, span } = &call.function;
        let missing =
            || ScriptError::at(span, format!("`{name}` needs `{label}`")).help(format!("write `{name}({label} = 2)`"));
        let exponent = self.fraction(terms[0].ok_or_else(missing)?, scope, &format!("`{label}`"))?;
        Ok((exponent, self.optional(terms[1], scope)?))
    }

    fn optional<'s>(&mut self, term: Option<&'s Term>, scope: &Scope<'s>) -> Result<Option<Written>> {
        term.map(|term| self.written(term, scope)).transpose()
    }

    /// Does the script have all that a rate claim speaks of?
    fn check_chain(&self, is_geometric: bool, span: &Span) -> Result<()> {
        let names = || self.model.states.iter().map(|state| &state.name);
        let states = names().join(", ");
        let (message, help) = match &self.model.v {
            _ if states.is_empty() => ("a rate claim needs a state", "add `state x`".into()),
            _ if self.model.map.is_empty() => ("a rate claim needs the map `f`", format!("add `f({states}) = …`")),
            None if is_geometric => {
                ("a rate claim needs the weight `V`", format!("add `V({states}) = …` or `V = auto`"))
            }
            None => ("a rate claim needs the weight `V`", format!("add `V({states}) = …`")),
            Some(Weight::Auto) if !is_geometric => {
                ("`V = auto` is only for geometric claims", format!("write `V({states}) = …`"))
            }
            _ if self.model.start.is_empty() => {
                ("a rate claim needs a `start`", format!("add `start {} = …`", names().join(" = …, ")))
            }
            // Otherwise the claim would be read with U = 1, which is not what the script seems to say.
            _ if !is_geometric
                && matches!(self.names.get("U"), Some((_, Meaning::Constant(_) | Meaning::Parameter(_)))) =>
            {
                ("`U` is a constant, and this claim needs a weight", format!("write `U({states}) = …`, or rename it"))
            }
            _ => return Ok(()),
        };
        Err(ScriptError::at(span, message).help(help))
    }

    /// A script's own `distance` hides the claim, unless the argument is named.
    fn as_distance(&self, term: &'a Term, scope: &Scope) -> Option<&'a Call> {
        let TermKind::Call(call) = &term.kind else { return None };
        let is_named = call.arguments.iter().any(|(label, _)| label.is_some());
        (call.function.text == "distance" && (is_named || self.find("distance", scope).is_none())).then_some(call)
    }

    fn distance(&mut self, call: &'a Call, limit: &'a Term, scope: &Scope<'a>) -> Result<Assertion> {
        let (span, scope) = (&call.function.span, &scope.at(Place::Number));
        let steps = by_name(call, &["n"])?[0].ok_or_else(|| ScriptError::at(span, "`distance` needs `n`"))?;
        let n = self.constant(steps, scope)?.as_number().and_then(Rational::to_i64).and_then(|n| u64::try_from(n).ok());
        let n = (n.filter(|n| *n <= 10_u64.pow(18)))
            .ok_or_else(|| ScriptError::at(&steps.span, "`n` must be a whole number from 0 to 1e18"))?;
        if !self.model.claims.iter().any(|claim| claim.assertion.is_rate()) {
            return Err(ScriptError::at(span, "`distance` needs a rate claim above it")
                .help("its bound comes from a claim such as `prove geometric`"));
        }
        Ok(Assertion::Distance { n, limit: self.constant(limit, scope)? })
    }

    fn inequality(
        &mut self,
        sides: [&'a Term; 2],
        is_at_least: bool,
        span: &Span,
        scope: &Scope<'a>,
    ) -> Result<Assertion> {
        let scope = &scope.at(Place::Inequality);
        sides.iter().try_for_each(|side| self.resolve(side, scope))?;
        // A remembered call would hide a use of Df inside it.
        self.calls.clear();
        self.calls_slope = false;
        let (gap, conditions) =
            self.apart(|reader| Ok(reader.value(sides[0], scope)? - reader.value(sides[1], scope)?))?;
        let excess = Written { value: if is_at_least { -gap } else { gap }, conditions, span: span.clone() };
        if self.calls_slope && self.model.map.is_empty() {
            return Err(
                ScriptError::at(span, "`Df` is checked against the map, and the script has none").help("define `f`")
            );
        }
        Ok(Assertion::Inequality { excess, calls_slope: self.calls_slope })
    }
}
