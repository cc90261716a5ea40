//! Replaying a claim: its obligations come from the script, and only the covers and constants from the file.

use super::{Certificate, ClaimRecord};
use crate::bound::{Bound, Theorem};
use crate::expr::{Expr, Facts};
use crate::kernel::{Cover, prove};
use crate::theory::{Chain, Choices, Obligation};

/// A claim that holds.
pub struct Replayed {
    pub theorem: Theorem,
    /// Each obligation, with the number of leaves of its cover.
    pub obligations: Vec<(Obligation, usize)>,
}

/// Why the proof of a claim does not hold.
#[derive(Debug)]
pub struct Flaw {
    pub obligation: &'static str,
    pub reason: String,
}

impl Certificate {
    /// The proof of the claim in this place, unless the file has too few or too many.
    pub(crate) fn record(&self, chain: &Chain, index: usize) -> Result<&ClaimRecord, Flaw> {
        let (needed, given) = (chain.model.claims.len(), self.claims.len());
        let reason = format!("the script has {needed} claims, but the certificate proves {given}");
        self.claims.get(index).filter(|_| needed == given).ok_or(Flaw { obligation: "constants", reason })
    }
}

impl ClaimRecord {
    /// Has the kernel decide every obligation of a claim. `verify` and `check` both get their verdict here.
    pub(crate) fn replay(
        &self,
        chain: &Chain,
        assertion: &crate::script::Assertion,
        precision: Option<u32>,
    ) -> Result<Replayed, Flaw> {
        let obligations =
            chain.obligations(assertion, &Choices { derives_slope: self.derives_slope, lengths: self.lengths.clone() });
        let (mut proofs, mut leaves) = (Vec::new(), Vec::new());
        for (index, obligation) in obligations.iter().enumerate() {
            let flaw =
                |cause: String| Flaw { obligation: obligation.name, reason: format!("`{}`: {cause}", obligation.text) };
            let record = self
                .obligations
                .get(index)
                .filter(|record| record.name == obligation.name)
                .ok_or_else(|| flaw("its proof is missing".into()))?;
            let statement = obligation
                .statement(record.constant.as_ref())
                .ok_or_else(|| flaw("its constant is missing or out of range".into()))?;
            let cover = (record.cover.parse::<Cover>())
                .map_err(|place| flaw(format!("its cover cannot be read from character {}", place + 1)))?;
            let proved =
                prove(&statement, &chain.laws, &cover, precision).map_err(|rejection| flaw(rejection.to_string()))?;
            proofs.push((record.constant.clone(), proved));
            leaves.push(cover.leaves());
        }
        let theorem = Theorem::conclude(chain, assertion, &obligations, &proofs)
            .filter(|_| self.obligations.len() == obligations.len());
        let theorem = theorem
            .ok_or(Flaw { obligation: "constants", reason: "the proofs do not match the obligations".into() })?;
        Ok(Replayed { theorem, obligations: obligations.into_iter().zip(leaves).collect() })
    }
}

/// Is one of the bounds at step `n` at most the constant `limit`?
pub fn distance_holds(bounds: &[Bound], n: u64, limit: &Expr) -> bool {
    Facts::default().range(limit).lower().is_some_and(|limit| bounds.iter().any(|bound| bound.at(n).is_at_most(limit)))
}
