//! `noise` statements.

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::reader::{Meaning, Place, Reader, Scope, check_bits};
use super::syntax::{Call, LawTerm, Name, Term};
use super::{Noise, Span, limits};
use crate::expr::{Expr, Var};
use crate::law::{Arguments, Drawn, FAMILIES, Law, discrete};

impl<'a> Reader<'a> {
    pub fn noise(&mut self, names: &'a [Name], law: &'a LawTerm, span: &Span, scope: &Scope<'a>) -> Result<()> {
        let scope = &scope.at(Place::Law);
        let single = |((law, value), description): (Drawn, String)| (law, vec![value], description);
        let (law, values, description) = match (law, names) {
            (LawTerm::Rows(file), _) => {
                let table = self.table(file, names, true)?;
                let values = table.vars().iter().copied().map(Expr::from).collect();
                (Law::Finite(table), values, format!("rows(\"{}\")", file.text))
            }
            (LawTerm::Family(call), [name]) => {
                let var = self.new_variable(&name.span)?;
                single(self.family(var, call, scope)?)
            }
            (LawTerm::Discrete(atoms), [name]) => {
                let var = self.new_variable(&name.span)?;
                single(self.atoms(var, atoms, span, scope)?)
            }
            _ => {
                return Err(ScriptError::at(span, "only `rows` draws several names at once")
                    .help("give each noise a statement of its own"));
            }
        };
        if let Law::Finite(table) = &law {
            self.spend(table.weights().iter().map(|mass| mass.bits() / 16).sum(), span)?;
        }
        for (name, value) in names.iter().zip(&values) {
            self.add_name(name, Meaning::Noise(value.clone()), scope)?;
        }
        let values = names.iter().map(|name| name.text.clone()).zip(values).collect();
        self.model.noises.push(Noise { law, values, description });
        Ok(())
    }

    fn family(&mut self, var: Var, call: &'a Call, scope: &Scope<'a>) -> Result<(Drawn, String)> {
        let Name { text: name, span } = &call.function;
        let family = FAMILIES.iter().find(|family| family.name == name).ok_or_else(|| unknown_law(&call.function))?;
        let missing =
            |label| ScriptError::at(span, format!("`{name}` needs `{label}`")).help(usage(name, family.arguments));
        let terms: Vec<_> = (by_name(call, family.arguments)?.into_iter().zip(family.arguments))
            .map(|(term, label)| term.ok_or_else(|| missing(label)))
            .try_collect()?;
        let values: Vec<_> = terms.iter().map(|term| self.constant(term, scope)).try_collect()?;
        let drawn = (family.build)(var, &Arguments { values: &values, facts: &self.facts }).map_err(|bad| {
            let message = format!("`{}` of `{name}` must be {}", family.arguments[bad.index], bad.requirement);
            ScriptError::at(&terms[bad.index].span, message)
        })?;
        let spelled =
            family.arguments.iter().zip(&values).map(|(label, value)| format!("{label} = {}", self.show(value)));
        Ok((drawn, format!("{name}({})", spelled.format(", "))))
    }

    fn atoms(
        &mut self,
        var: Var,
        terms: &'a [(Term, Term)],
        span: &Span,
        scope: &Scope<'a>,
    ) -> Result<(Drawn, String)> {
        if terms.len() > limits::ATOMS {
            return Err(ScriptError::at(span, format!("the law has more than {} atoms", limits::ATOMS)));
        }
        let atom = |(value, mass): &'a (Term, Term)| Ok((self.constant(value, scope)?, self.constant(mass, scope)?));
        let atoms = terms.iter().map(atom).collect::<Result<Vec<_>>>()?;
        check_bits(atoms.iter().map(|(_, mass)| mass), span)?;
        let drawn = discrete(var, &atoms, &self.facts).map_err(|bad| {
            let total = self.show(&atoms.iter().map(|(_, mass)| mass.clone()).sum());
            ScriptError::at(&terms[bad.index].1.span, format!("this mass must be {}", bad.requirement))
                .help(format!("the masses add up to {total}; fractions such as `1/3` are exact"))
        })?;
        let spelled = atoms.iter().map(|(value, mass)| format!("{}: {}", self.show(value), self.show(mass)));
        Ok((drawn, format!("discrete({})", spelled.format(", "))))
    }

    fn show(&self, value: &Expr) -> String {
        value.text(&|var| self.model.name_of(var))
    }
}

fn unknown_law(Name { text: name, span }: &Name) -> ScriptError {
    let laws = || FAMILIES.iter().map(|family| family.name).chain(["discrete", "rows"]);
    match name.as_str() {
        "discrete" => {
            ScriptError::at(span, "`discrete` needs values with masses").help("write `discrete(-1: 1/2, 1: 1/2)`")
        }
        "rows" => ScriptError::at(span, "`rows` needs a path in double quotes").help("write `rows(\"file.csv\")`"),
        _ => ScriptError::at(span, format!("unknown law `{name}`"))
            .help(format!("the laws are {}", laws().join(", ")))
            .suggest(name, laws()),
    }
}

fn usage(name: &str, labels: &[&str]) -> String {
    format!("write `{name}({})`", labels.iter().map(|label| format!("{label} = …")).join(", "))
}

/// The argument for each label, of a law or a claim. Those given by position come first.
pub(super) fn by_name<'t>(call: &'t Call, labels: &[&str]) -> Result<Vec<Option<&'t Term>>> {
    let name = &call.function.text;
    let error = |span, message: String| ScriptError::at(span, message).help(usage(name, labels));
    let (mut terms, mut has_named) = (vec![None; labels.len()], false);
    for (position, (label, term)) in call.arguments.iter().enumerate() {
        let index = match label {
            Some(Name { text, span }) => (labels.iter().position(|label| label == text))
                .ok_or_else(|| error(span, format!("`{name}` has no argument `{text}`")))?,
            None if position >= labels.len() => {
                return Err(error(&term.span, format!("`{name}` has too many arguments")));
            }
            None if has_named => {
                return Err(error(&term.span, "this follows a named argument, so it needs a name".into()));
            }
            None => position,
        };
        has_named |= label.is_some();
        if terms[index].replace(term).is_some() {
            return Err(error(&term.span, format!("`{}` is given twice", labels[index])));
        }
    }
    Ok(terms)
}
