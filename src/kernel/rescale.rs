//! Taking the order of growth out of an expression, means included, without expanding anything. This settles tails
//! in which the noise multiplies the state, so that it is never small.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Cell;
use super::series::Orders;
use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Facts, Op, Vars};

/// A function with the sign of `expr` on the cell.
///
/// Lemma: each node is a positive scale, free of noise, times a rest. Sums, powers, maxima and means are all
/// positively homogeneous, and a switch keeps its sign. Any other function has the scale 1.
pub(super) fn rescale(expr: &Expr, cell: &Cell) -> Expr {
    // A variable that is bound anywhere may have any value.
    let bound = expr.nodes().into_iter().flat_map(|node| node.op().binds());
    let facts = cell.facts().binding(bound.map(|(var, _)| (var, Range::ENTIRE)));
    Rescaling { orders: Orders { facts: &facts, large: cell.large(), length: 2 }, done: RefCell::default() }.of(expr).1
}

/// The rests of some parts, for another scale.
fn over(lead: &Expr, parts: &[(Expr, Expr)]) -> Vec<Expr> {
    parts.iter().map(|(scale, rest)| (scale / lead).hold() * rest).collect()
}

/// The same value, given that it lies in the range, in a form that shows an enclosure as much.
fn clipped(value: Expr, range: &Range) -> Expr {
    let raised = range.lower().map_or(value.clone(), |least| value.max(&least.into()));
    range.upper().map_or(raised.clone(), |most| raised.min(&most.into()))
}

/// Is an exponent bounded above, with more in it than the large coordinates?
fn is_mixed_decay(facts: &Facts, exponent: &Expr, large: &Vars) -> bool {
    let is_mixed = |term: &Expr| term.free().meets(large) && term.free().iter().any(|var| !large.contains(var));
    exponent.args().iter().any(is_mixed) && facts.range(exponent).upper().is_some()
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
        let (scale, rest) = self.by_form(node).unwrap_or_else(|| (Expr::one(), node.hold()));
        let is_misleading = self.orders.trend(&scale).is_gt() || self.has_pole(node);
        let parts = match is_misleading.then(|| self.orders.facts.range(node)).filter(Range::is_bounded) {
            Some(range) => (Expr::one(), clipped(scale.hold() * rest, &range)),
            None => (scale, rest),
        };
        self.done.borrow_mut().insert(node.clone(), parts.clone());
        parts
    }

    /// Is there a divisor whose rest may vanish? A quotient such as u/(1 + u²) is not small where the rest of u is.
    fn has_pole(&self, node: &Expr) -> bool {
        let divisors = node.factors().1.into_iter().filter(|(_, power)| power.is_negative());
        divisors.map(|(base, _)| self.of(&base)).any(|(scale, rest)| !scale.is_one() && self.may_be_small(&rest))
    }

    fn may_be_small(&self, rest: &Expr) -> bool {
        self.orders.facts.range(rest).closure().contains(&Rational::ZERO)
    }

    /// The same value as its scale times its rest. So x·z − x has a sign wherever z − 1 has.
    fn factored(&self, node: &Expr) -> Expr {
        let (scale, rest) = self.of(node);
        scale.hold() * rest
    }

    /// The largest scale among some expressions, and each of them over it.
    fn common(&self, parts: Vec<(Expr, Expr)>) -> (Expr, Vec<Expr>) {
        let scales = parts.iter().filter(|(_, rest)| !rest.is_zero()).map(|(scale, _)| scale);
        let lead = scales
            .reduce(|lead, next| if self.orders.trend(&(next / lead)).is_gt() { next } else { lead })
            .cloned()
            .unwrap_or_else(Expr::one);
        let rests = over(&lead, &parts);
        (lead, rests)
    }

    fn by_form(&self, node: &Expr) -> Option<(Expr, Expr)> {
        let common = |nodes: &[Expr]| self.common(nodes.iter().map(|node| self.of(node)).collect());
        let facts = self.orders.facts;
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
                // The logarithms of different coordinates cannot be compared, but their product outgrows each.
                let scale: Expr = logs.iter().map(|(log, _)| log.clone()).product();
                let rests = over(&scale, &[logs, vec![(Expr::one(), rest.log())]].concat());
                let signs = if self.may_be_small(&rest) { facts.range(node).signs() } else { [true; 3] };
                (scale, clipped(rests.into_iter().sum(), &Range::of_signs(signs)))
            }
            // softplus(u) = max(u, 0) + softplus(−|u|).
            (Op::Apply(Function::Softplus), [inner]) => {
                let (scale, rest) = self.of(inner);
                let excess = (-scale.hold() * rest.abs()).apply(Function::Softplus);
                let (scale, rests) = self.common(vec![(scale, rest.max(&Expr::zero())), (Expr::one(), excess)]);
                (scale, rests.into_iter().sum())
            }
            (Op::Apply(Function::Atan | Function::Sigmoid | Function::Phi) | Op::Grid(_), _) => {
                (Expr::one(), node.map_args(|arg| self.factored(arg)).hold())
            }
            // Multiplied out, an exponent such as −(x + z)² would lose its sign.
            (Op::Apply(Function::Exp), [inner]) if is_mixed_decay(facts, inner, &self.orders.large) => {
                (Expr::one(), self.factored(inner).hold().exp().hold())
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
                let exponent = rest + level.into_iter().sum::<Expr>();
                (Expr::assemble(Rational::ONE, factors), self.factored(&exponent).exp().scale(&coefficient).hold())
            }
            _ => return None,
        })
    }
}
