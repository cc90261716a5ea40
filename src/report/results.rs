//! What every account of a verification draws from it.

use crate::bound::{self, Bound, Distance};
use crate::prover::{Verification, proved_bounds};
use crate::script::Assertion;

/// For a `distance` claim, its n and the best bound there from the claims above it.
pub fn distance_reached(verification: &Verification, index: usize) -> Option<(u64, Distance)> {
    let Assertion::Distance { n, .. } = verification.model.claims[index].assertion else { return None };
    Some((n, bound::best(&proved_bounds(&verification.outcomes[..index]), n)?))
}

/// The steps that were asked for, or else three powers of ten from where the bound starts to say something.
pub fn table_steps(asked: &[u64], bounds: &[Bound]) -> Vec<u64> {
    if !asked.is_empty() {
        return asked.to_vec();
    }
    let size = |n| bound::best(bounds, n).map_or(0.0, |distance| distance.log10());
    let useful = (size(0) - 0.3).min(0.0);
    let first = (1..=16).map(|power| 10u64.pow(power)).find(|&n| size(n) <= useful).unwrap_or(10);
    vec![first, first * 10, first * 100]
}
