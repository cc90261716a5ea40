//! Proved obligations, and nothing else, to a bound on the distance. Trusted.

use crate::arith::Rational;

/// A rate of convergence, with its worst constants over all parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Rate {
    Geometric { r: Rational },
    Polynomial { b: Rational, delta: Rational },
    Semiexponential { lambda: Rational, delta: Rational },
}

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
