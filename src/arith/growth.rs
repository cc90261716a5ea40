//! Enclosures near infinity.

use super::term::Term;
use super::{Frontier, Function, Interval, Rational, Real};

/// Encloses a function of variables beyond a `Frontier` twice over: by an order of growth, and by a plain range.
#[derive(Clone, Debug)]
pub struct Growth<R> {
    term: Term<R>,
    range: Interval<R>,
}

impl<R: Real> From<Interval<R>> for Growth<R> {
    fn from(range: Interval<R>) -> Self {
        Self { term: range.clone().into(), range }
    }
}

impl<R: Real> Growth<R> {
    /// Lets each enclosure sharpen the other.
    fn new(term: Term<R>, range: Interval<R>, frontier: &Frontier<R>) -> Self {
        let term = term.with_sign_of(&range);
        let own = term.range(frontier);
        let range = range.meet(&own);
        if range.is_bounded() && !own.is_bounded() { range.into() } else { Self { term, range } }
    }

    /// The large variable with this place in the frontier.
    pub fn variable(index: usize, frontier: &Frontier<R>) -> Self {
        Self::new(Term::variable(index), Interval::entire(), frontier)
    }

    /// The function over its order of growth, which has the function's sign.
    pub fn coefficient(&self) -> &Interval<R> {
        self.term.coefficient()
    }

    /// Is the function bounded for each value of the large variables?
    pub fn is_finite(&self) -> bool {
        self.term.is_finite()
    }

    /// The coefficient times the size that its order of growth has at the frontier. For the search.
    pub fn at_frontier(&self, frontier: &Frontier<R>) -> Interval<R> {
        self.term.at_frontier(frontier)
    }

    pub fn range(&self) -> &Interval<R> {
        &self.range
    }

    pub fn within(self, range: &Interval<R>, frontier: &Frontier<R>) -> Self {
        Self::new(self.term, self.range.meet(range), frontier)
    }

    pub fn scale(&self, factor: &Interval<R>) -> Self {
        Self { term: self.term.scale(factor), range: self.range.mul(factor) }
    }

    pub fn abs(&self) -> Self {
        Self { term: self.term.abs(), range: self.range.abs() }
    }

    pub fn add(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.add(&other.term, frontier), self.range.add(&other.range), frontier)
    }

    pub fn mul(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.mul(&other.term, frontier), self.range.mul(&other.range), frontier)
    }

    pub fn max(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.max(&other.term, frontier), self.range.max(&other.range), frontier)
    }

    /// Encloses a function that equals one of the two at each point.
    pub fn either(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.either(&other.term, frontier), self.range.hull(&other.range), frontier)
    }

    pub fn pow(&self, exponent: &Rational, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.pow(exponent), self.range.pow(exponent), frontier)
    }

    pub fn apply(&self, function: Function, frontier: &Frontier<R>) -> Self {
        let range = function.enclose(&self.range);
        match self.term.apply(function, &self.range, frontier) {
            Some(term) => Self::new(term, range, frontier),
            None => range.into(),
        }
    }

    /// The integral over the last variable of the frontier, or the whole line unless it is shown finite.
    pub fn integral(&self, frontier: &Frontier<R>) -> Self {
        Self::new(self.term.integral(frontier), Interval::entire(), frontier)
    }

    /// Is the integral over the last variable of the frontier certainly infinite?
    pub fn diverges(&self, frontier: &Frontier<R>) -> bool {
        self.term.diverges(frontier)
    }
}
