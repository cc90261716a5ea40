//! Choosing a recipe for a tail, and the start from which it is sharp enough.

use std::sync::Arc;

use itertools::Itertools;

use super::leaf::{at_infinity, signs_at};
use super::outward::{FAR, far_out, further_along, further_out, large_vars, sliced, start_of, strides, thinned};
use super::recipe::{has_moving_integral, recipes};
use super::trial;
use crate::arith::Rational;
use crate::kernel::{Cell, Cover, Goal, Step};
use crate::search::explore::{Cause, Item, Move, Search, Stop};
use crate::search::measure::Fineness;

/// A recipe that is sharp within this many doublings is taken at once.
const GOOD_ENOUGH: i64 = 6;
/// Once a recipe works, at most this many more are tried for a nearer start.
const MAX_RIVALS: usize = 3;
/// How often a tail on which a recipe has failed is made thinner or started further out.
const MAX_RETRIES: usize = 8;

/// Does a goal hold where the cell starts, in the middle of the bounded coordinates and close to their ends?
fn is_sharp(goal: &Goal, cell: &Cell, work: &mut u64) -> bool {
    let starts = [2, 2112, 4094].map(|share| start_of(&sliced(cell, &Rational::new(share, 4096))));
    starts.iter().dedup().all(|start| !signs_at(goal, start, Fineness::new(1e-4, 300), work)[2])
}

impl Search<'_> {
    /// Looks for a recipe that works far out, at least for a thin slice of the cell.
    pub(super) fn find_recipe(&self, item: &Item, work: &mut u64) -> Result<Option<Move>, Stop> {
        let (large, cell) = (large_vars(item), &item.task.cell);
        let far = far_out(cell, &large, FAR);
        let on = |cell: Cell| Item { task: item.task.then(&item.task.goal.expr, cell), ..item.clone() };
        let tried = |probe: &Item, recipe: &[Step], work: &mut u64| {
            let (_, cooked) = (!self.budget.is_overdue()).then(|| probe.cooked(recipe, work))??;
            at_infinity(&cooked, &thinned(&cooked.task.cell), work).map(|_| cooked.task.goal)
        };
        // The formula for far out is a guide to those nearer in, which are costly to make.
        let (probe, mut best, mut rivals) = (on(far.clone()), None, 0);
        for recipe in recipes(&probe.task) {
            if let Some(goal) = tried(&probe, &recipe, work) {
                let reach = best.as_ref().map_or(FAR, |(doublings, _)| *doublings);
                let mut starts = [0].into_iter().chain(strides(reach));
                let start = starts.find(|doublings| is_sharp(&goal, &far_out(cell, &large, *doublings), work));
                best = start.or(best.is_none().then_some(FAR)).map(|doublings| (doublings, recipe)).or(best);
            }
            rivals += usize::from(best.is_some());
            if best.as_ref().is_some_and(|(doublings, _)| *doublings <= GOOD_ENOUGH || large.len() > 1)
                || rivals > MAX_RIVALS
            {
                break;
            }
        }
        match (best, large.as_slice()) {
            (Some((doublings @ 1..=12, recipe)), &[var]) => {
                Ok(further_along(&Item { recipe: Some(Arc::new(recipe)), ..item.clone() }, var, doublings, work))
            }
            (Some((_, recipe)), _) => self.follow(item.clone(), Arc::new(recipe), work).map(Some),
            // With several large coordinates, comparing them does more than slicing.
            (None, _) if large.len() > 1 || thinned(&far) == far => Ok(None),
            (None, _) => {
                let slice = on(thinned(&far));
                let works = recipes(&slice.task).iter().any(|recipe| tried(&slice, recipe, work).is_some());
                Ok(works.then(|| item.split(None, work)).flatten())
            }
        }
    }

    /// Follows the recipe if it is sharp enough where the cell starts, and otherwise starts further out.
    pub(super) fn follow(&self, mut item: Item, recipe: Arc<Vec<Step>>, work: &mut u64) -> Result<Move, Stop> {
        // A series would fix the solved form of an integral that is left, which may be the poorer one.
        if let Some((steps, cooked)) = item.cooked(&recipe, work)
            && (cooked.taken.rescale || !has_moving_integral(&cooked.task))
            && is_sharp(&cooked.task.goal, &thinned(&cooked.task.cell), work)
        {
            match (Search { nesting: self.nesting + 1, ..*self }).cover(cooked, trial(&item), work) {
                Ok(cover) => {
                    let cover =
                        steps.into_iter().rev().fold(cover, |cover, step| Cover { step, children: vec![cover] });
                    return Ok(Move::Done(cover));
                }
                Err(Stop::Stuck(stuck)) if stuck.cause != Cause::Tail => {}
                // Somewhere in the cell the recipe fails even far out, or a part has no series this near in.
                Err(Stop::Stuck(_)) if large_vars(&item).len() < 2 && item.taken.tail_retries < MAX_RETRIES => {
                    (item.recipe, item.taken.tail_retries) = (None, item.taken.tail_retries + 1);
                    // A thinner cell is no help to such a part, so some retries start further out instead.
                    let thinner = if item.taken.tail_retries % 4 == 2 { None } else { item.split(None, work) };
                    return thinner.or_else(|| further_out(&item, work)).ok_or_else(|| item.stuck(Cause::Tail, None));
                }
                Err(stop) => return Err(stop),
            }
        }
        item.recipe = Some(recipe);
        further_out(&item, work).ok_or_else(|| item.stuck(Cause::Tail, None))
    }
}
