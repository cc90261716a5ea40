//! A script's formulas in TeX, as they were written.

use std::collections::HashSet;

use itertools::Itertools;

use super::tex;
use crate::script::syntax::{Bounds, Call, Name, OverRows, Relation, Term, TermKind};

pub struct Typesetter {
    /// The script's own names, which hide the built-in ones.
    pub declared: HashSet<String>,
    /// The symbols of the theorem. A script's name that would look the same gets a tilde.
    pub reserved: Vec<String>,
    /// The data files, whose paths stay out of formulas.
    pub files: Vec<String>,
}

impl Typesetter {
    pub fn clashes(&self, name: &str) -> bool {
        self.reserved.contains(&tex::name(name))
    }

    pub fn name(&self, name: &str) -> String {
        let has_twin = tex::greek_named(name).is_some_and(|letter| self.declared.contains(&letter.to_string()));
        match tex::name(name) {
            _ if has_twin => format!(r"\mathrm{{{name}}}"),
            symbol if self.clashes(name) => format!(r"\tilde{{{symbol}}}"),
            symbol => symbol,
        }
    }

    /// One name, or several in brackets.
    pub fn pattern(&self, names: &[Name]) -> String {
        if names.len() == 1 { self.names(names) } else { format!("({})", self.names(names)) }
    }

    pub fn names(&self, names: &[Name]) -> String {
        names.iter().map(|name| self.name(&name.text)).join(r",\allowbreak ")
    }

    pub fn range(&self, range: Option<&Bounds>) -> String {
        let end = |end: Option<&Term>| end.map(|end| self.compact(end));
        match range.map_or((None, None), |range| (end(range.low.as_ref()), end(range.high.as_ref()))) {
            (Some(low), Some(high)) => fenced("[", &format!("{low}, {high}"), "]"),
            (Some(low), None) => fenced("[", &format!(r"{low}, \infty"), ")"),
            (None, Some(high)) => fenced("(", &format!(r"-\infty, {high}"), "]"),
            (None, None) => r"\mathbb{R}".into(),
        }
    }

    pub fn rows(&self, file: &str) -> String {
        match self.files.iter().position(|known| known == file) {
            Some(index) if self.files.len() > 1 => format!(r"\mathcal{{R}}_{{{}}}", index + 1),
            _ => r"\mathcal{R}".into(),
        }
    }

    pub fn term(&self, term: &Term) -> String {
        let joined = |parts: &[Term], between: &str| parts.iter().map(|part| self.term(part)).join(between);
        match &term.kind {
            TermKind::Number(value) => match value.to_string().split_once('/') {
                Some((above, below)) => format!(r"\frac{{{above}}}{{{below}}}"),
                None => tex::number(value),
            },
            TermKind::Infinity => r"\infty".into(),
            TermKind::Name(name) => self.name(name),
            TermKind::Negative(inner) => format!("-{}", self.factor(inner)),
            TermKind::Divisor(_) => self.product(std::slice::from_ref(term)),
            TermKind::Sum(parts) => {
                let sign = |part: &Term| if matches!(part.kind, TermKind::Negative(_)) { " " } else { " + " };
                let rest = parts.iter().skip(1).map(|part| sign(part).to_string() + &self.term(part));
                joined(&parts[..1], "") + &rest.collect::<String>()
            }
            TermKind::Product(parts) => self.product(parts),
            TermKind::Power(parts) => format!("{}^{{{}}}", self.base(&parts[0]), self.compact(&parts[1])),
            TermKind::Brackets(parts) => bracketed(&joined(parts, r",\allowbreak ")),
            TermKind::Call(call) => self.call(call),
            TermKind::If(_) => format!(r"\begin{{cases}} {} \end{{cases}}", self.cases(term, "if")),
            TermKind::Expectation(inner) => format!(r"\mathbb{{E}}{}", fenced("[", &self.bare(inner), "]")),
            TermKind::OverRows(site) => self.over_rows(site),
            TermKind::Compare(parts, relations) => {
                let relations = relations.iter().map(|relation| symbol(*relation).to_string());
                parts.iter().map(|part| self.term(part)).interleave(relations).join(" ")
            }
            TermKind::Not(inner) => format!(r"\text{{not }} {}", bracketed(&self.bare(inner))),
            TermKind::And(parts) => joined(parts, r" \text{ and } "),
            TermKind::Or(parts) => {
                let grouped = |part: &Term| match part.kind {
                    TermKind::And(_) => bracketed(&self.term(part)),
                    _ => self.term(part),
                };
                parts.iter().map(grouped).join(r" \text{ or } ")
            }
        }
    }

    /// Without the outer brackets, for a place that sets the term apart anyway.
    fn bare(&self, term: &Term) -> String {
        self.term(unbracketed(term))
    }

    /// As [`Self::bare`], with a fraction of two plain terms on one line.
    pub fn compact(&self, term: &Term) -> String {
        if let TermKind::Product(parts) = &unbracketed(term).kind
            && let [above, Term { kind: TermKind::Divisor(below), .. }] = &parts[..]
            && matches!(below.kind, TermKind::Number(_) | TermKind::Name(_))
        {
            return format!("{}/{}", self.term(above), self.base(below));
        }
        self.bare(term)
    }

    fn factor(&self, term: &Term) -> String {
        let text = self.term(term);
        let is_open = text.starts_with('-') || matches!(term.kind, TermKind::Sum(_) | TermKind::If(_));
        if is_open { bracketed(&text) } else { text }
    }

    fn base(&self, term: &Term) -> String {
        let is_closed = match &term.kind {
            TermKind::Number(value) => !value.to_string().contains(['/', 'e']),
            TermKind::Name(_) | TermKind::Brackets(_) => true,
            _ => false,
        };
        if is_closed { self.term(term) } else { bracketed(&self.term(term)) }
    }

    fn product(&self, parts: &[Term]) -> String {
        let (below, above): (Vec<&Term>, Vec<_>) = parts.iter().partition_map(|part| match &part.kind {
            TermKind::Divisor(inner) => itertools::Either::Left(&**inner),
            _ => itertools::Either::Right(part),
        });
        let side = |factors: &[&Term]| match factors {
            [] => "1".into(),
            [only] => self.bare(only),
            _ => self.factors(factors),
        };
        if below.is_empty() { self.factors(&above) } else { format!(r"\frac{{{}}}{{{}}}", side(&above), side(&below)) }
    }

    /// A dot stands wherever two factors side by side could be read as one number, one word or a call.
    fn factors(&self, factors: &[&Term]) -> String {
        let mut text = String::new();
        for (index, factor) in factors.iter().enumerate() {
            let is_leading_sign = index == 0 && matches!(factor.kind, TermKind::Negative(_));
            let next = if is_leading_sign { self.term(factor) } else { self.factor(factor) };
            if let Some(before) = index.checked_sub(1).map(|index| factors[index]) {
                let is_word =
                    |term: &Term| matches!(&term.kind, TermKind::Name(name) if self.name(name).contains("mathrm"));
                let is_call =
                    matches!(before.kind, TermKind::Name(_)) && (next.starts_with('(') || next.starts_with(r"\left("));
                let is_number = next.starts_with(|letter: char| letter.is_ascii_digit()) || next.starts_with(r"\frac");
                text += if is_call || is_number || is_word(before) || is_word(factor) { r" \cdot " } else { r"\," };
            }
            text += &next;
        }
        text
    }

    fn call(&self, call: &Call) -> String {
        let argument = |(label, value): &(Option<Name>, Term)| match label {
            Some(label) => format!("{} = {}", tex::name(&label.text), self.bare(value)),
            None => self.bare(value),
        };
        let (name, inside) = (&*call.function.text, call.arguments.iter().map(argument).join(r",\allowbreak "));
        match name {
            _ if self.declared.contains(name) => self.name(name) + &bracketed(&inside),
            "abs" => fenced(r"\lvert ", &inside, r"\rvert "),
            "sqrt" => format!(r"\sqrt{{{inside}}}"),
            "Phi" | "Df" => tex::name(name) + &bracketed(&inside),
            _ => format!(r"\mathrm{{{}}}{}", name.replace('_', r"\_"), bracketed(&inside)),
        }
    }

    fn cases(&self, term: &Term, word: &str) -> String {
        let TermKind::If(parts) = &unbracketed(term).kind else {
            return format!(r"{} & \text{{otherwise}}", self.bare(term));
        };
        let (test, arm, rest) = (self.bare(&parts[0]), self.bare(&parts[1]), self.cases(&parts[2], "else if"));
        format!(r"{arm} & \text{{{word} }} {test} \\ {{}} {rest}")
    }

    fn over_rows(&self, site: &OverRows) -> String {
        let rows = self.rows(&site.file.text);
        let share = if site.is_mean { format!(r"\frac{{1}}{{\lvert {rows} \rvert}} ") } else { String::new() };
        bracketed(&format!(r"{share}\sum_{{{} \in {rows}}} {}", self.pattern(&site.columns), self.factor(&site.body)))
    }
}

fn unbracketed(term: &Term) -> &Term {
    match &term.kind {
        TermKind::Brackets(parts) if parts.len() == 1 => unbracketed(&parts[0]),
        _ => term,
    }
}

fn bracketed(inside: &str) -> String {
    fenced("(", inside, ")")
}

/// Brackets grow only around something tall, as a line cannot break between brackets that do.
fn fenced(open: &str, inside: &str, close: &str) -> String {
    let is_tall = [r"\frac", r"\sum", r"\begin"].iter().any(|command| inside.contains(command));
    if is_tall { format!(r"\left{open}{inside}\right{close}") } else { format!("{open}{inside}{close}") }
}

fn symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Below => "<",
        Relation::AtMost => r"\le",
        Relation::AtLeast => r"\ge",
        Relation::Above => ">",
    }
}
