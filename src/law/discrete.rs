//! Laws with finitely many atoms.

use std::sync::Arc;

use super::{BadArgument, Drawn, Law, uniform};
use crate::arith::Rational;
use crate::expr::{Expr, Facts, Table, Var};

/// The law with these values and masses. The index of a bad argument is that of its atom.
pub fn discrete(var: Var, atoms: &[(Expr, Expr)], facts: &Facts) -> Result<Drawn, BadArgument> {
    if let Some(index) = atoms.iter().position(|(_, mass)| facts.signs(mass)[0]) {
        return Err(BadArgument { index, requirement: "at least 0" });
    }
    let total: Expr = atoms.iter().map(|(_, mass)| mass.clone()).sum();
    if !(total - Expr::one()).vanishes() {
        return Err(BadArgument {
            index: atoms.len().saturating_sub(1),
            requirement: "such that the masses add up to exactly 1",
        });
    }
    Ok(unchecked(var, atoms))
}

/// A table holds fractions alone. Other values are picked by their number, and other masses are the lengths of
/// pieces of a uniform variable.
pub(super) fn unchecked(var: Var, atoms: &[(Expr, Expr)]) -> Drawn {
    let numbers = |part: fn(&(Expr, Expr)) -> &Expr| {
        atoms.iter().map(|atom| part(atom).as_number().cloned()).collect::<Option<Vec<_>>>()
    };
    let table = |values: Vec<Rational>, masses: Vec<Rational>| {
        Law::Finite(Arc::new(Table::new(vec![var], values.into_iter().map(|value| vec![value]).zip(masses))))
    };
    let counts = || (0..atoms.len() as i64).map(Rational::from);
    match (numbers(|atom| &atom.0), numbers(|atom| &atom.1)) {
        (Some(values), Some(masses)) => (table(values, masses), var.into()),
        (None, Some(masses)) => {
            (table(counts().collect(), masses), pick(var, atoms, &counts().map(Expr::from).collect::<Vec<_>>()))
        }
        (_, None) => {
            let totals = atoms.iter().scan(Expr::zero(), |total, (_, mass)| {
                *total = &*total + mass;
                Some(total.clone())
            });
            (Law::Continuous(uniform::standard(var)), pick(var, atoms, &totals.collect::<Vec<_>>()))
        }
    }
}

/// The value of the first atom whose threshold is not below the variable.
fn pick(var: Var, atoms: &[(Expr, Expr)], thresholds: &[Expr]) -> Expr {
    let half = atoms.len() / 2;
    if half == 0 {
        return atoms[0].0.clone();
    }
    (Expr::from(var) - &thresholds[half - 1])
        .if_positive(pick(var, &atoms[half..], &thresholds[half..]), pick(var, &atoms[..half], thresholds))
}
