//! The figures of the HTML page.

use itertools::Itertools;

use super::plot::{self, Axis, CERTIFIED, SIMULATED, Tile};
use crate::bound::{self, Bound, Rate};
use crate::prover::{self, Profile, Verification, proved_bounds};
use crate::script::Weight;

/// The plots follow the bound until it has fallen by this many powers of ten.
const DECADES: f64 = 6.0;
const SAMPLES: u32 = 120;
const MAX_SIMULATED_STEPS: u64 = 400;

pub struct Figure {
    pub svg: String,
    pub caption: String,
}

pub fn figures(verification: &Verification) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut add = |svg: Option<String>, caption: &str| {
        figures.extend(svg.map(|svg| Figure { svg, caption: caption.into() }));
    };
    let claims = verification.model.claims.iter().enumerate();
    let middle = if verification.model.parameters.is_empty() { "" } else { " Each parameter is in mid-range." };
    let profiles = claims.filter_map(|(index, claim)| Some((claim, prover::margin_profile(verification, index)?)));
    for (position, (claim, profile)) in profiles.enumerate() {
        if position == 0 || matches!(verification.model.v, Some(Weight::Auto)) {
            add(weight(&profile), &format!("The weight V.{middle}"));
        }
        let caption = format!(
            "The certified margin of {}: on each cell, a lower bound on the slack in the drift condition, as a share \
             of V. The proof shows that it is at least 0 on the whole state space, beyond the plot too.{middle}",
            claim.text
        );
        add(margin(&profile), &caption);
    }
    let bounds = proved_bounds(&verification.outcomes);
    if !bounds.is_empty() {
        let horizon = horizon(&bounds);
        add(decay(&bounds, horizon), "The certified bound on the Wasserstein distance to the stationary law.");
        add(
            prover::simulate_coupling(&verification.model, horizon.min(MAX_SIMULATED_STEPS) as usize)
                .and_then(coupling),
            "Simulated, not certified: the mean distance between the chain and a long-running copy with the same noise.",
        );
    }
    figures
}

fn weight(profile: &Profile) -> Option<String> {
    let (least, most) = profile.cells.iter().map(|cell| cell.1).minmax().into_option()?;
    let is_wide = most > 1000.0 * least;
    let axis = if is_wide { Axis::Logarithmic("V") } else { Axis::Linear("V") };
    let height = |value: f64| if is_wide { value.log10() } else { value };
    match &profile.axes[..] {
        [x] => {
            let points = profile.cells.iter().map(|(sides, v, _)| (sides[0].0.midpoint(sides[0].1), height(*v)));
            plot::curve([Axis::Linear(x), axis], &points.collect_vec(), CERTIFIED, false)
        }
        [x, y] => plot::heat_map([Axis::Linear(x), Axis::Linear(y)], axis, &tiles(profile, |v, _| height(v))),
        _ => None,
    }
}

/// The claim is proved, so 0 is a lower bound wherever a cell's own is worse.
fn margin(profile: &Profile) -> Option<String> {
    let axis = Axis::Linear("certified margin / V");
    match &profile.axes[..] {
        [x] => {
            let steps = profile
                .cells
                .iter()
                .flat_map(|(sides, _, margin)| [sides[0].0, sides[0].1].map(|x| (x, margin.max(0.0))));
            plot::curve([Axis::Linear(x), axis], &steps.collect_vec(), CERTIFIED, true)
        }
        [x, y] => {
            plot::heat_map([Axis::Linear(x), Axis::Linear(y)], axis, &tiles(profile, |_, margin| margin.max(0.0)))
        }
        _ => None,
    }
}

fn tiles(profile: &Profile, value: impl Fn(f64, f64) -> f64) -> Vec<Tile> {
    profile.cells.iter().map(|(sides, v, margin)| ([sides[0], sides[1]], value(*v, *margin))).collect()
}

fn size(bounds: &[Bound], n: u64) -> f64 {
    bound::best(bounds, n).map_or(f64::NAN, |distance| distance.log10())
}

fn horizon(bounds: &[Bound]) -> u64 {
    let target = size(bounds, 0).min(DECADES / 2.0) - DECADES;
    (4..60).map(|power| 1 << power).find(|&n| size(bounds, n) <= target).unwrap_or(bound::MAX_STEPS)
}

/// The axes are chosen so that a geometric or polynomial bound is close to a straight line.
fn decay(bounds: &[Bound], horizon: u64) -> Option<String> {
    let is_geometric = bounds.iter().any(|bound| matches!(bound.rate(), Rate::Geometric { .. }));
    let point = |sample: u32| {
        let share = f64::from(sample) / f64::from(SAMPLES);
        let n = if is_geometric { horizon as f64 * share } else { (horizon as f64).powf(share) }.round();
        (if is_geometric { n } else { n.log10() }, size(bounds, n as u64))
    };
    let steps = if is_geometric { Axis::Linear("n") } else { Axis::Logarithmic("n") };
    let points = (0..=SAMPLES).map(point).dedup().collect_vec();
    plot::curve([steps, Axis::Logarithmic("bound on W")], &points, CERTIFIED, false)
}

fn coupling(distances: Vec<f64>) -> Option<String> {
    // Below this, the rounding of doubles is all that would be seen.
    let least = distances.first()? * 1e-12;
    let seen = (1..).zip(distances).take_while(|(_, distance)| *distance > least);
    let points = seen.map(|(n, distance)| (f64::from(n), distance.log10())).collect_vec();
    plot::curve([Axis::Linear("n"), Axis::Logarithmic("mean distance (not certified)")], &points, SIMULATED, false)
}
