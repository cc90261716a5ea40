//! The beta law.

use super::{Arguments, BadArgument, Continuous, Drawn, if_positive, in_logarithms};
use crate::arith::Range;
use crate::expr::{Expr, Var};

fn beta_function(a: &Expr, b: &Expr) -> Expr {
    a.gamma() * b.gamma() / (a + b).gamma()
}

/// E[zᵖ] = B(a + p, b)/B(a, b) for a + p > 0.
pub(super) fn beta(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let (a, b, z, one) = (arguments.shape(0)?, arguments.shape(1)?, Expr::from(var), Expr::one());
    let density = z.power(&(&a - &one)) * (&one - &z).power(&(&b - &one)) / beta_function(&a, &b);
    Continuous::new(var, Range::open(0, 1), in_logarithms(density, &(&a + &b)))
        .with_moments(&[a, b], |shapes, p| {
            Some(
                beta_function(&if_positive(&shapes[0] + Expr::from(p))?, &shapes[1])
                    / beta_function(&shapes[0], &shapes[1]),
            )
        })
        .giving(z)
}
