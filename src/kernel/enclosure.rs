//! Enclosing a tape on a cell, in the arithmetic that a leaf names.

use super::{Cell, Method};
use crate::arith::{Big, Fast, Interval, Range, Real, Signs, with_precision};
use crate::expr::{Algebra, AtInfinity, Evaluator, Integrator, OnBox, Tape, Var};

/// No replay may ask for more bits than this.
const MAX_BITS: u32 = 1 << 16;

/// What an evaluation shows. The kernel reads `signs` and `range`; the rest guides the search.
#[derive(Clone, Debug)]
pub struct Enclosure {
    pub signs: Signs,
    /// Ends rounded outward to doubles.
    pub range: (f64, f64),
    /// The value at the centre of the cell, as far as is known, and how far off that may be.
    pub estimate: (f64, f64),
    /// For each coordinate, the size of the terms of highest order that hold it.
    pub influence: Vec<(Var, f64)>,
    pub work: u64,
}

impl Enclosure {
    fn of<A: Algebra>(evaluator: &mut Evaluator<A>, integrator: &mut impl Integrator) -> (Self, A::Value) {
        let value = evaluator.value(evaluator.tape.root(), integrator);
        let signs = evaluator.signs(evaluator.tape.root(), integrator);
        let range = evaluator.algebra.range(&value);
        let outward = |end: &A::Real, step: fn(f64) -> f64| {
            if A::Real::exact(end.to_f64()) == *end { end.to_f64() } else { step(end.to_f64()) }
        };
        let range = (outward(range.lo(), f64::next_down), outward(range.hi(), f64::next_up));
        (
            Self {
                signs,
                range,
                estimate: evaluator.algebra.estimate(&value),
                influence: Vec::new(),
                work: evaluator.work,
            },
            value,
        )
    }

    pub fn exact_range(&self) -> Range {
        Range::around(&Interval::<Big>::between(self.range.0, self.range.1))
    }
}

/// Encloses the tape's expression on the cell, unless the method is out of bounds.
pub fn enclose(tape: &Tape, cell: &Cell, method: Method, integrator: &mut impl Integrator) -> Option<Enclosure> {
    let ranges = cell.ranges_in(tape.node(tape.root()));
    match method.bits {
        None => enclose_in::<Fast>(tape, &ranges, method.order, integrator),
        Some(..=MAX_BITS) => {
            with_precision(method.bits?, || enclose_in::<Big>(tape, &ranges, method.order, integrator))
        }
        Some(_) => None,
    }
}

fn enclose_in<R: Real>(
    tape: &Tape,
    ranges: &[(Var, Range)],
    order: Option<usize>,
    integrator: &mut impl Integrator,
) -> Option<Enclosure> {
    let Some(order) = order else {
        return Some(Enclosure::of(&mut Evaluator::<AtInfinity<R>>::beyond(tape, ranges), integrator).0);
    };
    let mut evaluator = Evaluator::<OnBox<R>>::on_box(tape, ranges, order)?;
    let (enclosure, model) = Enclosure::of(&mut evaluator, integrator);
    let dimensions = ranges.iter().filter(|(_, range)| order > 0 && range.is_bounded() && range.as_point().is_none());
    let influence = dimensions
        .enumerate()
        .map(|(dimension, (var, _))| (*var, model.influence(evaluator.algebra.basis, dimension, 1)));
    Some(Enclosure { influence: influence.collect(), ..enclosure })
}
