//! The constant in Theorem 1 of Qu, Blanchet and Glynn. It is shown for comparison, and no bound depends on it.

use crate::arith::{Big, Interval, Rational, Real};
use crate::bound::{Distance, log};

const MAX_FACTORS: i64 = 1000;

/// δ^(−b)·P_b(n)·`scale`, where P_b(n) = [∏ b/(n + k)·(m − k)/(b − k)]^((b−1)/(m−1)) over 0 < k < m = ⌈b⌉.
pub fn polynomial_bound(b: &Rational, delta: &Rational, scale: &Rational, n: u64) -> Option<Distance> {
    let m = b.ceil().to_i64().filter(|&m| m <= MAX_FACTORS)?;
    let n = Rational::from(rug::Integer::from(n));
    let factor = |k: i64| b / (&n + Rational::from(k)) * Rational::from(m - k) / (b - Rational::from(k));
    if scale.is_zero() {
        return Some(Distance::exactly(Rational::ZERO));
    }
    if let Some(front) = b.to_i64().and_then(|b| delta.pow(-b)) {
        return Some(Distance::exactly((1..m).map(factor).fold(front * scale, |product, factor| product * factor)));
    }
    Some(Distance::from_log(|| {
        let product = (1..m).fold(Interval::zero(), |sum, k| sum.add(&log(&factor(k))));
        let power = Big::enclose(&((b - Rational::ONE) / Rational::from(m - 1)));
        product.mul(&power).sub(&log(delta).mul(&Big::enclose(b))).add(&log(scale))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constant_has_the_tabulated_values() {
        let at = |b, n| polynomial_bound(&Rational::parse(b).unwrap(), &Rational::ONE, &Rational::ONE, n).unwrap();
        // 2/11, 9/132, and the root of 3/11.
        assert_eq!([at("2", 10), at("3", 10), at("3/2", 10)].map(|at| at.to_string()), ["0.1819", "0.06819", "0.5223"]);
    }
}
