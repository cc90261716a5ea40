//! Enclosing a table: as a polynomial that is fitted to it, plus an error.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};
use smallvec::{SmallVec, smallvec};

use super::{Algebra, Grid};
use crate::arith::{Interval, Real};

/// A polynomial is fitted only to a part with at most this many stations.
const MAX_STATIONS: usize = 1500;
const MAX_DEGREE: usize = 6;

/// The coefficients of a polynomial in one variable.
type Terms = SmallVec<[f64; MAX_DEGREE + 1]>;

/// A place on an axis, at this share of the way from a knot to the next.
#[derive(Clone)]
struct Station<R> {
    at: Interval<R>,
    knot: usize,
    share: f64,
}

impl Grid {
    /// Places in rising order that reach across `range`, as far as the function is not level there, and include each
    /// knot between the first and the last. Pieces are divided so that there are at least `least`.
    fn stations<R: Real>(&self, axis: usize, range: Option<&Interval<R>>, least: usize) -> Vec<Station<R>> {
        let (Some(knots), Some(range)) = (self.knots().get(axis), range) else {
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
        let mut stations = Vec::with_capacity(2 * least + end.saturating_sub(first) + 3);
        for index in first..end {
            let from = Some(share_of(index, lo) - 1e-12).filter(|share| {
                index == first && (0.0..1.0).contains(share) && station(index, *share).at.hi() <= range.lo()
            });
            let to = Some(share_of(index, hi) + 1e-12).filter(|share| {
                index + 1 == end && (0.0..1.0).contains(share) && station(index, *share).at.lo() >= range.hi()
            });
            // Within one piece the function is straight, and its ends are enough.
            let (from, count) = (
                from.unwrap_or(0.0),
                if end - first > 1 || lo < knots.below(0) || hi > knots.below(last) {
                    least.div_ceil(end - first).max(1)
                } else {
                    1
                },
            );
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
            return self.number(self.knots().len(), self.place(row.knot, column.knot));
        }
        along(row, &|row| along(column, &|column| self.number(self.knots().len(), self.place(row, column))))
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
        let degree =
            if ranges.iter().all(Interval::is_bounded) { degree.min([MAX_DEGREE, 3][ranges.len() - 1]) } else { 0 };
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
        let by_row = values.chunks(columns.len()).map(|row| second.fit(|place| row[place].lo().to_f64())).collect_vec();
        // `terms[j][i]` multiplies sⁱ·tʲ.
        let terms = (0..by_row[0].len())
            .map(|j| first.fit(|place| by_row[place][j]).into_iter().map(exact).collect_vec())
            .collect_vec();
        let miss = misses(&values, [&first.places, &second.places], &terms);
        let bend = iproduct!(0..terms.len(), 0..terms[0].len()).fold(Interval::zero(), |sum, (j, i)| {
            let curvature = |frame: &Frame<A::Real>, k: usize| {
                frame.widest.square().mul(&exact((k * k.saturating_sub(1)) as f64 / 8.0))
            };
            sum.add(&terms[j][i].abs().mul(&curvature(&first, i).add(&curvature(&second, j))))
        });
        let scaled = |frame: &Frame<A::Real>, arg: &A::Value| {
            algebra
                .combination(exact(-frame.centre).mul(&exact(frame.factor)), [(arg, exact(frame.factor))].into_iter())
        };
        let polynomial = |terms: Vec<A::Value>, at: &A::Value| {
            terms.into_iter().rev().reduce(|sum, term| algebra.add(&algebra.mul(&sum, at), &term))
        };
        let (s, t) =
            (scaled(&first, args[0]), args.get(1).map_or_else(|| Interval::zero().into(), |arg| scaled(&second, arg)));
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
    let blur = places.into_iter().flatten().fold(R::roundoff(), |blur, place| blur.larger(&place.hi().sub(place.lo())));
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
        let is_straight = stations.len() == 2 || stations[0].knot == stations[stations.len() - 1].knot;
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
    fn fit(&self, value: impl Fn(usize) -> f64) -> Terms {
        static NODES: LazyLock<[Terms; MAX_DEGREE + 1]> = LazyLock::new(|| {
            let node = |k: usize, count: usize| core_math::cospi((k as f64 + 0.5) / count as f64);
            std::array::from_fn(|degree| (0..=degree).map(|k| node(k, degree + 1)).collect())
        });
        if self.places.len() == 1 {
            return smallvec![value(0)];
        }
        let line = |s: &f64| {
            let next = self.places.partition_point(|place| place.lo().to_f64() < *s).min(self.places.len() - 1);
            let (a, b) = (self.places[next.saturating_sub(1)].lo().to_f64(), self.places[next].lo().to_f64());
            if b > a { value(next) + (value(next - 1) - value(next)) * (b - s) / (b - a) } else { value(next) }
        };
        let nodes = &NODES[self.degree];
        let mut terms: Terms = nodes.iter().map(line).collect();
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
