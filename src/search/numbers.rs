//! Picking simple numbers.

use crate::arith::{Range, Rational};

pub(super) fn power_of_two(exponent: i64) -> Rational {
    Rational::from(2).pow(exponent).unwrap_or(Rational::ONE)
}

/// Roughly log₂ of a positive number, however large or small.
pub(super) fn log2(value: &Rational) -> i64 {
    if let Some((numerator, denominator)) = value.small_parts() {
        return i64::from(denominator.leading_zeros()) - i64::from(numerator.abs().leading_zeros());
    }
    let gmp = value.to_gmp();
    i64::from(gmp.numer().significant_bits()) - i64::from(gmp.denom().significant_bits())
}

/// The fraction with the smallest denominator in a closed interval.
pub(super) fn simplest_between(lo: &Rational, hi: &Rational) -> Rational {
    if !lo.is_positive() {
        return if hi.is_negative() { -simplest_between(&-hi, &-lo) } else { Rational::ZERO };
    }
    if lo == hi || lo.ceil() <= *hi {
        return if lo == hi { lo.clone() } else { lo.ceil() };
    }
    let whole = lo.floor();
    &whole + Rational::ONE / simplest_between(&(Rational::ONE / (hi - &whole)), &(Rational::ONE / (lo - &whole)))
}

/// The decimal with the fewest digits in a closed interval, and the largest of those.
pub fn shortest_between(lo: &Rational, hi: &Rational) -> Rational {
    if !lo.is_positive() && !hi.is_negative() {
        return Rational::ZERO;
    }
    let first = (log2(&lo.abs().max(hi.abs())) as f64 * std::f64::consts::LOG10_2) as i32 + 1;
    let rounded = (0..400).map(|digits| Rational::power_of_ten(first - digits)).map(|unit| (hi / &unit).floor() * unit);
    rounded.into_iter().find(|candidate| candidate >= lo).unwrap_or(hi.clone())
}

/// A point well inside a range.
pub(super) fn centre(range: &Range) -> Rational {
    match (range.lower(), range.upper()) {
        (Some(lo), Some(hi)) => (lo + hi) * Rational::new(1, 2),
        (Some(lo), None) => lo + lo.abs().max(Rational::ONE),
        (None, Some(hi)) => hi - hi.abs().max(Rational::ONE),
        (None, None) => Rational::ZERO,
    }
}

/// The simplest point of a range's closure.
pub(super) fn simplest(range: &Range) -> Rational {
    let middle = centre(range);
    simplest_between(range.lower().unwrap_or(&middle), range.upper().unwrap_or(&middle))
}

/// Where to split a bounded range that spans many orders of magnitude.
pub(super) fn geometric_middle(range: &Range) -> Option<Rational> {
    let (lo, hi) = (range.lower()?, range.upper()?);
    if lo.is_negative() {
        let is_lopsided = hi.is_positive() && hi - lo > Rational::from(16) && !(hi + lo).is_zero();
        return if hi.is_positive() {
            is_lopsided.then_some(Rational::ZERO)
        } else {
            geometric_middle(&range.neg()).map(|at| -at)
        };
    }
    let (first, last) = (log2(if lo.is_zero() { &Rational::ONE } else { lo }), log2(hi));
    (hi.is_positive() && last - first >= 4).then(|| power_of_two((first + last) / 2))
}
