//! A number with a small error. Its operations need no tests of sign, so they are faster than those of intervals.

use super::{Interval, Real};

/// A value within `radius` of `centre`. If either is not finite, nothing is known.
#[derive(Clone, Debug)]
pub(super) struct Ball<R> {
    pub centre: R,
    pub radius: R,
}

impl<R: Real> From<&Interval<R>> for Ball<R> {
    #[inline]
    fn from(interval: &Interval<R>) -> Self {
        let (centre, radius) = interval.ball();
        Self { centre, radius }
    }
}

impl<R: Real> Ball<R> {
    #[inline]
    pub fn exact(centre: R) -> Self {
        Self { centre, radius: R::zero() }
    }

    /// Lemma: a result that is rounded to nearest is off by at most `roundoff` times itself, plus underflow.
    #[inline]
    fn rounded(centre: R, carried: R) -> Self {
        Self { radius: centre.abs().mul_add(&R::roundoff(), &carried).inflate(), centre }
    }

    /// The radius is raised by as much as the rounding of an end can take back.
    #[inline]
    pub fn interval(&self) -> Interval<R> {
        let Self { centre, radius } = Self::rounded(self.centre.clone(), self.radius.clone());
        Interval::new(centre.sub(&radius), centre.add(&radius))
    }

    /// A bound on the absolute value.
    #[inline]
    pub fn magnitude(&self) -> R {
        self.centre.abs().add(&self.radius).inflate()
    }

    #[inline]
    pub fn neg(&self) -> Self {
        Self { centre: self.centre.neg(), radius: self.radius.clone() }
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        Self::rounded(self.centre.add(&other.centre), self.radius.add(&other.radius))
    }

    /// Lemma: (a + e)·(b + d) − a·b = a·d + e·(b + d).
    #[inline]
    pub fn mul_add(&self, factor: &Self, term: &Self) -> Self {
        let carried = self.centre.abs().mul_add(&factor.radius, &term.radius);
        let carried = self.radius.mul_add(&factor.centre.abs().add(&factor.radius), &carried);
        Self::rounded(self.centre.mul_add(&factor.centre, &term.centre), carried)
    }

    #[inline]
    pub fn mul(&self, factor: &Self) -> Self {
        self.mul_add(factor, &Self::exact(R::zero()))
    }

    /// The quotient by a small positive whole number.
    #[inline]
    pub fn over(&self, count: usize) -> Self {
        let count = R::exact(count as f64);
        Self::rounded(self.centre.div(&count), self.radius.div(&count))
    }
}
