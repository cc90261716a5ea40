//! Enclosures on an unbounded cell.

use super::recipe::has_moving_integral;
use crate::arith::Signs;
use crate::kernel::{Cell, Form, Goal, Step};
use crate::search::explore::{Item, Point};
use crate::search::measure::{Fineness, cell_at, order_for, read, sharpen};

/// The step that proves the goal on an unbounded cell. Once the order of growth is out of the goal, Taylor models
/// can follow the bounded coordinates and the noise. Before, integrals that move with a large coordinate are costly
/// and crude, so they are tried only as a last resort.
pub(super) fn at_infinity(item: &Item, cell: &Cell, work: &mut u64) -> Option<Step> {
    let (goal, taken) = (&item.task.goal, item.taken);
    let has_integrals = goal.form(Form::Solved).has_mean();
    let order = Some(order_for(goal.tape(Form::Solved), cell, Fineness::default()));
    let is_plain_worthwhile =
        taken.tail_quadrature || !goal.expr.has_mean() && goal.form(Form::Solved) != goal.form(Form::Plain);
    let ways = [
        (Form::Solved, None, !(has_moving_integral(&item.task) || taken.expansion && has_integrals)),
        (Form::Solved, order, taken.expansion || order > Some(0) && !has_integrals),
        (Form::Plain, None, is_plain_worthwhile),
    ];
    let mut ways = ways.into_iter().filter(|(.., is_tried)| *is_tried);
    ways.find_map(|(form, order, _)| enclosed(goal, cell, form, order, work))
        .or_else(|| (taken.rescale && goal.expr.has_mean()).then(|| by_plain_models(goal, cell, work))?)
}

/// The same by Taylor models, with kinks left inside the integrals.
pub(super) fn by_plain_models(goal: &Goal, cell: &Cell, work: &mut u64) -> Option<Step> {
    let tape = Some(goal.tape(Form::Plain)).filter(|tape| tape.nesting() <= 2)?;
    enclosed(goal, cell, Form::Plain, Some(order_for(tape, cell, Fineness::default())), work)
}

/// The same by one coarse reading of orders of growth, which is enough for a goal with much room.
pub(super) fn by_coarse_growth(goal: &Goal, cell: &Cell, work: &mut u64) -> Option<Step> {
    let tape = Some(goal.tape(Form::Plain)).filter(|tape| tape.nesting() == 1)?;
    let reading = read(tape, cell, None, Fineness::new(0.1, 20), work);
    goal.is_met_by(reading.enclosure.signs).then(|| reading.step(Form::Plain))
}

/// Refines the integrals for as long as that brings the goal nearer.
fn enclosed(goal: &Goal, cell: &Cell, form: Form, order: Option<usize>, work: &mut u64) -> Option<Step> {
    let ladder =
        if order.is_some() { [(1e-2, 30), (1e-4, 60), (1e-6, 120)] } else { [(0.1, 40), (0.01, 200), (0.001, 1500)] };
    let mut last_error = f64::INFINITY;
    for (tolerance, pieces) in ladder {
        let reading = read(goal.tape(form), cell, order, Fineness::new(tolerance, pieces), work);
        let (guess, error) = reading.enclosure.estimate;
        if goal.is_met_by(reading.enclosure.signs) {
            return Some(reading.step(form));
        }
        if reading.plan.is_empty() || error >= last_error / 2.0 || guess > error / 4.0 || error < -guess / 8.0 {
            break;
        }
        last_error = error;
    }
    None
}

/// The signs that the goal may have at a point, as far as doubles can tell.
pub(super) fn signs_at(goal: &Goal, point: &Point, fineness: Fineness, work: &mut u64) -> Signs {
    let tape = goal.tape(Form::Solved);
    sharpen(tape, &cell_at(point), (fineness, 1.0), false, &|reading| reading.has_one_sign(), work).enclosure.signs
}
