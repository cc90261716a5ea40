//! False statements that come close to passing.

use driftproof::arith::{Range, Rational};
use driftproof::expr::{Op, Var};
use driftproof::kernel::{Axis, Cell, Cover, Statement, prove};
use driftproof::prover::evaluate;
use driftproof::theory::Chain;

use super::{accepts, accepts_for, model, statement, try_model};

/// A mean over the noise would not show that it depends on the parameter, so no change of coordinates would reach it.
#[test]
fn a_poisson_mean_holds_no_parameter() {
    let error = try_model("state x; param p in [1, pi]; noise k ~ poisson(p); prove E[k] <= 1").unwrap_err();
    assert!(error.message.contains("free of parameters"), "{error:?}");
}

/// The integrand has mean 0 on [0, 1], but its integral up to 1/2 is −0.122.
#[test]
fn a_widened_piece_does_not_cancel() {
    let claim = "state x in [0, 1]; noise z ~ uniform(0, 1); prove E[if z < x then sin(z - 1/2) else 0] >=";
    assert!(!accepts(&format!("{claim} -0.1"), "Ts6[w.]"));
    assert!(accepts(&format!("{claim} -0.6"), "Ts6[w.]"));
}

/// The mean is x/x for x > 0, and 0 at 0.
#[test]
fn a_piece_of_no_length_adds_nothing() {
    let claim = |low| format!("state x in [{low}, 1]; noise z ~ uniform(0, 1); prove E[if z < x then 1/x else 0] >= 1");
    assert!(!accepts(&claim("0"), "Rs"));
    assert!(accepts(&claim("1/2"), "Rs"));
}

/// The second moment of the increment √z would come out as E[z] = 0.
#[test]
fn an_increment_is_defined_for_all_noise() {
    let claim = "state x in [2, inf); noise z ~ normal(0, 1); prove E[if z > 0 and sqrt(z) > x then 1 else 0] <= 0";
    assert!(!accepts(claim, "L0,2,2,1/2,1(Rs)"));
}

/// The integrand is 1 + exp(x/z).
#[test]
fn an_order_of_growth_with_an_unbounded_rate_is_not_finite() {
    let claim = |low| format!("state x in [2, inf); noise z ~ uniform({low}, 1); prove E[1/sigmoid(-x/z)] >= 0");
    assert!(!accepts_for("defined", &claim("0"), "Gp[.]"));
    assert!(accepts_for("defined", &claim("1/2"), "Gp[.]"));
}

/// Both exp(x·y) and its reciprocal may grow, and the series of each arctangent calls for that of the other.
#[test]
fn a_series_does_not_call_for_itself() {
    assert!(!accepts("state x in [2, inf); state y in [-1, 1]; prove atan(exp(x*y)) <= 1", "X4(Rs)"));
}

/// The sum is 6·|x + y|, and its rows cross their kink in opposite directions. So E[Df] is 1.2 there, and else 0.6.
#[test]
fn rows_do_not_share_their_steepest_piece() {
    let model = model(
        "state x, y; noise s ~ discrete(-1: 1/2, 1: 1/2); norm l1; V(x, y) = 1; start x = 0, y = 0; \
        f(x, y) = (0.6*(x + y) + 0.1*s*sum(abs((a - 3)*x + (a - 3)*y) for (a, b) in rows(\"data.csv\")), 0); \
        prove geometric(r = 0.9)",
    );
    let chain = Chain::new(&model);
    let holds_at = |x: i64| {
        let cell = Cell([(0, x), (1, 0)].map(|(var, at)| Axis::every(Var(var), Range::point(at.into()))).to_vec());
        prove(&Statement { cell, ..statement(&chain, "drift") }, &chain.laws, &"Tp0".parse().unwrap(), None).is_ok()
    };
    assert!(holds_at(1) && !holds_at(0));
}

/// V is 1, written with two equal terms. The iterated means of each are 1/e and 1/e − 1, and closed forms would take
/// one order for the first term and the other for the second.
#[test]
fn terms_with_no_mean_are_integrated_in_one_order() {
    let script = |v: &str| {
        model(&format!(
            "state x in [2, inf); state q in [0, 1]; state s in [1, inf); \
            noise z ~ uniform(0, 1); noise w ~ pareto(1, 1); f(x, q, s) = (1 + x/2, z, w); \
            g(q, s) = s^2*(1 - q*s)*exp(-q*s); one(t) = sin(t)^2 + cos(t)^2; \
            V(x, q, s) = {v}; start x = 2, q = 0, s = 1; prove geometric(r = 0.1)"
        ))
    };
    let point = [("x", 2), ("q", 0), ("s", 1)].map(|(name, value)| (name.to_string(), value.into()));
    let readings = evaluate(&script("1 + g(q, s)*one(q) - g(q, s)*one(1/s)"), &point).unwrap();
    assert!(readings.iter().any(|(name, range)| name == "KV" && range.contains(&Rational::new(1, 2))), "{readings:?}");

    // Linearising gives each term a mean of its own, which then has to converge absolutely.
    let model = script("1 + x*abs(g(q, s))*sign(1 - q*s)*(one(q) - one(1/s))");
    let (chain, cover) = (Chain::new(&model), "L0,2,2,1/2,1".parse::<Cover>().unwrap());
    let tasks = statement(&chain, "drift").task(&chain.laws).step(&cover.step, None).unwrap();
    assert!(tasks[0].goal.expr.nodes().iter().any(|node| *node.op() == Op::Finite));
}
