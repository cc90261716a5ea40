//! Dividing a cell where its goal changes form: at kinks, and between atoms.

use std::sync::Arc;

use super::explore::{Item, Move, Point};
use crate::expr::{Expr, Op, Var};
use crate::kernel::{Axis, Form, Quantifier, Step, Task};

/// A cell with more kinks than this is halved before any is cut.
const MAX_KINKS: usize = 6;

/// The fractions at which a switch in one coordinate changes sign.
pub(super) fn kinks_of(task: &Task) -> Point {
    let written = &task.goal.expr;
    let solved =
        if written.has_mean() || written.has_switch() { task.goal.form(Form::Solved).nodes() } else { Vec::new() };
    let switches =
        written.nodes().into_iter().chain(solved).filter_map(|node| node.as_branch()).map(|(switch, _)| switch);
    let mut kinks: Point = Vec::new();
    for switch in itertools::Itertools::unique(switches) {
        let Ok(var) = itertools::Itertools::exactly_one(switch.free().iter()) else { continue };
        let Some(axis) = task.cell.axis(var).filter(|axis| axis.quantifier != Quantifier::EveryAtom) else { continue };
        let roots = switch.solutions(var).unwrap_or_default();
        kinks.extend(
            roots
                .iter()
                .filter_map(|root| root.as_number())
                .filter(|root| axis.range.contains(root))
                .map(|root| (var, root.clone())),
        );
    }
    // Beyond its knots a table is level, which settles a tail.
    for node in written.nodes() {
        let Op::Grid(grid) = node.op() else { continue };
        for (argument, knots) in node.args().iter().zip(grid.knots()) {
            let axes = task
                .cell
                .0
                .iter()
                .filter(|axis| !axis.range.is_bounded() && argument.abs() == Expr::from(axis.var).abs());
            let edges = itertools::iproduct!(axes, [&knots[0], &knots[knots.len() - 1]]);
            kinks.extend(
                edges.map(|(axis, edge)| {
                    (axis.var, if argument.as_variable().is_some() { edge.clone() } else { -edge })
                }),
            );
        }
    }
    kinks.sort();
    kinks.dedup();
    kinks
}

impl Item {
    /// Lists the atoms of a discrete noise, or cuts at a kink, if there is one.
    pub fn structural_move(&mut self, work: &mut u64) -> Option<Move> {
        let is_listable =
            |axis: &&Axis| axis.quantifier == Quantifier::EveryAtom && (axis.range.is_bounded() || self.depth < 8);
        if let Some(axis) = self.axes().into_iter().find(is_listable) {
            return self.moving(Step::Atoms(axis.var), work);
        }
        let kinks = self.kinks.get_or_insert_with(|| Arc::new(kinks_of(&self.task))).clone();
        let is_inside = |(var, at): &&(Var, _)| {
            self.task.cell.axis(*var).is_some_and(|axis| axis.range.contains(at) && axis.range.as_point().is_none())
        };
        let inside: Vec<_> = kinks.iter().filter(is_inside).collect();
        let (var, at) = *inside.get(inside.len() / 2)?;
        let is_crowded = inside.iter().filter(|(own, _)| own == var).count() > MAX_KINKS;
        let is_interior = self
            .task
            .cell
            .axis(*var)
            .is_some_and(|axis| axis.range.lower() != Some(at) && axis.range.upper() != Some(at));
        self.moving(
            if is_crowded && is_interior {
                Step::Split { var: *var, at: Some(at.clone()) }
            } else {
                Step::Cut { var: *var, at: at.clone() }
            },
            work,
        )
    }
}
