//! A sieve closes no part on which the goal reaches 0, and loses none that it leaves open.

use driftproof::arith::{Basis, Big, Real, Taylor, with_precision};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::{Exact, seeded};
use super::rules::table;
use super::taylor::{FINE, number, variables};

/// b·t + t·At, for a symmetric matrix A.
#[derive(Clone, Debug)]
struct Quadratic {
    linear: Vec<Exact>,
    matrix: Vec<Vec<Exact>>,
}

impl Quadratic {
    fn at(&self, point: &[Exact]) -> Exact {
        let dot = |row: &[Exact]| row.iter().zip(point).map(|(a, b)| a.clone() * b).sum::<Exact>();
        dot(&self.linear) + dot(&self.matrix.iter().map(|row| dot(row)).collect_vec())
    }

    /// The only stationary point on a face, which has each variable at −1 or 1, or free for a side of 0.
    fn stationary(&self, face: &[i32]) -> Option<Vec<Exact>> {
        let n = face.len();
        let equation = |i: usize| match face[i] {
            0 => self.matrix[i].iter().cloned().chain([self.linear[i].clone() / -2]).collect_vec(),
            side => (0..n).map(|j| i32::from(i == j)).chain([side]).map(Exact::from).collect(),
        };
        let mut rows = (0..n).map(equation).collect_vec();
        for i in 0..n {
            let pivot = (i..n).find(|row| rows[*row][i] != 0)?;
            rows.swap(i, pivot);
            let unit = rows[i].iter().map(|entry| entry.clone() / &rows[i][i]).collect_vec();
            for row in &mut rows {
                *row = row.iter().zip(&unit).map(|(entry, own)| entry - own.clone() * &row[i]).collect();
            }
            rows[i] = unit;
        }
        Some(rows.iter().map(|row| row[n].clone()).collect())
    }

    /// Where it is largest on the cube. A line of stationary points leads to a smaller face.
    fn peak(&self) -> Vec<Exact> {
        let faces = self.linear.iter().map(|_| -1..=1).multi_cartesian_product();
        let points = faces.filter_map(|face| self.stationary(&face));
        points.filter(|point| point.iter().all(|t| t.clone().abs() <= 1)).max_by_key(|point| self.at(point)).unwrap()
    }

    /// The quadratic less `level`, plus `bend` times a quartic that is 0 at `peak`.
    fn model<R: Real>(&self, basis: &Basis, level: &Exact, bend: &Exact, peak: &[Exact]) -> Taylor<R> {
        let (t, n) = (variables::<R>(basis), self.linear.len());
        let linear = (0..n).map(|i| t[i].scale(&number(&self.linear[i])));
        let square = iproduct!(0..n, 0..n).map(|(i, j)| t[i].mul(&t[j], basis).scale(&number(&self.matrix[i][j])));
        let quartic =
            t[0].sub(&number::<R>(&peak[0]).into()).mul(&t[0], basis).mul(&t[n - 1], basis).mul(&t[n - 1], basis);
        let terms = linear.chain(square).chain([quartic.scale(&number(bend))]);
        terms.fold(number::<R>(level).neg().into(), |sum: Taylor<R>, term| sum.add(&term))
    }
}

/// Sums of signed squares: concave, indefinite and degenerate.
fn quadratics() -> impl Strategy<Value = Quadratic> {
    let vector = || proptest::array::uniform3(-5..=5i32);
    let squares = proptest::collection::vec((select(vec![-1, -1, -1, -1, 1]), vector()), 0..=4);
    let shifts = select(vec![0, 0, 0, 0, -30, 30, -990, -1060, 1010]);
    (1..=3usize, vector(), select(vec![1, 3, 50]), squares, shifts).prop_map(|(n, linear, divisor, squares, shift)| {
        let scaled = |value: i32, divisor: i32| Exact::from((value, divisor)) << shift;
        let entry = |i: usize, j: usize| squares.iter().map(|(sign, own)| sign * own[i] * own[j]).sum();
        Quadratic {
            linear: linear[..n].iter().map(|value| scaled(*value, divisor)).collect(),
            matrix: (0..n).map(|i| (0..n).map(|j| scaled(entry(i, j), 7)).collect()).collect(),
        }
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn what_reaches_zero_is_not_below_it(
        quadratic in quadratics(),
        bend in select(vec![0, 0, 0, 0, 1, -1]),
        order in 2..=5usize,
    ) {
        let (basis, peak) = (Basis::get(quadratic.linear.len(), order).unwrap(), quadratic.peak());
        let (level, bend) = (quadratic.at(&peak), quadratic.linear[0].clone() * bend);
        prop_assert!(!quadratic.model::<f64>(basis, &level, &bend, &peak).is_below_zero(basis));
        // Made at many bits, the model has no error to hide the rounding of the test.
        let fine = with_precision(FINE, || quadratic.model::<Big>(basis, &level, &bend, &peak));
        prop_assert!(!with_precision(53, || fine.is_below_zero(basis) || fine.bound(basis).is_negative()));
        prop_assert!(!with_precision(53, || fine.neg().bound(basis).is_positive()));
    }
}

#[test]
fn sieves_in_one_variable() {
    table(
        "state x in [0, 1]",
        &[
            ("x*(1 - x) <= 0.2501", "Tp2{-}", true),
            ("x*(1 - x) <= 0.2499", "Tp2{-}", false),
            ("x*(1 - x) <= 0.2499", "Tp2{0--}", false),
            ("x*(1 - x) <= 1/4 + 1e-30", "Tp2b128{0--}", true),
            ("x*(1 - x) <= 1/4 - 1e-30", "Tp2b128{0--}", false),
            ("x*(1 - x) <= 1", "Tp2b4097{-}", false),
            // The lower half comes first, and the open part is the child.
            ("x <= 1", "Tp1{0-+}(Rp)", true),
            ("x <= 1", "Tp1{0+-}(Rp)", false),
            ("x <= 1", "Tp1{0-+}", false),
            ("x <= 2", "Tp1{0--}(Rp)", false),
            ("x <= 0.9", "Tp1{0-+}(Rp)", false),
            ("x <= 0.9", "Tp1{0+-}(Rp)", false),
            ("x >= 0.1", "Tp1{0+-}(Rp)", false),
            // The child is the hull of all the open parts, with both its ends.
            ("(x - 1/2)^2 <= 1/4", "Tp2{00+-0-+}(Rp)", true),
            ("x^2 - x/2 <= 0.4", "Tp2{00+-0-+}(Rp)", false),
            ("x^2 - 3*x/2 <= -0.1", "Tp2{00+-0-+}(Rp)", false),
            ("x <= 2", "Tp1{0-+}(S0,0.51(Rp Rp))", true),
            ("x <= 2", "Tp1{0-+}(S0,0.49(Rp Rp))", false),
            // A sieve has to be whole, and to halve only the variables of a model.
            ("x <= 0.9", "Tp1{0-}", false),
            ("x <= 2", "Tp1{0-}", false),
            ("x <= 2", "Tp1{1--}", false),
            ("x <= 2", "Tp0{0--}", false),
        ],
    );
    let towards_one = |depth: usize| format!("Tp1b128{{{}+}}(Rp)", "0-".repeat(depth));
    table("state x in [0, 1]", &[("x <= 1", &towards_one(50), true), ("x <= 1", &towards_one(51), false)]);
}

#[test]
fn sieves_in_more_variables() {
    table(
        "state w in [0, 1]; state x in [0, 1]; state y in [2, 4]; state z in [1, inf); noise u ~ uniform(0, 1)",
        &[
            // The variables of the model are the bounded ones that the goal has.
            ("x + y <= 5", "Tp1{0-1-+}(Rp)", true),
            ("x + y <= 5", "Tp1{0-1+-}(Rp)", false),
            ("x + y <= 5", "Tp1{2-+}(Rp)", false),
            ("y - x <= 4", "Tp1{1-0+-}(Rp)", true),
            ("y - x <= 4", "Tp1{0-1+-}(Rp)", false),
            ("y - x <= 3.9", "Tp1{1-0+-}(Rp)", false),
            ("x + 1/z <= 2", "Tp1{0-+}(Rp)", true),
            ("x + 1/z <= 1.9", "Tp1{0-+}(Rp)", false),
            ("x + 1/z <= 3", "Tp1{1--}", false),
            // The peak is 1/3, at (2/3, 1/3).
            ("w - w^2 + w*x - x^2 <= 1/3 + 1e-9", "Tp2{-}", true),
            ("w - w^2 + w*x - x^2 <= 1/3 + 1e-9", "Tp2", false),
            ("w - w^2 + w*x - x^2 <= 1/3 - 1e-30", "Tp2{-}", false),
            ("w - w^2 + w*x - x^2 <= 1/3 - 1e-30", "Tp2b128{01--1--}", false),
            // The variable of an integral is not one of them.
            ("E[sin(x*u)] <= 0.46", "Tp8[.]{0-0--}", true),
            ("E[sin(x*u)] <= 0.4596", "Tp8[.]{0-0--}", false),
            ("E[sin(x*u)] <= 1", "Tp8[.]{1--}", false),
            ("E[sin(x*u)] <= 1", "Tp8{-}", false),
            // An arm is defined on a part of the cell alone.
            ("(if x > 1/2 then sqrt(x - 1/2) else 1 - x) <= 0.99", "Tp4{0--}", false),
            ("(if x > 1/2 then -sqrt(x - 1/2) - 9 else 1 - x) <= 0.99", "Tp4{00--0--}", false),
        ],
    );
}
