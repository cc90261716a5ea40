//! Lists of exact numbers that are enclosed again and again.

use super::{Interval, Rational, Real};

/// Exact numbers, each with the doubles around it.
#[derive(Debug)]
pub struct Enclosed(Vec<(Interval<f64>, Rational)>);

impl<'a> FromIterator<&'a Rational> for Enclosed {
    fn from_iter<I: IntoIterator<Item = &'a Rational>>(numbers: I) -> Self {
        Self(numbers.into_iter().map(|number| (f64::enclose(number), number.clone())).collect())
    }
}

impl Enclosed {
    #[inline]
    pub fn get<R: Real>(&self, index: usize) -> Interval<R> {
        let (doubles, exact) = &self.0[index];
        if R::IS_DOUBLE { Interval::between(*doubles.lo(), *doubles.hi()) } else { R::enclose(exact) }
    }

    /// A double at or just below a number.
    pub fn below(&self, index: usize) -> f64 {
        *self.0[index].0.lo()
    }

    /// How many of the first numbers pass a test of that double.
    pub fn partition_point(&self, test: impl Fn(f64) -> bool) -> usize {
        self.0.partition_point(|(doubles, _)| test(*doubles.lo()))
    }
}
