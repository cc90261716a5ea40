//! The mean of a table whose two arguments have independent noises.
//!
//! Lemma: a table is Σ vᵢⱼ·Hᵢ(a)·Hⱼ(b) for the hat functions H of its knots. Times I(u)·J(w), with a free of w and b
//! free of u, its mean is Σ vᵢⱼ·E[I·Hᵢ(a)]·E[J·Hⱼ(b)]. So two families of means take the place of a double integral.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::arith::Rational;
use crate::expr::{Expr, Facts, Op, Var};

/// The other factors may have this many switches in a row.
const MAX_DEPTH: usize = 6;

/// The mean over two continuous noises of the part of `body` that is such a table times a factor, and the rest of
/// `body`. The factor has to depend on them only through switches, and `mean` to have closed forms for the hats.
pub(super) fn table_mean(
    body: &Expr,
    noises: [Var; 2],
    facts: &Facts,
    mean: &dyn Fn(&Expr) -> Expr,
) -> Option<(Expr, Expr)> {
    let (coefficient, mut factors) = body.factors();
    let table_in = |base: &Expr| base.terms().1.into_iter().find(|(term, _)| matches!(term.op(), Op::Grid(_)));
    let (sum, _) = factors.remove(factors.iter().position(|(base, power)| power.is_one() && table_in(base).is_some())?);
    let ((table, weight), factor) = (table_in(&sum)?, Expr::assemble(coefficient, factors));
    let (Op::Grid(grid), [a, b]) = (table.op(), table.args()) else { return None };
    let noises = [noises, [noises[1], noises[0]]].into_iter().find(|[u, w]| !a.depends_on(*w) && !b.depends_on(*u))?;
    let known: RefCell<FxHashMap<(usize, Expr), Vec<Expr>>> = RefCell::default();
    let hats = |axis: usize, indicator: &Expr| {
        let mut known = known.borrow_mut();
        known
            .entry((axis, indicator.clone()))
            .or_insert_with(|| hat_means(&table.args()[axis], &grid.knots()[axis], indicator, mean))
            .clone()
    };
    let pieces = pieces(&factor.scale(&weight), noises, [Expr::one(), Expr::one()], facts, 0)?;
    let terms = pieces.into_iter().map(|(factor, [first, second])| {
        let weights = [hats(0, &first), hats(1, &second)].concat();
        (!weights.iter().any(Expr::has_mean)).then(|| factor * grid.blend(weights))
    });
    Some((terms.sum::<Option<_>>()?, factor * (sum - table.scale(&weight))))
}

/// A hat is the difference of two neighbouring steps, each of which climbs from 0 to 1 between two knots.
fn hat_means(argument: &Expr, knots: &[Rational], indicator: &Expr, mean: &dyn Fn(&Expr) -> Expr) -> Vec<Expr> {
    let ramps: Vec<_> =
        knots.iter().map(|knot| mean(&(indicator * (argument - Expr::from(knot)).max(&Expr::zero())))).collect();
    let steps = ramps
        .windows(2)
        .zip(knots.windows(2))
        .map(|(ramps, knots)| (&ramps[0] - &ramps[1]) / Expr::from(&knots[1] - &knots[0]));
    let steps: Vec<_> = [mean(indicator)].into_iter().chain(steps).chain([Expr::zero()]).collect();
    steps.windows(2).map(|pair| &pair[0] - &pair[1]).collect()
}

/// Factors free of the noises, each with an indicator in either noise, whose products add up to `factor` times the
/// given indicators, almost surely: a switch that is linear in a continuous noise is almost surely not 0.
fn pieces(
    factor: &Expr,
    noises: [Var; 2],
    indicators: [Expr; 2],
    facts: &Facts,
    depth: usize,
) -> Option<Vec<(Expr, [Expr; 2])>> {
    let is_noisy = |node: &Expr| noises.iter().any(|var| node.depends_on(*var));
    if !is_noisy(factor) {
        return facts
            .is_regular(factor, false)
            .then(|| (!factor.is_zero()).then(|| (factor.clone(), indicators)).into_iter().collect());
    }
    let switch =
        factor.first_switch(&is_noisy).filter(|switch| depth < MAX_DEPTH && facts.is_regular(switch, false))?;
    let axis = (0..2).find(|axis| !switch.depends_on(noises[1 - axis]))?;
    switch.isolate(noises[axis]).filter(|(slope, core, _)| core.as_variable().is_some() && !facts.signs(slope)[1])?;
    let sides = [0, 2].map(|sign| {
        let (inside, mut indicators) = (facts.assuming(&switch, [sign == 0, false, sign == 2]), indicators.clone());
        indicators[axis] =
            &indicators[axis] * switch.branch([sign == 0, false, sign == 2].map(|is_in| i64::from(is_in).into()));
        let piece = inside.restrict(&factor.decide(&switch, sign));
        pieces(&piece, noises, indicators, facts, depth + 1)
    });
    Some(sides.into_iter().collect::<Option<Vec<_>>>()?.concat())
}
