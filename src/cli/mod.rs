//! The command line.

mod arguments;
mod check;
mod eval;
mod files;
mod finding;
mod output;
mod progress;
mod report;
mod signals;
mod starter;
mod store;
mod verify;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use driftproof::{arith, prover};

use arguments::{Arguments, Command};
use finding::Status;

/// What ends a command before it has reported on everything.
#[derive(Debug, thiserror::Error)]
enum Fatal {
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot write {}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("this build's arithmetic fails its known-answer test, so it can prove nothing; build it again")]
    Arithmetic,
    #[error("{0}")]
    Call(String),
}

pub fn run() -> ExitCode {
    let Arguments { command, jobs } = Arguments::parse();
    let status = on_pool(jobs, || dispatch(command)).unwrap_or_else(|fatal| {
        output::warn(&format!("error: {fatal}\n"));
        Status::Error
    });
    status.exit_code()
}

/// Runs `work` on a thread of the pool, as those have the stack that deep expressions need.
fn on_pool(jobs: Option<NonZeroUsize>, work: impl FnOnce() -> Result<Status, Fatal> + Send) -> Result<Status, Fatal> {
    if !arith::known_answers_hold() {
        return Err(Fatal::Arithmetic);
    }
    let threads = jobs.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(prover::STACK_BYTES).build_global()?;
    rayon::scope(|_| work())
}

fn dispatch(command: Command) -> Result<Status, Fatal> {
    match command {
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::New { path } => starter::run(&path),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
            io::stdout().write_all(&script)?;
            Ok(Status::Proved)
        }
    }
}
