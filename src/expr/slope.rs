//! Df, the local Lipschitz constant of a map that is continuous and piecewise smooth.

use super::{Expr, Facts, NormKind, Op, Var};
use crate::arith::{Range, Rational};

/// A state or a parameter, with the closed ends of its range. A missing end is infinite.
#[derive(Clone, Debug)]
pub struct Coordinate {
    pub var: Var,
    pub name: String,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

/// The norm ‖A·x‖ that distances are in.
#[derive(Clone, Debug)]
pub struct Norm {
    pub kind: NormKind,
    /// A and its inverse, row by row, unless A is the identity.
    pub scaling: Option<(Vec<Rational>, Vec<Rational>)>,
}

impl Norm {
    /// The length of a vector.
    pub fn length(&self, vector: &[Expr]) -> Expr {
        let scaled = match &self.scaling {
            Some((matrix, _)) => matrix.chunks(vector.len()).map(|row| dot(vector.iter(), row.iter())).collect(),
            None => vector.to_vec(),
        };
        self.kind.length(&scaled)
    }

    /// The operator norm of a matrix, which is that of A·J·A⁻¹ in the unscaled norm.
    fn of_matrix(&self, mut entries: Vec<Expr>) -> Expr {
        if let Some((matrix, inverse)) = &self.scaling {
            let size = entries.len().isqrt();
            let places = || itertools::iproduct!(0..size, 0..size);
            let left: Vec<_> =
                places().map(|(i, j)| dot(entries.iter().skip(j).step_by(size), matrix[i * size..].iter())).collect();
            entries =
                places().map(|(i, j)| dot(left[i * size..].iter(), inverse.iter().skip(j).step_by(size))).collect();
        }
        Expr::operator_norm(self.kind, entries)
    }
}

fn dot<'a>(values: impl Iterator<Item = &'a Expr>, weights: impl Iterator<Item = &'a Rational>) -> Expr {
    Expr::combination(Rational::ZERO, values.cloned().zip(weights.cloned()))
}

/// Df, exactly, wherever the Lipschitz obligation holds. `facts` must hold on the whole state space.
///
/// Lemma: Df is the largest norm of the Jacobian among the pieces that adjoin the point inside the space. On a line
/// these are the pieces just to the left and right, and a switch that is 0 takes there the sign of its own slope.
/// In all other cases the sign that it has on the steepest piece is an unknown.
pub fn local_slope(map: &[Expr], states: &[Coordinate], norm: &Norm, facts: &Facts) -> Expr {
    let map: Vec<_> = map.iter().map(|component| facts.restrict(component)).collect();
    let ([component], [state]) = (map.as_slice(), states) else {
        let plain = map.iter().flat_map(|component| states.iter().map(|state| component.derivative(state.var)));
        // The steepest piece depends on whatever the Jacobian depends on.
        let context: Expr = plain.flat_map(|entry| entry.free().iter().collect::<Vec<_>>()).map(Expr::from).sum();
        let side = |switch: &Expr| match states.iter().any(|state| switch.depends_on(state.var)) {
            true => {
                // Multiples of one switch share their unknown.
                let lead = switch.leading_coefficient();
                let origin = [switch.scale(&(Rational::ONE / &lead)), context.clone()];
                switch.branch([
                    (-1).into(),
                    Expr::unknown("steepest", &origin, Range::closed(-1, 1)).scale(&lead),
                    1.into(),
                ])
            }
            false => switch.clone(),
        };
        let entries = map.iter().map(|component| beside(component, &side));
        let entries =
            entries.flat_map(|component| states.iter().map(move |state| component.derivative_beside(state.var, &side)));
        return facts.restrict(&norm.of_matrix(entries.collect()));
    };
    let [left, right] = [0, 1].map(|direction| {
        let side = Beside::new(state.var, direction);
        beside(component, &|switch| side.sign(switch)).derivative_beside(state.var, &|switch| side.sign(switch)).abs()
    });
    let mut slope = left.max(&right);
    if left != right {
        let x = Expr::from(state.var);
        slope = state.low.iter().fold(slope, |slope, low| (&x - low).if_positive(slope, right.clone()));
        slope = state.high.iter().fold(slope, |slope, high| (high - &x).if_positive(slope, left.clone()));
    }
    facts.restrict(&slope)
}

/// At least Df: where a kink that no noise moves leaves the steepest piece unknown, the larger of the two.
pub fn steepest(slope: &Expr, noise: &super::Vars) -> Expr {
    let is_fixed = |node: &Expr| matches!(node.op(), Op::Unknown(unknown) if unknown.role == "steepest" && !unknown.origin[0].free().meets(noise));
    // Inside a sum over rows, one node stands for an unknown in each row.
    let is_single = |node: &Expr| node.free().iter().all(|var| slope.depends_on(var));
    let unknowns =
        slope.nodes().into_iter().filter(|node| is_fixed(node) && is_single(node) && node.free().meets(noise)).take(3);
    unknowns.fold(slope.clone(), |slope, unknown| {
        slope.replace(&unknown, &(-1).into()).max(&slope.replace(&unknown, &1.into()))
    })
}

/// Is positive where a formula jumps along a coordinate, inside the space, given that its pieces are continuous.
pub fn jump_along(expr: &Expr, state: &Coordinate) -> Expr {
    let x = Expr::from(state.var);
    let room = [state.low.as_ref().map(|low| &x - low), state.high.as_ref().map(|high| high - &x)];
    let jumps = room.into_iter().enumerate().map(|(direction, room)| {
        let side = Beside::new(state.var, direction);
        let jump = (beside(expr, &|switch| side.sign(switch)) - expr).abs();
        room.unwrap_or_else(Expr::one).if_positive(jump, Expr::zero())
    });
    jumps.sum()
}

/// The formula of the adjoining piece: each branch follows `side`, which is its switch unless that is 0.
fn beside(expr: &Expr, side: &impl Fn(&Expr) -> Expr) -> Expr {
    expr.rewrite(&|node, again| match (node.op(), node.args()) {
        (Op::Branch, [switch, arms @ ..]) => {
            Some(side(&again(switch)).branch(std::array::from_fn(|arm| again(&arms[arm]))))
        }
        _ => (!node.has_switch()).then(|| node.clone()),
    })
}

/// Just to the left (`direction` 0) or right (1) of a point.
struct Beside {
    var: Var,
    direction: usize,
    known: std::cell::RefCell<rustc_hash::FxHashMap<Expr, Expr>>,
}

impl Beside {
    fn new(var: Var, direction: usize) -> Self {
        Self { var, direction, known: Default::default() }
    }

    /// Has the sign that `switch` has there.
    fn sign(&self, switch: &Expr) -> Expr {
        if let Some(known) = self.known.borrow().get(switch).or((!switch.depends_on(self.var)).then_some(switch)) {
            return known.clone();
        }
        let unknown = Expr::unknown("beside", &[switch.clone(), (self.direction as i64).into()], Range::closed(-1, 1));
        let slope = switch.derivative_beside(self.var, &|inner| self.sign(inner));
        let slope = if self.direction == 0 { -slope } else { slope };
        // Under many nested kinks the slope is too long to be worth having.
        let at_zero = if slope.nodes().len() > 200 && slope.has_switch() {
            unknown
        } else {
            slope.branch([(-1).into(), unknown, 1.into()])
        };
        let sign = switch.branch([(-1).into(), at_zero, 1.into()]);
        self.known.borrow_mut().insert(switch.clone(), sign.clone());
        sign
    }
}
