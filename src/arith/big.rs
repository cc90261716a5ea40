//! MPFR numbers, for cells where doubles overflow or run out of digits.

use std::cell::Cell;
use std::cmp::Ordering;

use rug::Float;
use rug::float::{Constant, Round};
use rug::ops::AssignRound;

use super::real::Primitive;
use super::{Interval, Rational, Real, meter};

thread_local! {
    static PRECISION: Cell<u32> = const { Cell::new(64) };
}

/// Runs `work` with this thread's MPFR results rounded to `bits` bits, or 53 if that is more.
pub fn with_precision<T>(bits: u32, work: impl FnOnce() -> T) -> T {
    /// Restores the precision even if the meter breaks the work off.
    struct Before(u32);
    impl Drop for Before {
        fn drop(&mut self) {
            PRECISION.set(self.0);
        }
    }
    let _before = Before(PRECISION.replace(bits.max(53)));
    work()
}

/// The work of one product with this many bits.
pub fn mpfr_work(bits: u32) -> u64 {
    1 + u64::from(bits / 1024).pow(2)
}

/// An MPFR number.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Big(Float);

fn rounded<T>(value: T, direction: Round) -> Big
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    meter::spend(mpfr_work(PRECISION.get()));
    Big(Float::with_val_round(PRECISION.get(), value, direction).0)
}

/// A product of two ends, in which 0 times an infinite end is 0.
fn end_product(left: &Big, right: &Big, direction: Round) -> Big {
    if left.is_zero() || right.is_zero() { Big::zero() } else { rounded(&left.0 * &right.0, direction) }
}

impl Big {
    /// The tightest doubles around an interval.
    pub fn doubles_around<R: Real>(value: &Interval<Self>) -> Interval<R> {
        Interval::new(R::exact(value.lo().0.to_f64_round(Round::Down)), R::exact(value.hi().0.to_f64_round(Round::Up)))
    }
}

impl Real for Big {
    const IS_DOUBLE: bool = false;

    fn exact(value: f64) -> Self {
        Self(Float::with_val(53, value))
    }

    fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    fn to_rational(&self) -> Option<Rational> {
        let is_moderate = self.0.get_exp().is_none_or(|exponent| exponent.abs() < 1 << 16);
        is_moderate.then(|| self.0.to_rational().map(Rational::from))?
    }

    fn is_finite(&self) -> bool {
        self.0.is_finite()
    }

    fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    fn neg(&self) -> Self {
        Self(-self.0.clone())
    }

    fn abs(&self) -> Self {
        Self(self.0.clone().abs())
    }

    fn add(&self, other: &Self) -> Self {
        rounded(&self.0 + &other.0, Round::Nearest)
    }

    fn sub(&self, other: &Self) -> Self {
        rounded(&self.0 - &other.0, Round::Nearest)
    }

    fn mul(&self, other: &Self) -> Self {
        rounded(&self.0 * &other.0, Round::Nearest)
    }

    fn div(&self, other: &Self) -> Self {
        rounded(&self.0 / &other.0, Round::Nearest)
    }

    fn mul_add(&self, factor: &Self, term: &Self) -> Self {
        rounded(self.0.mul_add_ref(&factor.0, &term.0), Round::Nearest)
    }

    fn roundoff() -> Self {
        Self(Float::with_val(2, 1) >> PRECISION.get())
    }

    fn tiny() -> Self {
        Self(Float::with_val(2, 1) << (rug::float::exp_min() + 64))
    }

    fn enclose(value: &Rational) -> Interval<Self> {
        let value = value.to_gmp();
        Interval::new(rounded(&value, Round::Down), rounded(&value, Round::Up))
    }

    fn pi() -> Interval<Self> {
        Interval::new(rounded(Constant::Pi, Round::Down), rounded(Constant::Pi, Round::Up))
    }

    fn add_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        let lo = rounded(&left.lo().0 + &right.lo().0, Round::Down);
        Interval::new(lo, rounded(&left.hi().0 + &right.hi().0, Round::Up))
    }

    fn mul_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        let extreme = |direction, pick: fn(&Self, &Self) -> Self| {
            let with = |end| pick(&end_product(end, right.lo(), direction), &end_product(end, right.hi(), direction));
            pick(&with(left.lo()), &with(left.hi()))
        };
        Interval::new(extreme(Round::Down, Self::smaller), extreme(Round::Up, Self::larger))
    }

    fn recip_outward(value: &Interval<Self>) -> Interval<Self> {
        let lo = rounded(value.hi().0.recip_ref(), Round::Down);
        Interval::new(lo, rounded(value.lo().abs().0.recip_ref(), Round::Up))
    }

    fn bracket(&self, function: Primitive) -> (Self, Self) {
        meter::spend(u64::from(PRECISION.get()) * mpfr_work(PRECISION.get()) / 4);
        let mut lo = Float::new(PRECISION.get());
        let side = match function {
            Primitive::Exp => lo.assign_round(self.0.exp_ref(), Round::Down),
            Primitive::Log => lo.assign_round(self.0.ln_ref(), Round::Down),
            Primitive::Log1p => lo.assign_round(self.0.ln_1p_ref(), Round::Down),
            Primitive::Sqrt => lo.assign_round(self.0.sqrt_ref(), Round::Down),
            Primitive::Sin => lo.assign_round(self.0.sin_ref(), Round::Down),
            Primitive::Cos => lo.assign_round(self.0.cos_ref(), Round::Down),
            Primitive::Atan => lo.assign_round(self.0.atan_ref(), Round::Down),
            Primitive::Erfc => lo.assign_round(self.0.erfc_ref(), Round::Down),
            Primitive::Gamma => lo.assign_round(self.0.gamma_ref(), Round::Down),
        };
        let mut hi = lo.clone();
        if side.is_ne() {
            hi.next_up();
        }
        (Self(lo), Self(hi))
    }
}
