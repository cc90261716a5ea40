//! The smooth functions of one argument: their ranges and Taylor coefficients.

use smallvec::{SmallVec, smallvec};

use super::real::Primitive;
use super::{Interval, Rational, Real};

/// Enclosures of φ⁽ᵏ⁾(x)/k! for k = 0, 1, …, valid for every x in an interval.
pub type Jet<R> = SmallVec<[Interval<R>; 12]>;

/// A function that is smooth on its domain, which is the positive numbers for `Log` and `Gamma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Exp,
    Log,
    Sin,
    Cos,
    Atan,
    Sigmoid,
    Softplus,
    Phi,
    /// Only for the constants of laws, so it has no derivatives here.
    Gamma,
}

impl Function {
    pub fn is_increasing(self) -> bool {
        !matches!(self, Self::Sin | Self::Cos | Self::Gamma)
    }

    /// The image of an interval.
    pub fn enclose<R: Real>(self, x: &Interval<R>) -> Interval<R> {
        let within = |value: Interval<R>, lo, hi| value.meet(&Interval::between(lo, hi));
        match self {
            Self::Exp => within(x.rising(Primitive::Exp), 0.0, f64::INFINITY),
            Self::Log => match x.non_negative_part() {
                Some(x) if !x.is_zero() => x.rising(Primitive::Log),
                _ => Interval::entire(),
            },
            Self::Sin => wave(x, Primitive::Sin, 0.5),
            Self::Cos => wave(x, Primitive::Cos, 0.0),
            Self::Atan => x.rising(Primitive::Atan),
            Self::Sigmoid => Interval::one().add(&Self::Exp.enclose(&x.neg())).recip(),
            // softplus(x) = x + softplus(−x) keeps the exponential from overflowing.
            Self::Softplus if x.is_positive() => x.add(&self.enclose(&x.neg())).meet(&softplus(x)),
            Self::Softplus => softplus(x),
            Self::Phi => {
                let argument = x.neg().mul(&Interval::between(0.5, 0.5).pow(&Rational::new(1, 2)));
                let erfc =
                    Interval::new(argument.hi().bracket(Primitive::Erfc).0, argument.lo().bracket(Primitive::Erfc).1);
                within(erfc.mul(&Interval::between(0.5, 0.5)), 0.0, 1.0)
            }
            // Γ increases beyond 2, and Γ(x) = Γ(x + 2)/(x(x + 1)).
            Self::Gamma if x.is_positive() => {
                let next = x.add(&Interval::one());
                next.add(&Interval::one()).rising(Primitive::Gamma).div(&x.mul(&next))
            }
            Self::Gamma => Interval::entire(),
        }
    }

    /// The Taylor coefficients up to `order`, or `None` unless the function is smooth on all of `x`.
    pub(super) fn jet<R: Real>(self, x: &Interval<R>, order: usize) -> Option<Jet<R>> {
        let value = self.enclose(x);
        let whole = |k: usize| Interval::<R>::whole_number(k as i64);
        let antiderivative = |slope: Jet<R>| {
            let rest = slope.iter().take(order).enumerate().map(|(k, term)| term.div(&whole(k + 1)));
            std::iter::once(value.clone()).chain(rest).collect()
        };
        Some(match self {
            Self::Exp => recurrence(value.clone(), order, |jet, k| jet[k - 1].div(&whole(k))),
            Self::Log if x.is_positive() => antiderivative(power_jet(x, &Rational::from(-1), order)?),
            Self::Log | Self::Gamma => return None,
            // y″ = −y.
            Self::Sin | Self::Cos => recurrence(value.clone(), order, |jet, k| match (k, self) {
                (1, Self::Sin) => Self::Cos.enclose(x),
                (1, _) => Self::Sin.enclose(x).neg(),
                _ => jet[k - 2].div(&whole(k * (k - 1))).neg(),
            }),
            // The slope y has (1 + x²)·y = 1.
            Self::Atan => {
                let slope = Interval::one().add(&x.square()).recip();
                antiderivative(recurrence(slope.clone(), order, |jet, k| {
                    let before = if k > 1 { jet[k - 2].clone() } else { Interval::zero() };
                    x.add(x).mul(&jet[k - 1]).add(&before).mul(&slope).neg()
                }))
            }
            // y′ = y·(1 − y), where 1 − y = sigmoid(−x), and so y′ ≤ 1/4.
            Self::Sigmoid => {
                let complement = self.enclose(&x.neg());
                let gap = complement.sub(&value);
                recurrence(value.clone(), order, |jet, k| match k {
                    1 => value.mul(&complement).meet(&Interval::between(0.0, 0.25)),
                    _ => (1..k - 1)
                        .fold(gap.mul(&jet[k - 1]), |sum, i| sum.sub(&jet[i].mul(&jet[k - 1 - i])))
                        .div(&whole(k)),
                })
            }
            Self::Softplus => antiderivative(Self::Sigmoid.jet(x, order)?),
            // The density y has y′ = −x·y.
            Self::Phi => {
                let bell = Self::Exp.enclose(&x.square().mul(&Interval::between(-0.5, -0.5)));
                let density = bell.mul(&R::pi().mul(&whole(2)).pow(&Rational::new(-1, 2)));
                antiderivative(recurrence(density, order, |jet, k| {
                    let before = if k > 1 { jet[k - 2].clone() } else { Interval::zero() };
                    x.mul(&jet[k - 1]).add(&before).div(&whole(k)).neg()
                }))
            }
        })
    }
}

fn softplus<R: Real>(x: &Interval<R>) -> Interval<R> {
    let below_line = x.max(&Interval::zero()).add(&Interval::between(0.0, 0.7));
    Function::Exp.enclose(x).rising(Primitive::Log1p).meet(&below_line)
}

/// The Taylor coefficients of a power, or `None` unless it is smooth on all of `x`.
pub(super) fn power_jet<R: Real>(x: &Interval<R>, exponent: &Rational, order: usize) -> Option<Jet<R>> {
    if !(x.is_positive() || x.is_negative() && exponent.is_whole()) {
        return None;
    }
    // Each power is monotone here, so it is enclosed by its values at the two ends.
    let exponent_enclosed = R::enclose(exponent);
    let at = |end: &R| {
        let end = Interval::point(end.clone());
        let inverse = end.recip();
        recurrence(end.pow(exponent), order, |jet, k| {
            let binomial_step = exponent_enclosed.sub(&Interval::whole_number(k as i64 - 1));
            jet[k - 1].mul(&inverse).mul(&binomial_step).div(&Interval::whole_number(k as i64))
        })
    };
    let low = at(x.lo());
    Some(if x.lo() == x.hi() { low } else { low.iter().zip(at(x.hi())).map(|(a, b)| a.hull(&b)).collect() })
}

fn recurrence<R: Real>(first: Interval<R>, order: usize, next: impl Fn(&Jet<R>, usize) -> Interval<R>) -> Jet<R> {
    let mut jet: Jet<R> = smallvec![first];
    for k in 1..=order {
        jet.push(next(&jet, k));
    }
    jet
}

/// Lemma: the wave is 1 where x/π − `shift` is even, −1 where it is odd, and monotone in between.
fn wave<R: Real>(x: &Interval<R>, function: Primitive, shift: f64) -> Interval<R> {
    let full = Interval::between(-1.0, 1.0);
    // Reducing a larger argument would take MPFR too long.
    if !x.magnitude().to_f64().is_finite() {
        return full;
    }
    let at = |end: &R| Interval::point(end.clone()).rising(function);
    if x.lo() == x.hi() {
        return at(x.lo()).meet(&full);
    }
    let turns = x.div(&R::pi()).sub(&Interval::between(shift, shift));
    // Rounding is monotone and keeps these whole numbers, so none inside `turns` is missed.
    let (first, last) = (turns.lo().to_f64().ceil(), turns.hi().to_f64().floor());
    if last > first || turns.magnitude().to_f64() > 1e15 {
        return full;
    }
    let ends = at(x.lo()).hull(&at(x.hi())).meet(&full);
    let peak = if first % 2.0 == 0.0 { 1.0 } else { -1.0 };
    if first == last { ends.hull(&Interval::between(peak, peak)) } else { ends }
}
