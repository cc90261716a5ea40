//! Tables of a function of one or two arguments: linear in each between the knots, and level beyond them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::node::digest;
use super::{Algebra, Expr, Op};
use crate::arith::{Enclosed, Interval, Range, Rational, Real};

/// A polynomial is fitted only to a part with at most this many stations.
const MAX_STATIONS: usize = 1500;

#[derive(Debug)]
pub struct Grid {
    /// The knots of each argument, strictly rising.
    knots: Vec<Vec<Rational>>,
    /// The value at each knot, with the last argument moving fastest.
    values: Vec<Rational>,
    /// The knots of each axis, and last the values.
    enclosed: Vec<Enclosed>,
    digest: u64,
}

/// A place on an axis, at this share of the way from a knot to the next.
#[derive(Clone)]
struct Station<R> {
    at: Interval<R>,
    knot: usize,
    share: f64,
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

    fn place(&self, row: usize, column: usize) -> usize {
        row * self.knots.get(1).map_or(1, Vec::len) + column
    }

    /// A knot of an axis, or a value for the list after the last axis.
    #[inline]
    fn number<R: Real>(&self, list: usize, index: usize) -> Interval<R> {
        self.enclosed[list].get(index)
    }

    /// Lemma: each value is a mean of the values at the corners of its piece.
    pub(super) fn range(&self, ranges: &[Range]) -> Range {
        let [rows, columns] = self.spans(ranges);
        let values = iproduct!(rows, columns).map(|(row, column)| &self.values[self.place(row, column)]);
        values.minmax().into_option().map_or(Range::ENTIRE, |(lo, hi)| Range::closed(lo.clone(), hi.clone()))
    }

    /// Places in rising order that reach across `range`, as far as the function is not level there, and include each
    /// knot between the first and the last. Pieces are divided so that there are at least `least`.
    fn stations<R: Real>(&self, axis: usize, range: Option<&Interval<R>>, least: usize) -> Vec<Station<R>> {
        let (Some(knots), Some(range)) = (self.knots.get(axis), range) else {
            return vec![Station { at: Interval::zero(), knot: 0, share: 0.0 }];
        };
        let (last, knot) = (knots.len() - 1, |index: usize| self.number::<R>(axis, index));
        let knots = &self.enclosed[axis];
        // Each end is checked against its own enclosure, so it does not matter how it was found.
        let (lo, hi) = (range.lo().to_f64(), range.hi().to_f64());
        let mut first = knots.partition_point(|knot| knot <= lo).saturating_sub(1);
        let mut end = knots.partition_point(|knot| knot < hi).min(last);
        while first > 0 && knot(first).hi() > range.lo() {
            first -= 1;
        }
        while end < last && knot(end).lo() < range.hi() {
            end += 1;
        }
        let station = |index: usize, share: f64| Station {
            at: if share == 0.0 { knot(index) } else { between(&knot(index), &knot(index + 1), share) },
            knot: index,
            share,
        };
        let share_of =
            |index: usize, at: f64| (at - knots.below(index)) / (knots.below(index + 1) - knots.below(index));
        let mut stations = Vec::new();
        for index in first..end {
            let from = Some(share_of(index, lo) - 1e-12).filter(|share| {
                index == first && (0.0..1.0).contains(share) && station(index, *share).at.hi() <= range.lo()
            });
            let to = Some(share_of(index, hi) + 1e-12).filter(|share| {
                index + 1 == end && (0.0..1.0).contains(share) && station(index, *share).at.lo() >= range.hi()
            });
            let (from, count) = (from.unwrap_or(0.0), least.div_ceil(end - first).max(1));
            stations.extend((0..count).map(|step| {
                station(index, from + (to.unwrap_or(1.0).max(from) - from) * (step as f64 / count as f64))
            }));
            stations.extend(
                (index + 1 == end).then(|| to.map_or_else(|| station(end, 0.0), |to| station(index, to.max(from)))),
            );
        }
        stations.extend((first >= end).then(|| station(first, 0.0)));
        // Beyond the knots, the function keeps its value.
        if first == 0 && stations[0].at.hi() > range.lo() && range.lo().is_finite() {
            stations.insert(0, Station { at: Interval::point(range.lo().smaller(knot(0).lo())), knot: 0, share: 0.0 });
        }
        if end == last && stations.last().is_some_and(|station| station.at.lo() < range.hi()) && range.hi().is_finite()
        {
            stations.push(Station { at: Interval::point(range.hi().larger(knot(last).hi())), knot: last, share: 0.0 });
        }
        stations
    }

    fn at<R: Real>(&self, row: &Station<R>, column: &Station<R>) -> Interval<R> {
        let along = |station: &Station<R>, value: &dyn Fn(usize) -> Interval<R>| match station.share == 0.0 {
            true => value(station.knot),
            false => between(&value(station.knot), &value(station.knot + 1), station.share),
        };
        if row.share == 0.0 && column.share == 0.0 {
            return self.number(self.knots.len(), self.place(row.knot, column.knot));
        }
        along(row, &|row| along(column, &|column| self.number(self.knots.len(), self.place(row, column))))
    }

    /// Encloses the function as a polynomial in its arguments, of this degree in each, plus an error.
    ///
    /// Lemma: between neighbouring stations the function is its own interpolant. A polynomial P differs from its
    /// interpolant there by at most Σ h²/8·max|∂²P| over the axes. So the function less P lies within that much of the
    /// hull of its values at the stations. P itself is a mere guess.
    pub(super) fn enclose<A: Algebra>(
        &self,
        algebra: &A,
        args: &[&A::Value],
        degree: usize,
        work: &mut u64,
    ) -> A::Value {
        let ranges = args.iter().map(|arg| algebra.range(arg)).collect_vec();
        let degree = if ranges.iter().all(Interval::is_bounded) { degree.min([6, 3][ranges.len() - 1]) } else { 0 };
        let [rows, columns] =
            [0, 1].map(|axis| self.stations(axis, ranges.get(axis), [3, 2][ranges.len() - 1] * degree));
        let values = iproduct!(&rows, &columns).map(|(row, column)| self.at(row, column)).collect_vec();
        let hull = values.iter().cloned().reduce(|hull, value| hull.hull(&value)).unwrap_or_else(Interval::entire);
        *work += 8 + values.len() as u64 / 4;
        if degree == 0 || values.len() > MAX_STATIONS || hull.lo() == hull.hi() {
            return hull.into();
        }
        let [first, second] = [&rows, &columns].map(|stations| Frame::new(stations, degree));
        let exact = |value: f64| Interval::<A::Real>::between(value, value);
        let by_row = values
            .chunks(columns.len())
            .map(|row| second.fit(&row.iter().map(|value| value.lo().to_f64()).collect_vec()))
            .collect_vec();
        // `terms[j][i]` multiplies sⁱ·tʲ.
        let terms = (0..by_row[0].len())
            .map(|j| first.fit(&by_row.iter().map(|row| row[j]).collect_vec()).into_iter().map(exact).collect_vec())
            .collect_vec();
        let miss = misses(&values, [&first.places, &second.places], &terms);
        let bend = iproduct!(0..terms.len(), 0..terms[0].len()).fold(Interval::zero(), |sum, (j, i)| {
            let curvature = |frame: &Frame<A::Real>, k: usize| {
                frame.widest.square().mul(&exact((k * k.saturating_sub(1)) as f64 / 8.0))
            };
            sum.add(&terms[j][i].abs().mul(&curvature(&first, i).add(&curvature(&second, j))))
        });
        let scaled = |frame: &Frame<A::Real>, arg: &A::Value| {
            algebra.scale(&algebra.add(arg, &exact(-frame.centre).into()), &exact(frame.factor))
        };
        let polynomial = |terms: Vec<A::Value>, at: &A::Value| {
            terms.into_iter().rev().reduce(|sum, term| algebra.add(&algebra.mul(&sum, at), &term))
        };
        let (s, t) = (scaled(&first, args[0]), scaled(&second, args[args.len() - 1]));
        let fitted = polynomial(
            terms.into_iter().filter_map(|terms| polynomial(terms.into_iter().map(Into::into).collect(), &s)).collect(),
            &t,
        );
        *work += algebra.cost() * (2 * degree.pow(ranges.len() as u32)) as u64;
        let is_framed = first.places.iter().chain(&second.places).all(|place| place.magnitude() <= A::Real::exact(1.0));
        let error = miss.add(&Interval::symmetric(bend.magnitude()));
        fitted
            .filter(|_| is_framed)
            .map_or(hull.clone().into(), |fitted| algebra.within(algebra.add(&fitted, &error.into()), &hull))
    }
}

/// Encloses each value less the polynomial at its place, for places in [−1, 1] and exact coefficients.
///
/// Lemma: with total degree at most n, moving a place by ε moves the polynomial by at most n·ε·Σ|c|, and Horner's
/// scheme with the subtraction rounds at most 2n + 5 times.
fn misses<R: Real>(values: &[Interval<R>], places: [&[Interval<R>]; 2], terms: &[Vec<Interval<R>>]) -> Interval<R> {
    let (mut lo, mut hi, mut largest) = (R::exact(f64::INFINITY), R::exact(f64::NEG_INFINITY), R::zero());
    for (s, row) in places[0].iter().zip(values.chunks(places[1].len())) {
        let in_t =
            terms.iter().map(|terms| terms.iter().rev().fold(R::zero(), |sum, term| sum.mul(s.lo()).add(term.lo())));
        let in_t: smallvec::SmallVec<[R; 4]> = in_t.collect();
        for (t, value) in places[1].iter().zip(row) {
            let fitted = in_t.iter().rev().fold(R::zero(), |sum, term| sum.mul(t.lo()).add(term));
            (lo, hi, largest) = (
                lo.smaller(&value.lo().sub(&fitted)),
                hi.larger(&value.hi().sub(&fitted)),
                largest.larger(&value.magnitude()),
            );
        }
    }
    let size = terms.iter().flatten().fold(largest, |sum, term| sum.add(&term.magnitude())).inflate();
    let blur = places.concat().iter().fold(R::roundoff(), |blur, place| blur.larger(&place.hi().sub(place.lo())));
    let slack = size.mul(&blur).inflate().mul(&R::exact(4.0 * (terms.len() + terms[0].len() + 2) as f64)).inflate();
    Interval::new(lo, hi).add(&Interval::symmetric(slack))
}

fn between<R: Real>(from: &Interval<R>, to: &Interval<R>, share: f64) -> Interval<R> {
    from.add(&to.sub(from).mul(&Interval::between(share, share)))
}

/// The stations of one axis, moved into [−1, 1] by s = (x − `centre`)·`factor`.
struct Frame<R> {
    centre: f64,
    factor: f64,
    places: Vec<Interval<R>>,
    /// Holds the largest gap between neighbours.
    widest: Interval<R>,
    degree: usize,
}

impl<R: Real> Frame<R> {
    fn new(stations: &[Station<R>], degree: usize) -> Self {
        let (lo, hi) = (stations[0].at.lo().to_f64(), stations[stations.len() - 1].at.hi().to_f64());
        let is_thin = hi - lo <= 1e-9 * lo.abs().max(hi.abs());
        let (centre, factor) = (lo.midpoint(hi), if is_thin { 0.0 } else { 1.999 / (hi - lo) });
        let place = |station: &Station<R>| {
            station.at.sub(&Interval::between(centre, centre)).mul(&Interval::between(factor, factor))
        };
        let places = stations.iter().map(place).collect_vec();
        let widest = places.iter().tuple_windows().fold(Interval::zero(), |widest, (a, b)| widest.max(&b.sub(a)));
        let is_straight = stations[0].knot == stations[stations.len() - 1].knot;
        Self {
            centre,
            factor,
            places,
            widest,
            degree: if is_thin {
                0
            } else if is_straight {
                1
            } else {
                degree
            },
        }
    }

    /// The coefficients of the polynomial that meets the broken line through these values at Chebyshev's points.
    fn fit(&self, values: &[f64]) -> Vec<f64> {
        let nodes = (0..=self.degree)
            .map(|k| (std::f64::consts::PI * (k as f64 + 0.5) / (self.degree + 1) as f64).cos())
            .collect_vec();
        let line = |s: &f64| {
            let next = self.places.partition_point(|place| place.lo().to_f64() < *s).min(values.len() - 1);
            let (a, b) = (self.places[next.saturating_sub(1)].lo().to_f64(), self.places[next].lo().to_f64());
            if b > a { values[next] + (values[next - 1] - values[next]) * (b - s) / (b - a) } else { values[next] }
        };
        let mut terms = nodes.iter().map(line).collect_vec();
        // Newton's divided differences, and then their expansion in powers.
        for (k, i) in (1..=self.degree).flat_map(|k| (k..=self.degree).rev().map(move |i| (k, i))) {
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - k]);
        }
        for (k, i) in (0..self.degree).rev().flat_map(|k| (k..self.degree).map(move |i| (k, i))) {
            terms[i] -= nodes[k] * terms[i + 1];
        }
        terms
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
