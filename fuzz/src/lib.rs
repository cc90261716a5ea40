//! What the targets share.

use std::sync::LazyLock;

use driftproof::prover::STACK_BYTES;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A small share of the usual budget, so that an input that is slow has found work which the meter does not count.
pub const EFFORT: f64 = 0.002;

/// Runs `work` with the stack that the program has, on one thread, so that a finding can be repeated.
pub fn with_stack(work: impl FnOnce() + Send) {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build().unwrap());
    POOL.install(work);
}
