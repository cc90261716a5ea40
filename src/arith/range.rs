//! Intervals with exact ends that may be open. They decide signs that hang on an equality, such as that of 3x − 1
//! for x > 1/3.

use std::cmp::Ordering;

use super::{Big, Function, Interval, Rational, Real, with_precision};

/// A finite end of a range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub at: Rational,
    pub is_open: bool,
}

/// A range of real numbers. A missing end is infinite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub lo: Option<End>,
    pub hi: Option<End>,
}

/// Whether a value may be negative, zero, and positive, in that order.
pub type Signs = [bool; 3];

impl End {
    pub fn closed(at: Rational) -> Option<Self> {
        Some(Self { at, is_open: false })
    }

    pub fn open(at: Rational) -> Option<Self> {
        Some(Self { at, is_open: true })
    }
}

/// Orders two ends on the side where `outward` points, the more generous one being the greater.
fn reach(left: &Option<End>, right: &Option<End>, outward: Ordering) -> Ordering {
    match (left, right) {
        (Some(left), Some(right)) => {
            let by_place = if outward.is_gt() { left.at.cmp(&right.at) } else { right.at.cmp(&left.at) };
            by_place.then(right.is_open.cmp(&left.is_open))
        }
        _ => left.is_none().cmp(&right.is_none()),
    }
}

impl Range {
    pub const ENTIRE: Self = Self { lo: None, hi: None };
    pub const POSITIVE: Self = Self { lo: Some(End { at: Rational::ZERO, is_open: true }), hi: None };
    pub const NON_NEGATIVE: Self = Self { lo: Some(End { at: Rational::ZERO, is_open: false }), hi: None };

    pub fn closed(lo: impl Into<Rational>, hi: impl Into<Rational>) -> Self {
        Self { lo: End::closed(lo.into()), hi: End::closed(hi.into()) }
    }

    pub fn open(lo: impl Into<Rational>, hi: impl Into<Rational>) -> Self {
        Self { lo: End::open(lo.into()), hi: End::open(hi.into()) }
    }

    pub fn point(at: Rational) -> Self {
        Self::closed(at.clone(), at)
    }

    /// The smallest range with every number of these signs.
    pub fn of_signs([negative, zero, positive]: Signs) -> Self {
        let origin = Some(End { at: Rational::ZERO, is_open: !zero });
        Self { lo: origin.clone().filter(|_| !negative), hi: origin.filter(|_| !positive) }
    }

    /// A range around an interval.
    pub fn around<R: Real>(value: &Interval<R>) -> Self {
        // An end too small to write down is replaced by a number just beyond it.
        let end = |at: &R, outward: i64| match at.to_rational() {
            None if at.to_f64() == 0.0 => End::closed(Rational::power_of_ten(-300) * Rational::from(outward)),
            at => End::closed(at?),
        };
        Self { lo: end(value.lo(), -1), hi: end(value.hi(), 1) }
    }

    pub fn enclose<R: Real>(&self) -> Interval<R> {
        let lo = self.lower().map_or(R::exact(f64::NEG_INFINITY), |at| R::enclose(at).lo().clone());
        Interval::new(lo, self.upper().map_or(R::exact(f64::INFINITY), |at| R::enclose(at).hi().clone()))
    }

    pub fn lower(&self) -> Option<&Rational> {
        self.lo.as_ref().map(|end| &end.at)
    }

    pub fn upper(&self) -> Option<&Rational> {
        self.hi.as_ref().map(|end| &end.at)
    }

    pub fn closure(&self) -> Self {
        Self { lo: self.lower().cloned().and_then(End::closed), hi: self.upper().cloned().and_then(End::closed) }
    }

    pub fn is_bounded(&self) -> bool {
        self.lo.is_some() && self.hi.is_some()
    }

    pub fn is_empty(&self) -> bool {
        matches!((&self.lo, &self.hi), (Some(lo), Some(hi)) if lo.at > hi.at || lo.at == hi.at && (lo.is_open || hi.is_open))
    }

    pub fn as_point(&self) -> Option<&Rational> {
        self.lower().filter(|_| self.lower() == self.upper())
    }

    pub fn contains(&self, at: &Rational) -> bool {
        !self.meet(&Self::point(at.clone())).is_empty()
    }

    /// The largest absolute value, if there is one.
    pub fn magnitude(&self) -> Option<Rational> {
        Some(self.lower()?.abs().max(self.upper()?.abs()))
    }

    pub fn signs(&self) -> Signs {
        let negative = self.lower().is_none_or(Rational::is_negative);
        [negative, self.contains(&Rational::ZERO), self.upper().is_none_or(Rational::is_positive)]
    }

    fn pick(&self, other: &Self, lo: Ordering, hi: Ordering) -> Self {
        Self {
            lo: if reach(&self.lo, &other.lo, Ordering::Less) == lo { &self.lo } else { &other.lo }.clone(),
            hi: if reach(&self.hi, &other.hi, Ordering::Greater) == hi { &self.hi } else { &other.hi }.clone(),
        }
    }

    /// The intersection, which may be empty.
    pub fn meet(&self, other: &Self) -> Self {
        self.pick(other, Ordering::Less, Ordering::Less)
    }

    pub fn hull(&self, other: &Self) -> Self {
        self.pick(other, Ordering::Greater, Ordering::Greater)
    }

    pub fn max(&self, other: &Self) -> Self {
        self.pick(other, Ordering::Less, Ordering::Greater)
    }

    pub fn add(&self, other: &Self) -> Self {
        let sum = |left: &Option<End>, right: &Option<End>| {
            let (left, right) = (left.as_ref()?, right.as_ref()?);
            Some(End { at: &left.at + &right.at, is_open: left.is_open || right.is_open })
        };
        Self { lo: sum(&self.lo, &other.lo), hi: sum(&self.hi, &other.hi) }
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        let scaled = |end: &Option<End>| end.as_ref().map(|end| End { at: &end.at * factor, is_open: end.is_open });
        match factor.sign() {
            Ordering::Greater => Self { lo: scaled(&self.lo), hi: scaled(&self.hi) },
            Ordering::Less => Self { lo: scaled(&self.hi), hi: scaled(&self.lo) },
            Ordering::Equal => Self::point(Rational::ZERO),
        }
    }

    pub fn neg(&self) -> Self {
        self.scale(&Rational::from(-1))
    }

    /// The hull of `image` over the absolute values of the positive and of the negative members, each with its sign,
    /// and of `at_zero` if 0 is a member.
    fn by_sign(&self, at_zero: Option<Self>, image: impl Fn(&Self, bool) -> Self) -> Self {
        let sides = [(self.meet(&Self::POSITIVE), false), (self.neg().meet(&Self::POSITIVE), true)];
        let images =
            sides.iter().filter(|(side, _)| !side.is_empty()).map(|(side, is_negative)| image(side, *is_negative));
        let zero = at_zero.filter(|_| self.contains(&Rational::ZERO));
        images.chain(zero).reduce(|hull, part| hull.hull(&part)).unwrap_or(Self::ENTIRE)
    }

    fn signed(self, is_negative: bool) -> Self {
        if is_negative { self.neg() } else { self }
    }

    pub fn abs(&self) -> Self {
        self.by_sign(Some(Self::point(Rational::ZERO)), |side, _| side.clone())
    }

    pub fn mul(&self, other: &Self) -> Self {
        let zero = || Some(Self::point(Rational::ZERO));
        let product = |left: &Option<End>, right: &Option<End>| {
            let (left, right) = (left.as_ref()?, right.as_ref()?);
            Some(End { at: &left.at * &right.at, is_open: left.is_open || right.is_open })
        };
        self.by_sign(zero(), |left, left_negative| {
            other.by_sign(zero(), |right, right_negative| {
                Self { lo: product(&left.lo, &right.lo), hi: product(&left.hi, &right.hi) }
                    .signed(left_negative != right_negative)
            })
        })
    }

    /// A power with an exponent other than 0, over the members for which it is defined.
    pub fn pow(&self, exponent: &Rational) -> Self {
        let domain = if exponent.is_whole() { self.clone() } else { self.meet(&Self::NON_NEGATIVE) };
        let size = exponent.abs();
        domain.by_sign(exponent.is_positive().then(|| Self::point(Rational::ZERO)), |side, is_negative| {
            let rising = side.rising(|at| {
                let exact = size
                    .to_i64()
                    .filter(|whole| (*whole as u64).saturating_mul(at.bits()) <= 4096 || *whole == 1)
                    .and_then(|whole| at.pow(whole));
                exact.map_or_else(|| Self::computed(at, |x| x.pow(&size)), Self::point)
            });
            let power = rising.meet(&Self::POSITIVE);
            let inverse = |end: &Option<End>| match end {
                Some(end) => Some(End { at: end.at.recip()?, is_open: end.is_open }),
                None => End::open(Rational::ZERO),
            };
            let power =
                if exponent.is_positive() { power } else { Self { lo: inverse(&power.hi), hi: inverse(&power.lo) } };
            power.signed(is_negative && !exponent.is_even())
        })
    }

    pub fn apply(&self, function: Function) -> Self {
        let image = match function {
            Function::Exp | Function::Softplus => Self::POSITIVE,
            Function::Sigmoid | Function::Phi => Self::open(0, 1),
            _ => Self::ENTIRE,
        };
        // MPFR is very slow at Φ, whose values doubles can hold.
        let image_of = |range: &Self| match function {
            Function::Phi => Self::around(&function.enclose(&range.enclose::<f64>())),
            _ => Self::from_mpfr(|| function.enclose(&range.enclose())),
        };
        let is_inside_domain = function != Function::Log || self.lower().is_some_and(|lo| !lo.is_negative());
        let by_ends = (function.is_increasing() && is_inside_domain)
            .then(|| self.rising(|at| image_of(&Self::point(at.clone()))));

        match by_ends {
            Some(by_ends) if by_ends.is_bounded() => by_ends,
            Some(by_ends) => by_ends.meet(&image_of(self)),
            None => image_of(self),
        }
        .meet(&image)
    }

    /// The same range, or one just around it if its ends have grown long.
    pub fn shortened(self) -> Self {
        let is_long = [self.lower(), self.upper()].into_iter().flatten().any(|end| end.bits() > 4096);
        if is_long { Self::from_mpfr(|| self.enclose()).meet(&Self::of_signs(self.signs())) } else { self }
    }

    /// The image under a strictly increasing function, which keeps an open end open.
    fn rising(&self, value: impl Fn(&Rational) -> Self) -> Self {
        let end = |end: &Option<End>, side: fn(Self) -> Option<End>| {
            let end = end.as_ref()?;
            Some(End { at: side(value(&end.at))?.at, is_open: end.is_open })
        };
        Self { lo: end(&self.lo, |value| value.lo), hi: end(&self.hi, |value| value.hi) }
    }

    fn computed(at: &Rational, value: impl Fn(&Interval<Big>) -> Interval<Big>) -> Self {
        Self::from_mpfr(|| value(&Big::enclose(at)))
    }

    /// Always at one precision, so that a replay with more bits takes the same symbolic decisions.
    pub fn from_mpfr(value: impl FnOnce() -> Interval<Big>) -> Self {
        with_precision(64, || Self::around(&Big::doubles_around::<Big>(&value())))
    }
}
