//! The shared expression graph. Trusted.
//!
//! One rule governs every constructor and rewrite here: wherever the input is defined, so is the result, and it has
//! the same value. The result may be defined at more points, so definedness is taken from the script as written.

mod algebra;
mod at_infinity;
mod ceiling;
mod derivative;
mod display;
mod domain;
mod evaluate;
mod expand;
mod facts;
mod function;
mod grid;
mod grid_fit;
mod identity;
mod lift;
mod matrix_norm;
mod node;
mod normal_form;
mod on_box;
mod piecewise;
mod rewrite;
mod scalars;
mod slope;
mod table;
mod tape;
mod variable;

pub use algebra::Algebra;
pub use at_infinity::AtInfinity;
pub use evaluate::{Evaluator, Integrator, NoIntegrals};
pub use facts::Facts;
pub use grid::Grid;
pub use matrix_norm::NormKind;
pub use node::{Expr, Op, Unknown};
pub use on_box::{Intervals, OnBox};
pub use slope::{Coordinate, Norm, jump_along, local_slope, steepest};
pub use table::Table;
pub use tape::{Side, Slot, Tape};
pub use variable::{Var, Vars};
