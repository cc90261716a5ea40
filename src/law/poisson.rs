//! The Poisson law.

use super::{Arguments, BadArgument, Drawn, Law};
use crate::expr::{Expr, Var};

pub(super) fn poisson(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    Ok((Law::Poisson { var, mean: arguments.shape(0)? }, var.into()))
}

/// E[kⁿ·exp(a·k)]. Lemma: the tilt gives a Poisson law of mean μ = λ·exp(a), times exp(μ − λ), and the moments of
/// that law obey mₙ₊₁ = μ·(mₙ + dmₙ/dμ).
pub(super) fn tilted_moment(var: Var, mean: &Expr, order: i64, tilt: &Expr) -> Expr {
    let (unknown_mean, tilted_mean) = (Expr::from(var), mean * tilt.exp());
    let moment =
        (0..order).fold(Expr::one(), |moment, _| (&unknown_mean * (moment.derivative(var) + &moment)).expand());
    moment.at(var, &tilted_mean) * (tilted_mean - mean).exp()
}
