use super::*;

fn number(text: &str) -> Rational {
    Rational::parse(text).unwrap()
}

fn bound(rate: Rate, first_step: &str) -> Bound {
    Bound { rate, first_step: number(first_step), floor: Rational::ONE, unscaling: None, is_unique: true }
}

fn geometric(r: &str, first_step: &str) -> Bound {
    bound(Rate::Geometric { r: number(r) }, first_step)
}

fn polynomial(b: &str, delta: &str) -> Bound {
    bound(Rate::Polynomial { b: number(b), delta: number(delta) }, "1")
}

/// log10 of δ^(−b)·C_b(n), by trying every j.
fn scanned(b: f64, delta: f64, n: u64) -> f64 {
    let term = |j: u64| ((j - n) as f64 / j as f64).log10() - (b - 1.0) * (j as f64 + b).log10();
    let peak = (n + 1..12 * n + 50).map(term).fold(f64::MIN, f64::max);
    (b * b.log10() + peak).min(0.0) - b * delta.log10()
}

#[test]
fn distances_print_rounded_up() {
    let printed = |text: &str| Distance::exactly(number(text)).to_string();
    let values = ["0", "1", "1/3", "0.001", "9.9991", "1.25e-400", "1.25000001e-400", "123401", "99999999", "0.99999"];
    let texts = ["0", "1", "0.3334", "0.001", "10", "1.25e-400", "1.251e-400", "123500", "1e8", "1"];
    assert_eq!(values.map(printed), texts);
}

#[test]
fn geometric_bounds_reach_the_last_step() {
    assert_eq!(geometric("1/2", "1").at(3).to_string(), "0.25");
    // log10(2) = 0.301029995663981195213738894…, and 2·10^(−0.213738894) = 1.22262….
    assert_eq!(geometric("1/2", "1").at(MAX_STEPS).to_string(), "1.223e-301029995663981195");
    assert_eq!(geometric("1e-100", "3").at(MAX_STEPS).to_string(), "3.001e-100000000000000000000");
}

#[test]
fn zeros_are_exact() {
    assert_eq!([0, 1, MAX_STEPS].map(|n| geometric("0", "2").at(n).to_string()), ["2", "0", "0"]);
    assert!(geometric("0.9", "0").at(MAX_STEPS).is_at_most(&Rational::ZERO));
    assert!(!geometric("0.9", "1").at(MAX_STEPS).is_at_most(&Rational::ZERO));
}

#[test]
fn comparisons_use_the_unrounded_value() {
    let third = geometric("1/4", "1").at(1);
    assert!(third.is_at_most(&number("1/3")) && !third.is_at_most(&number("0.33333333333333333333333333")));
    // (1 − 10⁻⁹)^(10⁹) = 0.36787944098750….
    let inexact = geometric("0.999999999", "1e-9").at(1_000_000_000);
    assert!(inexact.is_at_most(&number("0.36787944098751")) && !inexact.is_at_most(&number("0.36787944098750")));
}

#[test]
fn polynomial_bounds_match_a_scan() {
    for b in ["1.1", "3/2", "2", "2.7", "3", "12", "100.5"] {
        for n in [0, 1, 2, 3, 10, 137, 1000] {
            let error = polynomial(b, "0.7").at(n).log10() - scanned(number(b).to_f64(), 0.7, n);
            assert!(error.abs() < 1e-11, "b = {b}, n = {n}: {error}");
        }
    }
    assert_eq!(polynomial("3", "1").at(MAX_STEPS).to_string(), "4e-36");
}

#[test]
fn semiexponential_bounds_use_the_best_exponent() {
    for (lambda, delta, n) in [(1.0, 0.5, 0), (1.0, 0.5, 100), (0.25, 0.01, 300), (3.0, 20.0, 10), (0.5, 3.0, 1)] {
        let [exact_lambda, exact_delta] = [lambda, delta].map(|value| Rational::from_f64(value).unwrap());
        let found = bound(Rate::Semiexponential { lambda: exact_lambda, delta: exact_delta }, "1").at(n).log10();
        let at = |m: f64| scanned(m, delta * (std::f64::consts::E / (m * lambda)).powf(lambda), n);
        let least = (0..3000).map(|k| at(1.000001 + f64::from(k) / 100.0)).fold(f64::MAX, f64::min);
        assert!((found - least).abs() < 1e-3, "{lambda}, {delta}, {n}: {found} against {least}");
    }
}

#[test]
fn the_first_step_within_a_target_is_the_first() {
    let bounds = [polynomial("2", "1"), geometric("1/2", "512")];
    assert_eq!(first_within(&bounds, &number("1/1024")), Some(20));
    assert_eq!(first_within(&bounds, &number("1")), Some(0));
    assert_eq!(first_within(&bounds[..1], &number("1e-19")), None);
    assert_eq!(best(&bounds, 20), Some(bounds[1].at(20)));
    assert_eq!(best(&bounds, 2), Some(bounds[0].at(2)));
}
