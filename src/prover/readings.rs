//! The terms of the drift conditions at one point.

use itertools::Itertools;

use super::auto::Automatic;
use super::{Options, Readings, explain, in_pool};
use crate::arith::Rational;
use crate::arith::meter::Meter;
use crate::expr::Expr;
use crate::kernel::{Cell, Task};
use crate::script::{Assertion, Model};
use crate::search::{Point, holds, measure_at};
use crate::theory::Chain;

/// Encloses V, KV, U, KU and each claim's margin at a point, where a value is given for each state and parameter.
/// With `V = auto`, V is the one that `verify` finds by default.
pub fn evaluate(model: &Model, at: &[(String, Rational)]) -> Result<Readings, String> {
    let (point, mut model) = (point_of(model, at)?, model.clone());
    in_pool(|| {
        Automatic::complete(&mut model, &Options::default(), Meter::current().deadline())
            .map_err(|runaway| explain::no_weight(runaway).reason)?;
        let chain = Chain::new(&model);
        let measure =
            |expr: &Expr| measure_at(&Task::new(expr, false, chain.laws.clone(), Cell::default()), &point, 1e-9);
        for own in model.states.iter().chain(&model.parameters) {
            if own.excesses(&own.var.into()).any(|excess| measure(&excess).signs()[2]) {
                return Err(format!("`{}` is outside its range", own.name));
            }
        }
        check_defined(&chain, &point)?;
        Ok(expressions(&chain).into_iter().map(|(name, expr)| (name, measure(&expr))).collect())
    })
}

fn point_of(model: &Model, at: &[(String, Rational)]) -> Result<Point, String> {
    let coordinates = || model.states.iter().chain(&model.parameters);
    if let Some((name, _)) = at.iter().find(|(name, _)| coordinates().all(|own| own.name != *name)) {
        let names = coordinates().map(|own| &own.name).join(", ");
        return Err(format!("`{name}` is no state or parameter; there are {names}"));
    }
    let value = |name: &String| match at.iter().find(|(own, _)| own == name) {
        Some((_, value)) => Ok(value.clone()),
        None => Err(format!("give a value for `{name}`")),
    };
    coordinates().map(|own| Ok((own.var, value(&own.name)?))).collect()
}

/// Are the map, the weights and the inequalities defined at the point?
fn check_defined(chain: &Chain, point: &Point) -> Result<(), String> {
    let (model, space) = (chain.model, &chain.space);
    let inequalities = model.claims.iter().filter_map(|claim| {
        if let Assertion::Inequality { excess, .. } = &claim.assertion { Some(excess) } else { None }
    });
    let values = point.iter().map(|(var, at)| (*var, at.into())).collect_vec();
    let formulas = model.map.iter().chain(chain.v()).chain(&model.u).chain(inequalities);
    let unmet = formulas.flat_map(|written| &written.conditions).find(|condition| {
        let fault = space.ignoring_null_sets(&condition.fault.substitute(&values));
        !holds(&space.obligation("defined", "", &fault), &chain.laws)
    });
    unmet.map_or(Ok(()), |condition| Err(format!("it was not shown that {} here", condition.demand)))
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
                let (fall, weight) = (v - image(v), chain.drift_weight(&claim.assertion, v));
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
