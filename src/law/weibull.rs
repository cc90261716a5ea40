//! The Weibull law.

use super::{Arguments, BadArgument, Continuous, Drawn, if_positive};
use crate::arith::Range;
use crate::expr::{Expr, Var};

/// E[zᵖ] = Γ(1 + p/k) for p > −k.
pub(super) fn weibull(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let (shape, z) = (arguments.shape(0)?, Expr::from(var));
    let density = &shape * z.power(&(&shape - Expr::one())) * (-z.power(&shape)).exp();
    Continuous::new(var, Range::POSITIVE, density)
        .with_moments(&[shape], |shapes, p| Some(if_positive(Expr::one() + Expr::from(p) / &shapes[0])?.gamma()))
        .giving(arguments.scale(1)? * z)
}
