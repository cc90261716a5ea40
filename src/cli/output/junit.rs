//! JUnit XML: a suite for each file, and a test case for each claim.

use driftproof::report::{escape_markup, printable};

use super::case::{Case, cases};
use crate::cli::arguments::Questions;
use crate::cli::finding::{Finding, Status};

pub fn document(suites: &str, statuses: &[Status]) -> String {
    let totals = totals(statuses);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"driftproof\" {totals}>\n{suites}</testsuites>\n"
    )
}

pub fn suite(finding: &Finding, questions: &Questions) -> String {
    let file = escape_markup(&printable(finding.name()));
    let cases: String = cases(finding, questions).iter().map(|case| test_case(&file, case)).collect();
    format!("  <testsuite name=\"{file}\" {}>\n{cases}  </testsuite>\n", totals(&finding.statuses()))
}

fn test_case(file: &str, case: &Case) -> String {
    let (word, details) = (case.status.word(), escape_markup(&case.details));
    let summary = details.lines().next().unwrap_or_default();
    let body = match case.status {
        Status::Proved => format!("<system-out>{details}</system-out>"),
        Status::Error => format!("<error type=\"{word}\" message=\"{summary}\">{details}</error>"),
        _ => format!("<failure type=\"{word}\" message=\"{summary}\">{details}</failure>"),
    };
    let line = case.line.map(|line| format!("line {line}: ")).unwrap_or_default();
    let (title, seconds) = (escape_markup(&case.title), case.seconds);
    format!(
        "    <testcase classname=\"{file}\" name=\"{line}{title}\" time=\"{seconds:.6}\">\n      {body}\n    </testcase>\n"
    )
}

fn totals(statuses: &[Status]) -> String {
    let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
    let (tests, errors) = (statuses.len(), count(Status::Error));
    format!("tests=\"{tests}\" failures=\"{}\" errors=\"{errors}\"", tests - errors - count(Status::Proved))
}
