//! The Laplace law.

use super::{Arguments, BadArgument, Continuous, Drawn};
use crate::arith::Range;
use crate::expr::{Expr, Var};

pub(super) fn laplace(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let z = Expr::from(var);
    Continuous::new(var, Range::ENTIRE, (-z.abs()).exp() / Expr::from(2))
        .giving(&arguments.values[0] + arguments.scale(1)? * z)
}
