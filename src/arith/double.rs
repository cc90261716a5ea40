//! Doubles: interval operations from inari, correctly rounded functions from core-math.

use super::directed::{add_up, mul_up, recip_up};
use super::real::Primitive;
use super::{Big, Interval, Rational, Real};

fn unwrap(value: &Interval<f64>) -> inari::Interval {
    (*value.lo(), *value.hi()).try_into().unwrap_or(inari::Interval::ENTIRE)
}

/// inari's empty interval has its ends in the wrong order, which `Interval::new` turns into the whole line.
fn wrap(value: inari::Interval) -> Interval<f64> {
    Interval::new(value.inf(), value.sup())
}

/// The ends that directed rounding gave, unless it gave up.
#[inline(always)]
fn or_inari((lo, hi): (f64, f64), general: impl FnOnce() -> inari::Interval) -> Interval<f64> {
    #[cold]
    #[inline(never)]
    fn slowly(general: impl FnOnce() -> inari::Interval) -> Interval<f64> {
        wrap(general())
    }
    if lo <= hi { Interval::new(lo, hi) } else { slowly(general) }
}

/// The largest product is that of the upper ends or of the lower ones, unless the intervals lie on opposite sides of 0.
#[inline(always)]
fn largest_product([a, b]: [f64; 2], [c, d]: [f64; 2]) -> f64 {
    match (a >= 0.0, b <= 0.0) {
        (true, _) => mul_up(if d >= 0.0 { b } else { a }, d),
        (_, true) => mul_up(if c <= 0.0 { a } else { b }, c),
        _ => {
            let (low, high) = (mul_up(a, c), mul_up(b, d));
            if low.is_nan() || low > high { low } else { high }
        }
    }
}

impl Real for f64 {
    const NAME: &'static str = "inari doubles, with MPFR beyond them";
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
            Some((numerator, denominator)) if numerator.abs() <= 1 << 53 && denominator.count_ones() == 1 => {
                Interval::point(numerator as f64 / denominator as f64)
            }
            Some((numerator, denominator)) if numerator.abs().max(denominator) <= 1 << 53 => {
                wrap(unwrap(&Interval::point(numerator as f64)) / unwrap(&Interval::point(denominator as f64)))
            }
            _ => Big::doubles_around(&Big::enclose(value)),
        }
    }

    fn pi() -> Interval<Self> {
        wrap(inari::Interval::PI)
    }

    #[inline]
    fn add_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        let ends = (-add_up(-left.lo(), -right.lo()), add_up(*left.hi(), *right.hi()));
        or_inari(ends, || unwrap(left) + unwrap(right))
    }

    #[inline]
    fn mul_outward(left: &Interval<Self>, right: &Interval<Self>) -> Interval<Self> {
        let (a, b, c, d) = (*left.lo(), *left.hi(), *right.lo(), *right.hi());
        or_inari((-largest_product([a, b], [-d, -c]), largest_product([a, b], [c, d])), || unwrap(left) * unwrap(right))
    }

    #[inline]
    fn recip_outward(value: &Interval<Self>) -> Interval<Self> {
        or_inari((-recip_up(-value.hi()), recip_up(*value.lo())), || unwrap(value).recip())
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
