//! Settling parts of a cell by one Taylor model, without evaluating the goal again.

use smallvec::{SmallVec, smallvec};

use super::{Cell, Slice};
use crate::arith::{Basis, Range, Rational, Real, Taylor, meter};
use crate::expr::Var;

/// A side is halved only while it is wider than this, so that its ends are exact doubles.
const THINNEST: f64 = 1.0 / (1u64 << 50) as f64;

/// A Taylor model of the goal on a cell, with the coordinate that each of its variables runs along.
#[derive(Clone)]
pub struct Model<R> {
    pub taylor: Taylor<R>,
    pub basis: &'static Basis,
    pub vars: SmallVec<[Var; 4]>,
}

/// A box in a cell. Each side is given as two shares of the way along a coordinate of the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Part(pub SmallVec<[[f64; 2]; 4]>);

impl Part {
    pub fn whole(dimensions: usize) -> Self {
        Self(smallvec![[0.0, 1.0]; dimensions])
    }

    pub fn halves(&self, dimension: usize) -> Option<[Self; 2]> {
        let [lo, hi] = *self.0.get(dimension).filter(|[lo, hi]| hi - lo > THINNEST)?;
        let mut halves = [self.clone(), self.clone()];
        (halves[0].0[dimension][1], halves[1].0[dimension][0]) = ((lo + hi) / 2.0, (lo + hi) / 2.0);
        Some(halves)
    }

    /// Grows `hull` to hold this part.
    pub fn join(&self, hull: &mut Option<Self>) {
        for (side, [lo, hi]) in hull.get_or_insert_with(|| self.clone()).0.iter_mut().zip(&self.0) {
            *side = [side[0].min(*lo), side[1].max(*hi)];
        }
    }

    /// This part of a cell, as a cell.
    pub fn of(&self, cell: &Cell, vars: &[Var]) -> Option<Cell> {
        vars.iter().zip(&self.0).try_fold(cell.clone(), |cell, (var, [from, to])| {
            let range = &cell.axis(*var)?.range;
            let (lo, width) = (range.lower()?, range.upper()? - range.lower()?);
            let at = |share: &f64| Some(lo + &width * Rational::from_f64(*share)?);
            cell.narrowed(*var, &Range::closed(at(from)?, at(to)?))
        })
    }
}

impl<R: Real> Model<R> {
    /// Follows a sieve, and gives the smallest cell around its open parts, if it has any. Gives `None` unless the goal
    /// is below 0 on each closed part.
    ///
    /// Lemma: two halves fill a part, so each point of the cell is in a closed or an open one.
    pub fn sift(&self, cell: &Cell, sieve: &[Slice]) -> Option<Option<Cell>> {
        let (mut slices, mut open) = (sieve.iter(), None);
        let mut pending = vec![(self.taylor.clone(), Part::whole(self.vars.len()))];
        while let Some((taylor, part)) = pending.pop() {
            meter::spend(1 + self.basis.size() as u64 / 16);
            match *slices.next()? {
                Slice::Closed => taylor.is_below_zero(self.basis).then_some(())?,
                Slice::Open => part.join(&mut open),
                Slice::Halve(dimension) => {
                    let parts = part.halves(dimension.into())?;
                    pending.extend(taylor.halves(self.basis, dimension.into()).into_iter().zip(parts).rev());
                }
            }
        }
        open.map_or(Some(None), |open| open.of(cell, &self.vars).map(Some))
    }
}
