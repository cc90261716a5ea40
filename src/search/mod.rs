//! Finds covers, constants and witnesses. Not trusted: whatever it proposes, the kernel decides.

mod bounded;
mod budget;
mod discharge;
mod division;
mod equality;
mod explore;
mod floats;
mod kinks;
mod lengths;
mod measure;
mod numbers;
mod peak;
mod planner;
mod sieve;
mod simulation;
mod tail;
mod weight;
mod witness;

pub use budget::{Budget, Progress};
pub use discharge::{Found, discharge, holds};
pub use explore::{Cause, Point, Stop, Stuck};
pub use lengths::touching_lengths;
pub use measure::{enclose_on, measure_at, prepared};
pub use numbers::shortest_between;
pub use simulation::simulate;
pub use tail::leading_term;
pub use weight::{Proposal, Wish, find_weight, with_hole};
