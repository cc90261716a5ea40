//! The smooth functions of one argument, and their ranges.

use super::real::Primitive;
use super::{Interval, Real};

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
            Self::Softplus if x.is_positive() && *x.hi() > R::exact(8.0) => {
                x.add(&self.enclose(&x.neg())).meet(&softplus(x))
            }
            Self::Softplus => softplus(x),
            Self::Phi => {
                let argument = x.neg().mul(&Interval::between(0.5, 0.5).sqrt());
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
}

fn softplus<R: Real>(x: &Interval<R>) -> Interval<R> {
    let below_line = x.max(&Interval::zero()).add(&Interval::between(0.0, 0.7));
    Function::Exp.enclose(x).rising(Primitive::Log1p).meet(&below_line)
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
