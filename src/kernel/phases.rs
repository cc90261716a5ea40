//! Oscillations at infinity.

use super::{Axis, Cell};
use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Op, Var, Vars};

fn angle(node: &Expr) -> Option<Expr> {
    matches!(node.op(), Op::Apply(Function::Sin | Function::Cos)).then(|| node.args()[0].expand())
}

/// Replaces each large term of an angle by a new coordinate.
///
/// Lemma: if a term t comes only in whole multiples of g·t, then at each point g·t differs by whole turns from some
/// phase in [0, 2π], which may take its place in every sine and cosine. Other phases only add points to the cell, so
/// the formula has to be defined at those too.
pub(super) fn introduce(expr: &Expr, cell: &Cell) -> Option<(Expr, Cell)> {
    let (large, nodes) = (cell.large(), expr.nodes());
    let bound: Vars = nodes.iter().flat_map(|node| node.op().binds()).map(|(var, _)| var).collect();
    let mut units: Vec<(Expr, Rational)> = Vec::new();
    for (term, weight) in nodes.iter().filter_map(angle).flat_map(|angle| angle.terms().1) {
        if term.free().meets(&large) && !term.free().meets(&bound) && !cell.facts().range(&term).is_bounded() {
            match units.iter_mut().find(|(known, _)| *known == term) {
                Some((_, unit)) => *unit = common_unit(unit, &weight),
                None => units.push((term, weight.abs())),
            }
        }
    }
    let phases: Vec<_> = Var::phases().filter(|var| cell.axis(*var).is_none()).zip(units).collect();
    let replaced = expr.rewrite(&|node, again| {
        let (constant, terms) = angle(node)?.terms();
        let terms =
            terms.into_iter().map(|(term, weight)| match phases.iter().find(|(_, (known, _))| *known == term) {
                Some((phase, (_, unit))) => ((*phase).into(), weight / unit),
                None => (again(&term), weight),
            });
        Some(node.with_args(vec![Expr::combination(constant, terms)]))
    });
    let cell = phases
        .iter()
        .fold(cell.clone(), |cell, (phase, _)| cell.with(Axis::every(*phase, Range::closed(0, Rational::new(13, 2)))));
    (!phases.is_empty() && cell.facts().is_regular(&replaced, false)).then_some((replaced, cell))
}

/// The largest number of which both are whole multiples.
fn common_unit(left: &Rational, right: &Rational) -> Rational {
    let (mut left, mut right) = (left.abs(), right.abs());
    while !right.is_zero() {
        (left, right) = (right.clone(), &left - (&left / &right).floor() * &right);
    }
    left
}
