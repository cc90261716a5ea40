//! What is known while a script is read, and the budget that reading it may spend.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::{Result, ScriptError};
use super::syntax::{Name, Term};
use super::{Condition, Model, ReadColumns, Span, Start, layout, limits};
use crate::arith::{Rational, meter};
use crate::expr::{Expr, Facts, Norm, NormKind, Op, Table, Var};

/// What a declared name stands for.
#[derive(Clone)]
pub(super) enum Meaning<'a> {
    /// It may hold parameters.
    Constant(Expr),
    Parameter(Var),
    State(Var),
    Noise(Expr),
    Function(&'a [Name], &'a Term),
    Auto,
}

/// Where an expression stands, which decides what it may use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// Constants alone.
    Number,
    /// Parameters too.
    Constant,
    Law,
    Weight,
    /// Noise too.
    Map,
    /// A side of an inequality, outside `E[…]`.
    Inequality,
    Expectation,
}

/// The names that an expression sees.
#[derive(Clone)]
pub(super) struct Scope<'s> {
    /// The text that its spans are in.
    pub text: &'s str,
    /// The number of its statement. It sees what earlier ones declare.
    pub statement: usize,
    pub place: Place,
    pub in_function: bool,
    /// The arguments and columns around it.
    pub locals: Rc<FxHashMap<&'s str, Expr>>,
}

impl<'s> Scope<'s> {
    pub fn new(text: &'s str, statement: usize) -> Self {
        Self { text, statement, place: Place::Constant, in_function: false, locals: Rc::default() }
    }

    pub fn at(&self, place: Place) -> Self {
        Self { place, ..self.clone() }
    }

    pub fn with(&self, names: &'s [Name], values: impl IntoIterator<Item = Expr>) -> Self {
        let mut inner = self.clone();
        Rc::make_mut(&mut inner.locals).extend(names.iter().map(|name| name.text.as_str()).zip(values));
        inner
    }

    /// The start of a term's text, for a message.
    pub fn quote(&self, span: &Span) -> String {
        let text = self.text.get(span.clone()).unwrap_or_default();
        let cut = text.floor_char_boundary(80);
        format!("`{}{}`", layout::one_line(&text[..cut]), if cut < text.len() { "…" } else { "" })
    }
}

/// The components of a function's value, and the conditions of its body.
pub(super) type Outcome = (Vec<Expr>, Vec<Condition>);

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub model: Model,
    pub columns: ReadColumns<'a>,
    /// Each name, with the number of the statement that declares it.
    pub names: FxHashMap<&'a str, (usize, Meaning<'a>)>,
    /// The ranges of the parameters.
    pub facts: Facts,
    /// The table of each `sum` and `mean`, by its statement and its place in the text.
    pub sites: FxHashMap<(usize, usize), Arc<Table>>,
    /// Calls already written out, by the function's statement.
    pub calls: FxHashMap<(usize, Vec<Expr>, Place), Outcome>,
    /// What the operations read so far demand.
    pub conditions: Vec<Condition>,
    pub starts: FxHashMap<Var, Start>,
    pub has_norm: bool,
    pub derived_slope: Option<Expr>,
    pub calls_slope: bool,
    pub recursion: usize,
    variables: u16,
    work: u64,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, columns: ReadColumns<'a>) -> Self {
        let model = Model {
            states: Vec::new(),
            parameters: Vec::new(),
            noises: Vec::new(),
            tunables: Vec::new(),
            map: Vec::new(),
            slope: None,
            v: None,
            u: None,
            norm: Norm { kind: NormKind::L2, scaling: None },
            start: Vec::new(),
            claims: Vec::new(),
            data: Vec::new(),
            settings_used: Vec::new(),
            definitions: Vec::new(),
        };
        Self {
            text,
            model,
            columns,
            names: FxHashMap::default(),
            facts: Facts::default(),
            sites: FxHashMap::default(),
            calls: FxHashMap::default(),
            conditions: Vec::new(),
            starts: FxHashMap::default(),
            has_norm: false,
            derived_slope: None,
            calls_slope: false,
            recursion: 0,
            variables: 0,
            work: 0,
        }
    }

    pub fn new_variable(&mut self, span: &Span) -> Result<Var> {
        if self.variables == Var::SCRIPT_LIMIT {
            let message = format!("the script has more than {} states, parameters, noises and columns", self.variables);
            return Err(ScriptError::at(span, message));
        }
        self.variables += 1;
        Ok(Var(self.variables - 1))
    }

    pub fn spend(&mut self, steps: u64, span: &Span) -> Result<()> {
        meter::spend(1);
        self.work = self.work.saturating_add(steps);
        if self.work > limits::WORK {
            return Err(ScriptError::at(span, "the script is too large once its functions are written out")
                .help("functions that call one another several times can grow exponentially"));
        }
        Ok(())
    }

    /// Pays for a new node, and refuses one that is too large.
    pub fn admit(&mut self, value: Expr, span: &Span) -> Result<Expr> {
        if value.depth() > limits::DEPTH {
            let message = format!("this is more than {} operations deep once it is written out", limits::DEPTH);
            return Err(ScriptError::at(span, message));
        }
        let size = 4 + value.args().len() + value.free().iter().count() / 8;
        self.spend(size as u64 + check_bits([&value], span)? / 16, span)?;
        Ok(value)
    }
}

/// The bits of the numbers at the top of some expressions, unless they are too many to compute with.
pub(super) fn check_bits<'e>(values: impl IntoIterator<Item = &'e Expr>, span: &Span) -> Result<u64> {
    let bits = |value: &Expr| match value.op() {
        Op::Number(number) => number.bits(),
        Op::Sum(constant, weights) => weights.iter().chain([constant]).map(Rational::bits).sum(),
        Op::Product(exponents) => exponents.iter().map(Rational::bits).sum(),
        _ => 0,
    };
    let total = values.into_iter().map(bits).sum();
    if total > limits::BITS {
        Err(ScriptError::at(span, "the numbers here are too long to hold exactly"))
    } else {
        Ok(total)
    }
}
