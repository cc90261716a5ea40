//! Tables of a function of one or two arguments: linear in each between the knots, and level beyond them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::node::digest;
use super::{Algebra, Expr, Op};
use crate::arith::{Enclosed, Interval, Range, Rational, Real};

#[derive(Debug)]
pub struct Grid {
    /// The knots of each argument, strictly rising.
    knots: Vec<Vec<Rational>>,
    /// The value at each knot, with the last argument moving fastest.
    values: Vec<Rational>,
    /// The knots of each axis, and last the values.
    pub(super) enclosed: Vec<Enclosed>,
    digest: u64,
}

impl Grid {
    /// Needs one or two axes, each with at least two rising knots, and a value for each combination.
    pub fn new(knots: Vec<Vec<Rational>>, values: Vec<Rational>) -> Option<Self> {
        let is_axis = |axis: &Vec<Rational>| axis.len() >= 2 && axis.is_sorted_by(|a, b| a < b);
        let is_whole = (1..=2).contains(&knots.len())
            && knots.iter().all(is_axis)
            && values.len() == knots.iter().map(Vec::len).product::<usize>();
        is_whole.then(|| Self {
            digest: digest(&(&knots, &values)),
            enclosed: knots.iter().chain([&values]).map(Enclosed::from_iter).collect(),
            knots,
            values,
        })
    }

    pub fn knots(&self) -> &[Vec<Rational>] {
        &self.knots
    }

    pub fn values(&self) -> &[Rational] {
        &self.values
    }

    /// The function of these arguments.
    pub fn of(self: &Arc<Self>, args: Vec<Expr>) -> Expr {
        if args.len() != self.knots.len() {
            return Expr::undefined();
        }
        let Some(point) = args.iter().map(Expr::as_number).collect::<Option<Vec<_>>>() else {
            return Expr::raw(Op::Grid(self.clone()), args);
        };
        let shares = |axis: usize| {
            let Some(knots) = self.knots.get(axis) else { return vec![(0, Rational::ONE)] };
            let first = knots.partition_point(|knot| knot <= point[axis]).clamp(1, knots.len() - 1) - 1;
            let share = ((point[axis] - &knots[first]) / (&knots[first + 1] - &knots[first]))
                .clamp(Rational::ZERO, Rational::ONE);
            vec![(first, Rational::ONE - &share), (first + 1, share)]
        };
        iproduct!(shares(0), shares(1))
            .map(|((row, a), (column, b))| a * b * &self.values[self.place(row, column)])
            .sum::<Rational>()
            .into()
    }

    /// The sum of the values, each times the weight of its row and that of its column.
    pub fn blend(self: &Arc<Self>, weights: Vec<Expr>) -> Expr {
        Expr::raw(Op::Blend(self.clone()), weights)
    }

    pub(super) fn enclose_blend<A: Algebra>(&self, algebra: &A, weights: &[&A::Value], work: &mut u64) -> A::Value {
        let counted =
            |weights: &[&A::Value]| weights.iter().positions(|weight| !algebra.range(weight).is_zero()).collect_vec();
        let (rows, columns) = weights.split_at(self.knots[0].len().min(weights.len()));
        let (used_rows, used_columns) = (counted(rows), counted(columns));
        *work += algebra.cost() * (used_rows.len() * used_columns.len()) as u64;
        let total = |terms: &mut dyn Iterator<Item = A::Value>| {
            terms.fold(Interval::zero().into(), |sum, term| algebra.add(&sum, &term))
        };
        total(&mut used_rows.iter().map(|&row| {
            let values = used_columns
                .iter()
                .map(|&column| (column, self.number::<A::Real>(self.knots.len(), self.place(row, column))));
            let mut terms = values
                .filter(|(_, value)| !value.is_zero())
                .map(|(column, value)| algebra.scale(columns[column], &value));
            algebra.mul(rows[row], &total(&mut terms))
        }))
    }

    /// The first and last knot of the pieces that a range meets, on each axis. A lone axis gets a second of one knot.
    fn spans(&self, ranges: &[Range]) -> [std::ops::RangeInclusive<usize>; 2] {
        std::array::from_fn(|axis| {
            let Some((knots, range)) = self.knots.get(axis).zip(ranges.get(axis)) else { return 0..=0 };
            let first = range.lower().map_or(0, |lo| knots.partition_point(|knot| knot <= lo).saturating_sub(1));
            first
                ..=range
                    .upper()
                    .map_or(knots.len(), |hi| knots.partition_point(|knot| knot < hi))
                    .clamp(first, knots.len() - 1)
        })
    }

    pub(super) fn place(&self, row: usize, column: usize) -> usize {
        row * self.knots.get(1).map_or(1, Vec::len) + column
    }

    /// A knot of an axis, or a value for the list after the last axis.
    #[inline]
    pub(super) fn number<R: Real>(&self, list: usize, index: usize) -> Interval<R> {
        self.enclosed[list].get(index)
    }

    /// Lemma: each value is a mean of the values at the corners of its piece.
    pub(super) fn range(&self, ranges: &[Range]) -> Range {
        let [rows, columns] = self.spans(ranges);
        let values = iproduct!(rows, columns).map(|(row, column)| &self.values[self.place(row, column)]);
        values.minmax().into_option().map_or(Range::ENTIRE, |(lo, hi)| Range::closed(lo.clone(), hi.clone()))
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (&self.knots, &self.values) == (&other.knots, &other.values)
    }
}

impl Eq for Grid {}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
