//! The `driftproof` program: a thin layer on the library.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run()
}
