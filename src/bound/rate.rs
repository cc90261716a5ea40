//! The factor that each theorem puts in front of D / floor.

use rug::Integer;

use super::exponent::best_exponent;
use super::{Distance, log};
use crate::arith::{Big, Interval, Rational, Real};

/// A rate of convergence, with its worst constants over all parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Rate {
    /// Theorem A, for 0 ≤ r < 1.
    Geometric {
        /// KV ≤ rV.
        r: Rational,
    },
    /// Theorem B, for b > 1 and δ > 0.
    Polynomial {
        /// The bound falls like n^(1−b).
        b: Rational,
        /// KV ≤ V − δ·U^(1/b)·V^(1−1/b).
        delta: Rational,
    },
    /// Theorem C, for λ > 0 and δ > 0.
    Semiexponential {
        /// The bound falls like exp(−c·n^(1/(1+λ))).
        lambda: Rational,
        /// KV ≤ V − δ·V / log(V/U)^λ.
        delta: Rational,
    },
}

impl Rate {
    /// The constants, named as in a script.
    pub fn constants(&self) -> Vec<(&'static str, &Rational)> {
        match self {
            Self::Geometric { r } => vec![("r", r)],
            Self::Polynomial { b, delta } => vec![("b", b), ("delta", delta)],
            Self::Semiexponential { lambda, delta } => vec![("lambda", lambda), ("delta", delta)],
        }
    }

    /// An upper bound on the factor at step `n` times a non-negative `scale`.
    pub(crate) fn factor_times(&self, n: u64, scale: &Rational) -> Distance {
        if scale.is_zero() {
            return Distance::exactly(Rational::ZERO);
        }
        match self.exact_factor(n) {
            Some(factor) => Distance::exactly(factor * scale),
            None => Distance::from_log(|| self.log_factor(n).add(&log(scale))),
        }
    }

    /// The factor, where it is a fraction of moderate length.
    fn exact_factor(&self, n: u64) -> Option<Rational> {
        match self {
            // Theorem A: rⁿ/(1 − r), with 0⁰ = 1.
            Self::Geometric { r } => Some(r.pow(n.try_into().ok()?)? * (Rational::ONE - r).recip()?),
            // Theorem B: δ^(−b)·min(1, bᵇ·M_b(n)).
            Self::Polynomial { b, delta } => {
                let power = b.to_i64()?;
                let [left, right] = peak(b, n).map(|j| Some(share_after(n, &j) * (j + b).pow(1 - power)?));
                Some(delta.pow(-power)? * (b.pow(power)? * left?.max(right?)).min(Rational::ONE))
            }
            Self::Semiexponential { .. } => None,
        }
    }

    fn log_factor(&self, n: u64) -> Interval<Big> {
        match self {
            Self::Geometric { r } => log(r).mul(&Big::enclose(&whole(n))).sub(&log(&(Rational::ONE - r))),
            Self::Polynomial { b, delta } => log_polynomial_factor(b, &log(delta), n),
            // Theorem C: Theorem B holds for every m > 1, with b = m and δ·(e/(mλ))^λ in place of δ.
            Self::Semiexponential { lambda, delta } => {
                let m = best_exponent(lambda, delta, n).max(Rational::ONE + Rational::power_of_ten(-12));
                let log_gain = Interval::one().sub(&log(&(&m * lambda))).mul(&Big::enclose(lambda));
                log_polynomial_factor(&m, &log(delta).add(&log_gain), n)
            }
        }
    }
}

/// Theorem B in logarithms: min(0, b·log b + log M_b(n)) − b·log δ.
fn log_polynomial_factor(b: &Rational, log_delta: &Interval<Big>, n: u64) -> Interval<Big> {
    // bᵇ/(j + b)^(b−1) is written as b·(b/(j + b))^(b−1), so that no large terms cancel.
    let [left, right] = peak(b, n)
        .map(|j| log(&(b * share_after(n, &j))).add(&log(&(b / (j + b))).mul(&Big::enclose(&(b - Rational::ONE)))));
    let log_constant = left.max(&right).neg().max(&Interval::zero()).neg();
    log_constant.sub(&log_delta.mul(&Big::enclose(b)))
}

/// Two whole numbers above n, at one of which (j − n)/(j·(j + b)^(b−1)) is largest.
///
/// Lemma: for b = p/q the function rises up to j* = (pn + sqrt(p²n² + 4p(p − q)n)) / (2(p − q)) and falls after it.
/// All else in j* is whole, so rounding the root down does not change ⌊j*⌋.
fn peak(b: &Rational, n: u64) -> [Rational; 2] {
    let (p, q) = b.to_gmp().into_numer_denom();
    let (pn, gap) = (p.clone() * n, p - q);
    let root = (pn.clone() * (pn.clone() + gap.clone() * 4u32)).sqrt();
    let below = (pn + root) / (gap * 2u32);
    [0u32, 1].map(|offset| (below.clone() + offset).max(Integer::from(n) + 1u32).into())
}

/// (j − n)/j.
fn share_after(n: u64, j: &Rational) -> Rational {
    (j - whole(n)) / j
}

fn whole(n: u64) -> Rational {
    Integer::from(n).into()
}
