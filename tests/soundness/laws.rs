//! Densities, closed forms and the meaning of each law's arguments agree with one another.

use std::f64::consts::{E, PI};

use driftproof::arith::{Big, Range, Rational, with_precision};
use driftproof::expr::{Expr, Facts, Var};
use driftproof::law::{Continuous, FAMILIES, Kinks, Law, Means};

use super::enclosures::on_box;
use super::formula::real;
use super::model;

/// Each law with its textbook mean and variance, if it has them.
fn laws() -> Vec<(&'static str, Option<(f64, f64)>)> {
    vec![
        ("uniform(1, 4)", Some((2.5, 0.75))),
        ("normal(1, 2)", Some((1.0, 4.0))),
        ("exponential(4)", Some((0.25, 0.0625))),
        ("laplace(1, 3)", Some((1.0, 18.0))),
        ("gamma(1/2, 2)", Some((0.25, 0.125))),
        ("gamma(32, 4)", Some((8.0, 2.0))),
        ("beta(1/2, 3/2)", Some((0.25, 0.0625))),
        ("beta(2, 3)", Some((0.4, 0.04))),
        ("weibull(2, 3)", Some((1.5 * PI.sqrt(), 9.0 * (1.0 - PI / 4.0)))),
        ("lognormal(1, 1/2)", Some((E.powf(1.125), (E.powf(0.25) - 1.0) * E.powf(2.25)))),
        ("pareto(2, 5)", Some((2.5, 5.0 / 12.0))),
        ("student_t(5, 1, 3)", Some((1.0, 15.0))),
        ("cauchy(1, 2)", None),
        ("chi_square(3)", Some((3.0, 6.0))),
        ("inv_gamma(5, 2)", Some((0.5, 1.0 / 12.0))),
        ("bernoulli(1/4)", Some((0.25, 0.1875))),
        ("bernoulli(1/pi)", Some((1.0 / PI, (1.0 - 1.0 / PI) / PI))),
        ("binomial(20, 1/4)", Some((5.0, 3.75))),
        ("poisson(3)", Some((3.0, 3.0))),
        ("discrete(-1: 1/4, pi: 3/4)", Some((0.75 * PI - 0.25, 0.1875 * (PI + 1.0).powi(2)))),
    ]
}

/// The law, and the noise as a formula in its variable.
fn drawn(law: &str) -> (Law, Expr) {
    let mut noise = model(&format!("state x; noise z ~ {law}; prove x <= x")).noises.remove(0);
    (noise.law, noise.values.remove(0).1)
}

fn number(expr: &Expr, point: &[(Var, Range)]) -> f64 {
    with_precision(320, || on_box::<Big>(expr, point, 0).0).upper().expect("the value is finite").to_f64()
}

fn closed_form(law: &Law, integrand: &Expr) -> Option<f64> {
    let means = Means::new(std::slice::from_ref(law), Kinks::Split);
    let mean = means.work_out(&integrand.expect(&law.ranges()), &Facts::default());
    (!mean.has_mean()).then(|| number(&mean, &[]))
}

/// The double-exponential rule, which bears a singularity at either end, on each side of `seam`.
fn quadrature(law: &Continuous, integrand: &Expr, seam: &Rational) -> f64 {
    let (body, step) = (integrand * &law.density, 1.0 / 40.0);
    let side = |direction: i64, end: Option<&Rational>| -> f64 {
        let term = |t: f64| {
            let grown = real(t.sinh() * PI / 2.0).exp();
            let (offset, stretch) = match end.map(|end| real((end - seam).abs().to_f64())) {
                Some(length) => (length.clone() * &grown / (real(1) + &grown), length / (real(1) + &grown).square()),
                None => (grown.clone(), real(1)),
            };
            let z = seam + Rational::from((offset * direction).to_rational().unwrap());
            number(&body, &[(law.var, Range::point(z))]) * (stretch * grown).to_f64() * t.cosh() * PI / 2.0
        };
        (-170..=170).map(|k| term(f64::from(k) * step) * step).sum()
    };
    side(-1, law.support.lower()) + side(1, law.support.upper())
}

fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() <= 1e-8 * (1.0 + expected.abs()), "{what}: {found} is not {expected}");
}

#[test]
fn every_family_is_tested() {
    for family in FAMILIES {
        assert!(laws().iter().any(|(law, _)| law.starts_with(&format!("{}(", family.name))), "{}", family.name);
    }
}

#[test]
fn means_and_variances_are_those_of_the_textbooks() {
    for (text, moments) in laws() {
        let (law, noise) = drawn(text);
        let found = [1, 2].map(|power| closed_form(&law, &noise.powi(power)));
        let Some((mean, variance)) = moments else {
            assert_eq!(found, [None, None], "{text}");
            continue;
        };
        assert_close(found[0].expect(text), mean, text);
        assert_close(found[1].expect(text), variance + mean * mean, text);
    }
}

#[test]
fn a_moment_that_does_not_exist_has_no_closed_form() {
    for (text, power) in [("pareto(1, 2)", 2), ("student_t(3, 0, 1)", 3), ("inv_gamma(2, 1)", 2), ("beta(1, 2)", -1)] {
        let (law, noise) = drawn(text);
        assert_eq!(closed_form(&law, &noise.powi(power)), None, "{text}");
    }
    let (law, noise) = drawn("exponential(1)");
    assert_eq!(closed_form(&law, &noise.exp()), None);
}

#[test]
fn densities_integrate_to_one_and_to_the_closed_forms() {
    let mut compared = 0;
    for (text, _) in laws() {
        let (law @ Law::Continuous(continuous), _) = &drawn(text) else { continue };
        let inside = [Rational::ZERO, Rational::new(1, 4), Rational::from(2)];
        let seam = inside.into_iter().find(|seam| continuous.support.contains(seam)).unwrap();
        assert_close(quadrature(continuous, &Expr::one(), &seam), 1.0, text);
        let z = Expr::from(continuous.var);
        let excess = (&z - Expr::from(&seam)).max(&Expr::zero());
        let integrands = [
            z.clone(),
            z.powi(2),
            z.powi(3),
            z.abs().sqrt(),
            &z * (&z / Expr::from(-2)).exp(),
            excess.powi(2),
            excess.sqrt(),
        ];
        for integrand in integrands {
            if let Some(expected) = closed_form(law, &integrand) {
                assert_close(quadrature(continuous, &integrand, &seam), expected, &format!("{integrand:?} for {text}"));
                compared += 1;
            }
        }
    }
    assert!(compared >= 70, "only {compared} closed forms were found");
}
