//! Proving one obligation, with the best constant if it has one.

use std::sync::Arc;

use super::Budget;
use super::equality::TRIAL;
use super::explore::{Cause, Item, Point, Search, Stop, Stuck};
use super::numbers::{power_of_two, shortest_between, simplest_between};
use super::peak::{Landscape, Peak};
use super::witness::confirm;
use crate::arith::Rational;
use crate::expr::Expr;
use crate::kernel::{Cover, Form, Quantifier, Statement};
use crate::law::Law;
use crate::theory::{Obligation, Quantity};

/// A constant, if the obligation has one, and a cover for the statement with it.
#[derive(Clone, Debug)]
pub struct Found {
    pub constant: Option<Rational>,
    pub cover: Cover,
}

struct Effort<'a> {
    obligation: &'a Obligation,
    laws: &'a Arc<[Law]>,
    budget: &'a Budget,
}

/// `tolerance` is the share of the best 1 − r or δ that may be given up. A `guess` at the rate is tried first.
pub fn discharge(
    obligation: &Obligation,
    laws: &Arc<[Law]>,
    tolerance: f64,
    guess: Option<&Rational>,
    budget: &Budget,
) -> Result<Found, Stop> {
    let effort = Effort { obligation, laws, budget };
    // With more room, the same weight is far cheaper to prove.
    let roomier = guess
        .map(|rate| [9, 12].map(|share| rate + (Rational::ONE - rate) * Rational::new(share, 100)))
        .map(|[lo, hi]| shortest_between(&lo, &hi));
    for guess in guess.into_iter().chain(&roomier) {
        if let Some(Ok(cover)) =
            obligation.statement(Some(guess)).map(|statement| effort.cover(&statement, None, budget.left() / 2))
        {
            return Ok(Found { constant: Some(guess.clone()), cover });
        }
    }
    let found = match &obligation.constant {
        None => effort
            .cover(&obligation.base, obligation.necessary.as_ref(), budget.left())
            .map(|cover| Found { constant: None, cover }),
        Some((quantity, weight)) => {
            let tolerance = match (obligation.name, quantity) {
                ("drift", _) => tolerance,
                (_, Quantity::Floor | Quantity::FirstStep) => (tolerance / 2.0).min(0.005),
                _ => 1e-6,
            };
            effort.with_best_constant(*quantity, weight, tolerance)
        }
    };
    found.map_err(|stop| effort.last_look(stop))
}

/// Is a cover found, with little work, for an obligation without a constant?
pub fn holds(obligation: &Obligation, laws: &Arc<[Law]>) -> bool {
    discharge(obligation, laws, 0.0, None, &Budget::new(0.05, None)).is_ok()
}

fn exact(value: f64) -> Rational {
    Rational::from_f64(value).unwrap_or(Rational::ZERO)
}

impl Effort<'_> {
    fn cover(&self, statement: &Statement, target: Option<&Statement>, limit: u64) -> Result<Cover, Stop> {
        Search { budget: self.budget, target, nesting: 0 }.cover(Item::new(statement.task(self.laws)), limit, &mut 0)
    }

    fn refuting(&self, point: &Point) -> Option<Stop> {
        confirm(self.obligation.necessary.as_ref()?, self.laws, point, self.budget, &mut 0).map(Stop::Refuted)
    }

    /// A search that is stuck in one place may have missed a witness in another, or far out.
    fn last_look(&self, stop: Stop) -> Stop {
        let (Stop::Stuck(stuck), Some(necessary)) = (&stop, &self.obligation.necessary) else { return stop };
        if matches!(stuck.cause, Cause::Timeout | Cause::Diverges) {
            return stop;
        }
        let landscape = Landscape::new(necessary.task(self.laws), 0.1, self.budget);
        let peak = Some(landscape.highest()).filter(|peak| peak.value.1 >= 0.0).map(|peak| peak.point);
        let has_integrals = landscape.task.goal.form(Form::Solved).has_mean();
        let doublings = if has_integrals { &[0, 6, 20, 40][..] } else { &[0, 6, 20, 60, 200, 1000, 4000] };
        let outward = |doublings: &i64| {
            let moved = |(var, at): &(_, Rational)| {
                (*var, if stuck.unbounded.contains(var) { at * power_of_two(*doublings) } else { at.clone() })
            };
            stuck.point.iter().map(moved).collect::<Point>()
        };
        let mut points = itertools::Itertools::dedup(peak.into_iter().chain(doublings.iter().map(outward)));
        points.find_map(|point| self.refuting(&point)).unwrap_or(stop)
    }

    /// The peak of the ratio is a lower bound on the constant. A candidate just above it is proved, or else yields a
    /// higher peak.
    fn with_best_constant(&self, quantity: Quantity, weight: &Expr, tolerance: f64) -> Result<Found, Stop> {
        let (base, limit) = (&self.obligation.base, quantity.limit());
        let origin = limit.clone().unwrap_or(Rational::ZERO);
        let ratio = Statement { expr: &base.expr / weight - Expr::from(&origin), ..base.clone() }.task(self.laws);
        let nesting = ratio.goal.tape(Form::Solved).nesting();
        let tolerance = if quantity == Quantity::FirstStep {
            tolerance.max([0.0, 0.0, 0.01, 0.03][nesting.min(3)])
        } else {
            tolerance
        };
        let landscape = Landscape::new(ratio, tolerance / if limit.is_some() { 10.0 } else { 3.0 }, self.budget);
        let prove = |excess: &Rational, work: u64| {
            let constant = excess + &origin;
            let statement = self.obligation.statement(Some(&constant)).ok_or_else(|| self.hopeless(None))?;
            self.cover(&statement, Some(&statement), work).map(|cover| Found { constant: Some(constant), cover })
        };
        let mut peak = landscape.highest();
        if let Some(found) = exact_value(&landscape, &peak, self.obligation.name == "constants")
            .and_then(|excess| prove(&excess, TRIAL).ok())
        {
            return Ok(found);
        }
        let mut stop = self.hopeless(Some(&peak));
        for _ in 0..16 {
            if limit.is_some() && peak.value.0 >= 0.0 || !peak.value.0.is_finite() {
                // The statement at any constant shows the cause.
                let cause = || {
                    prove(&Rational::from(if limit.is_some() { -1 } else { 1 }), 10 * TRIAL)
                        .err()
                        .filter(|stop| matches!(stop, Stop::Stuck(_)))
                };
                return Err(self
                    .refuting(&peak.point)
                    .or_else(|| cause().filter(|_| !peak.value.0.is_finite()))
                    .unwrap_or(self.hopeless(Some(&peak))));
            }
            let (low, size) = (peak.value.0, peak.value.0.abs().max(if limit.is_some() { 0.0 } else { 1e-300 }));
            let low = if limit.is_none() { peak.value.1.min(low + 4.0 * size) } else { low };
            let window = [0.4, 0.95].map(|share| exact(low + share * tolerance * size) + &origin);
            match prove(&(shortest_between(&window[0], &window[1]) - &origin), self.budget.left() / 2) {
                Ok(found) => return Ok(found),
                Err(Stop::Refuted(refuted)) => {
                    let at = |axis: &crate::kernel::Axis| {
                        Some((
                            axis.var,
                            axis.range.as_point().filter(|_| axis.quantifier == Quantifier::Every)?.clone(),
                        ))
                    };
                    let higher = landscape.climb(refuted.witness().0.iter().filter_map(at).collect());
                    let least = (&window[0] - &origin).to_f64();
                    peak = Peak { value: (higher.value.0.max(least), higher.value.1.max(least)), ..higher };
                }
                Err(stuck) => {
                    stop = stuck;
                    break;
                }
            }
        }
        // No constant near the peak was proved, so a poorer one will have to do: each is 2ᵏ times further from the peak.
        let size = exact(peak.value.0.abs());
        let candidate = |k: i64| {
            let loss = exact(tolerance) * power_of_two(k) + Rational::ONE;
            let excess = if limit.is_some() { -&size / loss } else { &size * loss };
            shortest_between(&(&excess + &origin - excess.abs() * exact(tolerance / 4.0)), &(excess + &origin))
                - &origin
        };
        let (mut failed, mut proved) = (0, (100.0 / tolerance).log2() as i64);
        let mut found = prove(&candidate(proved), self.budget.left() / 2)
            .map_err(|last| if matches!(last, Stop::Stuck(_)) { last } else { stop })?;
        while proved - failed > 1 {
            let middle = (failed + proved) / 2;
            match prove(&candidate(middle), self.budget.left() / 4) {
                Ok(better) => (found, proved) = (better, middle),
                Err(_) => failed = middle,
            }
        }
        Ok(found)
    }

    fn hopeless(&self, peak: Option<&Peak>) -> Stop {
        let cause = match peak {
            _ if self.budget.is_overdue() => Cause::Timeout,
            Some(peak) if !peak.value.0.is_finite() => Cause::NotFinite,
            _ => Cause::TooClose,
        };
        let point = peak.map(|peak| peak.point.clone()).unwrap_or_default();
        Stop::Stuck(Box::new(Stuck { cause, point, unbounded: Vec::new(), value: peak.map(|peak| peak.value) }))
    }
}

/// The value at the peak, if that is a short fraction. It may well be the best constant itself.
fn exact_value(landscape: &Landscape, peak: &Peak, is_given: bool) -> Option<Rational> {
    // Finding out that equality cannot be proved takes many evaluations in MPFR.
    let solved = Some(landscape.task.goal.form(Form::Solved)).filter(|_| landscape.cost < 2000)?;
    let at_peak = || solved.substitute(&peak.point.iter().map(|(var, at)| (*var, at.into())).collect::<Vec<_>>());
    if let Some(value) = solved
        .as_number()
        .cloned()
        .filter(|value| is_given || value.bits() <= 40)
        .or_else(|| at_peak().as_number().cloned().filter(|value| value.bits() <= 40))
    {
        return Some(value);
    }
    let (lo, hi) = Some(peak.value).filter(|(lo, hi)| hi - lo < 1e-9 * lo.abs())?;
    Some(simplest_between(&exact(lo), &exact(hi + 1e-9 * lo.abs()))).filter(|value| value.bits() <= 20)
}
