//! What to do with a bounded cell.

use std::sync::Arc;

use super::explore::{Cause, Item, Move, Search, Stop, centre_of};
use super::measure::{Fineness, Reading, cell_at, order_for, read, read_again, read_finer, read_from, sharpen};
use crate::expr::{Op, Tape};
use crate::kernel::{Cover, Form, Step};

/// The evaluation of a cell around this one, whose plan of integration is a good start.
#[derive(Clone)]
pub(super) struct Lead {
    pub reading: Arc<Reading>,
    /// Roughly how close to 0 the goal comes.
    pub margin: f64,
}

impl Item {
    /// Is a table a term of the goal?
    fn has_table(&self) -> bool {
        self.task.goal.expr.args().iter().any(|term| matches!(term.op(), Op::Grid(_)))
    }

    fn tape(&self) -> &Tape {
        self.task.goal.tape(self.form)
    }

    fn is_met_by(&self, reading: &Reading) -> bool {
        self.task.goal.is_met_by(reading.enclosure.signs)
    }

    fn read(&self, form: Form, fineness: Fineness, work: &mut u64) -> Reading {
        let (tape, cell) = (self.task.goal.tape(form), &self.task.cell);
        read(tape, cell, Some(order_for(tape, cell, fineness)), fineness, work)
    }

    fn leaf(&self, reading: Reading) -> Move {
        Move::Done(Cover::leaf(reading.step(self.form)))
    }

    fn read_roughly(&self, work: &mut u64) -> Reading {
        self.read(self.form, Fineness { order: Some(0), ..Fineness::default() }, work)
    }

    /// Settles the cell, or one half of it, by plain intervals, which cost a fraction of a Taylor model.
    fn by_intervals(&self, work: &mut u64) -> Option<Move> {
        let rough = self.read_roughly(work);
        if self.is_met_by(&rough) {
            return Some(self.leaf(rough));
        }
        // Now and then a cell has to be looked at, as the half that is left may be false.
        let (lo, hi) = rough.enclosure.range;
        if hi >= -lo || self.age.is_multiple_of(6) || self.task.goal.expr.has_switch() || self.axes().len() < 2 {
            return None;
        }
        let Move::Step(step, halves) = self.split(None, work)? else { return None };
        halves.iter().any(|half| half.is_met_by(&half.read_roughly(work))).then_some(Move::Step(step, halves))
    }

    /// The reading by the plan of the cell around this one, if that makes headway.
    fn follow_lead(&self, work: &mut u64) -> Option<Reading> {
        let (lead, tape) = (self.lead.as_ref()?, self.tape());
        // Nested integrals are costly to plan, so their plan is made anew only now and then.
        if tape.nesting() > 1 {
            let is_useful = |own: &Reading| self.is_met_by(own) || own.enclosure.estimate.0 < 0.0 && self.age % 4 != 3;
            return read_again(tape, &self.task.cell, &lead.reading, work).filter(is_useful);
        }
        let before = lead.reading.enclosure.estimate.1;
        let gain = (0.5 * lead.margin / before).clamp(1e-4, 0.25);
        let reading = read_finer(tape, &self.task.cell, &lead.reading, gain, work);
        let (guess, error) = reading.enclosure.estimate;
        (self.is_met_by(&reading) || error < 0.7 * before && guess < error).then_some(reading)
    }

    /// The reading of a cell whose centre is known to meet the goal, as fine as the centre needed.
    fn read_like(&mut self, at_centre: &Reading, allowed: Fineness, work: &mut u64) -> Reading {
        let is_nested = self.tape().nesting() > 1;
        self.tolerance = (at_centre.fineness.tolerance * 1.5).clamp(1e-13, 1e-2);
        let more = |pieces: usize| if is_nested { pieces * 3 / 2 + 4 } else { pieces * 4 / 3 + 2 };
        let pieces = [0, 1].map(|level| more(at_centre.fineness.pieces[level]).min(allowed.pieces[level] * 3 / 2));
        let (tape, cell, mut fineness) = (self.tape(), &self.task.cell, Fineness { pieces, ..at_centre.fineness });
        if is_nested {
            let again = (self.age < 14).then(|| read_again(tape, cell, at_centre, work));
            return again.flatten().unwrap_or_else(|| self.read(self.form, fineness, work));
        }
        // The cell's models may be of lower order than the centre's, and then need more pieces.
        let order = order_for(tape, cell, fineness);
        if at_centre.method.order > Some(order) {
            fineness.pieces[0] = fineness.pieces[0] * 3 / 2 + 3;
        }
        let margin = at_centre.enclosure.estimate.0.abs() / fineness.sizes[0];
        if margin > 0.0 {
            fineness.tolerance = fineness.tolerance.min(0.2 * margin);
        }
        let reading = read_from(tape, cell, Some(order), (fineness, &at_centre.plan), work);
        // Across a jump, the goal may come much closer to 0 than it does at the centre.
        let (excess, size) = (reading.enclosure.range.1, reading.fineness.sizes[0]);
        if excess > 0.0 && excess < -0.1 * at_centre.enclosure.estimate.0 && self.age >= 6 && size > 0.0 {
            return self.read(self.form, Fineness::new((0.1 * excess / size).min(1e-2), 60), work);
        }
        reading
    }

    /// Now and then the other form gets its chance, and keeps it if it does better.
    fn with_better_form(&mut self, reading: Option<Reading>, work: &mut u64) -> Option<Reading> {
        let (goal, width) = (&self.task.goal, reading.as_ref().map_or(f64::INFINITY, Reading::width));
        let size = reading.as_ref().map_or(0.0, |reading| reading.fineness.sizes[0]);
        let is_wild = width.is_infinite() || width > 10.0 * (1.0 + size) && self.axes().len() > 1;
        let is_due = match (goal.expr.has_mean(), goal.expr.has_switch()) {
            (true, _) => is_wild && self.age % 2 == 1 || self.age % 8 == 7,
            (false, true) => self.age.is_multiple_of(5),
            (false, false) => width.is_infinite() && self.age.is_multiple_of(5) || self.age % 12 == 11,
        };
        if !is_due
            || goal.form(Form::Plain) == goal.form(Form::Solved)
            || goal.tape(Form::Plain).nesting() > if self.has_table() { 1 } else { 2 }
        {
            return reading;
        }
        let other = if self.form == Form::Plain { Form::Solved } else { Form::Plain };
        let own = reading.as_ref().map_or(Fineness::default(), |reading| reading.fineness);
        let pieces = own.pieces.map(|pieces| (pieces * 3 / 2 + 4).clamp(24, 60));
        let second = self.read(other, Fineness { pieces, ..own }, work);
        if !self.is_met_by(&second) && second.width() >= width / 2.0 {
            return reading;
        }
        self.form = other;
        Some(second)
    }
}

impl Search<'_> {
    pub fn on_box(&self, mut item: Item, work: &mut u64) -> Result<Move, Stop> {
        let has_mean = item.task.goal.expr.has_mean();
        // Where a table is 0, the sign of the rest may be plain.
        if has_mean
            && item.has_table()
            && let Some(done) = item.moving(Step::Exact(Form::Plain), work)
        {
            return Ok(done);
        }
        let has_integrals = item.task.goal.form(item.form).has_mean();
        if let Some(next) = (!has_integrals && !item.is_modelled).then(|| item.by_intervals(work)).flatten() {
            return Ok(next);
        }
        // Without integrals a cell costs little more than its centre, so it goes first.
        let mut reading = (!has_integrals).then(|| item.read(item.form, Fineness::default(), work));
        if let Some(reading) = reading.take_if(|reading| item.is_met_by(reading)) {
            return Ok(item.leaf(reading));
        }
        // Exact ranges are slow, and pay only for a goal that may touch 0.
        let may_touch = reading.as_ref().is_some_and(|reading| {
            let (lo, hi) = reading.enclosure.range;
            item.task.goal.expr.has_switch() || hi <= -1e-9 * lo || !reading.width().is_finite()
        });
        let is_due = item.age == 0 && !has_mean && may_touch;
        let next = is_due.then(|| item.moving(Step::Exact(Form::Plain), work)).flatten();
        let next = next.or_else(|| item.structural_move(work));
        if let Some(next) = next.or_else(|| is_due.then(|| item.moving(Step::Exact(Form::Solved), work))?) {
            return Ok(next);
        }

        let is_known_negative = if has_integrals {
            reading = item.follow_lead(work);
            reading.is_some()
        } else {
            reading.as_ref().is_some_and(|reading| {
                let (guess, error) = reading.enclosure.estimate;
                guess + error < 0.0 || error > 1e-9 * guess.abs() && guess < 0.0 && !item.age.is_multiple_of(4)
            })
        };
        if (!is_known_negative || item.axes().is_empty())
            && let Some(next) = self.look_at_centre(&mut item, &mut reading, work)?
        {
            return Ok(next);
        }
        if reading.as_ref().is_none_or(|reading| !item.is_met_by(reading)) {
            reading = item.with_better_form(reading, work);
        }
        if let Some(reading) = reading.take_if(|reading| item.is_met_by(reading)) {
            return Ok(item.leaf(reading));
        }
        let reading = reading.map(Arc::new);
        let sifted = reading.as_ref().and_then(|reading| item.sifted(reading, work));
        if let Some(done @ Move::Done(_)) = sifted {
            return Ok(done);
        }
        let is_resolved = reading.as_ref().is_none_or(|reading| reading.enclosure.estimate.1 < 0.1 * reading.width());
        if (item.age >= 2 && is_resolved || item.age >= 8)
            && let Some(next) = self.at_simplest_point(&mut item, work)?
        {
            return Ok(next);
        }
        let range = reading.as_ref().map(|reading| reading.enclosure.range);
        sifted.or_else(|| item.split(reading.as_ref(), work)).ok_or_else(|| item.stuck(Cause::TooClose, range))
    }

    /// Finds the sign at the centre. That may settle the item, or else shows how finely to read the cell.
    fn look_at_centre(
        &self,
        item: &mut Item,
        reading: &mut Option<Reading>,
        work: &mut u64,
    ) -> Result<Option<Move>, Stop> {
        let (is_point, has_integrals) = (item.axes().is_empty(), item.task.goal.form(item.form).has_mean());
        let mut fineness = Fineness { tolerance: item.tolerance, ..Fineness::default() };
        if item.tape().nesting() > 1 && !is_point {
            fineness.order = Some(order_for(item.tape(), &item.task.cell, fineness));
            // More pieces do little against the kinks of a table.
            fineness.pieces = if item.has_table() { [14, 8] } else { fineness.pieces };
        }
        let is_enough = |reading: &Reading| (is_point || !reading.enclosure.signs[0]) && reading.has_one_sign();
        let centre = cell_at(&item.typical_point());
        let at_centre = sharpen(item.tape(), &centre, (fineness, 0.5), true, &is_enough, work);
        if is_point && item.is_met_by(&at_centre) {
            let own = if has_integrals { at_centre } else { item.read(item.form, at_centre.fineness, work) };
            return Ok(item.is_met_by(&own).then(|| item.leaf(own)));
        }
        let next = self.judge_centre(item, &at_centre, work)?;
        if next.is_none() && (has_integrals || at_centre.fineness.bits.is_some()) {
            *reading = Some(item.read_like(&at_centre, fineness, work));
        }
        Ok(next)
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
        if let Some(done) = (!item.task.goal.expr.has_mean()).then(|| item.exactly(work)).flatten() {
            return Ok(Some(done));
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
