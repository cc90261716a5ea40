//! What is left to prove.

use std::sync::{Arc, OnceLock};

use super::{Cell, Form};
use crate::arith::Signs;
use crate::expr::{Expr, Facts, Op, Tape};
use crate::law::{Kinks, Law, Means};

/// Switches are brought to the top only if that takes fewer branchings than this.
const MAX_BRANCHINGS: usize = 150;

/// An expression that is defined on all of a cell, and has to be at most 0 there, or below 0 if `is_strict`.
pub struct Goal {
    pub expr: Expr,
    pub is_strict: bool,
    pub laws: Arc<[Law]>,
    /// The cell on which the forms equal `expr`.
    pub(super) scope: Cell,
    /// Constant integrals, each with the unknown that encloses it.
    pub(super) constants: Vec<(Expr, Expr)>,
    forms: [OnceLock<Expr>; 2],
    tapes: [OnceLock<Tape>; 2],
}

/// A goal, on a part of its scope.
#[derive(Clone)]
pub struct Task {
    pub goal: Arc<Goal>,
    pub cell: Cell,
}

impl Goal {
    pub fn form(&self, form: Form) -> &Expr {
        self.forms[form as usize].get_or_init(|| {
            let facts = self.scope.facts();
            let kinks = if form == Form::Plain { Kinks::Boxed } else { Kinks::Split };
            let worked = self.with_constants(&Means::new(&self.laws, kinks).work_out(&self.expr, &facts));
            if form == Form::Plain { worked } else { in_pieces(&worked, &facts, &|piece| piece.expand()) }
        })
    }

    pub fn tape(&self, form: Form) -> &Tape {
        self.tapes[form as usize].get_or_init(|| Tape::new(self.form(form)))
    }

    fn with_constants(&self, expr: &Expr) -> Expr {
        expr.rewrite(&|node, _| match self.constants.iter().find(|(integral, _)| integral == node) {
            Some((_, unknown)) => Some(unknown.clone()),
            None => (!node.has_mean() || self.constants.is_empty()).then(|| node.clone()),
        })
    }

    /// The outermost integrals of the solved form that depend on no variable, and have not been enclosed yet.
    pub fn open_constants(&self) -> Vec<Expr> {
        let is_open = |node: &Expr| node.is_constant() && matches!(node.op(), Op::Integral(_) | Op::Poisson(_));
        let mut open: Vec<_> = self.form(Form::Solved).nodes().into_iter().filter(is_open).collect();
        let inner: Vec<_> = open.iter().flat_map(|node| node.args().iter().flat_map(Expr::nodes)).collect();
        open.retain(|node| !inner.contains(node));
        open
    }

    /// Does a value with these signs meet the goal?
    pub fn is_met_by(&self, [_, zero, positive]: Signs) -> bool {
        !(positive || zero && self.is_strict)
    }
}

/// The same function as a tree of branches, with `finish` applied to the pieces.
pub(super) fn in_pieces(expr: &Expr, facts: &Facts, finish: &impl Fn(&Expr) -> Expr) -> Expr {
    // A piece that the switches above it keep at or below 0 says so itself, as an enclosure would not see why.
    let piece = |piece: &Expr, here: &Facts| {
        let finished = finish(piece);
        let is_held_down =
            |formula| expr.has_switch() && !here.range(formula).signs()[2] && facts.range(formula).signs()[2];
        if is_held_down(piece) || is_held_down(&finished) { finished.min(&Expr::zero()) } else { finished }
    };
    let switches =
        itertools::Itertools::unique(expr.nodes().into_iter().filter_map(|node| Some(node.as_branch()?.0))).count();
    let mut budget = if switches <= 40 { MAX_BRANCHINGS } else { 0 };
    let lifted = expr.lift(facts, &mut budget, &piece);
    if budget > 0 || switches > 40 { lifted } else { finish(&facts.restrict(expr)) }
}

impl Task {
    pub fn new(expr: &Expr, is_strict: bool, laws: Arc<[Law]>, cell: Cell) -> Self {
        Self::with_constants(expr, is_strict, laws, cell, Vec::new())
    }

    fn with_constants(
        expr: &Expr,
        is_strict: bool,
        laws: Arc<[Law]>,
        cell: Cell,
        constants: Vec<(Expr, Expr)>,
    ) -> Self {
        let points: Vec<_> = cell.0.iter().filter_map(|axis| Some((axis.var, axis.range.as_point()?.into()))).collect();
        let expr = cell.facts().restrict(&expr.substitute(&points));
        let (forms, tapes) = Default::default();
        Self { goal: Arc::new(Goal { expr, is_strict, laws, scope: cell.clone(), constants, forms, tapes }), cell }
    }

    /// Another expression, on a cell where it is defined.
    pub fn then(&self, expr: &Expr, cell: Cell) -> Self {
        Self::with_constants(expr, self.goal.is_strict, self.goal.laws.clone(), cell, self.goal.constants.clone())
    }

    pub(super) fn weakly(&self, expr: &Expr) -> Self {
        Self::with_constants(expr, false, self.goal.laws.clone(), self.cell.clone(), self.goal.constants.clone())
    }

    /// The same goal, with more constants enclosed.
    pub(super) fn knowing(&self, more: Vec<(Expr, Expr)>) -> Self {
        let old = &self.goal;
        let (constants, (forms, tapes)) = ([old.constants.clone(), more].concat(), Default::default());
        let goal = Goal {
            expr: old.expr.clone(),
            is_strict: old.is_strict,
            laws: old.laws.clone(),
            scope: old.scope.clone(),
            constants,
            forms,
            tapes,
        };
        goal.forms[Form::Solved as usize].get_or_init(|| goal.with_constants(old.form(Form::Solved)));
        Self { goal: Arc::new(goal), cell: self.cell.clone() }
    }

    /// The same goal on a part of the cell.
    pub fn on(&self, cell: Cell) -> Self {
        Self { goal: self.goal.clone(), cell }
    }
}
