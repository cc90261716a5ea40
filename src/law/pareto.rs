//! The Pareto law.

use super::{Arguments, BadArgument, Continuous, Drawn, if_positive};
use crate::arith::{End, Range, Rational};
use crate::expr::{Expr, Var};

/// E[zᵖ] = α/(α − p) for p < α.
pub(super) fn pareto(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let (minimum, shape, z) = (arguments.scale(0)?, arguments.shape(1)?, Expr::from(var));
    Continuous::new(var, Range { lo: End::open(Rational::ONE), hi: None }, &shape * z.power(&(-&shape - Expr::one())))
        .with_tail_index(&shape)
        .with_moments(&[shape], |shapes, p| Some(&shapes[0] / if_positive(&shapes[0] - Expr::from(p))?))
        .giving(minimum * z)
}
