//! `table(x, (knots), (values))`, and `table(x, y, (knots), (knots), (values))`.

use std::sync::Arc;

use itertools::Itertools;

use super::Span;
use super::error::{Result, ScriptError};
use super::reader::{Reader, Scope};
use super::syntax::Call;
use crate::expr::{Expr, Grid};

impl Reader<'_> {
    pub(super) fn tabulated<'s>(&mut self, call: &'s Call, span: &Span, scope: &Scope<'s>) -> Result<Expr> {
        let count = call.arguments.len() / 2;
        let malformed = || {
            let message = "a table takes one or two arguments, a list of rising knots for each, \
                and a value for each combination of knots";
            ScriptError::at(span, message).help("write `table(x, (0, 1, 3), (5, 4, 7))`")
        };
        let (arguments, lists) = call.arguments.split_at(count);
        let arguments = self.concatenated(arguments.iter().map(|(_, value)| value), scope)?;
        let numbers = lists.iter().map(|(_, list)| {
            let exact = self
                .components(list, scope)?
                .iter()
                .map(|value| value.as_number().cloned())
                .collect::<Option<Vec<_>>>();
            exact.ok_or_else(|| ScriptError::at(&list.span, "the knots and values of a table are exact fractions"))
        });
        let mut knots: Vec<_> = numbers.try_collect()?;
        let grid = knots
            .pop()
            .filter(|_| knots.len() == arguments.len())
            .and_then(|values| Grid::new(knots, values))
            .ok_or_else(malformed)?;
        self.admit(Arc::new(grid).of(arguments), span)
    }
}
