//! Derivatives, piece by piece.

use super::{Expr, Op, Var};
use crate::arith::{Function, Rational};

impl Expr {
    /// The derivative within each piece. It is undefined if a mean, a norm or an unknown depends on `var`.
    pub fn derivative(&self, var: Var) -> Self {
        self.derivative_beside(var, &Self::clone)
    }

    /// The derivative, where `side` turns the switch of a kink into one that says which piece to take.
    pub(super) fn derivative_beside(&self, var: Var, side: &impl Fn(&Self) -> Self) -> Self {
        let step = |switch: &Self, below: i64| side(switch).branch([below.into(), Self::one(), Self::one()]);
        self.rewrite(&|node, slope| {
            Some(match (node.op(), node.args()) {
                _ if !node.depends_on(var) => Self::zero(),
                (Op::Variable(_), _) => Self::one(),
                (Op::Sum(_, weights), terms) => {
                    Self::combination(Rational::ZERO, terms.iter().map(slope).zip(weights.iter().cloned()))
                }
                (Op::Product(exponents), bases) => {
                    let term = |(base, exponent): (&Self, &Rational)| {
                        let mut factors = node.factors().1;
                        factors.push((base.clone(), Rational::from(-1)));
                        Self::assemble(exponent.clone(), factors) * slope(base)
                    };
                    bases.iter().zip(exponents).filter(|(base, _)| base.depends_on(var)).map(term).sum()
                }
                (Op::Apply(function), [inner]) => inner.slope_of(*function) * slope(inner),
                (Op::Hold, [inner]) => slope(inner),
                (Op::Abs, [inner]) => step(inner, -1) * slope(inner),
                (Op::Max, [left, right]) => slope(right) + step(&(left - right), 0) * (slope(left) - slope(right)),
                (Op::Branch, [switch, arms @ ..]) => switch.branch(std::array::from_fn(|arm| slope(&arms[arm]))),
                (Op::Rows(table), [body]) => slope(body).sum_over(table),
                _ => Self::undefined(),
            })
        })
    }

    /// The function's derivative at this point.
    fn slope_of(&self, function: Function) -> Self {
        match function {
            Function::Exp => self.exp(),
            Function::Log => self.recip(),
            Function::Sin => self.apply(Function::Cos),
            Function::Cos => -self.apply(Function::Sin),
            Function::Atan => (Self::one() + self.powi(2)).recip(),
            Function::Sigmoid => self.apply(function) * (-self).apply(function),
            Function::Softplus => self.apply(Function::Sigmoid),
            Function::Phi => (self.powi(2) * Self::fraction(-1, 2)).exp() / (Self::pi() * Self::from(2)).sqrt(),
            Function::Gamma => Self::undefined(),
        }
    }
}
