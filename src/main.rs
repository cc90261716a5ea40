//! The `driftproof` program: a thin layer on the library.

mod cli;

/// Taylor models are many small allocations, for which this is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
