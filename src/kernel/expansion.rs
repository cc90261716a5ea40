//! Expanding an expression near infinity, so that its leading orders cancel exactly.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Cell;
use super::series::{Orders, Series, constant, value};
use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Facts, Op};

const MAX_ORDERS: usize = 8;

struct Expansion<'a> {
    orders: Orders<'a>,
    done: RefCell<FxHashMap<Expr, Series>>,
}

/// A function with the sign of `expr` on the cell: each piece as a series, over its leading scale.
pub(super) fn expand(expr: &Expr, cell: &Cell, length: usize) -> Option<Expr> {
    let facts = cell.facts();
    let expansion = Expansion::new(&facts, cell, Some(length).filter(|length| (2..=MAX_ORDERS).contains(length))?);
    Some(facts.restrict(expr).rewrite(&|node, again| {
        if let (Op::Branch, [switch, arms @ ..]) = (node.op(), node.args()) {
            return Some(switch.branch(std::array::from_fn(|arm| again(&arms[arm]))));
        }
        if !facts.range(node).signs()[2] {
            return Some(node.clone());
        }
        let series = expansion.of(node);
        let lead = series.first().map_or_else(Expr::one, |(scale, _)| scale.clone());
        Some(series.iter().map(|(scale, coefficient)| (scale / &lead).hold() * coefficient).sum())
    }))
}

/// The first orders of growth of an expression on the cell, each with its coefficient.
pub fn leading_terms(expr: &Expr, cell: &Cell, length: usize) -> Vec<(Expr, Expr)> {
    let facts = cell.facts();
    Expansion::new(&facts, cell, length).of(&facts.restrict(expr))
}

impl<'a> Expansion<'a> {
    fn new(facts: &'a Facts, cell: &Cell, length: usize) -> Self {
        Self { orders: Orders { facts, large: cell.large(), length }, done: RefCell::default() }
    }

    /// A node that cannot be expanded is its own coefficient.
    fn of(&self, node: &Expr) -> Series {
        if !node.free().meets(&self.orders.large) {
            return constant(node.clone());
        }
        if let Some(known) = self.done.borrow().get(node) {
            return known.clone();
        }
        // A series may call for itself, as that of atan(u) does for atan(1/u).
        self.done.borrow_mut().insert(node.clone(), constant(node.hold()));
        let series = self.by_form(node).unwrap_or_else(|| constant(node.hold()));
        self.done.borrow_mut().insert(node.clone(), series.clone());
        series
    }

    fn by_form(&self, node: &Expr) -> Option<Series> {
        let orders = &self.orders;
        match (node.op(), node.args()) {
            (Op::Variable(_), _) => Some(vec![(node.clone(), Expr::one())]),
            (Op::Hold, [inner]) => Some(self.of(inner)),
            (Op::Sum(shift, weights), terms) => {
                let scaled = |(term, weight): (&Expr, &Rational)| {
                    self.of(term).into_iter().map(|(scale, own)| (scale, own.scale(weight))).collect::<Vec<_>>()
                };
                Some(orders.sum(terms.iter().zip(weights).flat_map(scaled).chain(constant(shift.into())).collect()))
            }
            (Op::Product(exponents), bases) => {
                let power = |(base, exponent): (&Expr, &Rational)| {
                    let whole = Expr::assemble(Rational::ONE, vec![(base.clone(), exponent.clone())]);
                    let expanded = base.free().meets(&orders.large).then(|| orders.power(&self.of(base), exponent));
                    expanded.map_or_else(
                        || constant(whole.clone()),
                        |series| series.unwrap_or_else(|| constant(whole.hold())),
                    )
                };
                bases.iter().zip(exponents).map(power).reduce(|product, power| orders.product(&product, &power))
            }
            (Op::Apply(Function::Log), [inner]) => self.log(inner),
            (Op::Apply(function), [inner]) => self.function(*function, inner),
            _ => None,
        }
    }

    /// log(c·M·(1 + u)) = log c + log M + log(1 + u), for c > 0.
    fn log(&self, inner: &Expr) -> Option<Series> {
        let (scale, lead, small) =
            self.orders.relative(&self.of(inner)).filter(|(_, lead, _)| self.orders.facts.is_positive(lead))?;
        let mut terms = [constant(lead.log()), self.orders.taylor(&Expr::log, &Expr::one(), &small)].concat();
        for (base, power) in scale.factors().1 {
            let log = match base.argument_of(Function::Exp) {
                Some(exponent) => self.of(exponent),
                None if base.as_variable().is_some() => vec![(base.log(), Expr::one())],
                None => constant(base.log().hold()),
            };
            terms.extend(log.into_iter().map(|(scale, coefficient)| (scale, coefficient.scale(&power))));
        }
        Some(self.orders.sum(terms))
    }

    fn function(&self, function: Function, inner: &Expr) -> Option<Series> {
        let (orders, series) = (&self.orders, self.of(inner));
        let (growing, rest): (Series, Series) = series.into_iter().partition(|(scale, _)| orders.trend(scale).is_gt());
        let (small, level): (Series, Series) = rest.into_iter().partition(|(scale, _)| orders.trend(scale).is_lt());
        let near = || orders.taylor(&|t| t.apply(function), &value(&level), &small);
        if growing.is_empty() {
            return Some(near());
        }
        if function == Function::Exp {
            let (coefficient, factors) = value(&growing).expand().exp().factors();
            return Some(orders.product(&[(Expr::assemble(Rational::ONE, factors), coefficient.into())], &near()));
        }
        // The others are their limit or asymptote, and a part that decays. It is written with `size`, which is |u|.
        let is_positive = orders.facts.is_positive(inner);
        let size =
            if is_positive { inner.clone() } else { Some(-inner).filter(|size| orders.facts.is_positive(size))? };
        let mirrored = |decaying: Expr| if is_positive { Expr::one() - decaying } else { decaying };
        let decay = (-&size).exp();
        Some(self.of(&match function {
            Function::Sigmoid => mirrored(&decay / (Expr::one() + &decay)),
            Function::Softplus => (Expr::one() + decay).log() + if is_positive { size } else { Expr::zero() },
            Function::Atan => {
                (Expr::pi() / Expr::from(2) - size.recip().apply(function))
                    * Expr::from(if is_positive { 1 } else { -1 })
            }
            // For u > 0, Φ(−u) is between 0 and exp(−u²/2)/2.
            Function::Phi => {
                let share = Expr::unknown("Mills", std::slice::from_ref(&size), Range::open(0, Rational::new(1, 2)));
                mirrored(share * (size.powi(2) / Expr::from(-2)).exp())
            }
            _ => return None,
        }))
    }
}
