//! The values that a report plots. A plot that would take too much work has none.

use itertools::Itertools;
use rayon::prelude::*;

use super::limits::phase;
use super::{Verdict, Verification, in_pool};
use crate::arith::meter::Meter;
use crate::arith::{Range, Rational};
use crate::bound::Rate;
use crate::expr::{Coordinate, Expr, Facts};
use crate::kernel::{Axis, Cell, Task};
use crate::script::{Assertion, Model, Start};
use crate::search::{enclose_on, prepared, simulate};
use crate::theory::Chain;

/// A plot may take this many times the work of another phase.
const PLOT_EFFORT: f64 = 2.0;
/// A grid has fewer cells if it would take much more work than this.
const GRID_WORK: f64 = 1.2e7;
/// For one and for two states, the fewest and the most cells along each.
const CELLS: [(i64, i64); 2] = [(16, 256), (6, 48)];

/// The margin of a drift on a grid of boxes.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The names of one or two states.
    pub axes: Vec<String>,
    /// Each box, V at its centre, and a certified lower bound on the margin over V in it.
    pub cells: Vec<(Extent, f64, f64)>,
}

/// The ends of a box along each axis.
type Extent = Vec<(f64, f64)>;

/// The margin of a proved rate claim, over a window of a space with one or two states.
pub fn margin_profile(verification: &Verification, index: usize) -> Option<Profile> {
    let Verdict::Proved(proof) = &verification.outcomes.get(index)?.verdict else { return None };
    let (model, assertion) = (&verification.model, &verification.model.claims[index].assertion);
    let constant = match (assertion, proof.bound.as_ref().filter(|_| model.states.len() <= 2)?.rate()) {
        (Assertion::Geometric { r: Some(r) }, _) => Expr::one() - &r.value,
        (
            Assertion::Polynomial { delta: Some(delta), .. } | Assertion::Semiexponential { delta: Some(delta), .. },
            _,
        ) => delta.value.clone(),
        (_, Rate::Geometric { r }) => (Rational::ONE - r).into(),
        (_, Rate::Polynomial { delta, .. } | Rate::Semiexponential { delta, .. }) => delta.into(),
    };
    plotted(|| {
        let chain = Chain::new(model);
        let v = &chain.v()?.value;
        let image = chain.kernel(chain.true_slope(), v, &Expr::one());
        profile(&chain, &((image + constant * chain.drift_weight(assertion, v)) / v - Expr::one()), v)
    })
}

/// The mean distance after each step between the chain from its start and a copy that has long been running, both
/// driven by the same noise. It is seeded, and not certified.
pub fn simulate_coupling(model: &Model, steps: usize) -> Option<Vec<f64>> {
    plotted(|| simulate(&Chain::new(model), steps))
}

fn plotted<T: Send>(work: impl FnOnce() -> Option<T> + Send) -> Option<T> {
    in_pool(|| phase(PLOT_EFFORT, work).ok()?)
}

/// The plot is drawn for the middle of each parameter's range.
fn profile(chain: &Chain, excess: &Expr, v: &Expr) -> Option<Profile> {
    let (model, facts) = (chain.model, chain.model.facts());
    let middle = |own: &Coordinate| {
        Some(Axis::every(own.var, Range::point(Axis::every(own.var, facts.range(&own.var.into())).middle()?)))
    };
    let fixed: Vec<_> = model.parameters.iter().map(middle).collect::<Option<_>>()?;
    let facts = facts.binding(fixed.iter().map(|axis| (axis.var, axis.range.clone())));
    let states = || model.states.iter().zip(&model.start);
    let windows = states().map(|(state, start)| (state.var, window(state, start, excess, &facts))).collect_vec();
    let whole = windows.iter().map(|(var, [lo, hi])| Axis::every(*var, Range::closed(lo.clone(), hi.clone())));
    let whole = Cell(fixed.into_iter().chain(whole).collect());
    let [excess, v] = [excess, v].map(|expr| prepared(Task::new(expr, false, chain.laws.clone(), whole.clone())));

    let (fewest, most) = CELLS[windows.len() - 1];
    let sample = windows.iter().map(|(var, [lo, hi])| {
        let at = |cells: i64| lo + (hi - lo) * Rational::new(cells, most);
        Axis::every(*var, Range::closed(at(most / 2), at(most / 2 + 1)))
    });
    let mut work = 1;
    enclose_on(&excess, &Cell(sample.collect()), &mut work);
    let count = ((GRID_WORK / work as f64).powf(1.0 / windows.len() as f64) as i64).clamp(fewest, most);
    let slices = windows.iter().map(|(var, [lo, hi])| {
        let knots = (0..=count).map(|k| lo + (hi - lo) * Rational::new(k, count));
        knots.tuple_windows().map(|(from, to)| (*var, from, to)).collect_vec()
    });
    let meter = Meter::current();
    let cells = slices.multi_cartesian_product().collect_vec().into_par_iter().map(|sides| {
        let cell = |range: fn(&Rational, &Rational) -> Range| {
            Cell(sides.iter().map(|(var, from, to)| Axis::every(*var, range(from, to))).collect())
        };
        meter.charge(|| {
            let centre = cell(|from, to| Range::point((from + to) / Rational::from(2)));
            let all = cell(|from, to| Range::closed(from.clone(), to.clone()));
            let extent = sides.iter().map(|(_, from, to)| (from.to_f64(), to.to_f64())).collect();
            (extent, enclose_on(&v, &centre, &mut 0).0, -enclose_on(&excess, &all, &mut 0).1)
        })
    });
    Some(Profile { axes: model.states.iter().map(|state| state.name.clone()).collect(), cells: cells.collect() })
}

/// The ends of a state's range, or in place of an infinite one, a point well beyond the start and the kinks.
fn window(state: &Coordinate, start: &Start, excess: &Expr, facts: &Facts) -> [Rational; 2] {
    let kinks = excess.nodes().into_iter().filter_map(|node| node.as_branch()?.0.solutions(state.var)).flatten();
    let landmarks = kinks.filter(Expr::is_constant).chain([start.low.value.clone(), start.high.value.clone()]);
    let sizes = landmarks.filter_map(|at| facts.range(&at).magnitude());
    let reach = sizes.fold(Rational::from(4), Ord::max).ceil() * Rational::from(2);
    let low = state.low.as_ref().and_then(|low| facts.range(low).upper().cloned());
    let high = state.high.as_ref().and_then(|high| facts.range(high).lower().cloned());
    [
        low.clone().unwrap_or_else(|| high.iter().fold(-&reach, |lo, high| lo.min(high - &reach))),
        high.unwrap_or_else(|| low.iter().fold(reach.clone(), |hi, low| hi.max(low + &reach))),
    ]
}
