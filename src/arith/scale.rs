//! Orders of growth in one variable w that tends to infinity.

use super::{Function, Interval, Rational, Real};

/// The least value, at least 1, of each variable that tends to infinity.
pub type Frontier<R> = [Interval<R>];

/// The function wᵃ·(log w)ᵇ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Power {
    pub a: Rational,
    pub b: Rational,
}

/// A positive function: `power` times exp(d(w)·`level`), where d(w) stays in the interval, and `level` grows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scale<R> {
    pub power: Power,
    pub exponent: Option<(Power, Interval<R>)>,
}

impl Power {
    pub const ONE: Self = Self { a: Rational::ZERO, b: Rational::ZERO };

    pub fn at<R: Real>(&self, w: &Interval<R>) -> Interval<R> {
        let plain = w.pow(&self.a);
        if self.b.is_zero() { plain } else { plain.mul(&Function::Log.enclose(w).pow(&self.b)) }
    }

    fn over(&self, other: &Self) -> Self {
        Self { a: &self.a - &other.a, b: &self.b - &other.b }
    }
}

impl<R: Real> From<Power> for Scale<R> {
    fn from(power: Power) -> Self {
        Self { power, exponent: None }
    }
}

impl<R: Real> Scale<R> {
    pub fn is_one(&self) -> bool {
        self.power == Power::ONE && self.exponent.is_none()
    }

    pub fn pow(&self, exponent: &Rational) -> Self {
        Self {
            power: Power { a: &self.power.a * exponent, b: &self.power.b * exponent },
            exponent: self.exponent.as_ref().map(|(level, rate)| (level.clone(), rate.mul(&R::enclose(exponent)))),
        }
    }

    /// Of two exponents, the one of lower level is absorbed into the rate of the other.
    pub fn mul(&self, other: &Self, from: &Interval<R>) -> Self {
        let exponent = match (&self.exponent, &other.exponent) {
            (Some(left), Some(right)) => {
                let (high, low) = if left.0 >= right.0 { (left, right) } else { (right, left) };
                let rate = high.1.add(&low.1.mul(&Self::from(low.0.over(&high.0)).range(from)));
                (!rate.is_zero()).then(|| (high.0.clone(), rate))
            }
            (left, right) => left.clone().or(right.clone()),
        };
        Self { power: Power { a: &self.power.a + &other.power.a, b: &self.power.b + &other.power.b }, exponent }
    }

    /// Drops an exponential that may not decay at all, if it would absorb the other's exponent, and says whether it did.
    /// Lemma: what is dropped lies in [0, 1], as its exponent is not positive.
    pub fn give_way_to(&mut self, other: &Self) -> bool {
        let Some((lower, _)) = &other.exponent else { return false };
        let is_idle = |rate: &Interval<R>| rate.is_non_positive() && !rate.is_negative();
        self.exponent.take_if(|(level, rate)| *level > *lower && is_idle(rate)).is_some()
    }

    pub fn over(&self, other: &Self, from: &Interval<R>) -> Self {
        self.mul(&other.pow(&Rational::from(-1)), from)
    }

    /// Gives (c, s) such that the scale is at most c·(w/W)ˢ for w ≥ W.
    ///
    /// Lemma: in L = log w its logarithm is a·L + b·log L + d·exp(pL)·Lᵏ. For b > 0 the second term is concave, and
    /// for d ≤ 0 so is the third when p ≥ 0 and k is 0 or at least 1: each lies below its tangent at log W. For b < 0
    /// the second term falls.
    fn tangent(&self, from: &Interval<R>) -> Option<(Interval<R>, Interval<R>)> {
        let log = || Some(Function::Log.enclose(from)).filter(Interval::is_positive);
        let (mut value, mut slope) = (self.power.at(from), R::enclose(&self.power.a));
        if !self.power.b.is_zero() {
            slope = slope.add(&R::enclose(&self.power.b).max(&Interval::zero()).div(&log()?));
        }
        if let Some((level, rate)) = &self.exponent {
            let is_linear = level.a.is_zero() && level.b.is_one();
            if !rate.hi().is_finite() || !is_linear && !rate.is_non_positive() {
                return None;
            }
            let term = Interval::point(rate.hi().clone()).mul(&level.at(from));
            let mut steepness = R::enclose(&level.a);
            if !level.b.is_zero() {
                // For other k the level is at least its value at W times (w/W)^(p + min(k, 0)/log W).
                let k = if level.b >= Rational::ONE { level.b.clone() } else { level.b.clone().min(Rational::ZERO) };
                steepness = Some(steepness.add(&R::enclose(&k).div(&log()?))).filter(Interval::is_non_negative)?;
            }
            (value, slope) = (value.mul(&Function::Exp.enclose(&term)), slope.add(&term.mul(&steepness)));
        }
        Some((value, slope))
    }

    /// An upper bound for w ≥ W.
    pub fn ceiling(&self, from: &Interval<R>) -> Option<R> {
        self.tangent(from).filter(|(_, slope)| slope.is_non_positive()).map(|(value, _)| value.hi().clone())
    }

    pub fn range(&self, from: &Interval<R>) -> Interval<R> {
        if self.is_one() {
            return Interval::one();
        }
        let up_to = |scale: &Self| Interval::new(R::zero(), scale.ceiling(from).unwrap_or(R::exact(f64::INFINITY)));
        up_to(self).meet(&up_to(&self.pow(&Rational::from(-1))).recip())
    }

    /// A scale meant to be at least as large as both. Nothing rests on that, as the ratios to it are enclosed.
    pub fn cover(&self, other: &Self) -> Self {
        let positive = |scale: &Self| scale.exponent.clone().filter(|(_, rate)| !rate.is_non_positive());
        let exponent = match (&self.exponent, &other.exponent) {
            (Some(left), Some(right)) if left.0 == right.0 => Some((left.0.clone(), left.1.hull(&right.1))),
            _ => positive(self).into_iter().chain(positive(other)).max_by(|left, right| left.0.cmp(&right.0)),
        };
        let exponent = exponent.map(|(level, rate)| (level, Interval::point(rate.hi().clone())));
        Self { power: self.power.clone().max(other.power.clone()), exponent }
    }

    /// The integral over w ≥ W, or `None` unless it is shown finite. Lemma: ∫ (w/W)ˢ dw = W/(−s − 1) for s < −1.
    pub fn integral(&self, from: &Interval<R>) -> Option<Interval<R>> {
        let (value, slope) = self.tangent(from)?;
        let decay = Some(slope.neg().sub(&Interval::one())).filter(Interval::is_positive)?;
        let bound = value.mul(from).div(&decay);
        let is_pure_power = self.exponent.is_none() && self.power.b.is_zero();
        Some(if is_pure_power { bound } else { bound.hull(&Interval::zero()) })
    }

    /// Is the integral to infinity certainly infinite? It is if the scale is eventually at least a multiple of 1/w.
    pub fn diverges(&self) -> bool {
        match &self.exponent {
            Some((level, rate)) => rate.is_positive() && *level > Power { a: Rational::ZERO, b: Rational::ONE },
            None => self.power >= Power { a: Rational::from(-1), b: Rational::ZERO },
        }
    }
}
