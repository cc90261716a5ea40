//! Replaying a certificate. Trusted, as it says which claims the kernel has proved.

use std::time::Instant;

use super::limits::{phase, slowdown};
use super::{Outcome, Proof, Verdict, Verification, claim, explain, in_pool};
use crate::arith::Rational;
use crate::bound::{self, Bound};
use crate::certificate::{Certificate, CertificateError, Flaw, WeightRecord, distance_holds};
use crate::script::{Assertion, Model, Weight};
use crate::theory::{Chain, FoundWeight};

/// Replays a certificate, without any search. With `precision`, on MPFR alone, with at least that many bits.
pub fn check(certificate: &Certificate, precision: Option<u32>) -> Result<Verification, CertificateError> {
    check_with_effort(certificate, precision, 1.0)
}

/// As [`check`], with `effort` times the usual budget of work for each claim.
pub fn check_with_effort(
    certificate: &Certificate,
    precision: Option<u32>,
    effort: f64,
) -> Result<Verification, CertificateError> {
    in_pool(|| {
        let (model, found) = phase(effort, || read(certificate))??;
        let chain = phase(effort, || Chain::new(&model))?;
        let outcomes = decide_claims(&model, |index| {
            let assertion = &model.claims[index].assertion;
            let replay = || {
                let record = certificate.record(&chain, index);
                match (claim::verdict_of(record.and_then(|own| own.replay(&chain, assertion, precision))), &found) {
                    (Verdict::Proved(proof), Some(found)) if assertion.is_rate() => {
                        with_limit(proof, &chain, found, precision)
                    }
                    (verdict, _) => verdict,
                }
            };
            phase(effort * slowdown(precision), replay)
                .map_err(|cause| CertificateError::Unfinished { cause, line: model.claims[index].line })
        })?;
        Ok(Verification { model, tuned: Vec::new(), outcomes })
    })
}

/// The V that the certificate gives for `V = auto`.
type Found<'a> = (&'a WeightRecord, FoundWeight);

fn read(certificate: &Certificate) -> Result<(Model, Option<Found<'_>>), CertificateError> {
    let mut model = certificate.model()?;
    let record = certificate.weight.as_ref().filter(|_| matches!(model.v, Some(Weight::Auto)));
    let found = record.and_then(|record| Some((record, record.weight()?)));
    found.iter().for_each(|(_, weight)| weight.put_into(&mut model));
    Ok((model, found))
}

fn with_limit(proof: Proof, chain: &Chain, (record, weight): &Found, precision: Option<u32>) -> Verdict {
    match record.limit.as_ref().map_or(Some(Rational::ZERO), |limit| limit.replay(chain, precision)) {
        None => {
            claim::verdict_of(Err(Flaw { obligation: "limit", reason: "the proof of the limit does not hold".into() }))
        }
        limit => Verdict::Proved(Proof { limit, weight: Some(weight.definition(chain.model)), ..proof }),
    }
}

/// Goes through the claims in order. A `distance` claim follows from the bounds above it, and `decide` takes the others.
pub(super) fn decide_claims<E>(
    model: &Model,
    mut decide: impl FnMut(usize) -> Result<Verdict, E>,
) -> Result<Vec<Outcome>, E> {
    let mut bounds: Vec<Bound> = Vec::new();
    let outcomes = model.claims.iter().enumerate().map(|(index, claim)| {
        let started = Instant::now();
        let verdict = match &claim.assertion {
            Assertion::Distance { n, limit } if distance_holds(&bounds, *n, limit) => {
                Verdict::Proved(Proof { obligations: Vec::new(), bound: None, limit: None, weight: None })
            }
            Assertion::Distance { n, .. } => Verdict::Undecided(explain::distance(bound::best(&bounds, *n), *n)),
            _ => decide(index)?,
        };
        if let Verdict::Proved(proof) = &verdict {
            bounds.extend(proof.bound.clone());
        }
        Ok(Outcome { verdict, seconds: started.elapsed().as_secs_f64() })
    });
    outcomes.collect()
}
