//! Each operator norm holds the value that its definition gives.

use driftproof::arith::{Range, Rational};
use driftproof::expr::{Expr, Facts, NormKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::enclosures::on_box;
use super::formula::*;

/// The multiples of 1, x, x·y and x² in an entry.
type Entry = [i64; 4];

fn matrices() -> impl Strategy<Value = Vec<Entry>> {
    let entry = || (-4..=4i64, proptest::array::uniform3(select(vec![0i64, 0, 0, 1, -2])));
    (2..=4usize).prop_flat_map(move |size| vec(entry().prop_map(|(a, [b, c, d])| [a, b, c, d]), size * size))
}

/// The largest eigenvalue of MᵀM is the limit of the 2ᵏ-th root of the trace of its 2ᵏ-th power.
fn spectral(entries: &[f64], size: usize) -> f64 {
    let gram = |m: &[f64]| -> Vec<f64> {
        let places = itertools::iproduct!(0..size, 0..size);
        places.map(|(i, j)| m.chunks(size).map(|row| row[i] * row[j]).sum()).collect()
    };
    let (mut power, mut norm) = (gram(entries), 1.0);
    for k in 1..=50 {
        let trace: f64 = power.iter().step_by(size + 1).sum();
        if trace == 0.0 {
            return 0.0;
        }
        norm *= trace.powf(0.5f64.powi(k));
        power = gram(&power.iter().map(|entry| entry / trace).collect::<Vec<_>>());
    }
    norm
}

fn norm(kind: NormKind, entries: &[f64]) -> f64 {
    let size = entries.len().isqrt();
    let line =
        |first: usize, stride: usize| entries[first..].iter().step_by(stride).take(size).map(|own| own.abs()).sum();
    match kind {
        NormKind::L1 => (0..size).map(|column| line(column, size)).fold(0.0, f64::max),
        NormKind::Linf => (0..size).map(|row| line(row * size, 1)).fold(0.0, f64::max),
        NormKind::L2 => spectral(entries, size),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn norms_are_held(matrix in matrices(), region in boxes()) {
        let (x, y) = (Expr::from(X), Expr::from(Y));
        let monomials = [Expr::one(), x.clone(), &x * y, x.powi(2)];
        let entry = |own: &Entry| own.iter().zip(&monomials).map(|(k, term)| Expr::from(*k) * term).sum();
        for kind in [NormKind::L1, NormKind::L2, NormKind::Linf] {
            let expr = Expr::operator_norm(kind, matrix.iter().map(entry).collect());
            let exact = Facts::new(region.ranges.clone()).range(&expr);
            let ranges = [exact, on_box::<f64>(&expr, &region.ranges, 0).0, on_box::<f64>(&expr, &region.ranges, 3).0];
            for (point, range) in itertools::iproduct!(&region.points, &ranges) {
                let [x, y] = point.each_ref().map(Exact::to_f64);
                let at = |own: &Entry| own.iter().zip([1.0, x, x * y, x * x]).map(|(k, term)| *k as f64 * term).sum();
                let value = norm(kind, &matrix.iter().map(at).collect::<Vec<_>>());
                let [lo, hi] = [-1e-9, 1e-9].map(|slack| Rational::from_f64(value + slack).unwrap());
                prop_assert!(overlap(range, &Range::closed(lo, hi)), "{kind:?} at {point:?}: {range:?} misses {value}");
            }
        }
    }
}
