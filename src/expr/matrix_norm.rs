//! Operator norms: as formulas where there is one, and enclosed for any size.

use itertools::iproduct;

use super::{Expr, Op};
use crate::arith::{Interval, Rational, Real};

/// A norm on vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NormKind {
    L1,
    L2,
    Linf,
}

fn largest(values: impl Iterator<Item = Expr>) -> Expr {
    itertools::Itertools::tree_reduce(values, |a, b| a.max(&b)).unwrap_or_else(Expr::zero)
}

impl NormKind {
    pub(super) fn length(self, vector: &[Expr]) -> Expr {
        match self {
            Self::L1 => vector.iter().map(Expr::abs).sum(),
            Self::L2 => vector.iter().map(|entry| entry.powi(2)).sum::<Expr>().sqrt(),
            Self::Linf => largest(vector.iter().map(Expr::abs)),
        }
    }

    /// The largest column sum, the largest row sum, or for two dimensions the larger singular value.
    pub(super) fn formula(self, entries: &[Expr]) -> Option<Expr> {
        let size = entries.len().isqrt();
        let column = |j| Self::L1.length(&entries.iter().skip(j).step_by(size).cloned().collect::<Vec<_>>());
        match (self, entries) {
            (Self::L1, _) => Some(largest((0..size).map(column))),
            (Self::Linf, _) => Some(largest(entries.chunks(size).map(|row| Self::L1.length(row)))),
            (Self::L2, [a, b, c, d]) => {
                Some((self.length(&[a + d, b - c]) + self.length(&[a - d, b + c])) * Expr::fraction(1, 2))
            }
            _ => None,
        }
    }

    /// The norm of a 2 × 2 matrix in plain floating point. For the search.
    pub fn roughly(self, entries: &[f64]) -> f64 {
        match (self, entries) {
            (Self::L1, [a, b, c, d]) | (Self::Linf, [a, c, b, d]) => (a.abs() + c.abs()).max(b.abs() + d.abs()),
            (Self::L2, [a, b, c, d]) => {
                (((a + d).powi(2) + (b - c).powi(2)).sqrt() + ((a - d).powi(2) + (b + c).powi(2)).sqrt()) / 2.0
            }
            _ => f64::NAN,
        }
    }

    /// Encloses the norm of every matrix with these entries.
    pub(super) fn enclose<R: Real>(self, entries: &[Interval<R>]) -> Interval<R> {
        let size = entries.len().isqrt();
        let largest_sum = |place: &dyn Fn(usize, usize) -> usize| {
            let sum = |i| (0..size).fold(Interval::zero(), |sum, j| sum.add(&entries[place(i, j)].abs()));
            (0..size).fold(Interval::zero(), |largest, i| largest.max(&sum(i)))
        };
        let hypot = |a: Interval<R>, b: Interval<R>| a.square().add(&b.square()).pow(&Rational::new(1, 2));
        match (self, entries) {
            (Self::L1, _) => largest_sum(&|j, i| i * size + j),
            (Self::Linf, _) => largest_sum(&|i, j| i * size + j),
            (Self::L2, [a, b, c, d]) => {
                hypot(a.add(d), b.sub(c)).add(&hypot(a.sub(d), b.add(c))).mul(&Interval::between(0.5, 0.5))
            }
            // ‖M‖₂ is within ‖R‖₂ ≤ √(‖R‖₁·‖R‖∞) of the norm of the centre, for the matrix R of radii.
            _ => {
                let (centre, radii): (Vec<_>, Vec<_>) = entries
                    .iter()
                    .map(Interval::ball)
                    .map(|(c, r)| (Interval::point(c), Interval::symmetric(r)))
                    .unzip();
                let spread = Self::L1.enclose(&radii).mul(&Self::Linf.enclose(&radii)).pow(&Rational::new(1, 2));
                spectral(&centre)
                    .add(&Interval::symmetric(spread.hi().clone()))
                    .meet(&Interval::between(0.0, f64::INFINITY))
            }
        }
    }
}

/// Lemma: with G = MᵀM, for any v, s and L, vᵀGv/vᵀv ≤ ‖M‖² ≤ s + ‖sI − G − LLᵀ‖∞. The three are mere guesses.
fn spectral<R: Real>(entries: &[Interval<R>]) -> Interval<R> {
    let size = entries.len().isqrt();
    let places = || iproduct!(0..size, 0..size);
    let sum = |term: &dyn Fn(usize) -> Interval<R>| (0..size).fold(Interval::zero(), |sum, k| sum.add(&term(k)));
    let product =
        |a: &Interval<R>, b: &Interval<R>| if a.is_zero() || b.is_zero() { Interval::zero() } else { a.mul(b) };
    let gram: Vec<_> =
        places().map(|(i, j)| sum(&|k| product(&entries[k * size + i], &entries[k * size + j]))).collect();
    let (vector, shift, factor) = guess(&gram.iter().map(|entry| entry.hi().to_f64()).collect::<Vec<_>>());
    let exact = |value: f64| Interval::<R>::between(value, value);
    let image = sum(&|i| sum(&|j| gram[i * size + j].mul(&exact(vector[j]))).mul(&exact(vector[i])));
    let below = image.div(&sum(&|i| exact(vector[i]).square()));
    let residual = places().map(|(i, j)| {
        let fitted = sum(&|k| product(&exact(factor[i * size + k]), &exact(factor[j * size + k])));
        exact(if i == j { shift } else { 0.0 }).sub(&gram[i * size + j]).sub(&fitted)
    });
    let above = exact(shift).add(&NormKind::Linf.enclose(&residual.collect::<Vec<_>>()));
    Interval::new(below.lo().clone(), above.hi().clone()).pow(&Rational::new(1, 2))
}

/// A leading eigenvector of G, a number s just above its eigenvalue, and a Cholesky factor of sI − G.
fn guess(gram: &[f64]) -> (Vec<f64>, f64, Vec<f64>) {
    let size = gram.len().isqrt();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut power = gram.to_vec();
    for _ in 0..40 {
        let trace = power.iter().step_by(size + 1).sum::<f64>().max(f64::MIN_POSITIVE);
        power.iter_mut().for_each(|entry| *entry /= trace);
        power = iproduct!(power.chunks(size), power.chunks(size)).map(|(a, b)| dot(a, b)).collect();
    }
    let vector = power.chunks(size).max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).unwrap_or_default().to_vec();
    let image: Vec<_> = gram.chunks(size).map(|row| dot(row, &vector)).collect();
    let shift = (dot(&image, &vector) / dot(&vector, &vector)).max(0.0) * (1.0 + 1e-11);
    let mut factor = vec![0.0; gram.len()];
    for (i, j) in iproduct!(0..size, 0..size).filter(|(i, j)| j <= i) {
        let rest = if i == j { shift } else { 0.0 }
            - gram[i * size + j]
            - dot(&factor[i * size..][..j], &factor[j * size..][..j]);
        let pivot = factor[j * size + j];
        factor[i * size + j] = if i == j {
            rest.max(0.0).sqrt()
        } else if pivot > 0.0 {
            rest / pivot
        } else {
            0.0
        };
    }
    (vector, shift, factor)
}

/// The spectral norm of a matrix of fractions, if it is a short decimal s.
///
/// Lemma: it is s exactly when s²I − MᵀM is positive semidefinite and singular. Elimination shows both: no pivot is
/// negative, and some pivot is 0, with the rest of its row.
fn exact_spectral(entries: &[Expr]) -> Option<Rational> {
    let size = Some(entries.len().isqrt()).filter(|size| *size <= 64)?;
    let entries = entries
        .iter()
        .map(|entry| entry.as_number().filter(|value| value.bits() <= 128))
        .collect::<Option<Vec<_>>>()?;
    let gram = |i: usize, j: usize| entries.chunks(size).map(|row| row[i] * row[j]).sum::<Rational>();
    let gram: Vec<_> = iproduct!(0..size, 0..size).map(|(i, j)| gram(i, j)).collect();
    let millionths = guess(&gram.iter().map(Rational::to_f64).collect::<Vec<_>>()).1.sqrt() * 1e6;
    let norm = ((millionths - millionths.round()).abs() < 1e-4 && millionths < 1e12)
        .then(|| Rational::new(millionths.round() as i64, 1_000_000))?;
    let mut rest: Vec<_> = gram
        .iter()
        .enumerate()
        .map(|(place, entry)| if place % (size + 1) == 0 { &norm * &norm - entry } else { -entry })
        .collect();
    let mut is_singular = false;
    for k in 0..size {
        let (pivot, row) = (rest[k * size + k].clone(), rest[k * size..][..size].to_vec());
        if pivot.is_negative() || pivot.is_zero() && !row[k..].iter().all(Rational::is_zero) {
            return None;
        }
        is_singular |= pivot.is_zero();
        for (i, j) in iproduct!(k + 1..size, k + 1..size).filter(|(i, j)| !row[*i].is_zero() && !row[*j].is_zero()) {
            rest[i * size + j] = &rest[i * size + j] - &row[i] * &row[j] / &pivot;
        }
    }
    is_singular.then_some(norm)
}

impl Expr {
    /// Writes each small l1 or l∞ norm that holds any of these variables as a maximum of sums, whose kinks show.
    pub fn with_norms_as_maxima(&self, vars: &super::Vars) -> Self {
        self.rewrite(&|node, _| match node.op() {
            _ if !node.free().meets(vars) => Some(node.clone()),
            Op::Norm(kind @ (NormKind::L1 | NormKind::Linf)) if node.args().len() <= 25 => kind.formula(node.args()),
            _ => None,
        })
    }

    /// The operator norm of a square matrix, given row by row.
    pub fn operator_norm(kind: NormKind, entries: Vec<Self>) -> Self {
        let size = entries.len().isqrt();
        let nonzero: Vec<_> = (0..entries.len()).filter(|place| !entries[*place].is_zero()).collect();
        let is_scaled_permutation =
            [|place, size| place / size, |place, size| place % size].iter().all(|line: &fn(usize, usize) -> usize| {
                itertools::Itertools::all_unique(&mut nonzero.iter().map(|place| line(*place, size)))
            });
        if is_scaled_permutation {
            return largest(itertools::Itertools::unique(nonzero.iter().map(|place| entries[*place].abs())));
        }
        let formula = entries.iter().all(Self::is_constant).then(|| kind.formula(&entries)).flatten();
        formula
            .or_else(|| exact_spectral(&entries).filter(|_| kind == NormKind::L2).map(Self::from))
            .unwrap_or_else(|| Self::raw(Op::Norm(kind), entries))
    }
}
