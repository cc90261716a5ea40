//! Bounds on quotients such as x/√(1 + x²), in which an enclosure of each factor sees only ∞/∞.

use super::{Expr, Op};
use crate::arith::{Function, Rational};

impl Expr {
    /// A bound on the size of a product, in which factors have been traded against a divisor, if any can be.
    ///
    /// Lemma: if S is a sum of non-negative terms, one of which is k·bᵉ with e > 0, then |b| ≤ (S/k)^(1/e). If another
    /// is a constant c, then (k·bᵉ)ˢ ≤ S^q·sˢ(q − s)^(q − s)/(q^q·c^(q − s)) for 0 < s < q, by the inequality of the means.
    pub(super) fn ceiling(&self) -> Option<Self> {
        Some(self.traded(false)?.min(&self.traded(true)?))
    }

    fn traded(&self, uses_constant: bool) -> Option<Self> {
        let factors = matches!(self.op(), Op::Product(_)).then(|| self.factors().1)?;
        let is_divisor = |(base, power): &&(Self, Rational)| {
            power.is_negative() && matches!(base.op(), Op::Sum(..)) && base.is_evidently_non_negative()
        };
        let terms: Vec<_> = factors
            .iter()
            .filter(is_divisor)
            .flat_map(|(sum, _)| sum.terms().1.into_iter().map(move |term| (sum, term)))
            .collect();
        let traded = |(base, power): &(Self, Rational)| {
            terms.first()?;
            // The divisor may hold the base itself, or its size up to a factor.
            let (factor, size) = base.abs().factors();
            let size = Self::assemble(Rational::ONE, size);
            terms.iter().filter(|_| power.is_positive()).find_map(|(sum, (term, weight))| {
                let ways = [(base, &Rational::ONE), (&size, &factor)].into_iter();
                let (exponent, factor) =
                    ways.filter_map(|(base, factor)| Some((term.as_power_of(base)?, factor))).next()?;
                let share = Some(power / exponent).filter(Rational::is_positive)?;
                let (constant, own) = (sum.terms().0, Self::from(weight).pow(&-&share) * Self::from(factor).pow(power));
                let total = -&factors.iter().find(|(base, _)| base == *sum)?.1;
                let power =
                    |exponent: &Rational| Self::assemble(Rational::ONE, vec![((*sum).clone(), exponent.clone())]);
                if !uses_constant
                    || factors.len() > 2
                    || share >= total
                    || !constant.is_positive()
                    || total.bits().max(share.bits()) > 12
                {
                    return Some(own * power(&share));
                }
                let (rest, to_itself) = (&total - &share, |base: &Rational| Self::from(base).pow(base));
                let peak = to_itself(&share) * to_itself(&rest) / (to_itself(&total) * Self::from(constant).pow(&rest));
                Some(own * peak * power(&total))
            })
        };
        let bounds: Vec<_> = factors.iter().map(traded).collect();
        let kept = |factor: &(Self, Rational)| Self::assemble(Rational::ONE, vec![factor.clone()]).abs();
        bounds.iter().any(Option::is_some).then(|| {
            bounds.into_iter().zip(&factors).map(|(bound, factor)| bound.unwrap_or_else(|| kept(factor))).product()
        })
    }

    /// The exponent, which is not 0, to which `base` is raised in this.
    fn as_power_of(&self, base: &Self) -> Option<Rational> {
        match (self.factors().1.as_slice(), self.argument_of(Function::Exp).zip(base.argument_of(Function::Exp))) {
            (_, Some((own, theirs))) => {
                let ratio = own.leading_coefficient() / theirs.leading_coefficient();
                (theirs.scale(&ratio) == *own).then_some(ratio)
            }
            ([(own, power)], _) => (own == base).then(|| power.clone()),
            _ => None,
        }
    }
}
