//! Scripts that leave V to the prover.

use super::{Failure, Options, Verdict, claim};
use crate::arith::Rational;
use crate::certificate::{LimitRecord, WeightRecord};
use crate::script::{Assertion, Model, Weight};
use crate::search::{Cause, Proposal, Stop, Wish, discharge, find_weight, with_hole};
use crate::theory::Chain;

const MAX_HOLES: usize = 6;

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
    pub fn complete(model: &mut Model, options: &Options) -> Option<Self> {
        let rates = model
            .claims
            .iter()
            .filter(|claim| claim::is_rate(&claim.assertion))
            .map(|claim| claimed_rate(model, &claim.assertion));
        let rate = rates.min().filter(|_| matches!(model.v, Some(Weight::Auto)))?.map(|rate| rate.to_f64());
        let wish = Wish { rate, tolerance: options.tolerance, within: options.within.as_ref().map(Rational::to_f64) };
        let proposal = find_weight(&Chain::new(model), &wish, &options.budget("finding V"));
        proposal.weight.put_into(model);
        Some(Self { proposal, limit: None })
    }

    fn limit(&mut self, chain: &Chain, options: &Options) -> Option<Rational> {
        let prove = || {
            // Each rate has a budget of its own, so that a hard one leaves work for a poorer one.
            let started = std::time::Instant::now();
            let budget = || {
                let timeout = options.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
                Options { effort: Some(options.effort.unwrap_or(1.0) / 5.0), timeout, ..options.clone() }
                    .budget("the limit")
            };
            let (mut table, rates) = self.proposal.limit.clone()?;
            let (mut rates, mut holes) = (rates.into_iter().peekable(), 0);
            loop {
                let rate = rates.peek()?.clone();
                match discharge(&chain.limit(&table, &rate)?, &chain.laws, 0.0, None, &budget()) {
                    Ok(found) => {
                        let record = LimitRecord::new(rate, &table, &found.cover);
                        return record.replay(chain, None).map(|limit| (record, limit));
                    }
                    // A zero of KG that the mesh missed is mended by making G vanish there.
                    Err(Stop::Stuck(stuck)) if holes < MAX_HOLES && stuck.cause == Cause::Exceeds => {
                        let states = stuck
                            .point
                            .iter()
                            .skip(chain.model.parameters.len())
                            .map(|(_, at)| at.clone())
                            .collect::<Vec<_>>();
                        match with_hole(&table, &states) {
                            Some(mended) => (table, holes) = (mended, holes + 1),
                            None => drop(rates.next()),
                        }
                    }
                    Err(_) => drop(rates.next()),
                }
            }
        };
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
            Verdict::Refuted(failure) | Verdict::Undecided(failure) if failure.obligation == "drift" => {}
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
