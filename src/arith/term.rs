//! An interval times an order of growth in each large variable.

use super::scale::{Power, Scale};
use super::{Frontier, Function, Interval, Rational, Real};

/// Encloses a function of variables beyond a `Frontier`: at each point where it is defined, it is a member of
/// `coefficient` times the product of the scales. A missing scale is 1.
#[derive(Clone, Debug)]
pub(super) struct Term<R> {
    coefficient: Interval<R>,
    scales: Vec<Scale<R>>,
}

impl<R: Real> From<Interval<R>> for Term<R> {
    fn from(coefficient: Interval<R>) -> Self {
        Self { coefficient, scales: Vec::new() }
    }
}

impl<R: Real> Term<R> {
    /// The large variable with this place in the frontier.
    pub fn variable(index: usize) -> Self {
        Self::single(index, Power { a: Rational::ONE, b: Rational::ZERO }.into())
    }

    fn single(index: usize, scale: Scale<R>) -> Self {
        let mut scales = vec![Power::ONE.into(); index];
        scales.push(scale);
        Self { coefficient: Interval::one(), scales }
    }

    /// Has the sign of the function.
    pub fn coefficient(&self) -> &Interval<R> {
        &self.coefficient
    }

    /// Is the function bounded for each value of the large variables, so that any mean of it is finite?
    pub fn is_finite(&self) -> bool {
        let mut exponents = self.scales.iter().filter_map(|scale| scale.exponent.as_ref());
        self.coefficient.is_bounded() && exponents.all(|(_, rate)| rate.hi().is_finite())
    }

    fn with(&self, coefficient: Interval<R>) -> Self {
        Self { coefficient, scales: self.scales.clone() }
    }

    fn scale_of(&self, index: usize) -> Scale<R> {
        self.scales.get(index).cloned().unwrap_or(Power::ONE.into())
    }

    fn moving(&self) -> impl Iterator<Item = (usize, &Scale<R>)> {
        self.scales.iter().enumerate().filter(|(_, scale)| !scale.is_one())
    }

    pub fn range(&self, frontier: &Frontier<R>) -> Interval<R> {
        self.moving().fold(self.coefficient.clone(), |range, (index, scale)| range.mul(&scale.range(&frontier[index])))
    }

    pub fn at_frontier(&self, frontier: &Frontier<R>) -> Interval<R> {
        self.moving()
            .fold(self.coefficient.clone(), |value, (index, scale)| value.mul(&scale.power.at(&frontier[index])))
    }

    pub fn scale(&self, factor: &Interval<R>) -> Self {
        self.with(self.coefficient.mul(factor))
    }

    pub fn abs(&self) -> Self {
        self.with(self.coefficient.abs())
    }

    pub fn mul(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        let count = self.scales.len().max(other.scales.len());
        let mut coefficient = self.coefficient.mul(&other.coefficient);
        let scales = (0..count).map(|index| {
            let (mut own, mut theirs) = (self.scale_of(index), other.scale_of(index));
            if own.give_way_to(&theirs) || theirs.give_way_to(&own) {
                coefficient = coefficient.mul(&Interval::between(0.0, 1.0));
            }
            own.mul(&theirs, &frontier[index])
        });
        Self { scales: scales.collect(), coefficient }
    }

    /// Writes both over common scales, and joins the two coefficients by a positively homogeneous operation.
    fn join(
        &self,
        other: &Self,
        frontier: &Frontier<R>,
        operation: fn(&Interval<R>, &Interval<R>) -> Interval<R>,
    ) -> Self {
        if self.coefficient.is_zero() || other.coefficient.is_zero() {
            let owner = if self.coefficient.is_zero() { other } else { self };
            return owner.with(operation(&self.coefficient, &other.coefficient));
        }
        let (mut left, mut right) = (self.coefficient.clone(), other.coefficient.clone());
        let mut scales = Vec::new();
        for (index, from) in frontier.iter().enumerate().take(self.scales.len().max(other.scales.len())) {
            let (own, theirs) = (self.scale_of(index), other.scale_of(index));
            let ratio = theirs.over(&own, from).range(from);
            scales.push(if ratio.is_bounded() {
                right = right.mul(&ratio);
                own
            } else if ratio.is_positive() {
                left = left.div(&ratio);
                theirs
            } else {
                let cover = own.cover(&theirs);
                left = left.mul(&own.over(&cover, from).range(from));
                right = right.mul(&theirs.over(&cover, from).range(from));
                cover
            });
        }
        Self { coefficient: operation(&left, &right), scales }
    }

    pub fn add(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        self.join(other, frontier, Interval::add)
    }

    /// Encloses a function that equals one of the two at each point.
    pub fn either(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        self.join(other, frontier, Interval::hull)
    }

    pub fn max(&self, other: &Self, frontier: &Frontier<R>) -> Self {
        self.join(other, frontier, Interval::max)
    }

    pub fn pow(&self, exponent: &Rational) -> Self {
        Self {
            coefficient: self.coefficient.pow(exponent),
            scales: self.scales.iter().map(|scale| scale.pow(exponent)).collect(),
        }
    }

    /// Cuts the coefficient down to what is known of the function's sign.
    pub fn with_sign_of(&self, range: &Interval<R>) -> Self {
        let side = |is_excluded: bool, end: f64| if is_excluded { 0.0 } else { end };
        let signs = Interval::between(
            side(range.is_non_negative(), f64::NEG_INFINITY),
            side(range.is_non_positive(), f64::INFINITY),
        );
        self.with(self.coefficient.meet(&signs))
    }

    /// The function's order of growth, where that says more than its range. `range` encloses the argument.
    pub fn apply(&self, function: Function, range: &Interval<R>, frontier: &Frontier<R>) -> Option<Self> {
        let falls_without_bound = range.is_non_positive() && !range.is_bounded();
        Some(match function {
            Function::Exp if !range.is_bounded() => self.exp(frontier)?,
            Function::Log if self.coefficient.is_non_negative() => self.log(frontier)?,
            // sigmoid(u) = exp(u)·sigmoid(−u), and for u ≤ 0, softplus(u)/exp(u) lies in [log 2, 1].
            Function::Sigmoid if falls_without_bound => self.exp(frontier)?.scale(&function.enclose(&range.neg())),
            Function::Softplus if falls_without_bound => self.exp(frontier)?.scale(&Interval::between(0.69, 1.0)),
            // softplus(u) − max(u, 0) = softplus(−|u|).
            Function::Softplus if !range.is_bounded() => {
                self.max(&Interval::zero().into(), frontier).add(&function.enclose(&range.abs().neg()).into(), frontier)
            }
            // For u ≤ 0, Φ(u) ≤ exp(−u²/2)/2.
            Function::Phi if falls_without_bound => {
                let exponent = self.pow(&Rational::from(2)).scale(&Interval::between(-0.5, -0.5));
                exponent.exp(frontier)?.scale(&Interval::between(0.0, 0.5))
            }
            // By the mean value theorem, as these vanish at 0.
            Function::Sin | Function::Atan if range.is_bounded() && self.moving().next().is_some() => {
                let reach = range.hull(&Interval::zero());
                self.scale(&match function {
                    Function::Sin => Function::Cos.enclose(&reach),
                    _ => Interval::one().add(&reach.square()).recip(),
                })
            }
            _ => return None,
        })
    }

    /// Lemma: a product of n levels Mᵢ, each at least mᵢ, lies between the mean of Mᵢ·∏ⱼ≠ᵢ mⱼ and the mean of Mᵢⁿ.
    fn exp(&self, frontier: &Frontier<R>) -> Option<Self> {
        let mut rate = self.coefficient.clone();
        let mut levels = Vec::new();
        for (index, scale) in self.moving() {
            let range = scale.range(&frontier[index]);
            match scale.exponent {
                None if scale.power > Power::ONE => levels.push((index, scale, range)),
                _ => rate = rate.mul(&range),
            }
        }
        let count = Rational::from(levels.len() as i64);
        let mut result = Self::from(Interval::one());
        if levels.len() > 1 {
            // An exponent that may be 0 leaves no order of growth to speak of.
            if rate.is_non_positive() && !rate.is_negative() {
                return None;
            }
            result = Interval::between(0.0, 1.0).into();
            rate = Interval::point(rate.hi().clone()).div(&R::enclose(&count));
        }
        for (index, scale, _) in &levels {
            let exponent = if rate.is_non_positive() {
                let others = levels.iter().filter(|other| other.0 != *index);
                (scale.power.clone(), others.fold(rate.clone(), |rate, other| rate.mul(&other.2)))
            } else {
                (scale.pow(&count).power, rate.clone())
            };
            result = result.mul(&Self::single(*index, Scale { power: Power::ONE, exponent: Some(exponent) }), frontier);
        }
        (!levels.is_empty() && rate.hi().is_finite()).then_some(result)
    }

    /// Lemma: log L lies between min(log L₀, 0) and √L for L ≥ L₀ > 0.
    fn log(&self, frontier: &Frontier<R>) -> Option<Self> {
        let mut sum = Self::from(Function::Log.enclose(&self.coefficient));
        let log_power = |index, b| Self::single(index, Power { a: Rational::ZERO, b }.into());
        for (index, scale) in self.moving() {
            let log = Some(Function::Log.enclose(&frontier[index])).filter(Interval::is_positive)?;
            sum = sum.add(&log_power(index, Rational::ONE).scale(&R::enclose(&scale.power.a)), frontier);
            if !scale.power.b.is_zero() {
                let least = Function::Log.enclose(&log).hull(&Interval::zero());
                let log_log = log_power(index, Rational::new(1, 2)).either(&least.into(), frontier);
                sum = sum.add(&log_log.scale(&R::enclose(&scale.power.b)), frontier);
            }
            if let Some((level, rate)) = &scale.exponent {
                sum = sum.add(&Self::single(index, level.clone().into()).scale(rate), frontier);
            }
        }
        Some(sum)
    }

    /// The integral over the last variable of the frontier, or the whole line unless it is shown finite.
    pub fn integral(&self, frontier: &Frontier<R>) -> Self {
        let last = frontier.len() - 1;
        let coefficient = match self.scale_of(last).integral(&frontier[last]) {
            _ if self.coefficient.is_zero() => Interval::zero(),
            Some(integral) => self.coefficient.mul(&integral),
            None => Interval::entire(),
        };
        Self { coefficient, scales: self.scales.iter().take(last).cloned().collect() }
    }

    /// Is the integral over the last variable of the frontier certainly infinite?
    pub fn diverges(&self, frontier: &Frontier<R>) -> bool {
        (self.coefficient.is_positive() || self.coefficient.is_negative())
            && self.scale_of(frontier.len() - 1).diverges()
    }
}
