//! What is wrong with a script, where, and what to write.

use super::Span;

pub(super) type Result<T> = std::result::Result<T, ScriptError>;

/// Why a script cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ScriptError {
    pub message: String,
    pub span: Option<Span>,
    pub help: Option<String>,
}

impl ScriptError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: None }
    }

    pub(super) fn at(span: &Span, message: impl Into<String>) -> Self {
        Self { span: Some(span.clone()), ..Self::new(message) }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Puts the candidate that is nearest to a misspelt word in place of the help, if one is near.
    pub(super) fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let (word, reach) = (word.to_lowercase(), word.chars().count().min(9) / 3);
        let comparable = candidates.into_iter().filter(|candidate| candidate.len().max(word.len()) <= 64);
        let distances = comparable.map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate));
        match distances.min_by_key(|(distance, _)| *distance) {
            Some((distance, nearest)) if distance <= reach => self.help(format!("did you mean `{nearest}`?")),
            _ => self,
        }
    }

    /// The line and the column in the script at which the error starts, counted from 1.
    pub fn place(&self, text: &str) -> Option<(usize, usize)> {
        let before = text.get(..self.span.as_ref()?.start)?.trim_start_matches('\u{feff}');
        Some((before.split('\n').count(), before.rsplit('\n').next()?.chars().count() + 1))
    }
}

/// "1 state", "2 states".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
