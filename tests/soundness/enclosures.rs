//! Each kind of enclosure contains the value that MPFR gives.

use driftproof::arith::{Big, Range, Rational, Real, Signs, with_precision};
use driftproof::expr::{Algebra, AtInfinity, Evaluator, Expr, Facts, Intervals, NoIntegrals, OnBox, Tape, Var};
use driftproof::kernel::{Axis, Cell, Statement, prove};
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::*;

/// The range and the signs that an evaluator finds.
fn findings<A: Algebra>(mut evaluator: Evaluator<A>) -> (Range, Signs) {
    let root = evaluator.tape.root();
    let value = evaluator.value(root, &mut NoIntegrals);
    (Range::around(&evaluator.algebra.range(&value)), evaluator.signs(root, &mut NoIntegrals))
}

pub fn on_box<R: Real>(expr: &Expr, ranges: &[(Var, Range)], order: usize) -> (Range, Signs) {
    match order {
        0 => findings(Evaluator::<Intervals<R>>::plain(&Tape::new(expr), ranges)),
        _ => findings(Evaluator::<OnBox<R>>::on_box(&Tape::new(expr), ranges, order).unwrap()),
    }
}

fn beyond<R: Real>(expr: &Expr, ranges: &[(Var, Range)]) -> (Range, Signs) {
    findings(Evaluator::<AtInfinity<R>>::beyond(&Tape::new(expr), ranges))
}

fn assert_encloses(formula: &Formula, region: &Region, findings: &[(Range, Signs)]) {
    for ((point, value), (index, (range, signs))) in
        itertools::iproduct!(region.values(formula), findings.iter().enumerate())
    {
        let has_sign = value.signs().iter().zip(signs).any(|(own, found)| *own && *found);
        assert!(overlap(range, &value) && has_sign, "enclosure {index} of {:?} at {point:?}", formula.expr());
    }
}

/// Simpson's rule over x from 0 to y.
fn simpson(formula: &Formula, y: &Exact, steps: i32) -> Option<f64> {
    let weight = |k: i32| if k % steps == 0 { 1.0 } else { f64::from(2 + 2 * (k % 2)) };
    let term = |k| Some(weight(k) * formula.nearly(&[y.clone() * k / steps, y.clone()])?.to_f64());
    Some((0..=steps).map(term).sum::<Option<f64>>()? * y.to_f64() / f64::from(3 * steps))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn intervals_and_taylor_models_enclose(formula in formulas(4), region in boxes(), order in 1..=8usize) {
        let (expr, ranges) = (formula.expr(), &region.ranges);
        let findings = [0, order].map(|order| {
            [on_box::<f64>(&expr, ranges, order), with_precision(100, || on_box::<Big>(&expr, ranges, order))]
        });
        assert_encloses(&formula, &region, findings.as_flattened());
    }

    #[test]
    fn orders_of_growth_enclose(formula in formulas(4), region in far_regions(1000, &[1, 1, -1])) {
        let (expr, ranges) = (formula.expr(), &region.ranges);
        let findings =
            [beyond::<f64>(&expr, ranges), beyond::<Big>(&expr, ranges), on_box::<f64>(&expr.hold(), ranges, 2)];
        assert_encloses(&formula, &region, &findings);
    }

    #[test]
    fn exact_ranges_enclose(formula in formulas(4), region in prop_oneof![boxes(), far_regions(30, &[1, -1])]) {
        let (expr, facts) = (formula.expr(), Facts::new(region.ranges.clone()));
        assert_encloses(&formula, &region, &[(facts.range(&expr), facts.signs(&expr))]);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_plan_puts_an_integral_past_its_value(
        formula in formulas(3),
        (sixteenths, width) in (1..=24i64, select(vec![0i64, 1, 8])),
        plan in select(vec![".", "h..", "hh..h..", "w.", "wh..", "@0.0625;..", "h<.", "h.>", "hhh<..h.>"]),
        order in 0..=6usize,
    ) {
        let (y, integrand) = (Exact::from((sixteenths, 16)), formula.expr());
        let limits = Range::closed(y.clone(), y.clone() + Exact::from((width, 16)));
        let is_smooth = Facts::new([(X, Range::closed(0, 2)), (Y, limits.clone())]).is_regular(&integrand, true);
        let sums = simpson(&formula, &y, 16).zip(simpson(&formula, &y, 32));
        let Some((coarse, value)) = sums.filter(|_| is_smooth && !integrand.has_switch()) else { return Ok(()) };
        let Some(slack) = Rational::from_f64((coarse - value).abs() + 1e-9 * (1.0 + value.abs())) else { return Ok(()) };
        let error = integrand.integral(X, &Expr::zero(), &Y.into()) - Expr::from(Rational::from_f64(value).unwrap());
        for excess in [Expr::from(&slack) + &error, Expr::from(&slack) - &error] {
            let statement = Statement { expr: excess, is_strict: false, cell: Cell(vec![Axis::every(Y, limits.clone())]) };
            let cover = format!("Tp{order}[{plan}]").parse().unwrap();
            prop_assert!(prove(&statement, &[].into(), &cover, None).is_err());
        }
    }
}
