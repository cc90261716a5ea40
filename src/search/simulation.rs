//! Seeded simulation, for plots and for a first guess at where the chain lives.

use itertools::Itertools;

use super::explore::centre_of;
use super::floats::{Floats, Samples, sample};
use crate::expr::{Expr, Op, Var};
use crate::theory::Chain;

const PATHS: usize = 200;
/// A map that sums over many rows is simulated for fewer steps, so as to take about this many operations on all paths.
const OPERATIONS: usize = 3_000_000;

/// For each state, its value on each path.
pub(super) type Paths = Vec<Vec<f64>>;

/// Draws paths of the chain, with each parameter in the middle of its range.
pub(super) struct Sampler {
    pub states: Vec<Var>,
    pub map: Vec<Expr>,
    pub parameters: Vec<(Var, [f64; 1])>,
    pub start: Vec<f64>,
    noises: Vec<Samples>,
}

impl Sampler {
    pub fn new(chain: &Chain) -> Self {
        let starts = chain.starts();
        let centre = centre_of(&starts.cell).into_iter().map(|(var, at)| (var, [at.to_f64()])).collect_vec();
        let mut floats = Floats::new(bindings(&centre));
        let mut parameters =
            starts.coordinates.iter().map(|(_, var, value)| (*var, [floats.of(value)[0]])).collect_vec();
        let (states, start) =
            parameters.split_off(chain.model.parameters.len()).into_iter().map(|(var, [at])| (var, at)).unzip();
        let noises = chain.laws.iter().map(|law| Samples::of(law, 500, &bindings(&parameters))).collect();
        Self { states, map: chain.map(), parameters, start, noises }
    }

    pub fn at_start(&self) -> Paths {
        self.start.iter().map(|at| vec![*at; PATHS]).collect()
    }

    /// Moves each bundle of paths by one step, all with the same noise.
    pub fn step(&self, bundles: &mut [Paths], random: &mut fastrand::Rng) {
        let noise = Samples::drawn(&self.noises, PATHS, random);
        for paths in bundles {
            let states = self.states.iter().copied().zip(paths.iter().map(Vec::as_slice));
            let mut floats = Floats::new(states.chain(noise.bindings()).chain(bindings(&self.parameters)).collect());
            let images = self.map.iter().map(|component| floats.of(component)).collect_vec();
            *paths = images.iter().map(|image| (0..PATHS).map(|path| sample(image, path)).collect()).collect();
        }
    }
}

pub(super) fn bindings(values: &[(Var, [f64; 1])]) -> Vec<(Var, &[f64])> {
    values.iter().map(|(var, value)| (*var, &value[..])).collect()
}

/// The mean distance, after each step, between a path from the start and one that has had a head start.
pub fn simulate(chain: &Chain, steps: usize) -> Option<Vec<f64>> {
    let sampler = (!chain.model.start.is_empty() && !chain.model.map.is_empty()).then(|| Sampler::new(chain))?;
    let nodes = sampler.map.iter().flat_map(Expr::nodes).unique();
    let size: usize = nodes
        .map(|node| if let Op::Rows(table) = node.op() { table.rows().len() * node.nodes().len() } else { 1 })
        .sum();
    let steps = Some(steps.min(OPERATIONS / (4 * size))).filter(|affordable| *affordable >= steps.min(8))?;
    let length = chain.model.norm.length(&sampler.states.iter().map(|var| Expr::from(*var)).collect_vec());
    let (mut random, mut bundles) = (fastrand::Rng::with_seed(1), [sampler.at_start(), sampler.at_start()]);
    (0..2 * steps).for_each(|_| sampler.step(&mut bundles[1..], &mut random));
    let distances = (0..steps).map(|_| {
        sampler.step(&mut bundles, &mut random);
        let gaps = bundles[0]
            .iter()
            .zip(&bundles[1])
            .map(|(a, b)| a.iter().zip(b).map(|(a, b)| a - b).collect_vec())
            .collect_vec();
        let lengths =
            Floats::new(sampler.states.iter().copied().zip(gaps.iter().map(Vec::as_slice)).collect()).of(&length);
        lengths.iter().sum::<f64>() / lengths.len() as f64
    });
    Some(distances.collect())
}
