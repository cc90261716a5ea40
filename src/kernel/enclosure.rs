//! Enclosing a tape on a cell, in the arithmetic that a leaf names.

use super::{Cell, Method, Model, Slice};
use crate::arith::{Basis, Big, Interval, Range, Real, Signs, with_precision};
use crate::expr::{Algebra, AtInfinity, Evaluator, Integrator, Intervals, OnBox, Tape};

/// No replay may ask for more bits than this.
const MAX_BITS: u32 = 1 << 16;

/// What an evaluation shows. The kernel reads `signs` and `range`; the rest guides the search.
#[derive(Clone)]
pub struct Enclosure {
    pub signs: Signs,
    /// Ends rounded outward to doubles.
    pub range: (f64, f64),
    /// The value at the centre of the cell, as far as is known, and how far off that may be.
    pub estimate: (f64, f64),
    /// The Taylor model, if it is in the fastest arithmetic.
    pub model: Option<Model<f64>>,
    pub work: u64,
}

impl Enclosure {
    fn of<A: Algebra>(algebra: &A, value: &A::Value, work: u64) -> Self {
        let outward = |end: &A::Real, step: fn(f64) -> f64| {
            if A::Real::exact(end.to_f64()) == *end { end.to_f64() } else { step(end.to_f64()) }
        };
        let range = algebra.range(value);
        let (signs, estimate) = (algebra.signs_within(value, &range), algebra.estimate(value));
        let range = (outward(range.lo(), f64::next_down), outward(range.hi(), f64::next_up));
        Self { signs, range, estimate, model: None, work }
    }

    fn found_by<A: Algebra>(mut evaluator: Evaluator<A>, integrator: &mut impl Integrator) -> Self {
        let value = evaluator.take(evaluator.tape.root(), integrator);
        Self::of(&evaluator.algebra, &value, evaluator.work)
    }

    pub fn exact_range(&self) -> Range {
        Range::around(&Interval::<Big>::between(self.range.0, self.range.1))
    }
}

/// Encloses the tape's expression on the cell, unless the method is out of bounds.
pub fn enclose(tape: &Tape, cell: &Cell, method: Method, integrator: &mut impl Integrator) -> Option<Enclosure> {
    match method.bits {
        None => enclose_in(tape, cell, method.order, integrator).map(|(own, model)| Enclosure { model, ..own }),
        Some(bits) => in_mpfr(bits, || Some(enclose_in::<Big>(tape, cell, method.order, integrator)?.0)),
    }
}

/// What a sieve leaves of the cell, as `Model::sift` has it.
pub(super) fn sift(
    tape: &Tape,
    cell: &Cell,
    method: Method,
    integrator: &mut impl Integrator,
    sieve: &[Slice],
) -> Option<Option<Cell>> {
    match method.bits {
        None => enclose_in::<f64>(tape, cell, method.order, integrator)?.1?.sift(cell, sieve),
        Some(bits) => in_mpfr(bits, || enclose_in::<Big>(tape, cell, method.order, integrator)?.1?.sift(cell, sieve)),
    }
}

fn in_mpfr<T>(bits: u32, work: impl FnOnce() -> Option<T>) -> Option<T> {
    (bits <= MAX_BITS).then(|| with_precision(bits, work))?
}

fn enclose_in<R: Real>(
    tape: &Tape,
    cell: &Cell,
    order: Option<usize>,
    integrator: &mut impl Integrator,
) -> Option<(Enclosure, Option<Model<R>>)> {
    let ranges = cell.ranges_in(tape.node(tape.root()));
    let order = match order {
        None => {
            return Some((Enclosure::found_by(Evaluator::<AtInfinity<R>>::beyond(tape, &ranges), integrator), None));
        }
        Some(0) => {
            return Some((Enclosure::found_by(Evaluator::<Intervals<R>>::plain(tape, &ranges), integrator), None));
        }
        Some(order) => order,
    };
    let mut evaluator = Evaluator::<OnBox<R>>::on_box(tape, &ranges, order)?;
    let value = evaluator.take(tape.root(), integrator);
    let OnBox { basis: wider, vars, .. } = evaluator.algebra;
    let algebra = OnBox { basis: Basis::get(vars.len(), order)?, vars, ..evaluator.algebra };
    let taylor = value.restricted(wider, algebra.basis);
    let enclosure = Enclosure::of(&algebra, &taylor, evaluator.work);
    Some((enclosure, Some(Model { taylor, basis: algebra.basis, vars: algebra.vars })))
}
