//! The enclosure of a table holds its exact value at each point.

use std::sync::Arc;

use driftproof::arith::{Big, Range, Rational, Real};
use driftproof::expr::{Evaluator, Expr, Facts, Grid, NoIntegrals, OnBox, Tape, Var};
use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::{Exact, X, Y, seeded};
use super::taylor::{Place, holds_at, places, point};

/// The value at `at` of each knot's hat function.
fn hats(knots: &[Exact], at: &Exact) -> Vec<Exact> {
    let step = |(a, b): (&Exact, &Exact)| ((at.clone() - a) / (b.clone() - a)).clamp(&0, &1);
    let steps = [Exact::from(1)].into_iter().chain(knots.iter().tuple_windows().map(step)).chain([Exact::new()]);
    steps.tuple_windows().map(|(a, b)| a - b).collect()
}

fn blend(values: &[Exact], rows: &[Exact], columns: &[Exact]) -> Exact {
    iproduct!(rows, columns).zip(values).map(|((row, column), value)| row.clone() * column * value).sum()
}

/// The value of a table of one or two arguments.
fn table_at(knots: &[Vec<Exact>], values: &[Exact], point: &[Exact]) -> Exact {
    let columns = knots.get(1).map_or(vec![Exact::from(1)], |knots| hats(knots, &point[1]));
    blend(values, &hats(&knots[0], &point[0]), &columns)
}

fn grid(knots: &[Vec<Exact>], values: &[Exact]) -> Arc<Grid> {
    let list = |numbers: &[Exact]| numbers.iter().cloned().map(Rational::from).collect();
    Grid::new(knots.iter().map(|axis| list(axis)).collect(), list(values)).unwrap().into()
}

/// Knots, and values that are smooth but for some roughness.
fn tables(axes: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = (Vec<Vec<Exact>>, Vec<Exact>)> {
    let axis = vec(1..=4i32, 2..=7).prop_map(|gaps| {
        (1..=gaps.len()).map(|count| Exact::from((gaps[..count].iter().sum::<i32>() - 7, 3))).collect_vec()
    });
    (vec(axis, axes), vec(-9..=9i32, 49), select(vec![0, 1, 100])).prop_map(|(knots, noise, roughness)| {
        let points = knots.iter().multi_cartesian_product();
        let value = |(at, noise): (Vec<&Exact>, i32)| {
            at[0].clone().square() * at[at.len() - 1] + Exact::from((noise * roughness, 70))
        };
        let values = points.zip(noise).map(value).collect();
        (knots, values)
    })
}

/// The lower end and the width of a side, which may start at a knot or reach past them all.
fn sides() -> impl Strategy<Value = (Exact, Exact)> {
    let widths = select(vec![(1, 1i64 << 45), (1, 1000), (1, 3), (1, 1), (3, 1), (12, 1)]);
    (-24..=24, widths).prop_map(|(sixths, width)| (Exact::from((sixths, 6)), Exact::from(width)))
}

fn is_held<R: Real>(expr: &Expr, ranges: &[(Var, Range)], order: usize, place: Place, value: &Range) -> bool {
    let tape = Tape::new(expr);
    let mut evaluator = Evaluator::<OnBox<R>>::on_box(&tape, ranges, order).unwrap();
    holds_at(&evaluator.value(tape.root(), &mut NoIntegrals), evaluator.algebra.basis, place, value)
}

fn assert_held(
    expr: &Expr,
    (sides, order, places): ([(Exact, Exact); 2], usize, [Place; 3]),
    exactly: impl Fn([Exact; 2]) -> Exact,
) {
    let range = |(lo, width): &(Exact, Exact)| Range::closed(lo.clone(), lo.clone() + width);
    let ranges = [(X, range(&sides[0])), (Y, range(&sides[1]))];
    for place in places {
        let at = [0, 1].map(|axis| (point(place)[axis].clone() + 1) / 2 * &sides[axis].1 + &sides[axis].0);
        let value = Rational::from(exactly(at));
        assert!(Facts::new(ranges.clone()).range(expr).contains(&value), "the exact range at {place:?}");
        let value = Range::point(value);
        assert!(is_held::<f64>(expr, &ranges, order, place, &value), "the fast model at {place:?}");
        assert!(is_held::<Big>(expr, &ranges, order, place, &value), "the MPFR model at {place:?}");
    }
}

fn sites() -> impl Strategy<Value = ([(Exact, Exact); 2], usize, [Place; 3])> {
    ([sides(), sides()], 0..=6usize, [places(), places(), places()])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_table_at_a_point_is_exact((knots, values) in tables(1..=2), sevenths in vec(-20..50i64, 2)) {
        let point = sevenths[..knots.len()].iter().map(|own| Exact::from((*own, 7))).collect_vec();
        let value = Rational::from(table_at(&knots, &values, &point));
        let args = point.into_iter().map(|at| Rational::from(at).into()).collect();
        prop_assert_eq!(grid(&knots, &values).of(args), value.into());
    }

    #[test]
    fn tables_are_held((knots, values) in tables(1..=2), mixing in 0..=1i64, site in sites()) {
        let args = [Expr::from(X), Expr::from(Y) + (Expr::from(X) * Expr::from(Y)).scale(&mixing.into())];
        assert_held(&grid(&knots, &values).of(args[..knots.len()].to_vec()), site, |[x, y]| {
            let second = x.clone() * &y * mixing + y;
            table_at(&knots, &values, &[x, second])
        });
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// A parabola bends as much as its bound allows, and is furthest from the table somewhere between two stations.
    #[test]
    fn tables_are_held_between_stations((knots, values) in tables(1..=1), (lo, width) in (-12..0i64, 3..12i64)) {
        let (tape, range) = (Tape::new(&grid(&knots, &values).of(vec![X.into()])), [lo, lo + width]);
        let [lo, hi] = range.map(|sixths| Exact::from((sixths, 6)));
        let ranges = [(X, Range::closed(lo.clone(), hi.clone()))];
        let mut evaluator = Evaluator::<OnBox<f64>>::on_box(&tape, &ranges, 2).unwrap();
        let model = evaluator.value(tape.root(), &mut NoIntegrals);
        for step in 0..64u64 {
            let at = (hi.clone() - &lo) * step / 64 + &lo;
            let value = Range::point(table_at(&knots, &values, &[at]).into());
            prop_assert!(holds_at(&model, evaluator.algebra.basis, [step << 58; 3], &value));
        }
    }

    #[test]
    fn blends_are_held((knots, values) in tables(2..=2), slopes in vec(-2..=2i64, 14), site in sites()) {
        // The k-th weight is slope·(x + k) for a row, and slope·(y + k) for a column.
        let weights = || (0..2).flat_map(|axis: usize| iproduct!([axis], 0..knots[axis].len() as i64)).zip(&slopes);
        let weight = |axis: usize, k: i64| Expr::from([X, Y][axis]) + Expr::from(k);
        let exprs = weights().map(|((axis, k), slope)| weight(axis, k) * Expr::from(*slope));
        assert_held(&grid(&knots, &values).blend(exprs.collect()), site, |at| {
            let weights = weights().map(|((axis, k), slope)| (at[axis].clone() + k) * slope).collect_vec();
            let (rows, columns) = weights.split_at(knots[0].len());
            blend(&values, rows, columns)
        });
    }
}
