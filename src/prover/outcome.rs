//! What the prover says of a script.

use crate::arith::Rational;
use crate::bound::Bound;
use crate::script::Model;

/// The verdicts on all the claims of one script.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The script as it was read, with tuned constants in place.
    pub model: Model,
    /// The value picked for each `tune`.
    pub tuned: Vec<(String, Rational)>,
    /// One for each of the model's claims, in their order.
    pub outcomes: Vec<Outcome>,
}

/// The verdict on one claim.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Proved, refuted or undecided.
    pub verdict: Verdict,
    /// The time that this claim took.
    pub seconds: f64,
}

/// The bounds of the rate claims that are proved.
pub fn proved_bounds(outcomes: &[Outcome]) -> Vec<Bound> {
    let bound = |outcome: &Outcome| match &outcome.verdict {
        Verdict::Proved(proof) => proof.bound.clone(),
        _ => None,
    };
    outcomes.iter().filter_map(bound).collect()
}

/// Whether a claim holds.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// Every obligation holds.
    Proved(Proof),
    /// An obligation is false at an exact point.
    Refuted(Failure),
    /// Neither was shown. In a replay: the certificate does not hold.
    Undecided(Failure),
}

/// What was shown for a proved claim.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The obligations, in the order in which they were proved.
    pub obligations: Vec<Discharged>,
    /// For a rate claim, its bound on the distance.
    pub bound: Option<Bound>,
    /// With `V = auto`, a rate that no V can beat.
    pub limit: Option<Rational>,
    /// With `V = auto`, the definition of the V that was found, as a script would have it.
    pub weight: Option<String>,
}

/// An obligation that holds.
#[derive(Clone, Debug)]
pub struct Discharged {
    /// "constants", "defined", "closed", "Lipschitz", "slope", "floor", "drift", "first step" or "inequality".
    pub obligation: &'static str,
    /// What it says, such as "KU <= U".
    pub statement: String,
    /// The number of leaves of its cover.
    pub leaves: usize,
}

/// Why a claim is not proved.
#[derive(Clone, Debug)]
pub struct Failure {
    /// As in [`Discharged`], or "distance", "limit", or "all" if the whole claim was broken off.
    pub obligation: &'static str,
    /// What fails, where, and by how much.
    pub reason: String,
    /// For a refutation, the exact value of each state and parameter, and a range of positive probability for each
    /// noise that matters.
    pub witness: Vec<(String, String)>,
    /// What to try.
    pub advice: Option<String>,
}

/// Enclosures at one point, each with its name, such as "V", "KV", "KU" and "margin, line 8".
pub type Readings = Vec<(String, crate::arith::Range)>;
