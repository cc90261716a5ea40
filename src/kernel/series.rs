//! Series at infinity, with exact coefficients.
//!
//! A series is an identity: its terms add up to the expression, remainders included. So nothing rests on the order
//! of the terms, or on a coefficient being bounded. Those only decide whether the series is of use.

use std::cmp::Ordering;

use crate::arith::Rational;
use crate::expr::{Expr, Facts, Var, Vars};

/// Terms by falling order of growth: a positive scale, made of powers of x and log x and an exponential, and its
/// coefficient.
pub(super) type Series = Vec<(Expr, Expr)>;

/// Arithmetic on series of a fixed length.
pub(super) struct Orders<'a> {
    pub facts: &'a Facts,
    pub large: Vars,
    pub length: usize,
}

pub(super) fn value(series: &[(Expr, Expr)]) -> Expr {
    series.iter().map(|(scale, coefficient)| scale * coefficient).sum()
}

/// A power of a scale, all of whose factors are positive.
pub(super) fn scale_to(scale: &Expr, exponent: &Rational) -> Expr {
    Expr::assemble(Rational::ONE, scale.factors().1.into_iter().map(|(base, power)| (base, power * exponent)).collect())
}

pub(super) fn constant(coefficient: Expr) -> Series {
    if coefficient.is_zero() { Vec::new() } else { vec![(Expr::one(), coefficient)] }
}

/// What the order of a scale depends on.
struct Rank {
    exponent: Expr,
    /// The total power of the coordinates, and of their logarithms.
    powers: [Rational; 2],
}

impl Rank {
    fn of(scale: &Expr) -> Self {
        let mut rank = Self { exponent: Expr::zero(), powers: [Rational::ZERO, Rational::ZERO] };
        for (base, power) in scale.factors().1 {
            match base.argument_of(crate::arith::Function::Exp) {
                Some(exponent) => rank.exponent = exponent.clone(),
                None => {
                    let total = &mut rank.powers[usize::from(base.as_variable().is_none())];
                    *total = &*total + power;
                }
            }
        }
        rank
    }
}

impl Orders<'_> {
    /// Whether a scale grows, stays level or decays.
    pub fn trend(&self, scale: &Expr) -> Ordering {
        self.compare(&Rank::of(scale), &Rank::of(&Expr::one()))
    }

    fn compare(&self, left: &Rank, right: &Rank) -> Ordering {
        let by_exponent = (left.exponent != right.exponent).then(|| {
            let terms = (&left.exponent - &right.exponent).summands().into_iter().map(|term| self.split_scale(&term));
            let (_, rate) = self.sorted(terms.collect(), 2).into_iter().next()?;
            Some(if self.facts.signs(&rate)[2] { Ordering::Greater } else { Ordering::Less })
        });
        by_exponent.flatten().unwrap_or_else(|| left.powers.cmp(&right.powers))
    }

    /// The factors of a term that are scales, and the others.
    fn split_scale(&self, term: &Expr) -> (Expr, Expr) {
        let is_scale = |base: &Expr| {
            base.free().meets(&self.large)
                && matches!(base.op(), crate::expr::Op::Variable(_) | crate::expr::Op::Apply(_))
        };
        let (coefficient, factors) = term.factors();
        let (scales, others) = factors.into_iter().partition(|(base, _)| is_scale(base));
        (Expr::assemble(Rational::ONE, scales), Expr::assemble(coefficient, others))
    }

    /// Merges equal scales, and lumps all that comes after the leading ones into the last coefficient.
    fn sorted(&self, terms: Series, length: usize) -> Series {
        let mut groups: Vec<(Expr, Vec<Expr>)> = Vec::new();
        for (scale, coefficient) in terms {
            match groups.iter_mut().find(|(known, _)| *known == scale) {
                Some((_, coefficients)) => coefficients.push(coefficient),
                None => groups.push((scale, vec![coefficient])),
            }
        }
        let sums =
            groups.into_iter().map(|(scale, coefficients)| (scale, coefficients.into_iter().sum::<Expr>().expand()));
        let mut rest: Series = sums.filter(|(_, coefficient)| !coefficient.is_zero()).collect();
        let (mut series, mut ranks) = (Vec::new(), rest.iter().map(|(scale, _)| Rank::of(scale)).collect::<Vec<_>>());
        while !rest.is_empty() {
            let lead = (1..rest.len())
                .fold(0, |lead, next| if self.compare(&ranks[next], &ranks[lead]).is_gt() { next } else { lead });
            if series.len() + 1 == length && rest.len() > 1 {
                let scale = rest[lead].0.clone();
                let lump: Expr = rest.drain(..).map(|(own, coefficient)| (own / &scale).hold() * coefficient).sum();
                series.push((scale, lump.hold()));
            } else {
                series.push(rest.remove(lead));
                ranks.remove(lead);
            }
        }
        series
    }

    pub fn sum(&self, terms: Series) -> Series {
        self.sorted(terms, self.length)
    }

    pub fn product(&self, left: &[(Expr, Expr)], right: &[(Expr, Expr)]) -> Series {
        self.sum(itertools::iproduct!(left, right).map(|((a, p), (b, q))| (a * b, p * q)).collect())
    }

    /// Lemma (Taylor): φ(c + u) = Σ φ⁽ᵏ⁾(c)·uᵏ/k! over k < n, plus φ⁽ⁿ⁾(c + s·u)·uⁿ/n! for some s in (0, 1), if φ is
    /// continuous from c to c + u, and smooth in between.
    pub fn taylor(&self, function: &dyn Fn(&Expr) -> Expr, centre: &Expr, small: &[(Expr, Expr)]) -> Series {
        let Some(var) = Var::placeholders().last().filter(|_| !small.is_empty()) else {
            return constant(function(centre));
        };
        let (mut derivative, step) = (function(&var.into()), value(small));
        let origin = [derivative.at(var, &Expr::pi()), centre.clone(), step.clone(), (self.length as i64).into()];
        let between = centre + Expr::unknown("Lagrange point", &origin, crate::arith::Range::open(0, 1)) * step.hold();
        let (mut power, mut terms) = (constant(Expr::one()), Vec::new());
        for k in 0..=self.length {
            let coefficient =
                if k < self.length { derivative.at(var, centre) } else { derivative.at(var, &between).hold() };
            terms.extend(power.iter().map(|(scale, own)| (scale.clone(), own * &coefficient)));
            derivative = derivative.derivative(var) / Expr::from(k as i64 + 1);
            power = if k < self.length { self.product(&power, small) } else { power };
        }
        self.sum(terms)
    }

    /// Writes a series as its first term times 1 + u, and gives that term and u.
    pub fn relative(&self, series: &[(Expr, Expr)]) -> Option<(Expr, Expr, Series)> {
        let ((scale, lead), rest) = series.split_first()?;
        let is_nonzero = !self.facts.signs(lead)[1];
        is_nonzero.then(|| {
            (
                scale.clone(),
                lead.clone(),
                rest.iter().map(|(own, coefficient)| (own / scale, coefficient / lead)).collect(),
            )
        })
    }

    pub fn power(&self, series: &[(Expr, Expr)], exponent: &Rational) -> Option<Series> {
        if let Some(count) = exponent.to_i64().filter(|count| (1..=32).contains(count)) {
            return Some((1..count).fold(series.to_vec(), |power, _| self.product(&power, series)));
        }
        let (scale, lead, small) = self.relative(series)?;
        // The binomial series needs 1 + u ≥ 0. A root has that wherever it is defined.
        let is_smooth = if exponent.is_whole() {
            self.facts.is_positive(&(Expr::one() + value(&small)))
        } else {
            self.facts.is_positive(&lead)
        };
        let scale = scale_to(&scale, exponent);
        let first = [(scale, self.facts.restrict(&lead.pow(exponent)))];
        is_smooth.then(|| self.product(&first, &self.taylor(&|t| t.pow(exponent), &Expr::one(), &small)))
    }
}
