//! A script as it is written, before any name has a meaning.

use super::Span;
use crate::arith::Rational;
use crate::expr::NormKind;

/// A statement, with its place in the script.
#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    /// Its first line, counted from 1.
    pub line: usize,
    /// As typed, without comments, on one line.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Constant { name: Name, value: Term },
    Function { name: Name, arguments: Vec<Name>, body: Term },
    Auto(Name),
    State { names: Vec<Name>, range: Option<Bounds> },
    Param { names: Vec<Name>, range: Bounds },
    Tune { names: Vec<Name>, range: Bounds },
    Noise { names: Vec<Name>, law: LawTerm },
    Norm { kind: NormKind, scaling: Option<Vec<Vec<Term>>> },
    Start(Vec<(Name, Bounds)>),
    Prove(Term),
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A closed range, whose missing ends are infinite. `start x = 1` has the same term at both ends.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Option<Term>,
    pub high: Option<Term>,
    pub span: Span,
}

/// What follows `~`.
#[derive(Clone, Debug)]
pub enum LawTerm {
    Family(Call),
    /// Each value with its mass.
    Discrete(Vec<(Term, Term)>),
    /// The path of a data file.
    Rows(Name),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: Name,
    /// Each with its name, if it is given by name.
    pub arguments: Vec<(Option<Name>, Term)>,
}

/// A formula or a test.
#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Number(Rational),
    Infinity,
    Name(String),
    /// A sign, or a term of a `Sum` that is subtracted.
    Negative(Box<Term>),
    /// A factor of a `Product` that follows `/`.
    Divisor(Box<Term>),
    Sum(Vec<Term>),
    Product(Vec<Term>),
    Power(Box<[Term; 2]>),
    /// One term in round brackets, or the components of a vector.
    Brackets(Vec<Term>),
    Call(Box<Call>),
    /// The test, and the two arms.
    If(Box<[Term; 3]>),
    Expectation(Box<Term>),
    OverRows(Box<OverRows>),
    /// A chain of terms, with a relation between each and the next.
    Compare(Vec<Term>, Vec<Relation>),
    Not(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
}

/// `sum(body for columns in rows(file))`, or `mean`.
#[derive(Clone, Debug)]
pub struct OverRows {
    pub is_mean: bool,
    pub body: Term,
    pub columns: Vec<Name>,
    pub file: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Below,
    AtMost,
    AtLeast,
    Above,
}

impl Term {
    /// The terms directly inside this one, from left to right.
    pub fn parts(&self) -> Vec<&Self> {
        use TermKind::*;
        match &self.kind {
            Number(_) | Infinity | Name(_) => Vec::new(),
            Negative(inner) | Divisor(inner) | Expectation(inner) | Not(inner) => vec![inner],
            Sum(parts) | Product(parts) | Brackets(parts) | Compare(parts, _) | And(parts) | Or(parts) => {
                parts.iter().collect()
            }
            Power(parts) => parts.iter().collect(),
            If(parts) => parts.iter().collect(),
            Call(call) => call.arguments.iter().map(|(_, value)| value).collect(),
            OverRows(site) => vec![&site.body],
        }
    }
}
