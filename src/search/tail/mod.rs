//! What to do with an unbounded cell.

mod follow;
mod leading;
mod leaf;
mod outward;
mod recipe;

pub use recipe::leading_term;

use super::equality::TRIAL;
use super::explore::{Cause, Item, Move, Search, Stop};
use super::measure::Fineness;
use crate::arith::Rational;
use crate::expr::{Op, Var};
use crate::kernel::{Chart, Cover, Form, Step};
use leading::{by_growth_alone, by_leading_order, has_room_on_a_ray, rescaled};
use leaf::{at_infinity, signs_at};
use outward::{FAR, further_out, large_vars, narrow_down, start_of, to_standard_shape};

/// The leading order goes before any series if it holds within this many doublings.
const NEAR: i64 = 12;

/// The work that a rewritten tail gets, before it is started further out. A goal without its means is a long shot.
fn trial(item: &Item) -> u64 {
    if item.taken.pointwise { TRIAL / 4 } else { 60 * TRIAL }
}

fn as_it_stands(item: &Item, work: &mut u64) -> Option<Move> {
    narrow_down(item, FAR, &|cell, work| at_infinity(item, cell, work).is_some(), work)
}

impl Search<'_> {
    pub fn on_tail(&self, mut item: Item, work: &mut u64) -> Result<Move, Stop> {
        let task = item.task.clone();
        // To be finite, a mean needs no accuracy.
        item.taken.tail_quadrature |= task.goal.expr.summands().iter().all(|term| *term.op() == Op::Finite);
        if let Some(step) = at_infinity(&item, &task.cell, work) {
            return Ok(Move::Done(Cover::leaf(step)));
        }
        if let Some(next) = item
            .structural_move(work)
            .or_else(|| self.towards_finite_end(&item, work))
            .or_else(|| to_standard_shape(&item, work))
        {
            return Ok(next);
        }
        let is_simpler =
            task.goal.expr.has_switch() && task.then(&task.goal.expr, task.cell.clone()).goal.expr != task.goal.expr;
        if is_simpler && let Some(next) = item.moving(Step::Simplify, work) {
            return Ok(next);
        }
        if let Some(recipe) = item.recipe.clone() {
            return self.follow(item, recipe, work);
        }
        if let Some(next) =
            by_leading_order(&item, NEAR, work).or_else(|| rescaled(&item, work)).or_else(|| as_it_stands(&item, work))
        {
            return Ok(next);
        }
        if let Some(next) = by_growth_alone(&item, NEAR / 2, work) {
            return Ok(next);
        }
        if has_room_on_a_ray(&item, work)
            && let Some(next) = self.compare(&item, &[Chart::Ratio], work)?
        {
            return Ok(next);
        }
        if let Some(next) = self.with_phases(&item, work)? {
            return Ok(next);
        }
        match (!item.taken.expansion).then(|| self.find_recipe(&item, work)) {
            Some(Ok(Some(next))) => return Ok(next),
            Some(Err(stop)) if matches!(stop, Stop::Refuted(_)) || large_vars(&item).len() < 2 => return Err(stop),
            _ => {}
        }
        let mut charts = [Chart::Ratio, Chart::Excess];
        charts.rotate_left(usize::from(task.goal.form(Form::Solved).has_switch()));
        if let Some(next) = self.compare(&item, &charts, work)? {
            return Ok(next);
        }
        if let Some(cover) = self.exact_rules(&mut item, work)? {
            return Ok(Move::Done(cover));
        }
        if !item.taken.tail_quadrature && task.goal.expr.has_mean() {
            item.taken.tail_quadrature = true;
            if let Some(next) = as_it_stands(&item, work).or_else(|| by_leading_order(&item, FAR, work)) {
                return Ok(next);
            }
        }
        Err(item.stuck(Cause::Tail, None))
    }

    /// Frees the phases of any oscillations. Nearer in, the goal may need them tied to the state, so the tail then
    /// starts further out.
    fn with_phases(&self, item: &Item, work: &mut u64) -> Result<Option<Move>, Stop> {
        let Some(freed) = item.after(&Step::Phases, work).and_then(|mut items| items.pop()) else { return Ok(None) };
        let is_promising = (0..12).all(|turn| {
            let mut start = start_of(&freed.task.cell);
            let phases = start.iter_mut().skip(item.task.cell.0.len()).zip(1..);
            phases.for_each(|((_, at), speed): (&mut (Var, Rational), i64)| {
                *at = Rational::new(turn * (2 * speed - 1) % 12, 2)
            });
            signs_at(&freed.task.goal, &start, Fineness::default(), work)[0]
        });
        if is_promising && let Some(cover) = self.attempt(item, Step::Phases, 8 * trial(item), work)? {
            return Ok(Some(Move::Done(cover)));
        }
        let mut pushed = item.clone();
        pushed.taken.tail_retries += if is_promising { 4 } else { 1 };
        further_out(&pushed, work)
            .filter(|_| pushed.taken.tail_retries <= 12)
            .map(Some)
            .ok_or_else(|| item.stuck(Cause::Tail, None))
    }

    /// With two large coordinates, settles which is the larger, by the first of these charts that leads to a cover.
    fn compare(&self, item: &Item, charts: &[fn(Var, Var) -> Chart], work: &mut u64) -> Result<Option<Move>, Stop> {
        let large: Vec<_> = item.axes().into_iter().filter(|axis| axis.threshold().is_some()).collect();
        if large.len() < 2 || item.taken.charts > large.len() || item.taken.expansion {
            return Ok(None);
        }
        let (first, second) = (large[item.taken.charts % large.len()], large[(item.taken.charts + 1) % large.len()]);
        if first.range != second.range {
            let (near, far) =
                if first.range.meet(&second.range) == second.range { (first, second) } else { (second, first) };
            let at = far.threshold().cloned().filter(|_| far.range.lo.as_ref().is_some_and(|end| !end.is_open));
            let step = at
                .map_or_else(|| (far.var, far.threshold().map(|at| at * Rational::from(2))), |at| (near.var, Some(at)));
            return Ok(item.moving(Step::Split { var: step.0, at: step.1 }, work));
        }
        let (mut deeper, limit) = (item.clone(), (4 * trial(item)) >> (2 * item.taken.charts));
        deeper.taken.charts += 1;
        for chart in charts {
            if let Some(cover) = self.attempt(&deeper, Step::Chart(chart(first.var, second.var)), limit, work)? {
                return Ok(Some(Move::Done(cover)));
            }
        }
        Ok(None)
    }
}
