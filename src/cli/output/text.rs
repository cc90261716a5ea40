//! Findings in words, for people.

use std::io::IsTerminal;

use driftproof::bound::{self, Bound, Rate};
use driftproof::prover::{Failure, Proof, Verdict, Verification, proved_bounds};
use driftproof::report::{self, distance_reached, printable, rounded_down, rounded_up};
use itertools::Itertools;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use crate::cli::arguments::Questions;
use crate::cli::finding::{Fault, Finding, Status};

/// A label and what follows it.
pub type Row = (&'static str, String);

const DIGITS: i32 = 6;

pub fn describe(finding: &Finding, questions: &Questions, emit_weight: bool) -> String {
    let verification = match &finding.result {
        Ok(verification) => verification,
        Err(fault) => return diagnostic(finding, fault),
    };
    let indented = |(label, row): Row| format!("    {label:10} {row}");
    let mut lines = vec![finding.name().to_string()];
    lines.extend(setting_rows(finding, verification).into_iter().map(indented));
    for (index, (claim, outcome)) in verification.model.claims.iter().zip(&verification.outcomes).enumerate() {
        let word = finding.status_of(&outcome.verdict).word();
        lines.push(format!("  {word}: {}  (line {}, {:.2} s)", claim.text, claim.line, outcome.seconds));
        lines.extend(claim_rows(finding, verification, index).into_iter().map(indented));
        if let Verdict::Proved(Proof { weight: Some(weight), .. }) = &outcome.verdict {
            // Not indented, so that it can be pasted into a script.
            lines.extend(weight.lines().filter(|_| emit_weight).map(String::from));
        }
    }
    let bounds = proved_bounds(&verification.outcomes);
    if !bounds.is_empty() {
        let is_unique = bounds.iter().any(Bound::is_unique);
        let law = if is_unique { "the unique stationary law" } else { "a stationary law" };
        let best = if bounds.len() > 1 { ", by the best claim at each n" } else { "" };
        lines.push(format!("  Wasserstein distance to {law}{}{best}:", norm(verification)));
        lines.extend(distance_rows(&bounds, questions).iter().map(|row| format!("    {row}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn norm(verification: &Verification) -> String {
    let norm = &verification.model.norm;
    let kind = format!("{:?}", norm.kind).to_lowercase();
    match (&norm.scaling, verification.model.states.len()) {
        (Some(_), _) => format!(", in the scaled {kind} norm"),
        (None, 1) => String::new(),
        (None, _) => format!(", in the {kind} norm"),
    }
}

/// What holds for all the claims of a file.
fn setting_rows(finding: &Finding, verification: &Verification) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Some(replay) = &finding.replay {
        rows.push(("SHA-256", replay.sha256.clone()));
        let label = |index| if index == 0 { "script" } else { "" };
        rows.extend(replay.script.lines().enumerate().map(|(index, line)| (label(index), format!("| {line}"))));
        rows.extend(replay.settings.iter().map(|(name, value)| ("set", format!("{name} = {value}"))));
    }
    for noise in &verification.model.noises {
        let names = noise.values.iter().map(|(name, _)| name).join(", ");
        rows.push(("noise", format!("{names} ~ {}", noise.description)));
    }
    rows.extend(verification.tuned.iter().map(|(name, value)| ("tuned", format!("{name} = {value}"))));
    rows
}

pub fn claim_rows(finding: &Finding, verification: &Verification, index: usize) -> Vec<Row> {
    let verdict = &verification.outcomes[index].verdict;
    match verdict {
        Verdict::Proved(proof) => {
            let reached = distance_reached(verification, index);
            let reached = reached.map(|(n, distance)| ("reached", format!("W <= {distance} at n = {n}")));
            proof_rows(proof).into_iter().chain(reached).collect()
        }
        Verdict::Refuted(failure) | Verdict::Undecided(failure) => {
            let is_rate = verification.model.claims[index].assertion.is_rate();
            failure_rows(failure, finding.status_of(verdict), is_rate)
        }
    }
}

fn proof_rows(proof: &Proof) -> Vec<Row> {
    let mut rows = Vec::new();
    if !proof.obligations.is_empty() {
        let names = proof.obligations.iter().map(|each| each.obligation).unique().join(", ");
        let leaves: usize = proof.obligations.iter().map(|each| each.leaves).sum();
        rows.push(("shown", format!("{names}  ({leaves} {})", if leaves == 1 { "cell" } else { "cells" })));
    }
    let Some(bound) = &proof.bound else { return rows };
    let (drift, factor, weight) = match bound.rate() {
        Rate::Geometric { .. } => ("KV <= r V", "r^n/(1 - r)", "V"),
        Rate::Polynomial { .. } => ("KU <= U and KV <= V - delta U^(1/b) V^(1-1/b)", "delta^-b C_b(n)", "U"),
        Rate::Semiexponential { .. } => {
            ("KU <= U and KV <= V - delta V/log(V/U)^lambda", "(delta (e/(m lambda))^lambda)^-m C_m(n)", "U")
        }
    };
    let remark = match bound.rate() {
        Rate::Geometric { .. } => "",
        Rate::Polynomial { .. } => ", where C_b(n) <= ((b - 1)/n)^(b-1)",
        Rate::Semiexponential { .. } => ", with the best m > 1 for each n",
    };
    let constants = bound.rate().constants().iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
    let (first_step, floor) = (rounded_up(bound.first_step(), DIGITS), rounded_down(bound.floor(), DIGITS));
    rows.push(("drift", drift.into()));
    rows.push(("constants", format!("{constants}, first step D <= {first_step}, inf {weight} >= {floor}")));
    rows.extend(proof.limit.iter().map(|limit| ("limit", format!("no V can beat r = {limit}"))));
    rows.push(("bound", format!("W <= {factor} D/inf {weight}{remark}")));
    rows
}

fn failure_rows(failure: &Failure, status: Status, is_rate: bool) -> Vec<Row> {
    let mut rows = vec![("reason", failure.reason.clone()), ("obligation", failure.obligation.into())];
    match status {
        Status::Invalid => {
            rows.push(("note", "The certificate does not hold. The claim itself may still be true.".into()))
        }
        Status::Refuted if is_rate && failure.obligation == "drift" => {
            rows.push((
                "note",
                "This says nothing against the chain, only against this V with these constants.".into(),
            ));
        }
        _ => {}
    }
    rows.extend(failure.advice.iter().map(|advice| ("help", advice.clone())));
    rows
}

/// The best of some bounds, at the steps that were asked for.
pub fn distance_rows(bounds: &[Bound], questions: &Questions) -> Vec<String> {
    let unscaled: Vec<_> = bounds.iter().filter_map(Bound::unscaled).collect();
    let steps = report::table_steps(&questions.steps, bounds);
    let width = steps.iter().max().map_or(0, |n| n.to_string().len());
    let at = |&n: &u64| {
        let also = bound::best(&unscaled, n).map(|distance| format!("  (unscaled: {distance})")).unwrap_or_default();
        Some(format!("n = {n:<width$}  W <= {}{also}", bound::best(bounds, n)?))
    };
    let within = |(bounds, name): (&[Bound], &str)| {
        let target = questions.within.as_ref().filter(|_| !bounds.is_empty())?;
        Some(match bound::first_within(bounds, target) {
            Some(n) => format!("{name} <= {target} from n = {n}"),
            None => format!("{name} <= {target} is not reached by n = 1e18"),
        })
    };
    steps
        .iter()
        .filter_map(at)
        .chain([(bounds, "W"), (&unscaled, "unscaled W")].into_iter().filter_map(within))
        .collect()
}

fn diagnostic(finding: &Finding, fault: &Fault) -> String {
    let (name, error) = (printable(finding.name()), &fault.error);
    let place = fault.place().map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
    let file = finding.file.as_ref().map(|_| format!("{name}{place}: ")).unwrap_or_default();
    let headline = format!("{}: {file}{}", fault.status.word(), printable(&error.message));
    let help = error.help.as_deref().map(printable);
    let Some(span) = error.span.clone() else {
        return headline + &help.map(|help| format!("\n  help: {help}")).unwrap_or_default() + "\n";
    };
    let diagnostic =
        MietteDiagnostic { help, ..MietteDiagnostic::new(headline).with_label(LabeledSpan::underline(span)) };
    // Each byte keeps its place, so that the span still fits.
    let harmless = |letter: char| match letter {
        '\n' | '\r' | '\t' => letter.into(),
        _ if letter.is_control() => "?".repeat(letter.len_utf8()),
        _ => letter.to_string(),
    };
    let source = NamedSource::new(name, fault.source.chars().map(harmless).collect::<String>());
    let has_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    let report = miette::Report::new(diagnostic).with_source_code(source);
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    handler.render_report(&mut text, report.as_ref()).expect("a string takes any text");
    text
}
