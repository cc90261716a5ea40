//! Terms to expressions, with the conditions that their operations demand.

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::reader::{Place, Reader, Scope, check_bits};
use super::syntax::{Term, TermKind};
use super::{Condition, Span, Written, limits};
use crate::arith::Rational;
use crate::expr::Expr;

/// What an operation needs of its argument.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Nonzero,
    Positive,
    NonNegative,
}

impl Reader<'_> {
    /// A term with its conditions.
    pub fn written<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Written> {
        let (value, conditions) = self.apart(|reader| reader.value(term, scope))?;
        Ok(Written { value, conditions, span: term.span.clone() })
    }

    /// A term without states or noise, which must be defined for all values of the parameters.
    pub fn defined<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Expr> {
        let Written { value, conditions, span } = self.written(term, scope)?;
        match conditions.iter().find(|condition| self.facts.signs(&self.facts.restrict(&condition.fault))[2]) {
            Some(Condition { demand, .. }) => {
                Err(ScriptError::at(&span, format!("this is defined only if {demand}, which could not be shown")))
            }
            None => Ok(value),
        }
    }

    /// A term whose value is an exact fraction. `what` names it.
    pub fn fraction<'s>(&mut self, term: &'s Term, scope: &Scope<'s>, what: &str) -> Result<Rational> {
        let value = self.defined(term, &scope.at(Place::Number))?;
        value.as_number().cloned().ok_or_else(|| {
            ScriptError::at(&term.span, format!("{what} must be an exact fraction")).help("write a nearby decimal")
        })
    }

    /// Reads something, and keeps its conditions apart from the others.
    pub fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Condition>)> {
        let start = self.conditions.len();
        let result = read(self)?;
        Ok((result, self.conditions.drain(start..).unique_by(|condition| condition.fault.clone()).collect()))
    }

    /// Records a condition, unless its fault is a number that is not positive.
    pub fn record(&mut self, fault: Expr, span: &Span, demand: impl FnOnce() -> String) -> Result<()> {
        if fault.as_number().is_none_or(Rational::is_positive) {
            let fault = self.admit(fault, span)?;
            self.spend(16, span)?;
            self.conditions.push(Condition { fault, demand: demand() });
        }
        Ok(())
    }

    /// Demands something of `value`, which `subject` names.
    pub fn require(&mut self, need: Need, value: &Expr, span: &Span, subject: impl FnOnce() -> String) -> Result<()> {
        let (fault, state) = match need {
            Need::NonNegative => (-value, "not negative"),
            Need::Nonzero => (self.as_switch(value, span)?.unless_nonzero(), "not 0"),
            Need::Positive => (self.as_switch(value, span)?.unless_positive(), "positive"),
        };
        self.record(fault, span, || format!("{} is {state}", subject()))
    }

    /// The value of a term that is not a vector.
    pub fn value<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Expr> {
        self.components(term, scope)?.into_iter().exactly_one().map_err(|components| {
            ScriptError::at(
                &term.span,
                format!("this has {} components, where one number is needed", components.count()),
            )
            .help("a vector can only be a function's value or fill its arguments; decimals take a point")
        })
    }

    pub fn components<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Vec<Expr>> {
        if self.recursion == limits::RECURSION {
            return Err(ScriptError::at(&term.span, "functions and operations nest too deeply"));
        }
        self.recursion += 1;
        let components = match &term.kind {
            TermKind::Brackets(parts) => self.concatenated(parts, scope),
            TermKind::Call(call) => self.call(call, &term.span, scope),
            TermKind::If(parts) => self.conditional(parts, scope),
            _ => self.scalar(term, scope).and_then(|value| Ok(vec![self.admit(value, &term.span)?])),
        };
        self.recursion -= 1;
        let components = components?;
        self.spend(components.len() as u64, &term.span)?;
        Ok(components)
    }

    /// The components of several terms, one after another.
    pub fn concatenated<'s>(
        &mut self,
        terms: impl IntoIterator<Item = &'s Term>,
        scope: &Scope<'s>,
    ) -> Result<Vec<Expr>> {
        terms.into_iter().map(|term| self.components(term, scope)).flatten_ok().collect()
    }

    fn scalar<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Expr> {
        let span = &term.span;
        match &term.kind {
            TermKind::Number(value) => Ok(value.into()),
            TermKind::Name(name) => self.look_up(name, span, scope),
            TermKind::Negative(inner) => Ok(-self.value(inner, scope)?),
            TermKind::Divisor(inner) => {
                let divisor = self.value(inner, scope)?;
                self.require(Need::Nonzero, &divisor, span, || format!("the divisor {}", scope.quote(span)))?;
                Ok(divisor.recip())
            }
            TermKind::Sum(parts) => Ok(self.operands(parts, span, scope)?.into_iter().sum()),
            TermKind::Product(parts) => Ok(self.operands(parts, span, scope)?.into_iter().product()),
            TermKind::Power(parts) => self.power(parts, span, scope),
            TermKind::Expectation(body) => self.expectation(body, span, scope),
            TermKind::OverRows(site) => self.over_rows(site, span, scope),
            TermKind::Infinity => Err(ScriptError::at(span, "`inf` is not a number")
                .help("it can only be an end of a state's range, as in `(-inf, 0]` or `[0, inf)`")),
            _ => {
                Err(ScriptError::at(span, "this is a test, where a number is needed")
                    .help("write `if … then 1 else 0`"))
            }
        }
    }

    fn operands<'s>(&mut self, parts: &'s [Term], span: &Span, scope: &Scope<'s>) -> Result<Vec<Expr>> {
        let values: Vec<_> = parts.iter().map(|part| self.value(part, scope)).try_collect()?;
        check_bits(&values, span)?;
        Ok(values)
    }

    fn power<'s>(&mut self, [base, exponent]: &'s [Term; 2], span: &Span, scope: &Scope<'s>) -> Result<Expr> {
        let (value, power) = (self.value(base, scope)?, self.value(exponent, scope)?);
        if let Some(parameter) = self.model.parameters.iter().find(|parameter| power.depends_on(parameter.var)) {
            let message = format!("the parameter `{}` cannot be in an exponent", parameter.name);
            return Err(ScriptError::at(&exponent.span, message).help("make it a constant, and vary it with `--set`"));
        }
        if power.as_number().is_some_and(|power| is_huge(&value, power)) {
            return Err(ScriptError::at(span, "this power is too large to work out exactly"));
        }
        let need = match power.as_number().map(|power| (power.is_whole(), power.is_negative())) {
            Some((true, false)) => None,
            Some((true, true)) => Some(Need::Nonzero),
            Some((false, false)) => Some(Need::NonNegative),
            Some((false, true)) | None => Some(Need::Positive),
        };
        if let Some(need) = need {
            self.require(need, &value, span, || format!("the base of {}", scope.quote(span)))?;
        }
        Ok(value.power(&power))
    }

    fn expectation<'s>(&mut self, body: &'s Term, span: &Span, scope: &Scope<'s>) -> Result<Expr> {
        if scope.place == Place::Expectation && !scope.in_function {
            return Err(ScriptError::at(span, "`E[…]` cannot be inside another"));
        }
        if scope.place != Place::Inequality || scope.in_function {
            return Err(ScriptError::at(span, "`E[…]` can only be written in `prove … <= …`"));
        }
        let body = self.value(body, &scope.at(Place::Expectation))?;
        let noises: Vec<_> = self.model.noises.iter().flat_map(|noise| noise.law.ranges()).collect();
        let fault = body.abs().expect(&noises).finite();
        self.record(fault, span, || format!("the expectation {} is finite", scope.quote(span)))?;
        Ok(body.expect(&noises))
    }
}

fn is_huge(base: &Expr, exponent: &Rational) -> bool {
    let size = exponent.abs().ceil().to_i64().filter(|size| *size <= limits::EXPONENT);
    size.and_then(|size| base.factors().0.pow(size)).is_none()
}
