//! Directed rounding without changing the rounding mode, which is slow.
//!
//! Lemma (Knuth; Boldo and Muller): the error of a sum rounded to nearest is found exactly by TwoSum, and that of a
//! product or a quotient by one fused multiply-add, as long as nothing overflows or comes near underflow. Its sign
//! says whether the result or the next double is the bound. Outside that range, the next double is a bound anyway.

/// The least double that is at least `nearest` plus `error`, where `nearest` is that sum rounded.
#[inline]
fn raised(nearest: f64, error: f64) -> f64 {
    let step = if nearest > 0.0 { 1 } else { -1 };
    f64::from_bits(nearest.to_bits().wrapping_add_signed(if error > 0.0 { step } else { 0 }))
}

#[inline]
fn is_moderate(value: f64) -> bool {
    (1e-280..1e300).contains(&value.abs())
}

/// An upper bound on a product or a quotient that was rounded to `nearest`. A negative one stays at or below 0.
#[cold]
fn beyond(nearest: f64) -> f64 {
    if nearest == 0.0 && nearest.is_sign_negative() { 0.0 } else { nearest.next_up() }
}

/// For terms that are not −∞.
#[inline]
pub(super) fn add_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    if error.is_finite() { raised(sum, error) } else { sum.next_up() }
}

/// 0 times an infinite end is 0.
#[inline]
pub(super) fn mul_up(a: f64, b: f64) -> f64 {
    let product = a * b;
    if is_moderate(product) {
        raised(product, a.mul_add(b, -product))
    } else if a == 0.0 || b == 0.0 {
        0.0
    } else {
        beyond(product)
    }
}

/// For a whole `a` other than 0, and a `b` that is at least +0.
#[inline]
pub(super) fn div_up(a: f64, b: f64) -> f64 {
    let quotient = a / b;
    if is_moderate(b) && is_moderate(quotient) { raised(quotient, (-quotient).mul_add(b, a)) } else { beyond(quotient) }
}
