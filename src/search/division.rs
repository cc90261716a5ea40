//! Going on from a cell that one evaluation did not settle: with a part of it, or with its halves.

use std::sync::Arc;

use super::bounded::Lead;
use super::explore::{Item, Move};
use super::measure::Reading;
use super::numbers::geometric_middle;
use super::sieve::sift;
use crate::expr::Var;
use crate::kernel::{Axis, Cover, Step};

impl Item {
    /// How often a coordinate has been halved.
    fn halvings(&self, var: Var) -> usize {
        self.splits.iter().find(|(own, _)| *own == var).map_or(0, |(_, count)| *count)
    }

    pub fn count_halvings(&mut self, var: Var, more: usize) {
        match self.splits.iter_mut().find(|(own, _)| *own == var) {
            Some((_, count)) => *count += more,
            None => self.splits.push((var, more)),
        }
    }

    /// Passes on what the reading of the parent's cell shows.
    fn inherit(&mut self, reading: &Arc<Reading>, margin: Option<f64>) {
        let (guess, error) = reading.enclosure.estimate;
        let is_nested = self.task.goal.tape(self.form).nesting() > 1;
        let margin = margin.or((is_nested || error < -guess).then_some(-guess));
        let has_plan = !reading.plan.is_empty() && reading.method.bits.is_none();
        self.lead = margin.filter(|_| has_plan).map(|margin| Lead { reading: reading.clone(), margin });
        self.is_modelled = margin.is_some() && error < reading.width() / 4.0;
    }

    /// Settles all of the cell, or most of it, by the reading's Taylor model.
    pub fn sifted(&self, reading: &Arc<Reading>, work: &mut u64) -> Option<Move> {
        let model = reading.enclosure.model.as_ref()?;
        let sifted = sift(model, reading.enclosure.work, work)?;
        let step =
            Step::Sift { form: self.form, method: reading.method, plan: reading.plan.clone(), sieve: sifted.sieve };
        let Some(open) = sifted.open else { return Some(Move::Done(Cover::leaf(step))) };
        let mut child = self.child(self.task.on(open.of(&self.task.cell, &model.vars)?));
        for (var, [from, to]) in model.vars.iter().zip(open.0) {
            child.count_halvings(*var, (-(to - from).log2()).round() as usize);
        }
        child.inherit(reading, Some(sifted.highest.abs()));
        Some(Move::Step(step, vec![child]))
    }

    /// Splits the bounded coordinate that matters most, or else the one that has been split least.
    pub fn split(&self, reading: Option<&Arc<Reading>>, work: &mut u64) -> Option<Move> {
        let count = |axis: &Axis| self.halvings(axis.var);
        let axes: Vec<_> = self.axes().into_iter().filter(|axis| axis.range.is_bounded()).collect();
        let least = *axes.iter().min_by_key(|axis| count(axis))?;
        let strongest = reading.and_then(|reading| {
            let (model, (guess, error)) = (reading.enclosure.model.as_ref()?, reading.enclosure.estimate);
            let influences = model.vars.iter().zip(model.taylor.influence(model.basis, model.basis.order));
            let (var, influence) = influences.max_by(|a, b| a.1.total_cmp(&b.1))?;
            // The error may come from a part that has no polynomial, and so from any coordinate.
            let is_stalled =
                self.last_split.is_some_and(|(last, before)| last == *var && error > (0.7 * before).max(-0.1 * guess));
            let axis = axes.iter().find(|axis| axis.var == *var)?;
            (influence > error && !is_stalled && count(axis) < count(least) + 12).then_some(*axis)
        });
        let axis = strongest.unwrap_or(least);
        let step = Step::Split { var: axis.var, at: geometric_middle(&axis.range) };
        let mut halves = self.after(&step, work)?;
        if let Some(reading) = reading {
            for half in &mut halves {
                half.inherit(reading, None);
                half.last_split = Some((axis.var, reading.enclosure.estimate.1));
            }
        }
        Some(Move::Step(step, halves))
    }
}
