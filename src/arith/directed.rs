//! Directed rounding without changing the rounding mode, which is what makes inari's operations slow.
//!
//! Lemma (Knuth; Boldo and Muller): the error of a sum rounded to nearest is found exactly by TwoSum, and that of a
//! product or a reciprocal by one fused multiply-add, as long as nothing overflows or comes near underflow. Its sign
//! says whether the result or its neighbour is the bound. Outside that range these functions give NaN.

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

#[inline]
pub(super) fn add_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    if error.is_finite() { raised(sum, error) } else { f64::NAN }
}

#[inline]
pub(super) fn mul_up(a: f64, b: f64) -> f64 {
    let product = a * b;
    if is_moderate(product) {
        raised(product, a.mul_add(b, -product))
    } else if a == 0.0 || b == 0.0 {
        0.0
    } else {
        f64::NAN
    }
}

#[inline]
pub(super) fn recip_up(a: f64) -> f64 {
    let quotient = 1.0 / a;
    if is_moderate(a) && is_moderate(quotient) {
        raised(quotient, (-quotient).mul_add(a, 1.0) * a.signum())
    } else {
        f64::NAN
    }
}
