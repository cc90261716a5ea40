//! Random formulas in x and y, and their values by MPFR, which share no code with the prover.

use driftproof::arith::{Function, Range, Rational};
use driftproof::expr::{Expr, Var};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rug::Float;
use rug::ops::Pow;

pub const X: Var = Var(0);
pub const Y: Var = Var(1);

const BITS: u32 = 1024;
/// No operation may lose more bits than this, so that five levels leave over 400.
const MAX_LOSS: i32 = 100;

pub type Exact = rug::Rational;
pub type Point = [Exact; 2];

#[derive(Clone, Debug)]
pub enum Formula {
    Coordinate(usize),
    Number(i64, i64),
    Sum(Box<[Formula; 2]>),
    Difference(Box<[Formula; 2]>),
    Product(Box<[Formula; 2]>),
    Quotient(Box<[Formula; 2]>),
    Max(Box<[Formula; 2]>),
    Abs(Box<Formula>),
    Power(Box<Formula>, i64, i64),
    Apply(Function, Box<Formula>),
    /// A switch, and the values where that is negative, zero and positive.
    Branch(Box<[Formula; 4]>),
}

/// The same cases in every run. `PROPTEST_CASES` scales their number from its default of 256.
pub fn seeded(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = (u64::from(cases) * u64::from(default.cases) / 256) as u32;
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default }
}

pub fn formulas(depth: u32) -> impl Strategy<Value = Formula> {
    use Function::*;
    let leaf = prop_oneof![
        3 => Just(Formula::Coordinate(0)),
        1 => Just(Formula::Coordinate(1)),
        2 => (-4..=4i64, 1..=3i64).prop_map(|(numerator, denominator)| Formula::Number(numerator, denominator)),
    ];
    leaf.prop_recursive(depth, 24, 2, |inner| {
        let pair = || [inner.clone(), inner.clone()].prop_map(Box::new);
        let exponents = select(vec![(2, 1), (3, 1), (-1, 1), (-2, 1), (1, 2), (3, 2), (-1, 2), (1, 3), (-4, 3)]);
        let functions = select(vec![Exp, Exp, Log, Log, Sin, Cos, Atan, Sigmoid, Softplus, Phi]);
        prop_oneof![
            3 => pair().prop_map(Formula::Sum),
            3 => pair().prop_map(Formula::Difference),
            3 => pair().prop_map(Formula::Product),
            2 => pair().prop_map(Formula::Quotient),
            1 => pair().prop_map(Formula::Max),
            1 => inner.clone().prop_map(|inner| Formula::Abs(inner.into())),
            4 => (inner.clone(), exponents).prop_map(|(base, (p, q))| Formula::Power(base.into(), p, q)),
            5 => (functions, inner.clone()).prop_map(|(function, inner)| Formula::Apply(function, inner.into())),
            1 => proptest::array::uniform4(inner.clone()).prop_map(|parts| Formula::Branch(parts.into())),
        ]
    })
}

pub fn real<T>(value: T) -> Float
where
    Float: rug::Assign<T>,
{
    Float::with_val(BITS, value)
}

pub fn overlap(left: &Range, right: &Range) -> bool {
    !left.meet(right).is_empty()
}

/// Short numbers a hair below and above a value, each with a range that holds the value less that number.
pub fn levels_around(value: &Range) -> Vec<(Rational, Range)> {
    let near = value.lower().map_or(f64::NAN, Rational::to_f64);
    let level = |side: f64| Rational::from_f64(near + side * (1e-4 * near.abs() + 1e-9));
    let with_side = |level: Rational| (level.clone(), Range::of_signs(value.add(&Range::point(-level)).signs()));
    [-1.0, 1.0].into_iter().filter_map(level).map(with_side).collect()
}

/// The value, unless it is so much smaller than `scale` that its digits are lost.
fn keeping_digits(value: Float, scale: &Float) -> Option<Float> {
    (value.clone().abs() >= scale.clone().abs() >> MAX_LOSS).then_some(value)
}

impl Formula {
    pub fn expr(&self) -> Expr {
        match self {
            Self::Coordinate(index) => [X, Y][*index].into(),
            Self::Number(numerator, denominator) => Expr::fraction(*numerator, *denominator),
            Self::Sum(parts) => parts[0].expr() + parts[1].expr(),
            Self::Difference(parts) => parts[0].expr() - parts[1].expr(),
            Self::Product(parts) => parts[0].expr() * parts[1].expr(),
            Self::Quotient(parts) => parts[0].expr() / parts[1].expr(),
            Self::Max(parts) => parts[0].expr().max(&parts[1].expr()),
            Self::Abs(inner) => inner.expr().abs(),
            Self::Power(base, p, q) => base.expr().pow(&Rational::new(*p, *q)),
            Self::Apply(function, inner) => inner.expr().apply(*function),
            Self::Branch(parts) => parts[0].expr().branch([1, 2, 3].map(|arm| parts[arm].expr())),
        }
    }

    /// The formula with another in the place of x.
    pub fn at_x(&self, x: &Self) -> Self {
        let both = |parts: &[Self; 2]| Box::new(parts.each_ref().map(|part| part.at_x(x)));
        match self {
            Self::Coordinate(0) => x.clone(),
            Self::Coordinate(_) | Self::Number(..) => self.clone(),
            Self::Sum(parts) => Self::Sum(both(parts)),
            Self::Difference(parts) => Self::Difference(both(parts)),
            Self::Product(parts) => Self::Product(both(parts)),
            Self::Quotient(parts) => Self::Quotient(both(parts)),
            Self::Max(parts) => Self::Max(both(parts)),
            Self::Abs(inner) => Self::Abs(inner.at_x(x).into()),
            Self::Power(base, p, q) => Self::Power(base.at_x(x).into(), *p, *q),
            Self::Apply(function, inner) => Self::Apply(*function, inner.at_x(x).into()),
            Self::Branch(parts) => Self::Branch(parts.each_ref().map(|part| part.at_x(x)).into()),
        }
    }

    /// The exact value or a narrow range around it, unless the formula is undefined or its value out of reach.
    pub fn value(&self, point: &Point) -> Option<Range> {
        if let Some(exact) = self.exactly(point) {
            return Some(Range::point(exact.into()));
        }
        let value = self.nearly(point)?.to_rational()?;
        let radius = value.clone().abs() >> 400;
        Some(Range::closed(value.clone() - &radius, value + radius))
    }

    fn exactly(&self, point: &Point) -> Option<Exact> {
        let both = |parts: &[Self; 2]| parts[0].exactly(point).zip(parts[1].exactly(point));
        match self {
            Self::Coordinate(index) => Some(point[*index].clone()),
            Self::Number(numerator, denominator) => Some((*numerator, *denominator).into()),
            Self::Sum(parts) => both(parts).map(|(a, b)| a + b),
            Self::Difference(parts) => both(parts).map(|(a, b)| a - b),
            Self::Product(parts) => both(parts).map(|(a, b)| a * b),
            Self::Quotient(parts) => both(parts).filter(|(_, b)| *b != 0).map(|(a, b)| a / b),
            Self::Max(parts) => both(parts).map(|(a, b)| a.max(b)),
            Self::Abs(inner) => inner.exactly(point).map(Exact::abs),
            Self::Power(base, p, 1) => {
                base.exactly(point).filter(|base| *p > 0 || *base != 0).map(|b| b.pow(*p as i32))
            }
            Self::Branch(parts) => parts[(2 + parts[0].exactly(point)?.cmp0() as i8) as usize].exactly(point),
            Self::Power(..) | Self::Apply(..) => None,
        }
    }

    pub fn nearly(&self, point: &Point) -> Option<Float> {
        let both = |parts: &[Self; 2]| parts[0].nearly(point).zip(parts[1].nearly(point));
        let value = match (self.exactly(point), self) {
            (Some(exact), _) => real(exact),
            (_, Self::Coordinate(_) | Self::Number(..)) => unreachable!("these are exact"),
            (_, Self::Sum(parts)) => both(parts).and_then(|(a, b)| keeping_digits(b + &a, &a))?,
            (_, Self::Difference(parts)) => both(parts).and_then(|(a, b)| keeping_digits(&a - b, &a))?,
            (_, Self::Product(parts)) => both(parts).map(|(a, b)| a * b)?,
            (_, Self::Quotient(parts)) => both(parts).map(|(a, b)| a / b)?,
            (_, Self::Max(parts)) => both(parts).map(|(a, b)| a.max(&b))?,
            (_, Self::Abs(inner)) => inner.nearly(point)?.abs(),
            (_, Self::Power(base, p, q)) => base.nearly(point)?.pow(real(*p) / *q),
            (_, Self::Apply(function, inner)) => apply(*function, inner.nearly(point)?)?,
            (_, Self::Branch(parts)) => parts[(2 + parts[0].nearly(point)?.cmp0()? as i8) as usize].nearly(point)?,
        };
        (value.is_finite() && value.get_exp().is_none_or(|exponent| exponent.abs() < 1 << 15)).then_some(value)
    }
}

fn apply(function: Function, x: Float) -> Option<Float> {
    let positive = |value: Float| (value > 0).then_some(value);
    match function {
        Function::Exp => positive(x.exp()),
        Function::Log => keeping_digits(x.ln(), &real(1)),
        Function::Sin => keeping_digits(x.clone().sin(), &x),
        Function::Cos => keeping_digits(x.clone().cos(), &x),
        Function::Atan => Some(x.atan()),
        Function::Sigmoid => positive(((-x).exp() + real(1)).recip()),
        Function::Softplus if x > 0 => Some((-x.clone()).exp().ln_1p() + x),
        Function::Softplus => positive(x.exp().ln_1p()),
        Function::Phi => positive((-x / real(2).sqrt()).erfc() / 2),
        Function::Gamma => Some(x.gamma()),
    }
}

/// A cell in x and y, and some points of it.
#[derive(Clone, Debug)]
pub struct Region {
    pub ranges: Vec<(Var, Range)>,
    pub points: Vec<Point>,
}

impl Region {
    fn new([(x_range, xs), (y_range, ys)]: [(Range, Vec<Exact>); 2]) -> Self {
        let points = itertools::iproduct!(xs, ys).map(|(x, y)| [x, y]).collect();
        Self { ranges: vec![(X, x_range), (Y, y_range)], points }
    }

    /// The points at which the formula has a value, each with that value.
    pub fn values<'a>(&'a self, formula: &'a Formula) -> impl Iterator<Item = (&'a Point, Range)> {
        self.points.iter().filter_map(|point| Some((point, formula.value(point)?)))
    }
}

/// An interval from a point to a hair wide up to one of width 4, with its ends and a point inside.
fn segments() -> impl Strategy<Value = (Range, Vec<Exact>)> {
    let widths = select(vec![(0, 1), (1, 1i64 << 45), (1, 1 << 20), (1, 300), (1, 10), (1, 2), (1, 1), (4, 1)]);
    (-12..=12i64, select(vec![1, 3, 4]), widths, 1..8i64).prop_map(|(numerator, denominator, width, eighths)| {
        let at = |eighths: i64| Exact::from((numerator, denominator)) + Exact::from(width) * eighths / 8;
        (Range::closed(at(0), at(8)), vec![at(0), at(eighths), at(8)])
    })
}

/// A half-line, with its end and points up to 10^`digits` times as far out.
fn half_lines(digits: u32, directions: &[i64]) -> impl Strategy<Value = (Range, Vec<Exact>)> + use<> {
    let ends = select(vec![(9, 8), (2, 1), (3, 1), (10, 1), (1000, 1)]);
    (ends, select(directions.to_vec()), 1..=digits).prop_map(|(end, direction, digits): ((i64, i64), _, _)| {
        let factors = [Exact::from(1), Exact::from((3, 2)), Exact::from(7), Exact::from(10).pow(digits)];
        let range = Range::NON_NEGATIVE.add(&Range::point(Exact::from(end).into())).scale(&direction.into());
        (range, factors.map(|factor| factor * Exact::from(end) * direction).to_vec())
    })
}

pub fn boxes() -> impl Strategy<Value = Region> {
    (segments(), segments()).prop_map(|(x, y)| Region::new([x, y]))
}

/// Strips and quadrants.
pub fn far_regions(digits: u32, directions: &[i64]) -> impl Strategy<Value = Region> + use<> {
    let across = prop_oneof![segments(), half_lines(digits, directions)];
    (half_lines(digits, directions), across).prop_map(|(x, y)| Region::new([x, y]))
}
