//! Turns means over noise into closed forms, sums and integrals.
//!
//! Lemma (Fubini and Tonelli): this keeps the value wherever the integrand is non-negative or has a finite mean. A
//! part that may diverge is left as an integral, of which no finite enclosure is ever found.

use std::cell::Cell;
use std::sync::Arc;

use super::antiderivative::Kernel;
use super::atoms::{first_written_out, has_hidden_jumps, hides_few_jumps, is_short, written_out};
use super::piecewise::Integration;
use super::{Law, poisson, separable};
use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Facts, Op, Table, Var, Vars};

/// The integrals of one expression are split at no more kinks than this.
const MAX_KINKS: usize = 400;

/// What to do with a kink that moves with another variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinks {
    /// Make it a limit of integration.
    Split,
    /// Leave it inside the integrand.
    Boxed,
}

/// Works out the means in an expression.
pub struct Means<'a> {
    laws: &'a [Law],
    kinks: Kinks,
    budget: Cell<usize>,
}

impl<'a> Means<'a> {
    pub fn new(laws: &'a [Law], kinks: Kinks) -> Self {
        Self { laws, kinks, budget: Cell::new(MAX_KINKS) }
    }

    /// The same function where the facts hold, with no `Expect` in it.
    pub fn work_out(&self, expr: &Expr, facts: &Facts) -> Expr {
        expr.rewrite(&|node, again| match (node.op(), node.args()) {
            (Op::Expect(noises), [body]) => {
                let body = if self.kinks == Kinks::Split {
                    body.with_norms_as_maxima(&noises.iter().map(|(var, _)| *var).collect())
                } else {
                    body.clone()
                };
                let body = self.work_out(&body, &facts.binding(noises.iter().cloned()));
                let laws: Vec<_> = self
                    .laws
                    .iter()
                    .filter(|law| law.ranges().iter().any(|own| noises.iter().any(|noise| noise.0 == own.0)))
                    .collect();
                Some(self.mean(&body, &laws, &facts.binding(noises.iter().cloned())))
            }
            (Op::Integral(var), [lo, hi, body]) if *var == Var::PATH => {
                let integration = Integration { var: *var, law: None, kinks: self.kinks, budget: &self.budget };
                Some(integration.between(body, &Expr::one(), &again(lo), &again(hi), facts))
            }
            (Op::Rows(table), [body]) if self.kinks == Kinks::Split && !body.has_mean() => {
                let body = again(body);
                let is_written = hides_few_jumps(&body, table);
                Some(if is_written { written_out(&body, table, Expr::clone) } else { sum_over_rows(&body, table) })
            }
            _ => None,
        })
    }

    fn mean(&self, body: &Expr, laws: &[&Law], facts: &Facts) -> Expr {
        let laws: Vec<_> = laws.iter().copied().filter(|law| law.is_used_by(body)).collect();
        let vars: Vars = laws.iter().flat_map(|law| law.ranges()).map(|(var, _)| var).collect();
        let (moving, fixed) = body.split_product(&vars);
        match (body.op(), body.args()) {
            _ if laws.is_empty() => return body.clone(),
            (Op::Sum(..), _) => {
                let infinite = laws.iter().filter(|law| !matches!(law, Law::Finite(_)));
                let noise = infinite.flat_map(|law| law.ranges()).map(|(var, _)| var).collect();
                let (tied, apart): (Vec<_>, Vec<_>) =
                    body.summands().into_iter().partition(|term| may_depend_on_order(term, &noise, facts));
                if tied.len() < 2 {
                    return body.map_args(|term| self.mean(term, &laws, facts));
                }
                if !apart.is_empty() {
                    let parts = apart.into_iter().chain([tied.into_iter().sum()]);
                    return parts.map(|part| self.mean(&part, &laws, facts)).sum();
                }
            }
            (Op::Branch, [switch, ..]) if !switch.free().meets(&vars) => {
                return body.cases(switch, facts, |arm, facts| self.mean(arm, &laws, facts));
            }
            _ if laws.len() > 1 && !fixed.is_one() => return fixed * self.mean(&moving, &laws, facts),
            _ => {}
        }
        // Factors with no noise in common are independent.
        for law in laws.iter().filter(|_| laws.len() > 1) {
            let (own, others) = body.split_product(&law.ranges().into_iter().map(|(var, _)| var).collect());
            if others.free().meets(&vars)
                && laws.iter().filter(|law| law.is_used_by(&own) && law.is_used_by(&others)).count() == 0
            {
                return self.mean(&own, &laws, facts) * self.mean(&others, &laws, facts);
            }
        }
        if let ([Law::Continuous(first), Law::Continuous(second)], Kinks::Split) = (laws.as_slice(), self.kinks) {
            let one_noise = |body: &Expr| Means::new(self.laws, self.kinks).mean(body, &laws, facts);
            if let Some((mean, rest)) = separable::table_mean(body, [first.var, second.var], facts, &one_noise) {
                return mean + self.mean(&rest, &laws, facts);
            }
        }
        // The first noise to go is one that leaves no new integral, if there is one. A long table goes last.
        let mut order = laws.clone();
        order.sort_by_key(|law| match law {
            Law::Finite(table) if is_short(table) => 0,
            // A limit that moves towards a pole of the density has no finite enclosure.
            Law::Continuous(law) if Facts::new([(law.var, law.support.closure())]).is_regular(&law.density, false) => 1,
            Law::Continuous(_) => 2,
            _ => 3,
        });
        let count = |expr: &Expr| {
            expr.nodes()
                .iter()
                .filter(|node| node.has_mean() && !node.op().binds().is_empty() && node.free().meets(&vars))
                .count()
        };
        let (budget, before) = (self.budget.get(), count(body));
        let mut fallback = None;
        for law in
            order.iter().take(4).take_while(|law| matches!(law, Law::Continuous(_)) || std::ptr::eq(**law, order[0]))
        {
            self.budget.set(budget);
            let inner = self.over_one(body, law, facts);
            if laws.len() == 1 || count(&inner) <= before {
                return self.mean(&inner, &laws, facts);
            }
            fallback.get_or_insert((inner, self.budget.get()));
        }
        fallback.map_or_else(Expr::undefined, |(inner, budget)| {
            self.budget.set(budget);
            self.mean(&inner, &laws, facts)
        })
    }

    fn over_one(&self, body: &Expr, law: &Law, facts: &Facts) -> Expr {
        match law {
            Law::Finite(table) if is_short(table) || self.kinks == Kinks::Split && hides_few_jumps(body, table) => {
                written_out(body, table, |atom| facts.restrict(atom))
            }
            Law::Finite(table) => sum_over_rows(body, table),
            Law::Continuous(law) => {
                let (lo, hi) = (Expr::limit(law.support.lower()), Expr::limit(law.support.upper()));
                Integration { var: law.var, law: Some(law), kinks: self.kinks, budget: &self.budget }.between(
                    body,
                    &law.density,
                    &lo,
                    &hi,
                    facts,
                )
            }
            Law::Poisson { var, mean } => {
                let closed_form = |(term, coefficient): &(Expr, Expr)| {
                    let kernel = Kernel::of(term, *var).filter(|kernel| kernel.quadratic.is_zero())?;
                    Some(poisson::tilted_moment(*var, mean, kernel.whole_power()?, &kernel.linear) * coefficient)
                };
                let body = facts.restrict(body);
                body.collect(&[*var].into_iter().collect())
                    .iter()
                    .map(closed_form)
                    .sum::<Option<Expr>>()
                    .or_else(|| {
                        let is_wanted = self.kinks == Kinks::Split && has_hidden_jumps(&body, &[*var]);
                        is_wanted.then(|| first_written_out(&body, *var, mean, |atom| facts.restrict(atom)))?
                    })
                    .unwrap_or_else(|| body.poisson_mean(*var, mean))
            }
        }
    }
}

/// May the iterated mean of a term change with the order of these noises, as that of (1 − zw)·exp(−zw) does? Such
/// terms of one integrand have to be taken in one order.
///
/// Lemma: it does not for a term that is bounded on one side, or for a sum of products of functions of one noise each.
pub fn may_depend_on_order(term: &Expr, noise: &Vars, facts: &Facts) -> bool {
    let is_joint = |node: &Expr| node.free().iter().filter(|var| noise.contains(*var)).count() > 1;
    let comes_apart = |node: &Expr| match (node.op(), node.args()) {
        (Op::Sum(..) | Op::Hold, _) => true,
        (Op::Product(exponents), bases) => {
            bases.iter().zip(exponents).all(|(base, power)| !is_joint(base) || power.is_whole() && power.is_positive())
        }
        (Op::Apply(Function::Exp), [exponent]) => !exponent.summands().iter().any(is_joint),
        _ => false,
    };
    is_joint(term)
        && term.nodes().iter().any(|node| is_joint(node) && !comes_apart(node))
        && facts.range(term) == Range::ENTIRE
}

/// Sums exactly each term whose part in the columns is a fraction in every row, and keeps the others as one sum.
fn sum_over_rows(body: &Expr, table: &Arc<Table>) -> Expr {
    let vars: Vars = table.vars().iter().copied().collect();
    let terms = body.collect(&vars);
    let is_separate = |term: &Expr| term.free().iter().all(|var| vars.contains(var));
    if terms.len() > 1000 || !terms.iter().any(|(term, _)| is_separate(term)) {
        return body.sum_over(table);
    }
    let exact = |term: &Expr| {
        let (_, factors) = term.factors();
        let columns: Option<Vec<_>> = factors
            .iter()
            .map(|(base, power)| {
                Some((table.vars().iter().position(|var| base.as_variable() == Some(*var))?, power.to_i64()?))
            })
            .collect();
        let value = |row: usize| match &columns {
            Some(columns) => columns.iter().try_fold(Rational::ONE, |product, (column, power)| {
                Some(product * table.rows()[row][*column].pow(*power)?)
            }),
            None => term.substitute(&table.assignment(row)).as_number().cloned(),
        };
        table.weights().iter().enumerate().try_fold(Rational::ZERO, |sum, (row, weight)| {
            Some(sum + value(row)? * weight).filter(|sum| sum.bits() < 1 << 16)
        })
    };
    let (separate, mixed): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(term, _)| is_separate(term));
    let separate = separate
        .into_iter()
        .map(|(term, coefficient)| exact(&term).map_or_else(|| term.sum_over(table), Expr::from) * coefficient);
    separate.sum::<Expr>()
        + mixed.into_iter().map(|(term, coefficient)| term * coefficient).sum::<Expr>().sum_over(table)
}
