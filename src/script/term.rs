//! Flat lists of operands and operators to terms, by precedence.

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::parser::{Node, Rule};
use super::syntax::{Call, OverRows, Relation, Term, TermKind};
use super::{Span, limits};
use crate::arith::Rational;

type Level = fn(&[Node]) -> Result<Term>;

impl Node<'_> {
    pub(super) fn term(&self) -> Result<Term> {
        let kind = match self.rule() {
            Rule::expression | Rule::arm => return disjunction(&self.parts()),
            Rule::number => TermKind::Number(self.number()?),
            Rule::infinity => TermKind::Infinity,
            Rule::name => TermKind::Name(self.text().into()),
            Rule::brackets => TermKind::Brackets(self.terms()?),
            Rule::conditional => TermKind::If(self.terms()?.try_into().map_err(|_| self.malformed())?),
            Rule::expectation => TermKind::Expectation(self.terms()?.pop().ok_or_else(|| self.malformed())?.into()),
            Rule::call => match &self.parts()[..] {
                [function, body, rows] if rows.rule() == Rule::over_rows => over_rows(function, body, rows)?,
                _ => TermKind::Call(self.call()?.into()),
            },
            _ => return Err(self.malformed()),
        };
        Ok(Term { kind, span: self.span() })
    }

    pub(super) fn terms(&self) -> Result<Vec<Term>> {
        self.parts().iter().map(Self::term).collect()
    }

    pub(super) fn call(&self) -> Result<Call> {
        let [function, arguments @ ..] = &self.parts()[..] else { return Err(self.malformed()) };
        let argument = |node: &Self| match (node.rule(), &node.parts()[..]) {
            (Rule::named, [name, value]) => Ok((Some(name.name()), value.term()?)),
            _ => node.term().map(|value| (None, value)),
        };
        Ok(Call { function: function.name(), arguments: arguments.iter().map(argument).try_collect()? })
    }

    fn number(&self) -> Result<Rational> {
        let value = Rational::parse(&self.text().replace('−', "-")).ok_or_else(|| {
            ScriptError::at(&self.span(), "this number is too long to hold exactly")
                .help("a number has at most 20,000 digits, and an exponent of at most 20,000")
        })?;
        self.literal_bits.update(|bits| bits + value.bits());
        if self.literal_bits.get() > limits::LITERAL_BITS {
            return Err(ScriptError::at(&self.span(), "the script's numbers are together too long to hold exactly"));
        }
        Ok(value)
    }
}

fn over_rows(function: &Node, body: &Node, rows: &Node) -> Result<TermKind> {
    let [columns, file] = &rows.parts()[..] else { return Err(rows.malformed()) };
    if !["sum", "mean"].contains(&function.text()) {
        return Err(ScriptError::at(&function.span(), "only `sum` and `mean` run over rows"));
    }
    let is_mean = function.text() == "mean";
    Ok(TermKind::OverRows(
        OverRows { is_mean, body: body.term()?, columns: columns.names(), file: file.path()? }.into(),
    ))
}

fn span_of(nodes: &[Node]) -> Span {
    nodes.first().zip(nodes.last()).map_or(0..0, |(first, last)| first.span().start..last.span().end)
}

/// Reads what lies between some operators, and joins the parts if there are several.
fn joined(
    nodes: &[Node],
    operators: &[Rule],
    level: Level,
    join: fn(Vec<Term>, Vec<Rule>) -> TermKind,
) -> Result<Term> {
    let between: Vec<_> = nodes.iter().map(Node::rule).filter(|rule| operators.contains(rule)).collect();
    if between.is_empty() {
        return level(nodes);
    }
    let parts = nodes.split(|node| operators.contains(&node.rule())).map(level).try_collect()?;
    Ok(Term { kind: join(parts, between), span: span_of(nodes) })
}

/// Wraps each part that follows `operator`.
fn marked(parts: Vec<Term>, between: Vec<Rule>, operator: Rule, wrap: fn(Box<Term>) -> TermKind) -> Vec<Term> {
    let marks = [false].into_iter().chain(between.into_iter().map(|rule| rule == operator));
    let mark = |(part, is_marked): (Term, bool)| match is_marked {
        true => Term { span: part.span.clone(), kind: wrap(part.into()) },
        false => part,
    };
    parts.into_iter().zip(marks).map(mark).collect()
}

/// Reads what follows a run of an operator that undoes itself.
fn prefixed(nodes: &[Node], operator: Rule, level: Level, wrap: fn(Box<Term>) -> TermKind) -> Result<Term> {
    let count = nodes.iter().take_while(|node| node.rule() == operator).count();
    let inner = level(&nodes[count..])?;
    Ok(if count % 2 == 0 { inner } else { Term { kind: wrap(inner.into()), span: span_of(nodes) } })
}

fn disjunction(nodes: &[Node]) -> Result<Term> {
    joined(nodes, &[Rule::or], conjunction, |parts, _| TermKind::Or(parts))
}

fn conjunction(nodes: &[Node]) -> Result<Term> {
    joined(nodes, &[Rule::and], negation, |parts, _| TermKind::And(parts))
}

fn negation(nodes: &[Node]) -> Result<Term> {
    prefixed(nodes, Rule::not, comparison, TermKind::Not)
}

fn comparison(nodes: &[Node]) -> Result<Term> {
    joined(nodes, &[Rule::below, Rule::at_most, Rule::at_least, Rule::above], sum, |parts, between| {
        let relation = |rule| match rule {
            Rule::below => Relation::Below,
            Rule::at_most => Relation::AtMost,
            Rule::at_least => Relation::AtLeast,
            _ => Relation::Above,
        };
        TermKind::Compare(parts, between.into_iter().map(relation).collect())
    })
}

fn sum(nodes: &[Node]) -> Result<Term> {
    joined(nodes, &[Rule::plus, Rule::minus], product, |parts, between| {
        TermKind::Sum(marked(parts, between, Rule::minus, TermKind::Negative))
    })
}

fn product(nodes: &[Node]) -> Result<Term> {
    joined(nodes, &[Rule::times, Rule::over], signed, |parts, between| {
        TermKind::Product(marked(parts, between, Rule::over, TermKind::Divisor))
    })
}

fn signed(nodes: &[Node]) -> Result<Term> {
    prefixed(nodes, Rule::negative, power, TermKind::Negative)
}

fn power(nodes: &[Node]) -> Result<Term> {
    let span = span_of(nodes);
    if nodes.iter().filter(|node| node.rule() == Rule::power).count() > limits::TOWER {
        return Err(ScriptError::at(&span, format!("a tower has more than {} powers", limits::TOWER)));
    }
    match nodes {
        [operand] => operand.term(),
        [base, _, exponent @ ..] => Ok(Term { kind: TermKind::Power([base.term()?, signed(exponent)?].into()), span }),
        _ => Err(ScriptError::at(&span, "an operand is missing")),
    }
}
