//! Cells: products of intervals and half-lines.

use crate::arith::{Range, Rational};
use crate::expr::{Expr, Facts, Var};

/// For which values of a coordinate a statement is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Every,
    /// A continuous noise: any one value may be left out.
    AlmostEvery,
    /// A discrete noise: only its atoms count.
    EveryAtom,
}

/// One coordinate of a cell. Its range is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub var: Var,
    pub range: Range,
    pub quantifier: Quantifier,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell(pub Vec<Axis>);

impl Axis {
    pub fn every(var: Var, range: Range) -> Self {
        Self { var, range, quantifier: Quantifier::Every }
    }

    pub fn middle(&self) -> Option<Rational> {
        Some((self.range.lower()? + self.range.upper()?) * Rational::new(1, 2))
    }

    /// The least value, if the range is a half-line to the right of 1.
    pub fn threshold(&self) -> Option<&Rational> {
        self.range.lower().filter(|least| self.range.hi.is_none() && **least > Rational::ONE)
    }
}

impl Cell {
    pub fn axis(&self, var: Var) -> Option<&Axis> {
        self.0.iter().find(|axis| axis.var == var)
    }

    /// The cell with this axis in place of its namesake, or added.
    pub fn with(&self, axis: Axis) -> Self {
        let mut cell = self.clone();
        match cell.0.iter_mut().find(|own| own.var == axis.var) {
            Some(own) => *own = axis,
            None => cell.0.push(axis),
        }
        cell
    }

    /// The part of the cell in which a coordinate lies in `range`, unless that is empty.
    pub fn narrowed(&self, var: Var, range: &Range) -> Option<Self> {
        let axis = self.axis(var)?;
        let range = Some(axis.range.meet(range)).filter(|range| !range.is_empty())?;
        Some(self.with(Axis { range, ..*axis }))
    }

    /// The ranges of the coordinates that an expression depends on.
    pub fn ranges_in(&self, expr: &Expr) -> Vec<(Var, Range)> {
        self.0.iter().filter(|axis| expr.depends_on(axis.var)).map(|axis| (axis.var, axis.range.clone())).collect()
    }

    pub fn facts(&self) -> Facts {
        Facts::new(self.0.iter().map(|axis| (axis.var, axis.range.clone())))
    }

    /// The coordinates that run off to +∞ from beyond 1.
    pub fn large(&self) -> crate::expr::Vars {
        self.0.iter().filter(|axis| axis.threshold().is_some()).map(|axis| axis.var).collect()
    }
}
