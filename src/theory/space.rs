//! The cell over which obligations range.

use std::sync::Arc;

use super::Obligation;
use crate::arith::{End, Range};
use crate::expr::{Coordinate, Expr, Op, Var};
use crate::kernel::{Axis, Cell, Statement};
use crate::law::Law;

/// States and parameters as a cell. A coordinate whose ends are not fractions is measured from its ends instead.
pub struct Space {
    pub cell: Cell,
    /// Each coordinate's name and variable, and its value in the cell's variables.
    pub coordinates: Vec<(String, Var, Expr)>,
    laws: Arc<[Law]>,
}

impl Space {
    pub(super) fn new(states: &[Coordinate], parameters: &[Coordinate], laws: Arc<[Law]>) -> Self {
        let mut space = Self { cell: Cell::default(), coordinates: Vec::new(), laws };
        for coordinate in parameters.iter().chain(states) {
            let [low, high] = [&coordinate.low, &coordinate.high].map(|end| end.as_ref().map(|end| space.in_cell(end)));
            let fraction =
                |end: &Option<Expr>| end.as_ref().map_or(Some(None), |end| end.as_number().cloned().map(End::closed));
            let own = Expr::from(coordinate.var);
            let (range, value) = match (fraction(&low).zip(fraction(&high)).map(|(lo, hi)| Range { lo, hi }), low, high)
            {
                (Some(range), ..) if !range.is_empty() => (range, own),
                (_, Some(low), Some(high)) => (Range::closed(0, 1), (high - &low) * own + low),
                (_, Some(low), None) => (Range::NON_NEGATIVE, low + own),
                (_, None, high) => (Range::NON_NEGATIVE.neg(), high.unwrap_or_else(Expr::zero) + own),
            };
            space.cell.0.push(Axis::every(coordinate.var, range));
            space.coordinates.push((coordinate.name.clone(), coordinate.var, value));
        }
        space
    }

    /// A function of the states and parameters, in the cell's variables.
    pub fn in_cell(&self, expr: &Expr) -> Expr {
        let moved = self.coordinates.iter().filter(|(_, var, value)| value.as_variable() != Some(*var));
        expr.substitute(&moved.map(|(_, var, value)| (*var, value.clone())).collect::<Vec<_>>())
    }

    /// That `excess` is at most 0 everywhere, for almost all values of the noise that it has.
    pub fn statement(&self, excess: &Expr) -> Statement {
        let cell = Cell([self.cell.0.clone(), Cell::of_noises(&self.laws, excess).0].concat());
        Statement { expr: self.in_cell(excess), is_strict: false, cell }
    }

    pub(crate) fn obligation(&self, name: &'static str, text: &str, excess: &Expr) -> Obligation {
        let base = self.statement(excess);
        Obligation { name, text: text.into(), necessary: Some(base.clone()), base, constant: None }
    }

    /// Changes a fault only on noise of probability 0 that is the same for all states.
    ///
    /// Lemma: a switch that is free of the states, and has finitely many roots in a continuous noise, is almost surely
    /// not 0.
    pub(crate) fn ignoring_null_sets(&self, fault: &Expr) -> Expr {
        let is_null = |switch: &Expr| {
            let has_roots = |law: &Law| matches!(law, Law::Continuous(law) if switch.depends_on(law.var) && switch.solutions(law.var).is_some());
            self.cell.0.iter().all(|axis| !switch.depends_on(axis.var)) && self.laws.iter().any(has_roots)
        };
        fault.rewrite(&|node, again| match (node.op(), node.args()) {
            (Op::Branch, [switch, arms @ ..]) if is_null(switch) => {
                Some(switch.branch([0, 2, 2].map(|arm| again(&arms[arm]))))
            }
            _ => (!node.has_switch() || node.has_mean()).then(|| node.clone()),
        })
    }
}
