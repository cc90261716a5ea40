//! How much the search may do. Work is counted, not timed, so that results do not depend on the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crate::arith::meter::Meter;

/// The work that one claim may take, in operations on small Taylor models.
const DEFAULT_WORK: f64 = 5e8;

/// Is told what is being proved, and the share of the budget that has been used.
pub type Progress = Arc<dyn Fn(&str, f64) + Send + Sync>;

pub struct Budget {
    total: u64,
    spent: AtomicU64,
    pub deadline: Option<Instant>,
    progress: Option<(Progress, String)>,
}

impl Budget {
    /// Its deadline is that of the current meter.
    pub fn new(effort: f64, progress: Option<(Progress, String)>) -> Self {
        let deadline = Meter::current().deadline();
        Self { total: (DEFAULT_WORK * effort) as u64, spent: AtomicU64::new(0), deadline, progress }
    }

    pub fn left(&self) -> u64 {
        self.total.saturating_sub(self.spent.load(Ordering::Relaxed))
    }

    /// Only the outermost search spends, between its parallel rounds.
    pub(super) fn spend(&self, work: u64) {
        let spent = self.spent.fetch_add(work, Ordering::Relaxed) + work;
        if let Some((progress, label)) = &self.progress {
            progress(label, (spent as f64 / self.total as f64).min(1.0));
        }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}
