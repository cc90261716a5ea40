//! Chooses m in Theorem C. Every m > 1 is valid, so nothing here needs to be rigorous.

use super::log;
use crate::arith::{Rational, Real};

/// The range of log(m − 1) that is searched.
const SEARCHED: (f64, f64) = (-16.0, 48.0);
const GRID: u32 = 64;
const ZOOMS: u32 = 6;

/// An m at which the semi-exponential bound at step `n` is close to its least.
pub(super) fn best_exponent(lambda: &Rational, delta: &Rational, n: u64) -> Rational {
    let (lambda, log_delta, n) = (lambda.to_f64(), log(delta).hi().to_f64(), n as f64);
    // core-math rounds correctly, so every machine makes the same choice.
    let log_factor = |log_excess: f64| {
        let excess = core_math::exp(log_excess);
        let m = 1.0 + excess;
        let peak = ((m * n + (m * n * (m * n + 4.0 * excess)).sqrt()) / (2.0 * excess)).floor();
        let log_term = |j: f64| {
            core_math::log(m * (j - n).max(1.0) / j.max(n + 1.0)) - excess * core_math::log1p(j.max(n + 1.0) / m)
        };
        let log_constant = log_term(peak).max(log_term(peak + 1.0)).min(0.0);
        log_constant - m * (log_delta + lambda * (1.0 - core_math::log(m * lambda)))
    };
    // The cap on C_m(n) can give two local minima, so a grid is used and not a descent.
    let (low, high) = (0..ZOOMS).fold(SEARCHED, |(low, high), _| {
        let step = (high - low) / f64::from(GRID);
        let grid = (0..=GRID).map(|k| low + step * f64::from(k)).map(|at| (log_factor(at), at));
        let least = grid.min_by(|left, right| left.0.total_cmp(&right.0)).map_or(low, |(_, at)| at);
        (least - step, least + step)
    });
    Rational::ONE + Rational::from_f64(core_math::exp(low.midpoint(high))).unwrap_or(Rational::ONE)
}
