//! Short decimals on a chosen side of an exact number.

use crate::arith::Rational;

/// The least decimal of `digits` significant digits that is not below `value`, or `value` itself if that is as short.
pub fn rounded_up(value: &Rational, digits: i32) -> Rational {
    if value.is_zero() || value.to_string().len() <= digits as usize + 1 {
        return value.clone();
    }
    let (numerator, denominator) = value.abs().to_gmp().into_numer_denom();
    let estimate = numerator.to_string().len() as i32 - denominator.to_string().len() as i32;
    let exponent = if value.abs() < Rational::power_of_ten(estimate) { estimate - 1 } else { estimate };
    let unit = Rational::power_of_ten(exponent + 1 - digits);
    (value / &unit).ceil() * unit
}

/// As [`rounded_up`], from below.
pub fn rounded_down(value: &Rational, digits: i32) -> Rational {
    -rounded_up(&-value, digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn roundings_lie_close_on_each_side(above: i32, below in 1..i64::MAX, power in -400..400) {
            let value = Rational::new(above.into(), below) * Rational::power_of_ten(power);
            let (low, high) = (rounded_down(&value, 6), rounded_up(&value, 6));
            assert!(low <= value && value <= high && high - low <= value.abs() * Rational::power_of_ten(-5));
        }
    }
}
