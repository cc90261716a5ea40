//! Multiplying out, so that equal terms cancel, and sorting the factors of a term by their variables.

use super::{Expr, Op, Var, Vars};
use crate::arith::{Function, Rational};

/// A product whose expansion could have more terms than this stays as it is.
const MAX_TERMS: usize = 3000;

impl Expr {
    /// Multiplies out sums and their whole powers, also inside exponentials and arms.
    pub fn expand(&self) -> Self {
        self.expand_where(&|_| true)
    }

    /// Multiplies out the sums that hold any of these variables, keeping their other terms together.
    pub fn expand_in(&self, vars: &Vars) -> Self {
        let opened = self.rewrite(&|node, again| match node.op() {
            _ if !node.free().meets(vars) => {
                Some(if matches!(node.op(), Op::Sum(..)) { node.hold() } else { node.clone() })
            }
            Op::Sum(..) => {
                let (moving, fixed) = node.split_sum(vars);
                let fixed = if fixed.summands().len() > 1 { fixed.hold() } else { fixed };
                Some(moving.map_args_of_sum(again) + fixed)
            }
            Op::Product(exponents) => {
                let opens =
                    |base: &Self, power: &Rational| base.free().meets(vars) && power.is_whole() && power.is_positive();
                let bases = node
                    .args()
                    .iter()
                    .zip(exponents)
                    .map(|(base, power)| if opens(base, power) { again(base) } else { base.clone() });
                Some(node.with_args(bases.collect()))
            }
            _ => Some(node.clone()),
        });
        let held: rustc_hash::FxHashSet<_> = self.nodes().into_iter().filter(|node| *node.op() == Op::Hold).collect();
        let expanded = opened.expand_where(&|node| node.free().meets(vars));
        expanded.rewrite(&|node, _| {
            (*node.op() == Op::Hold).then(|| if held.contains(node) { node } else { &node.args()[0] }.clone())
        })
    }

    fn map_args_of_sum(&self, map: &mut dyn FnMut(&Self) -> Self) -> Self {
        let (constant, terms) = self.terms();
        Self::combination(constant, terms.into_iter().map(|(term, weight)| (map(&term), weight)))
    }

    fn expand_where(&self, opens: &impl Fn(&Self) -> bool) -> Self {
        self.rewrite(&|node, again| match (node.op(), node.args()) {
            _ if !opens(node) => Some(node.clone()),
            (Op::Sum(..), _) => None,
            (Op::Apply(Function::Exp), _) => None,
            (Op::Branch, [switch, arms @ ..]) => Some(switch.branch(std::array::from_fn(|arm| again(&arms[arm])))),
            (Op::Product(exponents), bases) => {
                let (mut closed, mut sums) = (Vec::new(), Vec::new());
                for (base, power) in bases.iter().zip(exponents) {
                    match power.to_i64().filter(|count| (1..=64).contains(count) && opens(base)) {
                        Some(count) => sums.extend(std::iter::repeat_n(again(base), count as usize)),
                        None => closed.push((base.clone(), power.clone())),
                    }
                }
                let closed = Self::assemble(Rational::ONE, closed);
                let expanded = sums.iter().try_fold(Self::one(), |product, sum| product.distribute(sum));
                Some(expanded.map_or_else(
                    || node.clone(),
                    |sum| {
                        // Merging roots can leave a whole power of a sum, which is then opened in turn.
                        let term = |term: &Self| {
                            let product = term * &closed;
                            let is_open = |(base, power): &(Self, Rational)| {
                                matches!(base.op(), Op::Sum(..)) && power.is_whole() && power.is_positive()
                            };
                            if product != *node && product.factors().1.iter().any(is_open) && sum.summands().len() > 1 {
                                again(&product)
                            } else {
                                product
                            }
                        };
                        sum.summands().iter().map(term).sum()
                    },
                ))
            }
            _ => Some(node.clone()),
        })
    }

    /// The product of two sums, term by term.
    fn distribute(&self, other: &Self) -> Option<Self> {
        let with_constant = |sum: &Self| {
            let (constant, mut terms) = sum.terms();
            terms.extend((!constant.is_zero()).then(|| (Self::one(), constant)));
            terms
        };
        let (left, right) = (with_constant(self), with_constant(other));
        let pairs = itertools::iproduct!(&left, &right).map(|((a, p), (b, q))| (a * b, p * q));
        (left.len() * right.len() <= MAX_TERMS.max(left.len()).max(right.len()))
            .then(|| Self::combination(Rational::ZERO, pairs))
    }

    /// The terms that hold any of these variables, and the others.
    pub fn split_sum(&self, vars: &Vars) -> (Self, Self) {
        let (constant, terms) = self.terms();
        let (moving, fixed): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(term, _)| term.free().meets(vars));
        (Self::combination(Rational::ZERO, moving), Self::combination(constant, fixed))
    }

    /// The factors that hold any of these variables, and the others. An exponential is split term by term.
    pub fn split_product(&self, vars: &Vars) -> (Self, Self) {
        let (coefficient, factors) = self.factors();
        let (mut moving, mut fixed) = (Vec::new(), vec![coefficient.into()]);
        for (base, power) in factors {
            if let Some(exponent) = base.argument_of(Function::Exp) {
                let (with, without) = exponent.scale(&power).split_sum(vars);
                moving.push(with.exp());
                fixed.push(without.exp());
            } else {
                let side = if base.free().meets(vars) { &mut moving } else { &mut fixed };
                side.push(Self::assemble(Rational::ONE, vec![(base, power)]));
            }
        }
        (moving.into_iter().product(), fixed.into_iter().product())
    }

    /// Writes this as a sum of products g·c, in which the g are distinct and the c are free of these variables.
    pub fn collect(&self, vars: &Vars) -> Vec<(Self, Self)> {
        let mut groups: Vec<(Self, Vec<Self>)> = Vec::new();
        let mut places = rustc_hash::FxHashMap::default();
        for (moving, fixed) in self.expand_in(vars).summands().iter().map(|term| term.split_product(vars)) {
            let place = *places.entry(moving.clone()).or_insert(groups.len());
            if place == groups.len() {
                groups.push((moving, Vec::new()));
            }
            groups[place].1.push(fixed);
        }
        groups.into_iter().map(|(moving, fixed)| (moving, fixed.into_iter().sum())).collect()
    }

    /// The coefficients of a polynomial in `var` of at most this degree, from the constant up.
    pub fn coefficients(&self, var: Var, degree: usize) -> Option<Vec<Self>> {
        let mut coefficients = vec![Self::zero(); degree + 1];
        for (power, coefficient) in self.collect(&[var].into_iter().collect()) {
            coefficients[(0..=degree).find(|k| Self::from(var).powi(*k as i64) == power)?] = coefficient;
        }
        Some(coefficients)
    }

    /// Writes this as a·g + b, where only g, which is no sum, holds `var`.
    pub fn isolate(&self, var: Var) -> Option<(Self, Self, Self)> {
        let vars = [var].into_iter().collect();
        let (moving, fixed) = self.split_sum(&vars);
        if moving.summands().len() == 1 {
            let (core, factor) = moving.split_product(&vars);
            if !matches!(core.op(), Op::Sum(..)) {
                return Some((factor, core, fixed));
            }
        }
        let (fixed, moving): (Vec<_>, Vec<_>) = self.collect(&vars).into_iter().partition(|(core, _)| core.is_one());
        let [(core, factor)] =
            <[_; 1]>::try_from(moving).ok().filter(|[(core, _)]| !matches!(core.op(), Op::Sum(..)))?;
        Some((factor, core, fixed.into_iter().map(|(_, constant)| constant).sum()))
    }
}
