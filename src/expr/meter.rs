//! Counts the nodes that are built, and breaks off symbolic work that has run away. Breaking off proves nothing.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Instant;

/// One metered piece of work may build this many nodes.
const MAX_NODES: u64 = 20_000_000;

/// Why work was broken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runaway {
    TooLarge,
    Overdue,
}

#[derive(Clone, Copy)]
struct Meter {
    nodes: u64,
    deadline: Option<Instant>,
}

thread_local! {
    static METER: Cell<Option<Meter>> = const { Cell::new(None) };
}

pub(super) fn count_node() {
    let Some(Meter { nodes, deadline }) = METER.get() else { return };
    METER.set(Some(Meter { nodes: nodes + 1, deadline }));
    if nodes > MAX_NODES {
        resume_unwind(Box::new(Runaway::TooLarge));
    }
    if nodes % 1024 == 1023 && deadline.is_some_and(|deadline| Instant::now() > deadline) {
        resume_unwind(Box::new(Runaway::Overdue));
    }
}

/// Runs `work`, and gives with its result the number of nodes that it built outside any inner meter.
pub fn metered<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> Result<(T, u64), Runaway> {
    let outer = METER.replace(Some(Meter { nodes: 0, deadline }));
    let result = catch_unwind(AssertUnwindSafe(work));
    let nodes = METER.replace(outer).map_or(0, |meter| meter.nodes);
    result
        .map(|value| (value, nodes))
        .map_err(|cause| cause.downcast().map_or_else(|panic| resume_unwind(panic), |runaway| *runaway))
}
