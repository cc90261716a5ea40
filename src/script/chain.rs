//! The chain: f, Df, V and U at the states, and the start.

use itertools::Itertools;

use super::declaration::unbounded;
use super::error::{Result, ScriptError, counted};
use super::reader::{Meaning, Place, Reader, Scope};
use super::syntax::{Bounds, Name, Statement, StatementKind, Term, TermKind};
use super::{Start, Weight, Written};
use crate::expr::Expr;

impl<'a> Reader<'a> {
    pub fn describe_chain(&mut self, statement: &'a Statement, scope: &Scope<'a>) -> Result<()> {
        match &statement.kind {
            StatementKind::Function { name, arguments, body }
                if ["f", "Df", "V", "U"].contains(&name.text.as_str()) =>
            {
                let scope = self.at_states(name, arguments, scope)?;
                match name.text.as_str() {
                    "f" => self.model.map = self.map(body, &scope.at(Place::Map))?,
                    "Df" => self.model.slope = Some(self.written(body, &scope.at(Place::Map))?),
                    "V" => self.model.v = Some(Weight::Given(self.written(body, &scope.at(Place::Weight))?)),
                    _ => self.model.u = Some(self.written(body, &scope.at(Place::Weight))?),
                }
                Ok(())
            }
            StatementKind::Norm { kind, scaling } => {
                scaling.iter().flatten().flatten().try_for_each(|entry| self.resolve(entry, scope))?;
                self.norm(*kind, scaling.as_deref(), &statement.span, scope)
            }
            StatementKind::Start(positions) => positions.iter().try_for_each(|(name, at)| self.start(name, at, scope)),
            _ => Ok(()),
        }
    }

    /// The scope of a function's body, with the states as its arguments.
    fn at_states(&self, function: &Name, arguments: &'a [Name], scope: &Scope<'a>) -> Result<Scope<'a>> {
        let states = &self.model.states;
        let usage = || match states.is_empty() {
            true => "declare the states, as in `state x`".into(),
            false => format!("write `{}({})`", function.text, states.iter().map(|state| &state.name).join(", ")),
        };
        if arguments.len() != states.len() || states.is_empty() {
            let count = counted(states.len(), "state");
            let message = format!("`{}` takes one argument for each state, and the script has {count}", function.text);
            return Err(ScriptError::at(&function.span, message).help(usage()));
        }
        // Arguments go by position, so `f(y, x)` would swap the states unnoticed.
        for (argument, state) in arguments.iter().zip(states) {
            if matches!(self.names.get(argument.text.as_str()), Some((_, Meaning::State(var))) if *var != state.var) {
                let message = format!("`{}` is in the place of the state `{}`", argument.text, state.name);
                return Err(ScriptError::at(&argument.span, message).help(usage()));
            }
        }
        Ok(Scope { in_function: true, ..scope.with(arguments, states.iter().map(|state| Expr::from(state.var))) })
    }

    fn map(&mut self, body: &'a Term, scope: &Scope<'a>) -> Result<Vec<Written>> {
        let parts = if let TermKind::Brackets(parts) = &body.kind { parts } else { std::slice::from_ref(body) };
        let mut map = Vec::new();
        for part in parts {
            let (values, conditions) = self.apart(|reader| reader.components(part, scope))?;
            self.spend((values.len() * conditions.len()) as u64, &part.span)?;
            let written = |value| Written { value, conditions: conditions.clone(), span: part.span.clone() };
            map.extend(values.into_iter().map(written));
        }
        if map.len() != self.model.states.len() {
            let (components, states) = (counted(map.len(), "component"), counted(self.model.states.len(), "state"));
            return Err(ScriptError::at(&body.span, format!("`f` has {components}, and the script has {states}"))
                .help("give one component for each state, in round brackets and in the order of the states"));
        }
        Ok(map)
    }

    fn start(&mut self, name: &Name, range: &'a Bounds, scope: &Scope<'a>) -> Result<()> {
        let Some(&(_, Meaning::State(var))) = self.find(&name.text, scope) else {
            return Err(ScriptError::at(&name.span, format!("`{}` is not a state declared above", name.text))
                .suggest(&name.text, self.model.states.iter().map(|state| state.name.as_str())));
        };
        let (Some(low), Some(high)) = (&range.low, &range.high) else { return Err(unbounded(range)) };
        let mut end = |term| self.resolve(term, scope).and_then(|()| self.written(term, scope));
        let first = end(low)?;
        let start = Start { high: if low.span == high.span { first.clone() } else { end(high)? }, low: first };
        if start.low.value != start.high.value {
            self.check_not_empty(&start.low.value, &start.high.value, &range.span)?;
        }
        match self.starts.insert(var, start) {
            Some(_) => Err(ScriptError::at(&name.span, format!("`{}` has two starts", name.text))),
            None => Ok(()),
        }
    }

    /// Puts the starts in the order of the states. If one state has a start, all need one.
    pub fn complete_start(&mut self, statements: &[Statement]) -> Result<()> {
        let Some(statement) = statements.iter().find(|statement| matches!(statement.kind, StatementKind::Start(_)))
        else {
            return Ok(());
        };
        for state in &self.model.states {
            let missing = || ScriptError::at(&statement.span, format!("the state `{}` has no start", state.name));
            self.model.start.push(self.starts.remove(&state.var).ok_or_else(missing)?);
        }
        Ok(())
    }
}
