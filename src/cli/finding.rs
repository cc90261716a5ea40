//! What a command found out about one file.

use std::path::Path;
use std::process::ExitCode;

use driftproof::certificate::CertificateError;
use driftproof::prover::{Runaway, Verdict, Verification};
use driftproof::script::ScriptError;

/// In rising order of precedence for the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Proved,
    Undecided,
    Invalid,
    Refuted,
    Error,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Undecided => "undecided",
            Self::Invalid => "invalid",
            Self::Refuted => "refuted",
            Self::Error => "error",
        }
    }

    pub fn exit_code(self) -> ExitCode {
        ExitCode::from(match self {
            Self::Proved => 0,
            Self::Invalid | Self::Refuted => 1,
            Self::Error => 2,
            Self::Undecided => 3,
        })
    }
}

/// Why a file has no verdicts on its claims.
pub struct Fault {
    pub status: Status,
    pub error: ScriptError,
    /// The text that the error's span points into.
    pub source: String,
}

impl Fault {
    pub fn error(message: impl ToString) -> Self {
        Self::in_script(ScriptError { message: message.to_string(), span: None, help: None }, "")
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self { status: Status::Invalid, ..Self::error(message) }
    }

    pub fn in_script(error: ScriptError, source: &str) -> Self {
        Self { status: Status::Error, error, source: source.into() }
    }

    /// Work that was broken off has shown nothing either way.
    fn unfinished(message: impl ToString, cause: Runaway) -> Self {
        let error = ScriptError { message: message.to_string(), span: None, help: Some(cause.advice().into()) };
        Self { status: Status::Undecided, ..Self::in_script(error, "") }
    }

    /// The line and the column, counted from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.error.place(&self.source)
    }
}

impl From<Runaway> for Fault {
    fn from(cause: Runaway) -> Self {
        Self::unfinished(cause, cause)
    }
}

impl From<CertificateError> for Fault {
    fn from(error: CertificateError) -> Self {
        match error {
            CertificateError::Unread(cause) | CertificateError::Unfinished { cause, .. } => {
                Self::unfinished(error, cause)
            }
            _ => Self::error(error),
        }
    }
}

/// The certificate that some verdicts were replayed from.
pub struct Replay {
    pub script: String,
    pub settings: Vec<(String, String)>,
    pub sha256: String,
}

pub struct Finding {
    /// Missing for a fault of the call as a whole.
    pub file: Option<String>,
    pub result: Result<Verification, Fault>,
    pub replay: Option<Replay>,
}

impl Finding {
    pub fn new(file: &Path, result: Result<Verification, Fault>) -> Self {
        Self { file: Some(file.display().to_string()), result, replay: None }
    }

    pub fn bad_call(message: impl ToString) -> Self {
        Self { file: None, result: Err(Fault::error(message)), replay: None }
    }

    pub fn name(&self) -> &str {
        self.file.as_deref().unwrap_or(env!("CARGO_BIN_NAME"))
    }

    pub fn status_of(&self, verdict: &Verdict) -> Status {
        match verdict {
            Verdict::Proved(_) => Status::Proved,
            _ if self.replay.is_some() => Status::Invalid,
            Verdict::Refuted(_) => Status::Refuted,
            Verdict::Undecided(_) => Status::Undecided,
        }
    }

    pub fn status(&self) -> Status {
        self.statuses().into_iter().max().unwrap_or(Status::Error)
    }

    /// One for each claim, or one for the fault.
    pub fn statuses(&self) -> Vec<Status> {
        match &self.result {
            Ok(verification) => verification.outcomes.iter().map(|outcome| self.status_of(&outcome.verdict)).collect(),
            Err(fault) => vec![fault.status],
        }
    }
}
