//! Integrals in one variable: split at the kinks, with closed forms where there are some.

use std::cell::Cell;

use super::antiderivative::Kernel;
use super::{Continuous, Kinks};
use crate::arith::{Function, Rational};
use crate::expr::{Expr, Facts, Op, Var, Vars};

/// Integrates over one variable, against a law's density or plain length.
pub(super) struct Integration<'a> {
    pub var: Var,
    pub law: Option<&'a Continuous>,
    pub kinks: Kinks,
    /// How many more kinks may be split. The others stay inside the integrand.
    pub budget: &'a Cell<usize>,
}

impl Integration<'_> {
    fn vars(&self) -> Vars {
        [self.var].into_iter().collect()
    }

    /// The integral of `body` times `weight`, between limits that are in order.
    pub fn between(&self, body: &Expr, weight: &Expr, lo: &Expr, hi: &Expr, facts: &Facts) -> Expr {
        let inside = facts.binding([(self.var, facts.between(lo, hi))]);
        let (body, weight) = (inside.restrict(body), inside.restrict(weight));
        if body.is_zero() {
            return body;
        }
        let wanted = |node: &Expr| node.depends_on(self.var) && self.may_split(node);
        let switch =
            body.first_switch(&wanted).or_else(|| weight.first_switch(&wanted)).filter(|_| self.budget.get() > 0);
        let Some(switch) = switch else { return self.smooth(&body, &weight, lo, hi, facts) };
        self.budget.set(self.budget.get() - 1);
        if !switch.depends_on(self.var) {
            return body.cases(&switch, facts, |piece, facts| self.between(piece, &weight, lo, hi, facts));
        }
        let Some(equivalent) = self.simpler(&switch) else { return self.smooth(&body, &weight, lo, hi, facts) };
        let piece = |sign: usize, lo: &Expr, hi: &Expr, facts: &Facts| {
            self.between(&body.decide(&switch, sign), &weight.decide(&switch, sign), lo, hi, facts)
        };
        let linear = equivalent.isolate(self.var).filter(|(_, core, _)| core.as_variable().is_some());
        let Some((slope, rest)) = linear.and_then(|(slope, _, rest)| Some((slope.as_number()?.clone(), rest))) else {
            let body = equivalent.branch([0, 1, 2].map(|sign| body.decide(&switch, sign)));
            return self.between(&body, &weight, lo, hi, facts);
        };
        let (root, [below, above]) = (-rest / Expr::from(&slope), if slope.is_positive() { [0, 2] } else { [2, 0] });
        // The root itself has no length, so its own arm does not count.
        let gap = |limit: &Expr, gap: Expr| if limit.is_infinite() { Expr::one() } else { gap };
        // A piece of no length comes to 0 only if its formula is defined there: x·(1/x) would come to 1.
        let may_vanish = |sign: usize, facts: &Facts| {
            let faults = body.decide(&switch, sign).irregularities();
            faults.iter().all(|fault| !facts.signs(&facts.restrict(&fault.at(self.var, &root)))[2])
        };
        either(
            &gap(lo, &root - lo),
            facts,
            &|| may_vanish(below, facts),
            &|facts| piece(above, lo, hi, facts),
            &|facts| {
                either(
                    &gap(hi, hi - &root),
                    facts,
                    &|| may_vanish(above, facts),
                    &|facts| piece(below, lo, hi, facts),
                    &|facts| piece(below, lo, &root, facts) + piece(above, &root, hi, facts),
                )
            },
        )
    }

    /// May the integral be split at this node's switch?
    fn may_split(&self, node: &Expr) -> bool {
        let Some((switch, _)) = node.as_branch() else { return false };
        let is_fixed = switch.free().iter().all(|var| var == self.var);
        if self.kinks == Kinks::Boxed && !is_fixed {
            return false;
        }
        let normalised = switch.sign();
        *normalised.op() != Op::Branch
            || !normalised.args()[0].depends_on(self.var)
            || self.simpler(&normalised.args()[0]).is_some()
    }

    /// A formula with the sign of `switch`, in which the variable is less deep. In the end it is the variable less
    /// its root.
    fn simpler(&self, switch: &Expr) -> Option<Expr> {
        let Some((factor, core, rest)) = switch.isolate(self.var) else {
            // a·z² + b·z + c is a·((z + b/2a)² − (b² − 4ac)/4a²).
            let [c, b, a] = <[Expr; 3]>::try_from(switch.coefficients(self.var, 2)?)
                .ok()
                .filter(|[.., a]| a.is_evidently_positive() || (-a).is_evidently_positive())?;
            let shift = &b / (Expr::from(2) * &a);
            let level = (shift.powi(2) - c / &a).expand();
            return Some(
                a * level.branch([
                    Expr::one(),
                    (Expr::from(self.var) + &shift).abs(),
                    (Expr::from(self.var) + shift).abs() - level.sqrt(),
                ]),
            );
        };
        let level = -&rest / &factor;
        // Has the sign of core − level.
        let gap = match (core.op(), core.args()) {
            (Op::Variable(_), _) => &core - &level,
            (Op::Apply(Function::Exp), [inner]) => level.if_positive(inner - level.log(), Expr::one()),
            (Op::Apply(Function::Log), [inner]) => inner - level.exp(),
            (Op::Product(exponents), [base]) => {
                let power = &exponents[0];
                let size = if power.is_whole() { base.abs() } else { base.clone() };
                let beyond = |level: &Expr| {
                    (&size - level.pow(&(Rational::ONE / power))).scale(&Rational::from(power.sign() as i64))
                };
                let of_size = |level: &Expr| level.branch([Expr::one(), size.clone(), beyond(level)]);
                if power.is_whole() && !power.is_even() {
                    base.branch([-of_size(&-&level), -&level, of_size(&level)])
                } else {
                    of_size(&level)
                }
            }
            _ => return None,
        };
        Some(if factor.is_one() { gap } else { factor.branch([-&gap, rest, gap]) })
    }

    /// The integral of a formula that is not split further.
    fn smooth(&self, body: &Expr, weight: &Expr, lo: &Expr, hi: &Expr, facts: &Facts) -> Expr {
        let vars = self.vars();
        let (mut closed, mut open) = (Vec::new(), Vec::new());
        let terms = body.collect(&vars);
        for (term, coefficient) in &terms {
            match self
                .moment(term, lo, hi)
                .or_else(|| self.closed_form(&(term * weight), lo, hi, facts))
                .or_else(|| self.shifted_form(&(term * weight), lo, hi, facts))
            {
                Some(value) => closed.push(value * coefficient),
                // A constant is worth keeping apart, as it is then enclosed only once.
                None if lo.is_constant() && hi.is_constant() && term.free().iter().all(|var| var == self.var) => {
                    closed.push((term * weight).integral(self.var, lo, hi) * coefficient);
                }
                None => open.push(term * coefficient),
            }
        }
        let rest = if closed.is_empty() { body.clone() } else { open.into_iter().sum() };
        let (moving, fixed) = rest.split_product(&vars);
        // Exponentials stay together, as apart they may overflow.
        let (moving, fixed) = if fixed.factors().1.iter().any(|(base, _)| base.argument_of(Function::Exp).is_some()) {
            (rest, Expr::one())
        } else {
            (moving, fixed)
        };
        closed.into_iter().sum::<Expr>() + fixed * (moving * weight).integral(self.var, lo, hi)
    }

    fn moment(&self, term: &Expr, lo: &Expr, hi: &Expr) -> Option<Expr> {
        let law = self
            .law
            .filter(|law| *lo == Expr::limit(law.support.lower()) && *hi == Expr::limit(law.support.upper()))?;
        let kernel =
            Kernel::of(term, self.var).filter(|kernel| kernel.linear.is_zero() && kernel.quadratic.is_zero())?;
        if term.is_one() { Some(Expr::one()) } else { (law.moment)(&law.shapes, &kernel.power) }
    }

    /// The closed form after the substitution s = a·z + b, for an integrand with a root of that.
    fn shifted_form(&self, integrand: &Expr, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        let (base, _) = integrand.factors().1.into_iter().find(|(base, power)| {
            matches!(base.op(), Op::Sum(..)) && base.depends_on(self.var) && !(power.is_whole() && power.is_positive())
        })?;
        let (slope, _, shift) = base
            .isolate(self.var)
            .filter(|(slope, core, _)| core.as_variable().is_some() && slope.as_number().is_some())?;
        let [lo, hi] = [lo, hi].map(|limit| if limit.is_infinite() { limit.clone() } else { base.at(self.var, limit) });
        let (lo, hi) = if slope.is_evidently_positive() { (lo, hi) } else { (hi, lo) };
        Some(
            self.closed_form(&integrand.at(self.var, &((Expr::from(self.var) - shift) / &slope)), &lo, &hi, facts)?
                / slope.abs(),
        )
    }

    fn closed_form(&self, integrand: &Expr, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        let terms = integrand.collect(&self.vars());
        let kernel =
            |term| Kernel::of(term, self.var).filter(|kernel| self.kinks == Kinks::Split || !kernel.is_delicate(facts));
        terms.iter().map(|(term, coefficient)| Some(kernel(term)?.integral(lo, hi, facts)? * coefficient)).sum()
    }
}

/// Branches on whether `gap` is positive, leaving out a case that the facts exclude.
fn either(
    gap: &Expr,
    facts: &Facts,
    may_vanish: &dyn Fn() -> bool,
    not_positive: &dyn Fn(&Facts) -> Expr,
    positive: &dyn Fn(&Facts) -> Expr,
) -> Expr {
    let gap = gap.expand();
    match facts.signs(&gap) {
        [_, _, false] => not_positive(facts),
        // Where the gap is 0, the piece that it measures has no length.
        [false, is_ever_zero, _] if !is_ever_zero || may_vanish() => positive(facts),
        _ => gap.if_positive(
            positive(&facts.assuming(&gap, [false, false, true])),
            not_positive(&facts.assuming(&gap, [true, true, false])),
        ),
    }
}
