//! The normal law.

use super::{Arguments, BadArgument, Continuous, Drawn};
use crate::arith::Range;
use crate::expr::{Expr, Var};

pub(super) fn bell(z: &Expr) -> Expr {
    (z.powi(2) * Expr::fraction(-1, 2)).exp() / (Expr::from(2) * Expr::pi()).sqrt()
}

pub(super) fn standard(var: Var) -> Continuous {
    Continuous::new(var, Range::ENTIRE, bell(&var.into()))
}

pub(super) fn normal(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var).giving(&arguments.values[0] + arguments.scale(1)? * Expr::from(var))
}
