//! The library's entry point.

mod auto;
mod claim;
mod explain;
mod outcome;
mod readings;
mod tune;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use outcome::*;
pub use readings::{Profile, evaluate, margin_profile, simulate_coupling};

use crate::arith::Rational;
use crate::bound::{self, Bound};
use crate::certificate::{Certificate, CertificateError, ClaimRecord, distance_holds};
use crate::script::{self, Assertion, Model, ScriptError, Settings};
pub use crate::search::Progress;
use crate::theory::Chain;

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
    /// A claim is undecided once it has taken this long.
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
    fn budget(&self, label: &str) -> crate::search::Budget {
        crate::search::Budget::new(
            self.effort.unwrap_or(1.0),
            self.timeout,
            self.progress.clone().map(|progress| (progress, label.into())),
        )
    }
}

impl Script {
    /// A script whose data files, if any, are in the current directory.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), directory: PathBuf::new() }
    }

    fn read(&self, settings: &Settings) -> Result<Model, ScriptError> {
        script::read(&self.text, settings, &|file, names| crate::input::read_columns(&self.directory, file, names))
    }
}

/// Decides every claim of a script, and gives a certificate if all are proved.
///
/// The work is spread over the current rayon pool, if this is called from one, whose threads should then have
/// [`STACK_BYTES`] of stack. Otherwise it uses all cores.
pub fn verify(script: &Script, options: &Options) -> Result<(Verification, Option<Certificate>), ScriptError> {
    in_pool(|| {
        let model = script.read(&options.settings)?;
        if model.tunables.is_empty() {
            Ok(verify_model(script, model, options))
        } else {
            tune::verify_tuned(script, &model, options)
        }
    })
}

fn verify_model(script: &Script, mut model: Model, options: &Options) -> (Verification, Option<Certificate>) {
    let started = Instant::now();
    let mut automatic = auto::Automatic::complete(&mut model, options);
    let finding = started.elapsed().as_secs_f64();
    let (chain, mut records, mut proved) = (Chain::new(&model), Vec::new(), claim::Proofs::default());
    let mut outcomes = decide_claims(&model, |index| {
        let claim = &model.claims[index];
        let automatic = automatic.as_mut().filter(|_| claim::is_rate(&claim.assertion));
        let (verdict, record) = claim::decide(
            &chain,
            claim,
            options,
            automatic.as_ref().and_then(|own| own.proposal.rate.as_ref()),
            &mut proved,
        );
        records.push((index, record));
        match automatic {
            Some(automatic) => automatic.verdict(&chain, &claim.assertion, verdict, options),
            None => verdict,
        }
    });
    outcomes[0].seconds += finding;
    let certificate = outcomes.iter().all(|outcome| matches!(outcome.verdict, Verdict::Proved(_))).then(|| {
        let mut claims = vec![ClaimRecord::default(); model.claims.len()];
        records.into_iter().for_each(|(index, record)| claims[index] = record);
        Certificate::new(&script.text, &options.settings, &model, automatic.map(auto::Automatic::record), claims)
    });
    (Verification { model, tuned: Vec::new(), outcomes }, certificate)
}

/// Replays a certificate, without any search. With `precision`, on MPFR alone, with at least that many bits.
pub fn check(certificate: &Certificate, precision: Option<u32>) -> Result<Verification, CertificateError> {
    in_pool(|| {
        let mut model = certificate.model()?;
        let automatic = certificate.weight.as_ref().filter(|_| matches!(model.v, Some(script::Weight::Auto)));
        let weight = automatic.and_then(|record| record.weight()).inspect(|weight| weight.put_into(&mut model));
        let chain = Chain::new(&model);
        let outcomes = decide_claims(&model, |index| {
            let (record, assertion) = (certificate.record(&chain, index), &model.claims[index].assertion);
            let replayed = record.and_then(|record| record.replay(&chain, assertion, precision));
            match (claim::verdict_of(replayed), automatic.zip(weight.as_ref())) {
                (Verdict::Proved(proof), Some((record, weight))) if claim::is_rate(assertion) => {
                    match record.limit.as_ref().map_or(Some(Rational::ZERO), |limit| limit.replay(&chain, precision)) {
                        None => claim::verdict_of(Err(crate::certificate::Flaw {
                            obligation: "limit",
                            reason: "the proof of the limit does not hold".into(),
                        })),
                        limit => Verdict::Proved(Proof { limit, weight: Some(weight.definition(&model)), ..proof }),
                    }
                }
                (verdict, _) => verdict,
            }
        });
        Ok(Verification { model, tuned: Vec::new(), outcomes })
    })
}

/// Goes through the claims in order. A `distance` claim follows from the bounds above it, and `decide` takes the others.
fn decide_claims(model: &Model, mut decide: impl FnMut(usize) -> Verdict) -> Vec<Outcome> {
    let mut bounds: Vec<Bound> = Vec::new();
    let outcomes = model.claims.iter().enumerate().map(|(index, claim)| {
        let started = Instant::now();
        let verdict = match &claim.assertion {
            Assertion::Distance { n, limit } if distance_holds(&bounds, *n, limit) => {
                Verdict::Proved(Proof { obligations: Vec::new(), bound: None, limit: None, weight: None })
            }
            Assertion::Distance { n, .. } => Verdict::Undecided(explain::distance(bound::best(&bounds, *n), *n)),
            _ => decide(index),
        };
        if let Verdict::Proved(proof) = &verdict {
            bounds.extend(proof.bound.clone());
        }
        Outcome { verdict, seconds: started.elapsed().as_secs_f64() }
    });
    outcomes.collect()
}

fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("threads can be started")
    });
    if rayon::current_thread_index().is_some() { work() } else { POOL.install(work) }
}
