//! Scripts that leave V to the prover.

use std::time::Instant;

use super::limits::phase_by;
use super::{Failure, Options, Verdict};
use crate::arith::Rational;
use crate::arith::meter::{Meter, Runaway};
use crate::certificate::{LimitRecord, WeightRecord};
use crate::script::{Assertion, Model, Weight};
use crate::search::{Cause, Proposal, Stop, Wish, discharge, find_weight, with_hole};
use crate::theory::Chain;

const MAX_HOLES: usize = 6;
/// Finding V may take this many times the work of another phase.
const FINDING_EFFORT: f64 = 5.0;

/// A weight that the search proposes, and the limit once it has been looked for.
pub(super) struct Automatic {
    pub proposal: Proposal,
    limit: Option<Option<(LimitRecord, Rational)>>,
}

/// The least value of the r that a claim gives.
fn claimed_rate(model: &Model, assertion: &Assertion) -> Option<Rational> {
    let Assertion::Geometric { r: Some(r) } = assertion else { return None };
    model.facts().range(&r.value).lower().cloned()
}

impl Automatic {
    /// Finds a V for the most demanding claim and puts it into the model, if that asks for one.
    pub fn complete(model: &mut Model, options: &Options, deadline: Option<Instant>) -> Result<Option<Self>, Runaway> {
        let claims = model.claims.iter().filter(|claim| claim.assertion.is_rate());
        let rates = claims.map(|claim| claimed_rate(model, &claim.assertion));
        let Some(rate) = rates.min().filter(|_| matches!(model.v, Some(Weight::Auto))) else { return Ok(None) };
        let [rate, within] = [&rate, &options.within].map(|number| number.as_ref().map(Rational::to_f64));
        let wish = Wish { rate, tolerance: options.tolerance, within };
        let effort = FINDING_EFFORT * options.effort().max(1.0);
        let proposal = phase_by(deadline, effort, || find_weight(&Chain::new(model), &wish))?;
        proposal.weight.put_into(model);
        Ok(Some(Self { proposal, limit: None }))
    }

    /// A claim that is proved stays so if the search for the limit is broken off.
    fn limit(&mut self, chain: &Chain, options: &Options) -> Option<Rational> {
        let prove = || Meter::current().run(|| prove_limit(&self.proposal, chain, options)).ok().flatten();
        self.limit.get_or_insert_with(prove).as_ref().map(|(_, limit)| limit.clone())
    }

    /// The verdict on a claim, from the one on the V that was found. Only the limit speaks against every V.
    pub fn verdict(&mut self, chain: &Chain, assertion: &Assertion, verdict: Verdict, options: &Options) -> Verdict {
        match verdict {
            Verdict::Proved(mut proof) => {
                proof.limit = Some(self.limit(chain, options).unwrap_or(Rational::ZERO));
                proof.weight = Some(self.proposal.weight.definition(chain.model));
                return Verdict::Proved(proof);
            }
            Verdict::Refuted(failure) | Verdict::Undecided(failure)
                if failure.obligation == "drift" && !Meter::current().is_overdue() => {}
            other => return other,
        }
        let (limit, estimate) = (self.limit(chain, options), self.proposal.estimate);
        let highest = if let Assertion::Geometric { r: Some(r) } = assertion {
            chain.model.facts().range(&r.value).upper().cloned()
        } else {
            None
        };
        let failure = |reason: String, advice: &str| Failure {
            obligation: "limit",
            reason,
            witness: Vec::new(),
            advice: Some(advice.into()),
        };
        let other_norm = "try another norm, or write the chain with another f";
        match limit {
            Some(limit) if limit >= Rational::ONE => Verdict::Refuted(failure(
                format!("the method cannot work for this f and this norm: no V can beat {limit}"),
                other_norm,
            )),
            Some(limit) if highest.is_some_and(|r| r < limit) => {
                Verdict::Refuted(failure(format!("no V can beat {limit}"), "leave r out to get the best one"))
            }
            _ if chain.model.states.len() > 2 => Verdict::Undecided(failure(
                "V is searched for only with one or two states, and V = 1 fails".into(),
                "give V",
            )),
            _ if estimate >= 1.0 => Verdict::Undecided(failure(
                format!("no V was found, and the best rate seems to be about {estimate:.4}, which is not below 1"),
                other_norm,
            )),
            _ => Verdict::Undecided(failure(
                format!("the V that was found does not prove the claim; the best rate seems to be about {estimate:.4}"),
                "ask for a poorer r, raise --tolerance, or give V",
            )),
        }
    }

    pub fn record(self) -> WeightRecord {
        WeightRecord::new(&self.proposal.weight, self.limit.flatten().map(|(record, _)| record))
    }
}

/// The best of the proposed rates that no V can beat, with its proof.
fn prove_limit(proposal: &Proposal, chain: &Chain, options: &Options) -> Option<(LimitRecord, Rational)> {
    // Each rate has a budget of its own, so that a hard one leaves work for a poorer one.
    let options = Options { effort: Some(options.effort() / 5.0), ..options.clone() };
    let (mut table, rates) = proposal.limit.clone()?;
    let (mut rates, mut holes) = (rates.into_iter().peekable(), 0);
    loop {
        let rate = rates.peek()?.clone();
        match discharge(&chain.limit(&table, &rate)?, &chain.laws, 0.0, None, &options.budget("the limit")) {
            Ok(found) => {
                let record = LimitRecord::new(rate, &table, &found.cover);
                return record.replay(chain, None).map(|limit| (record, limit));
            }
            // A zero of KG that the mesh missed is mended by making G vanish there.
            Err(Stop::Stuck(stuck)) if holes < MAX_HOLES && stuck.cause == Cause::Exceeds => {
                let states = stuck.point.into_iter().skip(chain.model.parameters.len()).map(|(_, at)| at);
                match with_hole(&table, &states.collect::<Vec<_>>()) {
                    Some(mended) => (table, holes) = (mended, holes + 1),
                    None => drop(rates.next()),
                }
            }
            Err(_) => drop(rates.next()),
        }
    }
}
