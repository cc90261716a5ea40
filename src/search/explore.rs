//! Branch and bound, breadth first, so that what is found does not depend on the number of threads.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;

use super::Budget;
use super::measure::constants_step;
use super::numbers::centre;
use crate::arith::Rational;
use crate::arith::meter::{Runaway, metered};
use crate::expr::{Expr, Var};
use crate::kernel::{Axis, Cell, Cover, Form, Refuted, Statement, Step, Task, substitution};

/// This many cells are worked on side by side.
const ROUND: usize = 64;
/// No cover is deeper than this.
const MAX_DEPTH: usize = 300;
/// Building one node of an expression, in units of work.
const NODE_WORK: u64 = 10;

/// A value for each of some variables.
pub type Point = Vec<(Var, Rational)>;

/// Why the search ended without a cover.
#[derive(Debug)]
pub enum Stop {
    Refuted(Refuted),
    Stuck(Box<Stuck>),
}

/// Where the search gave up.
#[derive(Clone, Debug)]
pub struct Stuck {
    pub cause: Cause,
    /// A point of the last cell, in the coordinates of the statement.
    pub point: Point,
    /// The coordinates that run off to infinity from there.
    pub unbounded: Vec<Var>,
    /// Bounds on the goal at the point, which has to be at most 0.
    pub value: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    TooClose,
    /// The goal is positive, but that does not refute the claim.
    Exceeds,
    NotFinite,
    Diverges,
    Tail,
    Budget,
    Timeout,
}

impl From<Runaway> for Cause {
    fn from(runaway: Runaway) -> Self {
        if runaway == Runaway::Overdue { Self::Timeout } else { Self::Budget }
    }
}

/// A task, and what was learnt on the way to it.
#[derive(Clone)]
pub(super) struct Item {
    pub task: Task,
    pub depth: usize,
    /// Splits since the goal last changed.
    pub age: usize,
    pub tolerance: f64,
    pub form: Form,
    pub lead: Option<super::bounded::Lead>,
    /// Had the Taylor model of the cell around this one a small error?
    pub is_modelled: bool,
    /// The coordinate that was split last, and the error of the Taylor model before that.
    pub last_split: Option<(Var, f64)>,

    /// How many cells in a row have had a centre of unknown sign.
    pub unclear: usize,
    /// How often each coordinate has been halved.
    pub splits: smallvec::SmallVec<[(Var, usize); 4]>,
    /// The points where a switch of the goal changes sign, once they have been looked for.
    pub kinks: Option<Arc<Point>>,
    /// The coordinates of the statement that have changed, in terms of the task's.
    pub chart: Arc<Vec<(Var, Expr)>>,
    /// The steps that will settle the tail, once it starts far enough out.
    pub recipe: Option<Arc<Vec<Step>>>,
    pub taken: Taken,
}

/// Steps that pay only once or twice on the way to a leaf.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    pub expansion: bool,
    pub rescale: bool,
    pub pointwise: bool,
    pub cancel: bool,
    pub monotone: usize,
    pub charts: usize,
    pub tail_quadrature: bool,
    pub tail_retries: usize,
}

/// What to do with an item.
pub(super) enum Move {
    Done(Cover),
    Step(Step, Vec<Item>),
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub budget: &'a Budget,
    /// The statement against which a point that looks false is tried as a witness.
    pub target: Option<&'a Statement>,
    /// How many other searches wait for this one.
    pub nesting: usize,
}

impl Item {
    pub fn new(task: Task) -> Self {
        let (splits, chart, taken) = Default::default();
        Self {
            form: first_form(&task),
            task,
            depth: 0,
            age: 0,
            tolerance: 1e-2,
            lead: None,
            is_modelled: false,
            last_split: None,
            unclear: 0,
            splits,
            kinks: None,
            chart,
            recipe: None,
            taken,
        }
    }

    /// The item for a task that a step has left.
    pub fn child(&self, task: Task) -> Self {
        let (splits, kinks, chart, recipe) =
            (self.splits.clone(), self.kinks.clone(), self.chart.clone(), self.recipe.clone());
        Self {
            task,
            depth: self.depth + 1,
            age: self.age + 1,
            lead: None,
            is_modelled: false,
            last_split: None,
            splits,
            kinks,
            chart,
            recipe,
            ..*self
        }
    }

    /// The coordinates that the goal depends on.
    pub fn axes(&self) -> Vec<&Axis> {
        let goal = &self.task.goal;
        let expr = if goal.expr.has_mean() { goal.form(Form::Solved) } else { &goal.expr };
        self.task.cell.0.iter().filter(|axis| expr.depends_on(axis.var) && axis.range.as_point().is_none()).collect()
    }

    /// The items that a step leaves, if the kernel takes it.
    pub fn after(&self, step: &Step, work: &mut u64) -> Option<Vec<Self>> {
        let tasks = self.task.step(step, None);
        let charts = if let Step::Chart(chart) = step { substitution(*chart, &self.task.cell)? } else { Vec::new() };
        *work += 20;
        let child = |(index, task): (usize, Task)| {
            let mut child = self.child(task);
            match step {
                Step::Split { at: Some(_), .. } => {}
                Step::Split { var, .. } => child.count_halvings(*var, 1),
                _ => (child.age, child.kinks, child.form) = (0, None, first_form(&child.task)),
            }
            if let Some((var, value, _)) = charts.get(index) {
                let identity = (!self.chart.iter().any(|(own, _)| own == var)).then(|| (*var, Expr::from(*var)));
                child.chart = Arc::new(
                    self.chart.iter().cloned().chain(identity).map(|(own, old)| (own, old.at(*var, value))).collect(),
                );
            }
            child
        };
        Some(tasks?.into_iter().enumerate().map(child).collect())
    }

    fn is_bounded(&self) -> bool {
        self.task.cell.0.iter().all(|axis| axis.range.is_bounded() || !self.task.goal.expr.depends_on(axis.var))
    }

    /// Is it unbounded, and past the first cheap splits?
    fn is_costly_tail(&self) -> bool {
        let axes = || {
            self.task.cell.0.iter().filter(|axis| self.task.goal.expr.depends_on(axis.var) && !axis.range.is_bounded())
        };
        axes().next().is_some() && axes().all(|axis| axis.threshold().is_some())
    }

    pub fn moving(&self, step: Step, work: &mut u64) -> Option<Move> {
        self.after(&step, work).map(|items| Move::Step(step, items))
    }

    /// Settles the item by the exact range of either form.
    pub fn exactly(&self, work: &mut u64) -> Option<Move> {
        [Form::Plain, Form::Solved].into_iter().find_map(|form| self.moving(Step::Exact(form), work))
    }

    /// A point of the task's cell, in the coordinates of the statement.
    pub fn original(&self, point: &Point) -> Point {
        let values: Vec<_> = point.iter().map(|(var, at)| (*var, at.into())).collect();
        let original = |(var, at): &(Var, Rational)| {
            let value = self
                .chart
                .iter()
                .find(|(own, _)| own == var)
                .and_then(|(_, value)| value.substitute(&values).as_number().cloned());
            (*var, value.unwrap_or(at.clone()))
        };
        point.iter().map(original).collect()
    }

    pub fn stuck(&self, cause: Cause, value: Option<(f64, f64)>) -> Stop {
        let axes = self.task.cell.0.iter().filter(|axis| self.task.goal.expr.depends_on(axis.var));
        let unbounded = axes.filter(|axis| !axis.range.is_bounded()).map(|axis| axis.var).collect();
        Stop::Stuck(Box::new(Stuck { cause, point: self.original(&centre_of(&self.task.cell)), unbounded, value }))
    }
}

fn first_form(task: &Task) -> Form {
    if task.goal.expr.has_mean() { Form::Solved } else { Form::Plain }
}

pub(super) fn centre_of(cell: &Cell) -> Point {
    cell.0.iter().map(|axis| (axis.var, centre(&axis.range))).collect()
}

impl Search<'_> {
    /// Covers an item within `limit` units of work.
    pub fn cover(&self, root: Item, limit: u64, work: &mut u64) -> Result<Cover, Stop> {
        // Each node has its step, the covers below it that are done, and the places of those that are not.
        let mut tree = vec![None];
        // Tails wait for the bounded cells, which cost less and hold most witnesses.
        let (mut queues, mut spent) = ([VecDeque::from([(0, root)]), VecDeque::new()], 0);
        while let Some(queue) = queues.iter_mut().find(|queue| !queue.is_empty()) {
            if spent > limit {
                return Err(queue[0].1.stuck(Cause::Budget, None));
            }
            let size = if self.nesting == 0 && queue[0].1.is_bounded() { ROUND } else { 8 };
            let (places, round): (Vec<_>, Vec<_>) = queue.drain(..queue.len().min(size)).unzip();
            let decide = |item: &Item| {
                let mut work = 0;
                (self.decide(item, &mut work), work)
            };
            let decide = |item: &Item| match metered(self.budget.deadline, || decide(item)) {
                Ok(((next, work), nodes)) => (next, work + NODE_WORK * nodes),
                Err(runaway) => (Err(item.stuck(runaway.into(), None)), limit / 4),
            };
            let moves: Vec<_> =
                if round.len() == 1 { vec![decide(&round[0])] } else { round.par_iter().map(decide).collect() };
            let cost: u64 = moves.iter().map(|(_, work)| work).sum();
            (spent, *work) = (spent + cost, *work + cost);
            if self.nesting == 0 {
                self.budget.spend(cost);
            }
            let (moves, mut stops): (Vec<_>, Vec<_>) =
                itertools::Itertools::partition_result(moves.into_iter().map(|(next, _)| next));
            if !stops.is_empty() {
                return Err(
                    stops.swap_remove(stops.iter().position(|stop| matches!(stop, Stop::Refuted(_))).unwrap_or(0))
                );
            }
            for (place, each) in places.into_iter().zip(moves) {
                let first = tree.len();
                tree[place] = Some(match each {
                    Move::Done(Cover { step, children }) => (step, children, 0..0),
                    Move::Step(step, items) => {
                        tree.resize(first + items.len(), None);
                        (first..).zip(items).for_each(|(place, item)| {
                            queues[usize::from(item.is_costly_tail())].push_back((place, item))
                        });
                        (step, Vec::new(), first..tree.len())
                    }
                });
            }
        }
        // Children come after their parent, so the covers can be built from the end.
        let mut built: Vec<Option<Cover>> = vec![None; tree.len()];
        for (place, node) in tree.into_iter().enumerate().rev() {
            built[place] = node.map(|(step, mut children, later)| {
                children.extend(built[later].iter_mut().filter_map(Option::take));
                Cover { step, children }
            });
        }
        Ok(built.swap_remove(0).expect("every item has been decided"))
    }

    /// Takes a step only if what it leaves can be covered within `limit`. A witness ends the whole search.
    pub fn attempt(&self, item: &Item, step: Step, limit: u64, work: &mut u64) -> Result<Option<Cover>, Stop> {
        let Some(items) = (self.nesting < 6).then(|| item.after(&step, work)).flatten() else { return Ok(None) };
        let inner = Search { nesting: self.nesting + 1, ..*self };
        match items.into_iter().map(|item| inner.cover(Item { unclear: 0, ..item }, limit, work)).collect() {
            Ok(children) => Ok(Some(Cover { step, children })),
            Err(Stop::Stuck(_)) => Ok(None),
            Err(refuted) => Err(refuted),
        }
    }

    fn decide(&self, item: &Item, work: &mut u64) -> Result<Move, Stop> {
        let task = &item.task;
        if self.budget.is_overdue() {
            return Err(item.stuck(Cause::Timeout, None));
        }
        if item.depth > MAX_DEPTH {
            return Err(item.stuck(Cause::TooClose, None));
        }
        let is_bounded = item.is_bounded();
        let is_exact_due = match item.age {
            0 => !is_bounded || task.goal.expr.has_mean() || task.goal.expr.depth() <= 1,
            age => !is_bounded && age <= 3 && task.goal.expr.depth() <= 8,
        };
        if let Some(done) = is_exact_due.then(|| item.exactly(work)).flatten() {
            return Ok(done);
        }
        if let Some(next) =
            (item.age == 0).then(|| constants_step(task, work)).flatten().and_then(|step| item.moving(step, work))
        {
            return Ok(next);
        }
        // Working out a mean can leave a goal that no longer depends on a coordinate.
        let is_bounded =
            is_bounded || task.cell.ranges_in(task.goal.form(Form::Solved)).iter().all(|(_, range)| range.is_bounded());
        if is_bounded { self.on_box(item.clone(), work) } else { self.on_tail(item.clone(), work) }
    }
}
