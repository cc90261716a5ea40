//! The library's entry point.

mod outcome;

pub use outcome::*;
