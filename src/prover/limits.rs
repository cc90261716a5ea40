//! The time and the work that each phase may take, besides the search, which has a budget of its own.

use std::time::{Duration, Instant};

use crate::arith::meter::{Meter, Runaway};
use crate::arith::{Real, mpfr_work};

/// The work of one phase: reading a file, finding V, replaying a claim or drawing a plot.
const PHASE_WORK: f64 = 2e8;
/// How many times the work of doubles an evaluation on MPFR takes, at the least precision.
const MPFR_SLOWDOWN: f64 = 30.0;

/// Runs calls of this library, and breaks them off once `timeout` has passed or their formulas grow too large.
pub fn within<T>(timeout: Option<Duration>, work: impl FnOnce() -> T) -> Result<T, Runaway> {
    let meter = Meter::new(deadline_after(timeout), None);
    let value = meter.run(work)?;
    // A phase that was broken off may have left a poorer result in place of an error.
    if meter.is_overdue() { Err(Runaway::Overdue) } else { Ok(value) }
}

/// The time at which `timeout` passes, or the current deadline if that is sooner.
pub(super) fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    let own = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    own.into_iter().chain(Meter::current().deadline()).min()
}

/// Runs one phase within the current deadline, and within `effort` times the usual work.
pub fn phase<T>(effort: f64, work: impl FnOnce() -> T) -> Result<T, Runaway> {
    phase_by(Meter::current().deadline(), effort, work)
}

pub(super) fn phase_by<T>(deadline: Option<Instant>, effort: f64, work: impl FnOnce() -> T) -> Result<T, Runaway> {
    Meter::new(deadline, Some((PHASE_WORK * effort) as u64)).run(work)
}

/// The factor by which evaluations take more work at this precision than on doubles.
pub(super) fn slowdown(precision: Option<u32>) -> f64 {
    precision.or((!f64::IS_DOUBLE).then_some(64)).map_or(1.0, |bits| MPFR_SLOWDOWN * mpfr_work(bits) as f64)
}
