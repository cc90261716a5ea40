//! Finds V for `V = auto`, and the table that shows how good a rate can be.
//!
//! V is the least function above an analytic tail g with KV ≤ r′V, for an r′ a little below the rate to be proved. It
//! differs from g only in a window, where the difference is a table. Both come from K, discretised on a mesh.

mod limit;
mod mesh;
mod operator;
mod solve;
mod tail;

use std::sync::Arc;

use itertools::Itertools;

pub use self::limit::with_hole;
use self::mesh::Mesh;
use self::operator::Operator;
use self::solve::Solution;
use super::shortest_between;
use crate::arith::Rational;
use crate::expr::Grid;
use crate::theory::{Chain, FoundWeight, Tail};

/// What the weight is wanted for.
pub struct Wish {
    /// The rate that the script claims.
    pub rate: Option<f64>,
    /// The share of the best 1 − r that may be given up.
    pub tolerance: Option<f64>,
    /// A distance to reach in as few steps as possible.
    pub within: Option<f64>,
}

/// Guesses, of which none is proved.
pub struct Proposal {
    pub weight: FoundWeight,
    /// A rate that the weight should prove.
    pub rate: Option<Rational>,
    /// A table G, and rates to try for KG ≥ ρG, best first.
    pub limit: Option<(Arc<Grid>, Vec<Rational>)>,
    /// The best rate, as far as the discretisation shows it.
    pub estimate: f64,
}

/// The rate that V is solved for, the one that is claimed, and the relative error allowed in the table.
#[derive(Clone, Copy)]
struct Target {
    solved: f64,
    claimed: f64,
    error: f64,
}

impl Target {
    fn new(best: f64, claimed: f64) -> Self {
        let slack = (0.65 * (claimed - best))
            .min(if claimed - best > 0.2 * (1.0 - best) { 0.1 } else { 1.0 } * (1.0 - claimed))
            .min(0.25 * claimed);
        Self { solved: claimed - slack, claimed, error: 0.08 * slack / claimed }
    }
}

pub fn find_weight(chain: &Chain, wish: &Wish) -> Proposal {
    let plain = |estimate| Proposal {
        weight: FoundWeight { tail: Tail::Level, table: None },
        rate: None,
        limit: None,
        estimate,
    };
    let Some(operator) = (chain.model.states.len() <= 2).then(|| Operator::new(chain)) else {
        return plain(f64::NAN);
    };
    let first = Mesh::around(&operator.core(), &operator.space);
    let (eigenvalue, eigenvector) = solve::leading(&operator.matrix(&first, None), &first);
    let share = 0.9 * wish.tolerance.unwrap_or(if first.axes.len() == 1 { 0.045 } else { 0.17 });
    let tails = tail::candidates(&operator, &first, eigenvalue, wish.rate);
    let solved = tails.into_iter().filter(|_| eigenvalue < 1.0).take(3).find_map(|(tail, far_rate)| {
        let aim = |best: f64| {
            Target::new(
                best,
                wish.rate.filter(|rate| *rate > best && *rate < 1.0).unwrap_or(best + share * (1.0 - best)),
            )
        };
        let solution = solve::weight(&operator, first.clone(), &tail, far_rate, &aim)?;
        let quickest = wish
            .within
            .filter(|_| wish.rate.is_none())
            .and_then(|within| quickest(&operator, &solution, &tail, within));
        let faster = quickest.and_then(|rate| {
            solve::weight(&operator, solution.mesh.clone(), &tail, far_rate, &|best| {
                Target::new(best, rate.max(aim(best).claimed))
            })
        });
        Some((tail, faster.unwrap_or(solution)))
    });
    let Some((tail, solution)) = solved else {
        return Proposal { limit: limit::table(&operator, first, eigenvalue, eigenvector), ..plain(eigenvalue) };
    };
    let Solution { mesh, excess, target, best, eigenvalue, eigenvector, .. } = solution;
    let window = [0.05 * (target.claimed - best).min(1.0 - target.claimed), 0.0]
        .map(|room| Rational::from_f64(target.claimed - room));
    Proposal {
        weight: FoundWeight { tail, table: mesh.table(&excess, target.error / 20.0) },
        rate: window[0].as_ref().zip(window[1].as_ref()).map(|(lo, hi)| shortest_between(lo, hi)),
        limit: limit::table(&operator, mesh, eigenvalue, eigenvector),
        estimate: best,
    }
}

/// A poorer rate, if its bound reaches `within` sooner. A better rate costs a larger V, and so a larger constant in front.
fn quickest(operator: &Operator, solution: &Solution, tail: &Tail, within: f64) -> Option<f64> {
    let (best, matrix) = (solution.best, &solution.matrix);
    let rates = (0..14)
        .map(|k| best + (solution.target.claimed - best) * core_math::exp2(f64::from(k) / 3.0))
        .filter(|rate| *rate < 1.0);
    let steps = rates.filter_map(|rate| {
        let excess = solve::least_above(matrix, &solution.mesh, Target::new(best, rate), solution.excess.clone())?;
        let floor = matrix.tail.iter().zip(&excess).map(|(tail, excess)| tail + excess).fold(f64::INFINITY, f64::min);
        let front = operator.first_step(&solution.mesh, tail, &excess) / (floor * (1.0 - rate));
        Some((core_math::log(front / within) / -core_math::log(rate), rate))
    });
    steps
        .collect_vec()
        .into_iter()
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, rate)| rate)
        .filter(|rate| *rate > solution.target.claimed + 1e-9)
}
