//! Integrals, piece by piece.

use super::Token;
use crate::arith::{Function, Growth, Interval, Real, meter};
use crate::expr::{Algebra, Evaluator, Integrator, Op, Side, Slot, Var};

/// A Poisson mean adds up at most this many atoms.
const MAX_ATOMS: u32 = 1 << 20;
/// The mass of an atom takes about this many operations.
const ATOM_OPERATIONS: u64 = 32;
/// A piece is divided at most this many times over.
const MAX_DEPTH: usize = 2000;

/// A part of an integral. Its limits are functions on the cell, and are in order wherever the integral is defined.
#[derive(Clone)]
pub struct Piece<V> {
    slot: Slot,
    var: Var,
    /// The lower and the upper limit, or `None` where it is infinite.
    pub limits: [Option<V>; 2],
    /// Whether each limit is the integral's own.
    pub is_outer: [bool; 2],
    /// Whether only an unknown part of the piece belongs to the integral.
    pub is_widened: bool,
}

impl<V: Clone> Piece<V> {
    /// The whole range of the integral in a slot, or `None` if that holds a Poisson mean.
    pub fn all<A: Algebra<Value = V>>(
        evaluator: &mut Evaluator<A>,
        slot: Slot,
        inner: &mut impl Integrator,
    ) -> Option<Self> {
        let tape = evaluator.tape;
        let Op::Integral(var) = *tape.node(slot).op() else { return None };
        let limits = [0, 1]
            .map(|side| tape.args(slot)[side])
            .map(|limit| (!tape.node(limit).is_infinite()).then(|| evaluator.value(limit, inner)));
        Some(Self { slot, var, limits, is_outer: [true; 2], is_widened: false })
    }

    /// The pieces that a token divides this one into, unless it does not divide. A point outside the
    /// limits is moved to the nearer one.
    ///
    /// Lemma: an integral is the sum of its parts. And the part of it that falls in a piece lies between 0 and the
    /// piece's length times the integrand's enclosure.
    pub fn divide<A: Algebra<Value = V>>(&self, algebra: &A, token: Token) -> Option<Vec<Self>>
    where
        V: From<Interval<A::Real>>,
    {
        let [lo, hi] = self.limits.each_ref().map(|limit| limit.as_ref().map(|limit| algebra.range(limit)));
        let point: V = match (token, &self.limits) {
            (Token::Halve, [Some(lo), Some(hi)]) => algebra.scale(&algebra.add(lo, hi), &Interval::between(0.5, 0.5)),
            (Token::At(at), _) if at.is_finite() => {
                let at = A::Real::exact(at);
                let point: V = Interval::point(at.clone()).into();
                let raised = match (&self.limits[0], lo) {
                    (Some(limit), Some(range)) if *range.lo() >= at => limit.clone(),
                    (Some(limit), Some(range)) if *range.hi() > at => algebra.max(limit, &point),
                    _ => point,
                };
                match (&self.limits[1], hi) {
                    (Some(limit), Some(range)) if *range.hi() <= at => limit.clone(),
                    (Some(limit), Some(range)) if *range.lo() < at => {
                        algebra.neg(&algebra.max(&algebra.neg(limit), &algebra.neg(&raised)))
                    }
                    _ => raised,
                }
            }
            (Token::Widen, _) => {
                let outside = [lo.map(|lo| lo.lo().clone()), hi.map(|hi| hi.hi().clone())];
                let limits =
                    outside.map(|limit| limit.filter(Real::is_finite).map(|limit| Interval::point(limit).into()));
                return Some(vec![Self { limits, is_outer: [false; 2], is_widened: true, ..*self }]);
            }
            _ => return None,
        };
        let [lo, hi] = self.limits.clone();
        Some(vec![
            Self { limits: [lo, Some(point.clone())], is_outer: [self.is_outer[0], false], ..*self },
            Self { limits: [Some(point), hi], is_outer: [false, self.is_outer[1]], ..*self },
        ])
    }

    /// Lemma: the integral from a to b is b − a times the mean of the integrand at a + t·(b − a), for t in [0, 1].
    pub fn whole<A: Algebra<Value = V>>(&self, evaluator: &mut Evaluator<A>, inner: &mut impl Integrator) -> Option<V>
    where
        V: From<Interval<A::Real>>,
    {
        let [Some(lo), Some(hi)] = &self.limits else { return None };
        let (algebra, depth) = (&evaluator.algebra, evaluator.depth);
        let length = algebra.within(algebra.sub(hi, lo), &Interval::between(0.0, f64::INFINITY));
        let point = algebra.between(lo, hi, &length, depth);
        let point = algebra.within(point, &algebra.range(lo).hull(&algebra.range(hi)));
        evaluator.depth += 1;
        let integrand = evaluator.value_with(evaluator.tape.args(self.slot)[2], [(self.var, point)], inner);
        evaluator.depth -= 1;
        let algebra = &evaluator.algebra;
        // Over an unknown part of the piece, values of opposite signs need not cancel.
        let mean = if self.is_widened {
            algebra.of_growth(algebra.to_growth(&integrand))
        } else {
            algebra.mean(&integrand, depth)
        };
        Some(self.share(algebra, algebra.times_length(&mean, &length)))
    }

    /// The piece at an end, by the substitution of `Tape::end`, and whether it certainly diverges.
    pub fn end<A: Algebra<Value = V>>(
        &self,
        evaluator: &mut Evaluator<A>,
        side: Side,
        inner: &mut impl Integrator,
    ) -> Option<(V, bool)>
    where
        V: From<Interval<A::Real>>,
    {
        let (tape, algebra) = (evaluator.tape, &evaluator.algebra);
        let other = self.limits[1 - side as usize].as_ref()?;
        let inward = |distance: Interval<A::Real>| if side == Side::Low { distance } else { distance.neg() };
        let is_own_infinite = tape.node(tape.args(self.slot)[side as usize]).is_infinite();
        let from = match &self.limits[side as usize] {
            None => inward(algebra.range(other)).neg(),
            Some(end) if self.is_outer[side as usize] && !is_own_infinite => {
                inward(algebra.range(&algebra.sub(other, end))).recip()
            }
            Some(_) => return None,
        };
        let end = if self.limits[side as usize].is_none() {
            tape.far_end(self.slot, side)
        } else {
            tape.near_end(self.slot, side)
        };
        let (value, diverges) = beyond(evaluator, end, self.var, from, inner)?;
        let value = evaluator.algebra.of_growth(value);
        Some((self.share(&evaluator.algebra, value), diverges && !self.is_widened))
    }

    fn share<A: Algebra<Value = V>>(&self, algebra: &A, value: V) -> V {
        if self.is_widened { algebra.scale(&value, &Interval::between(0.0, 1.0)) } else { value }
    }

    /// A Poisson mean, from its first atoms and the order of growth of the rest, and whether that rest is bounded.
    pub fn atoms<A: Algebra<Value = V>>(
        evaluator: &mut Evaluator<A>,
        slot: Slot,
        count: u32,
        inner: &mut impl Integrator,
    ) -> Option<(V, V)>
    where
        V: From<Interval<A::Real>>,
    {
        let tape = evaluator.tape;
        let (&Op::Poisson(var), &[mean, body], 2..=MAX_ATOMS) = (tape.node(slot).op(), tape.args(slot), count) else {
            return None;
        };
        let mean = evaluator.value(mean, inner);
        let log_mean = evaluator.algebra.apply(&mean, Function::Log);
        let (mut log_mass, mut sum) = (evaluator.algebra.neg(&mean), V::from(Interval::zero()));
        for k in (0..count).map(i64::from) {
            let term = evaluator.value_with(body, [(var, Interval::whole_number(k).into())], inner);
            let algebra = &evaluator.algebra;
            meter::spend(ATOM_OPERATIONS * algebra.cost());
            sum = algebra.add(&sum, &algebra.mul(&term, &algebra.apply(&log_mass, Function::Exp)));
            let log_next = Function::Log.enclose(&Interval::whole_number(k + 1));
            log_mass = algebra.add(&algebra.add(&log_mass, &log_mean), &log_next.neg().into());
        }
        let (rest, _) =
            beyond(evaluator, tape.far_end(slot, Side::High), var, Interval::whole_number(count.into()), inner)?;
        Some((sum, evaluator.algebra.of_growth(rest)))
    }
}

/// The integral of a tape over `var` from `from` to infinity, and whether it certainly diverges.
fn beyond<A: Algebra>(
    outer: &mut Evaluator<A>,
    tape: &crate::expr::Tape,
    var: Var,
    from: Interval<A::Real>,
    inner: &mut impl Integrator,
) -> Option<(Growth<A::Real>, bool)> {
    let from = Some(from).filter(|from| from.is_bounded() && *from.lo() >= A::Real::exact(1.0))?;
    let mut evaluator = outer.with_large(tape, var, from);
    let integrand = evaluator.value(tape.root(), inner);
    outer.work += evaluator.work;
    Some((integrand.integral(&evaluator.algebra.frontier), integrand.diverges(&evaluator.algebra.frontier)))
}

/// Follows a plan. A piece that the plan does not enclose gets the whole line.
pub struct Replay<'a>(pub std::slice::Iter<'a, Token>);

impl Replay<'_> {
    fn piece<A: Algebra>(
        &mut self,
        evaluator: &mut Evaluator<A>,
        piece: &Piece<A::Value>,
        depth: usize,
    ) -> Option<A::Value> {
        match *self.0.next().filter(|_| depth < MAX_DEPTH)? {
            Token::Whole => piece.whole(evaluator, self),
            Token::End(side) => Some(piece.end(evaluator, side, self)?.0),
            token => {
                let parts = piece.divide(&evaluator.algebra, token)?;
                let values: Vec<_> = parts.iter().map(|part| self.piece(evaluator, part, depth + 1)).collect();
                values.into_iter().reduce(|sum, part| Some(evaluator.algebra.add(&sum?, &part?)))?
            }
        }
    }
}

impl Integrator for Replay<'_> {
    fn integrate<A: Algebra>(&mut self, evaluator: &mut Evaluator<A>, slot: Slot) -> A::Value {
        let value = match Piece::all(evaluator, slot, self) {
            Some(piece) => self.piece(evaluator, &piece, 0),
            None => match self.0.next() {
                Some(Token::Atoms(count)) => {
                    Piece::atoms(evaluator, slot, *count, self).map(|(sum, rest)| evaluator.algebra.add(&sum, &rest))
                }
                _ => None,
            },
        };
        value.unwrap_or_else(|| Interval::entire().into())
    }
}
