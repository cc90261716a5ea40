//! `if`: tests become branches, and what an arm demands is demanded only where that arm is taken.

use super::error::{Result, ScriptError};
use super::reader::{Reader, Scope};
use super::syntax::{Relation, Term, TermKind};
use super::{Condition, Span};
use crate::expr::{Expr, Op};

enum Test {
    /// A difference, and whether the test passes where that is negative, zero and positive.
    Sign(Expr, [bool; 3]),
    Not(Box<Test>),
    All(Vec<Test>),
}

impl Test {
    fn negated(self) -> Self {
        Self::Not(self.into())
    }
}

impl Reader<'_> {
    pub fn conditional<'s>(&mut self, [test, then, otherwise]: &'s [Term; 3], scope: &Scope<'s>) -> Result<Vec<Expr>> {
        let span = &test.span;
        let passes = [self.test(test, scope)?];
        let firsts = self.guarded(&passes, span, |reader| reader.components(then, scope))?;
        let fails = passes.map(Test::negated);
        let seconds = self.guarded(&fails, span, |reader| reader.components(otherwise, scope))?;
        if firsts.len() != seconds.len() {
            return Err(ScriptError::at(&otherwise.span, "the two arms have different numbers of components"));
        }
        firsts.into_iter().zip(seconds).map(|(first, second)| self.select_all(&fails, second, &first, span)).collect()
    }

    /// Reads something that is evaluated only where all of `tests` pass.
    fn guarded<T>(&mut self, tests: &[Test], span: &Span, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (result, conditions) = self.apart(read)?;
        for Condition { fault, demand } in conditions {
            let fault = self.select_all(tests, fault, &(-1).into(), span)?;
            self.record(fault, span, || demand)?;
        }
        Ok(result)
    }

    fn test<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<Test> {
        let (mut passed, span) = (Vec::new(), &term.span);
        match &term.kind {
            TermKind::Brackets(parts) if parts.len() == 1 => self.test(&parts[0], scope),
            TermKind::Not(inner) => Ok(self.test(inner, scope)?.negated()),
            TermKind::And(parts) => {
                for part in parts {
                    passed.push(self.guarded(&passed, span, |reader| reader.test(part, scope))?);
                }
                Ok(Test::All(passed))
            }
            TermKind::Or(parts) => {
                for part in parts {
                    passed.push(self.guarded(&passed, span, |reader| reader.test(part, scope))?.negated());
                }
                Ok(Test::All(passed).negated())
            }
            TermKind::Compare(parts, relations) => {
                let mut left = self.value(&parts[0], scope)?;
                for (part, relation) in parts[1..].iter().zip(relations) {
                    let right = self.guarded(&passed, span, |reader| reader.value(part, scope))?;
                    passed.push(Test::Sign(left - &right, passing_signs(*relation)));
                    left = right;
                }
                Ok(Test::All(passed))
            }
            _ => Err(ScriptError::at(span, "this is a number, where a test is needed").help("compare it: `… > 0`")),
        }
    }

    fn select(&mut self, test: &Test, then: Expr, otherwise: &Expr, span: &Span) -> Result<Expr> {
        match test {
            Test::Sign(switch, passes) => {
                let arms = passes.map(|passes| if passes { then.clone() } else { otherwise.clone() });
                let value = self.as_switch(switch, span)?.branch(arms);
                self.admit(value, span)
            }
            Test::Not(inner) => self.select(inner, otherwise.clone(), &then, span),
            Test::All(tests) => self.select_all(tests, then, otherwise, span),
        }
    }

    /// The first test is outermost, as later ones may be undefined where it fails.
    fn select_all(&mut self, tests: &[Test], then: Expr, otherwise: &Expr, span: &Span) -> Result<Expr> {
        tests.iter().try_rfold(then, |then, test| self.select(test, then, otherwise, span))
    }

    /// Pays for a branch on `switch`. That takes products and other branches apart, at a cost that can be exponential.
    pub fn as_switch<'e>(&mut self, switch: &'e Expr, span: &Span) -> Result<&'e Expr> {
        let help = "its sign falls into too many cases: write it with fewer factors, or fewer `if`s inside one another";
        self.spend_on_cases(switch, 8, span).map(|()| switch).map_err(|error| error.help(help))
    }

    fn spend_on_cases(&mut self, switch: &Expr, mut cases: u64, span: &Span) -> Result<()> {
        self.spend(cases, span)?;
        if switch.is_evidently_positive() {
            return Ok(());
        }
        let factors = switch.factors().1;
        let count = factors.len() as u64;
        for (base, power) in factors {
            self.spend(cases * count, span)?;
            if matches!(base.op(), Op::Branch | Op::Abs) {
                base.args().iter().try_for_each(|arg| self.spend_on_cases(arg, cases, span))?;
            }
            cases *= if power.is_whole() && !power.is_even() { 2 } else { 1 };
        }
        Ok(())
    }
}

fn passing_signs(relation: Relation) -> [bool; 3] {
    match relation {
        Relation::Below => [true, false, false],
        Relation::AtMost => [true, true, false],
        Relation::AtLeast => [false, true, true],
        Relation::Above => [false, false, true],
    }
}
