//! Enclosures that are as sharp as a question needs.

use super::explore::Point;
use super::planner::Planner;
use crate::arith::Range;
use crate::expr::{Op, Tape};
use crate::kernel::{Axis, Cell, Enclosure, Form, Method, Plan, Step, Task, Token, constant_order, enclose};

/// One evaluation refines its integrals until it has done this much work.
const MAX_WORK: u64 = 20_000_000;
/// Making an evaluator, in units of work.
const OVERHEAD: u64 = 40;

/// How finely to evaluate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fineness {
    pub tolerance: f64,
    /// The most pieces of an outermost integral, and of one inside another.
    pub pieces: [usize; 2],
    /// The sizes of the largest such integrals, if known.
    pub sizes: [f64; 2],
    /// The order of Taylor models, if not the one that suits the cell.
    pub order: Option<usize>,
    pub bits: Option<u32>,
}

impl Default for Fineness {
    fn default() -> Self {
        Self::new(1e-2, 300)
    }
}

impl Fineness {
    pub fn new(tolerance: f64, pieces: usize) -> Self {
        Self { tolerance, pieces: [pieces, pieces.min(48)], sizes: [0.0; 2], order: None, bits: None }
    }
}

/// An enclosure, and how to get it again.
#[derive(Clone)]
pub(super) struct Reading {
    pub enclosure: Enclosure,
    pub method: Method,
    pub plan: Plan,
    /// With the number of pieces that it took.
    pub fineness: Fineness,
    /// The errors of the outermost integrals, as a share of the largest.
    pub achieved: f64,
    pub saw_divergence: bool,
}

impl Reading {
    pub fn width(&self) -> f64 {
        self.enclosure.range.1 - self.enclosure.range.0
    }

    pub fn has_one_sign(&self) -> bool {
        self.enclosure.signs.iter().filter(|may| **may).count() == 1
    }

    /// Is it narrower than this share of its distance from 0?
    pub fn is_within(&self, share: f64) -> bool {
        let (lo, hi) = self.enclosure.range;
        self.has_one_sign()
            && (self.width() <= share * lo.abs().min(hi.abs())
                || self.method.bits.is_some() && !self.width().is_normal()
                || self.width() < 1e-320)
    }

    pub fn step(self, form: Form) -> Step {
        Step::Enclose { form, method: self.method, plan: self.plan }
    }
}

/// The order of Taylor models that pays on a cell.
pub(super) fn order_for(tape: &Tape, cell: &Cell, fineness: Fineness) -> usize {
    let root = tape.node(tape.root());
    let is_own = |axis: &&Axis| root.depends_on(axis.var) && axis.range.is_bounded() && axis.range.as_point().is_none();
    let own = cell.0.iter().filter(is_own).count();
    let by_dimensions: &[usize] = match tape.nesting() {
        // A mean of a table is a second difference, which magnifies remainders.
        0 if (0..=tape.root()).any(|slot| matches!(tape.node(slot).op(), Op::Blend(_))) => &[0, 8, 6, 4, 3],
        // A high order is lost on a kink.
        0 if root.has_switch() => &[0, 6, 4, 3, 3, 2, 2, 2, 2, 2],
        0 => &[0, 10, 8, 7, 5, 4, 3, 2, 2, 2],
        _ if fineness.tolerance < 1e-15 => &[0, 16, 12, 8, 6, 4, 3],
        1 if !root.has_switch() => &[0, 12, 12, 10, 7, 5, 4, 3, 2],
        _ if fineness.tolerance < 1e-7 => &[0, 10, 8, 6, 4, 3, 2],
        _ => &[0, 6, 5, 4, 4, 3, 2],
    };
    let dimensions = own + tape.nesting();
    fineness.order.or(by_dimensions.get(dimensions).copied()).unwrap_or(usize::from(dimensions <= 64))
}

/// One evaluation. An order of `None` asks for orders of growth.
pub(super) fn read(tape: &Tape, cell: &Cell, order: Option<usize>, fineness: Fineness, work: &mut u64) -> Reading {
    read_from(tape, cell, order, (fineness, &[]), work)
}

/// The evaluation of a smaller cell, which refines an earlier plan so as to make the error `gain` times as large.
pub(super) fn read_finer(tape: &Tape, cell: &Cell, earlier: &Reading, gain: f64, work: &mut u64) -> Reading {
    let (tolerance, pieces) = ((earlier.achieved * gain).clamp(1e-14, 1e-2), earlier.fineness.pieces[0]);
    let more = (pieces as f64 * gain.powf(-0.15)) as usize + 4;
    let fineness = Fineness { sizes: earlier.fineness.sizes, ..Fineness::new(tolerance, more.min(450)) };
    read_from(tape, cell, Some(order_for(tape, cell, fineness)), (fineness, &earlier.plan), work)
}

/// An evaluation that begins with the divisions of an earlier plan.
pub(super) fn read_from(
    tape: &Tape,
    cell: &Cell,
    order: Option<usize>,
    (fineness, outline): (Fineness, &[Token]),
    work: &mut u64,
) -> Reading {
    let slowdown = fineness.bits.map_or(1, |bits| 20 + u64::from(bits) / 16);
    let negligible = if tape.nesting() > 1 { 0.05 } else { 1e-3 };
    let mut planner = Planner::new(fineness, outline, negligible, MAX_WORK / slowdown);
    let method = Method { order, bits: fineness.bits };
    let Some(enclosure) = enclose(tape, cell, method, &mut planner) else {
        return read(tape, cell, Some(0), fineness, work);
    };
    *work += (enclosure.work + OVERHEAD) * slowdown;
    let fineness = Fineness { pieces: planner.most_pieces, sizes: planner.largest, ..fineness };
    let achieved =
        Some(planner.error / planner.largest[0]).filter(|share| share.is_finite()).unwrap_or(fineness.tolerance);
    Reading { enclosure, method, plan: planner.plan, fineness, achieved, saw_divergence: planner.saw_divergence }
}

/// The evaluation of another cell by the same plan, which costs a fraction of finding one.
pub(super) fn read_again(tape: &Tape, cell: &Cell, earlier: &Reading, work: &mut u64) -> Option<Reading> {
    let enclosure = enclose(tape, cell, earlier.method, &mut crate::kernel::Replay(earlier.plan.iter()))?;
    *work += enclosure.work;
    Some(Reading { enclosure, ..earlier.clone() }).filter(|reading| reading.width().is_finite())
}

/// Evaluates ever more finely, until the reading is narrower than `share` of its size, is otherwise enough, or stops
/// improving. MPFR is used only if allowed.
pub(super) fn sharpen(
    tape: &Tape,
    cell: &Cell,
    (mut fineness, share): (Fineness, f64),
    may_use_mpfr: bool,
    is_enough: &dyn Fn(&Reading) -> bool,
    work: &mut u64,
) -> Reading {
    let root = tape.node(tape.root());
    let is_enough = |reading: &Reading| reading.is_within(share) || is_enough(reading);
    let attempt = |fineness: Fineness, outline: &[Token], work: &mut u64| {
        let outline = if tape.nesting() == 1 { outline } else { &[] };
        read_from(tape, cell, Some(order_for(tape, cell, fineness)), (fineness, outline), work)
    };
    let tolerance = fineness.tolerance;
    let mut best = attempt(fineness, &[], work);
    let mut stalls = 0;
    while !is_enough(&best) && root.has_mean() && fineness.tolerance > 1e-14 && best.width().is_finite() && stalls < 2 {
        let is_spent = best.enclosure.work > MAX_WORK || best.fineness.pieces[0] >= fineness.pieces[0];
        fineness.sizes = best.fineness.sizes;
        let wanted = 0.3 * share * best.enclosure.estimate.0.abs() / best.width();
        fineness.tolerance =
            (fineness.tolerance * wanted.max([0.01, 0.01, 0.1, 0.3][tape.nesting().min(3)]).min(0.3)).max(1e-14);
        let next = if is_spent { break } else { attempt(fineness, &best.plan, work) };
        stalls = if next.width() <= 0.7 * best.width() {
            0
        } else if next.plan == best.plan {
            stalls
        } else {
            stalls + 1 + usize::from(next.has_one_sign())
        };
        best = if next.width() <= best.width() { next } else { best };
    }
    let is_limited = root.has_mean()
        && (best.has_one_sign() && share >= 0.1 || root.nodes().iter().any(|node| matches!(node.op(), Op::Grid(_))));
    if is_enough(&best) || is_limited || !may_use_mpfr || best.saw_divergence || tape.nesting() > 1 {
        return best;
    }
    // More digits cannot narrow an unknown.
    let is_blurred = best.width().is_finite()
        && best.width() > 1e-7
        && root.nodes().iter().any(|node| matches!(node.op(), Op::Unknown(_)));
    let ladder: &[(u32, f64)] = if root.has_mean() {
        &[(64, tolerance), (128, 1e-24)]
    } else {
        &[(128, 0.0), (512, 0.0), (2048, 0.0)][..if best.enclosure.work < 300 { 3 } else { 1 }]
    };
    for &(bits, tolerance) in ladder.iter().filter(|_| !is_blurred) {
        let next = attempt(Fineness { tolerance, bits: Some(bits), ..fineness }, &[], work);
        if is_enough(&next) {
            return next;
        }
        let is_stalled = next.width() > 0.5 * best.width() && next.width() > 1e-300 || next.width().is_infinite();
        if is_stalled && bits >= 128 || next.width().is_infinite() && root.has_mean() {
            break;
        }
        best = if next.width() <= best.width() { next } else { best };
    }
    best
}

/// The cell of one point.
pub(super) fn cell_at(point: &Point) -> Cell {
    Cell(point.iter().map(|(var, at)| Axis::every(*var, Range::point(at.clone()))).collect())
}

/// The step that encloses the constant integrals of a task that has a variable, if there are any.
pub(super) fn constants_step(task: &Task, work: &mut u64) -> Option<Step> {
    let open = Some(&task.goal)
        .filter(|goal| goal.expr.has_mean() && !goal.form(Form::Solved).is_constant())?
        .open_constants();
    let plan = |integral| {
        let tape = Tape::new(integral);
        let tolerance = [1e-11, 1e-11, 1e-4, 1e-2][tape.nesting().min(3)];
        read(&tape, &Cell::default(), Some(constant_order(&tape)), Fineness { tolerance, ..Fineness::default() }, work)
            .plan
    };
    (!open.is_empty()).then(|| Step::Constants(open.iter().map(plan).collect()))
}

/// The task with its constant integrals enclosed.
pub(super) fn with_constants(task: Task, work: &mut u64) -> Task {
    constants_step(&task, work).and_then(|step| task.step(&step, None)?.pop()).unwrap_or(task)
}

/// The same, for use outside a search.
pub fn prepared(task: Task) -> Task {
    with_constants(task, &mut 0)
}

/// A range around the goal at a point, narrower than `share` of its size if that can be had.
pub fn measure_at(task: &Task, point: &Point, share: f64) -> Range {
    let task = task.then(&task.goal.expr, cell_at(point));
    if let Some(exact) = task.goal.form(Form::Solved).as_number() {
        return Range::point(exact.clone());
    }
    sharpen(task.goal.tape(Form::Solved), &task.cell, (Fineness::new(1e-4, 300), share), true, &|_| false, &mut 0)
        .enclosure
        .exact_range()
}

/// Bounds on the goal over a bounded cell, from one evaluation.
pub fn enclose_on(task: &Task, cell: &Cell, work: &mut u64) -> (f64, f64) {
    let (tape, fineness) = (task.goal.tape(Form::Solved), Fineness::new(1e-6, 40));
    // The cells of a plot are small, and need no high order.
    read(tape, cell, Some(order_for(tape, cell, fineness).min(5)), fineness, work).enclosure.range
}
