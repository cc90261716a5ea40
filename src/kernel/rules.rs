//! The rules. Each gives tasks that together imply the one that it was given, or `None` if it does not apply.

use super::enclosure::sift;
use super::goal::in_pieces;
use super::quadrature::Replay;
use super::{Axis, Cell, Chart, Form, Method, Plan, Quantifier, Step, Task, enclose, expansion, linearise, phases};
use crate::arith::{End, Range, Rational};
use crate::expr::{Expr, Op, Side, Tape, Var};
use crate::law::Law;

/// A cover may ask for no more bits than this, as one value of Φ is very slow with many more.
const MAX_LEAF_BITS: u32 = 4096;

impl Task {
    /// Takes a step. With `precision`, all enclosures use MPFR with at least that many bits.
    pub fn step(&self, step: &Step, precision: Option<u32>) -> Option<Vec<Self>> {
        let (goal, cell) = (&self.goal, &self.cell);
        let rewritten = |expr: Expr| vec![self.then(&expr, cell.clone())];
        match step {
            Step::Exact(form) => {
                // A range needs no integral to be worked out.
                let expr = if *form == Form::Plain { &goal.expr } else { goal.form(*form) };
                goal.is_met_by(cell.facts().signs(expr)).then(Vec::new)
            }
            Step::Enclose { method, .. } | Step::Sift { method, .. } if method.bits > Some(MAX_LEAF_BITS) => None,
            Step::Enclose { form, method, plan } => {
                let method = Method { bits: method.bits.max(precision), ..*method };
                goal.is_met_by(enclose(goal.tape(*form), cell, method, &mut Replay(plan.iter()))?.signs).then(Vec::new)
            }
            Step::Sift { form, method, plan, sieve } => {
                let method = Method { bits: method.bits.max(precision), ..*method };
                let open = sift(goal.tape(*form), cell, method, &mut Replay(plan.iter()), sieve)?;
                Some(open.into_iter().map(|cell| self.on(cell)).collect())
            }
            Step::Split { var, at } => {
                let at = End::closed(at.clone().or_else(|| cell.axis(*var)?.middle())?);
                let halves = [Range { lo: None, hi: at.clone() }, Range { lo: at, hi: None }];
                halves.iter().map(|half| Some(self.on(cell.narrowed(*var, half)?))).collect()
            }
            Step::Cut { var, at } => self.cut(*var, at),
            Step::Atoms(var) => self.atoms(*var),
            Step::Simplify => Some(rewritten(goal.expr.clone())),
            Step::Cancel => {
                let cancelled = |piece: &Expr| if piece.vanishes() { Expr::zero() } else { piece.clone() };
                let facts = cell.facts();
                Some(rewritten(in_pieces(&goal.form(Form::Solved).with_seams_solved(&facts), &facts, &cancelled)))
            }
            Step::Constants(plans) => self.constants(plans, precision),
            Step::Monotone { form, var, side } => self.monotone(goal.form(*form), *var, *side),
            Step::Pointwise => self.pointwise(),
            Step::Chart(chart) => {
                let tasks = substitution(*chart, cell)?
                    .into_iter()
                    .map(|(var, value, cell)| self.then(&goal.expr.at(var, &value), cell));
                Some(tasks.collect())
            }
            Step::Phases => phases::introduce(&goal.expr, cell).map(|(expr, cell)| vec![self.then(&expr, cell)]),
            Step::Linearise(choice) => linearise::means(&goal.expr, cell, &goal.laws, choice).map(rewritten),
            Step::Rescale => Some(rewritten(super::rescale::rescale(&goal.expr, cell))),
            Step::Expand(orders) => expansion::expand(goal.form(Form::Solved), cell, *orders).map(rewritten),
        }
    }

    /// Lemma: the three parts fill the cell, and one value of a continuous noise has probability 0.
    fn cut(&self, var: Var, at: &Rational) -> Option<Vec<Self>> {
        let axis = self.cell.axis(var)?;
        let is_null = axis.quantifier == Quantifier::AlmostEvery;
        let below = Range { lo: None, hi: End::open(at.clone()) };
        let parts = [
            Some(below),
            (!is_null).then(|| Range::point(at.clone())),
            Some(Range { lo: End::open(at.clone()), hi: None }),
        ];
        // The goal may be undefined between the atoms of a discrete noise, so no value is put in for one.
        let cells = (axis.quantifier != Quantifier::EveryAtom)
            .then(|| parts.into_iter().flatten().filter_map(|part| self.cell.narrowed(var, &part)))?;
        Some(cells.map(|cell| self.then(&self.goal.expr, cell)).collect())
    }

    /// Lemma: a row of a table is in the cell or does not count. A Poisson variable is the first whole number of its
    /// range, or at least the next.
    fn atoms(&self, var: Var) -> Option<Vec<Self>> {
        let axis = self.cell.axis(var).filter(|axis| axis.quantifier == Quantifier::EveryAtom)?;
        let cells: Vec<_> = match self.goal.laws.iter().find(|law| law.is_used_by(&var.into()))? {
            Law::Finite(table) => {
                let place = |cell: Cell, (var, value): (&Var, &Rational)| match cell.axis(*var) {
                    Some(axis) if axis.quantifier == Quantifier::EveryAtom => {
                        cell.narrowed(*var, &Range::point(value.clone()))
                    }
                    _ => Some(cell),
                };
                table
                    .rows()
                    .iter()
                    .filter_map(|row| table.vars().iter().zip(row).try_fold(self.cell.clone(), place))
                    .collect()
            }
            _ => {
                let first = axis.range.lower()?.ceil();
                let parts = [Range::point(first.clone()), Range { lo: End::closed(first + Rational::ONE), hi: None }];
                parts.iter().filter_map(|part| self.cell.narrowed(var, part)).collect()
            }
        };
        Some(cells.into_iter().map(|cell| self.then(&self.goal.expr, cell)).collect())
    }

    /// Lemma: a constant is some number in its enclosure.
    fn constants(&self, plans: &[Plan], precision: Option<u32>) -> Option<Vec<Self>> {
        let open = Some(self.goal.open_constants()).filter(|open| open.len() == plans.len())?;
        let known = open.into_iter().zip(plans).map(|(integral, plan)| {
            let tape = Tape::new(&integral);
            let method = Method { order: Some(constant_order(&tape)), bits: precision };
            let range = enclose(&tape, &Cell::default(), method, &mut Replay(plan.iter()))?.exact_range();
            // An unknown stands for a real number, which an integral that may diverge is not.
            let unknown = if range.is_bounded() {
                Expr::unknown("constant", std::slice::from_ref(&integral), range)
            } else {
                Expr::undefined()
            };
            Some((integral, unknown))
        });
        Some(vec![self.knowing(known.collect::<Option<_>>()?)])
    }

    /// Lemma: a function that is continuous on a closed segment, and piecewise smooth with a slope of one sign inside
    /// it, is largest at an end.
    fn monotone(&self, expr: &Expr, var: Var, side: Side) -> Option<Vec<Self>> {
        let axis = self.cell.axis(var)?;
        let end = if side == Side::Low { axis.range.lower()? } else { axis.range.upper()? };
        let facts = |range: Range| self.cell.with(Axis::every(var, range)).facts();
        let closed = facts(axis.range.closure());
        let inside = Range {
            lo: axis.range.lower().cloned().and_then(End::open),
            hi: axis.range.upper().cloned().and_then(End::open),
        };
        let expr = self.cell.facts().restrict(expr);
        let slope = expr.derivative(var);
        let may_jump = expr.nodes().iter().any(|node| *node.op() == Op::Branch && node.args()[0].depends_on(var));
        if inside.is_empty()
            || may_jump
            || expr.has_mean()
            || !closed.is_regular(&expr, false)
            || !facts(inside.clone()).is_regular(&slope, false)
        {
            return None;
        }
        let slope = if side == Side::Low { slope } else { -slope };
        let face = self.then(&expr, self.cell.with(Axis::every(var, Range::point(end.clone()))));
        Some(vec![face, self.on(self.cell.with(Axis::every(var, inside))).weakly(&slope)])
    }

    /// Lemma: a sum of multiples of means is the mean of that sum, which has any sign that the sum has almost surely.
    fn pointwise(&self) -> Option<Vec<Self>> {
        let inside = |term: &Expr| {
            let (coefficient, factors) = term.factors();
            let (means, others): (Vec<_>, Vec<_>) = factors.into_iter().partition(|(base, _)| base.has_mean());
            match means.as_slice() {
                [] => Some(term.clone()),
                [(mean, power)] if power.is_one() && matches!(mean.op(), Op::Expect(_)) => {
                    Some(Expr::assemble(coefficient, others) * &mean.args()[0])
                }
                _ => None,
            }
        };
        let expr: Expr = self.goal.expr.expand().summands().iter().map(inside).sum::<Option<_>>()?;
        let noises = Cell::of_noises(&self.goal.laws, &expr);
        let is_fresh = noises.0.iter().all(|axis| self.cell.axis(axis.var).is_none());
        is_fresh.then(|| vec![self.then(&expr, Cell([self.cell.0.clone(), noises.0].concat()))])
    }
}

impl Cell {
    /// An axis for each variable of the noises that an expression has.
    pub fn of_noises(laws: &[Law], expr: &Expr) -> Self {
        let axes = laws.iter().filter(|law| law.is_used_by(expr)).flat_map(|law| {
            let quantifier =
                if matches!(law, Law::Continuous(_)) { Quantifier::AlmostEvery } else { Quantifier::EveryAtom };
            law.ranges().into_iter().map(move |(var, range)| Axis { var, range, quantifier })
        });
        Self(axes.collect())
    }
}

/// The order of the Taylor models that enclose a constant integral.
pub fn constant_order(tape: &Tape) -> usize {
    [0, 10, 6, 4].get(tape.nesting()).copied().unwrap_or(2)
}

/// For each new cell, a coordinate and its old value in the new coordinates.
///
/// Lemma: each substitution maps its new cell into the old one, and together they reach all of it.
pub fn substitution(chart: Chart, cell: &Cell) -> Option<Vec<(Var, Expr, Cell)>> {
    let axis = |var: Var| cell.axis(var).filter(|axis| axis.quantifier != Quantifier::EveryAtom);
    match chart {
        Chart::Reflect(var) => {
            let axis = axis(var)?;
            Some(vec![(var, -Expr::from(var), cell.with(Axis { range: axis.range.neg(), ..*axis }))])
        }
        Chart::Invert(var, side) => {
            let (axis, inward) = (axis(var)?, Rational::from(if side == Side::Low { 1 } else { -1 }));
            let end =
                if side == Side::Low { &axis.range.lo } else { &axis.range.hi }.as_ref().filter(|end| end.is_open)?;
            let range = axis.range.add(&Range::point(-&end.at)).scale(&inward).pow(&Rational::from(-1));
            Some(vec![(
                var,
                Expr::from(&end.at) + Expr::from(var).recip().scale(&inward),
                cell.with(Axis { range, ..*axis }),
            )])
        }
        Chart::Ratio(first, second) | Chart::Excess(first, second) => {
            let (one, other) = (axis(first)?, axis(second)?);
            let is_quadrant = first != second && one.range == other.range && one.threshold().is_some();
            let is_ratio = matches!(chart, Chart::Ratio(..));
            let above = |larger: Var, smaller: Var| {
                let (new, old) = (Expr::from(larger), Expr::from(smaller));
                let (value, least) = if is_ratio { (new * old, Rational::ONE) } else { (new + old, Rational::ZERO) };
                let cell = cell.with(Axis::every(larger, Range { lo: End::closed(least), hi: None }));
                (larger, value, cell.with(Axis::every(smaller, one.range.clone())))
            };
            is_quadrant.then(|| vec![above(first, second), above(second, first)])
        }
    }
}
