//! Branches, absolute values and maxima. Switches are normalised, so that those that are the same are one node.

use super::{Expr, Op};
use crate::arith::Rational;

impl Expr {
    /// The three arms are the values where `self` is negative, zero and positive.
    pub fn branch(&self, arms: [Self; 3]) -> Self {
        let [negative, zero, positive] = arms;
        if self.is_undefined() {
            return self.clone();
        }
        if negative == zero && zero == positive || self.is_zero() {
            return zero;
        }
        if self.is_evidently_positive() {
            return positive;
        }
        let lead = self.leading_coefficient();
        if !lead.is_one() {
            let arms = if lead.is_negative() { [positive, zero, negative] } else { [negative, zero, positive] };
            return self.scale(&(Rational::ONE / lead)).branch(arms);
        }
        match (self.op(), self.args()) {
            (Op::Sum(..), _) if let Some((common, rest)) = self.common_factor() => {
                let arms = [negative.clone(), zero.clone(), positive.clone()];
                common.branch([rest.branch([positive, zero.clone(), negative]), zero, rest.branch(arms)])
            }
            (Op::Hold, [inner]) => inner.branch([negative, zero, positive]),
            (Op::Abs, [inner]) => inner.branch([positive.clone(), zero, positive]),
            (Op::Branch, _) => self.rewrite(&|node, again| match (node.op(), node.args()) {
                (Op::Branch, [switch, inner @ ..]) => {
                    Some(switch.branch(std::array::from_fn(|arm| again(&inner[arm]))))
                }
                _ => Some(node.branch([negative.clone(), zero.clone(), positive.clone()])),
            }),
            // The sign of a product is settled factor by factor. A divisor is not 0.
            (Op::Product(exponents), bases) if bases.iter().filter(|base| base.has_switch()).count() <= 2 => {
                let settle = |(same, flipped): (Self, Self), (base, power): (&Self, &Rational)| {
                    let is_odd = power.is_whole() && !power.is_even();
                    let with = |above: &Self, other: &Self| {
                        base.branch(
                            [
                                if is_odd { other } else { above },
                                if power.is_negative() { above } else { &zero },
                                above,
                            ]
                            .map(Self::clone),
                        )
                    };
                    (with(&same, &flipped), with(&flipped, &same))
                };
                bases.iter().zip(exponents).rev().fold((positive, negative), settle).0
            }
            _ => {
                let mut arms = [negative, zero, positive];
                for (sign, arm) in arms.iter_mut().enumerate() {
                    if *arm.op() == Op::Branch && arm.args()[0] == *self {
                        *arm = arm.args()[sign + 1].clone();
                    }
                }
                let [negative, zero, positive] = arms;
                if negative == zero && zero == positive {
                    zero
                } else {
                    Self::raw(Op::Branch, vec![self.clone(), negative, zero, positive])
                }
            }
        }
    }

    /// A variable or an exponential that each term of a sum has as a factor, and the sum without it.
    fn common_factor(&self) -> Option<(Self, Self)> {
        let (_, terms) = Some(self.terms()).filter(|(constant, terms)| constant.is_zero() && terms.len() > 1)?;
        let is_plain = |(base, power): &(Self, Rational)| {
            power.is_one() && (base.as_variable().is_some() || base.argument_of(crate::arith::Function::Exp).is_some())
        };
        let has = |term: &Self, base: &Self| {
            term.factors().1.iter().any(|(own, power)| own == base && power.is_whole() && power.is_positive())
        };
        let candidates = terms.iter().take(4).flat_map(|(term, _)| term.factors().1).filter(is_plain);
        let (common, _) = candidates.into_iter().find(|(base, _)| terms.iter().all(|(term, _)| has(term, base)))?;
        let rest = Self::combination(Rational::ZERO, terms.into_iter().map(|(term, weight)| (term / &common, weight)));
        Some((common, rest))
    }

    /// `then` where `self` is positive, else `otherwise`.
    pub fn if_positive(&self, then: Self, otherwise: Self) -> Self {
        self.branch([otherwise.clone(), otherwise, then])
    }

    pub fn sign(&self) -> Self {
        self.branch([(-1).into(), 0.into(), 1.into()])
    }

    pub fn abs(&self) -> Self {
        if self.is_evidently_non_negative() {
            return self.clone();
        }
        let lead = self.leading_coefficient();
        match self.op() {
            _ if !lead.is_one() => self.scale(&(Rational::ONE / &lead)).abs().scale(&lead.abs()),
            Op::Sum(..) if let Some((common, rest)) = self.common_factor() => common.abs() * rest.abs(),
            Op::Product(_) => {
                let size = |(base, power): (Self, Rational)| match power.is_whole() && !power.is_even() {
                    true => base.abs().pow(&power),
                    false => Self::assemble(Rational::ONE, vec![(base, power)]),
                };
                self.factors().1.into_iter().map(size).product()
            }
            _ => Self::raw(Op::Abs, vec![self.clone()]),
        }
    }

    pub fn max(&self, other: &Self) -> Self {
        let gap = self - other;
        if gap.is_evidently_non_negative() {
            return self.clone();
        }
        if (-gap).is_evidently_non_negative() {
            return other.clone();
        }
        let mut args = vec![self.clone(), other.clone()];
        args.sort_by_key(Self::rank);
        Self::raw(Op::Max, args)
    }

    pub fn min(&self, other: &Self) -> Self {
        -(-self).max(&-other)
    }

    /// The switch and the arms of an `Abs`, a `Max` or a `Branch`.
    pub fn as_branch(&self) -> Option<(Self, [Self; 3])> {
        Some(match (self.op(), self.args()) {
            (Op::Abs, [inner]) => (inner.clone(), [-inner, inner.clone(), inner.clone()]),
            (Op::Max, [left, right]) => (left - right, [right.clone(), left.clone(), left.clone()]),
            (Op::Branch, [switch, arms @ ..]) => (switch.clone(), std::array::from_fn(|arm| arms[arm].clone())),
            _ => return None,
        })
    }
}
