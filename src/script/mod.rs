//! Text to a checked model, with source spans. Trusted.
//!
//! Expressions simplify as they are built, and `x/x` is 1. So what each operation demands of its arguments is
//! recorded here, from the text as written, as a [`Condition`].

mod builtin;
mod call;
mod chain;
mod choice;
mod claim;
mod declaration;
mod error;
mod layout;
pub mod limits;
mod lower;
mod model;
mod names;
mod noise;
mod norm;
mod parser;
mod reader;
mod rows;
pub mod syntax;
mod syntax_error;
mod table;
mod term;

pub use error::ScriptError;
pub use model::*;
pub use parser::parse;

use crate::expr::Expr;
use reader::{Place, Reader, Scope};

/// Reads and checks a script. Deeply nested scripts need a stack of some tens of megabytes.
pub fn read(text: &str, settings: &Settings, columns: ReadColumns) -> Result<Model, ScriptError> {
    let statements = parse(text)?;
    let scopes = || statements.iter().enumerate().map(|(index, statement)| (statement, Scope::new(text, index)));
    let mut reader = Reader::new(text, columns);
    scopes().try_for_each(|(statement, scope)| reader.declare(statement, &scope, settings))?;
    // These need all the states, and claims need the norm, wherever in the script those are.
    scopes().try_for_each(|(statement, scope)| reader.describe_chain(statement, &scope))?;
    reader.complete_start(&statements)?;
    scopes().try_for_each(|(statement, scope)| reader.claim(statement, &scope))?;
    if reader.model.claims.is_empty() {
        return Err(ScriptError::new("the script has no claim").help("add one, such as `prove geometric`"));
    }
    Ok(reader.model)
}

/// Reads a constant expression that uses built-in names alone, such as `1/3` or `sqrt(2)`.
pub fn read_constant(text: &str) -> Result<Expr, ScriptError> {
    let mut reader = Reader::new(text, &|_, _| Err("data cannot be read here".into()));
    let (term, scope) = (parser::parse_expression(text)?, Scope::new(text, 0).at(Place::Number));
    reader.resolve(&term, &scope)?;
    reader.defined(&term, &scope)
}
