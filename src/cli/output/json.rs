//! One JSON object a line. Certified numbers are strings, rounded to the safe side.

use driftproof::arith::Rational;
use driftproof::bound::{self, Bound};
use driftproof::prover::{Failure, Proof, Verdict, Verification, proved_bounds};
use driftproof::report::{self, distance_reached};
use driftproof::script::Assertion;
use serde_json::{Value, json};

use crate::cli::arguments::Questions;
use crate::cli::finding::{Fault, Finding};

/// What is asked of each claim of a file, and the best answers over its rate claims if it has several.
struct Asked<'a> {
    steps: Vec<(u64, Option<String>)>,
    within: Option<(&'a Rational, Option<Value>)>,
    emit_weight: bool,
}

impl<'a> Asked<'a> {
    fn new(verification: &Verification, questions: &'a Questions, emit_weight: bool) -> Self {
        let all = proved_bounds(&verification.outcomes);
        let several = Some(&all).filter(|all| all.len() > 1);
        let best = |n| several.and_then(|all| bound::best(all, n)).map(|distance| distance.to_string());
        let first = |target| several.map(|all| json!(bound::first_within(all, target)));
        Self {
            steps: report::table_steps(&questions.steps, &all).into_iter().map(|n| (n, best(n))).collect(),
            within: questions.within.as_ref().map(|target| (target, first(target))),
            emit_weight,
        }
    }
}

pub fn lines(finding: &Finding, questions: &Questions, emit_weight: bool) -> String {
    let objects = match &finding.result {
        Ok(verification) => {
            let asked = Asked::new(verification, questions, emit_weight);
            (0..verification.outcomes.len()).map(|index| claim(finding, verification, index, &asked)).collect()
        }
        Err(error) => vec![fault(finding, error)],
    };
    objects.iter().map(|object| format!("{object}\n")).collect()
}

/// The fields of several objects, without those that are null.
fn merged(parts: impl IntoIterator<Item = Value>) -> Value {
    let objects = parts.into_iter().filter_map(|part| part.as_object().cloned());
    objects.flatten().filter(|(_, value)| !value.is_null()).collect()
}

fn object<'a>(pairs: impl IntoIterator<Item = (&'a str, impl ToString)>) -> Value {
    pairs.into_iter().map(|(name, value)| (name, value.to_string())).collect()
}

fn fault(finding: &Finding, fault: &Fault) -> Value {
    let (line, column) = fault.place().unzip();
    merged([json!({
        "file": finding.file, "line": line, "column": column, "verdict": fault.status.word(),
        "reason": fault.error.message, "advice": fault.error.help,
    })])
}

fn claim(finding: &Finding, verification: &Verification, index: usize, asked: &Asked) -> Value {
    let (claim, outcome) = (&verification.model.claims[index], &verification.outcomes[index]);
    let kind = match claim.assertion {
        Assertion::Geometric { .. } => "geometric",
        Assertion::Polynomial { .. } => "polynomial",
        Assertion::Semiexponential { .. } => "semiexponential",
        Assertion::Distance { .. } => "distance",
        Assertion::Inequality { .. } => "inequality",
    };
    let head = json!({
        "file": finding.file, "line": claim.line, "verdict": finding.status_of(&outcome.verdict).word(),
        "claim": kind, "text": claim.text,
    });
    let body = match &outcome.verdict {
        Verdict::Proved(proof) => proved(proof, asked),
        Verdict::Refuted(failure) | Verdict::Undecided(failure) => failed(failure),
    };
    let tuned = &verification.tuned;
    let tail = json!({
        "bounds": distance_reached(verification, index).map(|(n, at)| json!([{"n": n, "distance": at.to_string()}])),
        "tuned": (!tuned.is_empty()).then(|| object(tuned.iter().map(|(name, value)| (name.as_str(), value)))),
        "sha256": finding.replay.as_ref().map(|replay| &replay.sha256),
        "seconds": outcome.seconds,
    });
    merged([head, body, tail])
}

fn proved(proof: &Proof, asked: &Asked) -> Value {
    let obligations: Vec<_> = (proof.obligations.iter())
        .map(|each| json!({"obligation": each.obligation, "statement": each.statement, "leaves": each.leaves}))
        .collect();
    let weight = proof.weight.as_ref().filter(|_| asked.emit_weight);
    let rest = json!({"limit": proof.limit, "weight": weight, "obligations": obligations});
    merged(proof.bound.iter().map(|bound| rate(bound, asked)).chain([rest]))
}

fn rate(bound: &Bound, asked: &Asked) -> Value {
    let at = |(n, best): &(u64, Option<String>)| {
        let unscaled = bound.unscaled().map(|bound| bound.at(*n).to_string());
        merged([json!({"n": n, "distance": bound.at(*n).to_string(), "unscaled": unscaled, "best": best})])
    };
    let within = asked.within.as_ref().map(|(target, best)| {
        let mut within = json!({"distance": target, "n": bound::first_within(std::slice::from_ref(bound), target)});
        if let Some(best) = best {
            within["best"] = best.clone();
        }
        within
    });
    json!({
        "constants": object(bound.rate().constants()), "first_step": bound.first_step(), "floor": bound.floor(),
        "unique": bound.is_unique(), "bounds": asked.steps.iter().map(at).collect::<Value>(), "within": within,
    })
}

fn failed(failure: &Failure) -> Value {
    let witness = &failure.witness;
    json!({
        "obligation": failure.obligation,
        "witness": (!witness.is_empty()).then(|| object(witness.iter().map(|(name, value)| (name.as_str(), value)))),
        "reason": failure.reason, "advice": failure.advice,
    })
}
