//! Annotations for GitHub Actions.

use driftproof::report::printable;

use super::case::{Case, cases};
use crate::cli::arguments::Questions;
use crate::cli::finding::{Finding, Status};

pub fn annotations(finding: &Finding, questions: &Questions) -> String {
    let annotation = |case: Case| {
        let level = if case.status == Status::Proved { "notice" } else { "error" };
        let file = finding.file.as_ref().map(|file| format!("file={},", property(&printable(file))));
        // A replayed claim's line is in the embedded script, not in the file.
        let line = case.line.filter(|_| finding.replay.is_none()).map(|line| format!("line={line},"));
        let title = property(&format!("{}: {}", case.status.word(), case.title));
        let place: String = file.into_iter().chain(line).collect();
        format!("::{level} {place}title={title}::{}\n", message(&case.details))
    };
    cases(finding, questions).into_iter().map(annotation).collect()
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
