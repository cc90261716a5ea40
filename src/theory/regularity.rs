//! What the map itself has to satisfy.

use itertools::Itertools;

use super::{Chain, Obligation, continuity, is_plainly_regular};
use crate::expr::{Expr, jump_along};

impl Chain<'_> {
    /// f is defined, Lipschitz and, if asked, closed; and a given Df is at least its slope.
    pub(super) fn regularity(&self, is_closed: bool) -> Vec<Obligation> {
        let model = self.model;
        let mut list: Vec<_> = model.map.iter().flat_map(|component| self.defined(component)).collect();
        for (state, image) in model.states.iter().zip(self.map()).filter(|_| is_closed) {
            let text = format!("f keeps {} in its range", state.name);
            list.extend(state.excesses(&image).map(|excess| self.almost_surely("closed", &text, &excess)));
        }
        list.extend(self.lipschitz());
        if let Some(given) = &model.slope {
            list.extend(self.defined(given));
            // Squares have no absolute values, so equal slopes cancel.
            let excesses = [-&given.value, self.true_slope().powi(2) - given.value.powi(2)];
            list.extend(
                excesses
                    .iter()
                    .map(|excess| self.almost_surely("slope", "the given Df is at least the slope of f", excess)),
            );
        }
        list
    }

    fn almost_surely(&self, name: &'static str, text: &str, excess: &Expr) -> Obligation {
        self.space.obligation(name, text, &self.space.ignoring_null_sets(excess))
    }

    /// Lemma: a continuous function with finitely many pieces is locally Lipschitz if the formulas of each piece and
    /// of its slope are defined, and so continuous, on the closure of the set where that piece is taken.
    fn lipschitz(&self) -> Vec<Obligation> {
        let (facts, states) = (self.model.facts(), &self.model.states);
        let map: Vec<_> = self.map().iter().map(|component| facts.restrict(component)).collect();
        let with_slopes = |formula: &Expr| {
            [formula.clone()].into_iter().chain(states.iter().map(|state| formula.derivative(state.var))).collect_vec()
        };
        let faults = map.iter().flat_map(|component| {
            let is_plain = with_slopes(component).iter().all(|formula| is_plainly_regular(formula, &facts));
            let pieces = (!is_plain).then(|| component.lift(&facts, &mut 64, &|piece, _| piece.clone()));
            pieces.iter().flat_map(with_slopes).flat_map(|formula| formula.irregularities()).collect_vec()
        });
        let finite = faults
            .unique()
            .map(|fault| self.almost_surely("Lipschitz", "the slope of f is finite", &fault).sufficient());
        let state_vars = states.iter().map(|state| state.var).collect();
        let continuous = map.iter().map(|component| (component, continuity::jump(component, &state_vars, &facts)));
        let continuous = continuous.filter(|(_, jump)| !jump.is_zero()).map(|(component, jump)| {
            let mut obligation = self.almost_surely("Lipschitz", "f does not jump", &jump);
            let seen: Expr = states.iter().map(|state| jump_along(component, state)).sum();
            obligation.necessary = Some(self.space.statement(&seen));
            obligation
        });
        let mut list = finite.chain(continuous).collect_vec();
        if list.is_empty() {
            list.push(self.space.obligation("Lipschitz", "f has a finite slope and does not jump", &Expr::zero()));
        }
        list
    }
}
