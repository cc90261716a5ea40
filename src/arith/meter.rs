//! Breaks off work that has run away, by unwinding. Breaking off proves nothing.
//!
//! Code that may take long calls [`spend`]. As that can unwind, it must not run under a lock or in a `LazyLock`.
//! A closure that rayon may give to another thread takes its meter along, with [`Meter::charge`].

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// One call of [`Meter::charge`] may build this many nodes.
const MAX_NODES: u64 = 20_000_000;
/// The work of building a node, besides one unit for each argument.
const NODE_WORK: u64 = 10;
/// The clock and the shared total are looked at once in this much work.
const BATCH: u64 = 4096;

/// Why work was broken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Runaway {
    #[error("the formulas grew too large to work out")]
    TooLarge,
    #[error("the budget of work ran out")]
    Exhausted,
    #[error("the time ran out")]
    Overdue,
}

impl Runaway {
    pub fn advice(self) -> &'static str {
        match self {
            Self::TooLarge => "write the formulas with fewer nested kinks",
            Self::Exhausted => "raise --effort",
            Self::Overdue => "raise --timeout",
        }
    }

    fn unwind(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

/// A deadline and a budget of work, which its clones share. The default one sets no limit.
#[derive(Clone, Default)]
pub struct Meter(Option<Arc<Account>>);

struct Account {
    deadline: Option<Instant>,
    budget: u64,
    spent: AtomicU64,
}

thread_local! {
    static METER: RefCell<Meter> = const { RefCell::new(Meter(None)) };
    static NODES: Cell<u64> = const { Cell::new(0) };
    /// Work that is not in the meter's total yet.
    static UNPAID: Cell<u64> = const { Cell::new(0) };
}

/// Counts work, in operations on small Taylor models.
#[inline]
pub fn spend(work: u64) {
    UNPAID.set(UNPAID.get() + work);
    if UNPAID.get() >= BATCH {
        settle();
    }
}

#[cold]
fn settle() {
    METER.with_borrow(|meter| {
        meter.pay();
        meter.check_time();
    });
}

pub(crate) fn count_node(arguments: usize) {
    NODES.set(NODES.get() + 1);
    spend(NODE_WORK + arguments as u64);
}

/// What a thread had before [`Meter::charge`], and gets back however that ends.
struct Outer(Meter, u64, u64);

impl Drop for Outer {
    fn drop(&mut self) {
        METER.set(std::mem::take(&mut self.0));
        NODES.set(self.1);
        UNPAID.set(self.2);
    }
}

impl Meter {
    pub fn new(deadline: Option<Instant>, budget: Option<u64>) -> Self {
        Self(Some(Arc::new(Account { deadline, budget: budget.unwrap_or(u64::MAX), spent: AtomicU64::new(0) })))
    }

    /// The meter that this thread's work goes to.
    pub fn current() -> Self {
        METER.with_borrow(Clone::clone)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.0.as_ref()?.deadline
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline().is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Runs `work` on this meter, unless that breaks it off.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, Runaway> {
        catch_unwind(AssertUnwindSafe(|| self.charge(work)))
            .map_err(|cause| cause.downcast().map_or_else(|panic| resume_unwind(panic), |runaway| *runaway))
    }

    /// Runs a part of the work that was given to [`Self::run`], on any thread. Breaking it off ends the whole.
    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        self.check_time();
        let _outer = Outer(METER.replace(self.clone()), NODES.replace(0), UNPAID.replace(0));
        let value = work();
        self.pay();
        value
    }

    fn pay(&self) {
        let work = UNPAID.replace(0);
        let Some(account) = &self.0 else { return };
        if NODES.get() > MAX_NODES {
            Runaway::TooLarge.unwind();
        }
        if account.spent.fetch_add(work, Ordering::Relaxed) + work > account.budget {
            Runaway::Exhausted.unwind();
        }
    }

    fn check_time(&self) {
        if self.is_overdue() {
            Runaway::Overdue.unwind();
        }
    }
}

/// Runs `work` with no budget, and gives with its result the number of nodes that it built outside any inner meter.
pub fn metered<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> Result<(T, u64), Runaway> {
    Meter::new(deadline, None).run(|| (work(), NODES.get()))
}
