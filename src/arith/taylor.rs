//! Taylor models: a polynomial with plain floating-point coefficients, and one rigorous error term.

use smallvec::SmallVec;

use super::ball::Ball;
use super::jet::{Site, Smooth};
use super::polynomial::{Coefficients, rounding, size, zeros};
use super::{Basis, Function, Interval, Rational, Real};

/// Encloses a function of variables in [−1, 1]. Wherever the function is defined, it lies in `range`, and within
/// `error` of the polynomial. Without coefficients, only `range` speaks.
#[derive(Clone, Debug)]
pub struct Taylor<R> {
    pub(super) range: Interval<R>,
    pub(super) polynomial: Coefficients<R>,
    pub(super) error: R,
    /// Bounds the sum of the absolute coefficients, but for the constant term.
    variation: R,
}

impl<R: Real> From<Interval<R>> for Taylor<R> {
    #[inline]
    fn from(range: Interval<R>) -> Self {
        Self { range, polynomial: SmallVec::new(), error: R::zero(), variation: R::zero() }
    }
}

impl<R: Real> Taylor<R> {
    /// The coordinate that runs evenly from one end to the other as variable `dimension` runs from −1 to 1.
    pub fn coordinate(basis: &Basis, dimension: usize, [lo, hi]: [Interval<R>; 2]) -> Self {
        let range = lo.hull(&hi);
        if basis.order == 0 || dimension >= basis.dimensions {
            return range.into();
        }
        let (lo, hi) = (Ball::from(&lo), Ball::from(&hi));
        let (centre, slope) = (hi.add(&lo).over(2), hi.add(&lo.neg()).over(2));
        let mut polynomial = zeros(basis.up_to(1));
        (polynomial[0], polynomial[dimension + 1]) = (centre.centre, slope.centre);
        Self::new(range, polynomial, centre.radius.add(&slope.radius))
    }

    /// Inflates the error, and keeps the polynomial only if it is finite and says more than the range alone.
    #[inline]
    pub(super) fn new(range: Interval<R>, polynomial: Coefficients<R>, error: R) -> Self {
        let (error, variation) = (error.inflate(), size(&polynomial[1..]).inflate());
        let ball = Ball { centre: polynomial[0].clone(), radius: variation.add(&error) };
        if !ball.magnitude().is_finite() {
            return range.into();
        }
        let range = range.meet(&ball.interval());
        if polynomial.len() == 1 || error.add(&error) > range.hi().sub(range.lo()) {
            return range.into();
        }
        Self { range, polynomial, error, variation }
    }

    /// Bounds the sum of the absolute coefficients, once inflated. There has to be a polynomial.
    #[inline]
    pub(super) fn size(&self) -> R {
        self.polynomial[0].abs().add(&self.variation)
    }

    pub fn range(&self) -> &Interval<R> {
        &self.range
    }

    /// Is it a range alone?
    pub fn is_flat(&self) -> bool {
        self.polynomial.is_empty()
    }

    /// Narrows the range by another enclosure of the same function.
    pub fn within(mut self, range: &Interval<R>) -> Self {
        self.range = self.range.meet(range);
        self
    }

    pub fn neg(&self) -> Self {
        let polynomial = self.polynomial.iter().map(R::neg).collect();
        Self { range: self.range.neg(), polynomial, error: self.error.clone(), variation: self.variation.clone() }
    }

    /// A constant plus multiples of models. The polynomials are added first, so that they cancel even if another term
    /// is unbounded.
    ///
    /// Lemma: with f = p + e and a weight c + d, the multiple is c·p + c·e + d·f.
    pub fn combination<'a>(constant: Interval<R>, terms: impl Iterator<Item = (&'a Self, Interval<R>)>) -> Self {
        let (mut rest, mut range, mut polynomial) = (constant, Interval::zero(), Coefficients::new());
        let (mut error, mut total, mut count) = (R::zero(), R::zero(), 0);
        for (term, weight) in terms {
            let part = if weight == Interval::one() { term.range.clone() } else { term.range.mul(&weight) };
            if term.polynomial.is_empty() || !weight.is_bounded() {
                rest = rest.add(&part);
                continue;
            }
            let (centre, radius) = weight.ball();
            if polynomial.len() < term.polynomial.len() {
                let mut longer = zeros(term.polynomial.len());
                longer[..polynomial.len()].swap_with_slice(&mut polynomial);
                polynomial = longer;
            }
            for (sum, own) in polynomial.iter_mut().zip(term.polynomial.as_slice()) {
                *sum = own.mul_add(&centre, sum);
            }
            error = term.error.mul_add(&centre.abs(), &radius.mul_add(&term.range.magnitude(), &error)).inflate();
            (total, count) = (term.size().mul_add(&centre.abs(), &total).inflate(), count + 1);
            range = if count == 1 { part } else { range.add(&part) };
        }
        if count == 0 {
            return rest.into();
        }
        let sum = Self::new(range, polynomial, error.add(&rounding(&total, count)));
        if rest.is_zero() { sum } else { sum.shifted(&rest) }
    }

    fn shifted(mut self, shift: &Interval<R>) -> Self {
        self.range = self.range.add(shift);
        let Some(constant) = self.polynomial.first_mut() else { return self };
        let (centre, radius) = shift.ball();
        *constant = constant.add(&centre);
        self.error = self.error.add(&radius).add(&rounding(&constant.abs(), 1)).inflate();
        if self.error.is_finite() { self } else { self.range.into() }
    }

    pub fn add(&self, other: &Self) -> Self {
        Self::combination(Interval::zero(), [(self, Interval::one()), (other, Interval::one())].into_iter())
    }

    pub fn sub(&self, other: &Self) -> Self {
        Self::combination(Interval::zero(), [(self, Interval::one()), (other, Interval::one().neg())].into_iter())
    }

    pub fn scale(&self, factor: &Interval<R>) -> Self {
        Self::combination(Interval::zero(), [(self, factor.clone())].into_iter())
    }

    /// Lemma: with f = p + e and g = q + d, f·g − p·q = e·g + p·d, and |p| ≤ |f| + |e|.
    pub fn mul(&self, other: &Self, basis: &Basis) -> Self {
        let (left, right) = (self.polynomial.as_slice(), other.polynomial.as_slice());
        if left.is_empty() {
            return other.scale(&self.range);
        }
        if right.is_empty() {
            return self.scale(&other.range);
        }
        let cost = |outer: &[R], inner: &[R]| outer.iter().filter(|term| !term.is_zero()).count() * inner.len();
        let factors = if cost(left, right) <= cost(right, left) { [left, right] } else { [right, left] };
        let mut polynomial = zeros(basis.up_to(basis.degree(left) + basis.degree(right)));
        let (dropped, roundings) = basis.add_product(&mut polynomial, factors, basis.order);
        let own_size = self.range.magnitude().add(&self.error);
        let carried = self.error.mul_add(&other.range.magnitude(), &own_size.mul_add(&other.error, &dropped));
        let error = carried.add(&rounding(&self.size().mul(&other.size()).inflate(), roundings));
        Self::new(self.range.mul(&other.range), polynomial, error)
    }

    pub fn pow(&self, exponent: &Rational, basis: &Basis) -> Self {
        match exponent.to_i64() {
            _ if self.polynomial.is_empty() => self.range.pow(exponent).into(),
            Some(whole @ 1..=64) => self.whole_power(whole as u64, basis),
            _ => self.compose(Smooth::Power(exponent), basis),
        }
    }

    fn whole_power(&self, exponent: u64, basis: &Basis) -> Self {
        let power = match exponent {
            1 => return self.clone(),
            2 => self.mul(self, basis),
            _ if exponent.is_multiple_of(2) => self.whole_power(exponent / 2, basis).whole_power(2, basis),
            _ => self.whole_power(exponent - 1, basis).mul(self, basis),
        };
        power.within(&self.range.powi(exponent))
    }

    pub fn apply(&self, function: Function, basis: &Basis) -> Self {
        self.compose(Smooth::Apply(function), basis)
    }

    /// The function is c + s/`scale`, where both s and its polynomial are at most 1 in size.
    ///
    /// Lemma: between two such values, Σ bₖ·sᵏ changes by at most Σ k·|bₖ| times their distance.
    fn compose(&self, function: Smooth, basis: &Basis) -> Self {
        let argument = self.bound(basis);
        let Some(centre) = self.polynomial.first() else { return function.enclose(&argument).into() };
        let offset = argument.sub(&Interval::point(centre.clone())).magnitude();
        let blur = rounding(&self.variation, 1);
        let stride = self.variation.smaller(&offset.add(&self.error)).add(&blur).larger(&offset).inflate();
        let scale = R::exact(1.0).div(&stride);
        let (range, jet) = function.expand(&Site { centre, scale: &scale, argument: &argument, order: basis.order });
        let Some(jet) = jet.filter(|jet| jet.remainder.add(&jet.remainder) <= range.hi().sub(range.lo())) else {
            return range.into();
        };
        let mut s: Coefficients<R> = self.polynomial.iter().map(|term| term.mul(&scale)).collect();
        s[0] = R::zero();
        let distance = self.error.add(&blur).mul(&scale).inflate();
        let (mut steepness, mut error) = (R::zero(), jet.remainder);
        for (k, term) in jet.terms.iter().enumerate() {
            (steepness, error) = (term.centre.abs().mul_add(&R::exact(k as f64), &steepness), error.add(&term.radius));
        }
        let terms: SmallVec<[R; Basis::MAX_ORDER + 1]> = jet.terms.iter().map(|term| term.centre.clone()).collect();
        let (polynomial, lost) = basis.substitute(&terms, &s);
        Self::new(range, polynomial, steepness.mul_add(&distance, &error.add(&lost)))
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
    pub fn unconstrained(&self) -> Self {
        if self.polynomial.is_empty() {
            return self.clone();
        }
        Self::new(Interval::entire(), self.polynomial.clone(), self.error.clone())
    }

    /// The mean over the variable `dimension`.
    pub fn mean(&self, basis: &Basis, dimension: usize) -> Self {
        if self.polynomial.is_empty() || dimension >= basis.dimensions {
            return self.clone();
        }
        let error = self.error.add(&rounding(&self.size(), basis.order + 1));
        Self::new(self.range.clone(), basis.mean(&self.polynomial, dimension), error)
    }

    /// The model over `fewer`, a basis of the same order in the first few variables. The others join the error.
    pub fn restricted(self, basis: &Basis, fewer: &Basis) -> Self {
        if self.polynomial.is_empty() || fewer.dimensions == basis.dimensions {
            return self;
        }
        let (mut polynomial, mut error) = (Coefficients::new(), self.error);
        for (term, monomial) in self.polynomial.into_iter().zip(&basis.monomials) {
            if monomial.degree == 0 || monomial.last < fewer.dimensions {
                polynomial.push(term);
            } else {
                error = error.add(&term.abs());
            }
        }
        Self::new(self.range, polynomial, error)
    }
}
