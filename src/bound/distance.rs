//! An upper bound of any size, such as 10^(−10¹⁷).

use std::cmp::Ordering;
use std::fmt;

use crate::arith::{Big, Function, Interval, Range, Rational, Real, with_precision};

/// Enough for the digits of a mantissa to survive beside an exponent of 10²³.
const PRECISION: u32 = 256;
/// The significant digits that are printed.
const DIGITS: i32 = 4;

/// A non-negative upper bound. It prints as a short decimal, rounded up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distance {
    size: Size,
    /// The value itself, where it is a fraction that is cheap to write down.
    exact: Option<Rational>,
}

/// An upper bound on the value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Zero,
    TenToThe(Rational),
    Infinite,
}

/// Encloses a natural logarithm.
pub(crate) fn log(value: &Rational) -> Interval<Big> {
    Function::Log.enclose(&Big::enclose(value))
}

fn in_base_ten(natural_log: impl FnOnce() -> Interval<Big>) -> Range {
    with_precision(PRECISION, || Range::around(&natural_log().div(&log(&10.into()))))
}

impl Distance {
    pub(crate) fn exactly(value: Rational) -> Self {
        let size = if value.is_zero() { Size::Zero } else { Self::from_log(|| log(&value)).size };
        Self { size, exact: Some(value).filter(|value| !value.is_negative()) }
    }

    /// The number whose natural logarithm is enclosed by `natural_log`, which is run at a high precision.
    pub(crate) fn from_log(natural_log: impl FnOnce() -> Interval<Big>) -> Self {
        Self { size: in_base_ten(natural_log).upper().cloned().map_or(Size::Infinite, Size::TenToThe), exact: None }
    }

    /// The logarithm to base 10, rounded to a double: for plots and comparisons, not for proofs.
    pub fn log10(&self) -> f64 {
        match &self.size {
            Size::Zero => f64::NEG_INFINITY,
            Size::TenToThe(power) => power.to_f64(),
            Size::Infinite => f64::INFINITY,
        }
    }

    /// Is the bound, before it is rounded for print, certainly at most `limit`?
    pub fn is_at_most(&self, limit: &Rational) -> bool {
        match (&self.exact, &self.size) {
            (Some(exact), _) => exact <= limit,
            (None, Size::TenToThe(power)) => {
                limit.is_positive() && in_base_ten(|| log(limit)).lower().is_some_and(|allowed| power <= allowed)
            }
            (None, _) => false,
        }
    }

    /// A short mantissa in [1, 10) and a whole exponent that are together at least the value.
    fn rounded_up(&self, power: &Rational) -> Option<(Rational, Rational)> {
        let exponent = power.floor();
        let mantissa = match &self.exact {
            Some(exact) => exact * Rational::power_of_ten(-i32::try_from(exponent.to_i64()?).ok()?),
            None => with_precision(PRECISION, || {
                Function::Exp.enclose(&Big::enclose(&(power - &exponent)).mul(&log(&10.into()))).hi().to_rational()
            })?,
        };
        let unit = Rational::power_of_ten(1 - DIGITS);
        let mantissa = (mantissa / &unit).ceil() * unit;
        let ten = Rational::from(10);
        Some(if mantissa < ten { (mantissa, exponent) } else { (mantissa / ten, exponent + Rational::ONE) })
    }
}

impl Ord for Distance {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.size, self.exact.is_none(), &self.exact).cmp(&(&other.size, other.exact.is_none(), &other.exact))
    }
}

impl PartialOrd for Distance {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = match &self.size {
            Size::Zero => return out.pad("0"),
            Size::TenToThe(power) => self.rounded_up(power),
            Size::Infinite => None,
        };
        let Some((mantissa, exponent)) = parts else { return out.pad("inf") };
        out.pad(&match exponent.to_i64() {
            Some(small @ -3..=5) => (mantissa * Rational::power_of_ten(small as i32)).to_string(),
            _ => format!("{mantissa}e{}", exponent.to_gmp()),
        })
    }
}
