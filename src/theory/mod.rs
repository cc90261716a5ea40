//! A claim to its obligations. Trusted.
//!
//! The obligations come in an order in which each is defined once those before it hold.

mod continuity;
mod first_step;
mod obligation;
mod rate;
mod regularity;
mod space;
mod weight;

use std::sync::{Arc, OnceLock};

pub use first_step::step_moments;
pub use obligation::{Choices, Obligation, Quantity};
pub use space::Space;
pub use weight::{FoundWeight, Tail};

use crate::expr::{Expr, Facts, Var, local_slope};
use crate::law::Law;
use crate::script::{Assertion, Model, Weight, Written};

/// A script's chain, with what all its claims share.
pub struct Chain<'a> {
    pub model: &'a Model,
    pub laws: Arc<[Law]>,
    pub space: Space,
    slope: OnceLock<Expr>,
}

impl<'a> Chain<'a> {
    pub fn new(model: &'a Model) -> Self {
        let laws: Arc<[Law]> = model.laws().into();
        Self { model, space: Space::new(&model.states, &model.parameters, laws.clone()), laws, slope: OnceLock::new() }
    }

    /// All that has to hold for a claim. A `distance` claim has no obligations of its own.
    pub fn obligations(&self, assertion: &Assertion, choices: &Choices) -> Vec<Obligation> {
        match assertion {
            Assertion::Distance { .. } => Vec::new(),
            Assertion::Inequality { excess, calls_slope } => {
                let mut list = if *calls_slope { self.regularity(false) } else { Vec::new() };
                list.extend(self.defined(excess));
                list.push(self.space.obligation("inequality", "the inequality holds", &excess.value));
                list
            }
            _ => self.rate_obligations(assertion, choices),
        }
    }

    fn defined(&self, written: &Written) -> Vec<Obligation> {
        let conditions = written.conditions.iter();
        conditions
            .map(|condition| {
                self.space.obligation("defined", &condition.demand, &self.space.ignoring_null_sets(&condition.fault))
            })
            .collect()
    }

    pub fn map(&self) -> Vec<Expr> {
        self.model.map.iter().map(|component| component.value.clone()).collect()
    }

    pub fn v(&self) -> Option<&'a Written> {
        if let Some(Weight::Given(v)) = &self.model.v { Some(v) } else { None }
    }

    pub fn u(&self) -> Expr {
        self.model.u.as_ref().map_or_else(Expr::one, |u| u.value.clone())
    }

    /// Df as derived from f.
    pub fn true_slope(&self) -> &Expr {
        self.slope.get_or_init(|| {
            let facts = self.model.facts();
            let slope = local_slope(&self.map(), &self.model.states, &self.model.norm, &facts);
            // Roots that are singular on their own may cancel within each piece, as in the slope of x·√|x|.
            if is_plainly_regular(&slope, &facts) {
                slope
            } else {
                slope.lift(&facts, &mut 64, &|piece, _| piece.expand())
            }
        })
    }

    /// A function of the state, after one step.
    pub fn after_step(&self, function: &Expr) -> Expr {
        let images: Vec<(Var, Expr)> = self.model.states.iter().map(|state| state.var).zip(self.map()).collect();
        function.substitute(&images)
    }

    pub fn mean(&self, integrand: &Expr) -> Expr {
        integrand.expect(&self.laws.iter().flat_map(Law::ranges).collect::<Vec<_>>())
    }

    /// K·`weight`, with this Df, over `unit`.
    pub fn kernel(&self, slope: &Expr, weight: &Expr, unit: &Expr) -> Expr {
        self.mean(&(slope * self.after_step(weight) / unit))
    }
}

fn is_plainly_regular(expr: &Expr, facts: &Facts) -> bool {
    expr.irregularities().iter().all(|fault| !facts.signs(fault)[2])
}
