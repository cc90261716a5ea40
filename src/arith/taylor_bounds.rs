//! What a Taylor model shows of its function: sharp bounds, on the whole cell and on its halves.

use smallvec::{SmallVec, smallvec};

use super::polynomial::{Coefficients, rounding, size};
use super::{Basis, Interval, Real, Taylor};

impl<R: Real> Taylor<R> {
    /// A range that is sharper than `range` for a polynomial of degree 2 or more.
    pub fn bound(&self, basis: &Basis) -> Interval<R> {
        if self.polynomial.len() <= basis.up_to(1) {
            return self.range.clone();
        }
        let [below, above] = basis.higher_spread(&self.polynomial);
        let reach =
            |higher: R, is_down| size(&basis.rise(&self.polynomial, is_down)).add(&higher).add(&self.error).inflate();
        let spread = Interval::new(reach(below, true).neg(), reach(above, false));
        self.range.meet(&Interval::point(self.polynomial[0].clone()).add(&spread))
    }

    /// Is the function below 0 throughout? This is all but exact for a concave quadratic, whatever its cross terms.
    ///
    /// Lemma: adding squares can only raise a polynomial. Which squares is a mere guess.
    pub fn is_below_zero(&self, basis: &Basis) -> bool {
        if self.range.is_negative() || self.polynomial.len() <= basis.up_to(1) {
            return self.range.is_negative();
        }
        let quadratic = &self.polynomial[..basis.up_to(2)];
        let slack = basis.higher_spread(&self.polynomial)[1].add(&self.error);
        let is_below = |quadratic: &[R], rise: &[R], slack: &R| size(rise).add(slack).inflate() < quadratic[0].neg();
        let rise = basis.rise(quadratic, false);
        // No square helps if the quadratic is too high even with its cross terms at their lowest.
        if is_below(quadratic, &rise, &slack)
            || rise[0].sub(&rise[1]).larger(&R::zero()).add(&slack) >= quadratic[0].neg()
        {
            return is_below(quadratic, &rise, &slack);
        }
        let (mut raised, mut total) = (quadratic.iter().cloned().collect::<Coefficients<R>>(), size(quadratic));
        for root in square_roots(basis, quadratic).chunks(basis.dimensions + 1) {
            let root: SmallVec<[R; 8]> = root.iter().map(|term| R::exact(*term)).collect();
            basis.add_product(&mut raised, [&root, &root], 2);
            total = size(&root).mul_add(&size(&root), &total);
        }
        // Each square adds at most two terms to a coefficient.
        total.inflate().is_finite()
            && is_below(
                &raised,
                &basis.rise(&raised, false),
                &slack.add(&rounding(&total.inflate(), 2 * basis.dimensions)),
            )
    }

    /// The models on the lower and on the upper half of a variable. Terms of the highest degrees join the error once
    /// they are small beside it.
    pub fn halves(&self, basis: &Basis, dimension: usize) -> [Self; 2] {
        if self.polynomial.is_empty() {
            return [self.clone(), self.clone()];
        }
        let (mut polynomial, mut error) = (self.polynomial.as_slice(), self.error.clone());
        let (lower, top) = polynomial.split_at(basis.of_degree(basis.degree(polynomial)).start);
        if basis.degree(polynomial) > 2 && size(top) < error.mul(&R::exact(1.0 / 32.0)) {
            (polynomial, error) = (lower, error.add(&size(top)));
        }
        let error = error.add(&rounding(&self.size(), basis.order + 2));
        basis.halves(polynomial, dimension).map(|half| Self::new(self.range.clone(), half, error.clone()))
    }

    /// A guess at the value in the centre of the cell, and how far the function may be from the polynomial. For the
    /// search.
    pub fn estimate(&self) -> (f64, f64) {
        let (guess, error) =
            self.polynomial.first().map_or_else(|| self.range.ball(), |c| (c.clone(), self.error.clone()));
        (guess.to_f64(), error.to_f64())
    }

    /// A guess at the largest value. For the search.
    pub fn peak(&self, basis: &Basis) -> f64 {
        let rise =
            if self.polynomial.len() > basis.up_to(1) { basis.rise(&self.polynomial, false)[0].to_f64() } else { 0.0 };
        self.estimate().0 + rise
    }

    /// The size of the terms of the highest order. For the search.
    pub fn blur(&self, basis: &Basis) -> f64 {
        self.polynomial.get(basis.of_degree(basis.order)).map_or(0.0, |top| size(top).to_f64())
    }

    /// For each variable, the size of the terms up to a degree, each times its power of that variable. For the search.
    pub fn influence(&self, basis: &Basis, degree: usize) -> SmallVec<[f64; 4]> {
        let terms = || self.polynomial.iter().zip(&basis.monomials[..basis.up_to(degree)]);
        let weighted =
            |variable: usize| terms().map(|(term, own)| term.to_f64().abs() * f64::from(own.powers[variable])).sum();
        (0..basis.dimensions).map(weighted).collect()
    }
}

/// The coefficients of affine functions, one after another, whose squares cancel the concave part of a quadratic, by
/// Cholesky's method. They vanish where that part peaks in the cell. Nothing rests on how they are found.
fn square_roots<R: Real>(basis: &Basis, quadratic: &[R]) -> SmallVec<[f64; 20]> {
    let (n, width) = (basis.dimensions, basis.dimensions + 1);
    // The quadratic is −v·Av for v = (t, 1), less a constant.
    let entry = |i: usize, j: usize| {
        -quadratic[if j == n { i + 1 } else { basis.quadratic(i, j) }].to_f64() * if i == j { 1.0 } else { 0.5 }
    };
    let mut numbers: SmallVec<[f64; 48]> = smallvec![0.0; (2 * n + 1) * width];
    let (matrix, rest) = numbers.split_at_mut(n * width);
    let (rows, peak) = rest.split_at_mut(n * width);
    for (i, row) in matrix.chunks_mut(width).enumerate() {
        row.iter_mut().enumerate().for_each(|(j, own)| *own = entry(i, j));
    }
    rows.copy_from_slice(matrix);
    for i in 0..n {
        let (row, later) = rows[i * width..].split_at_mut(width);
        // A small pivot would add more to the later variables than it takes away.
        let is_pivot =
            (i + 1..n).all(|j| row[j].abs() < 4.0 * row[i] || row[j] * row[j] <= row[i] * matrix[j * width + j]);
        let factor = if row[i] > 0.0 && is_pivot { row[i].sqrt().recip() } else { 0.0 };
        row.iter_mut().enumerate().for_each(|(j, own)| *own *= if j < i { 0.0 } else { factor });
        for (other, share) in later.chunks_mut(width).zip(&row[i + 1..]) {
            other.iter_mut().zip(&*row).for_each(|(other, own)| *other -= share * own);
        }
    }
    let dot = |row: &[f64], point: &[f64]| row.iter().zip(point).map(|(a, b)| a * b).sum::<f64>();
    peak[n] = 1.0;
    // Back substitution finds a peak inside the cell. One on its edge takes a few sweeps more.
    for system in [&*rows, matrix, matrix] {
        for (i, row) in system.chunks(width).enumerate().rev() {
            peak[i] = if row[i] > 0.0 {
                (peak[i] - dot(row, peak) / row[i]).clamp(-1.0, 1.0)
            } else {
                -dot(&matrix[i * width..][..width], peak).signum()
            };
        }
    }
    let mut roots = SmallVec::new();
    for row in rows.chunks(width).map(|row| &row[..n]).filter(|row| row.iter().any(|own| *own != 0.0)) {
        roots.push(-dot(row, peak));
        roots.extend_from_slice(row);
    }
    roots
}
