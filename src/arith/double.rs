//! Doubles: interval operations from inari, correctly rounded functions from core-math.

use super::real::Primitive;
use super::{Big, Interval, Rational, Real};

fn unwrap(value: &Interval<f64>) -> inari::Interval {
    (*value.lo(), *value.hi()).try_into().unwrap_or(inari::Interval::ENTIRE)
}

/// inari's empty interval has its ends in the wrong order, which `Interval::new` turns into the whole line.
fn wrap(value: inari::Interval) -> Interval<f64> {
    Interval::new(value.inf(), value.sup())
}

impl Real for f64 {
    const NAME: &'static str = "inari doubles, with MPFR beyond them";
    const IS_DOUBLE: bool = true;

    fn exact(value: f64) -> Self {
        value
    }

    fn to_f64(&self) -> f64 {
        *self
    }

    fn to_rational(&self) -> Option<Rational> {
        Rational::from_f64(*self)
    }

    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    fn neg(&self) -> Self {
        -self
    }

    fn abs(&self) -> Self {
        f64::abs(*self)
    }

    fn add(&self, other: &Self) -> Self {
        self + other
    }

    fn sub(&self, other: &Self) -> Self {
        self - other
    }

    fn mul(&self, other: &Self) -> Self {
        self * other
    }

    fn roundoff() -> Self {
        f64::EPSILON / 2.0
    }

    fn tiny() -> Self {
        1e-300
    }

    fn enclose(value: &Rational) -> Interval<Self> {
        match value.small_parts() {
            Some((numerator, denominator)) if numerator.abs().max(denominator) <= 1 << 53 => {
                wrap(unwrap(&Interval::point(numerator as f64)) / unwrap(&Interval::point(denominator as f64)))
            }
            _ => Big::doubles_around(&Big::enclose(value)),
        }
    }

    fn pi() -> Interval<Self> {
        wrap(inari::Interval::PI)
    }

    fn add_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        wrap(unwrap(left) + unwrap(right))
    }

    fn mul_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        wrap(unwrap(left) * unwrap(right))
    }

    fn recip_outward(value: &Interval<Self>) -> Interval<Self> {
        wrap(unwrap(value).recip())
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
