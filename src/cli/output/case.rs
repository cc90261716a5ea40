//! Findings as the flat list of cases that CI systems show.

use driftproof::prover::Verdict;
use driftproof::report::printable;
use itertools::Itertools;

use super::text;
use crate::cli::arguments::Questions;
use crate::cli::finding::{Finding, Status};

pub struct Case {
    pub status: Status,
    pub line: Option<usize>,
    pub title: String,
    /// Lines without control characters.
    pub details: String,
    pub seconds: f64,
}

pub fn cases(finding: &Finding, questions: &Questions) -> Vec<Case> {
    let joined =
        |rows: Vec<text::Row>| rows.iter().map(|(label, row)| printable(&format!("{label}: {row}"))).join("\n");
    let verification = match &finding.result {
        Ok(verification) => verification,
        Err(fault) => {
            let help = fault.error.help.iter().map(|help| ("help", help.clone()));
            let details = joined([("reason", fault.error.message.clone())].into_iter().chain(help).collect());
            let line = fault.place().map(|(line, _)| line);
            return vec![Case { status: fault.status, line, title: printable(finding.name()), details, seconds: 0.0 }];
        }
    };
    let claims = verification.model.claims.iter().zip(&verification.outcomes).enumerate();
    claims
        .map(|(index, (claim, outcome))| {
            let mut rows = text::claim_rows(finding, verification, index);
            if let Verdict::Proved(proof) = &outcome.verdict {
                rows.extend(
                    text::distance_rows(proof.bound.as_slice(), questions).into_iter().map(|row| ("distance", row)),
                );
            }
            Case {
                status: finding.status_of(&outcome.verdict),
                line: Some(claim.line),
                title: printable(&claim.text),
                details: joined(rows),
                seconds: outcome.seconds,
            }
        })
        .collect()
}
