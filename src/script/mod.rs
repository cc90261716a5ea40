//! Text to a checked model, with source spans. Trusted.

mod model;

pub use model::*;
