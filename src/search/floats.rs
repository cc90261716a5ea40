//! Plain floating-point values of expressions, for many values of the noise at once.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::arith::Function;
use crate::expr::{Expr, Op, Var};
use crate::law::Law;

/// A value for each sample, or one for all.
pub(super) type Column = Rc<[f64]>;

pub(super) struct Floats<'a> {
    bound: Vec<(Var, &'a [f64])>,
    done: FxHashMap<Expr, Column>,
}

fn combine(left: &[f64], right: &[f64], operation: impl Fn(f64, f64) -> f64) -> Column {
    match (left, right) {
        ([a], _) => right.iter().map(|b| operation(*a, *b)).collect(),
        (_, [b]) => left.iter().map(|a| operation(*a, *b)).collect(),
        _ => left.iter().zip(right).map(|(a, b)| operation(*a, *b)).collect(),
    }
}

pub(super) fn sample(column: &[f64], index: usize) -> f64 {
    column[index.min(column.len() - 1)]
}

fn apply(function: Function, x: f64) -> f64 {
    match function {
        Function::Exp => core_math::exp(x),
        Function::Log => core_math::log(x),
        Function::Sin => core_math::sin(x),
        Function::Cos => core_math::cos(x),
        Function::Atan => core_math::atan(x),
        Function::Sigmoid => 1.0 / (1.0 + core_math::exp(-x)),
        Function::Softplus => x.max(0.0) + core_math::log1p(core_math::exp(-x.abs())),
        Function::Phi => core_math::erfc(-x * std::f64::consts::FRAC_1_SQRT_2) / 2.0,
        Function::Gamma => core_math::tgamma(x),
    }
}

impl<'a> Floats<'a> {
    pub fn new(bound: Vec<(Var, &'a [f64])>) -> Self {
        Self { bound, done: FxHashMap::default() }
    }

    pub fn of(&mut self, node: &Expr) -> Column {
        if let Some(known) = self.done.get(node) {
            return known.clone();
        }
        let value = self.compute(node);
        let operations = if matches!(node.op(), Op::Apply(_)) { 8 } else { node.args().len() };
        crate::arith::meter::spend(2 + (value.len() * operations) as u64 / 16);
        self.done.insert(node.clone(), value.clone());
        value
    }

    fn compute(&mut self, node: &Expr) -> Column {
        let one = |value: f64| Column::from([value]);
        match (node.op(), node.args()) {
            (Op::Number(value), _) => one(value.to_f64()),
            (Op::Pi, _) => one(std::f64::consts::PI),
            (Op::Unknown(_), _) => one(1.0),
            (Op::Variable(var), _) => {
                self.bound.iter().rfind(|(own, _)| own == var).map_or(one(f64::NAN), |(_, values)| (*values).into())
            }
            (Op::Sum(constant, weights), terms) => {
                terms.iter().zip(weights).fold(one(constant.to_f64()), |sum, (term, weight)| {
                    let weight = weight.to_f64();
                    combine(&sum, &self.of(term), |a, b| a + weight * b)
                })
            }
            (Op::Product(exponents), bases) => {
                bases.iter().zip(exponents).fold(one(1.0), |product, (base, exponent)| {
                    let power = exponent.to_f64();
                    match exponent.to_i64() {
                        Some(1) => combine(&product, &self.of(base), |a, b| a * b),
                        Some(2) => combine(&product, &self.of(base), |a, b| a * b * b),
                        Some(3) => combine(&product, &self.of(base), |a, b| a * b * b * b),
                        Some(-1) => combine(&product, &self.of(base), |a, b| a / b),
                        Some(-2) => combine(&product, &self.of(base), |a, b| a / (b * b)),
                        _ => combine(
                            &product,
                            &self.of(base).iter().map(|b| core_math::pow(*b, power)).collect_vec(),
                            |a, b| a * b,
                        ),
                    }
                })
            }
            (Op::Apply(function), [inner]) => self.of(inner).iter().map(|x| apply(*function, *x)).collect(),
            (Op::Hold, [inner]) => self.of(inner),
            (Op::Abs, [inner]) => self.of(inner).iter().map(|x| x.abs()).collect(),
            (Op::Max, [left, right]) => combine(&self.of(left), &self.of(right), f64::max),
            (Op::Branch, [switch, arms @ ..]) => {
                let arm = |sign: f64| usize::from(sign >= 0.0) + usize::from(sign > 0.0);
                let switch = self.of(switch);
                if let Ok(only) = switch.iter().map(|sign| arm(*sign)).all_equal_value() {
                    return self.of(&arms[only]);
                }
                let arms = arms.iter().map(|arm| self.of(arm)).collect_vec();
                switch.iter().enumerate().map(|(index, sign)| sample(&arms[arm(*sign)], index)).collect()
            }
            (Op::Norm(kind), entries) => {
                let entries = entries.iter().map(|entry| self.of(entry)).collect_vec();
                let count = entries.iter().map(|entry| entry.len()).max().unwrap_or(1);
                let matrix =
                    |index| entries.iter().map(|entry| sample(entry, index)).collect::<smallvec::SmallVec<[f64; 4]>>();
                (0..count).map(|index| kind.roughly(&matrix(index))).collect()
            }
            (Op::Rows(table), [body]) => {
                table.rows().iter().zip(table.weights()).fold(one(0.0), |sum, (row, weight)| {
                    let (row, weight) = (row.iter().map(|value| [value.to_f64()]).collect_vec(), weight.to_f64());
                    let columns = table.vars().iter().copied().zip(row.iter().map(|value| &value[..]));
                    combine(&sum, &Floats::new(self.bound.iter().copied().chain(columns).collect()).of(body), |a, b| {
                        a + weight * b
                    })
                })
            }
            _ => one(f64::NAN),
        }
    }
}

/// Values of some variables, with a mass for each sample.
#[derive(Clone, Default)]
pub(super) struct Samples {
    pub columns: Vec<(Var, Vec<f64>)>,
    pub masses: Vec<f64>,
}

impl Samples {
    /// The atoms of a law. A continuous one gets `count` nodes of the trapezoid rule, after a change of variable
    /// that makes its density die out at both ends.
    pub fn of(law: &Law, count: usize, fixed: &[(Var, &[f64])]) -> Self {
        let (columns, masses): (Vec<(Var, Vec<f64>)>, Vec<f64>) = match law {
            Law::Finite(table) => {
                let column =
                    |(index, var): (usize, &Var)| (*var, table.rows().iter().map(|row| row[index].to_f64()).collect());
                (
                    table.vars().iter().enumerate().map(column).collect(),
                    table.weights().iter().map(|weight| weight.to_f64()).collect(),
                )
            }
            Law::Poisson { var, mean } => {
                let mean = Floats::new(fixed.to_vec()).of(mean)[0];
                let counts = (0..(mean + 12.0 * mean.sqrt()).min(1e6) as usize + 16).map(|k| k as f64).collect_vec();
                let masses = counts
                    .iter()
                    .map(|k| core_math::exp(k * core_math::log(mean) - mean - core_math::lgamma(k + 1.0)))
                    .collect();
                (vec![(*var, counts)], masses)
            }
            Law::Continuous(law) => {
                let place = |t: f64| match (
                    law.support.lower().map(|lo| lo.to_f64()),
                    law.support.upper().map(|hi| hi.to_f64()),
                ) {
                    (Some(lo), Some(hi)) if law.density.is_constant() => lo + (hi - lo) * (t / 40.0 + 0.5),
                    (Some(lo), Some(hi)) => lo + (hi - lo) * apply(Function::Sigmoid, 2.0 * core_math::sinh(t / 6.0)),
                    (Some(lo), None) => lo + core_math::exp(t - core_math::exp(-t)),
                    _ => 2.0 * core_math::sinh(t),
                };
                let nodes = |(from, to): (f64, f64), count: usize| {
                    let steps = (0..count).map(|k| from + (to - from) * (k as f64 + 0.5) / count as f64).collect_vec();
                    let places = steps.iter().map(|t| place(*t)).collect_vec();
                    let density = Floats::new(vec![(law.var, &places)]).of(&law.density);
                    let masses = steps
                        .iter()
                        .enumerate()
                        .map(|(k, t)| sample(&density, k) * (place(t + 1e-4) - place(t - 1e-4)) * 5e3);
                    let masses = masses.map(|mass| if mass.is_finite() { mass } else { 0.0 }).collect_vec();
                    (steps, places, masses)
                };
                let (steps, _, masses) = nodes((-20.0, 20.0), 4000);
                let threshold = if count < 200 { 1e-7 } else { 1e-14 };
                let support = steps
                    .iter()
                    .zip(&masses)
                    .filter(|(_, mass)| **mass > threshold)
                    .map(|(t, _)| *t)
                    .minmax()
                    .into_option();
                let (_, places, masses) =
                    nodes(support.map_or((-20.0, 20.0), |(from, to)| (from - 0.005, to + 0.005)), count);
                (vec![(law.var, places)], masses)
            }
        };
        let total: f64 = masses.iter().sum();
        Self { columns, masses: masses.iter().map(|mass| mass / total).collect() }
    }

    fn picked(&self, indices: &[usize]) -> impl Iterator<Item = (Var, Vec<f64>)> {
        self.columns.iter().map(|(var, values)| (*var, indices.iter().map(|index| values[*index]).collect()))
    }

    /// Every combination of independent samples.
    pub fn product(parts: &[Self]) -> Self {
        parts.iter().fold(Self { columns: Vec::new(), masses: vec![1.0] }, |all, part| {
            let (own, theirs): (Vec<_>, Vec<_>) =
                itertools::iproduct!(0..all.masses.len(), 0..part.masses.len()).unzip();
            let masses = own.iter().zip(&theirs).map(|(i, j)| all.masses[*i] * part.masses[*j]).collect();
            Self { columns: all.picked(&own).chain(part.picked(&theirs)).collect(), masses }
        })
    }

    /// Random draws from each of some independent samples.
    pub fn drawn(parts: &[Self], count: usize, random: &mut fastrand::Rng) -> Self {
        let columns = parts.iter().flat_map(|part| {
            let mut total = 0.0;
            let totals = part.masses.iter().map(|mass| (total += mass, total).1).collect_vec();
            let indices = (0..count)
                .map(|_| random.f64())
                .map(|level| totals.partition_point(|total| *total < level).min(totals.len() - 1));
            part.picked(&indices.collect_vec()).collect_vec()
        });
        Self { columns: columns.collect(), masses: vec![1.0 / count as f64; count] }
    }

    pub fn bindings(&self) -> impl Iterator<Item = (Var, &[f64])> {
        self.columns.iter().map(|(var, values)| (*var, values.as_slice()))
    }
}
