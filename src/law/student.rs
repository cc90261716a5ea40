//! Student's law, and Cauchy's, which has one degree of freedom.

use super::{Arguments, BadArgument, Continuous, Drawn, if_positive};
use crate::arith::{Range, Rational};
use crate::expr::{Expr, Var};

fn standard(var: Var, df: Expr) -> Continuous {
    let (half, z) = (Expr::fraction(1, 2), Expr::from(var));
    let exponent = (&df + Expr::one()) * &half;
    let peak = exponent.gamma() / ((&df * half).gamma() * (&df * Expr::pi()).sqrt());
    let density = peak * (Expr::one() + z.powi(2) / &df).power(&-exponent);
    Continuous::new(var, Range::ENTIRE, density).with_tail_index(&df).with_moments(&[df], moment)
}

/// For whole p < ν, E[zᵖ] is 0 if p is odd, and else the product of ν(k − 1)/(ν − k) over even k ≤ p.
fn moment(shapes: &[Expr], p: &Rational) -> Option<Expr> {
    let (df, order) = (&shapes[0], p.to_i64().filter(|order| (0..=1000).contains(order))?);
    if_positive(df - Expr::from(p))?;
    let factors = (2..=order).step_by(2).map(|k| df * Expr::from(k - 1) / (df - Expr::from(k)));
    Some(if p.is_even() { factors.product() } else { Expr::zero() })
}

pub(super) fn student_t(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var, arguments.shape(0)?).giving(&arguments.values[1] + arguments.scale(2)? * Expr::from(var))
}

pub(super) fn cauchy(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    standard(var, Expr::one()).giving(&arguments.values[0] + arguments.scale(1)? * Expr::from(var))
}
