//! Scripts with known answers: those in `tests/cases`, in `proofs` and in the documentation.
//!
//! The comments of a case hold its answers, which come from closed forms or from floating-point quadrature:
//! - `# expect:` is `proved`, `refuted`, `error`, or `not proved`, which allows undecided too;
//! - `# best r:` or `# best delta:` is the optimal constant for the script's V;
//! - `# first step:` and `# floor:` are D, and inf V or inf U.

use std::f64::consts::E;
use std::fs;
use std::path::{Path, PathBuf};

use driftproof::bound::Bound;
use driftproof::certificate::Certificate;
use driftproof::prover::{Options, Proof, STACK_BYTES, Script, Verdict, Verification, check, verify};
use itertools::Itertools;

const MAX_CERTIFICATE_BYTES: usize = 200_000;
const STEPS: u64 = 1000;

/// The error says how a script falls short.
type Judged<T = ()> = Result<T, String>;

macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)+));
        }
    };
}

#[test]
fn core_cases() {
    judge_folder("tests/cases/core", |script| judge_case(script, &[None, Some(256)]));
}

#[test]
fn arithmetic_cases() {
    judge_folder("tests/cases/arithmetic", |script| judge_case(script, &[None, Some(256)]));
}

#[test]
fn trap_cases() {
    judge_folder("tests/cases/traps", |script| judge_case(script, &[None]));
}

#[test]
fn tail_cases() {
    judge_folder("tests/cases/tails", |script| judge_case(script, &[None]));
}

#[test]
fn vector_cases() {
    judge_folder("tests/cases/vector", |script| judge_case(script, &[None]));
}

#[test]
fn field_cases() {
    judge_folder("tests/cases/fields", |script| judge_case(script, &[None]));
}

#[test]
fn network_cases() {
    judge_folder("tests/cases/networks", |script| judge_case(script, &[None]));
}

#[test]
fn weights_are_found() {
    judge_folder("tests/cases/weights", |script| judge_case(script, &[None]));
}

#[test]
fn edge_cases() {
    judge_folder("tests/cases/edges", |script| judge_case(script, &[None]));
}

#[test]
fn hunted_cases() {
    judge_folder("tests/cases/hunted", |script| judge_case(script, &[None]));
}

#[test]
fn each_example_is_proved_and_has_a_false_twin() {
    judge_folder("proofs", |script| {
        let (verification, _) = prove(script)?;
        let open = with_constant(script, None);
        let best = if open.text == script.text { verification } else { prove(&open)?.0 };
        let proof = first_proof(&best);
        let found = Constant::of(proof.bound.as_ref().ok_or("the first claim is no rate")?);
        // A found constant is within 1% of the best for its V. With `V = auto`, the limit holds for every V.
        let edge = proof.limit.as_ref().map_or(found, |limit| Constant::R(limit.to_f64()));
        expect(&with_constant(script, Some(edge.improved_by(0.02))), "refuted")
    });
}

#[test]
fn certificates_do_not_depend_on_the_number_of_threads() {
    for name in ["core/sgd_quartic", "tails/gg1_heavy_traffic", "tails/sgd_heavy_tailed", "vector/tandem_fluid"] {
        let script = read_script(&in_project(&format!("tests/cases/{name}.drift")));
        let [alone, shared] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().unwrap();
            pool.install(|| prove(&script)).unwrap().1.to_json()
        });
        assert!(alone == shared, "the certificates of {name} differ");
    }
}

#[test]
fn a_linear_chain_in_fifty_dimensions_needs_no_subdivision() {
    const SIZE: usize = 50;
    let each = |item: fn(usize) -> String, separator| (0..SIZE).map(item).join(separator);
    let states = each(|i| format!("x{i}"), ", ");
    let noises = each(|i| format!("noise z{i} ~ normal(0, 1)"), "\n");
    // A circulant matrix with positive entries has the norm of its row sum, 3/4.
    let map = each(|i| format!("x{i}/2 + x{}/4 + z{i}", (i + 1) % SIZE), ", ");
    let start = each(|i| format!("x{i} = 0"), ", ");
    let script = Script::new(format!(
        "state {states}\n{noises}\nf({states}) = ({map})\nV({states}) = 1\nstart {start}\nprove geometric"
    ));

    let (verification, _) = prove(&script).unwrap();
    let proof = first_proof(&verification);
    judge_constant(&script, proof.bound.as_ref().unwrap(), Constant::R(0.75)).unwrap();
    let drifts = proof.obligations.iter().filter(|shown| shown.obligation == "drift");
    assert_eq!(drifts.map(|drift| drift.leaves).collect_vec(), [1]);
}

/// A block fenced as `drift` is proved, and one fenced as `drift VERDICT` gets that verdict.
#[test]
fn documented_scripts_get_their_verdicts() {
    let mut judged = Vec::new();
    for path in files("docs", "md").into_iter().chain([in_project("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        for (index, block) in page.split("```drift").skip(1).enumerate() {
            let (fence, text) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let has = |keyword| text.lines().any(|line| line.starts_with(keyword));
            if has("state ") && has("prove ") {
                let verdict = if fence.trim().is_empty() { "proved" } else { fence.trim() };
                judged.push((format!("{}, script {}", path.display(), index + 1), expect(&Script::new(text), verdict)));
            }
        }
    }
    assert_none_falls_short(judged);
}

fn judge_folder(folder: &str, judge: impl Fn(&Script) -> Judged) {
    let judged =
        files(folder, "drift").into_iter().map(|path| (path.display().to_string(), judge(&read_script(&path))));
    assert_none_falls_short(judged.collect());
}

fn assert_none_falls_short(judged: Vec<(String, Judged)>) {
    assert!(!judged.is_empty(), "no script was found");
    let faults = judged.into_iter().filter_map(|(name, result)| Some(format!("{name}: {}", result.err()?))).join("\n");
    assert!(faults.is_empty(), "{faults}");
}

fn judge_case(script: &Script, replay_precisions: &[Option<u32>]) -> Judged {
    let expected = answer(script, "expect").ok_or("it expects no verdict")?;
    if expected != "proved" {
        return expect(script, expected);
    }
    let (verification, certificate) = prove(script)?;
    let number = |key| answer(script, key).map(|text| text.parse::<f64>().unwrap());
    let bound = || first_proof(&verification).bound.as_ref().ok_or("the first claim is no rate");
    if let Some(best) = number("best r").map(Constant::R).or(number("best delta").map(Constant::Delta)) {
        judge_constant(script, bound()?, best)?;
    }
    if let (Some(target), Constant::R(found)) = (number("target r"), bound().map_or(Constant::R(0.0), Constant::of)) {
        let limit = first_proof(&verification).limit.as_ref().ok_or("it has no limit")?.to_f64();
        let best = number("limit r").unwrap_or(limit);
        require!(limit <= best && best <= found, "UNSOUND: the best rate {best} is outside [{limit}, {found}]");
        require!(found <= target && 1.0 - limit <= 1.25 * (1.0 - best), "[{limit}, {found}] is too wide");
    }
    if let Some(first_step) = number("first step") {
        judge_bound(bound()?, first_step, number("floor").ok_or("it gives no floor")?)?;
    }
    judge_certificate(&certificate, replay_precisions)
}

fn judge_constant(script: &Script, bound: &Bound, best: Constant) -> Judged {
    let found = Constant::of(bound);
    let loss = 1.0 - found.strength() / best.strength();
    require!(loss > -1e-5, "UNSOUND: {found:?} is past the optimum {best:?}");
    require!(loss < 0.0101, "{found:?} is over 1% from the optimum {best:?}");
    expect(&with_constant(script, Some(best.improved_by(0.002))), "refuted").map_err(|why| format!("false twin: {why}"))
}

fn judge_bound(bound: &Bound, first_step: f64, floor: f64) -> Judged {
    let (certified_step, certified_floor) = (bound.first_step().to_f64(), bound.floor().to_f64());
    require!(certified_step > first_step * (1.0 - 1e-5), "UNSOUND: the first step {certified_step} is too short");
    require!(certified_floor < floor * (1.0 + 1e-5), "UNSOUND: the floor {certified_floor} is too high");
    let excess = bound.at(STEPS).log10() * 10f64.ln() - log_factor(bound) - (first_step / floor).ln();
    require!(excess > -1e-3, "UNSOUND: the bound is below that of the theorem");
    require!(excess < 1.05f64.ln(), "the bound is {} times that of the theorem", excess.exp());
    Ok(())
}

fn judge_certificate(certificate: &Certificate, precisions: &[Option<u32>]) -> Judged {
    let json = certificate.to_json();
    require!(json.len() < MAX_CERTIFICATE_BYTES, "the certificate has {} bytes", json.len());
    let reread = Certificate::from_json(&json).map_err(|error| error.to_string())?;
    for &precision in precisions {
        let replayed = check(&reread, precision).map_err(|error| error.to_string())?;
        for outcome in replayed.outcomes {
            expect_verdict(&outcome.verdict, "proved").map_err(|why| format!("replay at {precision:?} bits: {why}"))?;
        }
    }
    Ok(())
}

/// The logarithm of the factor that the theorems put in front of D/floor, at n = `STEPS`.
fn log_factor(bound: &Bound) -> f64 {
    let n = STEPS as f64;
    let polynomial = |b: f64, delta: f64| {
        let root = (b * n + ((b * n).powi(2) + 4.0 * (b - 1.0) * b * n).sqrt()) / (2.0 * (b - 1.0));
        let term = |j: f64| (1.0 - n / j).ln() - (b - 1.0) * (j + b).ln();
        let peak = term(root.floor().max(n + 1.0)).max(term(root.ceil().max(n + 1.0)));
        (b * b.ln() + peak).min(0.0) - b * delta.ln()
    };
    match (Constant::of(bound), constant(bound, "lambda")) {
        (Constant::R(r), _) => n * r.ln() - (1.0 - r).ln(),
        (Constant::Delta(delta), None) => polynomial(constant(bound, "b").unwrap(), delta),
        (Constant::Delta(delta), Some(lambda)) => (101..20_000)
            .map(|hundredths| f64::from(hundredths) / 100.0)
            .map(|m| polynomial(m, delta * (E / (m * lambda)).powf(lambda)))
            .fold(f64::INFINITY, f64::min),
    }
}

/// The constant that a rate claim may leave to the prover.
#[derive(Clone, Copy, Debug)]
enum Constant {
    R(f64),
    Delta(f64),
}

impl Constant {
    fn of(bound: &Bound) -> Self {
        constant(bound, "r").map_or_else(|| Self::Delta(constant(bound, "delta").unwrap()), Self::R)
    }

    /// What tolerances are a share of.
    fn strength(self) -> f64 {
        match self {
            Self::R(r) => 1.0 - r,
            Self::Delta(delta) => delta,
        }
    }

    fn improved_by(self, share: f64) -> Self {
        let strength = self.strength() * (1.0 + share);
        match self {
            Self::R(_) => Self::R(1.0 - strength),
            Self::Delta(_) => Self::Delta(strength),
        }
    }

    fn argument(self) -> String {
        match self {
            Self::R(r) => format!("r = {r:.11e}"),
            Self::Delta(delta) => format!("delta = {delta:.11e}"),
        }
    }
}

fn constant(bound: &Bound, name: &str) -> Option<f64> {
    bound.rate().constants().into_iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_f64())
}

/// The script up to its first claim, a rate, with that claim's r or delta replaced or left out.
fn with_constant(script: &Script, constant: Option<Constant>) -> Script {
    let (chain, claims) = script.text.split_once("\nprove ").unwrap();
    let claim = claims.lines().next().unwrap();
    let (kind, given) = claim.strip_suffix(')').and_then(|open| open.split_once('(')).unwrap_or((claim, ""));
    let kept = given.split(", ").filter(|argument| argument.starts_with("b =") || argument.starts_with("lambda ="));
    let arguments = kept.map(String::from).chain(constant.map(Constant::argument)).join(", ");
    let brackets = if arguments.is_empty() { arguments } else { format!("({arguments})") };
    Script { text: format!("{chain}\nprove {kind}{brackets}\n"), ..script.clone() }
}

fn prove(script: &Script) -> Judged<(Verification, Certificate)> {
    let (verification, certificate) = verify(script, &Options::default()).map_err(|error| error.to_string())?;
    verification.outcomes.iter().try_for_each(|outcome| expect_verdict(&outcome.verdict, "proved"))?;
    Ok((verification, certificate.ok_or("there is no certificate")?))
}

fn first_proof(verification: &Verification) -> &Proof {
    let Verdict::Proved(proof) = &verification.outcomes[0].verdict else { panic!("the first claim is not proved") };
    proof
}

fn expect(script: &Script, expected: &str) -> Judged {
    let outcomes = match verify(script, &Options::default()) {
        Ok((verification, _)) => verification.outcomes,
        Err(_) if expected == "error" => return Ok(()),
        Err(error) => return Err(format!("expected {expected}, but: {error}")),
    };
    // A distance claim can fail while the rate that it rests on is proved.
    let skipped = if expected != "proved" && script.text.contains("prove distance") { outcomes.len() - 1 } else { 0 };
    outcomes[skipped..].iter().try_for_each(|outcome| expect_verdict(&outcome.verdict, expected))
}

fn expect_verdict(verdict: &Verdict, expected: &str) -> Judged {
    match (verdict, expected) {
        (Verdict::Proved(_), "proved")
        | (Verdict::Refuted(_), "refuted" | "not proved")
        | (Verdict::Undecided(_), "undecided" | "not proved") => Ok(()),
        (Verdict::Proved(_), _) => Err(format!("UNSOUND: expected {expected}, but it is proved")),
        (Verdict::Refuted(failure), _) => Err(format!("expected {expected}, but it is refuted: {}", failure.reason)),
        (Verdict::Undecided(failure), _) => Err(format!("expected {expected}, but undecided: {}", failure.reason)),
    }
}

fn answer<'a>(script: &'a Script, key: &str) -> Option<&'a str> {
    script.text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": "))
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = in_project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).sorted().collect()
}

fn read_script(path: &Path) -> Script {
    Script { text: fs::read_to_string(path).unwrap(), directory: path.parent().unwrap().into() }
}
