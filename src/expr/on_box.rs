//! Enclosing functions on a box: by Taylor models, or by plain intervals, which cost far less.

use super::{Algebra, Var};
use crate::arith::{Basis, Function, Interval, Rational, Real, Taylor};

/// Taylor models on a box. The variables of integration come after the box's own.
pub struct OnBox<R> {
    pub basis: &'static Basis,
    /// The coordinate that each of the box's own variables runs along.
    pub vars: smallvec::SmallVec<[Var; 4]>,
    pub arithmetic: std::marker::PhantomData<R>,
}

impl<R: Real> Algebra for OnBox<R> {
    type Real = R;
    type Value = Taylor<R>;

    fn range(&self, value: &Taylor<R>) -> Interval<R> {
        value.bound(self.basis)
    }

    fn within(&self, value: Taylor<R>, range: &Interval<R>) -> Taylor<R> {
        value.within(range)
    }

    fn is_finite(&self, value: &Taylor<R>) -> bool {
        value.range().is_bounded()
    }

    fn scale(&self, value: &Taylor<R>, factor: &Interval<R>) -> Taylor<R> {
        value.scale(factor)
    }

    fn combination<'a>(
        &self,
        constant: Interval<R>,
        terms: impl Iterator<Item = (&'a Taylor<R>, Interval<R>)>,
    ) -> Taylor<R> {
        Taylor::combination(constant, terms)
    }

    fn sub(&self, left: &Taylor<R>, right: &Taylor<R>) -> Taylor<R> {
        left.sub(right)
    }

    fn neg(&self, value: &Taylor<R>) -> Taylor<R> {
        value.neg()
    }

    fn add(&self, left: &Taylor<R>, right: &Taylor<R>) -> Taylor<R> {
        left.add(right)
    }

    fn mul(&self, left: &Taylor<R>, right: &Taylor<R>) -> Taylor<R> {
        left.mul(right, self.basis)
    }

    fn pow(&self, value: &Taylor<R>, exponent: &Rational) -> Taylor<R> {
        value.pow(exponent, self.basis)
    }

    fn apply(&self, value: &Taylor<R>, function: Function) -> Taylor<R> {
        value.apply(function, self.basis)
    }

    fn either(&self, left: &Taylor<R>, right: &Taylor<R>) -> Taylor<R> {
        left.either(right, self.basis)
    }

    /// Lemma: on [a, b] around 0, |u| − t·u lies between 0 and the larger of its values at the ends, for |t| ≤ 1.
    fn abs(&self, value: &Taylor<R>) -> Taylor<R> {
        let range = self.range(value);
        let (lo, hi) = (range.lo().to_f64(), range.hi().to_f64());
        let chord = Some((hi + lo) / (hi - lo)).filter(|slope| slope.abs() <= 1.0).unwrap_or(0.0);
        let slope = Interval::between(chord, chord);
        let gap = |end: &R| Interval::point(end.abs()).sub(&Interval::point(end.clone()).mul(&slope));
        let gaps = gap(range.lo()).hull(&gap(range.hi())).hull(&Interval::zero());
        Taylor::combination(gaps, [(value, slope)].into_iter()).within(&range.abs())
    }

    fn max(&self, left: &Taylor<R>, right: &Taylor<R>) -> Taylor<R> {
        let (gap, half) = (self.abs(&left.sub(right)), Interval::between(0.5, 0.5));
        let mean =
            Taylor::combination(Interval::zero(), [left, right, &gap].map(|term| (term, half.clone())).into_iter());
        mean.within(&self.range(left).max(&self.range(right)))
    }

    fn order(&self) -> usize {
        self.basis.order
    }

    fn between(&self, lo: &Taylor<R>, hi: &Taylor<R>, length: &Taylor<R>, depth: usize) -> Taylor<R> {
        let running = |ends| Taylor::coordinate(self.basis, self.vars.len() + depth, ends);
        if lo.is_flat() && hi.is_flat() {
            return running([lo.range().clone(), hi.range().clone()]);
        }
        lo.add(&running([Interval::zero(), Interval::one()]).mul(length, self.basis))
    }

    fn mean(&self, value: &Taylor<R>, depth: usize) -> Taylor<R> {
        value.mean(self.basis, self.vars.len() + depth)
    }

    /// Where the mean is not defined, its polynomial may leave its range, so the product must not rely on that.
    fn times_length(&self, mean: &Taylor<R>, length: &Taylor<R>) -> Taylor<R> {
        if length.range().is_positive() {
            return self.mul(mean, length);
        }
        self.mul(&mean.unconstrained(), length).within(&mean.range().mul(length.range()))
    }

    fn estimate(&self, value: &Taylor<R>) -> (f64, f64) {
        value.estimate()
    }

    fn blur(&self, value: &Taylor<R>) -> f64 {
        value.blur(self.basis)
    }

    fn cost(&self) -> u64 {
        1 + self.basis.size() as u64 / 8
    }
}

/// Plain intervals on a box.
pub struct Intervals<R>(pub std::marker::PhantomData<R>);

impl<R: Real> Algebra for Intervals<R> {
    type Real = R;
    type Value = Interval<R>;

    fn range(&self, value: &Interval<R>) -> Interval<R> {
        value.clone()
    }

    fn within(&self, value: Interval<R>, range: &Interval<R>) -> Interval<R> {
        value.meet(range)
    }

    fn scale(&self, value: &Interval<R>, factor: &Interval<R>) -> Interval<R> {
        value.mul(factor)
    }

    fn add(&self, left: &Interval<R>, right: &Interval<R>) -> Interval<R> {
        left.add(right)
    }

    fn mul(&self, left: &Interval<R>, right: &Interval<R>) -> Interval<R> {
        left.mul(right)
    }

    fn pow(&self, value: &Interval<R>, exponent: &Rational) -> Interval<R> {
        value.pow(exponent)
    }

    fn apply(&self, value: &Interval<R>, function: Function) -> Interval<R> {
        function.enclose(value)
    }

    fn either(&self, left: &Interval<R>, right: &Interval<R>) -> Interval<R> {
        left.hull(right)
    }

    fn abs(&self, value: &Interval<R>) -> Interval<R> {
        value.abs()
    }

    fn max(&self, left: &Interval<R>, right: &Interval<R>) -> Interval<R> {
        left.max(right)
    }

    fn cost(&self) -> u64 {
        1
    }
}
