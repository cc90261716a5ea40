//! The library's entry point.

mod auto;
mod check;
mod claim;
mod explain;
mod limits;
mod outcome;
mod plots;
mod readings;
mod tune;
mod verify;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use check::{check, check_with_effort};
pub use limits::{phase, within};
pub use outcome::*;
pub use plots::{Profile, margin_profile, simulate_coupling};
pub use readings::evaluate;
pub use verify::verify;

use crate::arith::Rational;
use crate::arith::meter::Meter;
pub use crate::arith::meter::Runaway;
use crate::script::{self, Model, ScriptError, Settings};
use crate::search::Budget;
pub use crate::search::Progress;

/// The stack that each thread needs for the deepest script that is allowed.
pub const STACK_BYTES: usize = 256 << 20;

/// A script to verify.
#[derive(Clone, Debug)]
pub struct Script {
    /// Its text.
    pub text: String,
    /// Where the paths of its data files start.
    pub directory: PathBuf,
}

/// How to verify.
#[derive(Clone, Default)]
pub struct Options {
    /// Constants to override.
    pub settings: Settings,
    /// The share of the best 1 − r or δ that may be given up, if not 1%.
    pub tolerance: Option<f64>,
    /// A claim is undecided once it has taken this long. The first one's time includes reading and finding V.
    pub timeout: Option<Duration>,
    /// Multiplies the fixed budget of work of each claim.
    pub effort: Option<f64>,
    /// The steps at which the bound matters. A `tune` minimises it at the largest.
    pub steps: Vec<u64>,
    /// A distance to reach. A `tune` minimises the steps to it.
    pub within: Option<Rational>,
    /// Is told how the work goes.
    pub progress: Option<Progress>,
}

impl Options {
    fn effort(&self) -> f64 {
        self.effort.unwrap_or(1.0)
    }

    fn budget(&self, label: &str) -> Budget {
        Budget::new(self.effort(), self.progress.clone().map(|progress| (progress, label.into())))
    }
}

impl Script {
    /// A script whose data files, if any, are in the current directory.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), directory: PathBuf::new() }
    }

    /// Reads the script and its data, with the settings, timeout and effort of the options.
    pub fn read(&self, options: &Options) -> Result<Model, ScriptError> {
        in_pool(|| self.read_by(limits::deadline_after(options.timeout), options))
    }

    fn read_by(&self, deadline: Option<Instant>, options: &Options) -> Result<Model, ScriptError> {
        let read = || script::read(&self.text, &options.settings, &|file, names| self.columns(file, names));
        // An effort below 1 is meant for the search.
        limits::phase_by(deadline, options.effort().max(1.0), read).unwrap_or_else(|runaway| {
            let (message, help) = (format!("{runaway} while the script was read"), Some(runaway.advice().into()));
            Err(ScriptError { message, span: None, help })
        })
    }

    /// The named columns of one of its data files.
    pub fn columns(&self, file: &str, names: &[String]) -> Result<Vec<Vec<Rational>>, String> {
        crate::input::read_columns(&self.directory, file, names)
    }
}

/// Runs `work` on a thread with a large stack, and on the caller's meter.
fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("threads can be started")
    });
    let meter = Meter::current();
    if rayon::current_thread_index().is_some() { work() } else { POOL.install(|| meter.charge(work)) }
}
