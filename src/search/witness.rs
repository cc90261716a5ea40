//! Turning a point that looks false into a refutation.

use std::sync::Arc;

use super::explore::{Item, Point, Search, Stop, centre_of};
use super::numbers::{power_of_two, simplest_between};
use super::{Budget, equality};
use crate::arith::{Range, Rational};
use crate::kernel::{Axis, Cell, Quantifier, Refuted, Statement, refute};
use crate::law::Law;

/// The kernel's word that the statement fails at this point, and for noise close to it.
pub(super) fn confirm(
    statement: &Statement,
    laws: &Arc<[Law]>,
    point: &Point,
    budget: &Budget,
    work: &mut u64,
) -> Option<Refuted> {
    let is_noisy = statement.cell.0.iter().any(|axis| axis.quantifier == Quantifier::AlmostEvery);
    let radii = if is_noisy { &[2i64, 6, 14, 30, 100, 1000][..] } else { &[0] };
    radii.iter().find_map(|halvings| {
        let part = |axis: &Axis| {
            let at = point
                .iter()
                .find(|(var, _)| *var == axis.var)
                .map_or_else(|| super::numbers::simplest(&axis.range), |(_, at)| at.clone());
            let radius = power_of_two(-halvings);
            let range = if axis.quantifier == Quantifier::AlmostEvery {
                Range::open(&at - &radius, at + radius)
            } else {
                Range::point(at)
            };
            Some(Axis { range: range.meet(&axis.range), ..*axis }).filter(|part| !part.range.is_empty())
        };
        let witness = Cell(statement.cell.0.iter().map(part).collect::<Option<_>>()?);
        let task = statement.failing_on(witness.clone()).task(laws);
        let cover =
            Search { budget, target: None, nesting: 3 }.cover(Item::new(task), equality::TRIAL / 20, work).ok()?;
        // One leaf keeps the replay on this thread, and so the count of work the same from run to run.
        (cover.leaves() == 1).then(|| refute(statement, laws, witness, &cover).ok())?
    })
}

impl Item {
    /// The centre of the cell, or a point beside it: a jump along a diagonal passes through many centres.
    pub fn typical_point(&self) -> Point {
        let (goal, mut point) = (&self.task.goal, centre_of(&self.task.cell));
        if goal.expr.has_switch() && self.axes().len() > 1 {
            for (((_, at), axis), shift) in point.iter_mut().zip(&self.task.cell.0).zip([1, 11, 29].iter().cycle()) {
                if let (Some(hi), false) = (axis.range.upper(), axis.quantifier == Quantifier::EveryAtom) {
                    *at = &*at + (hi - &*at) * Rational::new(*shift, 1024);
                }
            }
        }
        point
    }
}

impl Search<'_> {
    /// Ends the search if this point of an item is a witness.
    pub fn try_witness(&self, item: &Item, point: &Point, work: &mut u64) -> Result<(), Stop> {
        let refuted = self
            .target
            .and_then(|target| confirm(target, &item.task.goal.laws, &item.original(point), self.budget, work));
        refuted.map_or(Ok(()), |refuted| Err(Stop::Refuted(refuted)))
    }

    /// Tries the centre of a cell, but first a simpler point close to it.
    pub fn try_witness_in(&self, item: &Item, work: &mut u64) -> Result<(), Stop> {
        let centre = centre_of(&item.task.cell);
        let simple = centre.iter().zip(&item.task.cell.0).map(|((var, at), axis)| {
            let reach = axis
                .range
                .lower()
                .or(axis.range.upper())
                .map_or(Rational::ZERO, |end| (at - end).abs() / Rational::from(4));
            (*var, simplest_between(&(at - &reach), &(at + &reach)))
        });
        itertools::Itertools::dedup([simple.collect(), centre, item.typical_point()].iter())
            .try_for_each(|point| self.try_witness(item, point, work))
    }
}
