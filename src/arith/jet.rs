//! The Taylor series of each function of one argument, with a bound on its remainder.

use smallvec::SmallVec;

use super::ball::Ball;
use super::{Basis, Function, Interval, Rational, Real};

/// A coefficient of a series, from those before it and its index.
type Recurrence<'a, R> = &'a dyn Fn(&[Ball<R>], usize) -> Ball<R>;

type Terms<R> = SmallVec<[Ball<R>; Basis::MAX_ORDER + 1]>;

/// A function that has a series.
#[derive(Clone, Copy)]
pub(super) enum Smooth<'a> {
    Apply(Function),
    Power(&'a Rational),
}

/// Wherever x = `centre` + s/`scale` is in `argument`, a series is wanted in s, up to sⁿ for n = `order` ≥ 1.
pub(super) struct Site<'a, R> {
    pub centre: &'a R,
    pub scale: &'a R,
    pub argument: &'a Interval<R>,
    pub order: usize,
}

/// The function is within `remainder` of Σ termsₖ·sᵏ. A remainder that is not finite says nothing.
pub(super) struct Jet<R> {
    pub terms: Terms<R>,
    pub remainder: R,
}

impl Smooth<'_> {
    pub fn enclose<R: Real>(self, x: &Interval<R>) -> Interval<R> {
        match self {
            Self::Apply(function) => function.enclose(x),
            Self::Power(exponent) => x.pow(exponent),
        }
    }

    /// The image of the argument, and the series if the function is smooth from there to the centre.
    pub fn expand<R: Real>(self, site: &Site<R>) -> (Interval<R>, Option<Jet<R>>) {
        let centre = Interval::point(site.centre.clone());
        let reach = site.argument.hull(&centre);
        let is_smooth = match self {
            Self::Apply(Function::Gamma) => false,
            Self::Apply(Function::Log) => reach.is_positive(),
            Self::Apply(_) => true,
            Self::Power(exponent) => reach.is_positive() || reach.is_negative() && exponent.is_whole(),
        };
        if !is_smooth || !reach.is_bounded() {
            return (self.enclose(site.argument), None);
        }
        let unit = Ball::from(&Interval::point(site.scale.clone()).recip());
        let terms = self.terms(&centre, &unit, site.order);
        if let Self::Apply(function) = self
            && let Some(remainder) = remainder(function, &reach, &centre, site.order)
        {
            return (function.enclose(site.argument), Some(Jet { terms, remainder: remainder.magnitude() }));
        }
        // Lemma: each derivative of exp, log or a power keeps its sign here. So the function is monotone, and its
        // remainder grows in size with the distance from the centre: both are largest at an end.
        let [(low, low_miss), (high, high_miss)] = [site.argument.lo(), site.argument.hi()].map(|end| {
            let value = self.enclose(&Interval::point(end.clone()));
            let s = Ball::exact(end.clone()).add(&Ball::exact(site.centre.neg())).mul(&Ball::exact(site.scale.clone()));
            let sum = terms.iter().rev().fold(Ball::exact(R::zero()), |sum, term| sum.mul_add(&s, term));
            let miss = Ball::from(&value).add(&sum.neg()).magnitude();
            (value, miss)
        });
        let is_finite = low_miss.is_finite() && high_miss.is_finite();
        (low.hull(&high), is_finite.then(|| Jet { terms, remainder: low_miss.larger(&high_miss) }))
    }

    /// φ⁽ᵏ⁾(c)·unitᵏ/k!, each from the differential equation that is named.
    fn terms<R: Real>(self, c: &Interval<R>, unit: &Ball<R>, order: usize) -> Terms<R> {
        let value = Ball::from(&self.enclose(c));
        let series = |first: Ball<R>, next: Recurrence<R>| {
            let mut terms = Terms::new();
            terms.push(first);
            (1..=order).for_each(|k| terms.push(next(&terms, k)));
            terms
        };
        let antiderivative = |slope: Terms<R>| series(value.clone(), &|_, k| slope[k - 1].mul(&unit.over(k)));
        // The sum c·yₖ₋₁ + yₖ₋₂ of a recurrence, in the scaled variable.
        let pair = |y: &[Ball<R>], k: usize, c: &Ball<R>| match k {
            1 => y[0].mul(c).mul(unit),
            _ => y[k - 1].mul_add(c, &y[k - 2].mul(unit)).mul(unit),
        };
        match self {
            // x·y′ = p·y.
            Self::Power(exponent) => {
                let (p, ratio) = (Ball::from(&R::enclose(exponent)), unit.mul(&Ball::from(&c.recip())));
                series(value, &|y, k| y[k - 1].mul(&p.add(&Ball::exact(R::exact(1.0 - k as f64))).mul(&ratio).over(k)))
            }
            // y′ = y.
            Self::Apply(Function::Exp) => series(value, &|y, k| y[k - 1].mul(&unit.over(k))),
            // y′ = 1/x.
            Self::Apply(Function::Log) => {
                let inverse = Ball::from(&c.recip());
                let ratio = unit.mul(&inverse).neg();
                antiderivative(series(inverse, &|y, k| y[k - 1].mul(&ratio)))
            }
            // y″ = −y.
            Self::Apply(wave @ (Function::Sin | Function::Cos)) => {
                let slope =
                    if wave == Function::Sin { Function::Cos.enclose(c) } else { Function::Sin.enclose(c).neg() };
                let square = unit.mul(unit).neg();
                series(value, &|y, k| match k {
                    1 => Ball::from(&slope).mul(unit),
                    _ => y[k - 2].mul(&square.over(k * (k - 1))),
                })
            }
            // (1 + x²)·y′ = 1.
            Self::Apply(Function::Atan) => {
                let (slope, twice) = (Ball::from(&Interval::one().add(&c.square()).recip()), Ball::from(&c.add(c)));
                antiderivative(series(slope.clone(), &|y, k| pair(y, k, &twice).mul(&slope).neg()))
            }
            // y′ = y·(1 − y), where 1 − y = sigmoid(−x).
            Self::Apply(Function::Sigmoid) => {
                let complement = Ball::from(&Function::Sigmoid.enclose(&c.neg()));
                let gap = complement.add(&value.neg());
                series(value, &|y, k| {
                    let first = if k == 1 { y[0].mul(&complement) } else { y[k - 1].mul(&gap) };
                    let square = (1..k - 1).fold(Ball::exact(R::zero()), |sum, i| y[i].mul_add(&y[k - 1 - i], &sum));
                    first.add(&square.neg()).mul(&unit.over(k))
                })
            }
            // y′ = sigmoid(x).
            Self::Apply(Function::Softplus) => antiderivative(Self::Apply(Function::Sigmoid).terms(c, unit, order - 1)),
            // y″ = −x·y′.
            Self::Apply(Function::Phi) => {
                let density = bell(c, 0.5).mul(&R::pi().add(&R::pi()).sqrt().recip());
                antiderivative(series(Ball::from(&density), &|y, k| pair(y, k, &Ball::from(c)).over(k).neg()))
            }
            Self::Apply(Function::Gamma) => series(value, &|_, _| Ball::from(&Interval::entire())),
        }
    }
}

/// exp(−rate·x²).
fn bell<R: Real>(x: &Interval<R>, rate: f64) -> Interval<R> {
    Function::Exp.enclose(&x.square().mul(&Interval::between(-rate, -rate)))
}

/// Holds a bound on the remainder after the term of degree n, for x in `reach` and r = max |x − c|. Let m = n + 1, and
/// d be the distance from `reach` to 0. All but the bound by poles are Lagrange's: rᵐ·max |φ⁽ᵐ⁾|/m!.
fn remainder<R: Real>(function: Function, reach: &Interval<R>, c: &Interval<R>, n: usize) -> Option<Interval<R>> {
    let number = |value: f64| Interval::<R>::between(value, value);
    // 17! is below 2⁵³, so each factorial is exact.
    let (m, factorial) = (n as u64 + 1, |k: usize| number((2..=k).map(|factor| factor as f64).product()));
    let r = || Interval::point(reach.sub(c).magnitude());
    let d = || Interval::point(reach.abs().lo().clone());
    let plain = || r().powi(m).div(&factorial(n + 1));
    let least = |a: Interval<R>, b: Interval<R>| Interval::new(R::zero(), a.magnitude().smaller(&b.magnitude()));
    Some(match function {
        Function::Exp | Function::Log | Function::Gamma => return None,
        Function::Sin | Function::Cos => plain(),
        // Lemma: with ρ = |x − i| and sin θ = 1/ρ, the m-th coefficient is ±sin(mθ)/(m·ρᵐ), and |sin mθ| ≤ m·sin θ.
        Function::Atan => {
            let inverse = Interval::one().add(&d().square()).sqrt().recip();
            r().mul(&inverse).powi(m).mul(&least(number(m as f64).recip(), inverse))
        }
        // Lemma: sigmoid is 1/2 + Σ 1/(x − p) over the poles p = (2j + 1)·πi, and Σ 1/|p|² = 1/4. After degree k, a
        // pole leaves rᵏ⁺¹/(|c − p|ᵏ⁺¹·|x − p|). Softplus is the integral, so there k = n − 1.
        // Far from 0, sigmoid is ±Σ (−q)ʲ plus a constant, with q = exp(−|x|), and Σ jᵐ·qʲ ≤ 2q once 2ᵐ⁺¹·q ≤ 1.
        Function::Sigmoid | Function::Softplus => {
            let ratio = r().div(&c.square().add(&R::pi().square()).sqrt());
            let by_poles = match function {
                Function::Sigmoid => ratio.powi(m - 1).mul(&r()).mul(&number(0.25)),
                _ => ratio.powi(m - 2).mul(&r().square()).div(&number(4.0 * m as f64)),
            };
            if *d().lo() < R::exact(0.7 * (m + 1) as f64) {
                return Some(by_poles);
            }
            least(by_poles, Function::Exp.enclose(&d().neg()).mul(&number(2.0)).mul(&plain()))
        }
        // Lemma: |Φ⁽ᵐ⁾| ≤ 0.4·|Heₙ|·exp(−x²/2). By Cramér's inequality |Heₙ| ≤ 1.09·√n!·exp(x²/4). And as
        // Heₙ = E(x + iZ)ⁿ for a normal Z, with E|Z|ⁿ ≤ √nⁿ, Minkowski's inequality gives |Heₙ| ≤ √(x² + n)ⁿ.
        Function::Phi => {
            let half = bell(&d(), 0.25);
            let far = reach.square().add(&number(n as f64)).sqrt().powi(m - 1).mul(&half);
            least(factorial(n).sqrt().mul(&number(1.09)), far).mul(&half).mul(&number(0.4)).mul(&plain())
        }
    })
}
