//! Choosing how V goes on beyond its table.

use itertools::Itertools;
use rayon::prelude::*;

use super::mesh::Mesh;
use super::operator::{Operator, log_tail};
use crate::arith::Rational;
use crate::law::Law;
use crate::search::shortest_between;
use crate::theory::Tail;

/// States beyond the open edges of the mesh, from those edges to `reach` times as far from its centre.
pub(super) fn outside(mesh: &Mesh, space: &[(f64, f64)], reach: f64) -> Vec<Vec<f64>> {
    let edges = mesh
        .points()
        .into_iter()
        .enumerate()
        .filter(|(index, _)| mesh.depth(*index) == 0)
        .map(|(_, point)| point)
        .collect_vec();
    let rungs = if space.len() == 1 { 48 } else { 4 };
    let points =
        itertools::iproduct!(edges.iter().step_by(edges.len().div_ceil(24).max(1)), 0..=rungs).map(|(edge, rung)| {
            let factor = core_math::pow(reach, f64::from(rung) / f64::from(rungs));
            let moved =
                itertools::izip!(edge, &mesh.axes, &mesh.is_open, space).map(|(at, knots, is_open, (low, high))| {
                    let (first, last) = (knots[0], knots[knots.len() - 1]);
                    let centre =
                        [[*at, first], [last, first.midpoint(last)]][usize::from(is_open[0])][usize::from(is_open[1])];
                    (centre + factor * (at - centre)).max(*low).min(*high)
                });
            moved.collect()
        });
    points.collect()
}

/// The tails that are worth trying, each with the worst ratio Kg/g far out. The plainest that does not spoil the rate
/// comes first.
pub(super) fn candidates(operator: &Operator, mesh: &Mesh, eigenvalue: f64, claimed: Option<f64>) -> Vec<(Tail, f64)> {
    let far = (0..5).fold(mesh.clone(), |mesh, _| mesh.widened(&operator.space));
    let steps: Vec<_> =
        outside(&far, &operator.space, 30.0).into_par_iter().map(|point| (operator.step(&point), point)).collect();
    let rated = |tail: Tail| {
        let log = log_tail(&tail);
        let ratios = steps.par_iter().map(|(step, point)| step.kernel(|image| core_math::exp(log(image) - log(point))));
        (tail, ratios.reduce(|| 0.0, f64::max))
    };
    let short = |value: f64| {
        Rational::from_f64(value * 0.99)
            .zip(Rational::from_f64(value * 1.01))
            .map_or(Rational::ONE, |(lo, hi)| shortest_between(&lo, &hi))
    };
    let radius = mesh.axes.iter().flatten().fold(0.0, |radius, knot| f64::max(radius, knot.abs()));
    // The first step needs one moment more than the drift.
    let index = operator
        .chain
        .laws
        .iter()
        .filter_map(|law| if let Law::Continuous(law) = law { law.tail_index.clone() } else { None })
        .min();
    let exponents = [8, 4, 16, 2, 1]
        .map(|halves| Rational::new(halves, 2))
        .into_iter()
        .filter(|exponent| index.iter().all(|index| exponent + Rational::ONE < *index));
    let powers =
        exponents.filter(|_| !steps.is_empty()).map(|exponent| Tail::Power { rate: short(1.0 / radius), exponent });
    let mut tails = [Tail::Level].into_iter().chain(powers).map(rated).collect_vec();
    let enough =
        claimed.map_or(0.0, |claimed| eigenvalue.midpoint(claimed)).max(eigenvalue + 0.005 * (1.0 - eigenvalue));
    if index.is_none() && tails.iter().all(|(_, rate)| *rate > enough) {
        // The ratio is convex in the rate, so steps up and down find its least value.
        let (mut rate, mut step) = (1.0 / radius, 2.0_f64);
        let mut best = rated(Tail::Exponential { rate: short(rate) });
        for _ in 0..20 {
            match [rate * step, rate / step]
                .into_iter()
                .map(|next| (next, rated(Tail::Exponential { rate: short(next) })))
                .find(|(_, tail)| tail.1 < best.1)
            {
                Some(better) if best.1 > enough => (rate, best) = better,
                _ if step < 1.03 => break,
                _ => step = step.sqrt(),
            }
        }
        tails.push(best);
    }
    tails.sort_by(|a, b| a.1.max(enough).total_cmp(&b.1.max(enough)));
    tails
}
