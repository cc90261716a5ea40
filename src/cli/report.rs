//! `driftproof report`.

use driftproof::report::Report;

use super::arguments::{self, Markup, Questions};
use super::finding::Status;
use super::{Fatal, check, files, output};

pub fn run(arguments: &arguments::Report) -> Result<Status, Fatal> {
    let finding = check::replay(&arguments.certificate, None, None);
    let status = finding.statuses().into_iter().max().unwrap_or(Status::Error);
    let (Status::Proved, Ok(verification), Some(replay)) = (status, &finding.result, &finding.replay) else {
        output::warn(&output::text::describe(&finding, &Questions::default(), false));
        return Ok(status);
    };
    let report = Report::new(verification, &replay.script, &replay.sha256, &arguments.steps)
        .map_err(|error| Fatal::Call(error.message))?;
    let text = match arguments.format {
        Markup::Latex => report.latex(),
        Markup::Markdown => report.markdown(),
        Markup::Html => report.html(),
    };
    match &arguments.out {
        Some(path) => files::replace(path, &text).map_err(|error| Fatal::File(path.clone(), error))?,
        None => output::write(&text)?,
    }
    Ok(status)
}
