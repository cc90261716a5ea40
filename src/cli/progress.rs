//! A progress bar, for long work on a terminal.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use driftproof::prover::Progress;
use driftproof::report::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const QUIET: Duration = Duration::from_millis(500);
const TICKS: u64 = 1000;
const LAYOUT: &str = "{elapsed:>3} [{bar:24}] {percent:>3}% of the budget  {wide_msg}";

/// The bar appears once the work has lasted a while, and is cleared when the listener is dropped.
pub fn listener(file: String) -> Option<Progress> {
    let (started, bar) = (Instant::now(), OnceLock::new());
    let listen = move |task: &str, used: f64| {
        if started.elapsed() >= QUIET {
            let bar = bar.get_or_init(|| new_bar(started));
            bar.set_message(printable(&format!("{file}: {task}")));
            bar.set_position((used * TICKS as f64) as u64);
        }
    };
    std::io::stderr().is_terminal().then(|| Arc::new(listen) as Progress)
}

fn new_bar(started: Instant) -> ProgressBar {
    let style = ProgressStyle::with_template(LAYOUT).expect("the layout is valid").progress_chars("=> ");
    ProgressBar::new(TICKS).with_style(style).with_elapsed(started.elapsed()).with_finish(ProgressFinish::AndClear)
}
