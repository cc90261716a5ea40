//! What an evaluation needs of a way to enclose functions.

use crate::arith::{Function, Growth, Interval, Rational, Real, Signs};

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
    fn is_finite(&self, value: &Self::Value) -> bool {
        self.range(value).is_bounded()
    }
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
    fn between(&self, lo: &Self::Value, _hi: &Self::Value, length: &Self::Value, _depth: usize) -> Self::Value {
        self.add(lo, &self.mul(&Interval::between(0.0, 1.0).into(), length))
    }
    /// The mean over that variable. It lies in any convex set that holds all the values.
    fn mean(&self, value: &Self::Value, _depth: usize) -> Self::Value {
        value.clone()
    }
    /// The product, for a mean that need not be defined where the length is 0.
    fn times_length(&self, mean: &Self::Value, length: &Self::Value) -> Self::Value {
        self.mul(mean, length)
    }
    /// The least values of the large variables.
    fn frontier(&self) -> &[Interval<Self::Real>] {
        &[]
    }
    fn to_growth(&self, value: &Self::Value) -> Growth<Self::Real> {
        self.range(value).into()
    }
    fn of_growth(&self, value: Growth<Self::Real>) -> Self::Value {
        value.range().clone().into()
    }

    /// A guess at the value and how far off that may be, on a scale of the algebra's own. For the search.
    fn estimate(&self, value: &Self::Value) -> (f64, f64) {
        let (centre, radius) = self.range(value).ball();
        (centre.to_f64(), radius.to_f64())
    }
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
