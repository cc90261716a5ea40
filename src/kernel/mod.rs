//! Decides whether a cover proves a statement. Trusted.
//!
//! The search proposes, and the kernel decides: only this module makes a [`Proved`] or a [`Refuted`]. It never
//! adapts or retries. Each step of a cover either closes its task or turns it into others that together imply it.

mod cell;
mod cover;
mod enclosure;
mod envelope;
mod expansion;
mod goal;
mod linearise;
mod phases;
mod quadrature;
mod rescale;
mod rules;
mod series;
mod sieve;
mod verdict;

pub use cell::{Axis, Cell, Quantifier};
pub use cover::{Chart, Cover, Form, Linearisation, Method, Plan, Slice, Step, Token};
pub use enclosure::{Enclosure, enclose};
pub use expansion::leading_terms;
pub use goal::{Goal, Task};
pub use quadrature::{Piece, Replay};
pub use rules::{constant_order, substitution};
pub use sieve::{Model, Part};
pub use verdict::{Proved, Refuted, Rejection, Statement, prove, refute};
