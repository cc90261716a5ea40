//! Enclosing functions near infinity.

use super::Algebra;
use crate::arith::{Function, Growth, Interval, Range, Rational, Real, Signs};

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
