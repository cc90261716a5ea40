//! What each name means where it is used, and whether it may be used there.

use itertools::Itertools;

use super::Span;
use super::builtin::{self, BUILTINS};
use super::error::{Result, ScriptError};
use super::reader::{Meaning, Place, Reader, Scope};
use super::syntax::{Name, Term, TermKind};
use crate::expr::Expr;

const PI: [&str; 2] = ["pi", "π"];

impl<'a> Reader<'a> {
    pub fn add_name(&mut self, name: &'a Name, meaning: Meaning<'a>, scope: &Scope) -> Result<()> {
        match self.names.insert(&name.text, (scope.statement, meaning)) {
            Some(_) => Err(declared_twice(name)),
            None => Ok(()),
        }
    }

    /// The declaration that a scope sees, with the number of its statement.
    pub fn find(&self, name: &str, scope: &Scope) -> Option<&(usize, Meaning<'a>)> {
        self.names.get(name).filter(|(statement, _)| *statement < scope.statement)
    }

    /// Checks that every name in a term is declared, even if the term is never used, and reads the data of its sums.
    pub fn resolve<'s>(&mut self, term: &'s Term, scope: &Scope<'s>) -> Result<()> {
        let is_declared = |name: &str| scope.locals.contains_key(name) || self.find(name, scope).is_some();
        match &term.kind {
            TermKind::Name(name) if !is_declared(name) && !PI.contains(&name.as_str()) => {
                return Err(self.unknown(name, &term.span, scope));
            }
            TermKind::Call(call) => {
                let Name { text: name, span } = &call.function;
                let is_slope = name == "Df" && scope.place == Place::Inequality;
                if !is_declared(name) && builtin::find(name).is_none() && !is_slope {
                    return Err(self.unknown(name, span, scope));
                }
            }
            TermKind::OverRows(site) => {
                let table = self.table(&site.file, &site.columns, site.is_mean)?;
                self.sites.insert((scope.statement, term.span.start), table.clone());
                return self
                    .resolve(&site.body, &scope.with(&site.columns, table.vars().iter().copied().map(Expr::from)));
            }
            _ => {}
        }
        term.parts().into_iter().try_for_each(|part| self.resolve(part, scope))
    }

    /// The value of a name that is not called.
    pub fn look_up(&self, name: &str, span: &Span, scope: &Scope) -> Result<Expr> {
        if let Some(value) = scope.locals.get(name) {
            return Ok(value.clone());
        }
        let error = |what: &str, help: &str| Err(ScriptError::at(span, format!("`{name}` {what}")).help(help));
        let Some((_, meaning)) = self.find(name, scope) else {
            return if PI.contains(&name) { Ok(Expr::pi()) } else { Err(self.unknown(name, span, scope)) };
        };
        match (meaning, scope.place) {
            (Meaning::Constant(value), Place::Number) if !value.is_constant() => {
                error("depends on a parameter", "only a fixed number can stand here")
            }
            (Meaning::Parameter(_), Place::Number) => error("is a parameter", "only a fixed number can stand here"),
            (Meaning::Constant(value), _) | (Meaning::Noise(value), Place::Map | Place::Expectation) => {
                Ok(value.clone())
            }
            (Meaning::Parameter(var), _) => Ok((*var).into()),
            (Meaning::State(_), _) if scope.in_function => {
                error("is a state, which a function reaches only through its arguments", "add it to the arguments")
            }
            (Meaning::State(var), Place::Inequality | Place::Expectation) => Ok((*var).into()),
            (Meaning::State(_), Place::Law) => error("is a state, and a law may not depend on the state", INTO_MAP),
            (Meaning::State(_), _) => error("is a state, and a constant is needed here", "define a function of it"),
            (Meaning::Noise(_), Place::Law) => error("is noise, and a law may not depend on other noise", INTO_MAP),
            (Meaning::Noise(_), Place::Weight) => {
                error("is noise, which V and U may not use", "a weight is a function of the state alone")
            }
            (Meaning::Noise(_), Place::Inequality) => {
                error("is noise, which an inequality may use only inside `E[…]`", "put `E[…]` around what is random")
            }
            (Meaning::Noise(_), _) => error("is noise, and a constant is needed here", "only functions may use noise"),
            (Meaning::Function(..) | Meaning::Auto, _) => {
                error("is a function", "give its arguments in round brackets")
            }
        }
    }

    pub fn unknown(&self, name: &str, span: &Span, scope: &Scope) -> ScriptError {
        let error = ScriptError::at(span, format!("unknown name `{name}`"));
        match name {
            "e" => error.help("write `exp(1)` for Euler's number, and `exp(x)` for its powers"),
            "E" => error.help("an expectation takes square brackets: `E[…]`"),
            "Df" => error.help("the derived `Df(…)` can be called only in `prove … <= …`"),
            "sum" | "mean" => error.help(format!("write `{name}(… for (a, b) in rows(\"file.csv\"))`")),
            _ if builtin::find(name).is_some() => {
                ScriptError::at(span, format!("`{name}` is a function")).help(format!("write `{name}(…)`"))
            }
            _ => {
                let declared = self.names.keys().copied().filter(|name| self.find(name, scope).is_some());
                let known = declared.chain(scope.locals.keys().copied()).sorted().chain(PI);
                error
                    .help("a name is declared above its first use, and a function cannot call itself")
                    .suggest(name, known.chain(BUILTINS.iter().map(|builtin| builtin.name)))
            }
        }
    }
}

const INTO_MAP: &str = "draw from a fixed law and move the dependence into f: \
    for `normal(m, s)`, declare `noise z ~ normal(0, 1)` and write `m + s*z`";

fn declared_twice(name: &Name) -> ScriptError {
    ScriptError::at(&name.span, format!("`{}` is declared twice", name.text))
}

pub(super) fn check_distinct(names: &[Name]) -> Result<()> {
    names.iter().duplicates_by(|name| &name.text).next().map_or(Ok(()), |name| Err(declared_twice(name)))
}
