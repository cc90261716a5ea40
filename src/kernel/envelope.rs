//! Bounds in which the large coordinates and the noise come apart.

use crate::arith::{Function, Rational};
use crate::expr::{Expr, Facts, Op, Vars};

const MAX_TERMS: usize = 400;

/// Pairs of non-negative factors, the first free of noise and the second of the large coordinates, whose products
/// add up to the bound. Each factor is defined wherever the facts hold.
pub(super) type Envelope = Vec<(Expr, Expr)>;

pub(super) struct Separation<'a> {
    pub facts: &'a Facts,
    /// What holds where the bound is needed. It gives numbers, but never simplifies a factor.
    pub here: &'a Facts,
    pub large: &'a Vars,
    pub noise: &'a Vars,
}

impl Separation<'_> {
    fn is_mixed(&self, expr: &Expr) -> bool {
        expr.free().meets(self.large) && expr.free().meets(self.noise)
    }

    fn magnitude(&self, expr: &Expr) -> Option<Envelope> {
        self.here.range(expr).magnitude().map(|size| vec![(size.into(), Expr::one())])
    }

    /// A bound on |expr|ᵖ for p > 0, wherever `here` holds and `expr` is defined.
    pub fn of(&self, expr: &Expr, p: &Rational) -> Option<Envelope> {
        if !self.is_mixed(expr) {
            let size = self.facts.restrict(&expr.abs().pow(p));
            let factors = if expr.free().meets(self.noise) { (Expr::one(), size) } else { (size, Expr::one()) };
            // Inside an arm it may be undefined where the arm is not taken. A noise alone is only ever integrated.
            let is_defined = expr.irregularities().iter().all(|fault| !self.facts.signs(fault)[2]);
            return is_defined.then(|| vec![factors].into_iter().filter(|_| !expr.is_zero()).collect());
        }
        let bounded = || Some(raised(self.magnitude(expr)?, p));
        match (expr.op(), expr.args()) {
            (Op::Hold | Op::Abs, [inner]) => self.of(inner, p),
            (Op::Sum(..), _) => self.of_sum(&self.parts(expr), p),
            (Op::Product(exponents), bases) => {
                let factor = |(base, power): (&Expr, &Rational)| {
                    let whole = Expr::assemble(Rational::ONE, vec![(base.clone(), power.clone())]);
                    match (self.is_mixed(base), power.is_positive()) {
                        (false, _) => self.of(&whole, p),
                        (true, true) => self.of(base, &(power * p)),
                        (true, false) => Some(raised(self.magnitude(&whole)?, p)),
                    }
                };
                bases
                    .iter()
                    .zip(exponents)
                    .map(factor)
                    .try_fold(vec![(Expr::one(), Expr::one())], |product, next| times(&product, &next?))
            }
            (Op::Apply(Function::Exp), [inner]) => self.of_exponential(&inner.scale(p)),
            (Op::Apply(Function::Log), [inner]) => bounded().or_else(|| self.of_log(inner, p)),
            // softplus(u) ≤ 1 + |u|, and a norm is at most the sum of its entries' sizes.
            (Op::Apply(Function::Softplus), [inner]) => self.of_sum(&[Expr::one(), inner.clone()], p),
            (Op::Norm(_), entries) => bounded().or_else(|| self.of_sum(entries, p)),
            (Op::Max, arms) | (Op::Branch, [_, arms @ ..]) => bounded().or_else(|| {
                let distinct = itertools::Itertools::unique(arms.iter()).map(|arm| self.of(arm, p));
                // Only one arm counts at a time, so equal terms of different arms are needed once.
                let arms = distinct.map(|arm| Some(merged(arm?))).collect::<Option<Vec<_>>>()?;
                Some(itertools::Itertools::unique(arms.concat().into_iter()).collect())
            }),
            _ => bounded(),
        }
    }

    /// The terms free of noise as one part, the other unmixed terms as a second, and each mixed term.
    fn parts(&self, sum: &Expr) -> Vec<Expr> {
        let (noisy, quiet) = sum.split_sum(self.noise);
        let (mixed, pure) = noisy.split_sum(self.large);
        [quiet, pure].into_iter().chain(mixed.summands()).filter(|part| !part.is_zero()).collect()
    }

    /// Lemma: |a₁ + … + aₙ|ᵖ ≤ max(1, nᵖ⁻¹)·Σ|aᵢ|ᵖ.
    fn of_sum(&self, parts: &[Expr], p: &Rational) -> Option<Envelope> {
        let factor = Expr::from(parts.len() as i64).pow(&(p - Rational::ONE).max(Rational::ZERO));
        let bound = |part: &Expr| {
            let (weight, factors) = part.factors();
            let (weight, part) = if self.is_mixed(part) {
                (weight.abs(), Expr::assemble(Rational::ONE, factors))
            } else {
                (Rational::ONE, part.clone())
            };
            times(&[(Expr::from(weight).pow(p) * &factor, Expr::one())], &self.of(&part, p)?)
        };
        Some(merged(parts.iter().map(bound).collect::<Option<Vec<_>>>()?.concat()))
    }

    /// Unmixed terms of the exponent are kept as they are, signs included.
    fn of_exponential(&self, exponent: &Expr) -> Option<Envelope> {
        let (mut quiet, mut noisy) = (Expr::zero(), Expr::zero());
        for part in self.parts(&exponent.expand()) {
            if !self.is_mixed(&part) {
                self.of(&part, &Rational::ONE)?;
                let side = if part.free().meets(self.noise) { &mut noisy } else { &mut quiet };
                *side = &*side + part;
            } else if let Some(ceiling) = self.here.range(&part).upper() {
                quiet = quiet + Expr::from(ceiling);
            } else {
                for (own, theirs) in self.of_sum(&[part], &Rational::ONE)? {
                    let ceiling = |factor: &Expr| {
                        if factor.is_constant() {
                            Some(factor.clone())
                        } else {
                            self.facts.range(factor).upper().map(Expr::from)
                        }
                    };
                    match (ceiling(&own), ceiling(&theirs)) {
                        (Some(ceiling), _) if !theirs.is_constant() => noisy = noisy + ceiling * theirs,
                        (_, ceiling) => quiet = quiet + own * ceiling?,
                    }
                }
            }
        }
        Some(vec![(quiet.exp(), noisy.exp())])
    }

    /// Lemma: for u ≥ m > 0 and u ≤ Σ AᵢBᵢ, |log u| ≤ |log m| + Σ (log(1 + Aᵢ) + log(1 + Bᵢ)).
    fn of_log(&self, inner: &Expr, p: &Rational) -> Option<Envelope> {
        let least = Expr::from(self.here.range(inner).lower().filter(|least| least.is_positive())?);
        let logs = self
            .of(inner, &Rational::ONE)?
            .into_iter()
            .flat_map(|(own, theirs)| [own, theirs])
            .map(|factor| (Expr::one() + factor).log());
        self.of_sum(&self.parts(&(least.log().abs() + logs.sum::<Expr>())), p)
    }
}

/// Raises an envelope of one term to a power.
fn raised(envelope: Envelope, p: &Rational) -> Envelope {
    envelope.into_iter().map(|(own, theirs)| (own.pow(p), theirs.pow(p))).collect()
}

fn times(left: &[(Expr, Expr)], right: &[(Expr, Expr)]) -> Option<Envelope> {
    let pairs = itertools::iproduct!(left, right).map(|((a, p), (b, q))| (a * b, p * q));
    (left.len() * right.len() <= MAX_TERMS).then(|| merged(pairs.collect()))
}

/// Adds up the terms that have the same factor in the noise.
pub(super) fn merged(envelope: Envelope) -> Envelope {
    let mut terms: Envelope = Vec::new();
    for (own, theirs) in envelope {
        let (weight, factors) = theirs.factors();
        let (weight, theirs) = if weight.is_positive() {
            (weight, Expr::assemble(Rational::ONE, factors))
        } else {
            (Rational::ONE, theirs)
        };
        match terms.iter_mut().find(|(_, known)| *known == theirs) {
            Some((sum, _)) => *sum = &*sum + own.scale(&weight),
            None => terms.push((own.scale(&weight), theirs)),
        }
    }
    terms
}
