//! Closed intervals of real numbers, over either arithmetic.

use super::real::Primitive;
use super::{Function, Rational, Real, Signs};

/// A non-empty interval. An infinite end means that the side is unbounded.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval<R> {
    lo: R,
    hi: R,
}

impl<R: Real> Interval<R> {
    /// Ends that describe no real number (out of order, NaN, or both at one infinity) give the whole line.
    #[inline]
    pub fn new(lo: R, hi: R) -> Self {
        if lo < hi || lo == hi && lo.is_finite() { Self { lo, hi } } else { Self::entire() }
    }

    #[inline]
    pub fn between(lo: f64, hi: f64) -> Self {
        Self::new(R::exact(lo), R::exact(hi))
    }

    pub fn entire() -> Self {
        Self { lo: R::exact(f64::NEG_INFINITY), hi: R::exact(f64::INFINITY) }
    }

    #[inline]
    pub fn point(value: R) -> Self {
        Self::new(value.clone(), value)
    }

    #[inline]
    pub fn zero() -> Self {
        Self::between(0.0, 0.0)
    }

    pub fn one() -> Self {
        Self::between(1.0, 1.0)
    }

    pub fn whole_number(value: i64) -> Self {
        if value.unsigned_abs() <= 1 << 53 { Self::point(R::exact(value as f64)) } else { R::enclose(&value.into()) }
    }

    #[inline]
    pub fn symmetric(radius: R) -> Self {
        Self::new(radius.neg(), radius)
    }

    pub fn lo(&self) -> &R {
        &self.lo
    }

    pub fn hi(&self) -> &R {
        &self.hi
    }

    #[inline]
    pub fn is_bounded(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        self.lo > R::zero()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.hi < R::zero()
    }

    #[inline]
    pub fn is_non_negative(&self) -> bool {
        self.lo >= R::zero()
    }

    #[inline]
    pub fn is_non_positive(&self) -> bool {
        self.hi <= R::zero()
    }

    pub fn signs(&self) -> Signs {
        [!self.is_non_negative(), !self.is_positive() && !self.is_negative(), !self.is_non_positive()]
    }

    pub fn is_zero(&self) -> bool {
        self.lo.is_zero() && self.hi.is_zero()
    }

    /// The largest absolute value.
    #[inline]
    pub fn magnitude(&self) -> R {
        self.lo.abs().larger(&self.hi.abs())
    }

    /// A centre, and a radius about it that covers the interval.
    #[inline]
    pub fn ball(&self) -> (R, R) {
        if self.lo == self.hi {
            return (self.lo.clone(), R::zero());
        }
        if !self.is_bounded() {
            return (R::zero(), R::exact(f64::INFINITY));
        }
        let half = R::exact(0.5);
        let centre = self.lo.mul(&half).add(&self.hi.mul(&half));
        let radius = self.hi.sub(&centre).larger(&centre.sub(&self.lo)).inflate();
        (centre, radius)
    }

    #[inline]
    pub fn hull(&self, other: &Self) -> Self {
        Self { lo: self.lo.smaller(&other.lo), hi: self.hi.larger(&other.hi) }
    }

    /// Joins two enclosures of one value.
    #[inline]
    pub fn meet(&self, other: &Self) -> Self {
        Self::new(self.lo.larger(&other.lo), self.hi.smaller(&other.hi))
    }

    pub fn max(&self, other: &Self) -> Self {
        Self { lo: self.lo.larger(&other.lo), hi: self.hi.larger(&other.hi) }
    }

    #[inline]
    pub fn neg(&self) -> Self {
        Self { lo: self.hi.neg(), hi: self.lo.neg() }
    }

    pub fn abs(&self) -> Self {
        Self { lo: self.lo.larger(&self.hi.neg()).larger(&R::zero()), hi: self.magnitude() }
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        R::add_outward(self, other)
    }

    #[inline]
    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    #[inline]
    pub fn mul(&self, other: &Self) -> Self {
        R::mul_outward(self, other)
    }

    pub fn recip(&self) -> Self {
        match (self.is_non_negative(), self.is_non_positive()) {
            (true, false) => R::recip_outward(self),
            (false, true) => R::recip_outward(&self.neg()).neg(),
            _ => Self::entire(),
        }
    }

    pub fn div(&self, other: &Self) -> Self {
        self.mul(&other.recip())
    }

    pub(super) fn non_negative_part(&self) -> Option<Self> {
        (!self.is_negative()).then(|| Self { lo: self.lo.larger(&R::zero()), hi: self.hi.clone() })
    }

    /// The image under an increasing function.
    pub(super) fn rising(&self, function: Primitive) -> Self {
        let (lo, hi) = self.lo.bracket(function);
        Self::new(lo, if self.lo == self.hi { hi } else { self.hi.bracket(function).1 })
    }

    /// For an interval with no negative member.
    pub(super) fn sqrt(&self) -> Self {
        self.rising(Primitive::Sqrt).abs()
    }

    pub fn square(&self) -> Self {
        let size = self.abs();
        size.mul(&size)
    }

    pub fn powi(&self, exponent: u64) -> Self {
        match exponent {
            0 => Self::one(),
            1 => self.clone(),
            _ if exponent.is_multiple_of(2) => self.square().powi(exponent / 2),
            _ if self.is_non_negative() || self.is_non_positive() => self.powi(exponent - 1).mul(self),
            // An odd power is increasing, so each side of 0 is bounded on its own.
            _ => {
                let side = |lo: &R, hi: &R| Self::new(lo.clone(), hi.clone()).powi(exponent);
                side(&self.lo, &R::zero()).hull(&side(&R::zero(), &self.hi))
            }
        }
    }

    /// A power. One that is not whole is defined for non-negative bases alone.
    pub fn pow(&self, exponent: &Rational) -> Self {
        if exponent.is_negative() {
            return self.pow(&-exponent).recip();
        }
        if exponent.is_whole() {
            return exponent.to_i64().map_or_else(Self::entire, |whole| self.powi(whole as u64));
        }
        let Some(base) = self.non_negative_part() else { return Self::entire() };
        match exponent.small_parts() {
            _ if base.is_zero() => base,
            Some((halves, 2)) => base.sqrt().powi(halves as u64),
            _ => Function::Exp.enclose(&Function::Log.enclose(&base).mul(&R::enclose(exponent))),
        }
    }
}
