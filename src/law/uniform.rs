//! The uniform law.

use super::{Arguments, BadArgument, Continuous, Drawn};
use crate::arith::Range;
use crate::expr::{Expr, Var};

pub(super) fn standard(var: Var) -> Continuous {
    Continuous::new(var, Range::open(0, 1), Expr::one())
}

pub(super) fn uniform(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let (low, width) = (&arguments.values[0], &arguments.values[1] - &arguments.values[0]);
    arguments.require(1, arguments.facts.is_positive(&width), "above `low`")?;
    standard(var).giving(low + width * Expr::from(var))
}
