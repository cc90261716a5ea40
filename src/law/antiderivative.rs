//! Closed forms for integrals of zᵖ·exp(a·z + b·z²). Each is given only where the integral converges absolutely.

use crate::arith::{Function, Rational};
use crate::expr::{Expr, Facts, Var};

/// Closed forms are worked out up to this power.
const MAX_ORDER: i64 = 40;

/// The function zᵖ·exp(`linear`·z + `quadratic`·z²).
pub(super) struct Kernel {
    pub power: Rational,
    pub linear: Expr,
    pub quadratic: Expr,
}

impl Kernel {
    /// Recognises a product in which every factor holds `var`.
    pub fn of(term: &Expr, var: Var) -> Option<Self> {
        let mut kernel = Self { power: Rational::ZERO, linear: Expr::zero(), quadratic: Expr::zero() };
        let (_, factors) = Some(term.factors()).filter(|(coefficient, _)| coefficient.is_one())?;
        for (base, power) in factors {
            if base.as_variable() == Some(var) {
                kernel.power = power;
                continue;
            }
            let [constant, linear, quadratic] =
                base.argument_of(Function::Exp)?.coefficients(var, 2)?.try_into().ok()?;
            (kernel.linear, kernel.quadratic) = constant.is_zero().then_some((linear, quadratic))?;
        }
        Some(kernel)
    }

    pub fn whole_power(&self) -> Option<i64> {
        self.power.to_i64().filter(|order| (0..=MAX_ORDER).contains(order))
    }

    /// Does the closed form divide by a coefficient that comes close to 0?
    pub fn is_delicate(&self, facts: &Facts) -> bool {
        let divisor = if self.quadratic.is_zero() { &self.linear } else { &self.quadratic };
        !divisor.is_zero() && facts.range(divisor).closure().contains(&Rational::ZERO)
    }

    /// The integral between limits that are in order.
    pub fn integral(&self, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        match (self.linear.is_zero(), self.quadratic.is_zero()) {
            (true, true) => self.of_power(lo, hi, facts),
            (false, true) => self.of_exponential(lo, hi, facts),
            _ => self.of_gaussian(lo, hi, facts),
        }
    }

    fn of_power(&self, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        let raised = &self.power + Rational::ONE;
        let converges = if raised.is_positive() {
            !hi.is_infinite()
        } else {
            facts.is_positive(lo) && !(hi.is_infinite() && raised.is_zero())
        };
        let at = |z: &Expr| match raised.recip() {
            _ if z.is_infinite() => Expr::zero(),
            Some(factor) => z.pow(&raised).scale(&factor),
            None => z.log(),
        };
        (converges && !lo.is_infinite()).then(|| at(hi) - at(lo))
    }

    /// Lemma: by parts, Iₖ = (zᵏ·exp(az) − k·Iₖ₋₁)/a. And from 0 to ∞ it is Γ(p + 1)/(−a)ᵖ⁺¹ for p > −1 and a < 0.
    fn of_exponential(&self, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        let rate = &self.linear;
        let (rises, falls) = (facts.is_positive(rate), facts.is_negative(rate));
        let converges = rises && !hi.is_infinite() || falls && !lo.is_infinite();
        if !converges {
            return None;
        }
        let raised = &self.power + Rational::ONE;
        if lo.is_zero() && hi.is_infinite() && raised.is_positive() {
            return Some(Expr::from(&raised).gamma() / (-rate).pow(&raised));
        }
        let edge = |z: &Expr, k: i64| if z.is_infinite() { Expr::zero() } else { z.powi(k) * (rate * z).exp() };
        Some(
            (0..=self.whole_power()?)
                .fold(Expr::zero(), |before, k| (edge(hi, k) - edge(lo, k) - before * Expr::from(k)) / rate),
        )
    }

    /// Lemma: with the exponent written −(z − m)²/2v + m²/2v, I₀ is a difference of Φ, and by parts
    /// Iₖ₊₁ = m·Iₖ + v·(k·Iₖ₋₁ − zᵏ·exp(az + bz²)).
    fn of_gaussian(&self, lo: &Expr, hi: &Expr, facts: &Facts) -> Option<Expr> {
        let variance = facts.is_negative(&self.quadratic).then(|| Expr::fraction(-1, 2) / &self.quadratic)?;
        let (centre, sd) = (&self.linear * &variance, variance.sqrt());
        let below = |z: Expr| (z / &sd).apply(Function::Phi);
        let mass = match (lo.is_infinite(), hi.is_infinite()) {
            (true, true) => Expr::one(),
            (false, true) => below(&centre - lo),
            (true, false) => below(hi - &centre),
            (false, false) => below(hi - &centre) - below(lo - &centre),
        };
        let first = mass * &sd * (Expr::from(2) * Expr::pi()).sqrt() * (&self.linear * &centre / Expr::from(2)).exp();
        let edge = |z: &Expr, k: i64| {
            if z.is_infinite() {
                Expr::zero()
            } else {
                z.powi(k) * (&self.linear * z + &self.quadratic * z.powi(2)).exp()
            }
        };
        let (_, last) = (0..self.whole_power()?).fold((Expr::zero(), first), |(before, current), k| {
            let next = &centre * &current + &variance * (before * Expr::from(k) - edge(hi, k) + edge(lo, k));
            (current, next)
        });
        Some(last)
    }
}
