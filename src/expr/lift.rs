//! Bringing switches to the top, so that each piece is one smooth formula.

use rustc_hash::FxHashSet;

use super::{Expr, Facts, Op, Vars};
use crate::arith::Signs;

impl Expr {
    /// A kink as a `Branch`, with its switch normalised. Any other node is itself.
    fn as_branch_node(&self) -> Self {
        match self.as_branch() {
            Some((switch, arms)) if *self.op() != Op::Branch => switch.branch(arms),
            _ => self.clone(),
        }
    }

    /// The first switch of a node that `wanted` accepts, innermost first. It has no bound variable, and it is defined
    /// wherever `self` is, as the arms of a `Branch` are not entered.
    pub fn first_switch(&self, wanted: &impl Fn(&Self) -> bool) -> Option<Self> {
        fn visit(
            node: &Expr,
            wanted: &dyn Fn(&Expr) -> bool,
            bound: &Vars,
            seen: &mut FxHashSet<Expr>,
        ) -> Option<Expr> {
            if !node.has_switch() || !seen.insert(node.clone()) {
                return None;
            }
            let binds = node.op().binds();
            if !binds.is_empty() {
                let (body, outside) = node.args().split_last()?;
                let inside = bound.iter().chain(binds.iter().map(|(var, _)| *var)).collect();
                let outside = outside.iter().find_map(|arg| visit(arg, wanted, bound, seen));
                return outside.or_else(|| visit(body, wanted, &inside, &mut FxHashSet::default()));
            }
            let entered = if *node.op() == Op::Branch { &node.args()[..1] } else { node.args() };
            entered.iter().find_map(|arg| visit(arg, wanted, bound, seen)).or_else(|| {
                let branch = Some(node.as_branch_node()).filter(|branch| *branch.op() == Op::Branch && wanted(node))?;
                Some(branch.args()[0].clone()).filter(|switch| !switch.free().meets(bound))
            })
        }
        visit(self, wanted, &Vars::default(), &mut FxHashSet::default())
    }

    /// The formula where `switch` is negative, zero or positive, for `sign` 0, 1 or 2.
    pub fn decide(&self, switch: &Self, sign: usize) -> Self {
        self.rewrite(&|node, again| {
            let captures = node.op().binds().iter().any(|(var, _)| switch.depends_on(*var));
            if !node.has_switch() || captures {
                return Some(node.clone());
            }
            let branch = node.as_branch_node();
            (*branch.op() == Op::Branch && branch.args()[0] == *switch).then(|| again(&branch.args()[sign + 1]))
        })
    }

    /// Branches on `switch`, calling `piece` once for each distinct formula, with the facts that hold there.
    pub fn cases(&self, switch: &Self, facts: &Facts, mut piece: impl FnMut(&Self, &Facts) -> Self) -> Self {
        let possible = facts.signs(switch);
        let formulas: [Option<Self>; 3] = std::array::from_fn(|sign| possible[sign].then(|| self.decide(switch, sign)));
        let mut arms: [Option<Self>; 3] = [None, None, None];
        for sign in 0..3 {
            if let (Some(formula), None) = (&formulas[sign], &arms[sign]) {
                let signs: Signs = std::array::from_fn(|other| formulas[other] == formulas[sign]);
                let value = piece(formula, &facts.assuming(switch, signs));
                (0..3).filter(|other| signs[*other]).for_each(|other| arms[other] = Some(value.clone()));
            }
        }
        let nearest =
            |order: [usize; 3]| order.into_iter().find_map(|sign| arms[sign].clone()).unwrap_or_else(Self::undefined);
        switch.branch([[0, 1, 2], [1, 2, 0], [2, 1, 0]].map(nearest))
    }

    /// A tree of branches with `finish` applied to each piece. After `budget` branchings, pieces keep their switches.
    pub fn lift(&self, facts: &Facts, budget: &mut usize, finish: &impl Fn(&Self, &Facts) -> Self) -> Self {
        let restricted = facts.restrict(self);
        match restricted.first_switch(&|_| true).filter(|_| *budget > 0) {
            None => finish(&restricted, facts),
            Some(switch) => {
                *budget -= 1;
                restricted.cases(&switch, facts, |piece, facts| piece.lift(facts, budget, finish))
            }
        }
    }
}
