//! Deciding one claim: the search proposes a record, and its replay gives the verdict.

use itertools::Itertools;

use super::{Discharged, Failure, Options, Proof, Verdict, explain};
use crate::arith::Rational;
use crate::arith::meter::metered;
use crate::certificate::{ClaimRecord, Flaw, ObligationRecord, Replayed};
use crate::expr::{Expr, NormKind};
use crate::kernel::Form;
use crate::law::Law;
use crate::script::Claim;
use crate::search::{Budget, Found, Stop, discharge, touching_lengths};
use crate::theory::{Chain, Choices, Obligation};

const DEFAULT_TOLERANCE: f64 = 0.01;

/// The covers found so far, for obligations that several claims share.
#[derive(Default)]
pub(super) struct Proofs(rustc_hash::FxHashMap<Expr, Vec<(Obligation, Found)>>);

impl Proofs {
    fn find(&mut self, obligation: &Obligation, search: impl FnOnce() -> Result<Found, Stop>) -> Result<Found, Stop> {
        let known = self.0.entry(obligation.base.expr.clone()).or_default();
        if let Some((_, found)) =
            known.iter().find(|(own, _)| own.base == obligation.base && own.constant == obligation.constant)
        {
            return Ok(found.clone());
        }
        search().inspect(|found| known.push((obligation.clone(), found.clone())))
    }
}

/// `guess` is a rate that the weight should prove.
pub(super) fn decide(
    chain: &Chain,
    claim: &Claim,
    options: &Options,
    guess: Option<&Rational>,
    proofs: &mut Proofs,
) -> (Verdict, ClaimRecord) {
    let budget = options.budget(&claim.text);
    let decided = metered(budget.deadline, || search_and_replay(chain, claim, options, guess, proofs, &budget));
    decided.map_or_else(
        |runaway| (Verdict::Undecided(explain::runaway(runaway)), ClaimRecord::default()),
        |(decided, _)| decided,
    )
}

fn search_and_replay(
    chain: &Chain,
    claim: &Claim,
    options: &Options,
    guess: Option<&Rational>,
    proofs: &mut Proofs,
    budget: &Budget,
) -> (Verdict, ClaimRecord) {
    let mut choices = Choices::default();
    let tolerance = options.tolerance.unwrap_or(DEFAULT_TOLERANCE);
    let mut obligations = chain.obligations(&claim.assertion, &choices);
    let (mut records, mut has_tried_lengths) = (Vec::new(), false);
    while let Some(obligation) = obligations.get(records.len()) {
        let is_first_step = obligation.name == "first step" && !has_tried_lengths;
        let is_costly = is_first_step && may_bound_length(chain) && is_deeply_nested(chain, obligation);
        let stop = match (!is_costly).then(|| {
            proofs.find(obligation, || {
                discharge(obligation, &chain.laws, tolerance, guess.filter(|_| obligation.name == "drift"), budget)
            })
        }) {
            Some(Ok(found)) => {
                records.push(ObligationRecord::new(obligation.name, found.constant, &found.cover));
                continue;
            }
            Some(Err(Stop::Refuted(refuted))) => {
                return (Verdict::Refuted(explain::refutation(chain, obligation, &refuted)), ClaimRecord::default());
            }
            Some(Err(Stop::Stuck(stuck))) => Some(stuck),
            None => None,
        };
        if obligation.name == "drift" && chain.model.slope.is_some() && !choices.derives_slope {
            // The given Df may be too generous for a claim that is true.
            choices.derives_slope = true;
            records.clear();
        } else if is_first_step && may_bound_length(chain) {
            has_tried_lengths = true;
            let count = [(5, 3), (12, 2)]
                .into_iter()
                .find(|(most, _)| continuous_noises(chain) <= *most)
                .map_or(1, |(_, count)| count);
            choices.lengths = chain.v().map(|v| touching_lengths(chain, &v.value, count)).unwrap_or_default();
        } else if let Some(stuck) = stop {
            return (
                Verdict::Undecided(explain::doubt(chain, &claim.assertion, obligation, &stuck)),
                ClaimRecord::default(),
            );
        }
        obligations = chain.obligations(&claim.assertion, &choices);
    }
    let record = ClaimRecord::new(&choices, records);
    (verdict_of(record.replay(chain, &claim.assertion, None)), record)
}

fn continuous_noises(chain: &Chain) -> usize {
    let map = chain.map();
    chain
        .laws
        .iter()
        .filter(|law| !matches!(law, Law::Finite(_)) && map.iter().any(|component| law.is_used_by(component)))
        .count()
}

fn may_bound_length(chain: &Chain) -> bool {
    chain.model.states.len() > 1 && chain.model.norm.kind != NormKind::L1
}

/// Would the first step take a product of three or more quadratures?
fn is_deeply_nested(chain: &Chain, obligation: &Obligation) -> bool {
    let noises = continuous_noises(chain);
    noises > 4 || noises > 2 && obligation.base.task(&chain.laws).goal.tape(Form::Solved).nesting() > 2
}

pub(super) fn verdict_of(replayed: Result<Replayed, Flaw>) -> Verdict {
    match replayed {
        Ok(Replayed { theorem, obligations }) => {
            let each = obligations.into_iter().map(|(obligation, leaves)| Discharged {
                obligation: obligation.name,
                statement: obligation.text,
                leaves,
            });
            let merged = each.coalesce(|first, next| match first.statement == next.statement {
                true => Ok(Discharged { leaves: first.leaves + next.leaves, ..first }),
                false => Err((first, next)),
            });
            Verdict::Proved(Proof {
                obligations: merged.collect(),
                bound: theorem.into_bound(),
                limit: None,
                weight: None,
            })
        }
        Err(Flaw { obligation, reason }) => {
            Verdict::Undecided(Failure { obligation, reason, witness: Vec::new(), advice: None })
        }
    }
}
