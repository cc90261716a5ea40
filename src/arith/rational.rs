//! Exact fractions: machine words while they fit, GMP beyond.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg};
use std::sync::Arc;

use num_rational::{BigRational, Ratio};
use num_traits::{CheckedAdd, CheckedMul};
use rug::Integer;
use rug::ops::Pow;

/// No power is worked out exactly if it needs more bits than this.
const MAX_POWER_BITS: u64 = 1 << 18;
/// The largest decimal exponent, and the most digits, of a literal.
const MAX_DIGITS: u32 = 20_000;

/// An exact fraction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rational(Storage);

/// `Large` holds only what `Small` cannot, so equal numbers are stored alike.
#[derive(Clone, Eq)]
enum Storage {
    Small(Ratio<i64>),
    Large(Arc<rug::Rational>),
}
use Storage::{Large, Small};

impl PartialEq for Storage {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Small(left), Small(right)) => (left.numer(), left.denom()) == (right.numer(), right.denom()),
            (Large(left), Large(right)) => left == right,
            _ => false,
        }
    }
}

impl std::hash::Hash for Storage {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Small(small) => (small.numer(), small.denom()).hash(state),
            Large(large) => large.hash(state),
        }
    }
}

impl Rational {
    /// 0.
    pub const ZERO: Self = Self(Small(Ratio::new_raw(0, 1)));
    /// 1.
    pub const ONE: Self = Self(Small(Ratio::new_raw(1, 1)));

    /// `numerator / denominator`, for a denominator that is not 0.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self::from(numerator) / Self::from(denominator)
    }

    /// The value of a finite double.
    pub fn from_f64(value: f64) -> Option<Self> {
        // Scaling by a power of two is exact, and spares most doubles the way through GMP.
        let scaled = value * (1u64 << 40) as f64;
        if scaled.abs() < (1u64 << 62) as f64 && scaled.fract() == 0.0 {
            return Self::dyadic(scaled as i128, 40);
        }
        rug::Rational::from_f64(value).map(Self::from)
    }

    /// Reads `-12`, `.5`, `1.25e-400` or `9/10`. Gives `None` for other text, and past 20,000 digits.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((numerator, denominator)) = text.split_once('/') {
            return Some(Self::parse_decimal(numerator)? * Self::parse_decimal(denominator)?.recip()?);
        }
        Self::parse_decimal(text)
    }

    fn parse_decimal(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let (digits, exponent) = (format!("{whole}{fraction}"), exponent.parse::<i32>().ok()?);
        let in_bounds = digits.len() <= MAX_DIGITS as usize && exponent.unsigned_abs() <= MAX_DIGITS;
        if !in_bounds || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let value = Self::from(digits.parse::<Integer>().ok()?) * Self::power_of_ten(exponent - fraction.len() as i32);
        Some(if mantissa.starts_with('-') { -value } else { value })
    }

    /// 10 to the given power.
    pub fn power_of_ten(exponent: i32) -> Self {
        rug::Rational::from(10).pow(exponent).into()
    }

    pub(crate) fn to_gmp(&self) -> rug::Rational {
        match &self.0 {
            Small(small) => rug::Rational::from((*small.numer(), *small.denom())),
            Large(large) => (**large).clone(),
        }
    }

    /// Numerator and denominator, if they fit machine words.
    pub(crate) fn small_parts(&self) -> Option<(i64, i64)> {
        match &self.0 {
            Small(small) => Some((*small.numer(), *small.denom())),
            Large(_) => None,
        }
    }

    /// A nearby double.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Small(small) => *small.numer() as f64 / *small.denom() as f64,
            Large(large) => large.to_f64(),
        }
    }

    /// The value, if it is a whole number that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.small_parts().and_then(|(numerator, denominator)| (denominator == 1).then_some(numerator))
    }

    /// How the number compares with 0.
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Small(small) => small.numer().cmp(&0),
            Large(large) => large.cmp0(),
        }
    }

    /// Is it 0?
    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// Is it 1?
    pub fn is_one(&self) -> bool {
        self.small_parts() == Some((1, 1))
    }

    /// Is it above 0?
    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    /// Is it below 0?
    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    /// Is it a whole number?
    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Small(small) => small.is_integer(),
            Large(large) => large.is_integer(),
        }
    }

    /// Is it an even whole number?
    pub fn is_even(&self) -> bool {
        (self / Self::from(2)).is_whole()
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The largest whole number that is not above it.
    pub fn floor(&self) -> Self {
        match &self.0 {
            Small(small) => small.numer().div_euclid(*small.denom()).into(),
            Large(_) => self.to_gmp().floor().into(),
        }
    }

    /// The smallest whole number that is not below it.
    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// The reciprocal, which 0 lacks.
    pub fn recip(&self) -> Option<Self> {
        (!self.is_zero()).then(|| match &self.0 {
            Small(small) => Self(Small(small.recip())),
            Large(_) => self.to_gmp().recip().into(),
        })
    }

    /// The bits of numerator and denominator together.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Small(small) => u64::from(128 - small.numer().abs().leading_zeros() - small.denom().leading_zeros()),
            Large(large) => u64::from(large.numer().significant_bits() + large.denom().significant_bits()),
        }
    }

    /// A whole power. Gives `None` for a negative power of 0, and where the result would be huge.
    pub fn pow(&self, exponent: i64) -> Option<Self> {
        if exponent < 0 {
            return self.recip()?.pow(exponent.checked_neg()?);
        }
        if exponent == 1 || exponent > 0 && (self.is_zero() || self.abs().is_one()) {
            return Some(if exponent % 2 == 0 { self.abs() } else { self.clone() });
        }
        let fits = self.bits().checked_mul(exponent as u64)? <= MAX_POWER_BITS;
        fits.then(|| self.to_gmp().pow(exponent as u32).into())
    }

    /// Writes a positive number as a product of powers of whole numbers: small primes, and what is left with any
    /// perfect power taken out.
    pub(crate) fn factors(&self) -> Vec<(Self, i64)> {
        let (numerator, denominator) = self.to_gmp().into_numer_denom();
        let mut factors = Vec::new();
        for (mut rest, direction) in [(numerator, 1), (denominator, -1)] {
            for prime in [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47] {
                let count = rest.remove_factor_mut(&Integer::from(prime));
                factors.extend((count > 0).then(|| (Self::from(prime), direction * i64::from(count))));
            }
            let mut count = direction;
            for degree in [2, 2, 3, 5] {
                let (root, remainder) = rest.clone().root_rem(Integer::new(), degree);
                if remainder == 0 {
                    (rest, count) = (root, count * i64::from(degree));
                }
            }
            factors.extend((rest > 1).then(|| (rest.into(), count)));
        }
        factors
    }

    /// `numerator`/2^`places`, if that fits machine words.
    fn dyadic(numerator: i128, places: u32) -> Option<Self> {
        let common = numerator.trailing_zeros().min(places);
        let numerator = i64::try_from(numerator >> common).ok().filter(|numerator| *numerator != i64::MIN)?;
        (places - common < 63).then(|| Self(Small(Ratio::new_raw(numerator, 1 << (places - common)))))
    }

    /// Fractions over powers of two, such as the ends of cells, are reduced by a shift. For them, `dyadic` gives the
    /// numerator over the product of the denominators.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        dyadic: impl Fn([i128; 2], [i128; 2]) -> i128,
        small: fn(&Ratio<i64>, &Ratio<i64>) -> Option<Ratio<i64>>,
        large: fn(rug::Rational, rug::Rational) -> rug::Rational,
    ) -> Self {
        let quick = |left: &Ratio<i64>, right: &Ratio<i64>| {
            if left.denom().count_ones() + right.denom().count_ones() > 2 {
                return small(left, right)
                    .filter(|result| *result.numer() != i64::MIN)
                    .map(|result| Self(Small(result)));
            }
            let parts = |own: &Ratio<i64>| [(*own.numer()).into(), (*own.denom()).into()];
            Self::dyadic(
                dyadic(parts(left), parts(right)),
                left.denom().trailing_zeros() + right.denom().trailing_zeros(),
            )
        };
        let result = if let (Small(left), Small(right)) = (&self.0, &other.0) { quick(left, right) } else { None };
        result.unwrap_or_else(|| large(self.to_gmp(), other.to_gmp()).into())
    }

    fn plus(&self, other: &Self) -> Self {
        if self.is_zero() {
            other.clone()
        } else {
            self.combine(other, |[a, b], [c, d]| a * d + c * b, CheckedAdd::checked_add, Add::add)
        }
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    fn times(&self, other: &Self) -> Self {
        match (self.is_one(), other.is_one()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.combine(other, |[a, _], [c, _]| a * c, CheckedMul::checked_mul, Mul::mul),
        }
    }

    fn over(&self, other: &Self) -> Self {
        self.times(&other.recip().expect("a divisor is not 0"))
    }
}

/// Implements a binary operator for every mix of values and references.
macro_rules! operator {
    ($type:ty, $name:ident, $method:ident, $with:ident) => {
        $crate::arith::operator!(@one $type, $type, $type, $name, $method, $with);
        $crate::arith::operator!(@one $type, &$type, $type, $name, $method, $with);
        $crate::arith::operator!(@one $type, $type, &$type, $name, $method, $with);
        $crate::arith::operator!(@one $type, &$type, &$type, $name, $method, $with);
    };
    (@one $type:ty, $left:ty, $right:ty, $name:ident, $method:ident, $with:ident) => {
        impl std::ops::$name<$right> for $left {
            type Output = $type;
            fn $method(self, other: $right) -> $type {
                <$type>::$with(&self, &other)
            }
        }
    };
}
pub(crate) use operator;

operator!(Rational, Add, add, plus);
operator!(Rational, Sub, sub, minus);
operator!(Rational, Mul, mul, times);
operator!(Rational, Div, div, over);

impl Neg for &Rational {
    type Output = Rational;
    fn neg(self) -> Rational {
        match &self.0 {
            Small(small) => Rational(Small(-small)),
            Large(_) => (-self.to_gmp()).into(),
        }
    }
}

impl Neg for Rational {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

impl std::iter::Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.small_parts(), other.small_parts()) {
            (Some((a, b)), Some((c, d))) => (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))),
            _ => self.to_gmp().cmp(&other.to_gmp()),
        }
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Rational {
    fn from(value: i64) -> Self {
        if value == i64::MIN { Integer::from(value).into() } else { Self(Small(Ratio::new_raw(value, 1))) }
    }
}

impl From<Integer> for Rational {
    fn from(value: Integer) -> Self {
        rug::Rational::from(value).into()
    }
}

impl From<rug::Rational> for Rational {
    fn from(value: rug::Rational) -> Self {
        super::meter::spend(4 + u64::from(value.numer().significant_bits() + value.denom().significant_bits()) / 16);
        match (value.numer().to_i64(), value.denom().to_i64()) {
            (Some(numerator), Some(denominator)) if numerator != i64::MIN => {
                Self(Small(Ratio::new_raw(numerator, denominator)))
            }
            _ => Self(Large(Arc::new(value))),
        }
    }
}

impl From<&Rational> for BigRational {
    fn from(value: &Rational) -> Self {
        value.to_gmp().to_string().parse().expect("both libraries write fractions as n/d")
    }
}

/// The exact value: a decimal where there is a short one, else a fraction.
impl fmt::Display for Rational {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let value = self.to_gmp();
        let (rest, twos) = value.denom().clone().remove_factor(&Integer::from(2));
        let (rest, fives) = rest.remove_factor(&Integer::from(5));
        let places = twos.max(fives) as usize;
        if self.is_zero() || rest != 1 || twos > fives + 12 {
            return write!(out, "{value}");
        }
        let scaled = (self.abs() * Self::power_of_ten(places as i32)).to_gmp().to_string();
        let sign = if self.is_negative() { "-" } else { "" };
        let (digits, exponent) = (scaled.trim_end_matches('0'), scaled.len() as i64 - 1 - places as i64);
        if exponent < -4 || scaled.len() > digits.len() + 6 {
            let point = if digits.len() > 1 { "." } else { "" };
            return write!(out, "{sign}{}{point}{}e{exponent}", &digits[..1], &digits[1..]);
        }
        let padded = "0".repeat((places + 1).saturating_sub(scaled.len())) + &scaled;
        let (whole, fraction) = padded.split_at(padded.len() - places);
        write!(out, "{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" })
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl serde::Serialize for Rational {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Rational {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom("expected an exact decimal or fraction"))
    }
}
