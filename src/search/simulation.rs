//! Seeded simulation, for plots.

use rayon::prelude::*;

use super::explore::centre_of;
use crate::arith::{Fast, Function, Interval, Real};
use crate::expr::{Evaluator, Expr, NoIntegrals, OnBox, Tape, Var};
use crate::law::Law;
use crate::theory::Chain;

const PATHS: usize = 200;
/// A continuous law is drawn from this many cells.
const CELLS: usize = 4000;

/// A rough value of a tape at a point.
pub(super) fn value_at(tape: &Tape, point: &[(Var, f64)]) -> f64 {
    let bound = point.iter().map(|(var, at)| (*var, Interval::<Fast>::between(*at, *at).into()));
    let value = Evaluator::<OnBox<Fast>>::on_box(tape, &[], 0)
        .map(|mut evaluator| evaluator.value_with(tape.root(), bound, &mut NoIntegrals));
    value.filter(|value| value.range().is_bounded()).map_or(f64::NAN, |value| value.guess())
}

/// Values of a law's variables, each with a mass. A continuous law is replaced by the middles of `cells` cells.
pub(super) fn atoms(law: &Law, cells: usize) -> Vec<(Vec<(Var, f64)>, f64)> {
    let atoms: Vec<(Vec<_>, f64)> = match law {
        Law::Finite(table) => {
            let row = |row: &Vec<crate::arith::Rational>| {
                table.vars().iter().zip(row).map(|(var, at)| (*var, at.to_f64())).collect()
            };
            table.rows().iter().zip(table.weights()).map(|(values, weight)| (row(values), weight.to_f64())).collect()
        }
        Law::Poisson { var, mean } => {
            let mean = value_at(&Tape::new(mean), &[]);
            let counts = (0..(mean + 12.0 * mean.sqrt()) as usize + 16).map(|k| k as f64);
            counts
                .scan(-mean, |log_mass, k| {
                    Some((vec![(*var, k)], std::mem::replace(log_mass, *log_mass + (mean / (k + 1.0)).ln()).exp()))
                })
                .collect()
        }
        // The cells are even in t, and crowd towards each finite end.
        Law::Continuous(law) => {
            let density = Tape::new(&law.density);
            let place = |t: f64| match (law.support.lower(), law.support.upper()) {
                (Some(lo), Some(hi)) => {
                    lo.to_f64()
                        + (hi - lo).to_f64()
                            * Function::Sigmoid
                                .enclose(&Interval::<Fast>::between(3.0 * t.sinh(), 3.0 * t.sinh()))
                                .lo()
                                .to_f64()
                }
                (Some(lo), None) => lo.to_f64() + (2.0 * t.sinh()).exp(),
                _ => (1.5 * t.sinh()).sinh(),
            };
            let t = |k: f64| 5.0 * (k / cells as f64 - 0.5);
            let cell = |k: f64| {
                (
                    vec![(law.var, place(t(k + 0.5)))],
                    value_at(&density, &[(law.var, place(t(k + 0.5)))]) * (place(t(k + 1.0)) - place(t(k))),
                )
            };
            (0..cells).map(|k| cell(k as f64)).collect()
        }
    };
    let atoms: Vec<_> = atoms.into_iter().filter(|(_, mass)| *mass > 1e-18).collect();
    let total: f64 = atoms.iter().map(|(_, mass)| mass).sum();
    atoms.into_iter().map(|(values, mass)| (values, mass / total)).collect()
}

/// Draws paths of the chain, with each parameter in the middle of its range.
pub(super) struct Sampler {
    states: Vec<Var>,
    map: Vec<Tape>,
    parameters: Vec<(Var, f64)>,
    /// For each law, its values and their cumulative masses.
    noises: Vec<Vec<(Vec<(Var, f64)>, f64)>>,
    pub start: Vec<f64>,
}

impl Sampler {
    pub fn new(chain: &Chain) -> Self {
        let starts = chain.starts();
        let centre: Vec<_> = centre_of(&starts.cell).into_iter().map(|(var, at)| (var, at.to_f64())).collect();
        let mut parameters: Vec<_> =
            starts.coordinates.iter().map(|(_, var, value)| (*var, value_at(&Tape::new(value), &centre))).collect();
        let (states, start) = parameters.split_off(chain.model.parameters.len()).into_iter().unzip();
        let fixed: Vec<_> = parameters
            .iter()
            .filter_map(|(var, at)| Some((*var, crate::arith::Rational::from_f64(*at)?.into())))
            .collect();
        let cumulative = |law: &Law| {
            let law = if let Law::Poisson { var, mean } = law {
                Law::Poisson { var: *var, mean: mean.substitute(&fixed) }
            } else {
                law.clone()
            };
            let mut total = 0.0;
            let running = |(values, mass)| {
                total += mass;
                (values, total)
            };
            atoms(&law, CELLS).into_iter().map(running).collect()
        };
        Self {
            states,
            map: chain.map().iter().map(Tape::new).collect(),
            parameters,
            noises: chain.laws.iter().map(cumulative).collect(),
            start,
        }
    }

    /// Moves each of the points by one step, with the same noise.
    pub fn step(&self, points: &mut [Vec<f64>], random: &mut fastrand::Rng) {
        let draws = self.noises.iter().filter_map(|atoms| {
            let level = random.f64();
            atoms.get(atoms.partition_point(|(_, total)| *total < level)).or(atoms.last())
        });
        let fixed: Vec<_> = draws.flat_map(|(values, _)| values).chain(&self.parameters).copied().collect();
        for point in points {
            let values: Vec<_> =
                self.states.iter().copied().zip(point.iter().copied()).chain(fixed.iter().copied()).collect();
            *point = self.map.iter().map(|component| value_at(component, &values)).collect();
        }
    }
}

/// The mean distance, after each step, between a path from the start and one that has had a head start.
pub fn simulate(chain: &Chain, steps: usize) -> Option<Vec<f64>> {
    let sampler = (!chain.model.start.is_empty() && !chain.model.map.is_empty()).then(|| Sampler::new(chain))?;
    let length =
        Tape::new(&chain.model.norm.length(&sampler.states.iter().map(|var| Expr::from(*var)).collect::<Vec<_>>()));
    let path = |seed: usize| {
        let (mut random, mut points) =
            (fastrand::Rng::with_seed(seed as u64), [sampler.start.clone(), sampler.start.clone()]);
        (0..2 * steps).for_each(|_| sampler.step(&mut points[1..], &mut random));
        let distances = (0..steps).map(|_| {
            sampler.step(&mut points, &mut random);
            value_at(
                &length,
                &sampler
                    .states
                    .iter()
                    .zip(&points[0])
                    .zip(&points[1])
                    .map(|((var, a), b)| (*var, a - b))
                    .collect::<Vec<_>>(),
            )
        });
        distances.collect::<Vec<_>>()
    };
    let paths: Vec<_> = (0..PATHS).into_par_iter().map(path).collect();
    Some((0..steps).map(|step| paths.iter().map(|path| path[step]).sum::<f64>() / PATHS as f64).collect())
}
