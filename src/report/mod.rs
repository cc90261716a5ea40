//! A checked certificate as a theorem for a paper, or as a page with plots.

mod conclusions;
mod document;
mod figures;
mod formula;
mod html;
mod latex;
mod markdown;
mod numbers;
mod paper;
mod plot;
mod results;
mod setting;
mod tex;

use sha2::{Digest, Sha256};

use crate::prover::{Verification, proved_bounds};
use crate::script::ScriptError;
use document::Document;
pub use document::printable;
pub use html::escape_markup;
pub use numbers::{rounded_down, rounded_up};
pub use results::{distance_reached, table_steps};
use setting::Setting;

/// The theorem of a certificate. It states the proved claims alone.
pub struct Report<'a> {
    verification: &'a Verification,
    script: &'a str,
    document: Document,
}

impl<'a> Report<'a> {
    /// Takes the result of a replay, the script and the digest of the certificate, and the rows for the tables of
    /// bounds. If no rows are given, some are chosen.
    pub fn new(
        verification: &'a Verification,
        script: &'a str,
        sha256: &str,
        steps: &[u64],
    ) -> Result<Self, ScriptError> {
        let setting = Setting::new(verification, script)?;
        let has_bound = !proved_bounds(&verification.outcomes).is_empty();
        let document = Document {
            title: if has_bound { "A certified rate of convergence" } else { "A certified inequality" },
            proposition: setting
                .blocks()
                .into_iter()
                .chain(conclusions::blocks(verification, &setting, steps))
                .collect(),
            remarks: conclusions::remarks(verification, &setting, sha256),
        };
        Ok(Self { verification, script, document })
    }

    /// A whole document for pdflatex.
    pub fn latex(&self) -> String {
        latex::render(&self.document)
    }

    /// Markdown with formulas between dollar signs.
    pub fn markdown(&self) -> String {
        markdown::render(&self.document)
    }

    /// One page with plots, which loads nothing else.
    pub fn html(&self) -> String {
        html::render(&self.document, &figures::figures(self.verification), self.script)
    }
}

/// The SHA-256 digest of a text, in hexadecimal.
pub fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
