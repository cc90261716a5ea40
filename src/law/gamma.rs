//! The gamma law, and those that are a gamma variable rescaled or inverted.

use super::{Arguments, BadArgument, Continuous, Drawn, if_positive, in_logarithms};
use crate::arith::Range;
use crate::expr::{Expr, Var};

/// E[zᵖ] = Γ(a + p)/Γ(a) for a + p > 0.
fn standard(var: Var, shape: Expr) -> Continuous {
    let z = Expr::from(var);
    let density = in_logarithms(z.power(&(&shape - Expr::one())) * (-z).exp() / shape.gamma(), &shape);
    Continuous::new(var, Range::POSITIVE, density)
        .with_moments(&[shape], |shapes, p| Some(if_positive(&shapes[0] + Expr::from(p))?.gamma() / shapes[0].gamma()))
}

pub(super) fn gamma(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var, arguments.shape(0)?).giving(Expr::from(var) / arguments.scale(1)?)
}

pub(super) fn exponential(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var, Expr::one()).giving(Expr::from(var) / arguments.scale(0)?)
}

pub(super) fn chi_square(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var, arguments.shape(0)? / Expr::from(2)).giving(Expr::from(var) * Expr::from(2))
}

pub(super) fn inv_gamma(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let shape = arguments.shape(0)?;
    standard(var, shape.clone()).with_tail_index(&shape).giving(arguments.scale(1)? / Expr::from(var))
}
