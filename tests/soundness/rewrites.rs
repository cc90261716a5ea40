//! Rewrites keep the value wherever the original is defined.

use driftproof::arith::{Big, Function, Range, Rational, with_precision};
use driftproof::expr::{Expr, Facts, Op};
use driftproof::kernel::{Axis, Cell, Step, Task, leading_terms};
use proptest::prelude::*;

use super::enclosures::on_box;
use super::formula::*;

/// A narrow range around the value of an expression, which has to be defined at the point.
pub fn value_at(expr: &Expr, point: &Point) -> Range {
    let [x, y] = point.clone().map(Rational::from);
    assert!(!expr.substitute(&[(X, (&x).into()), (Y, (&y).into())]).is_undefined(), "{expr:?} at {point:?}");
    with_precision(256, || on_box::<Big>(expr, &[(X, Range::point(x)), (Y, Range::point(y))], 0).0)
}

fn assert_equal(formula: &Formula, region: &Region, rewritten: &[Expr]) {
    for ((point, value), expr) in itertools::iproduct!(region.values(formula), rewritten) {
        assert!(overlap(&value_at(expr, point), &value), "{:?} is not {expr:?} at {point:?}", formula.expr());
    }
}

fn cell(region: &Region) -> Cell {
    Cell(region.ranges.iter().map(|(var, range)| Axis::every(*var, range.clone())).collect())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn normal_forms_keep_the_value(formula in formulas(4), region in boxes()) {
        let (expr, facts) = (formula.expr(), Facts::new(region.ranges.clone()));
        let collected = expr.collect(&[X].into_iter().collect()).into_iter().map(|(moving, fixed)| moving * fixed);
        let rewritten = [
            expr.expand(),
            collected.sum(),
            facts.restrict(&expr),
            expr.lift(&facts, &mut 20, &|piece, _| piece.expand()),
            if expr.vanishes() { Expr::zero() } else { expr },
        ];
        assert_equal(&formula, &region, &rewritten);
    }

    #[test]
    fn a_derivative_encloses_difference_quotients(formula in formulas(4), region in boxes()) {
        let (expr, facts) = (formula.expr(), Facts::new(region.ranges.clone()));
        if !facts.is_regular(&expr, true) || expr.nodes().iter().any(|node| *node.op() == Op::Branch) {
            return Ok(());
        }
        let (slopes, _) = on_box::<Big>(&expr.derivative(X), &region.ranges, 3);
        let values: Vec<_> = region.values(&formula).collect();
        for ((from, first), (to, last)) in itertools::iproduct!(&values, &values) {
            if from[0] < to[0] && from[1] == to[1] {
                let quotient = last.add(&first.neg()).scale(&(to[0].clone() - &from[0]).recip().into());
                prop_assert!(overlap(&slopes, &quotient), "{expr:?} from {from:?} to {to:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_series_at_infinity_contains_the_value(formula in formulas(3), region in far_regions(20, &[1]), length in 2..=4usize) {
        let series = leading_terms(&formula.expr(), &cell(&region), length);
        assert_equal(&formula, &region, &[series.into_iter().map(|(scale, coefficient)| scale * coefficient).sum()]);
    }

    #[test]
    fn steps_at_infinity_keep_the_sign(formula in formulas(3), region in far_regions(20, &[1])) {
        let task = Task::new(&formula.expr(), false, [].into(), cell(&region));
        let tasks = [Step::Rescale, Step::Expand(3), Step::Cancel].map(|step| task.step(&step, None).unwrap().remove(0));
        for ((point, value), next) in itertools::iproduct!(region.values(&formula), &tasks) {
            let signs = Range::of_signs(value.signs());
            prop_assert!(overlap(&value_at(&next.goal.expr, point), &signs), "{:?} at {point:?}", next.goal.expr);
        }
    }

    #[test]
    fn steps_at_infinity_keep_the_side_of_a_level(formula in formulas(3), region in far_regions(2, &[1])) {
        let Some((point, value)) = region.values(&formula).next() else { return Ok(()) };
        for ((level, side), step) in itertools::iproduct!(levels_around(&value), [Step::Rescale, Step::Expand(3)]) {
            let task = Task::new(&(formula.expr() - Expr::from(level)), false, [].into(), cell(&region));
            let next = task.step(&step, None).unwrap().remove(0);
            prop_assert!(overlap(&value_at(&next.goal.expr, point), &side), "{:?} at {point:?}", next.goal.expr);
        }
    }
}

#[test]
fn quarter_turns_leave_an_angle_with_its_value() {
    for (quarters, slope) in itertools::iproduct!(-9..=9, [-1, 0, 1]) {
        let angle = Expr::from(X) * Expr::from(slope) + Expr::pi().scale(&Rational::new(quarters, 2));
        let (sin, cos) = (slope as f64 + quarters as f64 * std::f64::consts::FRAC_PI_2).sin_cos();
        for (function, expected) in [(Function::Sin, sin), (Function::Cos, cos)] {
            let found = value_at(&angle.apply(function), &[1.into(), 0.into()]).upper().unwrap().to_f64();
            assert!((found - expected).abs() < 1e-12, "{function:?} of {angle:?}");
        }
    }
}

#[test]
fn both_roots_of_a_quadratic_are_found() {
    let x = Expr::from(X);
    let roots = (Expr::from(2) * x.powi(2) + Expr::from(3) * &x - Expr::from(5)).solutions(X).unwrap();
    assert!(roots.contains(&Expr::one()) && roots.contains(&Expr::fraction(-5, 2)), "{roots:?}");
}
