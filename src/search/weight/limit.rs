//! A table G with KG ≥ ρG, for a ρ close to the leading eigenvalue.

use std::sync::Arc;

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::mesh::Mesh;
use super::operator::Operator;
use crate::arith::Rational;
use crate::expr::Grid;
use crate::search::shortest_between;

/// G is the eigenvector less a little, so that it is 0 around each place where KG is. That costs some of the rate.
pub(super) fn table(
    operator: &Operator,
    mesh: Mesh,
    eigenvalue: f64,
    eigenvector: Vec<f64>,
) -> Option<(Arc<Grid>, Vec<Rational>)> {
    let gap = (1.0 - eigenvalue).abs().max(1e-4).min(4.0 * eigenvalue);
    let loss = gap * [0.04, 0.06][mesh.axes.len() - 1];
    let floor =
        [3e-3, 1e-5][mesh.axes.len() - 1] * loss * eigenvector.iter().fold(0.0, |top, value| f64::max(top, *value));
    let trimmed = |point: &[f64]| {
        let samples = operator
            .step(point)
            .0
            .into_iter()
            .map(|(image, mass, slope)| (mass * mesh.value(&eigenvector, &image), slope));
        let (plain, steep) =
            samples.fold((0.0, 0.0), |(plain, steep), (value, slope)| (plain + value, steep + value * slope));
        let cut = loss * plain + floor;
        (steep - cut, cut / 2.0)
    };
    let fine = (eigenvalue > 1e-6).then(|| {
        mesh.thinned().refined(&|point| {
            let (value, error) = trimmed(point);
            (value.abs(), error)
        })
    })?;
    let mut values: Vec<_> = fine
        .points()
        .par_iter()
        .enumerate()
        .map(|(index, point)| if fine.depth(index) == 0 { 0.0 } else { trimmed(point).0.max(0.0) })
        .collect();
    let (matrix, neighbours, rate) = (operator.matrix(&fine, None), fine.neighbours(), eigenvalue - 2.0 * loss);
    // On a line, the piece in which G leaves 0 may still hold the zero of KG.
    let edges =
        neighbours.iter().filter(|(a, b, _)| fine.axes.len() == 1 && values[*a].min(values[*b]) == 0.0).collect_vec();
    edges.into_iter().for_each(|&(a, b, _)| (values[a], values[b]) = (0.0, 0.0));
    // G is lowered wherever KG does not carry it, at a knot or, next to a jump or a zero of KG, at its neighbour.
    for _ in 0..200 {
        let carried = matrix.times(&values).iter().map(|image| image / rate).collect_vec();
        let mut next = izip!(&values, &carried).map(|(value, carried)| value.min(*carried)).collect_vec();
        for (a, b, is_finest) in neighbours.iter().flat_map(|&(a, b, is_finest)| [(a, b, is_finest), (b, a, is_finest)])
        {
            if is_finest && carried[b] < carried[a] * (1.0 - 4.0 * loss) || carried[b] < 0.02 * carried[a] {
                next[a] = next[a].min(carried[b]);
            }
        }
        next.iter_mut().filter(|value| **value < floor).for_each(|value| *value = 0.0);
        let is_settled = izip!(&next, &values).all(|(new, old)| *new >= old * (1.0 - loss / 4.0));
        values = next;
        if is_settled {
            break;
        }
    }
    let candidate = |share: f64| {
        let [lo, hi] = [share + 0.02, share].map(|share| Rational::from_f64(eigenvalue - share * gap));
        Some(shortest_between(&lo?, &hi?)).filter(Rational::is_positive)
    };
    Some((fine.table(&values, loss / 50.0)?, [0.21, 0.6, 2.0].into_iter().filter_map(candidate).collect()))
}

/// The table with 0 at the corners of the piece around a point, unless it is large there.
pub fn with_hole(table: &Grid, point: &[Rational]) -> Option<Arc<Grid>> {
    let is_near = |(knots, at): (&Vec<Rational>, &Rational)| {
        let next = knots.partition_point(|knot| knot < at);
        (0..knots.len()).map(|index| index + 1 >= next && index <= next).collect_vec()
    };
    let corners = table
        .knots()
        .iter()
        .zip(point)
        .map(is_near)
        .multi_cartesian_product()
        .map(|near| !near.contains(&false))
        .collect_vec();
    let small = table.values().iter().max()? / Rational::from(20);
    let removed = || izip!(table.values(), &corners).filter(|(_, is_corner)| **is_corner).map(|(value, _)| value);
    let values = izip!(table.values(), &corners)
        .map(|(value, is_corner)| if *is_corner { Rational::ZERO } else { value.clone() });
    let is_worthwhile = removed().all(|value| *value < small) && removed().any(Rational::is_positive);
    Grid::new(table.knots().to_vec(), values.collect()).filter(|_| is_worthwhile).map(Arc::new)
}
