//! The binomial law, and Bernoulli's, which has one trial.

use super::{Arguments, BadArgument, Drawn, discrete};
use crate::expr::{Expr, Var};

fn successes(var: Var, trials: i64, p: &Expr) -> Drawn {
    let mut ways = Expr::one();
    let atoms = (0..=trials).map(|k| {
        let mass = &ways * p.powi(k) * (Expr::one() - p).powi(trials - k);
        ways = &ways * Expr::fraction(trials - k, k + 1);
        (Expr::from(k), mass)
    });
    discrete::unchecked(var, &atoms.collect::<Vec<_>>())
}

pub(super) fn bernoulli(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    Ok(successes(var, 1, &arguments.probability(0)?))
}

pub(super) fn binomial(var: Var, arguments: &Arguments) -> Result<Drawn, BadArgument> {
    let p = arguments.probability(1)?;
    let (most, requirement) = match p.as_number() {
        Some(p) if p.bits() <= 128 => (2000, "a whole number from 0 to 2000"),
        _ => (50, "a whole number from 0 to 50, unless `p` is a short fraction"),
    };
    let trials = arguments.values[0].as_number().and_then(|n| n.to_i64()).filter(|n| (0..=most).contains(n));
    Ok(successes(var, trials.ok_or(BadArgument { index: 0, requirement })?, &p))
}
