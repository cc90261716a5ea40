//! Recognising a formula that is 0, everywhere or on a seam.

use super::{Expr, Facts, Op, Var};
use crate::arith::{Function, Rational};

/// No identity is looked for in a sum with more terms than this.
const MAX_TERMS: usize = 300;

impl Expr {
    /// Is it 0 wherever it is defined? `false` only means that no identity was found.
    pub fn vanishes(&self) -> bool {
        let two = Rational::from(2);
        let mut sum = self.rewrite(&|node, again| {
            let inner = || node.args()[0].clone();
            Some(match node.op() {
                Op::Hold => again(&inner()),
                Op::Apply(Function::Sigmoid) => (Self::one() + (-again(&inner())).exp()).recip(),
                Op::Apply(Function::Softplus) => (Self::one() + again(&inner()).exp()).log(),
                Op::Apply(function) => again(&inner()).expand().apply(*function),
                Op::Product(_) => node.map_args(|base| again(base).expand()),
                _ => return None,
            })
        });
        // Each round clears one divisor, takes whole powers out of roots, and writes cos² as 1 − sin².
        for _ in 0..12 {
            sum = sum.expand();
            let terms: Vec<_> = sum.summands().iter().map(Self::factors).collect();
            if terms.len() > MAX_TERMS {
                return false;
            }
            let divisor = terms
                .iter()
                .flat_map(|(_, factors)| factors)
                .filter(|(_, power)| power.is_negative())
                .min_by_key(|(_, power)| power.clone());
            let cleared = terms.iter().map(|(coefficient, factors)| {
                let multiplier = divisor.map(|(base, power)| (base.clone(), (-power).ceil()));
                let (coefficient, factors) =
                    Self::assemble(coefficient.clone(), factors.iter().cloned().chain(multiplier).collect()).factors();
                let reduced = factors.into_iter().map(|(base, power)| match base.op() {
                    Op::Apply(Function::Cos) if power >= two && power.is_whole() => {
                        (base.pow(&(power - &two)), Self::one() - base.args()[0].apply(Function::Sin).powi(2))
                    }
                    Op::Sum(..) if power > Rational::ONE && !power.is_whole() => {
                        (base.pow(&(power - Rational::ONE)), base)
                    }
                    _ => (Self::assemble(Rational::ONE, vec![(base, power)]), Self::one()),
                });
                let (closed, open): (Vec<_>, Vec<_>) = reduced.unzip();
                let closed = closed.into_iter().product::<Self>().scale(&coefficient);
                open.into_iter().product::<Self>().expand().summands().iter().map(|term| term * &closed).sum::<Self>()
            });
            let next: Self = cleared.sum();
            if next == sum {
                break;
            }
            sum = next;
        }
        sum.is_zero()
    }

    /// Formulas of which one has the value of `self`, at each point where `switch` is 0 and the facts hold.
    pub fn on_seam(&self, switch: &Self, facts: &Facts) -> Vec<Self> {
        let is_linear = |var: &Var| {
            switch
                .isolate(*var)
                .is_some_and(|(factor, core, _)| core.as_variable().is_some() && factor.as_number().is_some())
        };
        let vars = switch.free().iter().filter(is_linear).chain(switch.free().iter());
        let captured: Vec<_> = self.nodes().iter().flat_map(|node| node.op().binds()).collect();
        if captured.iter().any(|(var, _)| switch.depends_on(*var)) {
            return vec![self.clone()];
        }
        let solved = vars.filter_map(|var| Some((var, switch.solutions(var)?))).next();
        match solved {
            Some((var, values)) if !values.is_empty() => {
                let is_possible = |value: &&Self| {
                    !value.is_undefined() && !facts.range(value).meet(&facts.range(&var.into())).is_empty()
                };
                values.iter().filter(is_possible).map(|value| self.at(var, value)).collect()
            }
            _ => vec![self.with_atom_solved(switch)],
        }
    }

    /// A tree of branches, in which each arm for a switch of 0 makes use of that.
    ///
    /// Lemma: such an arm is taken only on the seam, and so may be any formula that has its value there.
    pub fn with_seams_solved(&self, facts: &Facts) -> Self {
        self.rewrite(&|node, again| {
            let (Op::Branch, [switch, negative, zero, positive]) = (node.op(), node.args()) else {
                return Some(node.clone());
            };
            let is_own = zero != negative && zero != positive && switch.free().iter().count() > 1;
            let solved = is_own.then(|| <[Self; 1]>::try_from(zero.on_seam(switch, facts)).ok()).flatten();
            Some(switch.branch([again(negative), again(solved.as_ref().map_or(zero, |[arm]| arm)), again(positive)]))
        })
    }

    /// Values among which is every root in `var`. Each is defined wherever it is the root.
    pub fn solutions(&self, var: Var) -> Option<Vec<Self>> {
        let is_nonzero = |factor: &Self| factor.is_evidently_positive() || (-factor).is_evidently_positive();
        let Some((factor, core, rest)) = self.isolate(var) else {
            let [c, b, a] = <[Self; 3]>::try_from(self.coefficients(var, 2)?).ok().filter(|[.., a]| is_nonzero(a))?;
            let spread = (b.powi(2) - Self::from(4) * &a * c).expand().sqrt();
            return Some([-&spread, spread].map(|spread| (spread - &b) / (Self::from(2) * &a)).to_vec());
        };
        let value = -rest / Some(factor).filter(is_nonzero)?;
        let (inner, values) = match (core.op(), core.args()) {
            (Op::Variable(_), _) => return Some(vec![value]),
            _ => core.preimages(&value)?,
        };
        let roots = values.iter().filter(|value| !value.is_undefined()).map(|value| (&inner - value).solutions(var));
        Some(roots.collect::<Option<Vec<_>>>()?.concat())
    }

    /// The argument of this node, and the values that it can have where the node has `value`.
    fn preimages(&self, value: &Self) -> Option<(Self, Vec<Self>)> {
        let values = match self.op() {
            Op::Apply(Function::Exp) => vec![value.log()],
            Op::Apply(Function::Log) => vec![value.exp()],
            Op::Apply(Function::Sigmoid) => vec![(value / (Self::one() - value)).log()],
            Op::Abs => vec![-value, value.clone()],
            Op::Product(exponents) if exponents.len() == 1 => {
                let size =
                    if exponents[0].is_whole() { value.abs() } else { value.clone() }.pow(&exponents[0].recip()?);
                match (exponents[0].is_whole(), exponents[0].is_even()) {
                    (false, _) => vec![size],
                    (true, true) => vec![-&size, size],
                    (true, false) => vec![size * value.sign()],
                }
            }
            _ => return None,
        };
        Some((self.args()[0].clone(), values))
    }

    /// Uses `switch` = 0 to get rid of one of its terms, as of sin x in sin x − 1/2, or of a root's whole base.
    fn with_atom_solved(&self, switch: &Self) -> Self {
        let Some((atom, weight)) = switch.terms().1.into_iter().max_by_key(|(term, _)| term.depth()) else {
            return self.clone();
        };
        let value = &atom - switch.scale(&(Rational::ONE / weight));
        match atom.preimages(&value) {
            Some((inner, values)) if values.len() == 1 && !values[0].is_undefined() => self.replace(&inner, &values[0]),
            _ => self.replace(switch, &Self::zero()).replace(&atom, &value).expand().replace(&atom, &value),
        }
    }
}
