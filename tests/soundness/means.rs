//! The steps at infinity keep the value of a mean. The noise has finitely many atoms, so that MPFR can add them up.

use driftproof::arith::{Function, Range, Rational};
use driftproof::expr::Expr;
use driftproof::kernel::{Axis, Cell, Form, Linearisation, Step, Task};

use driftproof::theory::Chain;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::*;
use super::model;
use super::rewrites::value_at;

/// With fewer atoms, a mean would be written out instead.
const ATOMS: i64 = 13;

/// A mean over y, on a half-line of x that ends at the point where it is measured.
#[derive(Debug)]
struct Mean {
    integrand: Formula,
    /// The atoms lie in tight clusters, where the bounds on moments are sharp.
    clusters: [i64; 2],
    x: i64,
}

impl Mean {
    fn atoms(&self) -> impl Iterator<Item = Exact> {
        (0..ATOMS).map(|k| Exact::from((self.clusters[k as usize % 2], 4)) + Exact::from((k + 1, 1024)))
    }

    fn value(&self) -> Option<Range> {
        let mut values = self.atoms().map(|y| self.integrand.value(&[self.x.into(), y]));
        Some(values.fold_options(Range::closed(0, 0), |sum, own| sum.add(&own))?.scale(&Rational::new(1, ATOMS)))
    }

    /// A range around what the step makes of the mean less `level`, if it applies.
    fn after(&self, step: &Step, level: &Rational) -> Option<Range> {
        let atoms = self.atoms().map(|y| format!("{y}: 1/{ATOMS}")).join(", ");
        let model = model(&format!("state x; noise y ~ discrete({atoms}); prove x <= x"));
        let chain = Chain::new(&model);
        let cell = Cell(vec![Axis::every(X, Range::NON_NEGATIVE.add(&Range::point(self.x.into())))]);
        let task = Task::new(&(chain.mean(&self.integrand.expr()) - Expr::from(level)), false, chain.laws, cell);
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
    // Each of these has an envelope of its own kind, and random formulas seldom have one at all.
    let above = |least: Formula| Sum([least, Power(x().into(), 2, 1)].into());
    let unbounded = select(vec![
        Apply(Function::Log, above(Number(1, 1)).into()),
        Apply(Function::Log, above(Number(1, 1000)).into()),
        Apply(Function::Softplus, x().into()),
        Apply(Function::Exp, Quotient([x(), Number(4, 1)].into()).into()),
        Power(above(Number(1, 1)).into(), 3, 2),
    ]);
    (prop_oneof![3 => formulas(2), 1 => unbounded], next, 0..4).prop_map(move |(outer, next, shape)| {
        let plain = outer.at_x(&next);
        match shape {
            // This has no Taylor polynomial, so all rests on the bound for large noise.
            0 => Branch([Difference([Abs(y().into()), x()].into()), Number(0, 1), Number(0, 1), plain].into()),
            1 => Product([plain, Difference([y(), Number(1, 3)].into())].into()),
            _ => plain,
        }
    })
}

fn means() -> impl Strategy<Value = Mean> {
    let cluster = || select(vec![-40i64, -13, -3, -1, 1, 2, 5, 13, 40]);
    (integrands(), cluster(), prop::option::of(cluster()), select(vec![2i64, 3, 6, 20]))
        .prop_map(|(integrand, first, second, x)| Mean { integrand, clusters: [first, second.unwrap_or(first)], x })
}

fn linearisations() -> impl Strategy<Value = Linearisation> {
    let fraction = |choices: &[(i64, i64)]| select(choices.to_vec()).prop_map(|(p, q)| Rational::new(p, q));
    (1..=3usize, fraction(&[(1, 64), (1, 1), (2, 1), (4, 1)]), fraction(&[(1, 4), (1, 2)]), fraction(&[(1, 2), (1, 1)]))
        .prop_map(|(order, moment, reach, power)| Linearisation { var: X, order, moment, reach, power })
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn a_linearised_mean_contains_the_value(mean in means(), choice in linearisations()) {
        if let Some(value) = mean.value() && let Some(range) = mean.after(&Step::Linearise(choice), &Rational::ZERO) {
            prop_assert!(overlap(&range, &value), "{range:?} misses {value:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rescaled_mean_keeps_its_side_of_a_level(mean in means()) {
        for (level, side) in mean.value().iter().flat_map(levels_around) {
            prop_assert!(overlap(&mean.after(&Step::Rescale, &level).unwrap(), &side));
        }
    }
}
