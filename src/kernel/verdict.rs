//! The only way to a verdict.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Axis, Cell, Cover, Quantifier, Task};
use crate::arith::meter::Meter;
use crate::arith::{Range, Rational};
use crate::expr::Expr;
use crate::law::Law;

/// `expr` is at most 0 on all of `cell`, or below 0 if `is_strict`. It is taken to be defined there.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub expr: Expr,
    pub is_strict: bool,
    pub cell: Cell,
}

/// The kernel has found that this statement holds.
#[derive(Debug)]
pub struct Proved(Statement);

/// The kernel has found that a statement fails on all of this cell, which has positive probability.
#[derive(Debug)]
pub struct Refuted(Cell);

/// Why a cover proves nothing.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("a step does not hold on its cell")]
    Step(Cell),
    #[error("a step leaves {needed} cells, but {given} are covered")]
    Gap { needed: usize, given: usize },
    #[error("the witness is no point of the space")]
    Witness,
}

impl Statement {
    pub fn task(&self, laws: &Arc<[Law]>) -> Task {
        Task::new(&self.expr, self.is_strict, laws.clone(), self.cell.clone())
    }

    /// That this statement fails everywhere on a part of its cell.
    pub fn failing_on(&self, witness: Cell) -> Self {
        Self { expr: -&self.expr, is_strict: !self.is_strict, cell: witness }
    }
}

impl Proved {
    pub fn statement(&self) -> &Statement {
        &self.0
    }
}

impl Refuted {
    pub fn witness(&self) -> &Cell {
        &self.0
    }
}

/// Replays a cover. With `precision`, all enclosures use MPFR with at least that many bits.
pub fn prove(
    statement: &Statement,
    laws: &Arc<[Law]>,
    cover: &Cover,
    precision: Option<u32>,
) -> Result<Proved, Rejection> {
    Meter::current().charge(|| replay(&statement.task(laws), cover, precision)).map(|()| Proved(statement.clone()))
}

fn replay(task: &Task, cover: &Cover, precision: Option<u32>) -> Result<(), Rejection> {
    let tasks = task.step(&cover.step, precision).ok_or_else(|| Rejection::Step(task.cell.clone()))?;
    if tasks.len() != cover.children.len() {
        return Err(Rejection::Gap { needed: tasks.len(), given: cover.children.len() });
    }
    let (meter, children) = (Meter::current(), tasks.par_iter().zip(&cover.children));
    let failure = children.find_map_first(|(task, cover)| meter.charge(|| replay(task, cover, precision)).err());
    failure.map_or(Ok(()), Err)
}

/// Replays a proof that the statement fails on `witness`: one point, and noise of positive probability.
pub fn refute(statement: &Statement, laws: &Arc<[Law]>, witness: Cell, cover: &Cover) -> Result<Refuted, Rejection> {
    let is_inside = |(part, whole): (&Axis, &Axis)| {
        let has_mass = (part.quantifier == Quantifier::AlmostEvery) != part.range.as_point().is_some();
        (part.var, part.quantifier) == (whole.var, whole.quantifier)
            && has_mass
            && !part.range.is_empty()
            && part.range.meet(&whole.range) == part.range
    };
    let agrees = |var, value: &Rational| witness.axis(var).is_none_or(|axis| axis.range == Range::point(value.clone()));
    let is_atom = |law: &Law| match law {
        Law::Continuous(_) => true,
        Law::Finite(table) => {
            table.rows().iter().any(|row| table.vars().iter().zip(row).all(|(var, value)| agrees(*var, value)))
        }
        Law::Poisson { var, .. } => {
            witness.axis(*var).is_none_or(|axis| axis.range.as_point().is_some_and(Rational::is_whole))
        }
    };
    if witness.0.len() != statement.cell.0.len()
        || !witness.0.iter().zip(&statement.cell.0).all(is_inside)
        || !laws.iter().all(is_atom)
    {
        return Err(Rejection::Witness);
    }
    prove(&statement.failing_on(witness.clone()), laws, cover, None).map(|_| Refuted(witness))
}
