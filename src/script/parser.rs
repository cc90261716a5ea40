//! Text to statements, by the grammar in `grammar/script.pest`.

use std::cell::Cell;

use itertools::Itertools;
use pest::Parser;

use super::error::{Result, ScriptError};
use super::syntax::{Bounds, Call, LawTerm, Name, Statement, StatementKind, Term, TermKind};
use super::{Span, layout, limits, syntax_error};
use crate::arith::meter;
use crate::expr::NormKind;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/script.pest"]
struct Grammar;

/// The statements of a script. Names are not looked up.
pub fn parse(text: &str) -> Result<Vec<Statement>> {
    layout::check_text(text)?;
    let code = layout::blanked(text);
    let literal_bits = Cell::new(0);
    let statement = |(span, line): (Span, usize)| {
        let kind = Node::parse(Rule::statement, &code, &span, &literal_bits)?.statement()?;
        Ok(Statement { kind, line, text: layout::one_line(&code[span.clone()]), span })
    };
    layout::statements(text, &code)?.into_iter().map(statement).collect()
}

pub(super) fn parse_expression(text: &str) -> Result<Term> {
    layout::check_text(text)?;
    let code = layout::blanked(text);
    layout::check_nesting(&code)?;
    Node::parse(Rule::lone_expression, &code, &(0..code.len()), &Cell::new(0))?.term()
}

/// What a rule of the grammar matched.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pair: pest::iterators::Pair<'a, Rule>,
    /// Where in the script the statement starts.
    offset: usize,
    /// The size of the script's numbers so far: a few characters can write a huge one.
    pub literal_bits: &'a Cell<u64>,
}

impl<'a> Node<'a> {
    fn parse(rule: Rule, code: &'a str, span: &Span, literal_bits: &'a Cell<u64>) -> Result<Self> {
        if span.len() > limits::STATEMENT_BYTES {
            let message = format!("this statement is longer than {} MB", limits::STATEMENT_BYTES >> 20);
            return Err(ScriptError::at(&(span.start..span.start), message).help("move parts of it into functions"));
        }
        let mut pairs =
            Grammar::parse(rule, &code[span.clone()]).map_err(|error| syntax_error::explain(&error, code, span))?;
        let pair = pairs.next().ok_or_else(|| ScriptError::at(span, "there is nothing to read"))?;
        Ok(Self { pair, offset: span.start, literal_bits })
    }

    pub(super) fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub(super) fn text(&self) -> &'a str {
        self.pair.as_str().trim_end()
    }

    pub(super) fn span(&self) -> Span {
        let start = self.offset + self.pair.as_span().start();
        start..start + self.text().len()
    }

    /// The nodes inside, without fixed words and punctuation.
    pub(super) fn parts(&self) -> Vec<Self> {
        use Rule::*;
        meter::spend(4);
        const FIXED: &[Rule] = &[
            state_word,
            noise_word,
            param_word,
            tune_word,
            norm_word,
            start_word,
            prove_word,
            auto_word,
            if_word,
            in_word,
            for_word,
            then_word,
            else_word,
            scaled_word,
            equals,
            tilde,
            comma,
            colon,
            close,
            close_square,
        ];
        let pairs = self.pair.clone().into_inner().filter(|pair| !FIXED.contains(&pair.as_rule()));
        pairs.map(|pair| Self { pair, ..*self }).collect()
    }

    /// For a shape that the grammar does not produce.
    pub(super) fn malformed(&self) -> ScriptError {
        ScriptError::at(&self.span(), "this cannot be read")
    }

    pub(super) fn name(&self) -> Name {
        Name { text: self.text().into(), span: self.span() }
    }

    pub(super) fn names(&self) -> Vec<Name> {
        self.parts().iter().map(Self::name).collect()
    }

    /// The path in `rows("…")`.
    pub(super) fn path(&self) -> Result<Name> {
        let quoted = self.parts().pop().ok_or_else(|| self.malformed())?;
        Ok(Name { text: quoted.text().trim_matches('"').into(), span: quoted.span() })
    }

    fn statement(&self) -> Result<StatementKind> {
        use StatementKind::*;
        Ok(match (self.rule(), self.parts().as_slice()) {
            (Rule::constant, [name, value]) => Constant { name: name.name(), value: value.term()? },
            (Rule::function, [name, arguments @ .., body]) => {
                let arguments = arguments.iter().flat_map(Self::names).collect();
                Function { name: name.name(), arguments, body: body.term()? }
            }
            (Rule::auto, [name]) => Auto(name.name()),
            (Rule::state, [names, range @ ..]) => {
                State { names: names.names(), range: range.first().map(Self::range).transpose()? }
            }
            (Rule::param, [names, range]) => Param { names: names.names(), range: range.range()? },
            (Rule::tune, [names, range]) => Tune { names: names.names(), range: range.range()? },
            (Rule::noise, [names, law]) => Noise { names: names.names(), law: law.law()? },
            (Rule::norm, [kind, matrix @ ..]) => {
                let rows = |matrix: &Self| matrix.parts().iter().map(Self::terms).collect();
                Norm { kind: kind.norm_kind()?, scaling: matrix.first().map(rows).transpose()? }
            }
            (Rule::start, positions) => Start(positions.iter().map(Self::position).try_collect()?),
            (Rule::prove, [claim]) => Prove(claim.term()?),
            _ => return Err(self.malformed()),
        })
    }

    fn norm_kind(&self) -> Result<NormKind> {
        match self.text() {
            "l1" => Ok(NormKind::L1),
            "l2" => Ok(NormKind::L2),
            "linf" => Ok(NormKind::Linf),
            other => Err(ScriptError::at(&self.span(), format!("unknown norm `{other}`"))
                .help("the norms are `l1`, `l2` and `linf`")),
        }
    }

    fn position(&self) -> Result<(Name, Bounds)> {
        let [name, place] = &self.parts()[..] else { return Err(self.malformed()) };
        if place.rule() == Rule::range {
            return Ok((name.name(), place.range()?));
        }
        let point = Some(place.term()?);
        Ok((name.name(), Bounds { low: point.clone(), high: point, span: place.span() }))
    }

    fn range(&self) -> Result<Bounds> {
        let [opening, low, high, closing] = &self.parts()[..] else { return Err(self.malformed()) };
        let end = |term: Term, bracket: &Self, [round, square]: [&str; 2], is_low: bool| {
            let is_infinite = match &term.kind {
                TermKind::Infinity => !is_low,
                TermKind::Negative(inner) => is_low && matches!(inner.kind, TermKind::Infinity),
                _ => false,
            };
            let error = |message| ScriptError::at(&bracket.span(), message);
            match (is_infinite, bracket.text() == round) {
                (true, true) => Ok(None),
                (false, false) => Ok(Some(term)),
                (true, false) => Err(error("an infinite end takes a round bracket").help(format!("write `{round}`"))),
                (false, true) => Err(error("a finite end cannot be open")
                    .help(format!("ranges are closed: write `{square}`, and move the end inwards if need be"))),
            }
        };
        let (low, high) =
            (end(low.term()?, opening, ["(", "["], true)?, end(high.term()?, closing, [")", "]"], false)?);
        Ok(Bounds { low, high, span: self.span() })
    }

    fn law(&self) -> Result<LawTerm> {
        let atom = |atom: &Self| atom.terms()?.into_iter().collect_tuple().ok_or_else(|| atom.malformed());
        Ok(match self.rule() {
            Rule::rows => LawTerm::Rows(self.path()?),
            Rule::discrete => LawTerm::Discrete(self.parts().iter().map(atom).try_collect()?),
            Rule::name => LawTerm::Family(Call { function: self.name(), arguments: Vec::new() }),
            _ => LawTerm::Family(self.call()?),
        })
    }
}
