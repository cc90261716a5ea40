//! Text to a cover.

use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::is_a;
use nom::character::complete::{char, u16, u32, usize};
use nom::combinator::{all_consuming, cut, opt, success, value};
use nom::multi::{many0, separated_list1};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use crate::arith::{Rational, meter};
use crate::expr::{Side, Var};
use crate::kernel::{Chart, Cover, Form, Linearisation, Method, Plan, Slice, Step, Token};

/// No cover is nested deeper than this.
const MAX_DEPTH: usize = 1000;
/// Reading a step counts as this much work, which bounds the memory that a cover can take.
const STEP_WORK: u64 = 40;

impl FromStr for Cover {
    /// The place in the text where it stops making sense.
    type Err = usize;

    fn from_str(text: &str) -> Result<Self, usize> {
        all_consuming(|input| cover(input, 0)).parse(text).map(|(_, cover)| cover).map_err(|error| match error {
            nom::Err::Error(error) | nom::Err::Failure(error) => text.len() - error.input.len(),
            nom::Err::Incomplete(_) => text.len(),
        })
    }
}

fn cover(input: &str, depth: usize) -> IResult<&str, Cover> {
    if depth > MAX_DEPTH {
        return Err(nom::Err::Failure(nom::error::make_error(input, nom::error::ErrorKind::TooLarge)));
    }
    meter::spend(STEP_WORK);
    let children = preceded(char('('), cut((separated_list1(char(' '), |input| cover(input, depth + 1)), char(')'))));
    (step, opt(children))
        .map(|(step, children)| Cover { step, children: children.map(|(list, _)| list).unwrap_or_default() })
        .parse(input)
}

fn step(input: &str) -> IResult<&str, Step> {
    let enclose = |(form, order, bits, plan, sieve): (_, _, _, Option<Plan>, _)| {
        let (method, plan) = (Method { order, bits }, plan.unwrap_or_default());
        match sieve {
            Some(sieve) => Step::Sift { form, method, plan, sieve },
            None => Step::Enclose { form, method, plan },
        }
    };
    let bits = || opt(preceded(char('b'), u32));
    let pair = || separated_pair(var, char(','), var);
    let linearisation = (var, preceded(char(','), usize), number, number, number);
    alt((
        preceded(char('T'), (form, usize.map(Some), bits(), opt(plan), opt(sieve))).map(enclose),
        preceded(char('S'), (var, opt(number))).map(|(var, at)| Step::Split { var, at }),
        preceded(char('G'), (form, success(None), bits(), opt(plan), success(None))).map(enclose),
        preceded(char('R'), form).map(Step::Exact),
        preceded(char('C'), (var, number)).map(|(var, at)| Step::Cut { var, at }),
        preceded(char('A'), var).map(Step::Atoms),
        value(Step::Simplify, char('B')),
        value(Step::Cancel, char('Z')),
        preceded(char('K'), many0(plan)).map(Step::Constants),
        preceded(char('M'), (form, var, side)).map(|(form, var, side)| Step::Monotone { form, var, side }),
        value(Step::Pointwise, char('P')),
        preceded(char('N'), var).map(|var| Step::Chart(Chart::Reflect(var))),
        preceded(char('I'), (var, side)).map(|(var, side)| Step::Chart(Chart::Invert(var, side))),
        preceded(char('Q'), pair()).map(|(first, second)| Step::Chart(Chart::Ratio(first, second))),
        preceded(char('D'), pair()).map(|(first, second)| Step::Chart(Chart::Excess(first, second))),
        value(Step::Phases, char('O')),
        value(Step::Rescale, char('H')),
        preceded(char('L'), linearisation).map(|(var, order, moment, reach, power)| {
            Step::Linearise(Linearisation { var, order, moment, reach, power })
        }),
        preceded(char('X'), usize).map(Step::Expand),
    ))
    .parse(input)
}

fn plan(input: &str) -> IResult<&str, Plan> {
    let token = alt((
        value(Token::Whole, char('.')),
        value(Token::Halve, char('h')),
        delimited(char('@'), double, char(';')).map(Token::At),
        side.map(Token::End),
        value(Token::Widen, char('w')),
        delimited(char('k'), u32, char(';')).map(Token::Atoms),
    ));
    delimited(char('['), many0(token), char(']')).parse(input)
}

fn sieve(input: &str) -> IResult<&str, Vec<Slice>> {
    let slice = |letter: u8| match letter {
        b'-' => Slice::Closed,
        b'+' => Slice::Open,
        digit => Slice::Halve(digit - b'0'),
    };
    delimited(char('{'), is_a("0123456789-+"), char('}'))
        .map(|text: &str| text.bytes().map(slice).collect())
        .parse(input)
}

fn var(input: &str) -> IResult<&str, Var> {
    u16.map(Var).parse(input)
}

fn number(input: &str) -> IResult<&str, Rational> {
    preceded(char(','), is_a("0123456789-./e")).map_opt(Rational::parse).parse(input)
}

fn form(input: &str) -> IResult<&str, Form> {
    alt((value(Form::Plain, char('p')), value(Form::Solved, char('s')))).parse(input)
}

fn side(input: &str) -> IResult<&str, Side> {
    alt((value(Side::Low, char('<')), value(Side::High, char('>')))).parse(input)
}
