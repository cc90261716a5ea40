//! Proved obligations, and nothing else, to a bound on the distance. Trusted.
//!
//! The theorems and lemmas named here are those of `docs/theorems.md`.

mod conclusion;
mod distance;
mod exponent;
mod rate;
#[cfg(test)]
mod tests;

use num_rational::BigRational;

use crate::arith::Rational;
pub use conclusion::Theorem;
pub use distance::Distance;
pub(crate) use distance::log;
pub use rate::Rate;

/// The largest n that [`first_within`] tries.
pub const MAX_STEPS: u64 = 1_000_000_000_000_000_000;

/// W(Xn, X∞) ≤ factor(n) · `first_step` / `floor`.
#[derive(Clone, Debug)]
pub struct Bound {
    pub(crate) rate: Rate,
    /// At least E d_V(X0, X1).
    pub(crate) first_step: Rational,
    /// Positive, and at most inf V for a geometric rate, or else inf U.
    pub(crate) floor: Rational,
    /// With a scaled norm ‖A·x‖, at least ‖A⁻¹‖: it turns the bound into one in the unscaled norm.
    pub(crate) unscaling: Option<Rational>,
    /// Is V known to be bounded on bounded sets, so that the stationary law is the only one?
    pub(crate) is_unique: bool,
}

impl Bound {
    /// The rate of convergence.
    pub fn rate(&self) -> &Rate {
        &self.rate
    }

    /// An upper bound on D = E d_V(X0, X1).
    pub fn first_step(&self) -> &Rational {
        &self.first_step
    }

    /// A positive lower bound on inf V for a geometric rate, or else on inf U.
    pub fn floor(&self) -> &Rational {
        &self.floor
    }

    /// With a scaled norm ‖A·x‖, an upper bound on ‖A⁻¹‖.
    pub fn unscaling(&self) -> Option<&Rational> {
        self.unscaling.as_ref()
    }

    /// Is the stationary law known to be the only one?
    pub fn is_unique(&self) -> bool {
        self.is_unique
    }

    /// The constants of the rate, then `first_step` and `floor`, as fractions of the `num` crates.
    pub fn fractions(&self) -> Vec<(&'static str, BigRational)> {
        let all = self.rate.constants().into_iter().chain([("first_step", &self.first_step), ("floor", &self.floor)]);
        all.map(|(name, value)| (name, value.into())).collect()
    }

    /// An upper bound on W(Xn, X∞), in the script's norm.
    pub fn at(&self, n: u64) -> Distance {
        self.rate.factor_times(n, &(&self.first_step / &self.floor))
    }

    /// With a scaled norm, the bound in the unscaled one. Lemma: ‖x‖ ≤ ‖A⁻¹‖·‖A·x‖.
    pub fn unscaled(&self) -> Option<Self> {
        let first_step = &self.first_step * self.unscaling.as_ref()?;
        Some(Self { first_step, unscaling: None, ..self.clone() })
    }
}

/// The least of several bounds on one chain at step `n`. Lemma 2 builds X∞ from the chain alone, so they share it.
pub fn best(bounds: &[Bound], n: u64) -> Option<Distance> {
    bounds.iter().map(|bound| bound.at(n)).min()
}

/// The first n up to [`MAX_STEPS`] at which one of the bounds is at most `target`.
pub fn first_within(bounds: &[Bound], target: &Rational) -> Option<u64> {
    let holds = |n| bounds.iter().any(|bound| bound.at(n).is_at_most(target));
    // The bounds fall with n, so bisection finds the first. Whatever they do, `high` is a step that was tested.
    let (mut low, mut high) = (0, Some(MAX_STEPS).filter(|&n| holds(n))?);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    Some(high)
}
