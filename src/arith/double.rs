//! Doubles, with correctly rounded functions from core-math.

use std::f64::consts::PI;

use super::directed::{add_up, div_up, mul_up};
use super::real::Primitive;
use super::{Big, Interval, Rational, Real};

/// The largest product is that of the upper ends or of the lower ones, unless the intervals lie on opposite sides of 0.
#[inline(always)]
fn largest_product([a, b]: [f64; 2], [c, d]: [f64; 2]) -> f64 {
    match (a >= 0.0, b <= 0.0) {
        (true, _) => mul_up(if d >= 0.0 { b } else { a }, d),
        (_, true) => mul_up(if c <= 0.0 { a } else { b }, c),
        _ => mul_up(a, c).max(mul_up(b, d)),
    }
}

impl Real for f64 {
    const IS_DOUBLE: bool = true;

    #[inline]
    fn exact(value: f64) -> Self {
        value
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }

    fn to_rational(&self) -> Option<Rational> {
        Rational::from_f64(*self)
    }

    #[inline]
    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn neg(&self) -> Self {
        -self
    }

    #[inline]
    fn abs(&self) -> Self {
        f64::abs(*self)
    }

    #[inline]
    fn add(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn sub(&self, other: &Self) -> Self {
        self - other
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn div(&self, other: &Self) -> Self {
        self / other
    }

    #[inline]
    fn mul_add(&self, factor: &Self, term: &Self) -> Self {
        f64::mul_add(*self, *factor, *term)
    }

    #[inline]
    fn roundoff() -> Self {
        f64::EPSILON / 2.0
    }

    #[inline]
    fn tiny() -> Self {
        1e-300
    }

    fn enclose(value: &Rational) -> Interval<Self> {
        match value.small_parts() {
            Some((numerator, 1)) if numerator.abs() <= 1 << 53 => Interval::point(numerator as f64),
            Some((numerator, denominator)) if numerator.abs().max(denominator) <= 1 << 53 => {
                let (numerator, denominator) = (numerator as f64, denominator as f64);
                Interval::new(-div_up(-numerator, denominator), div_up(numerator, denominator))
            }
            _ => Big::doubles_around(&Big::enclose(value)),
        }
    }

    fn pi() -> Interval<Self> {
        Interval::new(PI, PI.next_up())
    }

    #[inline]
    fn add_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        Interval::new(-add_up(-left.lo(), -right.lo()), add_up(*left.hi(), *right.hi()))
    }

    #[inline]
    fn mul_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        let (a, b, c, d) = (*left.lo(), *left.hi(), *right.lo(), *right.hi());
        Interval::new(-largest_product([a, b], [-d, -c]), largest_product([a, b], [c, d]))
    }

    #[inline]
    fn recip_outward(value: &Interval<Self>) -> Interval<Self> {
        Interval::new(-div_up(-1.0, *value.hi()), div_up(1.0, value.lo().abs()))
    }

    /// A correctly rounded value is within one step of the true one.
    fn bracket(&self, function: Primitive) -> (Self, Self) {
        let x = *self;
        let (nearest, is_exact) = match function {
            Primitive::Exp => (core_math::exp(x), x == 0.0),
            Primitive::Log => (core_math::log(x), x == 1.0),
            Primitive::Log1p => (core_math::log1p(x), x == 0.0),
            Primitive::Sqrt => (x.sqrt(), x == 0.0 || x == 1.0),
            Primitive::Sin => (core_math::sin(x), x == 0.0),
            Primitive::Cos => (core_math::cos(x), x == 0.0),
            Primitive::Atan => (core_math::atan(x), x == 0.0),
            Primitive::Erfc => (core_math::erfc(x), x == 0.0),
            Primitive::Gamma => (core_math::tgamma(x), false),
        };
        if is_exact { (nearest, nearest) } else { (nearest.next_down(), nearest.next_up()) }
    }
}
