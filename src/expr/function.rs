//! Smooth functions in normal form, with the exact values that make equalities provable.

use super::{Expr, Op};
use crate::arith::{Function, Rational};

/// Γ is reduced to (0, 1] by its recurrence up to here.
const MAX_GAMMA_STEPS: i64 = 2000;

impl Expr {
    pub fn apply(&self, function: Function) -> Self {
        match function {
            Function::Exp => self.exp(),
            Function::Log => self.log(),
            Function::Sin => self.wave(0),
            Function::Cos => self.wave(1),
            Function::Gamma => self.gamma(),
            Function::Atan if self.is_zero() => Self::zero(),
            Function::Sigmoid | Function::Phi if self.is_zero() => Self::fraction(1, 2),
            Function::Softplus if self.is_zero() => Self::from(2).log(),
            _ => self.applied(function),
        }
    }

    fn applied(&self, function: Function) -> Self {
        Self::raw(Op::Apply(function), vec![self.clone()])
    }

    /// exp(c·log u + v) = uᶜ·exp(v).
    pub fn exp(&self) -> Self {
        let (constant, terms) = self.terms();
        let (logs, others): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|(term, _)| term.argument_of(Function::Log).is_some());
        let rest = if logs.is_empty() { self.clone() } else { Self::combination(constant, others) };
        let exponential = if rest.is_zero() { Self::one() } else { rest.applied(Function::Exp) };
        if logs.is_empty() {
            exponential
        } else {
            logs.iter().map(|(log, weight)| log.args()[0].pow(weight)).chain([exponential]).product()
        }
    }

    /// The logarithm of a positive factor comes out as a term of its own.
    pub fn log(&self) -> Self {
        let (coefficient, factors) = self.factors();
        let (positive, others): (Vec<_>, Vec<_>) =
            factors.into_iter().partition(|(base, _)| base.is_evidently_positive());
        if coefficient.is_zero() || coefficient.is_negative() && others.is_empty() {
            return Self::undefined();
        }
        let primes = coefficient.abs().factors().into_iter().map(|(base, count)| (base.into(), count.into()));
        let log = |base: &Self| base.argument_of(Function::Exp).cloned().unwrap_or_else(|| base.applied(Function::Log));
        let known = Self::combination(Rational::ZERO, primes.chain(positive).map(|(base, power)| (log(&base), power)));
        match others.as_slice() {
            [] => known,
            [(base, power)] if coefficient.is_positive() && !power.is_even() => known + log(base).scale(power),
            _ => known + log(&Self::assemble(Rational::from(coefficient.sign() as i64), others)),
        }
    }

    /// sin(self + `quarters`·π/2), with whole quarter turns and the sign taken out of the argument.
    fn wave(&self, quarters: i64) -> Self {
        let turns = self
            .terms()
            .1
            .into_iter()
            .find(|(term, _)| *term.op() == Op::Pi)
            .map(|(_, weight)| weight * Rational::from(2));
        let shift = turns.and_then(|turns| turns.to_i64()).unwrap_or(0);
        let angle = self - Self::pi().scale(&Rational::new(shift, 2));
        let quarters = (quarters + shift % 4).rem_euclid(4);
        let is_reversed = angle.leading_coefficient().is_negative();
        let angle = if is_reversed { -angle } else { angle };
        let value = match (quarters % 2 == 0, angle.is_zero()) {
            (true, true) => Self::zero(),
            (false, true) => Self::one(),
            (true, false) => angle.applied(Function::Sin).scale(&Rational::from(if is_reversed { -1 } else { 1 })),
            (false, false) => angle.applied(Function::Cos),
        };
        if quarters >= 2 { -value } else { value }
    }

    /// The coefficient of the first term, or the value of a number.
    pub(super) fn leading_coefficient(&self) -> Rational {
        match self.op() {
            Op::Number(value) => value.clone(),
            Op::Sum(_, weights) => weights[0].clone(),
            _ => Rational::ONE,
        }
    }

    /// Γ(a + 1) = a·Γ(a), Γ(1) = 1 and Γ(1/2) = √π.
    pub fn gamma(&self) -> Self {
        let Some(value) = self.as_number().filter(|value| **value < Rational::from(MAX_GAMMA_STEPS)) else {
            return self.applied(Function::Gamma);
        };
        if !value.is_positive() {
            return Self::undefined();
        }
        let (mut rest, mut factor) = (value.clone(), Rational::ONE);
        while rest > Rational::ONE {
            rest = rest - Rational::ONE;
            factor = factor * &rest;
        }
        match rest.small_parts() {
            Some((1, 1)) => factor.into(),
            Some((1, 2)) => Self::pi().sqrt().scale(&factor),
            _ => Self::from(rest).applied(Function::Gamma).scale(&factor),
        }
    }

    /// The same value, which `expand` will not open.
    pub fn hold(&self) -> Self {
        if self.args().is_empty() || *self.op() == Op::Hold {
            self.clone()
        } else {
            Self::raw(Op::Hold, vec![self.clone()])
        }
    }
}
