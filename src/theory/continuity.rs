//! Jumps at the seams of `if` and `sign`.

use std::cell::Cell;

use itertools::Itertools;

use crate::expr::{Expr, Facts, Op, Vars};

/// A formula with more cases than this is not shown to be continuous.
const MAX_CASES: usize = 3000;

/// Is 0 at each point where the formula is continuous in the states, as far as can be shown, and positive elsewhere.
/// `facts` hold on the whole space, and each piece has to be continuous on its closure.
///
/// Lemma: near a point, a switch that is not 0 there keeps its sign, and one that is 0 has some sign. So the formula
/// is continuous if all the pieces that come from giving any signs to the switches that are 0 agree at the point.
pub(super) fn jump(formula: &Expr, states: &Vars, facts: &Facts) -> Expr {
    let seams = Seams { states, cases: Cell::new(0) };
    // In a sum over rows, each row is checked on its own, and the sum is then a continuous function like any other.
    let rows = formula.nodes().into_iter().filter_map(|node| match (node.op(), node.args()) {
        (Op::Rows(table), [body]) if seams.may_jump(body) => {
            Some(jump(body, states, &facts.binding(table.ranges())).in_any_row(table))
        }
        _ => None,
    });
    rows.sum::<Expr>() + seams.spread(vec![formula.clone()], &[], facts, facts)
}

struct Seams<'a> {
    states: &'a Vars,
    cases: Cell<usize>,
}

impl Seams<'_> {
    /// Is there a branch on the states, outside any sum over rows?
    fn may_jump(&self, node: &Expr) -> bool {
        let found = Cell::new(false);
        node.rewrite(&|node, _| {
            found.set(found.get() || *node.op() == Op::Branch && node.args()[0].free().meets(self.states));
            (found.get() || !node.has_switch() || matches!(node.op(), Op::Rows(_))).then(|| node.clone())
        });
        found.get()
    }

    /// How far apart `pieces` are, which all adjoin the point. The switches in `zeros` are 0 there. `here` holds at the
    /// point, and `near` all around it.
    fn spread(&self, pieces: Vec<Expr>, zeros: &[Expr], here: &Facts, near: &Facts) -> Expr {
        let pieces = pieces.iter().map(|piece| near.restrict(piece)).unique().collect_vec();
        self.cases.set(self.cases.get() + pieces.len());
        if self.cases.get() > MAX_CASES {
            return Expr::undefined();
        }
        // Once pieces have to be compared, their kinks are opened too.
        let has_seam = pieces.iter().any(|piece| self.may_jump(piece));
        let gaps = pieces[1..]
            .iter()
            .map(|piece| piece - &pieces[0])
            .filter(|gap| has_seam || !vanishes_on(gap, zeros, here))
            .collect_vec();
        if !has_seam && gaps.is_empty() {
            return Expr::zero();
        }
        let seam = pieces
            .iter()
            .find_map(|piece| piece.first_switch(&|node| *node.op() == Op::Branch && (self.may_jump(node))));
        let Some(switch) = seam.or_else(|| pieces.iter().find_map(|piece| piece.first_switch(&|_| true))) else {
            return if has_seam { Expr::undefined() } else { gaps.iter().map(Expr::abs).sum() };
        };
        let decided = |signs: &[usize]| {
            signs.iter().flat_map(|sign| pieces.iter().map(|piece| piece.decide(&switch, *sign))).collect_vec()
        };
        let possible = here.signs(&switch);
        let arms = [0, 1, 2].map(|sign| {
            let only = std::array::from_fn(|other| other == sign);
            let here = here.assuming(&switch, only);
            match sign {
                _ if !possible[sign] => Expr::zero(),
                1 if switch.free().meets(self.states) => {
                    let adjoining = near.signs(&switch);
                    let signs = [1, 0, 2].into_iter().filter(|sign| *sign == 1 || adjoining[*sign]).collect_vec();
                    self.spread(decided(&signs), &[zeros, std::slice::from_ref(&switch)].concat(), &here, near)
                }
                _ => self.spread(decided(&[sign]), zeros, &here, &near.assuming(&switch, only)),
            }
        });
        switch.branch(arms)
    }
}

/// Is `gap` 0 at the points where all of `zeros` are 0 and the facts hold?
fn vanishes_on(gap: &Expr, zeros: &[Expr], facts: &Facts) -> bool {
    let gap = facts.restrict(gap);
    if facts.signs(&gap) == [false, true, false] || gap.vanishes() {
        return true;
    }
    zeros.split_first().is_some_and(|(zero, others)| {
        let is_settled = |formula: &Expr| vanishes_on(formula, others, facts);
        gap.on_seam(&facts.restrict(zero), facts).iter().all(is_settled)
            || others.len() < 4 && !others.is_empty() && is_settled(&gap)
    })
}
