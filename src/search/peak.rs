//! Looking for the largest value of a function, by a scan and a local climb.

use rayon::prelude::*;

use super::Budget;
use super::explore::{Point, centre_of};
use super::kinks::kinks_of;
use super::measure::{Fineness, cell_at, read, sharpen, with_constants};
use super::numbers::{centre, power_of_two, shortest_between, simplest};
use crate::arith::Rational;
use crate::kernel::{Axis, Form, Task};

/// A scan has at most this many points.
const MAX_POINTS: usize = 500;

/// Costly points are fewer, so that a scan takes about this much work.
const SCAN_WORK: usize = 3_000_000;

/// A point, and bounds on the function there.
#[derive(Clone, Debug)]
pub(super) struct Peak {
    pub point: Point,
    pub value: (f64, f64),
}

pub(super) struct Landscape<'a> {
    pub task: Task,
    budget: &'a Budget,
    /// Values are wanted to this share of their size.
    accuracy: f64,
    /// The work of one rough evaluation.
    pub cost: usize,
}

impl<'a> Landscape<'a> {
    pub fn new(task: Task, accuracy: f64, budget: &'a Budget) -> Self {
        let mut work = 0;
        let task = with_constants(task, &mut work);
        budget.spend(work);
        let rough = read(
            task.goal.tape(Form::Solved),
            &cell_at(&centre_of(&task.cell)),
            Some(0),
            Fineness::new(1.0, 1),
            &mut 0,
        );
        Self { task, budget, accuracy, cost: rough.enclosure.work as usize + 1 }
    }

    fn axes(&self) -> Vec<(usize, &Axis)> {
        let expr = self.task.goal.form(Form::Solved);
        self.task.cell.0.iter().enumerate().filter(|(_, axis)| expr.depends_on(axis.var)).collect()
    }

    /// The points by falling lower bound. One that is plainly below `rival` is not measured finely.
    fn ranked(&self, points: Vec<Point>, accuracy: f64, rival: f64) -> Vec<Peak> {
        let (tape, is_alone) = (self.task.goal.tape(Form::Solved), self.axes().is_empty());
        let measure = |point: Point| {
            let mut work = 0;
            let is_enough = |reading: &super::measure::Reading| reading.enclosure.range.1 < rival;
            let may_use_mpfr = is_alone || self.cost < 2000 && !tape.node(tape.root()).has_mean();
            let value = (!self.budget.is_overdue()).then(|| {
                sharpen(
                    tape,
                    &cell_at(&point),
                    (Fineness::new((accuracy * 0.4).min(1e-2), 300), accuracy),
                    may_use_mpfr,
                    &is_enough,
                    &mut work,
                )
            });
            (
                Peak {
                    point,
                    value: value.map_or((f64::NEG_INFINITY, f64::INFINITY), |reading| reading.enclosure.range),
                },
                work,
            )
        };
        let meter = crate::arith::meter::Meter::current();
        let (mut peaks, work): (Vec<_>, Vec<u64>) =
            points.into_par_iter().map(|at| meter.charge(|| measure(at))).unzip();
        self.budget.spend(work.iter().sum());
        peaks.sort_by(|a, b| b.value.0.total_cmp(&a.value.0));
        peaks
    }

    /// The highest point that a scan and a climb find.
    pub fn highest(&self) -> Peak {
        let (axes, kinks) = (self.axes(), kinks_of(&self.task));
        let base: Point = self
            .task
            .cell
            .0
            .iter()
            .map(|axis| {
                (
                    axis.var,
                    Some(simplest(&axis.range))
                        .filter(|at| axis.range.contains(at))
                        .unwrap_or_else(|| centre(&axis.range)),
                )
            })
            .collect();
        let nesting = self.task.goal.tape(Form::Solved).nesting();
        let allowed = (MAX_POINTS / [1, 3, 12, 40][nesting.min(3)]).min(SCAN_WORK / self.cost).max(12);
        let ticks: Vec<_> = axes
            .iter()
            .map(|(_, axis)| ticks(axis, &kinks, if axes.len() == 1 && nesting <= 1 { 2 } else { 1 }))
            .collect();
        let total = ticks.iter().fold(1usize, |total, ticks| total.saturating_mul(ticks.len()));
        // Too large a grid is sampled, with a stride for each axis that is irrational.
        let points = (0..total.min(allowed)).map(|index| {
            let (mut point, mut rest) = (base.clone(), index);
            for (k, ((place, _), ticks)) in axes.iter().zip(&ticks).enumerate() {
                let spread = (index as f64 * (k as f64 * 3.0 + 2.0).sqrt()).fract() * ticks.len() as f64;
                point[*place].1 = ticks[if total <= allowed { rest % ticks.len() } else { spread as usize }].clone();
                rest /= ticks.len();
            }
            point
        });
        if axes.is_empty() {
            return self.climb(base);
        }
        let mut points: Vec<_> = points.collect();
        // The points nearest the origin go first, so that far ones, which may be costly, have a rival.
        points.sort_by_cached_key(|point| point.iter().map(|(_, at)| at.abs()).sum::<Rational>());
        let far = points.split_off(points.len().div_ceil(3));
        let mut peaks = self.ranked(points, 0.02, f64::NEG_INFINITY);
        peaks.extend(self.ranked(far, 0.02, peaks[0].value.0));
        peaks.sort_by(|a, b| b.value.0.total_cmp(&a.value.0));
        let starts =
            self.ranked(peaks.into_iter().take(6).map(|peak| peak.point).collect(), self.accuracy, f64::NEG_INFINITY);
        let climbs = starts
            .into_iter()
            .take(if axes.len() == 1 || nesting > 0 || self.cost > 5000 { 1 } else { 4 })
            .map(|start| self.climb(start.point));
        climbs.reduce(|best, next| if next.value.0 > best.value.0 { next } else { best }).expect("the scan has a point")
    }

    /// Pattern search along the coordinates.
    pub fn climb(&self, start: Point) -> Peak {
        let axes = self.axes();
        let mut best = self.ranked(vec![start], self.accuracy, f64::NEG_INFINITY).remove(0);
        let reach = |axis: &Axis, at: &Rational| {
            let width = axis.range.upper().zip(axis.range.lower()).map(|(hi, lo)| (hi - lo) / Rational::from(8));
            width.into_iter().fold(at.abs().max(Rational::ONE) / Rational::from(4), Ord::min)
        };
        let (mut halvings, mut flat_rounds) = (0, 0);
        for _ in (0..60).filter(|_| !axes.is_empty()) {
            let moves = itertools::iproduct!(&axes, [-1, 1]).filter_map(|((place, axis), direction)| {
                let mut point = best.point.clone();
                let step = reach(axis, &point[*place].1) * power_of_two(-halvings) * Rational::from(direction);
                let (near, far) = (&point[*place].1 + &step * Rational::new(3, 4), &point[*place].1 + step);
                let end = if direction < 0 { axis.range.lower() } else { axis.range.upper() };
                let inside = |at: &Rational| axis.range.contains(at) && *at != best.point[*place].1;
                point[*place].1 = Some(shortest_between(&near.clone().min(far.clone()), &near.max(far)))
                    .filter(inside)
                    .or(end.cloned().filter(inside))?;
                Some(point)
            });
            let peaks = self.ranked(moves.collect(), self.accuracy, best.value.0);
            let noise = self.accuracy * best.value.0.abs() / 4.0;
            flat_rounds =
                if peaks.iter().all(|peak| (peak.value.0 - best.value.0).abs() <= noise) { flat_rounds + 1 } else { 0 };
            match peaks.into_iter().next().filter(|peak| peak.value.0 > best.value.0 + noise / 8.0) {
                Some(peak) => best = peak,
                None => halvings += 1,
            }
            if flat_rounds >= 2 || halvings > 14 || self.budget.left() == 0 {
                break;
            }
        }
        best
    }
}

/// Where to look along an axis: at its ends and kinks, evenly, and on a ladder away from them and from 0.
fn ticks(axis: &Axis, kinks: &Point, density: i64) -> Vec<Rational> {
    let range = &axis.range;
    let ends: Vec<_> = [range.lower(), range.upper()].into_iter().flatten().cloned().collect();
    let mut ticks = ends.clone();
    if let [lo, hi] = ends.as_slice() {
        let count = 8 * density;
        ticks.extend((1..count).map(|k| lo + (hi - lo) * Rational::new(k, count)));
    }
    let own: Vec<_> = kinks.iter().filter(|(var, _)| *var == axis.var).map(|(_, at)| at).collect();
    for at in own.iter().step_by(own.len().div_ceil(12).max(1)) {
        ticks.extend([-1, 1].map(|side| *at + at.abs().max(Rational::ONE) * power_of_two(-30) * Rational::from(side)));
    }
    let is_wide = ends.len() < 2 || &ends[1] - &ends[0] > Rational::from(16);
    let rungs = (-2 * density..4 * density)
        .map(|k| power_of_two(k.div_euclid(density)) * Rational::new(2 + k.rem_euclid(density), 2));
    let rungs = rungs
        .chain([4, 5, 6, 8, 10, 13, 16, 20, 26, 33, 44].into_iter().step_by(3 - density as usize).map(power_of_two));
    let origin = if range.contains(&Rational::ZERO) || ends.is_empty() { Rational::ZERO } else { simplest(range) };
    ticks.extend(
        rungs
            .filter(|_| is_wide)
            .flat_map(|rung| [&origin - &rung, &origin + rung])
            .chain([origin.clone(), centre(range)]),
    );
    ticks.retain(|at| range.contains(at));
    ticks.sort();
    ticks.dedup();
    ticks
}
