//! Proofs as data.

use crate::arith::Rational;
use crate::expr::{Side, Var};

/// A step, and a proof of each task that it leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    pub step: Step,
    pub children: Vec<Cover>,
}

/// One rule of the kernel, with all that it needs. `rules.rs` has the lemma of each.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Leaf: the exact range has the right sign.
    Exact(Form),
    /// Leaf: an enclosure has the right sign.
    Enclose { form: Form, method: Method, plan: Plan },
    /// A Taylor model is below 0 on parts of the cell. One task is left, around the other parts, if there are any.
    Sift { form: Form, method: Method, plan: Plan, sieve: Vec<Slice> },
    /// Two closed parts, which meet at the middle unless a point is named.
    Split { var: Var, at: Option<Rational> },
    /// The parts below, at and above a point.
    Cut { var: Var, at: Rational },
    /// One task for each atom of a discrete noise.
    Atoms(Var),
    /// Drops the arms that are never taken in the cell.
    Simplify,
    /// Drops the pieces that are identically 0.
    Cancel,
    /// Encloses the constant integrals once, with a plan for each.
    Constants(Vec<Plan>),
    /// The goal rises along a coordinate to this side, and holds there.
    Monotone { form: Form, var: Var, side: Side },
    /// The goal holds for each value of the noise, and so in the mean.
    Pointwise,
    /// Changes coordinates.
    Chart(Chart),
    /// Makes the phase of each oscillation at infinity a coordinate.
    Phases,
    /// Expands the means in the noise, near infinity.
    Linearise(Linearisation),
    /// Takes the order of growth out of the goal and its means.
    Rescale,
    /// Expands the goal near infinity, to this many orders of growth.
    Expand(usize),
}

/// Two formulas for one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As it was written, with moving kinks left inside the integrals.
    Plain,
    /// With integrals split at all kinks, switches at the top, and each piece multiplied out.
    Solved,
}

/// How to enclose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// Taylor models of this order, or else orders of growth.
    pub order: Option<usize>,
    /// MPFR with this many bits, or else the fastest arithmetic.
    pub bits: Option<u32>,
}

/// A change of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chart {
    /// x becomes −x.
    Reflect(Var),
    /// An open end goes to infinity.
    Invert(Var, Side),
    /// The larger of two coordinates becomes its ratio to the smaller.
    Ratio(Var, Var),
    /// The larger of two coordinates becomes its excess over the smaller.
    Excess(Var, Var),
}

/// Noise up to `reach`·x^`power` in size is expanded to `order`, and larger noise is bounded by its `moment`.
#[derive(Clone, Debug, PartialEq)]
pub struct Linearisation {
    pub var: Var,
    pub order: usize,
    pub moment: Rational,
    pub reach: Rational,
    pub power: Rational,
}

/// The partition of each integral that an evaluation meets, in the order in which it meets them.
pub type Plan = Vec<Token>;

/// What to do with a piece of an integral.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// Enclose the integrand on the whole piece.
    Whole,
    /// Bound the piece at this end by the integrand's order of growth.
    End(Side),
    Halve,
    At(f64),
    /// Replace the limits by numbers outside them.
    Widen,
    /// For a Poisson mean: add up this many atoms, and bound the rest.
    Atoms(u32),
}

/// What to do with a part of a cell, in a sieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slice {
    /// The model is below 0 on it.
    Closed,
    Open,
    /// Halve it along this variable of the model. The lower half comes first.
    Halve(u8),
}

impl Cover {
    pub fn leaf(step: Step) -> Self {
        Self { step, children: Vec::new() }
    }

    pub fn leaves(&self) -> usize {
        self.children.iter().map(Self::leaves).sum::<usize>().max(1)
    }
}
