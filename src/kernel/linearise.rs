//! Means near infinity: the integrand is expanded in small noise, and bounded for large noise.
//!
//! Lemma. Let the noise meet the large coordinates x through increments ζ, put S = Σ|ζᵢ|, and take a cut-off T(x) > 0.
//! Where S ≤ T, write the integrand g as a sum of terms a(x)·w(noise)·m(x, ζ), with m smooth on the box |ζᵢ| ≤ T, and
//! let P be the same sum with each m replaced by its Taylor polynomial of degree below n. Then E g = E P + R + J:
//! - |R| is at most the sum over |α| = n of |a|·max|∂ᵅm|/α!·Tⁿ⁻ᵠ·E[|w|·Sᵠ] for any q ≤ n, by Taylor's theorem;
//! - J = E[g − P; S > T], so |J| ≤ Σ A·T⁻ᵏ·E[B·Sᵏ] for any k ≥ 0 and any envelope Σ A(x)·B(noise) of |g| + |P|.

use std::cell::RefCell;

use super::envelope::{Envelope, Separation, merged};
use super::{Cell, Linearisation, leading_terms};
use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Facts, Op, Var, Vars};
use crate::law::{Law, is_short, may_depend_on_order, written_out};

const MAX_ORDER: usize = 8;
const MAX_INCREMENTS: usize = 4;
const MAX_TERMS: usize = 200;

/// The same function on the cell, with unknowns, and with no mean that depends on a large coordinate.
pub(super) fn means(expr: &Expr, cell: &Cell, laws: &[Law], choice: &Linearisation) -> Option<Expr> {
    cell.axis(choice.var)?.threshold()?;
    let is_plain =
        [&choice.moment, &choice.reach, &choice.power].iter().all(|number| number.is_positive() && number.bits() <= 32);
    let (large, has_failed) =
        (cell.large(), std::cell::Cell::new(!is_plain || !(1..=MAX_ORDER).contains(&choice.order)));
    let expanded = expr.rewrite(&|node, again| {
        let (Op::Expect(noises), [body]) = (node.op(), node.args()) else {
            return (!node.op().binds().is_empty()).then(|| node.clone());
        };
        if !body.free().meets(&large) || has_failed.get() {
            return Some(node.clone());
        }
        let by_rows = laws.iter().find_map(|law| match law {
            Law::Finite(table) if is_short(table) && law.is_used_by(body) && !law.is_used_by(node) => {
                Some(written_out(body, table, |row| again(&cell.facts().restrict(&row.expect(noises)))))
            }
            _ => None,
        });
        if by_rows.is_some() {
            return by_rows;
        }
        let expanded = Mean::new(node, noises, cell, choice).and_then(|mean| mean.expand());
        has_failed.set(expanded.is_none());
        Some(expanded.unwrap_or_else(|| node.clone()))
    });
    (!has_failed.get() && expanded != *expr).then_some(expanded)
}

struct Mean<'a> {
    node: &'a Expr,
    noises: &'a [(Var, Range)],
    cell: &'a Cell,
    choice: &'a Linearisation,
    large: Vars,
    /// The noises and the increments.
    random: Vars,
    /// The integrand, with a variable for each increment.
    body: Expr,
    increments: Vec<(Var, Expr)>,
    cutoff: Expr,
    /// What holds for all noise.
    facts: Facts,
    /// For each increment, the range of ζ/T where S ≤ T, and on the way there from 0.
    shares: Vec<(Var, Range)>,
}

impl<'a> Mean<'a> {
    fn new(node: &'a Expr, noises: &'a [(Var, Range)], cell: &'a Cell, choice: &'a Linearisation) -> Option<Self> {
        let (large, facts) = (cell.large(), cell.facts().binding(noises.iter().cloned()));
        let (body, increments) =
            name_increments(&node.args()[0], &large, &noises.iter().map(|(var, _)| *var).collect())?;
        // An increment may come from an arm, but its moments are taken over all noise.
        if increments.iter().flat_map(|(_, value)| value.irregularities()).any(|fault| facts.signs(&fault)[2]) {
            return None;
        }
        let ranges: Vec<_> = increments.iter().map(|(var, value)| (*var, facts.range(value))).collect();
        let share = |range: &Range| Range::of_signs(range.signs()).closure().meet(&Range::closed(-1, 1));
        Some(Self {
            random: noises.iter().chain(&ranges).map(|(var, _)| *var).collect(),
            shares: ranges.iter().map(|(var, range)| (*var, share(range))).collect(),
            cutoff: Expr::from(choice.var).pow(&choice.power).scale(&choice.reach),
            facts: facts.binding(ranges),
            node,
            noises,
            cell,
            choice,
            large,
            body,
            increments,
        })
    }

    fn mean(&self, integrand: &Expr) -> Expr {
        integrand.substitute(&self.increments).expect(self.noises)
    }

    fn with_increments(&self, expr: &Expr, value: impl Fn(Var, &Range) -> Expr) -> Expr {
        expr.substitute(&self.shares.iter().map(|(var, share)| (*var, value(*var, share))).collect::<Vec<_>>())
    }

    /// Some function of the coordinates, which is another one for each `count`.
    fn unknown(&self, count: &mut i64, range: Range) -> Expr {
        *count += 1;
        let order = (self.choice.order as i64).into();
        Expr::unknown(
            "remainder",
            &[self.node.clone(), self.cutoff.clone(), (&self.choice.moment).into(), order, (*count).into()],
            range,
        )
    }

    fn expand(&self) -> Option<Expr> {
        let (order, either_sign) = (Rational::from(self.choice.order as i64), Range::closed(-1, 1));
        let near = self.facts.binding(self.shares.iter().cloned());
        let in_shares = |expr: &Expr| self.with_increments(expr, |var, _| &self.cutoff * Expr::from(var));
        let near_body =
            self.with_increments(&near.restrict(&in_shares(&self.body)), |var, _| Expr::from(var) / &self.cutoff);
        let size: Expr = self.increments.iter().map(|(var, _)| Expr::from(*var).abs()).sum();
        // A bound on E[B·Sᵏ]/Tᵏ, which is at least E[B; S > T].
        let tail = |factor: &Expr, k: Rational| self.mean(&(factor * size.pow(&k))) / self.cutoff.pow(&k);
        let (mut parts, mut count) = (Vec::new(), 0);
        for (quiet, weight, mixed) in self.terms(&near_body, Expr::one())? {
            let has_only_increments = self.noises.iter().all(|(var, _)| !mixed.depends_on(*var));
            let is_smooth = !mixed.has_switch() && has_only_increments && near.is_regular(&in_shares(&mixed), true);
            if !is_smooth || !self.facts.is_regular(&quiet, false) || !self.facts.is_regular(&weight, false) {
                return None;
            }
            let tilt = self.tilt(&mixed);
            let (weight, mixed) = (weight * &tilt, mixed / &tilt);
            for (monomial, degree, derivative) in self.taylor_terms(&mixed) {
                if degree < self.choice.order {
                    let coefficient = &quiet * self.with_increments(&derivative, |_, _| Expr::zero()).hold();
                    let (factor, size) = (&weight * &monomial, (weight.abs() * monomial.abs()));
                    parts.push(&coefficient * self.mean(&factor));
                    // Each of these means picks its own order of integration.
                    if may_depend_on_order(&factor.substitute(&self.increments), &self.random, &self.facts) {
                        parts.push(self.mean(&size).finite());
                    }
                    if !self.increments.is_empty() {
                        parts.push(
                            self.unknown(&mut count, either_sign.clone())
                                * coefficient
                                * tail(&size, self.moment_left(&size)),
                        );
                    }
                } else {
                    let mut worst: Vec<_> = self
                        .shares
                        .iter()
                        .map(|(var, share)| (*var, &self.cutoff * self.unknown(&mut count, share.clone())))
                        .collect();
                    worst.retain(|(var, _)| derivative.depends_on(*var));
                    let bound =
                        tail(&weight.abs(), self.moment_left(&weight).min(order.clone())) * self.cutoff.pow(&order);
                    parts.push(
                        self.unknown(&mut count, either_sign.clone())
                            * &quiet
                            * derivative.substitute(&worst).hold()
                            * bound,
                    );
                }
            }
        }
        if !self.increments.is_empty() {
            let far = self.envelope()?;
            let jumps =
                merged(far).into_iter().map(|(own, theirs)| own.hold() * tail(&theirs, self.moment_left(&theirs)));
            parts.push(jumps.sum::<Expr>() * self.unknown(&mut count, either_sign));
        }
        Some(parts.into_iter().sum())
    }

    /// An envelope of the integrand: the sum of those of its pieces, so that a maximum inside an exponential comes apart.
    fn envelope(&self) -> Option<Envelope> {
        let envelopes = RefCell::new(Vec::new());
        self.body.lift(&self.facts, &mut 16, &|piece, here| {
            let separation = Separation { facts: &self.facts, here, large: &self.large, noise: &self.random };
            envelopes.borrow_mut().push(separation.of(piece, &Rational::ONE));
            Expr::zero()
        });
        Some(itertools::Itertools::unique(envelopes.into_inner().into_iter()).collect::<Option<Vec<_>>>()?.concat())
    }

    /// The chosen moment less the degree of a factor in the noise, or 0. Any choice would be sound.
    fn moment_left(&self, factor: &Expr) -> Rational {
        fn degree(expr: &Expr, random: &Vars) -> Rational {
            let degrees = expr.args().iter().map(|arg| degree(arg, random));
            match expr.op() {
                _ if !expr.free().meets(random) => Rational::ZERO,
                Op::Variable(_) => Rational::ONE,
                Op::Product(exponents) => degrees.zip(exponents).map(|(degree, power)| degree * power.abs()).sum(),
                Op::Sum(..) | Op::Abs | Op::Max | Op::Hold => degrees.max().unwrap_or(Rational::ZERO),
                _ => Rational::ZERO,
            }
        }
        (&self.choice.moment - degree(factor, &self.random)).max(Rational::ZERO)
    }

    /// Triples (a, w, m) whose products add up to `piece` times `indicator`. A switch that is free of the large
    /// coordinates goes into w.
    fn terms(&self, piece: &Expr, indicator: Expr) -> Option<Vec<(Expr, Expr, Expr)>> {
        let wanted = |node: &Expr| node.free().meets(&self.large) && node.free().meets(&self.random);
        let Some(switch) = piece.first_switch(&wanted) else {
            let split = |(moving, quiet): (Expr, Expr)| {
                let (mixed, weight) = moving.split_product(&self.large);
                (quiet, weight * &indicator, mixed)
            };
            return Some(piece.collect(&self.random).into_iter().map(split).collect());
        };
        if switch.free().meets(&self.large) || indicator.args().len() > 6 || !self.facts.is_regular(&switch, false) {
            return None;
        }
        let arms = [0, 1, 2].map(|sign| piece.decide(&switch, sign));
        let terms = itertools::Itertools::unique(arms.iter()).map(|arm| {
            self.terms(
                arm,
                &indicator * switch.branch(std::array::from_fn(|sign| i64::from(arms[sign] == *arm).into())),
            )
        });
        Some(terms.collect::<Option<Vec<_>>>()?.concat()).filter(|terms| terms.len() <= MAX_TERMS)
    }

    /// exp(c·ζ), where c is the slope that the exponent of m has at infinity. Any c would be sound.
    fn tilt(&self, mixed: &Expr) -> Expr {
        let exponent: Expr =
            mixed.factors().1.iter().filter_map(|(base, _)| base.argument_of(Function::Exp).cloned()).sum();
        let slopes = self.increments.iter().filter_map(|(var, _)| {
            let slope = self.with_increments(&exponent.derivative(*var), |_, _| Expr::zero());
            let (scale, rate) = leading_terms(&slope, self.cell, 3).into_iter().next()?;
            (scale.is_one() && !rate.free().meets(&self.large)).then(|| rate * Expr::from(*var))
        });
        slopes.sum::<Expr>().expand().exp()
    }

    /// For each multi-index α up to the order: ζᵅ, |α|, and ∂ᵅm/α!, unless that is 0.
    fn taylor_terms(&self, mixed: &Expr) -> Vec<(Expr, usize, Expr)> {
        self.increments.iter().fold(vec![(Expr::one(), 0, mixed.clone())], |terms, (var, _)| {
            let raised = |(monomial, degree, derivative): (Expr, usize, Expr)| {
                (1..).scan((monomial, degree, derivative), |term, count: i64| {
                    let next = (&term.0 * Expr::from(*var), term.1 + 1, term.2.derivative(*var) / Expr::from(count));
                    Some(std::mem::replace(term, next))
                        .filter(|(_, degree, derivative)| *degree <= self.choice.order && !derivative.is_zero())
                })
            };
            terms.into_iter().flat_map(raised).collect()
        })
    }
}

/// Gives a variable to each largest part that has noise but no large coordinate, inside a function that has both.
fn name_increments(body: &Expr, large: &Vars, noise: &Vars) -> Option<(Expr, Vec<(Var, Expr)>)> {
    let increments: RefCell<Vec<Expr>> = RefCell::default();
    let name = |part: Expr| {
        if !part.free().meets(noise) {
            return part;
        }
        let mut known = increments.borrow_mut();
        let (weight, factors) = part.factors();
        let unit = Expr::assemble(Rational::ONE, factors);
        let lead = unit.terms().1.first().map_or(Rational::ONE, |(_, lead)| Rational::from(lead.sign() as i64));
        let unit = unit.scale(&(&lead * weight.abs()));
        let place = known.iter().position(|other| (other / &unit).as_number().is_some()).unwrap_or_else(|| {
            known.push(unit.clone());
            known.len() - 1
        });
        let ratio = (&unit / &known[place]).scale(&(lead * Rational::from(weight.sign() as i64)));
        Var::placeholders().nth(place).map_or_else(Expr::undefined, |var| ratio * Expr::from(var))
    };
    let is_mixed = |node: &Expr| node.free().meets(large) && node.free().meets(noise);
    let inside = |part: &Expr| {
        part.rewrite(&|node, again| match node.op() {
            _ if !node.free().meets(large) || !node.free().meets(noise) => Some(name(node.clone())),
            Op::Sum(..) => {
                let (moving, fixed) = node.split_sum(large);
                let (noisy, quiet) = fixed.split_sum(noise);
                let (constant, terms) = moving.terms();
                Some(
                    Expr::combination(constant, terms.into_iter().map(|(term, weight)| (again(&term), weight)))
                        + name(noisy)
                        + quiet,
                )
            }
            Op::Branch if !node.args()[0].free().meets(large) => {
                Some(node.args()[0].branch(std::array::from_fn(|arm| again(&node.args()[arm + 1]))))
            }
            _ if !node.op().binds().is_empty() => Some(node.clone()),
            _ => None,
        })
    };
    let named = body.rewrite(&|node, again| match (node.op(), node.args()) {
        _ if !is_mixed(node) => Some(node.clone()),
        (Op::Sum(..), _) => None,
        (Op::Branch, [switch, arms @ ..]) => {
            let switch = if is_mixed(switch) { inside(switch) } else { switch.clone() };
            Some(switch.branch(std::array::from_fn(|arm| again(&arms[arm]))))
        }
        (Op::Product(exponents), bases) => {
            let is_polynomial =
                |base: &Expr, power: &Rational| !is_mixed(base) || power.is_whole() && power.is_positive();
            Some(
                node.with_args(
                    bases
                        .iter()
                        .zip(exponents)
                        .map(|(base, power)| if is_polynomial(base, power) { again(base) } else { inside(base) })
                        .collect(),
                ),
            )
        }
        (Op::Apply(Function::Exp), [exponent]) => Some(again(exponent).exp()),
        _ => Some(inside(node)),
    });
    let increments = increments.into_inner();
    (increments.len() <= MAX_INCREMENTS).then(|| (named, Var::placeholders().zip(increments).collect()))
}
