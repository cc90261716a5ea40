//! Where a tail starts.

use crate::arith::{End, Range, Rational};
use crate::expr::Var;
use crate::kernel::{Axis, Cell, Chart, Step};
use crate::search::explore::{Item, Move, Point};
use crate::search::numbers::{centre, log2, power_of_two};

/// A tail that does not hold beyond this many doublings of its start is taken not to hold at all.
pub(super) const FAR: i64 = 200;

/// The cell with these half-lines started many doublings further out.
pub(super) fn far_out(cell: &Cell, vars: &[Var], doublings: i64) -> Cell {
    cell.0.iter().filter(|axis| vars.contains(&axis.var)).fold(cell.clone(), |cell, axis| {
        let start = axis.range.lower().filter(|lo| lo.is_positive()).map_or(0, |lo| log2(lo).max(0));
        // Further out, modest powers would overflow.
        let end = (start + doublings).min(start.max(FAR) + 1);
        cell.with(Axis { range: Range { lo: End::closed(power_of_two(end)), hi: None }, ..*axis })
    })
}

/// The cell with each bounded coordinate at a point, this share of the way along its range.
pub(super) fn sliced(cell: &Cell, share: &Rational) -> Cell {
    let thin = |axis: &Axis| match axis.range.lower().zip(axis.range.upper()) {
        Some((lo, hi)) => Axis::every(axis.var, Range::point(lo + (hi - lo) * share)),
        None => axis.clone(),
    };
    Cell(cell.0.iter().map(thin).collect())
}

/// A slice near the middle, that is unlikely to be special.
pub(super) fn thinned(cell: &Cell) -> Cell {
    sliced(cell, &Rational::new(33, 64))
}

/// A point where the tail starts.
pub(super) fn start_of(cell: &Cell) -> Point {
    let start = |axis: &Axis| (axis.var, axis.threshold().cloned().unwrap_or_else(|| centre(&axis.range)));
    thinned(cell).0.iter().map(start).collect()
}

pub(super) fn large_vars(item: &Item) -> Vec<Var> {
    item.axes().into_iter().filter(|axis| axis.threshold().is_some()).map(|axis| axis.var).collect()
}

/// Splits off the nearest stretch of a tail.
pub(super) fn further_out(item: &Item, work: &mut u64) -> Option<Move> {
    let nearest =
        item.axes().into_iter().filter(|axis| axis.threshold().is_some()).min_by_key(|axis| axis.threshold())?;
    let start = Some(log2(nearest.threshold()?)).filter(|start| *start < FAR)?;
    further_along(item, nearest.var, 1 + (start + 3) / 4, work)
}

pub(super) fn further_along(item: &Item, var: Var, doublings: i64, work: &mut u64) -> Option<Move> {
    let at = far_out(&item.task.cell, &[var], doublings).axis(var)?.threshold().cloned();
    item.moving(Step::Split { var, at }, work)
}

/// The numbers of doublings that are tried in turn, up to `reach`.
pub(super) fn strides(reach: i64) -> impl Iterator<Item = i64> {
    [1, 2, 4, 6, 8, 12, 16, 32, 64].into_iter().take_while(move |doublings| *doublings < reach)
}

/// One step towards a cell whose unbounded coordinates all run from beyond 1 to +∞.
pub(super) fn to_standard_shape(item: &Item, work: &mut u64) -> Option<Move> {
    let axis = item.axes().into_iter().find(|axis| !axis.range.is_bounded() && axis.threshold().is_none())?;
    let step = match (&axis.range.lo, &axis.range.hi) {
        (None, None) => Step::Split { var: axis.var, at: Some((-2).into()) },
        (None, _) => Step::Chart(Chart::Reflect(axis.var)),
        _ => Step::Split { var: axis.var, at: Some(2.into()) },
    };
    item.moving(step, work)
}

/// If a test is passed within `reach` doublings, starts the tail there. If a thin slice passes it, splits the cell.
pub(super) fn narrow_down(
    item: &Item,
    reach: i64,
    test: &dyn Fn(&Cell, &mut u64) -> bool,
    work: &mut u64,
) -> Option<Move> {
    let (task, large) = (&item.task, large_vars(item));
    let mut holds = |cell: &Cell| test(cell, work);
    let far = far_out(&task.cell, &large, reach);
    let patience = reach.min(30) as usize;
    let is_thick = item.axes().iter().any(|axis| axis.range.is_bounded())
        && item.splits.iter().all(|(_, count)| *count < patience);
    if is_thick && item.age % 4 != 3 && holds(&thinned(&task.cell)) {
        return item.split(None, work);
    }
    if !holds(&far) {
        return (is_thick && holds(&thinned(&far))).then(|| item.split(None, work))?;
    }
    let alone = large.iter().filter(|_| large.len() > 1).find(|var| holds(&far_out(&task.cell, &[**var], reach)));
    let moved = alone.map_or(large.clone(), |var| vec![*var]);
    let doublings = strides(reach).find(|doublings| holds(&far_out(&task.cell, &moved, *doublings)));
    // A margin that is thin far out is better widened by a narrower cell.
    let narrower =
        doublings.is_none_or(|doublings| doublings > 8) && is_thick && holds(&thinned(&far_out(&task.cell, &moved, 4)));
    if narrower && let Some(next) = item.split(None, work) {
        return Some(next);
    }
    let var = *moved.iter().min_by_key(|var| task.cell.axis(**var).and_then(Axis::threshold))?;
    further_along(item, var, doublings.unwrap_or(reach), work)
}
