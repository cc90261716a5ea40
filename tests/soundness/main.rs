//! The trusted core proves nothing false.

mod conditions;
mod doubles;
mod enclosures;
mod format;
mod formula;
mod laws;
mod layers;
mod means;
mod mutations;
mod norms;
mod obligations;
mod rationals;
mod regressions;
mod rewrites;
mod rules;
mod sieve;
mod tables;
mod taylor;

use std::sync::LazyLock;

use driftproof::input::parse_columns;
use driftproof::kernel::{Cover, Statement, prove};
use driftproof::prover::STACK_BYTES;
use driftproof::script::{Model, ScriptError, Settings, read};
use driftproof::theory::{Chain, Choices};

/// What every script reads for a data file.
const DATA: &str = "a,b\n1,2\n2,0\n6,4\n";

fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<rayon::ThreadPool> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().unwrap());
    POOL.install(work)
}

/// Reads a script in which `; ` ends a line.
fn try_model(script: &str) -> Result<Model, ScriptError> {
    with_stack(|| read(&script.replace("; ", "\n"), &Settings::default(), &|_, names| parse_columns(DATA, names)))
}

fn model(script: &str) -> Model {
    try_model(script).unwrap_or_else(|error| panic!("{script}: {error:?}"))
}

/// The last obligation of this kind, of the script's first claim.
fn statement(chain: &Chain, kind: &str) -> Statement {
    let obligations = chain.obligations(&chain.model.claims[0].assertion, &Choices::default());
    obligations.into_iter().rfind(|obligation| obligation.name == kind).expect("the claim has such an obligation").base
}

/// Does the kernel accept the cover for the last obligation of this kind?
fn accepts_for(kind: &str, script: &str, cover: &str) -> bool {
    let (model, cover) = (model(script), cover.parse::<Cover>().unwrap_or_else(|at| panic!("{cover} fails at {at}")));
    with_stack(|| {
        let chain = Chain::new(&model);
        prove(&statement(&chain, kind), &chain.laws, &cover, None).is_ok()
    })
}

/// Does the kernel accept the cover for the script's inequality?
fn accepts(script: &str, cover: &str) -> bool {
    accepts_for("inequality", script, cover)
}
