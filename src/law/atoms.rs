//! Means that are written out atom by atom, so that each atom's kinks are those of an ordinary formula.

use crate::arith::Rational;
use crate::expr::{Expr, Op, Table, Var};

/// This many atoms are written out as a matter of course.
const MAX_ATOMS: usize = 12;
/// And this many where that shows jumps.
const MAX_JUMPING_ATOMS: usize = 32;

pub fn is_short(table: &Table) -> bool {
    table.rows().len() <= MAX_ATOMS
}

/// Does each atom of these variables give a branch on one other variable? A cell can be cut there, once that shows.
pub(super) fn has_hidden_jumps(body: &Expr, atoms: &[Var]) -> bool {
    let is_cut = |switch: &Expr| {
        let own = switch.free().iter().filter(|var| atoms.contains(var)).count();
        own > 0 && switch.free().iter().count() == own + 1
    };
    !body.has_mean() && body.nodes().iter().any(|node| *node.op() == Op::Branch && is_cut(&node.args()[0]))
}

pub(super) fn hides_few_jumps(body: &Expr, table: &Table) -> bool {
    table.rows().len() <= MAX_JUMPING_ATOMS && has_hidden_jumps(body, table.vars())
}

/// The weighted sum over the rows of a table, with `finish` applied to each term.
pub fn written_out(body: &Expr, table: &Table, mut finish: impl FnMut(&Expr) -> Expr) -> Expr {
    let terms = (0..table.rows().len()).map(|row| finish(&body.substitute(&table.assignment(row))));
    Expr::combination(Rational::ZERO, terms.zip(table.weights().iter().cloned()))
}

/// A Poisson mean with its first atoms written out, if they have most of the mass.
///
/// Lemma: the atom k has the mass exp(−λ)·λᵏ/k!, and the rest is the mean of a function that is 0 at those atoms.
pub(super) fn first_written_out(body: &Expr, var: Var, mean: &Expr, finish: impl Fn(&Expr) -> Expr) -> Option<Expr> {
    let count = MAX_ATOMS as i64;
    let rate = mean.as_number().filter(|rate| **rate <= Rational::from(count / 3))?;
    let shares =
        (1..).scan(Rational::ONE, |share, k| Some(std::mem::replace(share, &*share * rate / Rational::from(k))));
    let first = Expr::combination(Rational::ZERO, (0..count).map(|k| finish(&body.at(var, &k.into()))).zip(shares));
    let rest = (Expr::from(var) - Expr::fraction(2 * count - 1, 2)).if_positive(body.clone(), Expr::zero());
    Some(first * (-mean).exp() + rest.poisson_mean(var, mean))
}
