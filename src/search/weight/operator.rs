//! The kernel K in floating point.

use itertools::Itertools;
use rayon::prelude::*;

use super::mesh::Mesh;
use crate::arith::meter::{self, Meter};
use crate::expr::Expr;
use crate::law::Law;
use crate::search::floats::{Floats, Samples, sample};
use crate::search::simulation::{Sampler, bindings};
use crate::theory::{Chain, Tail};

pub(super) struct Operator<'a> {
    pub chain: &'a Chain<'a>,
    /// Takes the work of the steps, whichever thread does them.
    meter: Meter,
    /// The range of each state.
    pub space: Vec<(f64, f64)>,
    sampler: Sampler,
    noise: Samples,
}

/// Where the chain goes from one point: for each sample of the noise, its image, its mass and Df.
pub(super) struct Step(pub Vec<([f64; 2], f64, f64)>);

/// K on a mesh, with V = g + T for a tail g and a table T.
pub(super) struct Matrix {
    /// For each knot, the knots whose values of T count in KT, and their weights.
    pub rows: Vec<Vec<(u32, f64)>>,
    /// g and Kg at each knot.
    pub tail: Vec<f64>,
    pub tail_image: Vec<f64>,
}

impl Step {
    /// K of a function.
    pub fn kernel(&self, function: impl Fn(&[f64]) -> f64) -> f64 {
        self.0
            .iter()
            .filter(|(.., slope)| *slope > 0.0)
            .map(|(image, mass, slope)| mass * slope * function(image))
            .sum()
    }
}

/// A tail in floating point: Σ|rate·x|, which is its logarithm, or else the sum of powers that it adds to 1.
fn sum_of_sizes(tail: &Tail) -> impl Fn(&[f64]) -> f64 + Sync + use<> {
    let (rate, exponent) = match tail {
        Tail::Level => (0.0, 1.0),
        Tail::Power { rate, exponent } => (rate.to_f64(), exponent.to_f64()),
        Tail::Exponential { rate } => (rate.to_f64(), 1.0),
    };
    let power = move |size: f64| match exponent {
        1.0 => size,
        2.0 => size * size,
        _ => core_math::pow(size, exponent),
    };
    move |point| point.iter().map(|x| power((rate * x).abs())).sum()
}

pub(super) fn log_tail(tail: &Tail) -> impl Fn(&[f64]) -> f64 + Sync + use<> {
    let (is_exponential, sum) = (matches!(tail, Tail::Exponential { .. }), sum_of_sizes(tail));
    move |point| if is_exponential { sum(point) } else { core_math::log1p(sum(point)) }
}

pub(super) fn plain_tail(tail: &Tail) -> impl Fn(&[f64]) -> f64 + Sync + use<> {
    let (is_exponential, sum) = (matches!(tail, Tail::Exponential { .. }), sum_of_sizes(tail));
    move |point| if is_exponential { core_math::exp(sum(point)) } else { 1.0 + sum(point) }
}

impl<'a> Operator<'a> {
    pub fn new(chain: &'a Chain<'a>) -> Self {
        let sampler = Sampler::new(chain);
        let fixed = bindings(&sampler.parameters);
        let end = |end: &Option<Expr>, missing: f64| {
            end.as_ref().map_or(missing, |end| Floats::new(fixed.clone()).of(end)[0])
        };
        let space = chain
            .model
            .states
            .iter()
            .map(|state| (end(&state.low, f64::NEG_INFINITY), end(&state.high, f64::INFINITY)))
            .collect_vec();
        let laws =
            chain.laws.iter().filter(|law| sampler.map.iter().any(|component| law.is_used_by(component))).collect_vec();
        // A Df that jumps with the noise makes the trapezoid rule first order.
        let jumps = chain.true_slope().has_switch() && laws.iter().any(|law| law.is_used_by(chain.true_slope()));
        let total = [[600.0, 6000.0], [700.0, 1200.0]][space.len() - 1][usize::from(jumps)];
        let continuous = laws.iter().filter(|law| matches!(law, Law::Continuous(_))).count().max(1);
        let count = core_math::pow(total * if space.len() < continuous { 4.0 } else { 1.0 }, 1.0 / continuous as f64)
            .min(if space.len() == 2 { 400.0 } else { 1e4 }) as usize;
        let parts = laws.iter().map(|law| Samples::of(law, count.max(16), &fixed)).collect_vec();
        let size = parts.iter().fold(1usize, |size, part| size.saturating_mul(part.masses.len()));
        let noise = if size <= 30_000 {
            Samples::product(&parts)
        } else {
            Samples::drawn(&parts, 10_000, &mut fastrand::Rng::with_seed(1))
        };
        Self { chain, meter: Meter::current(), space, sampler, noise }
    }

    /// For each state, the range that simulated paths visit, the start included.
    pub fn core(&self) -> Vec<(f64, f64)> {
        let (mut random, mut paths) = (fastrand::Rng::with_seed(1), [self.sampler.at_start()]);
        let mut seen = vec![Vec::new(); self.space.len()];
        for _ in 0..300 {
            self.sampler.step(&mut paths, &mut random);
            seen.iter_mut()
                .zip(&paths[0])
                .for_each(|(seen, values)| seen.extend(values.iter().filter(|value| value.abs() < 1e12)));
        }
        let range = |(mut seen, start): (Vec<f64>, &f64)| {
            seen.push(*start);
            seen.sort_by(f64::total_cmp);
            (seen[seen.len() / 1000].min(*start), seen[seen.len() - 1 - seen.len() / 1000].max(*start))
        };
        seen.into_iter().zip(&self.sampler.start).map(range).collect()
    }

    /// The step from the state nearest to a point.
    pub fn step(&self, point: &[f64]) -> Step {
        self.meter.charge(|| self.images(point))
    }

    fn images(&self, point: &[f64]) -> Step {
        let states = self
            .sampler
            .states
            .iter()
            .zip(point)
            .zip(&self.space)
            .map(|((var, at), (low, high))| (*var, [at.max(*low).min(*high)]))
            .collect_vec();
        let mut floats = Floats::new(
            self.noise.bindings().chain(bindings(&states)).chain(bindings(&self.sampler.parameters)).collect(),
        );
        let (images, slope) = (
            self.sampler.map.iter().map(|component| floats.of(component)).collect_vec(),
            floats.of(self.chain.true_slope()),
        );
        let image = |index: usize| [0, 1].map(|axis| images.get(axis).map_or(0.0, |image| sample(image, index)));
        let samples =
            self.noise.masses.iter().enumerate().map(|(index, mass)| (image(index), *mass, sample(&slope, index)));
        Step(samples.filter(|(image, _, slope)| (image[0] + image[1] + slope).is_finite()).collect())
    }

    pub fn matrix(&self, mesh: &Mesh, tail: Option<&Tail>) -> Matrix {
        let (points, tail) = (mesh.points(), plain_tail(tail.unwrap_or(&Tail::Level)));
        let row = |point: &Vec<f64>| {
            let (step, mut dense) = (self.step(point), vec![0.0; points.len()]);
            step.0.iter().for_each(|(image, mass, slope)| {
                mesh.spread(image, |index, share| dense[index] += mass * slope * share)
            });
            (
                (0u32..).zip(dense).filter(|(_, weight)| *weight > [1e-18, 1e-9][mesh.axes.len() - 1]).collect(),
                step.kernel(&tail),
            )
        };
        let (rows, tail_image) = points.par_iter().map(row).unzip();
        Matrix { rows, tail: points.iter().map(|point| tail(point)).collect(), tail_image }
    }

    /// The mean of the integral of V along the first step.
    pub fn first_step(&self, mesh: &Mesh, tail: &Tail, excess: &[f64]) -> f64 {
        let (start, tail) = (&self.sampler.start, plain_tail(tail));
        let along = |(image, mass, _): &([f64; 2], f64, f64)| {
            let step = start.iter().zip(image).map(|(from, to)| to - from).collect_vec();
            let points = (0..8).map(|k| {
                start.iter().zip(&step).map(|(from, step)| from + step * (f64::from(k) + 0.5) / 8.0).collect_vec()
            });
            mass * step.iter().map(|step| step * step).sum::<f64>().sqrt()
                * points.map(|point| tail(&point) + mesh.value(excess, &point)).sum::<f64>()
                / 8.0
        };
        self.step(start).0.iter().map(along).sum()
    }
}

impl Matrix {
    pub fn times(&self, values: &[f64]) -> Vec<f64> {
        meter::spend(self.rows.iter().map(Vec::len).sum::<usize>() as u64 / 256);
        let row = |row: &Vec<(u32, f64)>| row.iter().map(|(index, weight)| weight * values[*index as usize]).sum();
        self.rows.par_iter().with_min_len(128).map(row).collect()
    }
}
