//! The steps at infinity keep the value of a mean. The noise has finitely many atoms, so that MPFR can add them up.

use driftproof::arith::{Function, Range, Rational};
use driftproof::expr::Expr;
use driftproof::kernel::{Axis, Cell, Form, Linearisation, Step, Task};
use driftproof::theory::Chain;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::*;
use super::rewrites::value_at;
use super::{model, statement};

/// With fewer atoms, a mean would be written out instead.
const ATOMS: i64 = 13;

/// A law of y, and a half-line of x that ends at the point where means are measured.
#[derive(Debug)]
struct Site {
    /// The atoms lie in tight clusters around these quarters, where the bounds on moments are sharp.
    clusters: [i64; 2],
    x: i64,
}

impl Site {
    fn atoms(&self) -> impl Iterator<Item = Exact> {
        (0..ATOMS).map(|k| Exact::from((self.clusters[k as usize % 2], 4)) + Exact::from((k + 1, 1024)))
    }

    fn mean(&self, integrand: impl Fn(&Point) -> Option<Range>) -> Option<Range> {
        let mut values = self.atoms().map(|y| integrand(&[self.x.into(), y]));
        Some(values.fold_options(Range::closed(0, 0), |sum, own| sum.add(&own))?.scale(&Rational::new(1, ATOMS)))
    }

    /// A range around what the step makes of the mean less `level`, if it applies.
    fn after(&self, integrand: &Expr, step: &Step, level: &Rational) -> Option<Range> {
        let atoms = self.atoms().map(|y| format!("{y}: 1/{ATOMS}")).join(", ");
        let model = model(&format!("state x; noise y ~ discrete({atoms}); prove x <= x"));
        let chain = Chain::new(&model);
        let cell = Cell(vec![Axis::every(X, Range::NON_NEGATIVE.add(&Range::point(self.x.into())))]);
        let task = Task::new(&(chain.mean(integrand) - Expr::from(level)), false, chain.laws, cell);
        Some(value_at(task.step(step, None)?[0].goal.form(Form::Plain), &[self.x.into(), Exact::new()]))
    }
}

/// Functions of the next state and the noise, as in a drift.
fn integrands() -> impl Strategy<Value = Formula> {
    use Formula::*;
    let (x, y) = (|| Coordinate(0), || Coordinate(1));
    let next = select(vec![
        Sum([x(), y()].into()),
        Difference([x(), Product([Number(3, 2), y()].into())].into()),
        Sum([Difference([x(), Power(y().into(), 2, 1)].into()), Number(1, 2)].into()),
        Sum([Product([x(), Apply(Function::Sigmoid, y().into())].into()), y()].into()),
        Max([Difference([x(), y()].into()), Number(1, 2)].into()),
    ]);
    (formulas(2), next, 0..4).prop_map(move |(outer, next, shape)| {
        let plain = outer.at_x(&next);
        match shape {
            // This has no Taylor polynomial, so all rests on the bound for large noise.
            0 => Branch([Difference([Abs(y().into()), x()].into()), Number(0, 1), Number(0, 1), plain].into()),
            1 => Product([plain, Difference([y(), Number(1, 3)].into())].into()),
            _ => plain,
        }
    })
}

fn sites() -> impl Strategy<Value = Site> {
    let cluster = || select(vec![-40i64, -13, -3, -1, 1, 2, 5, 13, 40]);
    (cluster(), prop::option::of(cluster()), select(vec![2i64, 3, 6, 20]))
        .prop_map(|(first, second, x)| Site { clusters: [first, second.unwrap_or(first)], x })
}

fn linearisations() -> impl Strategy<Value = Linearisation> {
    let fraction = |choices: &[(i64, i64)]| select(choices.to_vec()).prop_map(|(p, q)| Rational::new(p, q));
    (1..=3usize, fraction(&[(1, 64), (1, 1), (2, 1), (4, 1)]), fraction(&[(1, 4), (1, 2)]), fraction(&[(1, 2), (1, 1)]))
        .prop_map(|(order, moment, reach, power)| Linearisation { var: X, order, moment, reach, power })
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn a_linearised_mean_contains_the_value(integrand in integrands(), site in sites(), choice in linearisations()) {
        if let Some(value) = site.mean(|point| integrand.value(point))
            && let Some(range) = site.after(&integrand.expr(), &Step::Linearise(choice), &Rational::ZERO)
        {
            prop_assert!(overlap(&range, &value), "{range:?} misses {value:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rescaled_mean_keeps_its_side_of_a_level(integrand in integrands(), site in sites()) {
        for (level, side) in site.mean(|point| integrand.value(point)).iter().flat_map(levels_around) {
            prop_assert!(overlap(&site.after(&integrand.expr(), &Step::Rescale, &level).unwrap(), &side));
        }
    }
}

/// All the atoms are past the cut-off and the moment is tiny, so the bound is little more than the mean of the envelope.
/// The atoms are bounded, so the rule for an exponent with unbounded noise is left to `rules::linearise`.
#[test]
fn each_kind_of_envelope_holds_where_it_is_tight() {
    let integrands = [
        "(x + y)^3",
        "(x + y + x*y/2)^2",
        "(5*x*y + 1)^2",
        "sqrt(1 + x^2*y^2)",
        "x*y/(1/9 + sin(x*y)^2)",
        "x^3*y*atan(x*y)",
        "log(1 + x^2*y^2)",
        "log(1 + (x - 7)^2*y^2)",
        "log(1e-9 + exp(-x^2*y^2)*y^2)",
        "log(2 + (x + y)^2)^2",
        "softplus(x + y)",
        "exp(x + y + 2*sin(x*y))",
        "exp(x + 3*x*sigmoid(y))",
        "exp(y + 3*y*sigmoid(x))",
        "(1 + exp(x - y))^2",
        "max(x*y, x + y)^2",
    ];
    for (text, (x, cluster)) in itertools::iproduct!(integrands, [(2, 9), (2, -9), (6, 25), (3, 60)]) {
        let site = Site { clusters: [cluster; 2], x };
        assert_linearises(&format!("(if abs(y) > x then {text} else 0)"), &site, 1, Rational::new(1, 1024));
    }
}

/// All the atoms are within the cut-off and the moment is high, so the bound is little more than Taylor's remainder.
#[test]
fn the_remainder_holds_where_it_is_tight() {
    let integrands = ["(1 + (x + y)^2)^(1/4)", "x*log(1 + (x + y)^2)", "y*(1 + (x + y)^2)^(3/4)"];
    for (text, cluster, order) in itertools::iproduct!(integrands, [-20, 20], 1..=3) {
        assert_linearises(text, &Site { clusters: [cluster; 2], x: 20 }, order, 24.into());
    }
}

/// The step applies, with the cut-off x/2, and keeps the value of the mean.
fn assert_linearises(text: &str, site: &Site, order: usize, moment: Rational) {
    let integrand = statement(&Chain::new(&model(&format!("state x, y; prove {text} <= 0"))), "inequality").expr;
    let choice = Linearisation { var: X, order, moment, reach: Rational::new(1, 2), power: Rational::ONE };
    let value = site.mean(|point| Some(value_at(&integrand, point))).unwrap();
    let range = site.after(&integrand, &Step::Linearise(choice), &Rational::ZERO).expect(text);
    assert!(overlap(&range, &value), "{text} at {site:?}: {range:?} misses {value:?}");
}
