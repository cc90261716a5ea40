//! What to do with an unbounded cell.

use std::sync::Arc;

use super::equality::TRIAL;
use super::explore::{Cause, Item, Move, Point, Search, Stop, Taken};
use super::measure::{Fineness, cell_at, order_for, read, sharpen};
use super::numbers::{centre, log2, power_of_two};
use super::recipe::{has_moving_integral, recipes};
use crate::arith::{End, Range, Rational};
use crate::expr::Var;
use crate::kernel::{Axis, Cell, Chart, Cover, Form, Step};

/// A tail that does not hold beyond this many doublings of its start is taken not to hold at all.
const FAR: i64 = 200;
/// The work that a rewritten tail gets, before it is started further out.
const TAIL_TRIAL: u64 = 60 * TRIAL;

/// The cell with these half-lines started many doublings further out.
pub(super) fn far_out(cell: &Cell, vars: &[Var], doublings: i64) -> Cell {
    cell.0.iter().filter(|axis| vars.contains(&axis.var)).fold(cell.clone(), |cell, axis| {
        let start = axis.range.lower().filter(|lo| lo.is_positive()).map_or(0, |lo| log2(lo).max(0));
        cell.with(Axis { range: Range { lo: End::closed(power_of_two(start + doublings)), hi: None }, ..*axis })
    })
}

/// The cell with each bounded coordinate at a point near its middle, that is unlikely to be special.
fn thinned(cell: &Cell) -> Cell {
    let thin = |axis: &Axis| match axis.range.lower().filter(|_| axis.range.is_bounded()) {
        Some(lo) => Axis::every(axis.var, Range::point(lo + (centre(&axis.range) - lo) * Rational::new(33, 32))),
        None => axis.clone(),
    };
    Cell(cell.0.iter().map(thin).collect())
}

/// The step that proves the goal on an unbounded cell. Once the order of growth is out of the goal, Taylor models
/// can follow the bounded coordinates and the noise. Before, integrals that move with a large coordinate are costly
/// and crude, so they are tried only as a last resort.
fn at_infinity(item: &Item, cell: &Cell, work: &mut u64) -> Option<Step> {
    let (goal, taken) = (&item.task.goal, item.taken);
    let (solved, has_integrals) = (goal.tape(Form::Solved), goal.form(Form::Solved).has_mean());
    let order = Some(order_for(solved, cell, Fineness::default()));
    let is_plain_worthwhile =
        taken.tail_quadrature || !goal.expr.has_mean() && goal.form(Form::Solved) != goal.form(Form::Plain);
    let ways = [
        (Form::Solved, None, !(has_moving_integral(&item.task) || taken.expansion && has_integrals)),
        (Form::Solved, order, taken.expansion || order > Some(0) && !has_integrals),
        (Form::Plain, None, is_plain_worthwhile),
        (
            Form::Plain,
            Some(order_for(goal.tape(Form::Plain), cell, Fineness::default())),
            taken.rescale && goal.expr.has_mean() && goal.tape(Form::Plain).nesting() <= 2,
        ),
    ];
    for (form, order, _) in ways.into_iter().filter(|(.., is_tried)| *is_tried) {
        let ladder = if order.is_some() {
            [(1e-2, 30), (1e-4, 40), (1e-6, 60)]
        } else {
            [(0.1, 40), (0.01, 200), (0.001, 1500)]
        };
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
    }
    None
}

impl Search<'_> {
    pub fn on_tail(&self, mut item: Item, work: &mut u64) -> Result<Move, Stop> {
        let task = item.task.clone();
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
        if let Some(next) = rescaled(&item, work).or_else(|| narrow_down(&item, work)) {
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
        if let Some(cover) = self.compare(&item, work)? {
            return Ok(cover);
        }
        if let Some(cover) = self.exact_rules(&mut item, work)? {
            return Ok(Move::Done(cover));
        }
        if !item.taken.tail_quadrature && task.goal.expr.has_mean() {
            item.taken.tail_quadrature = true;
            if let Some(next) = narrow_down(&item, work) {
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
            let reading = sharpen(
                freed.task.goal.tape(Form::Solved),
                &cell_at(&start),
                (Fineness::default(), 1.0),
                false,
                &|reading| reading.has_one_sign(),
                work,
            );
            reading.enclosure.signs[0]
        });
        if is_promising && let Some(cover) = self.attempt(item, Step::Phases, 8 * TAIL_TRIAL, work)? {
            return Ok(Some(Move::Done(cover)));
        }
        let pushed = Item { unclear: item.unclear + if is_promising { 4 } else { 1 }, ..item.clone() };
        further_out(&pushed, work)
            .filter(|_| pushed.unclear <= 12)
            .map(Some)
            .ok_or_else(|| item.stuck(Cause::Tail, None))
    }

    /// Looks for a recipe that works far out, at least for a thin slice of the cell.
    fn find_recipe(&self, item: &Item, work: &mut u64) -> Result<Option<Move>, Stop> {
        let far = far_out(&item.task.cell, &large_vars(item), FAR);
        let slices = itertools::Itertools::dedup([far.clone(), thinned(&far)].into_iter());
        // With several large coordinates, comparing them does more than slicing.
        let slices = slices.take(if large_vars(item).len() > 1 { 1 } else { 2 });
        for (is_slice, cell) in [false, true].into_iter().zip(slices) {
            let probe = Item { task: item.task.then(&item.task.goal.expr, cell), ..item.clone() };
            for recipe in recipes(&probe.task).into_iter().filter(|_| !self.budget.is_overdue()) {
                let Some((_, cooked)) = probe.cooked(&recipe, work) else { continue };
                if at_infinity(&cooked, &thinned(&cooked.task.cell), work).is_some() {
                    return if is_slice {
                        Ok(item.split(None, work))
                    } else {
                        self.follow(item.clone(), Arc::new(recipe), work).map(Some)
                    };
                }
            }
        }
        Ok(None)
    }

    /// Follows the recipe if it is sharp enough where the cell starts, and otherwise starts further out.
    fn follow(&self, mut item: Item, recipe: Arc<Vec<Step>>, work: &mut u64) -> Result<Move, Stop> {
        if let Some((steps, cooked)) = item.cooked(&recipe, work) {
            let start = start_of(&cooked.task.cell);
            let at_start = sharpen(
                cooked.task.goal.tape(Form::Solved),
                &cell_at(&start),
                (Fineness::new(1e-4, 300), 1.0),
                false,
                &|reading| reading.has_one_sign(),
                work,
            );
            if !at_start.enclosure.signs[2] {
                match (Search { nesting: self.nesting + 1, ..*self }).cover(cooked, TAIL_TRIAL, work) {
                    Ok(cover) => {
                        return Ok(Move::Done(
                            steps.into_iter().rev().fold(cover, |cover, step| Cover { step, children: vec![cover] }),
                        ));
                    }
                    Err(Stop::Stuck(stuck)) if stuck.cause != Cause::Tail => {}
                    // Somewhere in the cell the recipe fails even far out.
                    Err(Stop::Stuck(_)) if large_vars(&item).len() < 2 && item.unclear < 6 => {
                        (item.recipe, item.unclear) = (None, item.unclear + 1);
                        return item
                            .split(None, work)
                            .or_else(|| further_out(&item, work))
                            .ok_or_else(|| item.stuck(Cause::Tail, None));
                    }
                    Err(stop) => return Err(stop),
                }
            }
        }
        item.recipe = Some(recipe);
        further_out(&item, work).ok_or_else(|| item.stuck(Cause::Tail, None))
    }

    /// With two large coordinates, settles which is the larger.
    fn compare(&self, item: &Item, work: &mut u64) -> Result<Option<Move>, Stop> {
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
        let deeper = Item { taken: Taken { charts: item.taken.charts + 1, ..item.taken }, ..item.clone() };
        let has_kinks = item.task.goal.form(Form::Solved).has_switch();
        let mut charts = [Chart::Ratio(first.var, second.var), Chart::Excess(first.var, second.var)];
        charts.rotate_left(usize::from(has_kinks));
        for chart in charts {
            if let Some(cover) =
                self.attempt(&deeper, Step::Chart(chart), (4 * TAIL_TRIAL) >> (2 * item.taken.charts), work)?
            {
                return Ok(Some(Move::Done(cover)));
            }
        }
        Ok(None)
    }
}

/// A point where the tail starts.
fn start_of(cell: &Cell) -> Point {
    thinned(cell)
        .0
        .iter()
        .map(|axis| (axis.var, axis.threshold().cloned().unwrap_or_else(|| centre(&axis.range))))
        .collect()
}

/// Splits off the nearest stretch of a tail.
fn further_out(item: &Item, work: &mut u64) -> Option<Move> {
    let nearest =
        item.axes().into_iter().filter(|axis| axis.threshold().is_some()).min_by_key(|axis| axis.threshold())?;
    let start = Some(log2(nearest.threshold()?)).filter(|start| *start < FAR)?;
    item.moving(Step::Split { var: nearest.var, at: Some(power_of_two(start + 1 + (start + 3) / 4)) }, work)
}

fn large_vars(item: &Item) -> Vec<Var> {
    item.axes().into_iter().filter(|axis| axis.threshold().is_some()).map(|axis| axis.var).collect()
}

/// One step towards a cell whose unbounded coordinates all run from beyond 1 to +∞.
fn to_standard_shape(item: &Item, work: &mut u64) -> Option<Move> {
    let axis = item.axes().into_iter().find(|axis| !axis.range.is_bounded() && axis.threshold().is_none())?;
    let step = match (&axis.range.lo, &axis.range.hi) {
        (None, None) => Step::Split { var: axis.var, at: Some((-2).into()) },
        (None, _) => Step::Chart(Chart::Reflect(axis.var)),
        _ => Step::Split { var: axis.var, at: Some(2.into()) },
    };
    item.moving(step, work)
}

/// Orders of growth follow a bounded coordinate only to first order. With the growth taken out, Taylor models can.
fn rescaled(item: &Item, work: &mut u64) -> Option<Move> {
    let is_thick = item.axes().iter().any(|axis| axis.range.is_bounded());
    if !is_thick || item.taken.expansion || item.taken.rescale || item.task.goal.form(Form::Solved).has_mean() {
        return None;
    }
    let mut next = item.after(&Step::Rescale, work)?.pop()?;
    next.taken.rescale = true;
    let step = at_infinity(&next, &thinned(&far_out(&item.task.cell, &large_vars(item), FAR)), work);
    step.map(|_| Move::Step(Step::Rescale, vec![next]))
}

/// If the goal as it stands holds far out, starts the tail there. If it does so for a thin slice, splits the cell.
fn narrow_down(item: &Item, work: &mut u64) -> Option<Move> {
    let (task, large) = (&item.task, large_vars(item));
    let mut holds = |cell: &Cell| at_infinity(item, cell, work).is_some();
    let far = far_out(&task.cell, &large, FAR);
    let is_thick =
        item.axes().iter().any(|axis| axis.range.is_bounded()) && item.splits.iter().all(|(_, count)| *count < 30);
    if is_thick && holds(&thinned(&task.cell)) && item.age % 4 != 3 {
        return item.split(None, work);
    }
    if !holds(&far) {
        return (is_thick && holds(&thinned(&far))).then(|| item.split(None, work))?;
    }
    let alone = large.iter().filter(|_| large.len() > 1).find(|var| holds(&far_out(&task.cell, &[**var], FAR)));
    let moved = alone.map_or(large.clone(), |var| vec![*var]);
    let doublings =
        [1, 2, 4, 8, 16, 32, 64].into_iter().find(|doublings| holds(&far_out(&task.cell, &moved, *doublings)));
    // A margin that is thin far out is better widened by a narrower cell.
    let narrower =
        doublings.is_none_or(|doublings| doublings > 8) && is_thick && holds(&thinned(&far_out(&task.cell, &moved, 4)));
    if narrower && let Some(next) = item.split(None, work) {
        return Some(next);
    }
    let var = *moved.iter().min_by_key(|var| task.cell.axis(**var).and_then(Axis::threshold))?;
    let at = far_out(&task.cell, &[var], doublings.unwrap_or(FAR)).axis(var)?.threshold().cloned();
    item.moving(Step::Split { var, at }, work)
}
