//! Expressions as text, for messages.

use std::fmt;

use itertools::Itertools;

use super::{Expr, Op, Var};
use crate::arith::{Function, Rational, meter};

/// Deeper parts are left out, as the text of a shared graph can be exponentially long.
const MAX_DEPTH: usize = 9;
/// Wide sums inside one another can still be too long, so each node that is written counts as work.
const TEXT_WORK: u64 = 32;

impl Expr {
    /// The expression in the syntax of scripts, as far as that goes.
    pub fn text(&self, name: &dyn Fn(Var) -> String) -> String {
        self.text_within(name, MAX_DEPTH)
    }

    fn text_within(&self, name: &dyn Fn(Var) -> String, depth: usize) -> String {
        meter::spend(TEXT_WORK);
        if depth == 0 {
            return "…".into();
        }
        let text = |node: &Self| node.text_within(name, depth - 1);
        let call = |function: &str| format!("{function}({})", self.args().iter().map(text).join(", "));
        let number = |value: &Rational| {
            if value.is_whole() && value.is_positive() { value.to_string() } else { format!("({value})") }
        };
        match self.op() {
            Op::Number(value) => value.to_string(),
            Op::Pi => "pi".into(),
            Op::Undefined => "undefined".into(),
            Op::Infinite => "inf".into(),
            Op::Variable(var) => name(*var),
            Op::Sum(constant, weights) => {
                let term = |(term, weight): (&Self, &Rational)| match weight.to_i64() {
                    Some(1) => text(term),
                    Some(-1) => format!("-{}", text(term)),
                    _ => format!("{weight}*{}", text(term)),
                };
                let constant = (!constant.is_zero()).then(|| constant.to_string());
                self.args().iter().zip(weights).map(term).chain(constant).join(" + ").replace("+ -", "- ")
            }
            Op::Product(exponents) => {
                let factor = |(base, power): (&Self, &Rational)| {
                    let base = if matches!(base.op(), Op::Sum(..)) { format!("({})", text(base)) } else { text(base) };
                    if power.is_one() { base } else { format!("{base}^{}", number(power)) }
                };
                self.args().iter().zip(exponents).map(factor).join("*")
            }
            Op::Apply(Function::Phi) => call("Phi"),
            Op::Apply(function) => call(&format!("{function:?}").to_lowercase()),
            Op::Hold => call(""),
            Op::Abs => call("abs"),
            Op::Max => call("max"),
            Op::Branch => call("by_sign"),
            Op::Norm(_) => call("norm"),
            Op::Unknown(unknown) => {
                let range = unknown.range.enclose::<crate::arith::Big>();
                format!(
                    "[{:.4}, {:.4}]",
                    crate::arith::Real::to_f64(range.lo()),
                    crate::arith::Real::to_f64(range.hi())
                )
            }
            Op::Expect(_) | Op::Poisson(_) => format!("E[{}]", self.args().last().map(text).unwrap_or_default()),
            Op::Integral(var) => call(&format!("integral_{}", name(*var))),
            Op::Rows(_) => call("sum"),
            Op::Grid(_) => call("table"),
            Op::Blend(_) => "E[table]".into(),
            Op::Finite => call("finite"),
        }
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text(&|var| format!("v{}", var.0)))
    }
}
