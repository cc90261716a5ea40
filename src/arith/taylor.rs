//! Taylor models: a polynomial with plain floating-point coefficients, and one rigorous error term.

use smallvec::{SmallVec, smallvec};

use super::function::{Jet, power_jet};
use super::{Basis, Function, Interval, Rational, Real};

type Coefficients<R> = SmallVec<[R; 10]>;

/// Encloses a function of variables in [−1, 1]. Wherever the function is defined, it lies in `range`, and within
/// `error` of the polynomial. Without coefficients, only `range` speaks.
#[derive(Clone, Debug)]
pub struct Taylor<R> {
    range: Interval<R>,
    polynomial: Coefficients<R>,
    error: R,
}

/// An upper bound on the sum of absolute values, and so on the polynomial.
fn size<R: Real>(coefficients: &[R]) -> R {
    coefficients.iter().fold(R::zero(), |sum, term| sum.add(&term.abs())).inflate()
}

/// A bound on the error of `roundings` roundings to nearest on each path to results whose terms have total `size`.
/// Lemma: that error is at most ((1 + u)ⁿ − 1)·size ≤ (n + 1)·u·size, since n < 2²⁰.
fn rounding<R: Real>(size: &R, roundings: usize) -> R {
    R::roundoff().mul(&R::exact(roundings as f64 + 1.0)).mul(size)
}

impl<R: Real> From<Interval<R>> for Taylor<R> {
    fn from(range: Interval<R>) -> Self {
        Self { range, polynomial: SmallVec::new(), error: R::zero() }
    }
}

impl<R: Real> Taylor<R> {
    /// The coordinate that runs over `range` as variable `dimension` runs over [−1, 1]. It is an affine function of
    /// that variable with exact coefficients, and may overshoot `range`, so only points inside `range` count.
    pub fn coordinate(basis: &Basis, dimension: usize, range: Interval<R>) -> Self {
        if basis.order == 0 || !range.is_bounded() {
            return range.into();
        }
        let (centre, radius) = range.ball();
        Self::affine(basis, dimension, centre, radius, range)
    }

    /// (1 + t)/2 for the variable t, which runs over [0, 1].
    pub fn fraction(basis: &Basis, dimension: usize) -> Self {
        let range = Interval::between(0.0, 1.0);
        if basis.order == 0 || dimension >= basis.dimensions {
            range.into()
        } else {
            Self::affine(basis, dimension, R::exact(0.5), R::exact(0.5), range)
        }
    }

    fn affine(basis: &Basis, dimension: usize, centre: R, slope: R, range: Interval<R>) -> Self {
        let mut polynomial: Coefficients<R> = smallvec![R::zero(); basis.lengths[dimension + 1]];
        (polynomial[0], polynomial[basis.lengths[dimension]]) = (centre, slope);
        Self { range, polynomial, error: R::zero() }
    }

    /// Keeps the polynomial only if it is finite and says more than the range alone.
    fn new(range: Interval<R>, polynomial: Coefficients<R>, error: R) -> Self {
        let error = error.inflate();
        let radius = size(&polynomial[1..]).add(&error).inflate();
        if !radius.is_finite() || !polynomial[0].is_finite() {
            return range.into();
        }
        let range = range.meet(&Interval::point(polynomial[0].clone()).add(&Interval::symmetric(radius)));
        if polynomial.len() == 1 || error.add(&error) > range.hi().sub(range.lo()) {
            return range.into();
        }
        Self { range, polynomial, error }
    }

    /// The polynomial and its error, for which a bare range gives its centre and radius.
    fn parts(&self) -> (std::borrow::Cow<'_, [R]>, R) {
        if self.polynomial.is_empty() {
            let (centre, radius) = self.range.ball();
            return (vec![centre].into(), radius);
        }
        (self.polynomial.as_slice().into(), self.error.clone())
    }

    pub fn range(&self) -> &Interval<R> {
        &self.range
    }

    /// How far the function may be from the model's best guess. For the search.
    pub fn uncertainty(&self) -> f64 {
        self.parts().1.to_f64()
    }

    /// The model's guess at the centre of the cell. For the search.
    pub fn guess(&self) -> f64 {
        self.parts().0[0].to_f64()
    }

    /// The size of the terms of degree `from` and up that hold a variable. For the search.
    pub fn influence(&self, basis: &Basis, dimension: usize, from: usize) -> f64 {
        let terms = self.polynomial.iter().zip(&basis.monomials);
        let terms = terms.filter(|(_, monomial)| monomial.degree >= from);
        terms.map(|(term, monomial)| term.to_f64().abs() * f64::from(monomial.powers[dimension])).sum()
    }

    /// Narrows the range by another enclosure of the same function.
    pub fn within(mut self, range: &Interval<R>) -> Self {
        self.range = self.range.meet(range);
        self
    }

    /// A sharper range. Lemma: a monomial with even powers lies in [0, 1] and any other in [−1, 1]; and on [−1, 1],
    /// a·t + b·t² is at most |a| + b if |a| + 2b ≥ 0, and at most a²/(4|b|) if b < 0.
    pub fn bound(&self, basis: &Basis) -> Interval<R> {
        if self.polynomial.is_empty() || basis.order < 2 {
            return self.range.clone();
        }
        let (mut above, mut below) = (self.error.clone(), self.error.clone());
        let mut quadratics: SmallVec<[[R; 2]; 4]> = smallvec![[R::zero(), R::zero()]; basis.dimensions];
        for (term, monomial) in self.polynomial.iter().zip(&basis.monomials).skip(1).filter(|(term, _)| !term.is_zero())
        {
            match monomial.last {
                Some((variable, 0)) if monomial.degree <= 2 => quadratics[variable][monomial.degree - 1] = term.clone(),
                _ if monomial.powers.iter().all(|power| power % 2 == 0) => {
                    (above, below) = (above.add(&term.larger(&R::zero())), below.sub(&term.smaller(&R::zero())));
                }
                _ => (above, below) = (above.add(&term.abs()), below.add(&term.abs())),
            }
        }
        let peak = |a: &R, b: R| {
            let (a, b) = (Interval::point(a.abs()), Interval::point(b));
            let is_rising = a.add(&b).add(&b).is_non_negative();
            let peak = if is_rising { a.add(&b) } else { a.square().div(&b.mul(&Interval::whole_number(-4))) };
            peak.hi().clone()
        };
        for [a, b] in quadratics.iter().filter(|[a, b]| !a.is_zero() || !b.is_zero()) {
            (above, below) = (above.add(&peak(a, b.clone())), below.add(&peak(a, b.neg())));
        }
        let spread = Interval::new(below.inflate().neg(), above.inflate());
        self.range.meet(&Interval::point(self.polynomial[0].clone()).add(&spread))
    }

    pub fn neg(&self) -> Self {
        let polynomial = self.polynomial.iter().map(R::neg).collect();
        Self { range: self.range.neg(), polynomial, error: self.error.clone() }
    }

    pub fn add(&self, other: &Self) -> Self {
        let range = self.range.add(&other.range);
        let (long, short) = if self.polynomial.len() >= other.polynomial.len() { (self, other) } else { (other, self) };
        if long.polynomial.is_empty() {
            return range.into();
        }
        let mut polynomial = long.polynomial.clone();
        let error = if short.polynomial.is_empty() {
            let (centre, radius) = short.range.ball();
            polynomial[0] = polynomial[0].add(&centre);
            radius.add(&rounding(&polynomial[0].abs(), 1))
        } else {
            polynomial.iter_mut().zip(&short.polynomial).for_each(|(sum, term)| *sum = sum.add(term));
            short.error.add(&rounding(&size(&polynomial), 1))
        };
        Self::new(range, polynomial, error.add(&long.error))
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub fn scale(&self, factor: &Interval<R>) -> Self {
        let range = self.range.mul(factor);
        if self.polynomial.is_empty() {
            return range.into();
        }
        let (centre, radius) = factor.ball();
        let polynomial: Coefficients<R> = self.polynomial.iter().map(|term| term.mul(&centre)).collect();
        let carried = self.error.mul(&centre.abs()).add(&radius.mul(&self.range.magnitude()));
        let error = carried.add(&rounding(&size(&polynomial), 1));
        Self::new(range, polynomial, error)
    }

    /// Lemma: with f = p + e and g = q + d, f·g − p·q = e·g + p·d, and |p| ≤ |f| + |e|.
    pub fn mul(&self, other: &Self, basis: &Basis) -> Self {
        if self.polynomial.is_empty() {
            return other.scale(&self.range);
        }
        if other.polynomial.is_empty() {
            return self.scale(&other.range);
        }
        let (polynomial, dropped) = product(basis, &self.polynomial, &other.polynomial);
        let own_size = self.range.magnitude().add(&self.error);
        let error = self.error.mul(&other.range.magnitude()).add(&own_size.mul(&other.error)).add(&dropped);
        Self::new(self.range.mul(&other.range), polynomial, error)
    }

    pub fn pow(&self, exponent: &Rational, basis: &Basis) -> Self {
        match exponent.to_i64() {
            _ if self.polynomial.is_empty() => self.range.pow(exponent).into(),
            Some(whole @ 1..=64) => self.whole_power(whole as u64, basis).within(&self.range.pow(exponent)),
            _ => self.compose(basis, |x| x.pow(exponent), |x, order| power_jet(x, exponent, order)),
        }
    }

    fn whole_power(&self, exponent: u64, basis: &Basis) -> Self {
        if exponent == 1 {
            return self.clone();
        }
        let half = self.whole_power(exponent / 2, basis);
        let even = half.mul(&half, basis).within(&half.range.square());
        if exponent.is_multiple_of(2) { even } else { even.mul(self, basis) }
    }

    pub fn apply(&self, function: Function, basis: &Basis) -> Self {
        self.compose(basis, |x| function.enclose(x), |x, order| function.jet(x, order))
    }

    /// Lemma (Taylor): φ(c + h) = Σ aₖ·hᵏ + φ⁽ⁿ⁺¹⁾(ξ)/(n + 1)!·hⁿ⁺¹, with ξ between c and c + h. Where φ⁽ⁿ⁺¹⁾ keeps its
    /// sign, that remainder is monotone on each side of c, and so is largest at an end.
    fn compose(
        &self,
        basis: &Basis,
        value: impl Fn(&Interval<R>) -> Interval<R>,
        jet: impl Fn(&Interval<R>, usize) -> Option<Jet<R>>,
    ) -> Self {
        let argument = self.bound(basis);
        let range = value(&argument);
        let Some(centre) = self.polynomial.first().cloned().map(Interval::point) else { return range.into() };
        let (order, reach) = (basis.order, argument.hull(&centre));
        let (Some(wide), Some(terms)) = (jet(&reach, order + 1), jet(&centre, order)) else { return range.into() };
        let offset = reach.sub(&centre);
        let mut remainder = wide[order + 1].mul(&offset.powi(order as u64 + 1)).magnitude();
        let keeps_sign = wide[order + 1].is_non_negative() || wide[order + 1].is_non_positive();
        if keeps_sign && remainder > range.magnitude().mul(&R::exact(1e-9)) {
            let miss = |end: &R| {
                let end = Interval::point(end.clone());
                let step = end.sub(&centre);
                value(&end)
                    .sub(&terms.iter().rev().fold(Interval::zero(), |sum, term| sum.mul(&step).add(term)))
                    .magnitude()
            };
            remainder = remainder.smaller(&miss(reach.lo()).larger(&miss(reach.hi())));
        }

        // Horner's scheme in h, which is within `self.error` of `step` and at most `stride` in size.
        let mut step = self.polynomial.clone();
        step[0] = R::zero();
        let stride = offset.magnitude();
        let (top, mut error) = terms[order].ball();
        let mut polynomial: Coefficients<R> = smallvec![top];
        for term in terms[..order].iter().rev() {
            let carried = error.mul(&stride).add(&size(&polynomial).mul(&self.error));
            let (next, dropped) = product(basis, &step, &polynomial);
            let (centre, radius) = term.ball();
            (polynomial, error) = (next, carried.add(&dropped).add(&radius).inflate());
            polynomial[0] = centre;
        }
        Self::new(range, polynomial, error.add(&remainder))
    }

    /// Encloses a function that equals one of the two at each point: it is within half their gap of their mean.
    pub fn either(&self, other: &Self, basis: &Basis) -> Self {
        let (range, half) = (self.bound(basis).hull(&other.bound(basis)), Interval::between(0.5, 0.5));
        if self.polynomial.is_empty() && other.polynomial.is_empty() {
            return range.into();
        }
        // The two are defined on different parts of the cell, so only their polynomials may be combined.
        let (left, right) = (self.unconstrained(), other.unconstrained());
        let gap = Interval::symmetric(left.sub(&right).bound(basis).magnitude());
        left.add(&right).add(&gap.into()).scale(&half).within(&range)
    }

    /// The same polynomial and error, with a range that holds on the whole cell.
    fn unconstrained(&self) -> Self {
        if self.polynomial.is_empty() {
            return self.clone();
        }
        Self::new(Interval::entire(), self.polynomial.clone(), self.error.clone())
    }

    /// The mean over the variable `dimension`, the last that the model has. The mean of tᵏ is 1/(k + 1) or 0.
    pub fn mean(&self, basis: &Basis, dimension: usize) -> Self {
        let Some(&length) = basis.lengths.get(dimension).filter(|length| self.polynomial.len() > **length) else {
            return self.clone();
        };
        let mut polynomial: Coefficients<R> = self.polynomial[..length].iter().cloned().collect();
        let weights: SmallVec<[(R, R); 10]> =
            (0..=basis.order / 2).map(|half| Interval::whole_number(2 * half as i64 + 1).recip().ball()).collect();
        let mut error = self.error.add(&rounding(&size(&self.polynomial), basis.order + 1));
        for (term, monomial) in self.polynomial.iter().zip(&basis.monomials).skip(length) {
            let Some((_, rest)) = monomial.last.filter(|(last, _)| *last == dimension) else {
                return self.range.clone().into();
            };
            if monomial.powers[dimension] % 2 == 0 {
                let (weight, radius) = &weights[usize::from(monomial.powers[dimension] / 2)];
                polynomial[rest] = polynomial[rest].add(&term.mul(weight));
                error = error.add(&term.abs().mul(radius));
            }
        }
        Self::new(self.range.clone(), polynomial, error)
    }
}

/// The product up to the order of the basis, and a bound on the terms dropped and on rounding.
fn product<R: Real>(basis: &Basis, left: &[R], right: &[R]) -> (Coefficients<R>, R) {
    // `tails[d]` sums the terms of `right` of degree d and up.
    let mut tails: SmallVec<[R; Basis::MAX_ORDER + 2]> = smallvec![R::zero(); basis.order + 2];
    for (term, monomial) in right.iter().zip(&basis.monomials) {
        tails[monomial.degree] = tails[monomial.degree].add(&term.abs());
    }
    for degree in (0..=basis.order).rev() {
        tails[degree] = tails[degree].add(&tails[degree + 1]);
    }
    let mut result: Coefficients<R> = smallvec![R::zero(); left.len().max(right.len())];
    let (sums, tails) = (result.as_mut_slice(), tails.as_slice());
    let (mut dropped, mut total, mut count) = (R::zero(), R::zero(), 0);
    for (term, monomial) in left.iter().zip(&basis.monomials).filter(|(term, _)| !term.is_zero()) {
        for &(j, k) in &monomial.products {
            let Some(partner) = right.get(usize::from(j)) else { break };
            sums[usize::from(k)] = sums[usize::from(k)].add(&term.mul(partner));
        }
        dropped = dropped.add(&term.abs().mul(&tails[basis.order + 1 - monomial.degree]));
        (total, count) = (total.add(&term.abs()), count + 1);
    }
    (result, dropped.add(&rounding(&total.mul(&tails[0]).inflate(), count + 1)))
}
