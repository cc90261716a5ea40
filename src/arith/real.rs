//! What an arithmetic has to supply.

use std::fmt::Debug;

use super::{Interval, Rational};

/// A function that each arithmetic evaluates with a known rounding.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    Exp,
    Log,
    Log1p,
    Sqrt,
    Sin,
    Cos,
    Atan,
    Erfc,
    Gamma,
}

/// A floating-point number. Its own operations round to nearest, once; the interval operations round outward.
pub trait Real: Clone + PartialOrd + Debug + Send + Sync + 'static {
    /// Is this the machine's double, for which tapes and tables keep enclosures of their numbers?
    const IS_DOUBLE: bool;

    fn exact(value: f64) -> Self;
    fn to_f64(&self) -> f64;
    fn to_rational(&self) -> Option<Rational>;
    fn is_finite(&self) -> bool;
    fn is_zero(&self) -> bool;
    fn neg(&self) -> Self;
    fn abs(&self) -> Self;
    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn div(&self, other: &Self) -> Self;
    fn mul_add(&self, factor: &Self, term: &Self) -> Self;

    /// A bound u on the relative error of one rounding to nearest, at most 2⁻⁵³.
    fn roundoff() -> Self;
    /// A bound on the absolute error of 2⁴⁰ underflows.
    fn tiny() -> Self;

    fn enclose(value: &Rational) -> Interval<Self>;
    fn pi() -> Interval<Self>;
    fn add_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self>;
    fn mul_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self>;
    /// For an interval with a positive upper end and no negative member.
    fn recip_outward(value: &Interval<Self>) -> Interval<Self>;
    /// A lower and an upper bound on the function's value, or its limit, at this point of its closed domain.
    fn bracket(&self, function: Primitive) -> (Self, Self);

    fn zero() -> Self {
        Self::exact(0.0)
    }

    fn larger(&self, other: &Self) -> Self {
        if self > other { self.clone() } else { other.clone() }
    }

    fn smaller(&self, other: &Self) -> Self {
        if self < other { self.clone() } else { other.clone() }
    }

    /// Lemma: a sum of products of two non-negative numbers, computed with fewer than 2²⁰ roundings to nearest, is
    /// low by a factor of at most (1 − 2⁻⁵³)^(2²⁰) > 1 − 2⁻³², plus underflow. So this is an upper bound on it.
    fn inflate(&self) -> Self {
        self.mul_add(&Self::exact(1.0 + 1.0 / (1u64 << 30) as f64), &Self::tiny())
    }
}
