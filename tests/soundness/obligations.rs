//! Each obligation is needed, and only one that the claim itself needs can refute it.

use driftproof::arith::Rational;
use driftproof::bound::Rate;
use driftproof::expr::Grid;
use driftproof::kernel::Form;
use driftproof::prover::{Options, Script, Verdict, verify};
use driftproof::theory::{Chain, Choices};

use super::{accepts_for, model, statement};

/// The verdict on a script in which `; ` ends a line.
fn verdict(script: &str) -> Verdict {
    let options = Options { effort: Some(0.01), ..Options::default() };
    verify(&Script::new(script.replace("; ", "\n")), &options).unwrap().0.outcomes.remove(0).verdict
}

/// Takes rows of a script, with its verdict and the obligation that fails.
fn verdicts(rows: &[(&str, &str)]) {
    for (script, expected) in rows {
        let found = match verdict(script) {
            Verdict::Proved(_) => "proved".into(),
            Verdict::Refuted(failure) => format!("refuted {}", failure.obligation),
            Verdict::Undecided(failure) => format!("undecided {}", failure.obligation),
        };
        assert_eq!(found, *expected, "{script}");
    }
}

#[test]
fn an_end_that_is_not_a_fraction_still_bounds_the_space() {
    verdicts(&[
        ("state x in [0, pi]; prove x <= 3.15", "proved"),
        ("state x in [0, pi]; prove x <= 3.14", "refuted inequality"),
        ("state x in [-pi, inf); prove x >= -3.14", "refuted inequality"),
        ("state x in (-inf, pi]; prove x <= 3.14", "refuted inequality"),
        ("param a in [1, 2]; state x in [a, 2*a]; prove x <= 3.99", "refuted inequality"),
        ("param a in [1, 2]; state x in [a, 2*a]; prove x >= 1", "proved"),
    ]);
}

#[test]
fn each_function_needs_its_domain() {
    for call in ["log(x)", "ln(x)", "log1p(x - 1)", "sqrt(x - 1/2)"] {
        let claim = |least: &str| format!("state x in [{least}, 1]; prove 0*{call} <= 1");
        verdicts(&[(&claim("1/2"), "proved"), (&claim("0"), "refuted defined")]);
    }
}

#[test]
fn an_infinite_slope_is_not_proved_and_not_refuted() {
    let chain = |map: &str| format!("state x in [0, 1]; f(x) = {map}; V(x) = 1; start x = 0; prove geometric");
    verdicts(&[(&chain("sqrt(x)/9"), "undecided Lipschitz"), (&chain("sqrt(x + 1)/9"), "proved")]);
}

#[test]
fn a_generous_slope_refutes_nothing() {
    let chain = |slope: &str, claim: &str| {
        format!("state x; f(x) = x/2; Df(x) = {slope}; V(x) = 1; start x = 1; prove geometric{claim}")
    };
    verdicts(&[
        (&chain("2", "(r = 0.6)"), "proved"),
        (&chain("2", ""), "proved"),
        (&chain("2", "(r = 0.4)"), "refuted drift"),
        (&chain("0.4", "(r = 0.6)"), "refuted slope"),
    ]);
}

#[test]
fn a_constant_that_is_left_out_is_refuted_only_at_its_limit() {
    let chain = |map: &str| format!("state x in [0, 1]; f(x) = {map}; V(x) = 1; start x = 1; prove geometric");
    verdicts(&[
        (&chain("x"), "refuted drift"),
        (&chain("x*0.999"), "proved"),
        // The best rate is 1, but no state has it.
        ("state x in [0, inf); f(x) = x - log(1 + x); V(x) = 1; start x = 1; prove geometric", "undecided drift"),
    ]);
}

#[test]
fn a_semiexponential_claim_needs_its_own_conditions() {
    let chain = |v: &str, claim: &str| {
        format!("state x in [0, 1]; f(x) = x/2; V(x) = {v}; start x = 1; prove semiexponential({claim})")
    };
    verdicts(&[
        (&chain("exp(2)", "lambda = 1, delta = 0.99"), "proved"),
        (&chain("exp(2)", "lambda = 1, delta = 1.01"), "refuted drift"),
        (&chain("1", "lambda = 1"), "refuted floor"),
    ]);
}

/// KV is 27/2, and U^(1/3)·V^(2/3) is 18.
#[test]
fn a_polynomial_drift_takes_the_product_of_its_weights() {
    let chain = |delta: &str| {
        format!(
            "state x in [0, 1]; f(x) = x/2; U(x) = 8; V(x) = 27; start x = 1; prove polynomial(b = 3, delta = {delta})"
        )
    };
    verdicts(&[(&chain("0.749"), "proved"), (&chain("0.751"), "refuted drift")]);
}

#[test]
fn a_map_that_jumps_by_a_hair_is_not_lipschitz() {
    let chain = |gap: &str| {
        format!(
            "state x in [0, 1]; f(x) = if x < 1/2 then x/2 else x/4 + 1/8 + {gap}; V(x) = 1; start x = 1; prove geometric"
        )
    };
    verdicts(&[(&chain("0"), "proved"), (&chain("1e-20"), "refuted Lipschitz")]);
}

#[test]
fn a_jump_is_seen_where_seams_cross_or_share_a_switch() {
    let rows = [
        ("(1 - sign(x)^2)*(1 - sign(y)^2)", false),
        ("x*(1 - sign(x)^2)*(1 - sign(y)^2)", true),
        ("if x < 0 then 0 else if y < 0 then 0 else x*y", true),
        ("if x < 0 then 0 else if y < 0 then 0 else x*y + max(x, 0)", false),
        ("if x < 0 then 0 else if y < 0 then 0 else x*y + min(x, 0)", true),
        ("if y < 0 then 0 else y + max(x, 0)", false),
        ("if y < 0 then 0 else y + min(x, 0)", false),
        ("if x < 0 then 0 else if x < 1/2 then x else 1", false),
        ("if x > 1/2 then 1/2 else if x > 0 then x else 1", false),
        ("if x > 1/2 then 1/2 else if x > 0 then x else 0", true),
    ];
    for (first, is_continuous) in rows {
        let script = format!(
            "state x, y in [-1, 1]; f(x, y) = (({first})/9, 0); V(x, y) = 1; start x = 0, y = 0; prove geometric"
        );
        assert_eq!(matches!(verdict(&script), Verdict::Proved(_)), is_continuous, "{first}");
    }
}

#[test]
fn a_jump_is_seen_inside_a_sum_over_rows() {
    let is_continuous = |above: &str| {
        let map = format!("mean((if x < a then x else {above}) for a in rows(\"data.csv\"))/2");
        accepts_for("Lipschitz", &format!("state x; f(x) = {map}; V(x) = 1; start x = 1; prove geometric"), "Rp")
    };
    assert!(is_continuous("a") && !is_continuous("a + 1"));
}

#[test]
fn the_first_step_has_a_length_in_either_direction() {
    for (start, shift, length) in [(4, 0, 2), (-4, 0, 2), (2, 4, 3), (-2, -4, 3), (2, -4, 5)] {
        let model = model(&format!("state x; f(x) = x/2 + {shift}; V(x) = 3; start x = {start}; prove geometric"));
        let chain = Chain::new(&model);
        let task = statement(&chain, "first step").task(&chain.laws);
        assert_eq!(task.goal.form(Form::Solved).as_number(), Some(&(3 * length).into()));
    }
}

/// Any rate would hold for a table that is 0 at every state.
#[test]
fn a_limit_rests_on_a_table_that_is_positive_at_a_state_and_nowhere_negative() {
    let model = model("state x in [0, 1]; f(x) = x/2; V = auto; start x = 1; prove geometric");
    let chain = Chain::new(&model);
    let is_fit = |values: [i64; 3], rate: i64| {
        let table = Grid::new(vec![vec![0.into(), 1.into(), 2.into()]], values.map(Rational::from).into()).unwrap();
        chain.limit(&table.into(), &Rational::new(rate, 2)).is_some()
    };
    assert!(is_fit([0, 1, 0], 1));
    for (values, rate) in [([0, 0, 0], 1), ([0, 0, 1], 1), ([-1, 1, 0], 1), ([1, 1, 1], 0)] {
        assert!(!is_fit(values, rate), "{values:?} at {rate}/2");
    }
}

/// KV/V is exp((1 − x)/2)/2, which is 1/2 at most.
#[test]
fn both_sides_of_a_drift_are_divided_by_its_exponential() {
    let chain = "state x in [1, 2]; f(x) = 1/2 + x/2; V(x) = exp(x); start x = 1; prove geometric";
    verdicts(&[(&format!("{chain}(r = 0.501)"), "proved"), (&format!("{chain}(r = 0.499)"), "refuted drift")]);
    let Verdict::Proved(proof) = verdict(chain) else { panic!("some r is found") };
    assert!(matches!(proof.bound.unwrap().rate(), Rate::Geometric { r } if *r >= Rational::new(1, 2)));
}

#[test]
fn the_polynomial_for_the_first_step_touches_its_length_from_above() {
    let first_step = |length: i64, lengths: &[i64]| {
        let model = model(&format!(
            "state x, y; f(x, y) = (x/2 + 1 + 0.6*{length}, y/2 + 0.8*{length}); V(x, y) = 3; start x = 2, y = 0; prove geometric"
        ));
        let chain = Chain::new(&model);
        let choices = Choices { lengths: lengths.iter().map(|own| (*own).into()).collect(), ..Choices::default() };
        let statement = chain.obligations(&model.claims[0].assertion, &choices).pop().unwrap().base;
        statement.task(&chain.laws).goal.form(Form::Solved).as_number().cloned()
    };
    for (lengths, length) in itertools::iproduct!([&[3][..], &[2, 7], &[2, 3, 7], &[2, 3, 5, 7]], 0..10) {
        let excess = first_step(length, lengths).unwrap() - Rational::from(3 * length);
        assert_eq!(excess.sign(), i32::from(!lengths.contains(&length)).cmp(&0), "{length} by {lengths:?}");
    }
    assert_eq!(first_step(5, &[]), Some(15.into()));
    for unfit in [&[0, 1][..], &[-1], &[3, 2], &[2, 2], &[1, 2, 3, 4, 5]] {
        assert_eq!(first_step(1, unfit), None, "{unfit:?}");
    }
}
