//! Ctrl-C ends the program at once, except that it waits for a file that is being written.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// Whether a signal may end the program now, and the last one that came.
static STATE: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
    let (may_end, received) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for &signal in TERM_SIGNALS {
        flag::register_usize(signal, Arc::clone(&received), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&may_end)))
            .expect("these signals can be handled");
    }
    (may_end, received)
});

/// Runs `write` to its end, so that it leaves no temporary file behind.
pub fn uninterrupted(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let (may_end, received) = &*STATE;
    may_end.store(false, SeqCst);
    let result = write();
    may_end.store(true, SeqCst);
    match received.load(SeqCst) {
        0 => result,
        signal => low_level::emulate_default_handler(signal as i32),
    }
}
