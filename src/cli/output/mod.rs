//! Prints findings as they come, in the format that was asked for.

mod case;
mod github;
mod json;
mod junit;
pub mod text;

use std::io::{self, Write};

use driftproof::report::printable;
use itertools::Itertools;

use super::Fatal;
use super::arguments::{Format, Questions};
use super::finding::{Finding, Status};

pub struct Printer {
    format: Format,
    questions: Questions,
    emit_weight: bool,
    statuses: Vec<Status>,
    /// JUnit's totals come first, so its suites wait here.
    suites: String,
}

impl Printer {
    pub fn new(format: Format, questions: &Questions, emit_weight: bool) -> Self {
        Self { format, questions: questions.clone(), emit_weight, statuses: Vec::new(), suites: String::new() }
    }

    pub fn print(&mut self, finding: &Finding) -> Result<(), Fatal> {
        let gap = if self.statuses.is_empty() { "" } else { "\n" };
        self.statuses.extend(finding.statuses());
        let described = || format!("{gap}{}", text::describe(finding, &self.questions, self.emit_weight));
        match self.format {
            Format::Text if finding.result.is_err() => warn(&described()),
            Format::Text => write(&described())?,
            Format::Json => write(&json::lines(finding, &self.questions, self.emit_weight))?,
            Format::Github => write(&github::annotations(finding, &self.questions))?,
            Format::Junit => self.suites += &junit::suite(finding, &self.questions),
        }
        Ok(())
    }

    /// A remark on the last finding. It stays out of any output that a program reads.
    pub fn note(&self, label: &str, remark: &str) -> Result<(), Fatal> {
        let line = printable(&format!("{label}: {remark}"));
        match self.format {
            Format::Text => write(&format!("  {line}\n"))?,
            _ => warn(&format!("{line}\n")),
        }
        Ok(())
    }

    /// Ends the output, and gives the status of the whole run.
    pub fn finish(self) -> Result<Status, Fatal> {
        let counts = self.statuses.iter().sorted().dedup_with_count();
        let tally = counts.map(|(count, status)| format!("{count} {}", status.word())).join(", ");
        match self.format {
            Format::Junit => write(&junit::document(&self.suites, &self.statuses))?,
            Format::Json => {}
            _ if self.statuses.is_empty() => write("This shard has no script.\n")?,
            _ if self.statuses.len() > 1 => write(&format!("\n{tally}\n"))?,
            _ => {}
        }
        Ok(self.statuses.into_iter().max().unwrap_or(Status::Proved))
    }
}

/// Unlike `print!`, this does not panic at a closed pipe or a full disk.
pub fn write(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// If standard error fails too, nowhere is left to say so.
pub fn warn(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
