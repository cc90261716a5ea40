//! Taking the order of growth out of an expression, means included, without expanding anything. This settles tails
//! in which the noise multiplies the state, so that it is never small.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Cell;
use super::series::Orders;
use crate::arith::{Function, Rational};
use crate::expr::{Expr, Op};

/// A function with the sign of `expr` on the cell.
///
/// Lemma: each node is a positive scale, free of noise, times a rest. Sums, powers, maxima and means are all
/// positively homogeneous, and a switch keeps its sign.
pub(super) fn rescale(expr: &Expr, cell: &Cell) -> Expr {
    let facts = cell.facts();
    Rescaling { orders: Orders { facts: &facts, large: cell.large(), length: 2 }, done: RefCell::default() }.of(expr).1
}

struct Rescaling<'a> {
    orders: Orders<'a>,
    done: RefCell<FxHashMap<Expr, (Expr, Expr)>>,
}

impl Rescaling<'_> {
    fn of(&self, node: &Expr) -> (Expr, Expr) {
        if !node.free().meets(&self.orders.large) {
            return (Expr::one(), node.clone());
        }
        if let Some(known) = self.done.borrow().get(node) {
            return known.clone();
        }
        let parts = self.by_form(node).unwrap_or_else(|| (Expr::one(), node.hold()));
        self.done.borrow_mut().insert(node.clone(), parts.clone());
        parts
    }

    /// The largest scale among some expressions, and each of them over it.
    fn common(&self, parts: Vec<(Expr, Expr)>) -> (Expr, Vec<Expr>) {
        let scales = parts.iter().filter(|(_, rest)| !rest.is_zero()).map(|(scale, _)| scale);
        let lead = scales
            .reduce(|lead, next| if self.orders.trend(&(next / lead)).is_gt() { next } else { lead })
            .cloned()
            .unwrap_or_else(Expr::one);
        let rests = parts.iter().map(|(scale, rest)| (scale / &lead).hold() * rest).collect();
        (lead, rests)
    }

    fn by_form(&self, node: &Expr) -> Option<(Expr, Expr)> {
        let common = |nodes: &[Expr]| self.common(nodes.iter().map(|node| self.of(node)).collect());
        Some(match (node.op(), node.args()) {
            (Op::Variable(_), _) => (node.clone(), Expr::one()),
            (Op::Sum(..), _) => {
                let part = |(term, weight): &(Expr, Rational)| (self.of(term).0, self.of(term).1.scale(weight));
                let (constant, terms) = node.terms();
                let (scale, rests) =
                    self.common(terms.iter().map(part).chain([(Expr::one(), constant.into())]).collect());
                (scale, rests.into_iter().sum())
            }
            (Op::Product(exponents), bases) => {
                let scales =
                    bases.iter().zip(exponents).map(|(base, power)| super::series::scale_to(&self.of(base).0, power));
                (scales.product(), node.map_args(|base| self.of(base).1))
            }
            (Op::Branch, [switch, arms @ ..]) => {
                let (scale, rests) = common(arms);
                (scale, self.of(switch).1.branch(rests.try_into().ok()?))
            }
            (Op::Hold | Op::Abs | Op::Max, args) => {
                let (scale, rests) = common(args);
                (scale, node.with_args(rests))
            }
            (Op::Expect(_) | Op::Rows(_), [body])
                if node.op().binds().iter().all(|(var, _)| !self.orders.large.contains(*var)) =>
            {
                let (scale, rest) = self.of(body);
                (scale, node.with_args(vec![rest]))
            }
            (Op::Apply(Function::Log), [inner]) => {
                let (scale, rest) = self.of(inner);
                let log = |(base, power): (Expr, Rational)| base.as_variable().map(|_| (base.log(), Expr::from(power)));
                let logs = scale.factors().1.into_iter().map(log).collect::<Option<Vec<_>>>()?;
                let (scale, rests) = self.common(logs.into_iter().chain([(Expr::one(), rest.log())]).collect());
                (scale, rests.into_iter().sum())
            }
            // The part of an exponent that has only large coordinates is a scale.
            (Op::Apply(Function::Exp), [inner]) => {
                let others = inner.free().iter().filter(|var| !self.orders.large.contains(*var)).collect();
                let (rest, pure) = inner.expand().split_sum(&others);
                let (growing, level): (Vec<_>, Vec<_>) = pure.summands().into_iter().partition(|term| {
                    let (scale, rest) = self.of(term);
                    rest.is_constant() && self.orders.trend(&scale).is_gt()
                });
                let (coefficient, factors) = growing.into_iter().sum::<Expr>().exp().factors();
                (
                    Expr::assemble(Rational::ONE, factors),
                    (rest + level.into_iter().sum::<Expr>()).exp().scale(&coefficient).hold(),
                )
            }
            _ => return None,
        })
    }
}
