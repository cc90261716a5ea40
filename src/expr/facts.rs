//! What is known of the variables, and what follows for the range and the branches of an expression.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{AtInfinity, Evaluator, Expr, NoIntegrals, Op, Tape, Var};
use crate::arith::{Big, Function, Range, Rational, Real, Signs, with_precision};

/// Each arm that is entered doubles the work on a range.
const MAX_ARMS_ENTERED: usize = 2;
/// No arm with more nodes than this is entered.
const MAX_ARM_NODES: usize = 24;

/// A range for each of some variables and of some other expressions.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    known: FxHashMap<Expr, Range>,
    knows_of_sums: bool,
    /// How many arms deep a range is being sharpened by their switches.
    arms_entered: usize,
    derived: RefCell<FxHashMap<Expr, Range>>,
}

/// Writes an expression as factor·core + shift, where the core's first term has coefficient 1.
fn core_of(expr: &Expr) -> (Rational, Expr, Rational) {
    let (shift, terms) = expr.terms();
    let factor = terms.first().map_or(Rational::ONE, |(_, weight)| weight.clone());
    let core = Expr::combination(Rational::ZERO, terms.into_iter().map(|(term, weight)| (term, weight / &factor)));
    (factor, core, shift)
}

impl Facts {
    pub fn new(ranges: impl IntoIterator<Item = (Var, Range)>) -> Self {
        Self { known: ranges.into_iter().map(|(var, range)| (var.into(), range)).collect(), ..Self::default() }
    }

    fn fresh(&self) -> Self {
        Self { known: self.known.clone(), derived: RefCell::default(), ..*self }
    }

    /// The facts inside a node that binds these variables: whatever was known of their namesakes is dropped.
    pub fn binding(&self, bound: impl IntoIterator<Item = (Var, Range)>) -> Self {
        let mut inside = self.fresh();
        for (var, range) in bound {
            inside.known.retain(|expr, _| !expr.depends_on(var));
            inside.known.insert(var.into(), range);
        }
        inside
    }

    /// The facts where `switch` has one of these signs.
    pub fn assuming(&self, switch: &Expr, signs: Signs) -> Self {
        let (factor, core, shift) = core_of(switch);
        let range = Range::of_signs(signs).add(&Range::point(-shift)).scale(&(Rational::ONE / factor));
        let mut narrower = self.fresh();
        narrower.knows_of_sums |= matches!(core.op(), Op::Sum(..));
        let known = narrower.known.entry(core).or_insert(Range::ENTIRE);
        *known = Some(known.meet(&range)).filter(|both| !both.is_empty()).unwrap_or(range);
        narrower
    }

    /// The facts inside the last argument of a node, unless they are the same.
    fn inside(&self, node: &Expr) -> Option<Self> {
        match (node.op(), node.args()) {
            (Op::Integral(var), [lo, hi, _]) => Some(self.binding([(*var, self.between(lo, hi))])),
            (op, _) => Some(op.binds()).filter(|bound| !bound.is_empty()).map(|bound| self.binding(bound)),
        }
    }

    /// A range around the numbers strictly between two limits of integration.
    pub fn between(&self, lo: &Expr, hi: &Expr) -> Range {
        let open = |end: Option<crate::arith::End>| crate::arith::End::open(end?.at);
        Some(Range { lo: open(self.range(lo).lo), hi: open(self.range(hi).hi) })
            .filter(|range| !range.is_empty())
            .unwrap_or(Range::ENTIRE)
    }

    /// A range around the values, at the points where the facts hold and the expression is defined.
    pub fn range(&self, expr: &Expr) -> Range {
        if let Some(range) = self.derived.borrow().get(expr) {
            return range.clone();
        }
        let mut range = self.range_by_form(expr);
        if self.knows_of_sums && matches!(expr.op(), Op::Sum(..)) {
            let (factor, core, shift) = core_of(expr);
            if let Some(known) = self.known.get(&core) {
                range = range.meet(&known.scale(&factor).add(&Range::point(shift)));
            }
        } else if let Some(known) = self.known.get(expr) {
            range = range.meet(known);
        }
        let range = if range.is_empty() { Range::ENTIRE } else { range };
        self.derived.borrow_mut().insert(expr.clone(), range.clone());
        range
    }

    fn range_by_form(&self, expr: &Expr) -> Range {
        match (expr.op(), expr.args()) {
            (Op::Number(value), _) => Range::point(value.clone()),
            (Op::Pi, _) => Range::from_mpfr(Big::pi),
            (Op::Sum(constant, weights), terms) => terms
                .iter()
                .zip(weights)
                .fold(Range::point(constant.clone()), |sum, (term, weight)| sum.add(&self.range(term).scale(weight))),
            (Op::Product(exponents), bases) => {
                let powers = bases.iter().zip(exponents).map(|(base, exponent)| self.range(base).pow(exponent));
                let range = powers.reduce(|product, power| product.mul(&power).shortened()).unwrap_or(Range::ENTIRE);
                let ceiling = expr.ceiling().and_then(|ceiling| self.range(&ceiling).hi);
                ceiling.map_or(range.clone(), |size| range.meet(&Range::closed(-&size.at, size.at)))
            }
            (Op::Apply(Function::Gamma), [inner]) => self.range(inner).apply(Function::Gamma).meet(&Range::POSITIVE),
            (Op::Apply(function), [inner]) => self.range(inner).apply(*function),
            (Op::Hold, [inner]) => self.range(inner),
            (Op::Abs, [inner]) => self.range(inner).abs(),
            (Op::Max, [left, right]) => self.range(left).max(&self.range(right)),
            (Op::Branch, [switch, arms @ ..]) => {
                let taken = arms.iter().zip(self.range(switch).signs()).filter(|(_, is_taken)| *is_taken);
                let ranges = itertools::Itertools::dedup(taken.map(|(arm, _)| arm))
                    .map(|arm| self.range_where(arm, switch, std::array::from_fn(|sign| arms[sign] == *arm)));
                ranges.reduce(|hull, arm| hull.hull(&arm)).unwrap_or(Range::ENTIRE)
            }
            (Op::Norm(kind), entries) => match kind.formula(entries) {
                Some(formula) => self.range(&formula),
                None => Range::NON_NEGATIVE,
            },
            (Op::Grid(grid), args) => grid.range(&args.iter().map(|arg| self.range(arg)).collect::<Vec<_>>()),
            (Op::Finite, [mean]) if self.range(mean).is_bounded() => Range::point(Rational::ZERO),
            (Op::Unknown(unknown), _) => unknown.range.clone(),
            // A mean lies in any range that holds all the values.
            (Op::Expect(_) | Op::Poisson(_), [.., body]) => self.binding(expr.op().binds()).range(body),
            (Op::Rows(table), [body]) => self.binding(table.ranges()).range(body).scale(table.total_weight()),
            _ => Range::ENTIRE,
        }
    }

    /// The range of an arm. Lemma: it counts only where its switch has one of its signs.
    fn range_where(&self, arm: &Expr, switch: &Expr, signs: Signs) -> Range {
        let range = self.range(arm);
        let is_short = || arm.depth() <= switch.depth() + 4 && arm.nodes().len() <= MAX_ARM_NODES;
        if range.is_bounded() || self.arms_entered >= MAX_ARMS_ENTERED || arm.free() != switch.free() || !is_short() {
            return range;
        }
        Self { arms_entered: self.arms_entered + 1, ..self.assuming(switch, signs) }.range(arm)
    }

    /// Lemma: a continuous function of one variable whose slope keeps one strict sign lies between its values at the
    /// ends, and does not reach the value at an open end.
    fn range_by_ends(&self, expr: &Expr) -> Option<Range> {
        let var = itertools::Itertools::exactly_one(expr.free().iter()).ok()?;
        let span = Some(self.range(&var.into())).filter(|span| span.is_bounded() && span.as_point().is_none())?;
        if expr.terms().1.len() < 2 || expr.has_switch() || expr.has_mean() {
            return None;
        }
        let (closed, slope) = (Self::new([(var, span.closure())]), expr.derivative(var));
        let rises =
            match Self::new([(var, Range::open(span.lower()?.clone(), span.upper()?.clone()))]).range(&slope).signs() {
                [true, false, false] => false,
                [false, false, true] => true,
                _ => return None,
            };
        let is_smooth = expr
            .nodes()
            .iter()
            .chain(&slope.nodes())
            .flat_map(|node| node.faults(true))
            .all(|fault| !closed.range(&fault).signs()[2]);
        let (first, last) = if rises { (span.lo?, span.hi?) } else { (span.hi?, span.lo?) };
        let value = |end: &crate::arith::End| closed.range(&expr.at(var, &(&end.at).into()));
        let lo = value(&first).lo.map(|lo| crate::arith::End { at: lo.at, is_open: first.is_open });
        let hi = value(&last).hi.map(|hi| crate::arith::End { at: hi.at, is_open: last.is_open });
        Some(Range { lo, hi }).filter(|range| is_smooth && !range.meet(&self.range(expr)).is_empty())
    }

    /// The signs that the expression may have: by its range, and by its order of growth in the large variables.
    pub fn signs(&self, expr: &Expr) -> Signs {
        let by_range = self.range(expr).signs();
        let by_range = if by_range[1] {
            self.range_by_ends(expr).map_or(by_range, |range| range.meet(&self.range(expr)).signs())
        } else {
            by_range
        };
        if by_range.iter().filter(|may| **may).count() == 1 || expr.has_mean() {
            return by_range;
        }
        let ranges: Vec<_> = expr.free().iter().map(|var| (var, self.range(&var.into()))).collect();
        let is_costly = || expr.nodes().iter().any(|node| matches!(node.op(), Op::Rows(_)));
        if !ranges.iter().any(|(_, range)| AtInfinity::<Big>::is_large(range)) || is_costly() {
            return by_range;
        }
        let by_growth = with_precision(64, || {
            let tape = Tape::new(expr);
            Evaluator::<AtInfinity<Big>>::beyond(&tape, &ranges).signs(tape.root(), &mut NoIntegrals)
        });
        Some(std::array::from_fn(|sign| by_range[sign] && by_growth[sign]))
            .filter(|both: &Signs| both.contains(&true))
            .unwrap_or(by_range)
    }

    pub fn is_positive(&self, expr: &Expr) -> bool {
        self.signs(expr) == [false, false, true]
    }

    pub fn is_negative(&self, expr: &Expr) -> bool {
        self.signs(expr) == [true, false, false]
    }

    /// The range of an expression, or the half-line below `first` or above `last` if its signs show that it lies there.
    fn beyond(&self, expr: &Expr, first: &Rational, last: &Rational) -> Range {
        let range = self.range(expr);
        match range.is_bounded() {
            false if !self.signs(&(expr - Expr::from(last)))[0] => Range::NON_NEGATIVE.add(&Range::point(last.clone())),
            false if !self.signs(&(expr - Expr::from(first)))[2] => {
                Range::NON_NEGATIVE.neg().add(&Range::point(first.clone()))
            }
            _ => range,
        }
    }

    /// Drops the arms that are never taken where the facts hold.
    pub fn restrict(&self, expr: &Expr) -> Expr {
        expr.rewrite(&|node, again| {
            if !node.has_switch() {
                return Some(node.clone());
            }
            if let Some(inside) = self.inside(node) {
                let (body, outside) = node.args().split_last()?;
                return Some(node.with_args(outside.iter().map(again).chain([inside.restrict(body)]).collect()));
            }
            if let Op::Grid(grid) = node.op() {
                let args: Vec<_> = node.args().iter().map(again).collect();
                let ranges = args
                    .iter()
                    .zip(grid.knots())
                    .map(|(arg, knots)| self.beyond(arg, &knots[0], &knots[knots.len() - 1]));
                return Some(
                    grid.range(&ranges.collect::<Vec<_>>()).as_point().map_or_else(|| node.with_args(args), Expr::from),
                );
            }
            let (switch, arms) = node.as_branch()?;
            let switch = again(&switch);
            let mut signs = self.signs(&switch);
            if *node.op() != Op::Branch {
                // The two arms of a kink agree where its switch is 0.
                return (!signs[0] || !signs[2]).then(|| again(&arms[if signs[0] { 0 } else { 2 }]));
            }
            signs[1] |= !signs.contains(&true);
            let nearest_taken =
                [[0, 1, 2], [1, 2, 0], [2, 1, 0]].map(|order| order.into_iter().find(|sign| signs[*sign]).unwrap_or(1));
            Some(switch.branch(nearest_taken.map(|arm| again(&arms[arm]))))
        })
    }
}
