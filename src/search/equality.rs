//! Goals that reach 0, where no enclosure will ever be negative.

use super::explore::{Cause, Item, Move, Point, Search, Stop, Taken};
use super::measure::{Fineness, cell_at, read};
use super::numbers::simplest;
use crate::expr::Side;
use crate::kernel::{Chart, Cover, Form, Step};

/// The work that an exact rule gets to show that it helps.
pub(super) const TRIAL: u64 = 400_000;

impl Search<'_> {
    /// Tries the rules for a goal that may be 0 on a whole region.
    pub fn exact_rules(&self, item: &mut Item, work: &mut u64) -> Result<Option<Cover>, Stop> {
        let goal = item.task.goal.clone();
        if goal.expr.has_switch()
            && item.age > 0
            && item.task.then(&goal.expr, item.task.cell.clone()).goal.expr != goal.expr
        {
            let simpler = self.attempt(item, Step::Simplify, TRIAL, work)?;
            if simpler.is_some() {
                return Ok(simpler);
            }
        }
        if !item.taken.cancel && goal.form(Form::Solved).nodes().len() < 2000 {
            item.taken.cancel = true;
            let is_new = |items: Vec<Item>| items.iter().any(|next| next.task.goal.expr != *goal.form(Form::Solved));
            if item.after(&Step::Cancel, work).is_some_and(is_new)
                && let Some(cover) = self.attempt(item, Step::Cancel, 4 * TRIAL, work)?
            {
                return Ok(Some(cover));
            }
        }
        if item.taken.pointwise || !goal.expr.has_mean() {
            return Ok(None);
        }
        let once = Item { taken: Taken { pointwise: true, cancel: false, ..item.taken }, ..item.clone() };
        Search { target: None, ..*self }.attempt(&once, Step::Pointwise, TRIAL, work)
    }

    /// Equality and narrow failures like simple numbers, and the ends of ranges.
    pub fn at_simplest_point(&self, item: &mut Item, work: &mut u64) -> Result<Option<Move>, Stop> {
        let (goal, cell) = (item.task.goal.clone(), item.task.cell.clone());
        let form = item.form;
        if goal.form(form).has_mean() || !item.age.is_multiple_of(2) {
            return Ok(None);
        }
        let point: Point = cell.0.iter().map(|axis| (axis.var, simplest(&axis.range))).collect();
        let reading = read(goal.tape(form), &cell_at(&point), Some(0), Fineness::default(), work);
        let is_in_cell = cell.0.iter().zip(&point).all(|(axis, (_, at))| axis.range.contains(at));
        let is_blurred = reading.width() > 1e-9 && reading.width().is_finite();
        match reading.enclosure.signs {
            [true, false, false] => return Ok(None),
            [false, false, true] if is_in_cell => return self.try_witness(item, &point, work).map(|()| None),
            // No exact rule makes up for the remainder of a series.
            [true, _, true] if is_in_cell && item.taken.expansion && is_blurred => {
                return Err(item.stuck(Cause::TooClose, Some(reading.enclosure.range)));
            }
            _ if is_in_cell && item.age <= 4 => self.try_witness(item, &point, work)?,
            _ => {}
        }
        if let Some(done) = (!goal.expr.has_mean() && item.age.is_power_of_two()).then(|| item.exactly(work)).flatten()
        {
            return Ok(Some(done));
        }
        let places = item.axes().into_iter().map(|axis| {
            let at = simplest(&axis.range);
            let side = [(Side::Low, axis.range.lower()), (Side::High, axis.range.upper())]
                .into_iter()
                .find(|(_, end)| *end == Some(&at));
            (axis.var, side.map(|(side, _)| side), at)
        });
        let places: Vec<_> = places.collect();
        let is_due = item.age.is_power_of_two() || item.age.is_multiple_of(12);
        for &(var, side, _) in places.iter().filter(|_| is_due && item.taken.monotone < 5) {
            let Some(side) = side else { continue };
            let deeper = Item {
                taken: Taken { monotone: item.taken.monotone + 1, cancel: false, ..item.taken },
                ..item.clone()
            };
            let search = Search { target: None, ..*self };
            if let Some(cover) =
                search.attempt(&deeper, Step::Monotone { form, var, side }, TRIAL >> item.taken.monotone, work)?
            {
                return Ok(Some(Move::Done(cover)));
            }
        }
        let Some((var, side, at)) = places.iter().find(|(_, side, _)| side.is_none()).or(places.first()).cloned()
        else {
            return Ok(None);
        };
        let Some(side) = side else { return Ok(item.moving(Step::Split { var, at: Some(at) }, work)) };
        if let Some(cover) = is_due.then(|| self.exact_rules(item, work)).transpose()?.flatten() {
            return Ok(Some(Move::Done(cover)));
        }
        // What remains is settled by orders of growth towards the point.
        if item.age < 8 || !is_due || item.taken.charts >= 3 || item.taken.monotone > 0 {
            return Ok(None);
        }
        if cell.axis(var).is_some_and(|axis| axis.range.contains(&at)) {
            return Ok(item.moving(Step::Cut { var, at }, work));
        }
        let inverted =
            Item { taken: Taken { charts: item.taken.charts + 1, expansion: false, ..item.taken }, ..item.clone() };
        Ok(self.attempt(&inverted, Step::Chart(Chart::Invert(var, side)), 4 * TRIAL, work)?.map(Move::Done))
    }

    /// On an unbounded cell, moves to the finite end of a coordinate along which the goal plainly rises to it.
    pub fn towards_finite_end(&self, item: &Item, work: &mut u64) -> Option<Move> {
        let (expr, facts) = (&item.task.goal.expr, item.task.cell.facts());
        // The slope of a series is long, and has no plain sign.
        let is_plain = !expr.has_mean() && !item.task.goal.is_strict && !item.taken.expansion;
        let axes = item.axes().into_iter().filter(|axis| is_plain && !axis.range.is_bounded());
        axes.into_iter().find_map(|axis| {
            let (side, wrong_sign) = if axis.range.lo.is_some() { (Side::Low, 2) } else { (Side::High, 0) };
            let is_monotone = !facts.signs(&facts.restrict(&expr.derivative(axis.var)))[wrong_sign];
            is_monotone.then(|| item.moving(Step::Monotone { form: Form::Plain, var: axis.var, side }, work))?
        })
    }
}
