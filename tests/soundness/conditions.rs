//! Each side condition of a rule is needed: without it, one of these covers would prove a false claim.

use driftproof::arith::{Range, Rational};
use driftproof::kernel::{Axis, Cell, Cover, prove, refute};
use driftproof::theory::Chain;

use super::rules::table;
use super::{model, statement};

#[test]
fn a_large_coordinate_is_a_half_line_beyond_one() {
    table("state x in [-1, inf)", &[("x >= 0", "H(Rp)", false), ("x >= 0", "X2(Rp)", false)]);
    table("state x in [1/2, inf)", &[("log(x) >= 0", "H(Rp)", false)]);
    table("state x in [2, inf)", &[("x >= 0", "H(Rp)", true), ("log(x) >= 0", "H(Rp)", true)]);
}

#[test]
fn a_phase_is_free_of_noise() {
    table("state x in [2, inf); noise z ~ normal(0, 1)", &[("E[sin(x*z)^2] <= E[sin(x*z)]^2", "O(Rp)", false)]);
}

#[test]
fn a_point_of_division_stays_between_moving_limits() {
    table(
        "state x in [0, 1]; noise u ~ uniform(0, 1)",
        &[
            ("E[if u < x then exp(sin(u)) else 0] >= 0.1", "Ts6[@0.5;..]", false),
            ("E[if u > x then exp(sin(u)) else 0] >= 0.1", "Ts6[@0.5;..]", false),
            ("E[if u < x then exp(sin(u)) else 0] >= 0", "Ts6[@0.5;..]", true),
            ("E[sin(u)] <= 0.67", "Tp0[@0.5;..]", true),
            ("E[sin(u)] <= 0.67", "Tp0[.]", false),
        ],
    );
}

#[test]
fn only_an_end_of_the_integral_is_an_end() {
    table(
        "state x; noise u ~ uniform(0, 1)",
        &[
            ("E[sin(u)] <= 0.45", "Tp8[h.<]", false),
            ("E[sin(u)] <= 0.47", "Tp8[h<.]", true),
            ("E[sin(1 - u)] <= 0.45", "Tp8[h>.]", false),
        ],
    );
}

#[test]
fn only_a_first_power_of_a_mean_is_a_mean() {
    table("state x; noise u ~ uniform(0, 1)", &[("E[u - 1]^2 <= 0", "P(Rp)", false), ("E[u - 1] <= 0", "P(Rp)", true)]);
}

#[test]
fn an_open_end_is_inverted_from_the_inside() {
    let claim = |value: &str| format!("(if x > 0 and x < 1 then {value} else -1) <= 0");
    let (low, high) = ("C0,0(Rp C0,1(I0<(Rp) Rp))", "C0,0(Rp C0,1(I0>(Rp) Rp))");
    let rows = [("-x", low, true), ("x", low, false), ("x - 1", high, true), ("1 - x", high, false)];
    for (value, cover, holds) in rows {
        table("state x in [0, 1]", &[(&claim(value), cover, holds)]);
    }
    // Only the end that is named may be sent away, and it has to be open.
    let open_below = "C0,0(Rp I0>(Rp))";
    table("state x in [0, 1]", &[("-x <= 0", open_below, false), ("-x <= 0", "C0,0(Rp I0<(Rp))", true)]);
}

#[test]
fn a_monotone_goal_is_continuous_up_to_its_end() {
    let claim = "(if x > 0 then -1/x^2 else 0) <= 0";
    table("state x in [0, 1]", &[(claim, "C0,0(Rp Mp0>(Rp Rp))", false), (claim, "C0,0(Rp Rp)", true)]);
    table("state x in [0, 1]; noise u ~ uniform(0, 1)", &[("E[sin(x*u)] <= 1", "Mp0>(Rp Rp)", false)]);
}

#[test]
fn a_precision_reaches_every_enclosure() {
    let model = model("state x in [0, 1]; prove x*(1 - x) <= 1/4 + 1e-30");
    let chain = Chain::new(&model);
    for cover in ["Tp2", "Tp2{0--}"].map(|cover| cover.parse().unwrap()) {
        let holds = |precision| prove(&statement(&chain, "inequality"), &chain.laws, &cover, precision).is_ok();
        assert!(holds(Some(128)) && !holds(None), "{cover}");
    }
}

#[test]
fn a_sieve_leaves_the_box_around_its_open_parts() {
    let model = model("state x, y in [1, 9]; prove x*y <= 100");
    let chain = Chain::new(&model);
    let left = |sieve: &str| {
        let cover: Cover = format!("Tp2{{{sieve}}}").parse().unwrap();
        let tasks = statement(&chain, "inequality").task(&chain.laws).step(&cover.step, None).unwrap();
        tasks[0].cell.0.iter().map(|axis| axis.range.clone()).collect::<Vec<_>>()
    };
    assert_eq!(left("0+-"), [Range::closed(1, 5), Range::closed(1, 9)]);
    assert_eq!(left("0-1-1+-"), [Range::closed(5, 9), Range::closed(5, 7)]);
    assert_eq!(left("00-+01+--"), [Range::closed(3, 7), Range::closed(1, 9)]);
}

/// The claim is false wherever the witnesses lie, so only their place can be at fault.
#[test]
fn a_witness_is_a_point_of_the_space_with_noise_that_occurs() {
    let (point, half) = (|at: i64| Range::point(at.into()), Range::point(Rational::new(1, 2)));
    let rows = [
        ("uniform(0, 1)", vec![point(1), Range::open(0, 1)], true),
        ("uniform(0, 1)", vec![point(2), Range::open(0, 1)], false),
        ("uniform(0, 1)", vec![point(1), Range::open(1, 2)], false),
        ("uniform(0, 1)", vec![point(1), half.clone()], false),
        ("uniform(0, 1)", vec![point(1)], false),
        ("discrete(0: 1/2, 1: 1/2)", vec![point(1), point(1)], true),
        ("discrete(0: 1/2, 1: 1/2)", vec![point(1), half.clone()], false),
        ("poisson(1)", vec![point(1), point(3)], true),
        ("poisson(1)", vec![point(1), half], false),
    ];
    for (law, ranges, is_witness) in rows {
        let model = model(&format!(
            "state x in [0, 1]; noise z ~ {law}; f(x) = x + exp(z/1000); V(x) = 1; start x = 0; prove geometric"
        ));
        let chain = Chain::new(&model);
        let closed = statement(&chain, "closed");
        let witness = Cell(
            closed.cell.0.iter().zip(&ranges).map(|(axis, range)| Axis { range: range.clone(), ..*axis }).collect(),
        );
        let refuted = refute(&closed, &chain.laws, witness, &"Rp".parse().unwrap());
        assert_eq!(refuted.is_ok(), is_witness, "{law} {ranges:?}");
    }
}
