//! What to do with a bounded cell.

use std::sync::Arc;

use super::explore::{Cause, Item, Move, Point, Search, Stop, centre_of};
use super::measure::{Fineness, Reading, cell_at, order_for, read, read_again, sharpen};
use super::numbers::geometric_middle;
use crate::expr::{Expr, Op, Var};
use crate::kernel::{Axis, Cover, Form, Quantifier, Step, Task};

/// A cell with more kinks than this is halved before any is cut.
const MAX_KINKS: usize = 6;

/// The fractions at which a switch in one coordinate changes sign.
pub(super) fn kinks_of(task: &Task) -> Point {
    let written = &task.goal.expr;
    let solved =
        if written.has_mean() || written.has_switch() { task.goal.form(Form::Solved).nodes() } else { Vec::new() };
    let switches =
        written.nodes().into_iter().chain(solved).filter_map(|node| node.as_branch()).map(|(switch, _)| switch);
    let mut kinks: Point = Vec::new();
    for switch in itertools::Itertools::unique(switches) {
        let Ok(var) = itertools::Itertools::exactly_one(switch.free().iter()) else { continue };
        let Some(axis) = task.cell.axis(var).filter(|axis| axis.quantifier != Quantifier::EveryAtom) else { continue };
        let roots = switch.solutions(var).unwrap_or_default();
        kinks.extend(
            roots
                .iter()
                .filter_map(|root| root.as_number())
                .filter(|root| axis.range.contains(root))
                .map(|root| (var, root.clone())),
        );
    }
    // Beyond its knots a table is level, which settles a tail.
    for node in written.nodes() {
        let Op::Grid(grid) = node.op() else { continue };
        for (argument, knots) in node.args().iter().zip(grid.knots()) {
            let axes = task
                .cell
                .0
                .iter()
                .filter(|axis| !axis.range.is_bounded() && argument.abs() == Expr::from(axis.var).abs());
            let edges = itertools::iproduct!(axes, [&knots[0], &knots[knots.len() - 1]]);
            kinks.extend(
                edges.map(|(axis, edge)| {
                    (axis.var, if argument.as_variable().is_some() { edge.clone() } else { -edge })
                }),
            );
        }
    }
    kinks.sort();
    kinks.dedup();
    kinks
}

impl Item {
    /// The coordinates that the goal depends on.
    pub fn axes(&self) -> Vec<&Axis> {
        let goal = &self.task.goal;
        let expr = if goal.expr.has_mean() { goal.form(Form::Solved) } else { &goal.expr };
        self.task.cell.0.iter().filter(|axis| expr.depends_on(axis.var) && axis.range.as_point().is_none()).collect()
    }

    /// Is a table a term of the goal?
    fn has_table(&self) -> bool {
        self.task.goal.expr.args().iter().any(|term| matches!(term.op(), Op::Grid(_)))
    }

    /// Lists the atoms of a discrete noise, or cuts at a kink, if there is one.
    pub fn structural_move(&mut self, work: &mut u64) -> Option<Move> {
        let is_listable =
            |axis: &&Axis| axis.quantifier == Quantifier::EveryAtom && (axis.range.is_bounded() || self.depth < 8);
        if let Some(axis) = self.axes().into_iter().find(is_listable) {
            return self.moving(Step::Atoms(axis.var), work);
        }
        let kinks = self.kinks.get_or_insert_with(|| Arc::new(kinks_of(&self.task))).clone();
        let is_inside = |(var, at): &&(Var, _)| {
            self.task.cell.axis(*var).is_some_and(|axis| axis.range.contains(at) && axis.range.as_point().is_none())
        };
        let inside: Vec<_> = kinks.iter().filter(is_inside).collect();
        let (var, at) = *inside.get(inside.len() / 2)?;
        let is_crowded = inside.iter().filter(|(own, _)| own == var).count() > MAX_KINKS;
        let is_interior = self
            .task
            .cell
            .axis(*var)
            .is_some_and(|axis| axis.range.lower() != Some(at) && axis.range.upper() != Some(at));
        self.moving(
            if is_crowded && is_interior {
                Step::Split { var: *var, at: Some(at.clone()) }
            } else {
                Step::Cut { var: *var, at: at.clone() }
            },
            work,
        )
    }

    /// Splits the bounded coordinate that matters most, or else the one that has been split least.
    pub fn split(&self, reading: Option<&Reading>, work: &mut u64) -> Option<Move> {
        let count = |axis: &Axis| self.splits.iter().find(|(var, _)| *var == axis.var).map_or(0, |(_, count)| *count);
        let axes: Vec<_> = self.axes().into_iter().filter(|axis| axis.range.is_bounded()).collect();
        let least = *axes.iter().min_by_key(|axis| count(axis))?;
        let strongest = reading.and_then(|reading| {
            let (var, influence) = reading.enclosure.influence.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            let axis = axes.iter().find(|axis| axis.var == *var)?;
            (*influence > reading.enclosure.estimate.1 && count(axis) < count(least) + 12).then_some(*axis)
        });
        let axis = strongest.unwrap_or(least);
        self.moving(Step::Split { var: axis.var, at: geometric_middle(&axis.range) }, work)
    }
}

impl Search<'_> {
    pub fn on_box(&self, mut item: Item, work: &mut u64) -> Result<Move, Stop> {
        let (task, centre) = (item.task.clone(), centre_of(&item.task.cell));
        let (goal, is_point) = (&task.goal, item.axes().is_empty());
        let has_mean = goal.expr.has_mean();
        let mut form = item.form.unwrap_or(if has_mean { Form::Solved } else { Form::Plain });
        let has_integrals = goal.form(form).has_mean();
        let mut fineness = Fineness { tolerance: item.tolerance, ..Fineness::default() };
        let on_cell = |form, fineness, work: &mut u64| {
            let tape = goal.tape(form);
            read(tape, &task.cell, Some(order_for(tape, &task.cell, fineness)), fineness, work)
        };
        let leaf = |reading: Reading, form| Ok(Move::Done(Cover::leaf(reading.step(form))));
        // Where a table is 0, the sign of the rest may be plain.
        if has_mean
            && item.has_table()
            && let Some(done) = item.moving(Step::Exact(Form::Plain), work)
        {
            return Ok(done);
        }
        // Without integrals a cell costs little more than its centre, so it goes first.
        let mut reading = (!has_integrals).then(|| on_cell(form, fineness, work));
        if let Some(reading) = reading.take_if(|reading| goal.is_met_by(reading.enclosure.signs)) {
            return leaf(reading, form);
        }
        if let Some(next) = item.structural_move(work) {
            return Ok(next);
        }
        if item.age == 0
            && !has_mean
            && let Some(done) = item.moving(Step::Exact(Form::Solved), work)
        {
            return Ok(done);
        }

        // Nested integrals are costly to plan, so a plan is handed down, and made anew only now and then.
        let is_nested = goal.tape(form).nesting() > 1 && !is_point;
        if is_nested {
            fineness.order = Some(order_for(goal.tape(form), &task.cell, fineness));
            // More pieces do little against the kinks of a table.
            fineness.pieces = if item.has_table() { [14, 8] } else { fineness.pieces };
            let inherited =
                item.reading.as_ref().and_then(|earlier| read_again(goal.tape(form), &task.cell, earlier, work));
            match inherited {
                Some(reading) if goal.is_met_by(reading.enclosure.signs) => return leaf(reading, form),
                Some(reading) if reading.enclosure.estimate.0 < 0.0 && item.age % 4 != 3 => {
                    return item.split(Some(&reading), work).ok_or_else(|| item.stuck(Cause::TooClose, None));
                }
                _ => {}
            }
        }
        let is_plainly_negative = reading.as_ref().is_some_and(|reading| {
            let (guess, error) = reading.enclosure.estimate;
            guess + error < 0.0 || error > 1e-9 * guess.abs() && guess < 0.0 && !item.age.is_multiple_of(4)
        });
        if is_point || !is_plainly_negative {
            let is_enough = |reading: &Reading| (is_point || !reading.enclosure.signs[0]) && reading.has_one_sign();
            let at_centre = sharpen(goal.tape(form), &cell_at(&centre), (fineness, 0.5), true, &is_enough, work);
            if is_point && goal.is_met_by(at_centre.enclosure.signs) {
                let reading = if has_integrals { at_centre } else { on_cell(form, at_centre.fineness, work) };
                if goal.is_met_by(reading.enclosure.signs) {
                    return leaf(reading, form);
                }
            } else if let Some(next) = self.judge_centre(&mut item, &at_centre, work)? {
                return Ok(next);
            } else {
                item.tolerance = (at_centre.fineness.tolerance * 1.5).clamp(1e-13, 1e-2);
                let pieces = [0, 1]
                    .map(|level| (at_centre.fineness.pieces[level] * 3 / 2 + 4).min(fineness.pieces[level] * 3 / 2));
                fineness = Fineness { pieces, ..at_centre.fineness };

                // The cell's models are of lower order than the centre's, so they may need a finer tolerance.
                let margin = at_centre.enclosure.estimate.0.abs() / fineness.sizes[0];
                fineness.tolerance =
                    if margin > 0.0 && !is_nested { fineness.tolerance.min(0.2 * margin) } else { fineness.tolerance };
                let again = (is_nested && item.age < 14)
                    .then(|| read_again(goal.tape(form), &task.cell, &at_centre, work))
                    .flatten();
                if has_integrals || fineness.bits.is_some() {
                    reading = again.or_else(|| Some(on_cell(form, fineness, work)));
                }
                item.reading =
                    reading.clone().filter(|reading| is_nested && reading.method.bits.is_none()).map(Arc::new);
            }
        }

        // Now and then the other form gets its chance, and keeps it if it does better.
        let width = reading.as_ref().map_or(f64::INFINITY, Reading::width);
        let is_open = reading.as_ref().is_none_or(|reading| !goal.is_met_by(reading.enclosure.signs));
        let is_due = if has_mean {
            width.is_infinite() && item.age % 2 == 1 || item.age % 8 == 7
        } else {
            item.age.is_multiple_of(5)
        };
        if is_open
            && is_due
            && (goal.form(Form::Plain) != goal.form(Form::Solved))
            && goal.tape(Form::Plain).nesting() <= if item.has_table() { 1 } else { 2 }
        {
            let other = if form == Form::Plain { Form::Solved } else { Form::Plain };
            let second = on_cell(
                other,
                Fineness { pieces: fineness.pieces.map(|pieces| pieces.clamp(24, 60)), ..fineness },
                work,
            );
            if goal.is_met_by(second.enclosure.signs) || second.width() < width / 2.0 {
                (form, reading) = (other, Some(second));
            }
        }
        item.form = Some(form);
        if let Some(reading) = reading.take_if(|reading| goal.is_met_by(reading.enclosure.signs)) {
            return leaf(reading, form);
        }
        if item.age >= 2
            && let Some(next) = self.at_simplest_point(&mut item, work)?
        {
            return Ok(next);
        }
        item.split(reading.as_ref(), work)
            .ok_or_else(|| item.stuck(Cause::TooClose, reading.map(|reading| reading.enclosure.range)))
    }

    /// Ends the search if the centre shows that it is in vain, and turns to exact rules if its sign is unknown.
    fn judge_centre(&self, item: &mut Item, at_centre: &Reading, work: &mut u64) -> Result<Option<Move>, Stop> {
        let ([negative, zero, positive], value) = (at_centre.enclosure.signs, Some(at_centre.enclosure.range));
        let (is_strict, is_point) = (item.task.goal.is_strict, item.axes().is_empty());
        // Where a table is 0 so may the goal be, and then it is only a matter of splitting.
        if !positive && (!zero || !is_strict && item.has_table()) {
            item.unclear = 0;
            return Ok(None);
        }
        if !negative && (!zero || is_strict) {
            self.try_witness_in(item, work)?;
            return Err(item.stuck(Cause::Exceeds, value));
        }
        if is_strict || at_centre.width() < 1e-100 {
            self.try_witness(item, &centre_of(&item.task.cell), work)?;
        }
        if let Some(cover) = self.exact_rules(item, work)? {
            return Ok(Some(Move::Done(cover)));
        }
        item.unclear += 1;
        let cause = match (at_centre.saw_divergence, at_centre.width().is_finite()) {
            (true, false) => Cause::Diverges,
            (false, false) => Cause::NotFinite,
            _ => Cause::TooClose,
        };
        let patience = if cause == Cause::Diverges || item.taken.expansion { 1 } else { 4 };
        if is_point || item.unclear >= patience { Err(item.stuck(cause, value)) } else { Ok(None) }
    }
}
