//! Says why a claim is not proved, and what to try.

use itertools::Itertools;

use super::Failure;
use crate::arith::meter::Runaway;
use crate::arith::{Range, Rational};
use crate::bound::Distance;
use crate::expr::{Expr, Facts, Op, Var};
use crate::kernel::{Quantifier, Refuted};
use crate::script::Assertion;
use crate::search::{Cause, Stuck, leading_term, shortest_between};
use crate::theory::{Chain, Obligation, Space};

pub(super) fn distance(best: Option<Distance>, n: u64) -> Failure {
    let (reason, advice) = match best {
        Some(best) => (
            format!("the best bound at n = {n} is {best}, which is above the limit"),
            "try another V or b, or a smaller --tolerance",
        ),
        None => ("no rate claim above it is proved".into(), "prove a rate claim first"),
    };
    Failure { obligation: "distance", reason, witness: Vec::new(), advice: Some(advice.into()) }
}

pub(super) fn runaway(runaway: Runaway) -> Failure {
    let (reason, advice) = (runaway.to_string(), Some(runaway.advice().into()));
    Failure { obligation: "all", reason, witness: Vec::new(), advice }
}

pub(super) fn no_weight(cause: Runaway) -> Failure {
    Failure { reason: format!("{cause} in the search for V"), ..runaway(cause) }
}

/// The space in whose coordinates an obligation is stated.
fn with_space<T>(chain: &Chain, obligation: &Obligation, work: impl FnOnce(&Space) -> T) -> T {
    if obligation.name == "first step" || obligation.text.starts_with("the start") {
        work(&chain.starts())
    } else {
        work(&chain.space)
    }
}

/// The name and value of each state and parameter at a point.
fn named(chain: &Chain, obligation: &Obligation, point: &[(Var, Rational)]) -> Vec<(String, Expr)> {
    let values = point.iter().map(|(var, at)| (*var, at.into())).collect_vec();
    with_space(chain, obligation, |space| {
        space.coordinates.iter().map(|(name, _, value)| (name.clone(), value.substitute(&values))).collect()
    })
}

pub(super) fn refutation(chain: &Chain, obligation: &Obligation, refuted: &Refuted) -> Failure {
    let (axes, name) = (&refuted.witness().0, |var| chain.model.name_of(var));
    let point = axes.iter().filter_map(|axis| Some((axis.var, axis.range.as_point()?.clone()))).collect_vec();
    let mut witness =
        named(chain, obligation, &point).into_iter().map(|(own, value)| (own, value.text(&name))).collect_vec();
    let noise = axes.iter().filter(|axis| axis.quantifier != Quantifier::Every).collect_vec();
    for (own, value) in chain
        .model
        .noises
        .iter()
        .flat_map(|noise| &noise.values)
        .filter(|(_, value)| noise.iter().any(|axis| value.depends_on(axis.var)))
    {
        let facts = refuted.witness().facts();
        witness.push((own.clone(), describe(&facts.range(&facts.restrict(&chain.space.in_cell(value))))));
    }
    let place = witness
        .iter()
        .map(|(name, value)| format!("{name} {} {value}", if value.starts_with('(') { "in" } else { "=" }))
        .join(", ");
    let is_constant =
        obligation.base.expr.is_constant() && obligation.constant.is_none() && obligation.name == "constants"
            || place.is_empty();
    let failure = match &obligation.constant {
        Some(_) if obligation.name == "drift" => format!("no constant makes `{}` hold", obligation.text),
        _ => format!("`{}` is false", obligation.text),
    };
    let reason = if is_constant { failure } else { format!("{failure} at {place}") };
    Failure { obligation: obligation.name, reason, witness, advice: advice(obligation, None) }
}

fn describe(range: &Range) -> String {
    match (range.as_point(), range.lower().zip(range.upper())) {
        (Some(at), _) => at.to_string(),
        // Any range inside it is a witness too.
        (_, Some((lo, hi))) => {
            let quarter = (hi - lo) / Rational::from(4);
            format!("({}, {})", shortest_between(lo, &(lo + &quarter)), shortest_between(&(hi - quarter), hi))
        }
        _ => "(-inf, inf)".into(),
    }
}

pub(super) fn doubt(chain: &Chain, assertion: &Assertion, obligation: &Obligation, stuck: &Stuck) -> Failure {
    let roughly = |value: &Expr| {
        let at = Facts::default().range(value).lower().cloned().unwrap_or(Rational::ZERO);
        let slack = at.abs() * Rational::new(1, 1_000_000);
        shortest_between(&(&at - &slack), &(at + slack))
    };
    let coordinates =
        with_space(chain, obligation, |space| space.coordinates.iter().map(|(_, var, _)| *var).collect_vec());
    let values = named(chain, obligation, &stuck.point)
        .into_iter()
        .zip(coordinates)
        .filter(|(_, var)| obligation.base.expr.depends_on(*var));
    let mut places = values.map(|((name, value), var)| match stuck.unbounded.contains(&var) {
        true => format!("as {name} -> {}inf", if roughly(&value).is_negative() { "-" } else { "" }),
        false => format!("near {name} = {}", roughly(&value)),
    });
    let place = Some(places.join(", "))
        .filter(|place| !place.is_empty() && !stuck.point.is_empty())
        .map_or(String::new(), |place| format!(" {place}"));
    let gap = stuck
        .value
        .filter(|(lo, hi)| (hi - lo).is_finite())
        .map_or(String::new(), |(lo, hi)| format!(": the excess there lies in [{lo:.3e}, {hi:.3e}]"));
    let cause = match (stuck.cause, obligation.name) {
        (Cause::Timeout, _) => format!("the time ran out{place}"),
        (Cause::Budget, _) => format!("the budget of work ran out{place}"),
        (Cause::Diverges, _) => format!("an expectation diverges{place}: the noise lacks the moment that it needs"),
        (_, "Lipschitz") => format!("it seems to fail{place}{}", seams(chain, obligation)),
        (_, "defined") if obligation.base.expr.has_mean() => format!("no finite bound on it was found{place}"),
        (_, "defined") => format!("it seems to fail{place}"),
        (Cause::NotFinite, _) => format!("no finite bound was found{place}"),
        (Cause::Exceeds, _) => format!("it seems to fail{place}{gap}"),
        (Cause::TooClose, _) => format!("the two sides are too close{place}{gap}"),
        (Cause::Tail, _) => format!("the tail was not settled{place}"),
    };
    let orders = (obligation.name == "drift")
        .then(|| leading_orders(chain, assertion, obligation, stuck))
        .flatten()
        .unwrap_or_default();
    let reason = format!("`{}` was not shown, as {cause}{orders}", obligation.text);
    Failure { obligation: obligation.name, reason, witness: Vec::new(), advice: advice(obligation, Some(stuck.cause)) }
}

/// Where the pieces of f meet, if that is in question.
fn seams(chain: &Chain, obligation: &Obligation) -> String {
    let switches = obligation
        .base
        .expr
        .nodes()
        .into_iter()
        .filter(|node| *node.op() == Op::Branch)
        .map(|node| node.args()[0].clone());
    let moving = switches.filter(|switch| chain.model.states.iter().any(|state| switch.depends_on(state.var))).unique();
    let list =
        moving.take(3).map(|switch| format!("{} = 0", switch.text(&|var| chain.model.name_of(var)))).join(" or ");
    if list.is_empty() { list } else { format!(", where {list} (with each noise in its standard form)") }
}

/// The leading terms of KV − V and of what it has to pay for, and the largest b that their exponents allow.
fn leading_orders(chain: &Chain, assertion: &Assertion, obligation: &Obligation, stuck: &Stuck) -> Option<String> {
    let var = chain.model.states.iter().exactly_one().ok()?.var;
    let at = &stuck.point.iter().find(|(own, _)| *own == var)?.1;
    let is_far = stuck.unbounded.contains(&var) || at.abs() > Rational::from(1000);
    let (v, u) = (&chain.v().filter(|_| is_far && stuck.cause != Cause::Timeout)?.value, chain.u());
    let lead = |expr: &Expr| leading_term(&chain.space.statement(expr).task(&chain.laws), var, at.is_negative());
    let show = |(scale, coefficient): &(Expr, Expr)| {
        let size = Facts::new(chain.space.cell.0.iter().map(|axis| (axis.var, axis.range.clone()))).range(coefficient);
        let [lo, hi] = [size.lower(), size.upper()].map(|end| end.map_or(f64::NAN, Rational::to_f64));
        let number = if hi - lo < 1e-4 * hi.abs() { format!("{:.4}", lo.midpoint(hi)) } else { "c".into() };
        format!("{number}*{}", scale.text(&|own| format!("|{}|", chain.model.name_of(own))))
    };
    let (name, weight) = if obligation.text == "KU <= U" { ("U", &u) } else { ("V", v) };
    let change = lead(&(chain.kernel(chain.true_slope(), weight, &Expr::one()) - weight))?;
    let mut text = format!(". There K{name} - {name} ~ {}", show(&change));
    if name == "U" {
        return Some(text);
    }
    let price = match assertion {
        Assertion::Polynomial { .. } => "U^(1/b) V^(1-1/b)",
        Assertion::Semiexponential { .. } => "V/log(V/U)^lambda",
        _ => "V",
    };
    text += &format!(" and {price} ~ {}", show(&lead(&chain.drift_weight(assertion, v))?));
    let degree = |(scale, _): &(Expr, Expr)| match scale.factors().1.as_slice() {
        [] => Some(Rational::ZERO),
        [(base, power)] => base.as_variable().map(|_| power.clone()),
        _ => None,
    };
    if matches!(assertion, Assertion::Polynomial { .. })
        && let (Some(a), Some(of_v), Some(of_u)) = (degree(&change), degree(&lead(v)?), degree(&lead(&u)?))
        && a < of_v
    {
        text += &format!(", so their exponents allow b <= {}", (&of_v - of_u) / (of_v - a));
    }
    Some(text)
}

fn advice(obligation: &Obligation, cause: Option<Cause>) -> Option<String> {
    let text = match (cause, obligation.name) {
        (Some(Cause::Timeout), _) => "raise --timeout",
        (Some(Cause::Budget), _) => "raise --effort, or leave the claim more room",
        (Some(Cause::Diverges | Cause::NotFinite), "drift" | "first step") => "take a V that grows more slowly",
        (_, "Lipschitz") => {
            "the theorems need a map that is locally Lipschitz in the state; one that jumps, such as a Metropolis step, is outside them"
        }
        (_, "closed") => "widen the range of the state, or clip f to it",
        (_, "floor") => "add a positive constant to the weight",
        (_, "slope") => "leave Df out, and it is derived from f",
        (_, "defined") if obligation.base.expr.has_mean() => "take a function that grows more slowly, or lighter noise",
        (_, "defined") => "guard the operation with `if`, or narrow the range of the state",
        (_, "drift") if obligation.text == "KU <= U" => "a map that expands needs a U that falls along the drift",
        (Some(Cause::Tail), "drift") if obligation.text == "KV <= r V" => "try a V that grows at another rate",
        (Some(Cause::Tail), "drift") => "try a smaller b, or a V that grows at another rate",
        (_, "drift") if obligation.constant.is_none() => "leave the constant out to get the best one, or try another V",
        (_, "drift") => "try another V",
        (Some(Cause::TooClose), _) => "leave the claim a little room",
        _ => return None,
    };
    Some(text.into())
}
