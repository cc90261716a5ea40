//! Evaluating a tape in an algebra. An arm that is never taken is never evaluated.

use std::borrow::Cow;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::scalars::Entry;
use super::{Algebra, AtInfinity, Intervals, NormKind, OnBox, Op, Slot, Tape, Var};
use crate::arith::{Basis, Growth, Interval, Range, Real, Signs, Taylor, meter};

/// A norm is tried at the corners of at most this many factors.
const MAX_CORNER_FACTORS: usize = 6;

/// Encloses the integrals and Poisson means that an evaluation meets.
pub trait Integrator {
    fn integrate<A: Algebra>(&mut self, evaluator: &mut Evaluator<A>, slot: Slot) -> A::Value;
}

/// Knows nothing of any integral.
pub struct NoIntegrals;

impl Integrator for NoIntegrals {
    fn integrate<A: Algebra>(&mut self, _: &mut Evaluator<A>, _: Slot) -> A::Value {
        Interval::entire().into()
    }
}

/// A tape, values for its variables, and the results so far.
pub struct Evaluator<'t, A: Algebra> {
    pub tape: &'t Tape,
    pub algebra: A,
    /// How many integrals enclose the current point of the evaluation.
    pub depth: usize,
    /// Operations done, weighted by their cost.
    pub work: u64,
    /// On a box that is unbounded, the ranges of the first bindings.
    ranges: Vec<(Var, Range)>,
    bindings: Vec<(Var, A::Value)>,
    results: Vec<Option<A::Value>>,
}

impl<'t, R: Real> Evaluator<'t, OnBox<R>> {
    /// Taylor models of this order on a box, unless they would be too large. The k-th variable with a bounded range
    /// of positive width is the k-th dimension.
    pub fn on_box(tape: &'t Tape, ranges: &[(Var, Range)], order: usize) -> Option<Self> {
        let is_dimension = |range: &Range| order > 0 && range.is_bounded() && range.as_point().is_none();
        let vars: SmallVec<_> = ranges.iter().filter(|(_, range)| is_dimension(range)).map(|(var, _)| *var).collect();
        let basis = Basis::get(vars.len() + tape.nesting(), order)?;
        let bindings =
            ranges.iter().map(|(var, range)| match (vars.iter().position(|own| own == var), &range.lo, &range.hi) {
                (Some(dimension), Some(lo), Some(hi)) => {
                    (*var, Taylor::coordinate(basis, dimension, [R::enclose(&lo.at), R::enclose(&hi.at)]))
                }
                _ => (*var, range.enclose().into()),
            });
        let bindings = bindings.collect();
        Some(Self::new(tape, OnBox { basis, vars, arithmetic: PhantomData }, bindings).knowing(ranges))
    }
}

impl<'t, R: Real> Evaluator<'t, Intervals<R>> {
    pub fn plain(tape: &'t Tape, ranges: &[(Var, Range)]) -> Self {
        let bindings = ranges.iter().map(|(var, range)| (*var, range.enclose())).collect();
        Self::new(tape, Intervals(PhantomData), bindings).knowing(ranges)
    }
}

impl<'t, R: Real> Evaluator<'t, AtInfinity<R>> {
    /// Orders of growth in the variables whose ranges are large.
    pub fn beyond(tape: &'t Tape, ranges: &[(Var, Range)]) -> Self {
        let mut frontier = Vec::new();
        let bindings = ranges.iter().map(|(var, range)| {
            if !AtInfinity::<R>::is_large(range) {
                return (*var, range.enclose().into());
            }
            frontier.push(Interval::point(range.abs().enclose::<R>().lo().clone()));
            let direction = Interval::whole_number(if range.hi.is_none() { 1 } else { -1 });
            (*var, Growth::variable(frontier.len() - 1, &frontier).scale(&direction))
        });
        let bindings = bindings.collect();
        Self::new(tape, AtInfinity { frontier }, bindings)
    }
}

impl<'t, A: Algebra> Evaluator<'t, A> {
    fn new(tape: &'t Tape, algebra: A, bindings: Vec<(Var, A::Value)>) -> Self {
        Self {
            tape,
            algebra,
            depth: 0,
            work: 0,
            ranges: Vec::new(),
            bindings,
            results: vec![None; tape.instructions.len()],
        }
    }

    fn knowing(self, ranges: &[(Var, Range)]) -> Self {
        if ranges.iter().all(|(_, range)| range.is_bounded()) { self } else { Self { ranges: ranges.to_vec(), ..self } }
    }

    /// An evaluator with the same variables, and `var` as one more large variable, which is at least `from`.
    pub fn with_large<'u>(
        &self,
        tape: &'u Tape,
        var: Var,
        from: Interval<A::Real>,
    ) -> Evaluator<'u, AtInfinity<A::Real>> {
        let frontier = [self.algebra.frontier(), &[from]].concat();
        let inherited = self.bindings.iter().map(|(var, value)| (*var, self.algebra.to_growth(value)));
        let bindings = inherited.chain([(var, Growth::variable(frontier.len() - 1, &frontier))]).collect();
        let (depth, ranges) = (self.depth + 1, self.ranges.clone());
        Evaluator { depth, ranges, ..Evaluator::new(tape, AtInfinity { frontier }, bindings) }
    }

    /// The value in a slot, with more variables bound.
    pub fn value_with(
        &mut self,
        slot: Slot,
        bound: impl IntoIterator<Item = (Var, A::Value)>,
        integrator: &mut impl Integrator,
    ) -> A::Value {
        let outer = self.bindings.len();
        self.bindings.extend(bound);
        self.forget(slot, outer);
        let is_own = self.bindings[outer..].iter().any(|(var, _)| self.tape.node(slot).depends_on(*var));
        let value = if is_own && !self.tape.node(slot).has_mean() {
            self.take(slot, integrator)
        } else {
            self.value(slot, integrator)
        };
        self.forget(slot, outer);
        self.bindings.truncate(outer);
        value
    }

    /// Forgets what depends on the bindings from `first` on. Means are forgotten too, so that each evaluation of a
    /// body asks its integrator the same questions.
    fn forget(&mut self, body: Slot, first: usize) {
        let mut means: SmallVec<[Slot; 8]> = smallvec::smallvec![body];
        while let Some(slot) = means.pop() {
            if self.tape.node(slot).has_mean() && self.results[slot].take().is_some() {
                means.extend_from_slice(self.tape.args(slot));
            }
        }
        for (var, _) in &self.bindings[first..] {
            self.tape.dependents.get(var).into_iter().flatten().for_each(|slot| self.results[*slot] = None);
        }
    }

    pub fn value(&mut self, slot: Slot, integrator: &mut impl Integrator) -> A::Value {
        self.ensure(slot, integrator);
        self.result(slot).clone()
    }

    /// The value in a slot that will not be needed again.
    pub fn take(&mut self, slot: Slot, integrator: &mut impl Integrator) -> A::Value {
        self.ensure(slot, integrator);
        self.results[slot].take().unwrap_or_else(|| Interval::entire().into())
    }

    /// The signs that the value in a slot may have.
    pub fn signs(&mut self, slot: Slot, integrator: &mut impl Integrator) -> Signs {
        self.ensure(slot, integrator);
        self.signs_of(self.result(slot))
    }

    fn signs_of(&self, value: &A::Value) -> Signs {
        self.algebra.signs_within(value, &self.algebra.range(value))
    }

    /// The value in a slot, if the evaluation has needed it.
    pub fn known(&self, slot: Slot) -> Option<&A::Value> {
        self.results[slot].as_ref()
    }

    fn result(&self, slot: Slot) -> &A::Value {
        self.known(slot).expect("an argument is evaluated before it is used")
    }

    fn ensure(&mut self, slot: Slot, integrator: &mut impl Integrator) {
        if self.results[slot].is_some() {
            return;
        }
        let instruction = &self.tape.instructions[slot];
        let is_kept = A::Real::IS_DOUBLE && instruction.node.is_constant() && !instruction.node.has_mean();
        let value = match instruction.constant.get().filter(|_| is_kept) {
            Some(&(lo, hi)) => Interval::between(lo, hi).into(),
            // Work on a constant is not counted, since which thread does it is a matter of chance.
            None if is_kept => {
                let range = Evaluator::<Intervals<A::Real>>::plain(self.tape, &[]).compute(slot, &mut NoIntegrals);
                instruction.constant.get_or_init(|| (range.lo().to_f64(), range.hi().to_f64()));
                range.into()
            }
            None => {
                let work = self.algebra.cost() * instruction.args.len().max(1) as u64;
                self.work += work;
                meter::spend(work);
                self.compute(slot, integrator)
            }
        };
        self.results[slot] = Some(value);
    }

    fn compute(&mut self, slot: Slot, integrator: &mut impl Integrator) -> A::Value {
        let instruction = &self.tape.instructions[slot];
        let args = instruction.args.as_slice();
        match instruction.node.op() {
            Op::Integral(_) | Op::Poisson(_) => return integrator.integrate(self, slot),
            Op::Expect(_) => return Interval::entire().into(),
            Op::Branch => {
                let signs = self.signs(args[0], integrator);
                let mut taken: SmallVec<[Slot; 3]> = SmallVec::new();
                for (arm, _) in args[1..].iter().zip(signs).filter(|(_, may)| *may) {
                    taken.extend((!taken.contains(arm)).then_some(*arm));
                }
                let values: SmallVec<[_; 3]> = taken.into_iter().map(|arm| self.value(arm, integrator)).collect();
                return values
                    .into_iter()
                    .reduce(|left, right| self.algebra.either(&left, &right))
                    .unwrap_or(Interval::entire().into());
            }
            Op::Rows(table) => {
                return (0..table.rows().len()).fold(Interval::zero().into(), |sum, row| {
                    let bound =
                        table.vars().iter().enumerate().map(|(column, var)| (*var, table.enclose(row, column).into()));
                    let term = self.value_with(args[0], bound, integrator);
                    let terms = [(&sum, Interval::one()), (&term, table.enclose(row, table.vars().len()))];
                    self.algebra.combination(Interval::zero(), terms.into_iter())
                });
            }
            _ => {}
        }
        let needed = || args.iter().chain(&instruction.companion);
        // A sum over rows may forget results as it binds its variables, but each is found again before it is used.
        while let Some(missing) = needed().position(|arg| self.results[*arg].is_none()) {
            needed().skip(missing).for_each(|arg| self.ensure(*arg, integrator));
        }
        if let op @ (Op::Grid(grid) | Op::Blend(grid)) = instruction.node.op() {
            let args: SmallVec<[_; 2]> = args.iter().filter_map(|arg| self.results[*arg].as_ref()).collect();
            let before = self.work;
            let value = match op {
                Op::Grid(_) => grid.enclose(&self.algebra, &args, self.algebra.order(), &mut self.work),
                _ => grid.enclose_blend(&self.algebra, &args, &mut self.work),
            };
            meter::spend(self.work - before);
            return value;
        }
        let value = self.combine(slot);
        if *instruction.node.op() == Op::Hold && !self.algebra.is_finite(&value) {
            self.by_growth(slot, value)
        } else {
            value
        }
    }

    /// On a half-line, a part such as x·exp(−x) is bounded by its order of growth.
    fn by_growth(&mut self, slot: Slot, value: A::Value) -> A::Value {
        let (node, inner) = (self.tape.node(slot), &self.bindings[self.ranges.len().min(self.bindings.len())..]);
        if inner.iter().any(|(var, _)| node.depends_on(*var))
            || !self.ranges.iter().any(|(_, range)| AtInfinity::<A::Real>::is_large(range))
        {
            return value;
        }
        let mut evaluator = Evaluator::<AtInfinity<A::Real>>::beyond(self.tape, &self.ranges);
        let growth = evaluator.value(slot, &mut NoIntegrals);
        self.work += evaluator.work;
        growth.range().clone().into()
    }

    /// The value of an operation whose arguments are all known.
    fn combine(&self, slot: Slot) -> A::Value {
        let (instruction, algebra) = (&self.tape.instructions[slot], &self.algebra);
        let arg = |index: usize| self.result(instruction.args[index]);
        match instruction.node.op() {
            Op::Number(_) => instruction.numbers.get(0).into(),
            Op::Pi => A::Real::pi().into(),
            Op::Variable(var) => self
                .bindings
                .iter()
                .rfind(|(own, _)| own == var)
                .map_or(Interval::entire().into(), |(_, value)| value.clone()),
            Op::Unknown(unknown) => unknown.range.enclose().into(),
            Op::Sum(_, weights) => {
                let terms = (0..weights.len()).map(|index| (arg(index), instruction.numbers.get(index)));
                algebra.combination(instruction.numbers.get(weights.len()), terms)
            }
            Op::Product(exponents) => {
                let powers = exponents.iter().enumerate().map(|(index, power)| {
                    if power.is_one() { Cow::Borrowed(arg(index)) } else { Cow::Owned(algebra.pow(arg(index), power)) }
                });
                let product = powers.reduce(|product, power| Cow::Owned(algebra.mul(&product, &power)));
                let product = product.map_or_else(|| Interval::one().into(), Cow::into_owned);
                match instruction.companion {
                    Some(ceiling) => {
                        algebra.within(product, &Interval::symmetric(algebra.range(self.result(ceiling)).magnitude()))
                    }
                    None => product,
                }
            }
            Op::Apply(function) => algebra.apply(arg(0), *function),
            Op::Hold => arg(0).clone(),
            Op::Abs => match self.signs_of(arg(0)) {
                [false, ..] => arg(0).clone(),
                [.., false] => algebra.neg(arg(0)),
                _ => algebra.abs(arg(0)),
            },
            Op::Max => match self.signs_of(&algebra.sub(arg(0), arg(1))) {
                [false, ..] => arg(0).clone(),
                [.., false] => arg(1).clone(),
                _ => algebra.max(arg(0), arg(1)),
            },
            Op::Finite if algebra.is_finite(arg(0)) => Interval::zero().into(),
            Op::Norm(kind) => {
                let factors: Vec<_> =
                    instruction.args.iter().map(|factor| algebra.range(self.result(*factor))).collect();
                let range = norm_by_corners(*kind, &instruction.matrix, &factors);
                instruction
                    .companion
                    .map_or(range.clone().into(), |formula| algebra.within(self.result(formula).clone(), &range))
            }
            _ => Interval::entire().into(),
        }
    }
}

/// Lemma: the matrix is affine in each factor and a norm is convex, so the norm is largest at a corner of their ranges.
fn norm_by_corners<R: Real>(kind: NormKind, entries: &[Entry], factors: &[Interval<R>]) -> Interval<R> {
    let norm = |factors: &[Interval<R>]| {
        let term = |(coefficient, own): &(_, SmallVec<[usize; 4]>)| {
            own.iter().fold(R::enclose(coefficient), |product, factor| product.mul(&factors[*factor]))
        };
        let entry = |terms: &Entry| terms.iter().map(term).fold(Interval::zero(), |sum, term| sum.add(&term));
        kind.enclose(&entries.iter().map(entry).collect::<Vec<_>>())
    };
    let looseness = |factor: &usize| factors[*factor].ball().1.to_f64() / factors[*factor].magnitude().to_f64();
    let is_squared =
        |factor: &usize| entries.iter().flatten().any(|(_, own)| own.iter().filter(|own| *own == factor).count() > 1);
    let mut wide: Vec<_> = (0..factors.len())
        .filter(|factor| factors[*factor].is_bounded() && !is_squared(factor) && looseness(factor) > 1e-9)
        .collect();
    wide.sort_by(|a, b| looseness(b).total_cmp(&looseness(a)));
    wide.truncate(if entries.len() <= 100 { MAX_CORNER_FACTORS } else { 1 });
    let plain = norm(factors);
    let mut corner = factors.to_vec();
    let corners = (0..1usize << wide.len()).filter(|_| !wide.is_empty()).map(|choice| {
        for (bit, factor) in wide.iter().enumerate() {
            corner[*factor] = Interval::point(
                if choice >> bit & 1 == 0 { factors[*factor].lo() } else { factors[*factor].hi() }.clone(),
            );
        }
        norm(&corner).hi().clone()
    });
    corners
        .reduce(|largest, next| largest.larger(&next))
        .map_or(plain.clone(), |largest| plain.meet(&Interval::new(R::zero(), largest)))
}
