//! Calls. A function's body is read again for each list of arguments, since what it demands depends on them.

use super::Span;
use super::builtin::{self, Builtin};
use super::error::{Result, ScriptError, counted};
use super::reader::{Meaning, Place, Reader, Scope};
use super::syntax::{Call, Name, Term};
use crate::expr::{Expr, local_slope};

impl<'a> Reader<'a> {
    pub fn call<'s>(&mut self, call: &'s Call, span: &Span, scope: &Scope<'s>) -> Result<Vec<Expr>> {
        let Name { text: name, span: name_span } = &call.function;
        if let Some(label) = call.arguments.iter().find_map(|(label, _)| label.as_ref()) {
            return Err(ScriptError::at(&label.span, format!("`{name}` takes its arguments by position, not by name")));
        }
        if name == "table" && self.find(name, scope).is_none() && !scope.locals.contains_key("table") {
            return Ok(vec![self.tabulated(call, span, scope)?]);
        }
        let arguments = self.concatenated(call.arguments.iter().map(|(_, value)| value), scope)?;
        self.calls_slope |= name == "Df";
        // A claim means the script's own Df, wherever that is defined.
        let is_slope =
            name == "Df" && !scope.in_function && [Place::Inequality, Place::Expectation].contains(&scope.place);
        let declared = if is_slope { self.names.get("Df") } else { self.find(name, scope) };
        let not_function = || {
            ScriptError::at(name_span, format!("`{name}` is not a function"))
                .help(format!("there is no implicit product: write `{name}*(…)`"))
        };
        match (declared.cloned(), builtin::find(name)) {
            _ if scope.locals.contains_key(name.as_str()) => Err(not_function()),
            (Some((statement, Meaning::Function(names, body))), _) => {
                check_arity(call, Some(names.len()), arguments.len())?;
                let outer = Scope { place: scope.place, in_function: true, ..Scope::new(self.text, statement) };
                self.apply(names, body, arguments, &outer)
            }
            (Some((_, Meaning::Auto)), _) => Err(ScriptError::at(name_span, "V cannot be called when it is `auto`")),
            (Some(_), _) => Err(not_function()),
            (None, Some(builtin)) => {
                check_arity(call, builtin.arity, arguments.len())?;
                Ok(vec![self.builtin(builtin, &arguments, span, scope)?])
            }
            (None, None) if is_slope => Ok(vec![self.slope(call, arguments, span, scope)?]),
            (None, None) => Err(self.unknown(name, name_span, scope)),
        }
    }

    fn apply(&mut self, names: &'a [Name], body: &'a Term, values: Vec<Expr>, outer: &Scope<'a>) -> Result<Vec<Expr>> {
        let key = (outer.statement, values, outer.place);
        let (components, conditions) = match self.calls.get(&key) {
            Some(known) => known.clone(),
            None => {
                let scope = outer.with(names, key.1.iter().cloned());
                let outcome = self.apart(|reader| reader.components(body, &scope))?;
                self.calls.insert(key, outcome.clone());
                outcome
            }
        };
        self.spend(16 * (1 + conditions.len() as u64), &body.span)?;
        self.conditions.extend(conditions);
        Ok(components)
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], span: &Span, scope: &Scope) -> Result<Expr> {
        if let Some((need, shift)) = builtin.need {
            let shifted = if shift == 0 { String::new() } else { format!("{shift} plus ") };
            let subject = || format!("{shifted}the argument of {}", scope.quote(span));
            self.require(need, &(&arguments[0] + Expr::from(shift)), span, subject)?;
        }
        if builtin.name == "sign" {
            self.as_switch(&arguments[0], span)?;
        }
        self.admit((builtin.value)(arguments), span)
    }

    /// The derived Df, which has a meaning only in the state space.
    fn slope(&mut self, call: &Call, arguments: Vec<Expr>, span: &Span, scope: &Scope) -> Result<Expr> {
        if self.model.map.is_empty() {
            return Err(ScriptError::at(span, "`Df` needs a map").help("define `f`"));
        }
        if scope.place == Place::Inequality && self.slope_is_random() {
            return Err(ScriptError::at(span, "`Df` is random here, so an inequality may use it only inside `E[…]`"));
        }
        check_arity(call, Some(self.model.states.len()), arguments.len())?;
        for (state, argument) in self.model.states.clone().into_iter().zip(&arguments) {
            for fault in state.excesses(argument) {
                self.record(fault, span, || format!("{} is taken in the state space", scope.quote(span)))?;
            }
        }
        let values: Vec<_> = self.model.states.iter().map(|state| state.var).zip(arguments).collect();
        let slope = self.derived_slope().substitute(&values);
        self.spend(slope.nodes().len() as u64, span)?;
        self.admit(slope, span)
    }

    fn slope_is_random(&mut self) -> bool {
        let slope = self.derived_slope();
        self.model.noises.iter().any(|noise| noise.law.is_used_by(&slope))
    }

    fn derived_slope(&mut self) -> Expr {
        let model = &self.model;
        let derive = || {
            let map: Vec<_> = model.map.iter().map(|component| component.value.clone()).collect();
            local_slope(&map, &model.states, &model.norm, &model.facts())
        };
        self.derived_slope.get_or_insert_with(derive).clone()
    }
}

fn check_arity(call: &Call, arity: Option<usize>, given: usize) -> Result<()> {
    if arity.map_or(given >= 2, |arity| arity == given) {
        return Ok(());
    }
    let wanted = arity.map_or("2 or more arguments".into(), |arity| counted(arity, "argument"));
    Err(ScriptError::at(&call.function.span, format!("`{}` takes {wanted}, not {given}", call.function.text)))
}
