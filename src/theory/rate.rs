//! The obligations of the three theorems.

use super::{Chain, Choices, Obligation, Quantity};
use crate::arith::{Function, Rational};
use crate::expr::Expr;
use crate::script::{Assertion, Written};

/// The exponential factor of a weight. Dividing by it keeps numbers in range.
fn unit_of(weight: &Expr) -> Expr {
    let exponentials = weight.factors().1.into_iter().filter(|(base, _)| base.argument_of(Function::Exp).is_some());
    Expr::assemble(Rational::ONE, exponentials.collect())
}

impl Chain<'_> {
    pub(super) fn rate_obligations(&self, assertion: &Assertion, choices: &Choices) -> Vec<Obligation> {
        let (model, space, u) = (self.model, &self.space, self.u());
        let Some(written) =
            self.v().filter(|_| model.map.len() == model.states.len() && model.start.len() == model.states.len())
        else {
            return vec![space.obligation("defined", "the script gives f, V and a start", &Expr::undefined())];
        };
        let v = &written.value;
        let (quantity, given, exponent) = match assertion {
            Assertion::Polynomial { b, delta } => (Quantity::Drift, delta, Some(("b > 1", b - Rational::ONE))),
            Assertion::Semiexponential { lambda, delta } => {
                (Quantity::Drift, delta, Some(("lambda > 0", lambda.clone())))
            }
            Assertion::Geometric { r } => (Quantity::Rate, r, None),
            _ => return Vec::new(),
        };
        let mut list: Vec<_> =
            exponent.iter().map(|(text, room)| space.obligation("constants", text, &(-room).into()).strict()).collect();
        if exponent.is_some_and(|(_, room)| !room.is_positive()) {
            return list;
        }
        list.extend(self.start_in_space());
        // In the drift, the constant of the claim multiplies a positive weight. It is r, or −δ.
        let constant =
            given.as_ref().map(|given| if quantity == Quantity::Rate { given.value.clone() } else { -&given.value });
        list.extend(given.iter().flat_map(|given| self.defined(given)));
        let text = if quantity == Quantity::Rate { "r < 1" } else { "delta > 0" };
        list.extend(
            constant.iter().map(|constant| space.obligation("constants", text, constant).up_to(quantity, Expr::one())),
        );
        list.extend(
            [Some(written), model.u.as_ref()].into_iter().flatten().flat_map(|weight: &Written| self.defined(weight)),
        );
        list.extend(self.regularity(true));

        let floor = |text, weight: &Expr| space.obligation("floor", text, &-weight).up_to(Quantity::Floor, Expr::one());
        let derived = crate::expr::steepest(
            self.true_slope(),
            &self.laws.iter().flat_map(crate::law::Law::ranges).map(|(var, _)| var).collect(),
        );
        let slope = model.slope.as_ref().filter(|_| !choices.derives_slope).map_or(&derived, |given| &given.value);
        // Only the derived Df can refute.
        let drift = |text, weight: &Expr, allowance: &Expr| {
            let excess = |slope| self.kernel(slope, weight, &unit_of(weight)) - allowance / unit_of(weight);
            Obligation {
                necessary: Some(space.statement(&excess(self.true_slope()))),
                ..space.obligation("drift", text, &excess(slope))
            }
        };
        let (text, level) = match assertion {
            Assertion::Polynomial { .. } => {
                list.extend([
                    floor("inf U > 0", &u),
                    space.obligation("floor", "V > 0", &-v).strict(),
                    drift("KU <= U", &u, &u),
                ]);
                ("KV <= V - delta U^(1/b) V^(1-1/b)", v.clone())
            }
            Assertion::Semiexponential { .. } => {
                list.extend([
                    floor("inf U > 0", &u),
                    space.obligation("floor", "V > U", &(&u - v)).strict(),
                    drift("KU <= U", &u, &u),
                ]);
                ("KV <= V - delta V / log(V/U)^lambda", v.clone())
            }
            _ => {
                list.push(floor("inf V > 0", v));
                ("KV <= r V", Expr::zero())
            }
        };
        let weight = self.drift_weight(assertion, v);
        list.push(match constant {
            Some(constant) => drift(text, v, &(level + constant * weight)),
            None => drift(text, v, &level).up_to(quantity, space.in_cell(&(weight / unit_of(v)))),
        });
        list.push(self.first_step(v, &choices.lengths));
        if let Some((_, inverse)) = &model.norm.scaling {
            let size = Expr::operator_norm(model.norm.kind, inverse.iter().map(Expr::from).collect());
            list.push(
                space
                    .obligation("constants", "the scaling of the norm can be undone", &size)
                    .up_to(Quantity::Unscaling, Expr::one()),
            );
        }
        list
    }

    /// What the constant of a rate claim multiplies in its drift.
    pub fn drift_weight(&self, assertion: &Assertion, v: &Expr) -> Expr {
        match assertion {
            Assertion::Polynomial { b, .. } => {
                b.recip().map_or_else(Expr::undefined, |share| self.u().pow(&share) * v.pow(&(Rational::ONE - share)))
            }
            Assertion::Semiexponential { lambda, .. } => v / (v / self.u()).log().pow(lambda),
            _ => v.clone(),
        }
    }

    fn start_in_space(&self) -> Vec<Obligation> {
        let ends = self.model.start.iter().flat_map(|start| [&start.low, &start.high]);
        let (mut list, starts): (Vec<_>, _) = (ends.flat_map(|end| self.defined(end)).collect(), self.starts());
        for state in &self.model.states {
            let text = format!("the start lies in the range of {}", state.name);
            list.extend(state.excesses(&state.var.into()).map(|excess| starts.obligation("constants", &text, &excess)));
        }
        list
    }

    /// Is V known to be bounded on bounded sets? It is if each piece is continuous on its closure.
    pub fn is_locally_bounded(&self) -> bool {
        let facts = self.model.facts();
        let is_continuous = |v: &Expr| v.nodes().iter().all(|node| *node.op() != crate::expr::Op::Branch);
        self.v()
            .map(|v| facts.restrict(&v.value))
            .is_some_and(|v| is_continuous(&v) || super::is_plainly_regular(&v, &facts))
    }
}
