//! `driftproof report`.

use driftproof::prover;
use driftproof::report::Report;

use super::arguments::{self, Markup, Questions};
use super::finding::{Fault, Finding, Status};
use super::{Fatal, check, files, output};

pub fn run(arguments: &arguments::Report) -> Result<Status, Fatal> {
    let composed = prover::within(arguments.allowance.timeout, || compose(arguments));
    let text = match composed.unwrap_or_else(|cause| Err(refusal(arguments, cause.into()))) {
        Ok(text) => text,
        Err(finding) => {
            output::warn(&output::text::describe(&finding, &Questions::default(), false));
            return Ok(finding.status());
        }
    };
    match &arguments.out {
        Some(path) => files::replace(path, &text).map_err(|error| Fatal::File(path.clone(), error))?,
        None => output::write(&text)?,
    }
    Ok(Status::Proved)
}

/// The text of the report, or why there is none.
fn compose(arguments: &arguments::Report) -> Result<String, Box<Finding>> {
    let finding = check::replay(&arguments.certificate, None, None, arguments.allowance.effort);
    let (Status::Proved, Ok(verification), Some(replay)) = (finding.status(), &finding.result, &finding.replay) else {
        return Err(finding.into());
    };
    let report = Report::new(verification, &replay.script, &replay.sha256, &arguments.steps)
        .map_err(|error| refusal(arguments, Fault::error(error)))?;
    Ok(match arguments.format {
        Markup::Latex => report.latex(),
        Markup::Markdown => report.markdown(),
        Markup::Html => report.html(),
    })
}

fn refusal(arguments: &arguments::Report, fault: Fault) -> Box<Finding> {
    Finding::new(&arguments.certificate, Err(fault)).into()
}
