//! Proving the claims of a script.

use std::convert::Infallible;
use std::time::Instant;

use super::auto::Automatic;
use super::check::decide_claims;
use super::limits::deadline_after;
use super::{Options, Script, Verdict, Verification, claim, explain, in_pool, tune};
use crate::arith::meter::Meter;
use crate::certificate::{Certificate, ClaimRecord};
use crate::script::{Model, ScriptError};
use crate::theory::Chain;

/// Decides every claim of a script, and gives a certificate if all are proved.
///
/// The work is spread over the current rayon pool, if this is called from one, whose threads should then have
/// [`STACK_BYTES`](super::STACK_BYTES) of stack. Otherwise it uses all cores.
pub fn verify(script: &Script, options: &Options) -> Result<(Verification, Option<Certificate>), ScriptError> {
    in_pool(|| {
        let deadline = deadline_after(options.timeout);
        let model = script.read_by(deadline, options)?;
        if model.tunables.is_empty() {
            // Reading the script and finding V take from the time of the first claim.
            let mut first = deadline;
            Ok(verify_model(script, model, options, deadline, || first.take().or(deadline_after(options.timeout))))
        } else {
            tune::verify_tuned(script, &model, options, deadline)
        }
    })
}

/// V has to be found by `deadline`, and `next_deadline` gives that of each claim as its turn comes.
pub(super) fn verify_model(
    script: &Script,
    mut model: Model,
    options: &Options,
    deadline: Option<Instant>,
    mut next_deadline: impl FnMut() -> Option<Instant>,
) -> (Verification, Option<Certificate>) {
    let started = Instant::now();
    let mut automatic = Automatic::complete(&mut model, options, deadline);
    let finding = started.elapsed().as_secs_f64();
    let (chain, mut proofs) = (Chain::new(&model), claim::Proofs::default());
    let mut records = vec![ClaimRecord::default(); model.claims.len()];
    let Ok(mut outcomes) = decide_claims::<Infallible>(&model, |index| {
        let (claim, meter) = (&model.claims[index], Meter::new(next_deadline(), None));
        let automatic = match &mut automatic {
            _ if !claim.assertion.is_rate() => None,
            Ok(automatic) => automatic.as_mut(),
            Err(runaway) => return Ok(Verdict::Undecided(explain::no_weight(*runaway))),
        };
        let decide = || {
            let guess = automatic.as_ref().and_then(|own| own.proposal.rate.as_ref());
            let verdict;
            (verdict, records[index]) = claim::decide(&chain, claim, options, guess, &mut proofs);
            match automatic {
                Some(automatic) => automatic.verdict(&chain, &claim.assertion, verdict, options),
                None => verdict,
            }
        };
        Ok(meter.run(decide).unwrap_or_else(|runaway| Verdict::Undecided(explain::runaway(runaway))))
    });
    outcomes[0].seconds += finding;
    let certificate = outcomes.iter().all(|outcome| matches!(outcome.verdict, Verdict::Proved(_))).then(|| {
        let weight = automatic.ok().flatten().map(Automatic::record);
        Certificate::new(&script.text, &options.settings, &model, weight, records)
    });
    (Verification { model, tuned: Vec::new(), outcomes }, certificate)
}
