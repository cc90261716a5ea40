//! Certified bounds against distances that are known exactly.

use driftproof::bound::Bound;
use driftproof::prover::{self, Options, Script, proved_bounds};

fn bound_of(text: &str) -> Bound {
    let (verification, _) = prover::verify(&Script::new(text), &Options::default()).unwrap();
    proved_bounds(&verification.outcomes).pop().unwrap_or_else(|| panic!("{:?}", verification.outcomes))
}

/// The bound is above the distance, and within `slack` times it, so that the test cannot pass on a useless bound.
#[track_caller]
fn assert_above(bound: &Bound, n: u64, exact: f64, slack: f64) {
    let printed: f64 = bound.at(n).to_string().parse().unwrap();
    assert!(exact <= printed && printed <= slack * exact, "n = {n}: {printed} against {exact}");
}

fn normal_below(x: f64) -> f64 {
    core_math::erfc(-x / std::f64::consts::SQRT_2) / 2.0
}

/// E[max(S, 0)] for a normal S.
fn positive_part(mean: f64, sd: f64) -> f64 {
    mean * normal_below(mean / sd) + sd * (-(mean / sd).powi(2) / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

#[test]
fn autoregressions() {
    for (a, start) in [(0.5f64, 3.0), (-0.9, 1.0), (0.9, 0.0)] {
        let bound = bound_of(&format!(
            "state x\nnoise z ~ normal(0, 1)\nf(x) = {a}*x + z\nV(x) = 1\nstart x = {start}\nprove geometric"
        ));
        let limit_sd = (1.0 - a * a).sqrt().recip();
        for n in [1, 2, 5, 10, 20] {
            let (mean, sd) = (start * a.powi(n), limit_sd * (1.0 - a.powi(2 * n)).sqrt());
            // The distribution functions cross, so it is their absolute difference that is integrated.
            let gap = |x: f64| (normal_below((x - mean) / sd) - normal_below(x / limit_sd)).abs();
            let exact: f64 = (-30_000..30_000).map(|k| gap(f64::from(k) / 1000.0) / 1000.0).sum();
            assert_above(&bound, n as u64, exact, 100.0);
        }
    }
}

/// The bound is attained here, so a rounding to the wrong side would show.
#[test]
fn a_map_without_noise() {
    let bound = bound_of("state x\nf(x) = x/3\nV(x) = 1\nstart x = 1\nprove geometric(r = 1/3)");
    for n in [0, 1, 2, 7, 100, 600] {
        assert_above(&bound, n as u64, 3f64.powi(-n), 1.02);
    }
}

#[test]
fn a_queue_by_spitzers_identity() {
    let chain = "state x in [0, inf)\nnoise z ~ normal(-1/2, 1)\nf(x) = max(x + z, 0)\nstart x = 0\n";
    for claim in [
        "V(x) = (x + 4)^3\nprove polynomial(b = 3)",
        "V(x) = exp(x/2)\nprove geometric",
        "V(x) = exp(sqrt(x + 4))\nprove semiexponential(lambda = 1)",
    ] {
        let bound = bound_of(&format!("{chain}{claim}"));
        for n in [0, 1, 3, 10, 30] {
            let exact = (n + 1..1000).map(f64::from).map(|k| positive_part(-k / 2.0, k.sqrt()) / k).sum();
            assert_above(&bound, n as u64, exact, 1e4);
        }
    }
}

#[test]
fn the_mm1_queue_is_no_faster_than_its_known_rate() {
    let bound = bound_of(
        "state x in [0, inf)\nnoise s ~ exponential(2)\nnoise t ~ exponential(1)\nf(x) = max(x + s - t, 0)\n\
         V(x) = exp(x/2)\nstart x = 0\nprove geometric",
    );
    // 4ρ/(1 + ρ)² at ρ = 1/2, where the stationary mean is 1/2.
    assert!(*bound.rate().constants()[0].1 >= driftproof::arith::Rational::new(8, 9));
    assert_above(&bound, 0, 0.5, 100.0);
}
