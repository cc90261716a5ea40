//! The built-in functions.

use itertools::Itertools;

use super::lower::Need;
use crate::arith::Function;
use crate::expr::Expr;

pub(super) struct Builtin {
    pub name: &'static str,
    /// `None` for two or more.
    pub arity: Option<usize>,
    /// What it needs of its argument plus a shift.
    pub need: Option<(Need, i64)>,
    pub value: fn(&[Expr]) -> Expr,
}

const fn unary(name: &'static str, value: fn(&[Expr]) -> Expr) -> Builtin {
    Builtin { name, arity: Some(1), need: None, value }
}

pub(super) const BUILTINS: &[Builtin] = &[
    unary("abs", |x| x[0].abs()),
    unary("sign", |x| x[0].sign()),
    Builtin { arity: None, ..unary("min", |x| balanced(x, Expr::min)) },
    Builtin { arity: None, ..unary("max", |x| balanced(x, Expr::max)) },
    Builtin { arity: Some(3), ..unary("clip", |x| x[0].max(&x[1]).min(&x[2])) },
    Builtin { need: Some((Need::NonNegative, 0)), ..unary("sqrt", |x| x[0].sqrt()) },
    unary("exp", |x| x[0].exp()),
    unary("expm1", |x| x[0].exp() - Expr::one()),
    Builtin { need: Some((Need::Positive, 0)), ..unary("log", |x| x[0].log()) },
    Builtin { need: Some((Need::Positive, 0)), ..unary("ln", |x| x[0].log()) },
    Builtin { need: Some((Need::Positive, 1)), ..unary("log1p", |x| (Expr::one() + &x[0]).log()) },
    unary("sin", |x| x[0].apply(Function::Sin)),
    unary("cos", |x| x[0].apply(Function::Cos)),
    unary("sinh", |x| (x[0].exp() - (-&x[0]).exp()) / Expr::from(2)),
    unary("cosh", |x| (x[0].exp() + (-&x[0]).exp()) / Expr::from(2)),
    unary("tanh", |x| Expr::from(2) * (Expr::from(2) * &x[0]).apply(Function::Sigmoid) - Expr::one()),
    unary("atan", |x| x[0].apply(Function::Atan)),
    unary("sigmoid", |x| x[0].apply(Function::Sigmoid)),
    unary("softplus", |x| x[0].apply(Function::Softplus)),
    unary("Phi", |x| x[0].apply(Function::Phi)),
    // Its lists are read in `table.rs`.
    unary("table", |_| Expr::undefined()),
];

pub(super) fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

/// A tree keeps long lists shallow.
fn balanced(values: &[Expr], join: fn(&Expr, &Expr) -> Expr) -> Expr {
    values.iter().cloned().tree_reduce(|left, right| join(&left, &right)).unwrap_or_else(Expr::undefined)
}
