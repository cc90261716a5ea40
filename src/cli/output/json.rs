//! One JSON object a line. Certified numbers are strings, rounded to the safe side.

use driftproof::bound::{self, Bound};
use driftproof::prover::{Failure, Proof, Verdict, Verification};
use driftproof::report::{self, distance_reached, proved_bounds};
use driftproof::script::Assertion;
use serde_json::{Value, json};

use crate::cli::arguments::Questions;
use crate::cli::finding::{Fault, Finding};

pub fn lines(finding: &Finding, questions: &Questions, emit_weight: bool) -> String {
    let objects = match &finding.result {
        Ok(verification) => (0..verification.outcomes.len())
            .map(|index| claim(finding, verification, index, questions, emit_weight))
            .collect(),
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

fn claim(
    finding: &Finding,
    verification: &Verification,
    index: usize,
    questions: &Questions,
    emit_weight: bool,
) -> Value {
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
        Verdict::Proved(proof) => proved(proof, &proved_bounds(&verification.outcomes), questions, emit_weight),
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

fn proved(proof: &Proof, all: &[Bound], questions: &Questions, emit_weight: bool) -> Value {
    let obligations: Vec<_> = (proof.obligations.iter())
        .map(|each| json!({"obligation": each.obligation, "statement": each.statement, "leaves": each.leaves}))
        .collect();
    let rest = json!({"limit": proof.limit, "weight": proof.weight.as_ref().filter(|_| emit_weight), "obligations": obligations});
    merged(proof.bound.iter().map(|bound| rate(bound, all, questions)).chain([rest]))
}

fn rate(bound: &Bound, all: &[Bound], questions: &Questions) -> Value {
    let own = std::slice::from_ref(bound);
    let several = Some(all).filter(|all| all.len() > 1);
    let at = |n: u64| {
        merged([json!({
            "n": n,
            "distance": bound.at(n).to_string(),
            "unscaled": bound.unscaled().map(|bound| bound.at(n).to_string()),
            "best": several.and_then(|all| bound::best(all, n)).map(|distance| distance.to_string()),
        })])
    };
    let within = questions.within.as_ref().map(|target| {
        let mut within = json!({"distance": target, "n": bound::first_within(own, target)});
        if let Some(all) = several {
            within["best"] = json!(bound::first_within(all, target));
        }
        within
    });
    json!({
        "constants": object(bound.rate().constants()), "first_step": bound.first_step(), "floor": bound.floor(),
        "unique": bound.is_unique(),
        "bounds": report::table_steps(&questions.steps, all).into_iter().map(at).collect::<Value>(),
        "within": within,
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
