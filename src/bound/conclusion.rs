//! From proofs of all the obligations of a claim to its bound.

use super::{Bound, Rate};
use crate::arith::Rational;
use crate::kernel::Proved;
use crate::script::Assertion;
use crate::theory::{Chain, Obligation, Quantity};

/// A claim all of whose obligations the kernel has proved.
pub struct Theorem {
    bound: Option<Bound>,
}

impl Theorem {
    /// Takes the claim's obligations, and for each its constant and its proof. Gives `None` unless they match.
    pub fn conclude(
        chain: &Chain,
        assertion: &Assertion,
        obligations: &[Obligation],
        proofs: &[(Option<Rational>, Proved)],
    ) -> Option<Self> {
        let is_proved = |(obligation, (constant, proved)): (&Obligation, &(Option<Rational>, Proved))| {
            obligation.statement(constant.as_ref()).as_ref() == Some(proved.statement())
        };
        if obligations.is_empty() || obligations.len() != proofs.len() || !obligations.iter().zip(proofs).all(is_proved)
        {
            return None;
        }
        let constant = |wanted: Quantity| {
            let place = obligations
                .iter()
                .position(|obligation| obligation.constant.as_ref().is_some_and(|(own, _)| *own == wanted))?;
            proofs[place].0.clone()
        };
        let rate = match assertion {
            Assertion::Geometric { .. } => Rate::Geometric { r: constant(Quantity::Rate)? },
            Assertion::Polynomial { b, .. } => Rate::Polynomial { b: b.clone(), delta: -constant(Quantity::Drift)? },
            Assertion::Semiexponential { lambda, .. } => {
                Rate::Semiexponential { lambda: lambda.clone(), delta: -constant(Quantity::Drift)? }
            }
            Assertion::Inequality { .. } | Assertion::Distance { .. } => return Some(Self { bound: None }),
        };
        let (first_step, floor) = (constant(Quantity::FirstStep)?, -constant(Quantity::Floor)?);
        let bound = Bound {
            rate,
            first_step,
            floor,
            unscaling: constant(Quantity::Unscaling),
            is_unique: chain.is_locally_bounded(),
        };
        Some(Self { bound: Some(bound) })
    }

    /// The bound of a rate claim.
    pub fn into_bound(self) -> Option<Bound> {
        self.bound
    }
}
