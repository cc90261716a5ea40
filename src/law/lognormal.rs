//! The lognormal law.

use super::{Arguments, BadArgument, Continuous, Drawn, normal};
use crate::arith::Range;
use crate::expr::{Expr, Var};

/// E[zᵖ] = exp(p²σ²/2). A σ that holds a parameter stays out of the density.
pub(super) fn lognormal(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let (median, sd, z) = (arguments.values[0].exp(), arguments.scale(1)?, Expr::from(var));
    if !sd.is_constant() {
        return normal::standard(var).giving(median * (sd * z).exp());
    }
    Continuous::new(var, Range::POSITIVE, normal::bell(&(z.log() / &sd)) / (&sd * &z))
        .with_moments(&[sd], |shapes, p| Some(((&shapes[0] * Expr::from(p)).powi(2) / Expr::from(2)).exp()))
        .giving(median * z)
}
