//! Picks the constants that `tune` leaves open.

use std::time::Instant;

use super::verify::verify_model;
use super::{Failure, Options, Script, Verdict, Verification, proved_bounds};
use crate::arith::Rational;
use crate::bound;
use crate::certificate::Certificate;
use crate::script::{Assertion, Model, ScriptError, Tunable};
use crate::search::shortest_between;

/// The points of the first scan of each constant, and the steps of golden section after it.
const SCAN: usize = 9;
const REFINEMENTS: usize = 8;
/// The step that stands for "asymptotically".
const LATE: u64 = 1_000_000_000_000;

struct Trial {
    /// The claims that are not proved, and then the logarithm of what is minimised.
    score: (usize, f64),
    result: (Verification, Option<Certificate>),
}

/// Scans each constant in turn, and refines around the best point. All the trials share one deadline.
pub(super) fn verify_tuned(
    script: &Script,
    model: &Model,
    options: &Options,
    deadline: Option<Instant>,
) -> Result<(Verification, Option<Certificate>), ScriptError> {
    let started = Instant::now();
    // The bound goes as δ to the power b, so a coarse δ would blur the comparison.
    let tolerance = options.tolerance.or(Some(0.002));
    let run = |places: &[f64]| {
        let tuned: Vec<_> = model
            .tunables
            .iter()
            .zip(places)
            .map(|(tunable, place)| (tunable.name.clone(), value_at(tunable, *place)))
            .collect();
        let mut options = Options { tolerance, ..options.clone() };
        options.settings.constants.extend(tuned.iter().map(|(name, value)| (name.clone(), value.to_string())));
        let model = script.read_by(deadline, &options)?;
        let (verification, certificate) = verify_model(script, model, &options, deadline, || deadline);
        Ok::<_, ScriptError>(Trial {
            score: score(&verification, &options),
            result: (Verification { tuned, ..verification }, certificate),
        })
    };
    let mut places = vec![0.5; model.tunables.len()];
    let mut best = run(&places);
    for index in (0..places.len()).cycle().take(if places.len() == 1 { 1 } else { 2 * places.len() }) {
        let mut improves = |place: f64, places: &mut Vec<f64>| {
            let mut moved = places.clone();
            moved[index] = place;
            let is_better = |trial: &Trial| best.as_ref().map_or(true, |best| trial.score < best.score);
            let trial = run(&moved).ok().filter(is_better);
            trial.map(|trial| (best, *places) = (Ok(trial), moved)).is_some()
        };
        for step in 0..SCAN {
            improves(step as f64 / (SCAN - 1) as f64, &mut places);
        }
        let spacing = 1.0 / (SCAN - 1) as f64;
        let (mut low, mut high) = ((places[index] - spacing).max(0.0), (places[index] + spacing).min(1.0));
        for _ in 0..REFINEMENTS {
            let here = places[index];
            let probe =
                if high - here > here - low { here + 0.382 * (high - here) } else { here - 0.382 * (here - low) };
            match (improves(probe, &mut places), probe > here) {
                (true, true) => low = here,
                (true, false) => high = here,
                (false, true) => high = probe,
                (false, false) => low = probe,
            }
        }
    }
    let mut result = best?.result;
    let share = started.elapsed().as_secs_f64() / result.0.outcomes.len() as f64;
    result.0.outcomes.iter_mut().for_each(|outcome| outcome.seconds = share);
    // A witness against the values that were picked says nothing of the others.
    for outcome in &mut result.0.outcomes {
        if let Verdict::Refuted(failure) = &outcome.verdict {
            let reason = format!("no tuned value that was tried is proved; at the one shown, {}", failure.reason);
            outcome.verdict = Verdict::Undecided(Failure { reason, witness: Vec::new(), ..failure.clone() });
        }
    }
    Ok(result)
}

/// A short decimal at this place in the range, which is measured in ratios if the range is positive.
fn value_at(Tunable { low, high, .. }: &Tunable, place: f64) -> Rational {
    let (lo, hi) = (low.to_f64(), high.to_f64());
    let at =
        |place: f64| Rational::from_f64(if lo > 0.0 { lo * (hi / lo).powf(place) } else { lo + (hi - lo) * place });
    let inside = |place: f64| at(place).unwrap_or(low.clone()).clamp(low.clone(), high.clone());
    shortest_between(&inside(place - 2e-4), &inside(place + 2e-4))
}

fn score(verification: &Verification, options: &Options) -> (usize, f64) {
    let claims = || verification.model.claims.iter().zip(&verification.outcomes);
    let unproved = claims().filter(|(claim, outcome)| {
        !matches!(claim.assertion, Assertion::Distance { .. }) && !matches!(outcome.verdict, Verdict::Proved(_))
    });
    let bounds = proved_bounds(&verification.outcomes);
    let asked = claims()
        .filter_map(|(claim, _)| if let Assertion::Distance { n, .. } = claim.assertion { Some(n) } else { None });
    let at = |n: u64| bound::best(&bounds, n).map_or(f64::INFINITY, |distance| distance.log10());
    let value = match (asked.max().or(options.steps.iter().copied().max()), &options.within) {
        (None, Some(within)) => bound::first_within(&bounds, within).map_or(f64::INFINITY, |n| n as f64 + at(n) * 1e-9),
        (n, _) => at(n.unwrap_or(LATE)),
    };
    (unproved.count(), value)
}
