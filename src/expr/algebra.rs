//! The two ways to enclose a function: on a box, and near infinity.

use super::Var;
use crate::arith::{Basis, Function, Growth, Interval, Range, Rational, Real, Signs, Taylor};

/// Operations on enclosures of functions on one region.
pub trait Algebra {
    type Real: Real;
    type Value: Clone + From<Interval<Self::Real>> + 'static;

    fn range(&self, value: &Self::Value) -> Interval<Self::Real>;
    /// The signs that the function may have, given its `range`.
    fn signs_within(&self, _value: &Self::Value, range: &Interval<Self::Real>) -> Signs {
        range.signs()
    }
    fn within(&self, value: Self::Value, range: &Interval<Self::Real>) -> Self::Value;
    fn is_finite(&self, value: &Self::Value) -> bool;
    fn scale(&self, value: &Self::Value, factor: &Interval<Self::Real>) -> Self::Value;
    fn add(&self, left: &Self::Value, right: &Self::Value) -> Self::Value;
    fn mul(&self, left: &Self::Value, right: &Self::Value) -> Self::Value;
    fn pow(&self, value: &Self::Value, exponent: &Rational) -> Self::Value;
    fn apply(&self, value: &Self::Value, function: Function) -> Self::Value;
    /// Encloses a function that equals one of the two at each point.
    fn either(&self, left: &Self::Value, right: &Self::Value) -> Self::Value;
    /// The absolute value, where the sign is not known.
    fn abs(&self, value: &Self::Value) -> Self::Value;
    /// The maximum, where it is not known which is larger.
    fn max(&self, left: &Self::Value, right: &Self::Value) -> Self::Value;

    /// The degree up to which it keeps polynomials.
    fn order(&self) -> usize {
        0
    }
    /// lo + t·`length`, which reaches `hi`, for the variable t in [0, 1] of an integral inside `depth` others.
    fn between(&self, lo: &Self::Value, hi: &Self::Value, length: &Self::Value, depth: usize) -> Self::Value;
    /// The mean over that variable.
    fn mean(&self, value: &Self::Value, depth: usize) -> Self::Value;
    /// The least values of the large variables.
    fn frontier(&self) -> &[Interval<Self::Real>];
    fn to_growth(&self, value: &Self::Value) -> Growth<Self::Real>;
    fn of_growth(&self, value: Growth<Self::Real>) -> Self::Value;

    /// A guess at the value and how far off that may be, on a scale of the algebra's own. For the search.
    fn estimate(&self, value: &Self::Value) -> (f64, f64);
    /// The size of the terms of the highest order that is kept. For the search.
    fn blur(&self, _value: &Self::Value) -> f64 {
        0.0
    }
    /// The relative cost of an operation. For the search.
    fn cost(&self) -> u64;

    /// A constant plus a multiple of each value.
    fn combination<'a>(
        &self,
        constant: Interval<Self::Real>,
        terms: impl Iterator<Item = (&'a Self::Value, Interval<Self::Real>)>,
    ) -> Self::Value {
        let constant = (!constant.is_zero()).then(|| constant.into());
        let terms = terms.map(|(value, weight)| self.scale(value, &weight)).chain(constant);
        terms.reduce(|sum, term| self.add(&sum, &term)).unwrap_or(Interval::zero().into())
    }

    fn neg(&self, value: &Self::Value) -> Self::Value {
        self.scale(value, &Interval::between(-1.0, -1.0))
    }

    fn sub(&self, left: &Self::Value, right: &Self::Value) -> Self::Value {
        self.add(left, &self.neg(right))
    }
}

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

    fn frontier(&self) -> &[Interval<R>] {
        &[]
    }

    fn to_growth(&self, value: &Taylor<R>) -> Growth<R> {
        self.range(value).into()
    }

    fn of_growth(&self, value: Growth<R>) -> Taylor<R> {
        value.range().clone().into()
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

/// Orders of growth beyond a frontier.
pub struct AtInfinity<R> {
    pub frontier: Vec<Interval<R>>,
}

impl<R: Real> AtInfinity<R> {
    /// Is this a half-line that keeps at least 1 away from 0?
    pub fn is_large(range: &Range) -> bool {
        let size = range.abs();
        size.hi.is_none() && size.lower().is_some_and(|least| *least >= Rational::ONE)
    }
}

impl<R: Real> Algebra for AtInfinity<R> {
    type Real = R;
    type Value = Growth<R>;

    fn range(&self, value: &Growth<R>) -> Interval<R> {
        value.range().clone()
    }

    fn signs_within(&self, value: &Growth<R>, range: &Interval<R>) -> Signs {
        if range.is_positive() || range.is_negative() { range } else { value.coefficient() }.signs()
    }

    fn within(&self, value: Growth<R>, range: &Interval<R>) -> Growth<R> {
        value.within(range, &self.frontier)
    }

    fn is_finite(&self, value: &Growth<R>) -> bool {
        value.is_finite()
    }

    fn scale(&self, value: &Growth<R>, factor: &Interval<R>) -> Growth<R> {
        value.scale(factor)
    }

    fn add(&self, left: &Growth<R>, right: &Growth<R>) -> Growth<R> {
        left.add(right, &self.frontier)
    }

    fn mul(&self, left: &Growth<R>, right: &Growth<R>) -> Growth<R> {
        left.mul(right, &self.frontier)
    }

    fn pow(&self, value: &Growth<R>, exponent: &Rational) -> Growth<R> {
        value.pow(exponent, &self.frontier)
    }

    fn apply(&self, value: &Growth<R>, function: Function) -> Growth<R> {
        value.apply(function, &self.frontier)
    }

    fn either(&self, left: &Growth<R>, right: &Growth<R>) -> Growth<R> {
        left.either(right, &self.frontier)
    }

    fn abs(&self, value: &Growth<R>) -> Growth<R> {
        value.abs()
    }

    fn max(&self, left: &Growth<R>, right: &Growth<R>) -> Growth<R> {
        left.max(right, &self.frontier)
    }

    fn between(&self, lo: &Growth<R>, _: &Growth<R>, length: &Growth<R>, _: usize) -> Growth<R> {
        self.add(lo, &self.mul(&Interval::between(0.0, 1.0).into(), length))
    }

    /// A mean lies in any convex set that holds all the values.
    fn mean(&self, value: &Growth<R>, _: usize) -> Growth<R> {
        value.clone()
    }

    fn frontier(&self) -> &[Interval<R>] {
        &self.frontier
    }

    fn to_growth(&self, value: &Growth<R>) -> Growth<R> {
        value.clone()
    }

    fn of_growth(&self, value: Growth<R>) -> Growth<R> {
        value
    }

    fn estimate(&self, value: &Growth<R>) -> (f64, f64) {
        let (centre, radius) = value.at_frontier(&self.frontier).ball();
        (centre.to_f64(), radius.to_f64())
    }

    fn cost(&self) -> u64 {
        6
    }
}
