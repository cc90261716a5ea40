//! A Taylor model holds its function at each point, and not just in its range.
//!
//! MPFR at 53 bits rounds as doubles do. A model that is made so and then read at many more bits shows its own error
//! bound, with nothing added by the reading.

use driftproof::arith::{Basis, Big, Function, Interval, Range, Rational, Real, Taylor, with_precision};
use proptest::prelude::*;
use proptest::sample::select;
use rug::ops::Pow;

use super::formula::{Exact, Formula, overlap, seeded};

pub const FINE: u32 = 192;

/// For each variable, the halves that lead to a point: a set bit takes the upper one, from the highest bit down.
pub type Place = [u64; 3];

/// Corners are the most likely, as a remainder is largest there.
pub fn places() -> impl Strategy<Value = Place> {
    proptest::array::uniform3(prop_oneof![2 => Just(0), 2 => Just(u64::MAX), 1 => Just(1 << 63), 2 => any::<u64>()])
}

/// The point of [−1, 1]³ at a place.
pub fn point(place: Place) -> [Exact; 3] {
    place.map(|path| (Exact::from(path) >> 63u32) - 1)
}

pub fn number<R: Real>(value: &Exact) -> Interval<R> {
    R::enclose(&Rational::from(value.clone()))
}

pub fn variables<R: Real>(basis: &Basis) -> [Taylor<R>; 3] {
    [0, 1, 2].map(|variable| Taylor::coordinate(basis, variable, [Interval::one().neg(), Interval::one()]))
}

/// Do the model's bounds, and its polynomial and error alone, allow this value at the place?
pub fn holds_at<R: Real>(model: &Taylor<R>, basis: &Basis, place: Place, value: &Range) -> bool {
    let allows = |model: &Taylor<R>| overlap(&Range::around(&model.bound(basis)), value);
    // Ranges that do not meet give the whole line.
    let far = if model.range().is_non_negative() { f64::MIN } else { f64::MAX };
    let bare = if model.is_flat() { model.clone() } else { model.clone().within(&Interval::between(far, far)) };
    let steps = itertools::iproduct!((0..64).rev(), 0..basis.dimensions);
    allows(model)
        && with_precision(FINE, || {
            allows(&steps.fold(bare, |model, (bit, variable)| {
                let [lower, upper] = model.halves(basis, variable);
                if place[variable] >> bit & 1 == 0 { lower } else { upper }
            }))
        })
}

/// The basis of this order, or of the highest below it that stays quick.
fn basis(dimensions: usize, order: usize) -> &'static Basis {
    Basis::get(dimensions, order.min([16, 16, 7][dimensions - 1])).unwrap()
}

/// A polynomial around a centre, plus an error of which only the size is known.
#[derive(Clone, Debug)]
struct Argument {
    dimensions: usize,
    centre: Exact,
    /// Coefficients, each with the variables of its monomial.
    terms: Vec<(Exact, Vec<usize>)>,
    error: Exact,
}

impl Argument {
    fn model<R: Real>(&self, basis: &Basis) -> Taylor<R> {
        let (variables, error) = (variables::<R>(basis), number::<R>(&self.error));
        let constant = number::<R>(&self.centre).add(&error.hull(&error.neg()));
        self.terms.iter().fold(constant.into(), |sum: Taylor<R>, (coefficient, own)| {
            let start = Taylor::from(number::<R>(coefficient));
            sum.add(&own.iter().fold(start, |product, variable| product.mul(&variables[*variable], basis)))
        })
    }

    fn at(&self, point: &[Exact; 3]) -> Exact {
        let term = |(coefficient, own): &(Exact, Vec<usize>)| {
            own.iter().fold(coefficient.clone(), |product, variable| product * &point[*variable])
        };
        self.terms.iter().map(term).sum::<Exact>() + &self.centre + &self.error
    }
}

/// Affine arguments, those in one of the variables, and general ones, each of which has a path of its own.
fn arguments() -> impl Strategy<Value = Argument> {
    let centres = prop_oneof![
        1 => Just(Exact::new()),
        4 => (-48..=48).prop_map(|sixteenths| Exact::from((sixteenths, 16))),
        4 => (-90..=90).prop_map(|thirds| Exact::from((thirds, 3))),
        1 => (select(vec![-1, 1]), select(vec![-1020, -500, -30, 7, 9, 30, 500]))
            .prop_map(|(sign, shift): (i32, i32)| Exact::from(sign) << shift),
    ];
    let widths = select(vec![-3i32, -1, 0, 1, 2, 3, 4, 6, 9, 14, 30]);
    let shape = (select(vec![1, 1, 2, 2, 3]), 0..4usize, 0..3usize, select(vec![0, 0, 0, 0, 1, -1]));
    let weights = proptest::array::uniform6(-7..=7i32);
    (centres, widths, any::<bool>(), shape, weights).prop_map(|(centre, shift, is_relative, shape, weights)| {
        let (dimensions, kind, own, error): (usize, usize, usize, i32) = shape;
        let (own, last) = (own % dimensions, dimensions - 1);
        let unit: Exact = if is_relative && centre != 0 { centre.clone() } else { 1.into() };
        let (width, affine): (Exact, _) = (unit >> shift, (0..dimensions).map(|variable| vec![variable]));
        let monomials: Vec<_> = match kind {
            0 | 1 => affine.collect(),
            2 => vec![vec![own], vec![own; 2], vec![own; 3]],
            _ => affine.chain([vec![0, last], vec![own; 2], vec![0, own, last]]).collect(),
        };
        let terms = weights.iter().map(|weight| width.clone() * weight / 7).zip(monomials).collect();
        Argument { dimensions, centre, terms, error: width * error / 64 }
    })
}

/// Checks a function of the argument in both arithmetics. The argument is made at many bits, so that its own rounding
/// hides none of the function's.
fn assert_models(
    formula: &Formula,
    (argument, order, places): (Argument, usize, [Place; 2]),
    fast: impl Fn(Taylor<f64>, &Basis) -> Taylor<f64>,
    big: impl Fn(Taylor<Big>, &Basis) -> Taylor<Big>,
) {
    let basis = basis(argument.dimensions, order);
    let (fast, fine) = (fast(argument.model(basis), basis), with_precision(FINE, || argument.model(basis)));
    let big = with_precision(53, || big(fine, basis));
    for place in places {
        let Some(value) = formula.value(&[argument.at(&point(place)), Exact::new()]) else { continue };
        assert!(holds_at(&fast, basis, place, &value), "the fast model at {place:?}");
        assert!(holds_at(&big, basis, place, &value), "the MPFR model at {place:?}");
    }
}

fn sites() -> impl Strategy<Value = (Argument, usize, [Place; 2])> {
    (arguments(), prop_oneof![1..=4usize, 1..=16usize], [places(), places()])
}

fn assert_function(function: Function, site: (Argument, usize, [Place; 2])) {
    let formula = Formula::Apply(function, Formula::Coordinate(0).into());
    assert_models(&formula, site, |x, basis| x.apply(function, basis), |x, basis| x.apply(function, basis));
}

fn functions() -> impl Strategy<Value = Function> {
    use Function::*;
    select(vec![Exp, Log, Sin, Cos, Atan, Sigmoid, Softplus, Phi])
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn functions_are_held(function in functions(), site in sites()) {
        assert_function(function, site);
    }

    /// On a narrow interval the remainder is all but the next term, so a bound on that has no room to be wrong.
    #[test]
    fn remainders_are_held(
        function in functions(),
        quarters in prop_oneof![Just(0), -8..=8, -80..=80],
        order in prop_oneof![1..=3usize, 1..=16usize],
        narrowing in 0..=3usize,
    ) {
        let terms = vec![(Exact::from(1) >> (narrowing * 4 / (order + 1)), vec![0])];
        let argument = Argument { dimensions: 1, centre: (quarters, 4).into(), terms, error: Exact::new() };
        assert_function(function, (argument, order, [[0; 3], [u64::MAX; 3]]));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn powers_are_held(
        (p, q) in select(vec![(2, 1), (3, 1), (7, 1), (64, 1), (65, 1), (-1, 1), (-2, 1), (1, 2), (5, 2), (-4, 3)]),
        site in sites(),
    ) {
        let (formula, power) = (Formula::Power(Formula::Coordinate(0).into(), p, q), Rational::new(p, q));
        assert_models(&formula, site, |x, basis| x.pow(&power, basis), |x, basis| x.pow(&power, basis));
    }

    #[test]
    fn halves_are_held(argument in arguments(), variable in 0..3usize, place in places()) {
        let (basis, variable) = (basis(argument.dimensions, 3), variable % argument.dimensions);
        let model = with_precision(FINE, || argument.model::<Big>(basis));
        for (half, side) in with_precision(53, || model.halves(basis, variable)).iter().zip([-1, 1]) {
            let mut point = point(place);
            point[variable] = (point[variable].clone() + side) / 2;
            prop_assert!(holds_at(half, basis, place, &Range::point(argument.at(&point).into())));
        }
    }

    /// The mean of (u + b·t)ᵏ over t is ((u + b)ᵏ⁺¹ − (u − b)ᵏ⁺¹)/(2b·(k + 1)).
    #[test]
    fn means_are_held(
        (dimensions, variable, order) in (1..=3usize, 0..3usize, 1..=16usize),
        (centre, slopes) in (-9..=9, proptest::array::uniform3(prop_oneof![-9..0, 1..9])),
        k in 1..=10i32,
        place in places(),
    ) {
        let (basis, variable) = (basis(dimensions, order), variable % dimensions);
        let terms = (0..dimensions).map(|own| (Exact::from((slopes[own], 7)), vec![own])).collect();
        let argument = Argument { dimensions, centre: (centre, 3).into(), terms, error: Exact::new() };
        let [low, high] = [-1, 1].map(|end| {
            let mut point = point(place);
            point[variable] = end.into();
            argument.at(&point).pow(k + 1)
        });
        let mean = Range::point(((high - low) / &argument.terms[variable].0 / (2 * k + 2)).into());
        let power = Rational::from(i64::from(k));
        let fine = with_precision(FINE, || argument.model::<Big>(basis).pow(&power, basis));
        prop_assert!(holds_at(&with_precision(53, || fine.mean(basis, variable)), basis, place, &mean));
        let fast = argument.model::<f64>(basis).pow(&power, basis);
        prop_assert!(holds_at(&fast.mean(basis, variable), basis, place, &mean));
    }
}

#[test]
fn a_constant_that_is_lost_in_rounding_joins_the_error() {
    let (basis, place) = (basis(1, 2), [1 << 63; 3]);
    let (slope, lost): (Exact, Exact) = (Exact::from(1) >> 30, Exact::from(1) >> 60);
    let model = with_precision(53, || {
        let line = variables::<Big>(basis)[0].mul(&number(&slope).into(), basis);
        line.add(&Interval::one().into()).add(&number(&lost).into())
    });
    assert!(holds_at(&model, basis, place, &Range::point(Rational::from(lost + 1))));
}
