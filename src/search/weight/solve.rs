//! The leading eigenvalue of the discretised kernel, and the least weight that has a given rate.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::Target;
use super::mesh::Mesh;
use super::operator::{Matrix, Operator, plain_tail};
use super::tail::outside;
use crate::theory::Tail;

const MAX_SWEEPS: usize = 6000;

pub(super) struct Solution {
    pub mesh: Mesh,
    pub matrix: Matrix,
    /// V less its tail, at each knot.
    pub excess: Vec<f64>,
    pub target: Target,
    /// The best rate that the window and the tail allow.
    pub best: f64,
    pub eigenvalue: f64,
    pub eigenvector: Vec<f64>,
}

/// Power iteration, among tables that vanish at the open edges. It is damped, as the kernel may be periodic.
pub(super) fn leading(matrix: &Matrix, mesh: &Mesh) -> (f64, Vec<f64>) {
    let inside = (0..matrix.rows.len()).map(|index| f64::from(u8::from(mesh.depth(index) > 0))).collect_vec();
    let (mut vector, mut history) = (inside.clone(), Vec::new());
    for sweep in 0..MAX_SWEEPS {
        let image = izip!(matrix.times(&vector), &inside).map(|(value, inside)| value * inside).collect_vec();
        let (total, before) = (image.iter().sum::<f64>(), vector.iter().sum::<f64>());
        let rate = total / before;
        if !rate.is_normal() {
            return (0.0, vector);
        }
        vector = izip!(&image, &vector).map(|(new, old)| 0.8 * new / total + 0.2 * old / before).collect();
        history.push(rate);
        if sweep >= 12 && (rate - history[sweep * 2 / 3]).abs() < 1e-3 * (1.0 - rate).abs().max(1e-5) {
            break;
        }
    }
    (history[history.len() - 1], vector)
}

/// Iterates V = max(g, KV/r′) until it has the rate. Across a piece that is too fine to halve, V jumps, and both its
/// ends take the larger value.
pub(super) fn least_above(matrix: &Matrix, mesh: &Mesh, target: Target, mut excess: Vec<f64>) -> Option<Vec<f64>> {
    let jumps = mesh.neighbours().into_iter().filter(|(.., is_finest)| *is_finest).collect_vec();
    let (mut last_size, mut last_ratio) = (f64::NAN, f64::NAN);
    for sweep in 0..MAX_SWEEPS {
        let images = izip!(matrix.times(&excess), &matrix.tail_image, &matrix.tail)
            .map(|(table, own, tail)| ((table + own) / target.solved - tail).max(0.0));
        let wanted =
            images.enumerate().map(|(index, value)| if mesh.depth(index) == 0 { 0.0 } else { value }).collect_vec();
        let mut next = wanted.clone();
        for (a, b, _) in jumps.iter().filter(|(a, b, _)| {
            (wanted[*a] - wanted[*b]).abs()
                > [4.0 * target.error, 0.5][mesh.axes.len() - 1] * (matrix.tail[*a] + wanted[*a])
        }) {
            (next[*a], next[*b]) = (next[*a].max(wanted[*b]), next[*b].max(wanted[*a]));
        }
        let changes =
            izip!(&next, &excess, &matrix.tail).map(|(new, old, tail)| (new - old) / (tail + old)).collect_vec();
        let (fall, rise) =
            changes.iter().fold((0.0, 0.0), |(fall, rise), change| (f64::max(fall, -change), f64::max(rise, *change)));
        if next.iter().any(|value| *value > 1e100) {
            return None;
        }
        if rise < target.error / 4.0 && (fall < target.error || sweep > MAX_SWEEPS / 4) {
            return Some(next).filter(|next| next.iter().all(|value| value.is_finite()));
        }
        // Once one slow mode is left, the rest of its geometric series is added in one go.
        let size: f64 = izip!(&next, &excess).map(|(new, old)| new - old).sum();
        let ratio = size / last_size;
        let is_steady =
            sweep % 16 == 15 && ratio > 0.5 && ratio < 1.0 && (ratio - last_ratio).abs() < 0.002 * (1.0 - ratio);
        let leap = if is_steady { ratio / (1.0 - ratio) } else { 0.0 };
        excess = izip!(&next, &excess).map(|(new, old)| (new + leap * (new - old)).max(0.0)).collect();
        (last_size, last_ratio) = (size, ratio);
    }
    None
}

/// Solves, widens the window until V is its tail beyond it, and refines the mesh until the table is true to V.
pub(super) fn weight(
    operator: &Operator,
    mut mesh: Mesh,
    tail: &Tail,
    far_rate: f64,
    aim: &dyn Fn(f64) -> Target,
) -> Option<Solution> {
    let g = plain_tail(tail);
    let (mut widenings, mut refinements, mut previous) = (0, 0, None::<(Mesh, Vec<f64>)>);
    loop {
        let matrix = operator.matrix(&mesh, Some(tail));
        let (eigenvalue, eigenvector) = leading(&matrix, &mesh);
        let best = Some(eigenvalue.max(far_rate)).filter(|best| *best < 1.0)?;
        let (target, points) = (aim(best), mesh.points());
        let guess = points
            .iter()
            .map(|point| previous.as_ref().map_or(0.0, |(mesh, excess)| mesh.value(excess, point)))
            .collect();
        let excess = least_above(&matrix, &mesh, target, guess)?;
        let wanted = |point: &[f64]| {
            (operator.step(point).kernel(|image| g(image) + mesh.value(&excess, image)) / target.solved).max(g(point))
        };
        let reaches_edge = (0..points.len()).any(|index| mesh.depth(index) == 1 && excess[index] > 0.0);
        let next = if reaches_edge
            || outside(&mesh, &operator.space, 4.0).iter().any(|point| wanted(point) > g(point) * (1.0 + target.error))
        {
            widenings += 1;
            let is_unbounded = operator.space.iter().any(|(low, high)| (high - low).is_infinite());
            let allowed = if *tail == Tail::Level && is_unbounded { 2 } else { 8 };
            (widenings <= allowed).then(|| mesh.widened(&operator.space))?
        } else {
            refinements += 1;
            let table = |point: &[f64]| {
                let value = wanted(point);
                (value - g(point), [1.0, 2.5][point.len() - 1] * target.error * value)
            };
            let finer = if refinements <= [3, 2][mesh.axes.len() - 1] { mesh.refined(&table) } else { mesh.clone() };
            if finer.axes == mesh.axes {
                let solution = Solution { mesh, matrix, excess, target, best, eigenvalue, eigenvector };
                return Some(mended(operator, &g, solution));
            }
            finer
        };
        previous = Some((std::mem::replace(&mut mesh, next), excess));
    }
}

/// Where the mesh is too coarse, V falls short between its knots. It is raised there if that can be afforded, and
/// otherwise the rate that is claimed gives way.
fn mended(operator: &Operator, g: &(impl Fn(&[f64]) -> f64 + Sync), mut solution: Solution) -> Solution {
    let (points, target) = (solution.mesh.halved().points(), solution.target);
    let slack = target.claimed - target.solved;
    for round in 0.. {
        let (mesh, matrix, excess) = (&solution.mesh, &mut solution.matrix, &mut solution.excess);
        let v = |point: &[f64]| g(point) + mesh.value(excess, point);
        let ratios: Vec<_> = points.par_iter().map(|point| operator.step(point).kernel(v) / v(point)).collect();
        let worst = ratios.iter().fold(0.0, |worst, ratio| f64::max(worst, *ratio));
        solution.target.claimed = target.claimed.max(worst + 0.6 * slack);
        let mut factors = vec![1.0_f64; excess.len()];
        // In the plane, V may have to jump along a line that crosses pieces. The jump is a few times what shows halfway.
        let is_rough = |(point, ratio): &(&Vec<f64>, &f64)| {
            (*ratio - target.solved).abs() > 0.35 * slack && v(point) > 2.0 * g(point)
        };
        for (point, ratio) in points.iter().zip(&ratios).filter(|_| round == 0 && mesh.axes.len() == 2).filter(is_rough)
        {
            mesh.spread(point, |index, _| {
                factors[index] = factors[index].max(1.0 + 2.5 * (ratio / target.solved - 1.0).abs().min(0.2))
            });
        }
        if worst + 0.6 * slack <= target.claimed && factors.iter().all(|factor| *factor == 1.0) || round == 2 {
            break;
        }
        for (point, ratio) in points.iter().zip(&ratios) {
            mesh.spread(point, |index, share| {
                factors[index] =
                    factors[index].max(if share > 0.0 { ratio / (target.solved + 0.2 * slack) } else { 1.0 })
            });
        }
        for (row, image, factor) in izip!(&mut matrix.rows, &mut matrix.tail_image, factors) {
            row.iter_mut().for_each(|(_, weight)| *weight *= factor);
            *image *= factor;
        }
        let Some(raised) = least_above(matrix, mesh, target, excess.clone()) else { break };
        *excess = raised;
    }
    solution
}
