//! Tails whose leading order does not cancel, and so need no series.

use super::leaf::{at_infinity, by_coarse_growth, by_plain_models};
use super::outward::{FAR, far_out, large_vars, narrow_down, thinned};
use super::recipe::has_moving_integral;
use crate::arith::Rational;
use crate::expr::Expr;
use crate::kernel::{Cover, Form, Step};
use crate::search::explore::{Item, Move};

/// Has the goal a mean that does not work out to one formula?
fn is_rough(item: &Item) -> bool {
    let goal = &item.task.goal;
    let is_piecewise = || has_moving_integral(&item.task) || goal.form(Form::Solved).has_switch();
    !item.taken.expansion && goal.expr.has_mean() && is_piecewise()
}

/// Integrates the rescaled goal, on a tail that starts within `reach` doublings. Only the leaves are rescaled, so the
/// bounded cells that are split off keep the formula that suits them.
pub(super) fn by_leading_order(item: &Item, reach: i64, work: &mut u64) -> Option<Move> {
    let goal = is_rough(item).then(|| item.after(&Step::Rescale, work))??.pop()?.task.goal;
    match by_plain_models(&goal, &item.task.cell, work) {
        Some(step) => Some(Move::Done(Cover { step: Step::Rescale, children: vec![Cover::leaf(step)] })),
        None => narrow_down(item, reach, &|cell, work| by_plain_models(&goal, cell, work).is_some(), work),
    }
}

/// Integrates orders of growth as they stand. That follows an exponential whose exponent holds noise.
pub(super) fn by_growth_alone(item: &Item, reach: i64, work: &mut u64) -> Option<Move> {
    let goal = Some(&item.task.goal).filter(|_| !item.taken.expansion && has_moving_integral(&item.task))?;
    match by_coarse_growth(goal, &item.task.cell, work) {
        Some(step) => Some(Move::Done(Cover::leaf(step))),
        None => narrow_down(item, reach, &|cell, work| by_coarse_growth(goal, cell, work).is_some(), work),
    }
}

/// With two large coordinates, is the leading order negative in a direction that is unlikely to be special?
pub(super) fn has_room_on_a_ray(item: &Item, work: &mut u64) -> bool {
    let (&[first, second], true) = (large_vars(item).as_slice(), item.taken.charts == 0 && is_rough(item)) else {
        return false;
    };
    let ray = item.task.goal.expr.at(first, &Expr::from(second).scale(&Rational::new(11, 8)));
    let far = thinned(&far_out(&item.task.cell, &[second], FAR));
    let rescaled = item.task.then(&ray, far).step(&Step::Rescale, None).and_then(|mut tasks| tasks.pop());
    rescaled.is_some_and(|task| by_plain_models(&task.goal, &task.cell, work).is_some())
}

/// Orders of growth follow a bounded coordinate only to first order. With the growth taken out, Taylor models can.
pub(super) fn rescaled(item: &Item, work: &mut u64) -> Option<Move> {
    let is_thick = item.axes().iter().any(|axis| axis.range.is_bounded());
    if !is_thick || item.taken.expansion || item.taken.rescale || item.task.goal.form(Form::Solved).has_mean() {
        return None;
    }
    let mut next = item.after(&Step::Rescale, work)?.pop()?;
    next.taken.rescale = true;
    let step = at_infinity(&next, &thinned(&far_out(&item.task.cell, &large_vars(item), FAR)), work);
    step.map(|_| Move::Step(Step::Rescale, vec![next]))
}
