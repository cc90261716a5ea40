//! D, the mean of the integral of V along the first step.

use super::{Chain, Obligation, Quantity, Space};
use crate::arith::Rational;
use crate::expr::{Coordinate, Expr, NormKind, Var};

impl Chain<'_> {
    /// The space of starting points.
    pub fn starts(&self) -> Space {
        let range = |(state, start): (&Coordinate, &crate::script::Start)| Coordinate {
            low: Some(start.low.value.clone()),
            high: Some(start.high.value.clone()),
            ..state.clone()
        };
        let states: Vec<_> = self.model.states.iter().zip(&self.model.start).map(range).collect();
        Space::new(&states, &self.model.parameters, self.laws.clone())
    }

    fn step(&self) -> Vec<Expr> {
        self.model.states.iter().zip(self.map()).map(|(state, image)| image - Expr::from(state.var)).collect()
    }

    /// The mean of V over the segment of the step.
    fn along_step(&self, v: &Expr) -> Expr {
        let moved =
            |(state, step): (&Coordinate, Expr)| (state.var, Expr::from(state.var) + step * Expr::from(Var::PATH));
        v.substitute(&self.model.states.iter().zip(self.step()).map(moved).collect::<Vec<_>>()).integral(
            Var::PATH,
            &Expr::zero(),
            &Expr::one(),
        )
    }

    /// The squared Euclidean length of the scaled step.
    fn squared_length(&self) -> Expr {
        crate::expr::Norm { kind: NormKind::L2, ..self.model.norm.clone() }.length(&self.step()).powi(2)
    }

    pub(super) fn first_step(&self, v: &Expr, lengths: &[Rational]) -> Obligation {
        let norm = &self.model.norm;
        let integral = match (self.model.states.as_slice(), self.map().as_slice()) {
            ([state], [image]) => {
                let (x, path) = (Expr::from(state.var), v.at(state.var, &Var::PATH.into()));
                let (down, up) = (path.integral(Var::PATH, image, &x), path.integral(Var::PATH, &x, image));
                (image - x).branch([down, Expr::zero(), up]) * norm.length(&[Expr::one()])
            }
            // The largest coordinate is at most the Euclidean length.
            _ if !lengths.is_empty() && norm.kind != NormKind::L1 => {
                root_from_above(&self.squared_length(), lengths) * self.along_step(v)
            }
            _ => norm.length(&self.step()) * self.along_step(v),
        };
        self.starts()
            .obligation("first step", "E d_V(X0, X1) is finite", &self.mean(&integral))
            .up_to(Quantity::FirstStep, Expr::one())
    }
}

/// The means of V along the step times the first powers of its squared length, from which the search picks lengths.
pub fn step_moments(chain: &Chain, v: &Expr, count: usize) -> Vec<crate::kernel::Statement> {
    let (starts, along) = (chain.starts(), chain.along_step(v));
    (0..count)
        .map(|power| starts.statement(&chain.mean(&(chain.squared_length().powi(power as i64) * &along))))
        .collect()
}

/// A polynomial in `square` that is at least its root, and touches it where that is one of the lengths.
///
/// Lemma (Hermite): with k double nodes, the error of interpolation has the sign of the derivative of order 2k, which
/// for the root is negative. The lengths have to be positive and distinct.
fn root_from_above(square: &Expr, lengths: &[Rational]) -> Expr {
    if lengths.len() > 4 || !lengths[0].is_positive() || !lengths.is_sorted_by(|a, b| a < b) {
        return Expr::undefined();
    }
    let roots: Vec<_> = lengths.iter().flat_map(|length| [length, length]).collect();
    // The first divided difference of the root, between a² and b², is 1/(a + b).
    let mut differences: Vec<_> = roots.windows(2).map(|pair| Rational::ONE / (pair[0] + pair[1])).collect();
    let (mut polynomial, mut basis) = (Expr::from(roots[0]), Expr::one());
    for order in 1..roots.len() {
        basis = basis * (square - Expr::from(roots[order - 1] * roots[order - 1]));
        polynomial = polynomial + basis.scale(&differences[0]);
        let span = |i: usize| roots[i + order + 1] * roots[i + order + 1] - roots[i] * roots[i];
        differences = differences.windows(2).enumerate().map(|(i, pair)| (&pair[1] - &pair[0]) / span(i)).collect();
    }
    polynomial
}
