//! Covers as text. `docs/certificates.md` has the grammar.

use std::fmt::{Display, Formatter, Result};

use crate::expr::Side;
use crate::kernel::{Chart, Cover, Form, Slice, Step, Token};

fn side(side: Side) -> char {
    if side == Side::Low { '<' } else { '>' }
}

fn form(form: Form) -> char {
    if form == Form::Plain { 'p' } else { 's' }
}

fn slice(slice: &Slice) -> char {
    match slice {
        Slice::Closed => '-',
        Slice::Open => '+',
        Slice::Halve(dimension) => char::from_digit((*dimension).into(), 10).unwrap_or('?'),
    }
}

impl Display for Token {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Whole => write!(out, "."),
            Self::End(end) => write!(out, "{}", side(*end)),
            Self::Halve => write!(out, "h"),
            Self::At(at) if (1e-4..1e9).contains(&at.abs()) || *at == 0.0 => write!(out, "@{at};"),
            Self::At(at) => write!(out, "@{at:e};"),
            Self::Widen => write!(out, "w"),
            Self::Atoms(count) => write!(out, "k{count};"),
        }
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let plan = |plan: &[Token]| format!("[{}]", itertools::join(plan, ""));
        match self {
            Self::Exact(own) => write!(out, "R{}", form(*own)),
            Self::Enclose { form: own, method, plan: tokens } | Self::Sift { form: own, method, plan: tokens, .. } => {
                match method.order {
                    Some(order) => write!(out, "T{}{order}", form(*own))?,
                    None => write!(out, "G{}", form(*own))?,
                }
                method.bits.iter().try_for_each(|bits| write!(out, "b{bits}"))?;
                if !tokens.is_empty() {
                    write!(out, "{}", plan(tokens))?;
                }
                let Self::Sift { sieve, .. } = self else { return Ok(()) };
                write!(out, "{{{}}}", sieve.iter().map(slice).collect::<String>())
            }
            Self::Split { var, at: None } => write!(out, "S{}", var.0),
            Self::Split { var, at: Some(at) } => write!(out, "S{},{at}", var.0),
            Self::Cut { var, at } => write!(out, "C{},{at}", var.0),
            Self::Atoms(var) => write!(out, "A{}", var.0),
            Self::Simplify => write!(out, "B"),
            Self::Cancel => write!(out, "Z"),
            Self::Constants(plans) => write!(out, "K{}", plans.iter().map(|tokens| plan(tokens)).collect::<String>()),
            Self::Monotone { form: own, var, side: end } => write!(out, "M{}{}{}", form(*own), var.0, side(*end)),
            Self::Pointwise => write!(out, "P"),
            Self::Chart(Chart::Reflect(var)) => write!(out, "N{}", var.0),
            Self::Chart(Chart::Invert(var, end)) => write!(out, "I{}{}", var.0, side(*end)),
            Self::Chart(Chart::Ratio(first, second)) => write!(out, "Q{},{}", first.0, second.0),
            Self::Chart(Chart::Excess(first, second)) => write!(out, "D{},{}", first.0, second.0),
            Self::Rescale => write!(out, "H"),
            Self::Phases => write!(out, "O"),
            Self::Linearise(choice) => {
                write!(out, "L{},{},{},{},{}", choice.var.0, choice.order, choice.moment, choice.reach, choice.power)
            }
            Self::Expand(orders) => write!(out, "X{orders}"),
        }
    }
}

impl Display for Cover {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{}", self.step)?;
        for (index, child) in self.children.iter().enumerate() {
            write!(out, "{}{child}", if index == 0 { '(' } else { ' ' })?;
        }
        if self.children.is_empty() { Ok(()) } else { write!(out, ")") }
    }
}
