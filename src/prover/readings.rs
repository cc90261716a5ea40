//! Values for people to look at: at one point, over the state space, and along simulated paths.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Readings, Verdict, Verification, claim, in_pool};
use crate::arith::{Range, Rational};
use crate::bound::Rate;
use crate::expr::Expr;
use crate::kernel::{Axis, Cell, Task};
use crate::script::{Assertion, Model};
use crate::search::{Point, enclose_on, measure_at, simulate};
use crate::theory::Chain;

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

/// What the drift takes away from V, for a constant of 1: V itself for a geometric claim.
fn drift_weight(chain: &Chain, assertion: &Assertion, v: &Expr) -> Expr {
    match assertion {
        Assertion::Polynomial { b, .. } => {
            b.recip().map_or_else(Expr::undefined, |share| chain.u().pow(&share) * v.pow(&(Rational::ONE - share)))
        }
        Assertion::Semiexponential { lambda, .. } => v / (v / chain.u()).log().pow(lambda),
        _ => v.clone(),
    }
}

/// Encloses V, KV, U, KU and each claim's margin at a point, where a value is given for each state and parameter.
/// With `V = auto`, V is the one that `verify` finds by default.
pub fn evaluate(model: &Model, at: &[(String, Rational)]) -> Result<Readings, String> {
    let mut model = model.clone();
    in_pool(|| super::auto::Automatic::complete(&mut model, &super::Options::default()));
    let model = &model;
    let (chain, coordinates) = (Chain::new(model), model.states.iter().chain(&model.parameters).collect_vec());
    if let Some((name, _)) = at.iter().find(|(name, _)| coordinates.iter().all(|own| own.name != *name)) {
        return Err(format!(
            "`{name}` is no state or parameter; there are {}",
            coordinates.iter().map(|own| &own.name).join(", ")
        ));
    }
    let value = |name: &String| {
        at.iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.clone())
            .ok_or(format!("give a value for `{name}`"))
    };
    let point: Point = coordinates.iter().map(|own| Ok((own.var, value(&own.name)?))).collect::<Result<_, String>>()?;
    let measure = |expr: &Expr| measure_at(&Task::new(expr, false, chain.laws.clone(), Cell::default()), &point, 1e-9);
    in_pool(|| {
        for own in &coordinates {
            let excesses = [
                own.low.as_ref().map(|low| low - Expr::from(own.var)),
                own.high.as_ref().map(|high| Expr::from(own.var) - high),
            ];
            if excesses.iter().flatten().any(|excess| measure(excess).signs()[2]) {
                return Err(format!("`{}` is outside its range", own.name));
            }
        }
        let inequalities = model.claims.iter().filter_map(|claim| {
            if let Assertion::Inequality { excess, .. } = &claim.assertion { Some(excess) } else { None }
        });
        let conditions = model
            .map
            .iter()
            .chain(chain.v())
            .chain(&model.u)
            .chain(inequalities)
            .flat_map(|written| &written.conditions);
        if let Some(condition) = conditions.into_iter().find(|condition| !chain.holds_at(&condition.fault, &point)) {
            return Err(format!("it was not shown that {} here", condition.demand));
        }
        Ok(expressions(&chain).into_iter().map(|(name, expr)| (name, measure(&expr))).collect())
    })
}

impl Chain<'_> {
    fn holds_at(&self, fault: &Expr, point: &Point) -> bool {
        let values = point.iter().map(|(var, at)| (*var, at.into())).collect_vec();
        crate::search::holds(
            &self.space.obligation("defined", "", &self.space.ignoring_null_sets(&fault.substitute(&values))),
            &self.laws,
        )
    }
}

fn expressions(chain: &Chain) -> Vec<(String, Expr)> {
    let (model, mut list) = (chain.model, Vec::new());
    let image = |weight: &Expr| {
        chain.kernel(model.slope.as_ref().map_or(chain.true_slope(), |given| &given.value), weight, &Expr::one())
    };
    let v = chain.v().map(|v| &v.value).filter(|_| !model.map.is_empty());
    list.extend(v.iter().flat_map(|v| [("V".into(), (*v).clone()), ("KV".into(), image(v))]));
    list.extend(v.iter().flat_map(|_| [("U".into(), chain.u()), ("KU".into(), image(&chain.u()))]));
    for claim in &model.claims {
        let (label, margin) = (|what: &str| format!("{what}, line {}", claim.line), "margin");
        list.push(match (&claim.assertion, v) {
            (Assertion::Inequality { excess, .. }, _) => (label(margin), -&excess.value),
            (Assertion::Geometric { r: Some(r) }, Some(v)) => (label(margin), &r.value * v - image(v)),
            (Assertion::Geometric { r: None }, Some(v)) => (label("least r"), image(v) / v),
            (Assertion::Polynomial { delta, .. } | Assertion::Semiexponential { delta, .. }, Some(v)) => {
                let (fall, weight) = (v - image(v), drift_weight(chain, &claim.assertion, v));
                delta.as_ref().map_or_else(
                    || (label("largest delta"), &fall / &weight),
                    |delta| (label(margin), &fall - &delta.value * &weight),
                )
            }
            _ => continue,
        });
    }
    list
}

/// The margin of a proved rate claim, over a window of a space with one or two states.
pub fn margin_profile(verification: &Verification, index: usize) -> Option<Profile> {
    let (model, chain) = (&verification.model, Chain::new(&verification.model));
    let (Verdict::Proved(proof), assertion) =
        (&verification.outcomes.get(index)?.verdict, &model.claims[index].assertion)
    else {
        return None;
    };
    let v = &chain.v().filter(|_| claim::is_rate(assertion) && model.states.len() <= 2)?.value;
    let constant = match (assertion, proof.bound.as_ref()?.rate()) {
        (Assertion::Geometric { r: Some(r) }, _) => Expr::one() - &r.value,
        (
            Assertion::Polynomial { delta: Some(delta), .. } | Assertion::Semiexponential { delta: Some(delta), .. },
            _,
        ) => delta.value.clone(),
        (_, Rate::Geometric { r }) => (Rational::ONE - r).into(),
        (_, Rate::Polynomial { delta, .. } | Rate::Semiexponential { delta, .. }) => delta.into(),
    };
    in_pool(|| {
        let excess =
            (chain.kernel(chain.true_slope(), v, &Expr::one()) + constant * drift_weight(&chain, assertion, v)) / v
                - Expr::one();
        // The plot is drawn for the middle of each parameter's range.
        let facts = model.facts();
        let middles = model.parameters.iter().map(|own| {
            Some(Axis::every(own.var, Range::point(Axis::every(own.var, facts.range(&own.var.into())).middle()?)))
        });
        let fixed = Cell(middles.collect::<Option<_>>()?);
        let facts = facts.binding(fixed.0.iter().map(|axis| (axis.var, axis.range.clone())));
        let windows = model.states.iter().zip(&model.start).map(|(state, start)| {
            let kinks = excess
                .nodes()
                .into_iter()
                .filter_map(|node| node.as_branch()?.0.solutions(state.var))
                .flatten()
                .filter(Expr::is_constant);
            let landmarks = kinks
                .chain([start.low.value.clone(), start.high.value.clone()])
                .filter_map(|at| facts.range(&at).magnitude());
            let reach = landmarks.fold(Rational::from(4), Ord::max).ceil() * Rational::from(2);
            let end = |end: &Option<Expr>, inner: fn(&Range) -> Option<&Rational>| {
                end.as_ref().and_then(|end| inner(&facts.range(end)).cloned())
            };
            let (low, high) = (end(&state.low, Range::upper), end(&state.high, Range::lower));
            let lo = low.clone().unwrap_or_else(|| high.iter().fold(-&reach, |lo, high| lo.min(high - &reach)));
            let hi = high.unwrap_or_else(|| low.iter().fold(reach.clone(), |hi, low| hi.max(low + &reach)));
            Axis::every(state.var, Range::closed(lo, hi))
        });
        let windows = windows.collect_vec();
        let whole = Cell([fixed.0.clone(), windows.clone()].concat());
        let [excess, v] =
            [&excess, v].map(|expr| crate::search::prepared(Task::new(expr, false, chain.laws.clone(), whole.clone())));
        let count = if windows.len() == 1 { 256 } else { 48 };
        let slices = windows.iter().map(|axis| {
            let at = |k: i64| {
                axis.range
                    .lower()
                    .zip(axis.range.upper())
                    .map_or(Rational::ZERO, |(lo, hi)| lo + (hi - lo) * Rational::new(k, count))
            };
            (0..count).map(|k| Axis::every(axis.var, Range::closed(at(k), at(k + 1)))).collect_vec()
        });
        let cells = slices.multi_cartesian_product().collect_vec().into_par_iter().map(|axes| {
            let centre =
                axes.iter().filter_map(|axis| Some(Axis::every(axis.var, Range::point(axis.middle()?)))).collect();
            let ends = axes
                .iter()
                .filter_map(|axis| Some((axis.range.lower()?.to_f64(), axis.range.upper()?.to_f64())))
                .collect();
            (ends, enclose_on(&v, &Cell(centre)).0, -enclose_on(&excess, &Cell(axes)).1)
        });
        Some(Profile { axes: model.states.iter().map(|state| state.name.clone()).collect(), cells: cells.collect() })
    })
}

/// The mean distance after each step between the chain from its start and a copy that has long been running, both
/// driven by the same noise. It is seeded, and not certified.
pub fn simulate_coupling(model: &Model, steps: usize) -> Option<Vec<f64>> {
    in_pool(|| simulate(&Chain::new(model), steps))
}
