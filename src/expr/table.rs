//! Weighted rows of exact numbers: a discrete law, or a data set.

use std::hash::{Hash, Hasher};

use super::node::digest;
use super::{Expr, Var};
use crate::arith::{Enclosed, Interval, Range, Rational, Real};

/// Rows with one value for each variable, and a positive weight.
#[derive(Debug)]
pub struct Table {
    vars: Vec<Var>,
    rows: Vec<Vec<Rational>>,
    weights: Vec<Rational>,
    total: Rational,
    hulls: Vec<Range>,
    /// Row by row, the values and then the weight.
    enclosed: Enclosed,
    digest: u64,
}

impl Table {
    /// Rows of weight 0 are left out. No weight may be negative.
    pub fn new(vars: Vec<Var>, rows: impl IntoIterator<Item = (Vec<Rational>, Rational)>) -> Self {
        let (rows, weights): (Vec<_>, Vec<_>) = rows.into_iter().filter(|(_, weight)| !weight.is_zero()).unzip();
        assert!(rows.iter().all(|row| row.len() == vars.len()) && weights.iter().all(Rational::is_positive));
        let hull = |column: usize| {
            let values = || rows.iter().map(|row| &row[column]);
            values().min().zip(values().max()).map_or(Range::ENTIRE, |(lo, hi)| Range::closed(lo.clone(), hi.clone()))
        };
        Self {
            hulls: (0..vars.len()).map(hull).collect(),
            enclosed: rows.iter().zip(&weights).flat_map(|(row, weight)| row.iter().chain([weight])).collect(),
            total: weights.iter().cloned().sum(),
            digest: digest(&(&vars, &rows, &weights)),
            vars,
            rows,
            weights,
        }
    }

    pub fn vars(&self) -> &[Var] {
        &self.vars
    }

    pub fn rows(&self) -> &[Vec<Rational>] {
        &self.rows
    }

    pub fn weights(&self) -> &[Rational] {
        &self.weights
    }

    pub fn total_weight(&self) -> &Rational {
        &self.total
    }

    /// Each variable, with a range around its values.
    pub fn ranges(&self) -> impl Iterator<Item = (Var, Range)> + '_ {
        self.vars.iter().copied().zip(self.hulls.iter().cloned())
    }

    /// The substitution that picks a row.
    pub fn assignment(&self, row: usize) -> Vec<(Var, Expr)> {
        self.vars.iter().copied().zip(self.rows[row].iter().map(Expr::from)).collect()
    }

    /// A value of a row, or its weight for the column after the last.
    pub(super) fn enclose<R: Real>(&self, row: usize, column: usize) -> Interval<R> {
        self.enclosed.get(row * (self.vars.len() + 1) + column)
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.vars, &self.rows, &self.weights) == (&other.vars, &other.rows, &other.weights)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
