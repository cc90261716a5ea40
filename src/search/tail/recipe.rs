//! The sequences of rewrites that make a tail decidable.

use super::outward::{FAR, far_out};
use crate::arith::Rational;
use crate::expr::{Expr, Op};
use crate::kernel::{Chart, Form, Linearisation, Step, Task, leading_terms};
use crate::law::Law;
use crate::search::explore::Item;
use crate::search::measure::{constants_step, with_constants};

/// Does an integral remain that depends on an unbounded coordinate?
pub(super) fn has_moving_integral(task: &Task) -> bool {
    let large = task.cell.0.iter().filter(|axis| !axis.range.is_bounded()).map(|axis| axis.var).collect();
    let solved = task.goal.form(Form::Solved);
    solved.has_mean()
        && solved
            .nodes()
            .iter()
            .any(|node| matches!(node.op(), Op::Integral(_) | Op::Poisson(_)) && node.free().meets(&large))
}

/// The recipes to try, likeliest first.
pub(super) fn recipes(task: &Task) -> Vec<Vec<Step>> {
    let direct = [3, 6].map(|orders| vec![Step::Expand(orders)]).into_iter().filter(|_| !has_moving_integral(task));
    let linearised = linearisations(task).into_iter().map(|choice| vec![Step::Linearise(choice), Step::Expand(4)]);
    direct.chain(linearised).chain([vec![Step::Rescale]]).collect()
}

/// Heavy tails get the highest moment that is safely there, and a cut-off that grows almost as fast as x. Weights
/// such as exp(√x) need one that grows slowly.
fn linearisations(task: &Task) -> Vec<Linearisation> {
    let expr = &task.goal.expr;
    let noises: Vec<_> = expr
        .nodes()
        .iter()
        .filter(|node| matches!(node.op(), Op::Expect(_)))
        .flat_map(|node| node.op().binds())
        .collect();
    let large =
        task.cell.0.iter().filter(|axis| axis.threshold().is_some() && expr.depends_on(axis.var) && !noises.is_empty());
    let indices = task.goal.laws.iter().filter_map(|law| match law {
        Law::Continuous(law) if noises.iter().any(|(var, _)| *var == law.var) => law.tail_index.clone(),
        _ => None,
    });
    let usable = indices.min().map(|index| (index * Rational::from(20) - Rational::ONE).ceil() / Rational::from(20));
    let shapes = [
        (2, 2, (1, 2), (1, 1)),
        (4, 4, (1, 2), (1, 1)),
        (4, 8, (2, 1), (1, 2)),
        (4, 4, (1, 1), (1, 2)),
        (3, 3, (1, 64), (1, 1)),
        (4, 8, (1, 1), (7, 8)),
        (6, 12, (1, 1), (1, 4)),
    ];
    let choices = itertools::iproduct!(shapes, large).map(|((order, moment, reach, power), axis)| {
        let moment = usable.iter().cloned().fold(Rational::from(moment), Ord::min);
        let order = moment.ceil().to_i64().map_or(order, |needed| order.min(needed as usize));
        Linearisation {
            var: axis.var,
            order,
            moment,
            reach: Rational::new(reach.0, reach.1),
            power: Rational::new(power.0, power.1),
        }
    });
    itertools::Itertools::dedup(choices).collect()
}

impl Item {
    /// Follows a recipe, enclosing constants on the way. Gives the steps taken, and the item that is left.
    pub fn cooked(&self, recipe: &[Step], work: &mut u64) -> Option<(Vec<Step>, Self)> {
        let (mut steps, mut item) = (Vec::new(), self.clone());
        for step in recipe {
            for step in constants_step(&item.task, work).filter(|_| !steps.is_empty()).into_iter().chain([step.clone()])
            {
                item = item.after(&step, work)?.pop()?;
                steps.push(step);
            }
        }
        item.taken.expansion = true;
        item.taken.rescale |= recipe.contains(&Step::Rescale);
        item.recipe = None;
        Some((steps, item))
    }
}

/// The leading order of growth of a goal in its one coordinate, towards +∞ or −∞, with its coefficient.
pub fn leading_term(task: &Task, var: crate::expr::Var, is_negative: bool) -> Option<(Expr, Expr)> {
    let (mut item, work) = (Item::new(task.clone()), &mut 0);
    if is_negative {
        item = item.after(&Step::Chart(Chart::Reflect(var)), work)?.pop()?;
    }
    let far = far_out(&item.task.cell, &[var], FAR);
    let item = Item::new(item.task.then(&item.task.goal.expr, far));
    let mut ways = [Vec::new()].into_iter().filter(|_| !has_moving_integral(&item.task)).chain(
        recipes(&item.task).into_iter().filter(|recipe| recipe[0] != Step::Rescale).map(|recipe| recipe[..1].to_vec()),
    );
    ways.find_map(|way| {
        let task = with_constants(item.cooked(&way, work)?.1.task, work);
        let (scale, coefficient) = leading_terms(task.goal.form(Form::Solved), &task.cell, 4).into_iter().next()?;
        let range = task.cell.facts().range(&coefficient);
        (range.is_bounded() && !range.signs()[1]).then_some((scale, coefficient))
    })
}
