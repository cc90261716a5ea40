//! A matrix as an affine function of each of a few scalars, so that its norm is largest at a corner of their ranges.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Expr, Facts, Op, Var};
use crate::arith::{End, Range, Rational};

/// An entry of a matrix: terms, each a coefficient and the numbers of its scalars.
pub(super) type Entry = Vec<(Rational, SmallVec<[usize; 4]>)>;

/// Scalars are joined only while there are at most this many.
const MAX_JOINED: usize = 24;

/// The scalars, and the entries over them. A term has one scalar for each of its branches, and one for each set of
/// variables among its other factors.
pub(super) fn entries_over_scalars(entries: &[Expr]) -> (Vec<Expr>, Vec<Entry>) {
    // A sum that a divisor takes as a whole, like m in m²/(1 + m²), is not multiplied out.
    let all = entries.iter().filter(|entry| !entry.args().is_empty()).flat_map(Expr::nodes).unique().collect_vec();
    let divisors =
        all.iter().flat_map(|node| node.factors().1).filter(|(_, power)| power.is_negative() || !power.is_whole());
    let whole: FxHashSet<_> =
        divisors.flat_map(|(base, _)| base.nodes()).filter(|node| matches!(node.op(), Op::Sum(..))).collect();
    let mut scalars: Vec<Expr> = Vec::new();
    let mut number = |scalar: Expr| {
        scalars.iter().position(|known| *known == scalar).unwrap_or_else(|| {
            scalars.push(scalar);
            scalars.len() - 1
        })
    };
    let mut term = |term: &Expr| {
        let (coefficient, own) = term.factors();
        let group = |base: &Expr| (base.free().clone(), (*base.op() == Op::Branch).then(|| base.clone()));
        let released =
            |(base, power): &(Expr, Rational)| (if *base.op() == Op::Hold { &base.args()[0] } else { base }).pow(power);
        let groups = own.iter().map(|(base, _)| group(base)).unique();
        let products =
            groups.map(|key| own.iter().filter(|(base, _)| group(base) == key).map(released).product::<Expr>());
        (coefficient, products.map(&mut number).sorted().collect())
    };
    let opened = |entry: &Expr| {
        let held = entry.rewrite(&|node, _| match node.op() {
            Op::Sum(..) if whole.contains(node) => Some(node.hold()),
            Op::Sum(..) | Op::Product(_) => None,
            Op::Apply(_) => Some(node.hold()),
            _ => Some(node.clone()),
        });
        held.expand().summands()
    };
    let mut entries: Vec<Entry> = entries.iter().map(|entry| opened(entry).iter().map(&mut term).collect()).collect();
    let count = if scalars.len() <= MAX_JOINED { scalars.len() } else { 0 };
    for (first, second) in (0..count).tuple_combinations() {
        let Some(ratio) =
            proportion(&entries, first, second).filter(|_| scalars[first].free() == scalars[second].free())
        else {
            continue;
        };
        scalars[first] = clipped(&(&scalars[first] + scalars[second].scale(&ratio)));
        scalars[second] = Expr::zero();
        entries.iter_mut().for_each(|entry| entry.retain(|(_, own)| !own.contains(&second)));
    }
    (scalars, entries)
}

/// The number k, if there is one, such that two scalars s and t come only as s + k·t.
fn proportion(entries: &[Entry], first: usize, second: usize) -> Option<Rational> {
    let uses = |scalar: usize| {
        let terms = entries.iter().enumerate().flat_map(|(place, entry)| entry.iter().map(move |term| (place, term)));
        let terms = terms.filter(|(_, (_, own))| own.contains(&scalar)).map(|(place, (coefficient, own))| {
            let others = own.iter().filter(|own| **own != first && **own != second).collect_vec();
            (others.len() + 1 == own.len()).then_some(((place, others), coefficient))
        });
        terms.sorted().collect::<Option<Vec<_>>>()
    };
    let (own, theirs) = (uses(first)?, uses(second)?);
    let ratios = own.iter().zip(&theirs).map(|(own, theirs)| (own.0 == theirs.0).then(|| theirs.1 / own.1));
    ratios.into_iter().all_equal_value().ok()?.filter(|_| own.len() == theirs.len())
}

/// The same value, clipped to its range over the whole line if it is a function of one part alone. That range comes
/// from fixed pieces of the line, and is far sharper than one enclosure over a wide cell.
fn clipped(scalar: &Expr) -> Expr {
    let Some(var) = Var::placeholders().find(|var| !scalar.depends_on(*var)) else { return scalar.clone() };
    let parts = scalar.nodes().into_iter().filter(|node| node.free() == scalar.free());
    let Some(function) =
        parts.take(1).map(|part| scalar.replace(&part, &var.into())).find(|function| function.free().iter().eq([var]))
    else {
        return scalar.clone();
    };
    let sizes = (0..48).map(|k| Rational::new(k, 16)).chain((3..16).map(Rational::from)).collect_vec();
    let fences = sizes.iter().skip(1).rev().map(|size| -size).chain(sizes.iter().cloned()).map(End::closed);
    let pieces = [None]
        .into_iter()
        .chain(fences)
        .chain([None])
        .tuple_windows()
        .map(|(lo, hi)| Facts::new([(var, Range { lo, hi })]).range(&function));
    let range = pieces
        .reduce(|hull, piece| hull.hull(&piece))
        .map_or(Range::ENTIRE, |range| Range::from_mpfr(|| range.enclose()));
    let raised = range.lower().map_or(scalar.clone(), |lo| scalar.max(&lo.into()));
    range.upper().map_or(raised.clone(), |hi| raised.min(&hi.into()))
}
