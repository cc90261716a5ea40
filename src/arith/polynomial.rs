//! Polynomials with floating-point coefficients, in variables that run over [−1, 1].
//!
//! A polynomial has all the coefficients of its `Basis` up to some degree. Each operation rounds to nearest, and gives
//! a bound on what rounding and truncation cost. That bound still has to be inflated.

use smallvec::SmallVec;

use super::{Basis, Real};

/// This many coefficients need no allocation.
const INLINE: usize = 10;

pub(super) type Coefficients<R> = SmallVec<[R; INLINE]>;

#[inline]
pub(super) fn zeros<R: Real>(length: usize) -> Coefficients<R> {
    if length > INLINE {
        return Coefficients::from_vec(vec![R::zero(); length]);
    }
    Coefficients::from_buf_and_len(std::array::from_fn(|_| R::zero()), length)
}

/// The sum of absolute values, rounded to nearest. Once inflated, it bounds the polynomial.
#[inline]
pub(super) fn size<R: Real>(coefficients: &[R]) -> R {
    let (fours, rest) = coefficients.as_chunks::<4>();
    let mut sums = [R::zero(), R::zero(), R::zero(), R::zero()];
    for four in fours {
        sums = std::array::from_fn(|lane| sums[lane].add(&four[lane].abs()));
    }
    rest.iter().fold(sums[0].add(&sums[1]).add(&sums[2].add(&sums[3])), |sum, term| sum.add(&term.abs()))
}

/// A bound on the error of `roundings` roundings to nearest on each path to results whose terms have total `size`.
/// Lemma: that error is at most ((1 + u)ⁿ − 1)·size ≤ (n + 1)·u·size, since n < 2²⁶.
#[inline]
pub(super) fn rounding<R: Real>(size: &R, roundings: usize) -> R {
    R::roundoff().mul(&R::exact(roundings as f64 + 1.0)).mul(size)
}

impl Basis {
    #[inline]
    pub(super) fn degree<R>(&self, polynomial: &[R]) -> usize {
        self.monomials[polynomial.len() - 1].degree
    }

    /// Adds the product up to degree `order` to `sums`. Gives a bound on the terms dropped, and the number of
    /// roundings on a path. It is faster if `left` is the sparser.
    pub(super) fn add_product<R: Real>(&self, sums: &mut [R], [left, right]: [&[R]; 2], order: usize) -> (R, usize) {
        let (mut dropped, mut count) = (R::zero(), 0);
        // The terms of `right` that are too high for the present degree of `left`.
        let mut beyond = right.get(self.up_to(order)..).map_or(R::zero(), size);
        for degree in 0..=self.degree(left) {
            let kept = if degree > order { 0 } else { self.up_to(order - degree).min(right.len()) };
            let places = self.of_degree(degree);
            let mut own = R::zero();
            for (term, monomial) in left[places.clone()].iter().zip(&self.monomials[places]) {
                if term.is_zero() {
                    continue;
                }
                (own, count) = (own.add(&term.abs()), count + 1);
                for (partner, &place) in right[..kept].iter().zip(&monomial.products) {
                    let sum = &mut sums[usize::from(place)];
                    *sum = term.mul_add(partner, sum);
                }
            }
            dropped = own.mul_add(&beyond, &dropped);
            if let Some(next) = order.checked_sub(degree).and_then(|degree| right.get(self.of_degree(degree))) {
                beyond = beyond.add(&size(next));
            }
        }
        (dropped, count)
    }

    /// The one variable that a polynomial has, of several in the basis.
    fn only_variable<R: Real>(&self, polynomial: &[R]) -> Option<usize> {
        let mut used = polynomial
            .iter()
            .zip(&self.monomials)
            .skip(1)
            .filter(|(term, _)| !term.is_zero())
            .map(|(_, own)| own)
            .peekable();
        let variable = used.peek().filter(|_| self.dimensions > 1)?.last;
        used.all(|own| usize::from(own.powers[variable]) == own.degree).then_some(variable)
    }

    /// Σ termsₖ·sᵏ for a polynomial s without a constant term, and its error at the points where |s| ≤ 1.
    pub(super) fn substitute<R: Real>(&self, terms: &[R], s: &[R]) -> (Coefficients<R>, R) {
        let own_size = size(s).inflate().larger(&R::exact(1.0));
        let mut polynomial = zeros::<R>(self.size());
        if self.degree(s) == 1 {
            // The multinomial theorem. The coefficients of degree k add up to at most |termsₖ|·`own_size`ᵏ, and one
            // more rounding pays for underflow in the powers.
            let powers = polynomial.as_mut_slice();
            powers[0] = R::exact(1.0);
            for (place, monomial) in self.monomials.iter().enumerate().skip(1) {
                powers[place] = powers[monomial.parent].mul(&s[monomial.last + 1]);
            }
            for (power, monomial) in powers.iter_mut().zip(&self.monomials) {
                *power = power.mul(&R::exact(monomial.multinomial)).mul(&terms[monomial.degree]);
            }
            let higher =
                terms[1..].iter().rev().fold(R::zero(), |sum, term| sum.add(&term.abs()).mul(&own_size).inflate());
            return (polynomial, rounding(&higher, self.order + 2));
        }
        // A polynomial in one of the variables is worked on in the basis of that alone.
        if let Some(variable) = self.only_variable(s)
            && let Some(line) = Self::get(1, self.order)
        {
            let own: Coefficients<R> =
                self.strand(0, variable).map_while(|place| s.get(usize::from(place)).cloned()).collect();
            let (result, error) = line.substitute(terms, &own);
            self.strand(0, variable).zip(result).for_each(|(place, term)| polynomial[usize::from(place)] = term);
            return (polynomial, error);
        }
        // Horner's scheme. What is still to be multiplied by sᵏ is needed only up to the order less k.
        let (mut next, mut error, mut majorant) = (polynomial.clone(), R::zero(), terms[self.order].abs());
        polynomial[0] = terms[self.order].clone();
        for (degree, term) in (1..).zip(terms[..self.order].iter().rev()) {
            let sums = &mut next[..self.up_to(degree)];
            sums.fill(R::zero());
            let (dropped, count) = self.add_product(sums, [s, &polynomial[..self.up_to(degree - 1)]], degree);
            majorant = majorant.mul(&own_size).inflate();
            error = error.add(&dropped).add(&rounding(&majorant, count));
            (sums[0], majorant) = (term.clone(), majorant.add(&term.abs()));
            std::mem::swap(&mut polynomial, &mut next);
        }
        (polynomial, error)
    }

    /// Bounds on the terms of degree 1 and 2, or on minus them if `is_down`, to be inflated: first on those in one
    /// variable, and then on the cross terms.
    ///
    /// Lemma: on [−1, 1], a·t + b·t² is at most |a| + b if |a| + 2b ≥ 0, and at most a²/(4|b|) if b < 0.
    #[inline]
    pub(super) fn rise<R: Real>(&self, polynomial: &[R], is_down: bool) -> [R; 2] {
        let (linear, mut rest) = polynomial[1..].split_at(self.dimensions);
        let (mut peaks, mut crosses) = (R::zero(), R::zero());
        // Each square comes just before the products of its variable with the later ones.
        for (later, a) in (0..self.dimensions).rev().zip(linear) {
            let (a, b) = (a.abs(), if is_down { rest[0].neg() } else { rest[0].clone() });
            let peak = if a >= b.add(&b).neg() { a.add(&b) } else { a.div(&b.neg()).mul(&R::exact(0.25)).mul(&a) };
            (peaks, crosses) =
                (peaks.add(&peak), rest[1..=later].iter().fold(crosses, |sum, cross| sum.add(&cross.abs())));
            rest = &rest[later + 1..];
        }
        [peaks, crosses]
    }

    /// Bounds on minus the terms of degree 3 and up, and on those terms, to be inflated.
    ///
    /// Lemma: a monomial with even powers lies in [0, 1], and any other in [−1, 1].
    #[inline]
    pub(super) fn higher_spread<R: Real>(&self, polynomial: &[R]) -> [R; 2] {
        let (mut below, mut above, first) = (R::zero(), R::zero(), self.up_to(2));
        for (term, least) in polynomial[first..].iter().zip(&self.least_values[first..]) {
            let other = term.mul(&R::exact(*least));
            (below, above) = (below.sub(&term.smaller(&other)), above.add(&term.larger(&other)));
        }
        [below, above]
    }

    /// The polynomial on the lower and on the upper half of a variable, stretched to [−1, 1] again. Each has at most
    /// order + 2 roundings on a path, and as the weights of a monomial add up to 1, its terms have the same size.
    pub(super) fn halves<R: Real>(&self, polynomial: &[R], variable: usize) -> [Coefficients<R>; 2] {
        let [mut even, mut odd] = [zeros::<R>(polynomial.len()), zeros(polynomial.len())];
        let parts = [even.as_mut_slice(), odd.as_mut_slice()];
        for share in self.halving(variable) {
            let Some(term) = polynomial.get(usize::from(share.from)) else { break };
            let sum = &mut parts[usize::from(share.is_odd)][usize::from(share.to)];
            *sum = term.mul_add(&R::exact(share.weight), sum);
        }
        for (even, odd) in even.iter_mut().zip(odd.iter_mut()) {
            (*even, *odd) = (even.sub(odd), even.add(odd));
        }
        [even, odd]
    }

    /// The mean over one variable, with at most order + 1 roundings on a path. The mean of tᵏ is 1/(k + 1) or 0.
    pub(super) fn mean<R: Real>(&self, polynomial: &[R], variable: usize) -> Coefficients<R> {
        let mut means = zeros::<R>(polynomial.len());
        let sums = means.as_mut_slice();
        for &(from, to, count) in self.averaging(variable) {
            let Some(term) = polynomial.get(from) else { break };
            sums[to] = sums[to].add(&term.div(&R::exact(count)));
        }
        means
    }
}
