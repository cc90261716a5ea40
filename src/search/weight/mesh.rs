//! The knots of a table in floating point, and how they are refined.

use std::cell::Cell;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::arith::Rational;
use crate::expr::Grid;
use crate::search::shortest_between;

/// For one and for two axes: the pieces that an axis starts with, the most knots that it gets, and how often a piece
/// may be halved.
const SIZES: [(usize, usize, i32); 2] = [(96, 2500, 9), (24, 64, 3)];

#[derive(Clone)]
pub(super) struct Mesh {
    pub axes: Vec<Vec<f64>>,
    /// For each axis, whether the space goes on below and above it.
    pub is_open: Vec<[bool; 2]>,
    /// For each axis, the width of a piece that is not halved again.
    finest: Vec<f64>,
}

impl Mesh {
    /// An even mesh over the bounded sides of the space, and over twice the core on the others.
    pub fn around(core: &[(f64, f64)], space: &[(f64, f64)]) -> Self {
        let (pieces, _, halvings) = SIZES[core.len() - 1];
        let mut mesh = Self { axes: Vec::new(), is_open: Vec::new(), finest: Vec::new() };
        for (&(lo, hi), &(low, high)) in core.iter().zip(space) {
            let reach = ((hi - lo) / 2.0).max(1e-3 * hi.abs()).max(1e-9);
            // A wall that is not far off is taken in.
            let near = if (high - low).is_finite() { 64.0 } else { 8.0 };
            let (from, to) = (
                if lo - low < near * reach { low } else { lo - reach },
                if high - hi < near * reach { high } else { hi + reach },
            );
            let step = core_math::exp2(core_math::log2((to - from) / pieces as f64).round());
            let (first, last) = ((from / step).floor() as i64, (to / step).ceil() as i64);
            let knots = (first..=last.max(first + 1)).map(|k| k as f64 * step).collect_vec();
            mesh.is_open.push([knots[0] > low, knots[knots.len() - 1] < high]);
            mesh.finest.push(step / f64::from(1 << halvings));
            mesh.axes.push(knots);
        }
        mesh
    }

    pub fn points(&self) -> Vec<Vec<f64>> {
        self.axes.iter().map(|axis| axis.iter().copied()).multi_cartesian_product().collect()
    }

    fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(Vec::len).product()
    }

    /// How many knots lie between this one and the nearest open edge.
    pub fn depth(&self, index: usize) -> usize {
        let sides = self.axes.iter().zip(&self.is_open).enumerate().flat_map(|(axis, (knots, is_open))| {
            let place = index / self.stride(axis) % knots.len();
            [is_open[0].then_some(place), is_open[1].then_some(knots.len() - 1 - place)]
        });
        sides.flatten().min().unwrap_or(usize::MAX)
    }

    /// Pairs of neighbouring knots, with whether their piece is as fine as it may be.
    pub fn neighbours(&self) -> Vec<(usize, usize, bool)> {
        let count: usize = self.axes.iter().map(Vec::len).product();
        let pairs = itertools::iproduct!(0..count, 0..self.axes.len()).filter_map(|(index, axis)| {
            let (knots, stride) = (&self.axes[axis], self.stride(axis));
            let place = index / stride % knots.len();
            Some((index, index + stride, knots.get(place + 1)? - knots[place] <= self.finest[axis]))
        });
        pairs.collect()
    }

    /// Calls `add` with each knot around a point, and its share of the value there.
    pub fn spread(&self, point: &[f64], mut add: impl FnMut(usize, f64)) {
        thread_local! {
            /// The pieces that were found last. The next point is nearly always in them or next to them.
            static LAST: [Cell<usize>; 2] = const { [Cell::new(0), Cell::new(0)] };
        }
        let locate = |axis: usize| {
            let (knots, at, last) = (&self.axes[axis], point[axis], LAST.with(|last| last[axis].get()));
            let holds = |place: &usize| {
                *place < knots.len() - 1
                    && (*place == 0 || knots[*place] <= at)
                    && (place + 2 == knots.len() || at < knots[place + 1])
            };
            let near = [last, last + 1, last.wrapping_sub(1)].into_iter().find(holds);
            let place = near.unwrap_or_else(|| knots.partition_point(|knot| *knot <= at).clamp(1, knots.len() - 1) - 1);
            LAST.with(|last| last[axis].set(place));
            (place, ((at - knots[place]) / (knots[place + 1] - knots[place])).clamp(0.0, 1.0))
        };
        let (row, down) = locate(0);
        let across = self.axes.get(1).map(|columns| (columns.len(), locate(1)));
        for (row, share) in [(row, 1.0 - down), (row + 1, down)] {
            if let Some((columns, (column, across))) = across {
                add(row * columns + column, share * (1.0 - across));
                add(row * columns + column + 1, share * across);
            } else {
                add(row, share);
            }
        }
    }

    pub fn value(&self, values: &[f64], point: &[f64]) -> f64 {
        let mut sum = 0.0;
        self.spread(point, |index, share| sum += share * values[index]);
        sum
    }

    /// Twice as wide on each open side, with knots that thin out.
    pub fn widened(&self, space: &[(f64, f64)]) -> Self {
        let mut mesh = self.clone();
        for ((knots, is_open), (low, high)) in mesh.axes.iter_mut().zip(&mut mesh.is_open).zip(space) {
            let count = SIZES[space.len() - 1].0 / 4;
            let step = core_math::exp2(core_math::log2((knots[knots.len() - 1] - knots[0]) / count as f64).floor());
            let beyond = |edge: f64, step: f64| (1..=count).map(move |k| edge + k as f64 * step);
            let below = beyond(knots[0], -step).take_while(|knot| knot + step > *low).collect_vec();
            let above = beyond(knots[knots.len() - 1], step).take_while(|knot| knot - step < *high).collect_vec();
            *knots = below.into_iter().rev().chain(knots.iter().copied()).chain(above).collect();
            *is_open = [knots[0] > *low, knots[knots.len() - 1] < *high];
        }
        mesh
    }

    /// With every piece halved.
    pub fn halved(&self) -> Self {
        let halved = |knots: &Vec<f64>| {
            knots.iter().copied().interleave(knots.windows(2).map(|pair| pair[0].midpoint(pair[1]))).collect()
        };
        Self { axes: self.axes.iter().map(halved).collect(), ..self.clone() }
    }

    /// With about as many knots as it started with.
    pub fn thinned(&self) -> Self {
        let thinned = |knots: &Vec<f64>| {
            knots
                .iter()
                .step_by(knots.len().div_ceil(2 * SIZES[self.axes.len() - 1].0))
                .chain(knots.last())
                .copied()
                .dedup()
                .collect()
        };
        Self { axes: self.axes.iter().map(thinned).collect(), ..self.clone() }
    }

    /// Halves each piece in which `function`, which gives a value and the error allowed in it, is not straight enough.
    pub fn refined(&self, function: &(impl Fn(&[f64]) -> (f64, f64) + Sync)) -> Self {
        let mut mesh = self.clone();
        for axis in 0..self.axes.len() {
            let across = self.axes.get(1 - axis).map_or(vec![0.0], |other| {
                other.iter().copied().step_by(other.len().div_ceil(10)).chain(other.last().copied()).collect()
            });
            let line = |at: f64| {
                across
                    .iter()
                    .map(|other| function(&if axis == 0 { [at, *other] } else { [*other, at] }[..self.axes.len()]))
                    .collect_vec()
            };
            let knots = self.axes[axis].par_iter().map(|at| (*at, Arc::new(line(*at)))).collect::<Vec<_>>();
            let mut pieces = knots.into_iter().tuple_windows::<(_, _)>().collect_vec();
            while !pieces.is_empty() {
                let bends =
                    pieces.into_par_iter().filter(|(from, to)| to.0 - from.0 > self.finest[axis]).map(|(from, to)| {
                        let middle = (from.0.midpoint(to.0), Arc::new(line(from.0.midpoint(to.0))));
                        let bends = itertools::izip!(from.1.iter(), middle.1.iter(), to.1.iter())
                            .map(|(a, m, b)| (a.0.midpoint(b.0) - m.0).abs() / m.1);
                        (bends.fold(0.0, f64::max), from, middle, to)
                    });
                let mut bent: Vec<_> = bends.filter(|(bend, ..)| *bend > 1.0).collect();
                bent.sort_by(|a, b| b.0.total_cmp(&a.0));
                bent.truncate(SIZES[self.axes.len() - 1].1.saturating_sub(mesh.axes[axis].len()));
                mesh.axes[axis].extend(bent.iter().map(|(_, _, middle, _)| middle.0));
                pieces =
                    bent.into_iter().flat_map(|(_, from, middle, to)| [(from, middle.clone()), (middle, to)]).collect();
            }
            mesh.axes[axis].sort_by(f64::total_cmp);
        }
        mesh
    }

    /// The table with these values, each rounded to within `precision` of its size, unless all are 0.
    pub fn table(&self, values: &[f64], precision: f64) -> Option<Arc<Grid>> {
        let short = |value: &f64| {
            Some(shortest_between(&Rational::from_f64(value * (1.0 - precision))?, &Rational::from_f64(*value)?))
        };
        let knots = self
            .axes
            .iter()
            .map(|knots| knots.iter().map(|knot| Rational::from_f64(*knot)).collect())
            .collect::<Option<_>>()?;
        let table = Grid::new(knots, values.iter().map(short).collect::<Option<_>>()?)?;
        values.iter().any(|value| *value > 0.0).then(|| Arc::new(table))
    }
}
