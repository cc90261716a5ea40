//! Sums, products and powers in normal form: flat, sorted, with like parts merged and radicals reduced.

use std::ops::Neg;

use super::{Expr, Op};
use crate::arith::{Function, Rational, operator};

type Weighted = Vec<(Expr, Rational)>;

/// Sorts, adds up the weights of equal parts, and drops those that come to 0.
fn merged(mut parts: Weighted) -> Weighted {
    parts.sort_by_key(|(part, _)| part.rank());
    parts.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 = &kept.1 + &next.1;
        }
        is_same
    });
    parts.retain(|(_, weight)| !weight.is_zero());
    parts
}

impl Expr {
    /// The constant term, and the other terms with their coefficients.
    pub fn terms(&self) -> (Rational, Weighted) {
        match self.op() {
            Op::Number(value) => (value.clone(), Vec::new()),
            Op::Sum(constant, weights) => {
                (constant.clone(), self.args().iter().cloned().zip(weights.iter().cloned()).collect())
            }
            _ => (Rational::ZERO, vec![(self.clone(), Rational::ONE)]),
        }
    }

    /// The expressions that add up to this one.
    pub fn summands(&self) -> Vec<Self> {
        let (constant, terms) = self.terms();
        let constant = (!constant.is_zero()).then(|| constant.into());
        constant.into_iter().chain(terms.iter().map(|(term, weight)| term.scale(weight))).collect()
    }

    /// The coefficient, and the other factors with their exponents.
    pub fn factors(&self) -> (Rational, Weighted) {
        match self.op() {
            Op::Number(value) => (value.clone(), Vec::new()),
            Op::Sum(constant, weights) if constant.is_zero() && weights.len() == 1 => {
                (weights[0].clone(), self.args()[0].factors().1)
            }
            Op::Product(exponents) => {
                (Rational::ONE, self.args().iter().cloned().zip(exponents.iter().cloned()).collect())
            }
            _ => (Rational::ONE, vec![(self.clone(), Rational::ONE)]),
        }
    }

    /// The sum of multiples of expressions.
    pub fn combination(mut constant: Rational, parts: impl IntoIterator<Item = (Self, Rational)>) -> Self {
        let mut terms = Vec::new();
        for (part, weight) in parts {
            match part.op() {
                Op::Undefined => return part,
                Op::Number(value) => constant = constant + value * weight,
                Op::Sum(own, weights) => {
                    constant = constant + own * &weight;
                    terms.extend(part.args().iter().cloned().zip(weights.iter().map(|own| own * &weight)));
                }
                _ => terms.push((part, weight)),
            }
        }
        let (mut args, weights): (Vec<_>, Vec<_>) = merged(terms).into_iter().unzip();
        match weights.as_slice() {
            [] => constant.into(),
            [weight] if weight.is_one() && constant.is_zero() => args.remove(0),
            _ => Self::raw(Op::Sum(constant, weights), args),
        }
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        if factor.is_one() { self.clone() } else { Self::combination(Rational::ZERO, [(self.clone(), factor.clone())]) }
    }

    /// The product of factors as `factors` gives them. Where a power is defined, exponents of one base add.
    pub fn assemble(mut coefficient: Rational, factors: Weighted) -> Self {
        if factors.iter().any(|(base, _)| base.is_undefined()) {
            return Self::undefined();
        }
        // A whole power of a sum joins a root of a multiple of that sum, or else has its first coefficient taken out.
        let is_sum =
            |base: &Self| matches!(base.op(), Op::Sum(constant, weights) if weights.len() > 1 || !constant.is_zero());
        let monic = |sum: &Self| sum.scale(&(Rational::ONE / sum.leading_coefficient()));
        let mut factors = merged(factors);
        let is_lone = matches!(factors.as_slice(), [(_, power)] if power.is_one());
        if !is_lone && factors.iter().any(|(base, power)| is_sum(base) && power.is_whole()) {
            let roots: Vec<_> = factors
                .iter()
                .filter(|(base, power)| is_sum(base) && !power.is_whole())
                .map(|(root, _)| root.clone())
                .collect();
            for (base, power) in factors.iter_mut().filter(|(base, _)| is_sum(base)) {
                let Some(count) = power.to_i64().filter(|count| count.abs() <= 64) else { continue };
                let own = monic(base);
                let standard = roots.iter().find(|root| monic(root) == own).cloned().unwrap_or(own);
                if let Some(factor) = (base.leading_coefficient() / standard.leading_coefficient()).pow(count) {
                    (coefficient, *base) = (coefficient * factor, standard);
                }
            }
            factors = merged(factors);
        }
        // Likewise a whole power of b joins a root of −b.
        let is_negated = |base: &Self| matches!(base.op(), Op::Sum(..)) && !is_sum(base);
        let roots: Vec<_> = factors
            .iter()
            .filter(|(base, power)| is_negated(base) && !power.is_whole())
            .map(|(root, _)| root.clone())
            .collect();
        for root in roots {
            if let Some((base, power)) = factors.iter_mut().find(|(base, power)| *base == -&root && power.is_whole()) {
                coefficient = if power.is_even() { coefficient } else { -coefficient };
                *base = root;
                factors = merged(factors);
            }
        }
        let exponentials = factors.iter().filter(|(base, _)| *base.op() == Op::Apply(Function::Exp)).count();
        let (mut kept, mut reworked, mut exponent) = (Vec::new(), Vec::new(), Vec::new());
        for (base, power) in factors {
            match base.op() {
                Op::Number(value) if let Some(whole) = power.floor().to_i64().and_then(|whole| value.pow(whole)) => {
                    coefficient = coefficient * whole;
                    kept.extend((!power.is_whole()).then(|| (base.clone(), &power - power.floor())));
                }
                Op::Apply(Function::Exp) if exponentials > 1 || !power.is_one() => {
                    exponent.push((base.args()[0].clone(), power))
                }
                Op::Abs if power.is_even() => reworked.push(base.args()[0].pow(&power)),
                Op::Sum(constant, weights) if constant.is_zero() && weights.len() == 1 && power.is_whole() => {
                    reworked.push(base.pow(&power))
                }
                Op::Product(_) if power.is_whole() => reworked.push(base.pow(&power)),
                _ => kept.push((base, power)),
            }
        }
        reworked.extend((!exponent.is_empty()).then(|| Self::combination(Rational::ZERO, exponent).exp()));
        let (mut args, exponents): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
        let product = match exponents.as_slice() {
            [] => Self::one(),
            [power] if power.is_one() => args.remove(0),
            _ => Self::raw(Op::Product(exponents), args),
        };
        if reworked.is_empty() {
            product.scale(&coefficient)
        } else {
            reworked.into_iter().chain([product, coefficient.into()]).product()
        }
    }

    /// A power. A negative base needs a whole exponent, and `x^0` is 1.
    pub fn pow(&self, exponent: &Rational) -> Self {
        if exponent.is_one() || self.is_undefined() {
            return self.clone();
        }
        if exponent.is_zero() || self.is_one() {
            return Self::one();
        }
        let (coefficient, factors) = self.factors();
        if coefficient.is_zero() {
            return if exponent.is_positive() { Self::zero() } else { Self::undefined() };
        }
        let raised =
            |factors: Weighted| factors.into_iter().map(|(base, power)| (base, power * exponent)).collect::<Weighted>();
        let size = match exponent.to_i64().and_then(|whole| coefficient.abs().pow(whole)) {
            Some(size) => size.into(),
            None => {
                let primes = coefficient.abs().factors().into_iter().map(|(base, count)| (base.into(), count.into()));
                Self::assemble(Rational::ONE, raised(primes.collect()))
            }
        };
        if exponent.is_whole() {
            let sign = if coefficient.is_negative() && !exponent.is_even() { -1 } else { 1 };
            return Self::assemble(sign.into(), raised(factors)) * size;
        }
        // A root of a product is the product of the roots of absolute values. A lone factor of unknown sign, among
        // positive ones, has the sign that makes the root defined.
        let (doubtful, positive): (Weighted, Weighted) =
            factors.into_iter().partition(|(base, _)| !base.is_evidently_positive());
        let rest = match doubtful.as_slice() {
            [] if coefficient.is_negative() => return Self::undefined(),
            [(base, power)] if power.is_whole() && !power.is_even() => {
                let base = if coefficient.is_negative() { -base } else { base.clone() };
                Self::assemble(Rational::ONE, vec![(base, power * exponent)])
            }
            _ => {
                let root =
                    |(base, power): &(Self, Rational)| match power.is_whole() && !base.is_evidently_non_negative() {
                        true => base.abs().pow(&(power * exponent)),
                        false => Self::assemble(Rational::ONE, vec![(base.clone(), power * exponent)]),
                    };
                doubtful.iter().map(root).product()
            }
        };
        [size, rest, Self::assemble(Rational::ONE, raised(positive))].into_iter().product()
    }

    pub fn powi(&self, exponent: i64) -> Self {
        self.pow(&exponent.into())
    }

    /// A power with any exponent. Unless that is a fraction, the base must be positive.
    pub fn power(&self, exponent: &Self) -> Self {
        exponent.as_number().map_or_else(|| (exponent * self.log()).exp(), |exponent| self.pow(exponent))
    }

    pub fn sqrt(&self) -> Self {
        self.pow(&Rational::new(1, 2))
    }

    pub fn recip(&self) -> Self {
        self.powi(-1)
    }

    fn plus(&self, other: &Self) -> Self {
        [self.clone(), other.clone()].into_iter().sum()
    }

    fn minus(&self, other: &Self) -> Self {
        Self::combination(Rational::ZERO, [(self.clone(), Rational::ONE), (other.clone(), Rational::from(-1))])
    }

    fn times(&self, other: &Self) -> Self {
        match (self.as_number(), other.as_number()) {
            (Some(factor), _) => other.scale(factor),
            (_, Some(factor)) => self.scale(factor),
            _ => [self.clone(), other.clone()].into_iter().product(),
        }
    }

    fn over(&self, other: &Self) -> Self {
        self * other.recip()
    }
}

operator!(Expr, Add, add, plus);
operator!(Expr, Sub, sub, minus);
operator!(Expr, Mul, mul, times);
operator!(Expr, Div, div, over);

impl Neg for &Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        self.scale(&Rational::from(-1))
    }
}

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

impl std::iter::Sum for Expr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self::combination(Rational::ZERO, terms.map(|term| (term, Rational::ONE)))
    }
}

impl std::iter::Product for Expr {
    fn product<I: Iterator<Item = Self>>(parts: I) -> Self {
        let (mut coefficient, mut factors) = (Rational::ONE, Vec::new());
        for (own, more) in parts.map(|part| part.factors()) {
            coefficient = coefficient * own;
            factors.extend(more);
        }
        Self::assemble(coefficient, factors)
    }
}
