//! One thing to prove.

use crate::arith::Rational;
use crate::expr::Expr;
use crate::kernel::Statement;

/// A constant that the search proposes, as an upper bound on some ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// r.
    Rate,
    /// −δ.
    Drift,
    /// Minus the floor.
    Floor,
    FirstStep,
    /// ‖A⁻¹‖, for a scaled norm.
    Unscaling,
}

/// The ways of proving a claim between which the search may choose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Use the derived Df even though the script gives one.
    pub derives_slope: bool,
    /// If there are any, the length of the first step is bounded by a polynomial that touches it at these lengths.
    pub lengths: Vec<Rational>,
}

#[derive(Clone, Debug)]
pub struct Obligation {
    /// Its kind, as in the table of the theorems.
    pub name: &'static str,
    /// What it says, in words.
    pub text: String,
    /// The statement, with its constant at 0 if it has one.
    pub base: Statement,
    /// A constant c, and a positive weight: the statement is that `base` is at most c times the weight.
    pub constant: Option<(Quantity, Expr)>,
    /// A statement whose failure makes the claim false, whatever the constant. Not all obligations have one.
    pub necessary: Option<Statement>,
}

impl Quantity {
    /// What the constant has to be below.
    pub fn limit(self) -> Option<Rational> {
        match self {
            Self::Rate => Some(Rational::ONE),
            Self::Drift | Self::Floor => Some(Rational::ZERO),
            Self::FirstStep | Self::Unscaling => None,
        }
    }
}

impl Obligation {
    /// The statement to prove, unless the constant is missing, surplus or past its limit.
    pub fn statement(&self, constant: Option<&Rational>) -> Option<Statement> {
        match (&self.constant, constant) {
            (None, None) => Some(self.base.clone()),
            (Some((quantity, weight)), Some(value)) if quantity.limit().is_none_or(|limit| *value < limit) => {
                Some(Statement { expr: &self.base.expr - weight.scale(value), ..self.base.clone() })
            }
            _ => None,
        }
    }

    pub(super) fn strict(mut self) -> Self {
        self.base.is_strict = true;
        self.necessary = Some(self.base.clone());
        self
    }

    /// For a condition that is enough for the claim, but that the claim does not need.
    pub(super) fn sufficient(self) -> Self {
        Self { necessary: None, ..self }
    }

    /// Leaves a constant to the search. No constant below the limit works where the statement fails at the limit.
    pub(super) fn up_to(self, quantity: Quantity, weight: Expr) -> Self {
        let at_limit = |(limit, necessary): (Rational, Statement)| Statement {
            expr: &necessary.expr - weight.scale(&limit),
            is_strict: true,
            ..necessary
        };
        Self {
            necessary: quantity.limit().zip(self.necessary).map(at_limit),
            constant: Some((quantity, weight)),
            ..self
        }
    }
}
