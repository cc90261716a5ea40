//! Times `verify` and `check` through the library, on one thread, for each script in the paths that are given.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use driftproof::prover::{Options, STACK_BYTES, Script, check, verify};

const RUNS: usize = 5;
/// No further run begins after this long.
const PATIENCE: Duration = Duration::from_secs(1);

/// The best time in milliseconds, and the last result.
fn best<T>(run: impl Fn() -> T) -> (f64, T) {
    let (started, mut times) = (Instant::now(), Vec::new());
    loop {
        let before = Instant::now();
        let result = run();
        times.push(before.elapsed().as_secs_f64() * 1e3);
        if times.len() == RUNS || started.elapsed() > PATIENCE {
            return (times.into_iter().fold(f64::INFINITY, f64::min), result);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build()?;
    println!("| script | verify, ms | check, ms |\n| --- | --- | --- |");
    // Cargo adds a `--bench` of its own.
    for path in std::env::args().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from) {
        let script = Script { text: std::fs::read_to_string(&path)?, directory: path.with_file_name("") };
        let (verifying, verified) = pool.install(|| best(|| verify(&script, &Options::default())));
        let certificate = verified?.1.ok_or(format!("{} is not proved", path.display()))?;
        let (checking, checked) = pool.install(|| best(|| check(&certificate, None)));
        checked?;
        println!("| {} | {verifying:.2} | {checking:.2} |", path.display());
    }
    Ok(())
}
