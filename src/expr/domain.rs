//! Where a formula is defined and continuous.

use super::{Expr, Facts, Op};
use crate::arith::Function;

impl Expr {
    /// Is positive exactly where `self` is not.
    pub fn unless_positive(&self) -> Self {
        self.if_positive((-1).into(), 1.into())
    }

    /// Is positive exactly where `self` is 0.
    pub fn unless_nonzero(&self) -> Self {
        self.branch([(-1).into(), 1.into(), (-1).into()])
    }

    /// Is positive where the node's own operation is undefined, given that its arguments are defined. With `smooth`,
    /// also where it is a root of 0.
    pub(super) fn faults(&self, smooth: bool) -> Vec<Self> {
        match (self.op(), self.args()) {
            (Op::Undefined, _) => vec![Self::one()],
            (Op::Apply(Function::Log | Function::Gamma), [inner]) => vec![inner.unless_positive()],
            (Op::Product(exponents), bases) => {
                let fault = |(base, exponent): (&Self, &crate::arith::Rational)| match (
                    exponent.is_whole(),
                    exponent.is_negative(),
                ) {
                    (true, false) => None,
                    (true, true) => Some(base.unless_nonzero()),
                    (false, false) if !smooth => Some(-base),
                    (false, _) => Some(base.unless_positive()),
                };
                bases.iter().zip(exponents).filter_map(fault).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Expressions that are positive where a piece of the formula is undefined, on the closure of the set where it is
    /// taken. Each is defined where those before it are not positive.
    pub fn irregularities(&self) -> Vec<Self> {
        fn visit(node: &Expr, done: &mut rustc_hash::FxHashMap<Expr, Vec<Expr>>) -> Vec<Expr> {
            if let Some(known) = done.get(node) {
                return known.clone();
            }
            let mut found = Vec::new();
            match (node.op(), node.args()) {
                (Op::Branch, [switch, arms @ ..]) => {
                    found.extend(visit(switch, done));
                    for (sign, arm) in arms.iter().enumerate() {
                        let guard = |fault: Expr| {
                            switch.branch(std::array::from_fn(|other| {
                                if other == sign || other == 1 { fault.clone() } else { (-1).into() }
                            }))
                        };
                        found.extend(visit(arm, done).into_iter().map(guard));
                    }
                }
                (Op::Rows(table), [body]) => {
                    found.extend(visit(body, done).iter().map(|fault| fault.in_any_row(table)))
                }
                (_, args) => found.extend(args.iter().flat_map(|arg| visit(arg, done)).chain(node.faults(false))),
            }
            let found: Vec<_> = itertools::Itertools::unique(found.into_iter())
                .filter(|fault| !(-fault).is_evidently_non_negative())
                .collect();
            done.insert(node.clone(), found.clone());
            found
        }
        visit(self, &mut rustc_hash::FxHashMap::default())
    }

    /// Is positive where `self` is positive for some row.
    pub fn in_any_row(&self, table: &std::sync::Arc<super::Table>) -> Self {
        self.if_positive(Self::one(), Self::zero()).sum_over(table)
    }
}

impl Facts {
    /// Is every operation in the formula, taken or not, defined wherever the facts hold? With `smooth`, no root is
    /// taken of 0 either.
    pub fn is_regular(&self, expr: &Expr, smooth: bool) -> bool {
        let nodes = expr.nodes();
        let columns = nodes.iter().flat_map(|node| node.op().binds());
        let facts = self.binding(columns.filter(|(var, _)| !expr.depends_on(*var)));
        let is_shadowed = nodes.iter().flat_map(|node| node.op().binds()).any(|(var, _)| expr.depends_on(var));
        !is_shadowed
            && nodes.iter().flat_map(|node| node.faults(smooth)).all(|fault| !facts.signs(&facts.restrict(&fault))[2])
    }
}
