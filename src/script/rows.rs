//! Data files as tables, and sums over their rows.

use std::sync::Arc;

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::names::check_distinct;
use super::reader::{Reader, Scope};
use super::syntax::{Name, OverRows};
use super::{Columns, Condition, Span};
use crate::arith::Rational;
use crate::expr::{Expr, Op, Table};

/// A sum whose exact value grows longer than this stays a sum.
const STATISTIC_BITS: u64 = 4096;

impl Reader<'_> {
    /// The columns of a file, each with a new variable. The weights are 1, or for a mean add up to 1.
    pub fn table(&mut self, file: &Name, columns: &[Name], is_mean: bool) -> Result<Arc<Table>> {
        check_distinct(columns)?;
        let vars = columns.iter().map(|column| self.new_variable(&column.span)).try_collect()?;
        let rows = self.data(file, columns.iter().map(|column| column.text.clone()).collect())?;
        self.spend((rows.len() * columns.len()) as u64, &file.span)?;
        let weight = if is_mean { Rational::new(1, rows.len() as i64) } else { Rational::ONE };
        Ok(Arc::new(Table::new(vars, rows.into_iter().map(|row| (row, weight.clone())))))
    }

    fn data(&mut self, file: &Name, names: Vec<String>) -> Result<Vec<Vec<Rational>>> {
        if let Some(known) = self.model.data.iter().find(|data| data.file == file.text && data.names == names) {
            return Ok(known.rows.clone());
        }
        let rows = (self.columns)(&file.text, &names).map_err(|message| ScriptError::at(&file.span, message))?;
        if rows.is_empty() || rows.iter().any(|row| row.len() != names.len()) {
            return Err(ScriptError::at(
                &file.span,
                "the data need one row or more, each with a value for each column",
            ));
        }
        self.model.data.push(Columns { file: file.text.clone(), names, rows: rows.clone() });
        Ok(rows)
    }

    pub fn over_rows<'s>(&mut self, site: &'s OverRows, span: &Span, scope: &Scope<'s>) -> Result<Expr> {
        let table = self.sites.get(&(scope.statement, span.start)).cloned();
        let table = table.ok_or_else(|| ScriptError::at(span, "data cannot be read here"))?;
        let inner = scope.with(&site.columns, table.vars().iter().copied().map(Expr::from));
        let (body, conditions) = self.apart(|reader| reader.value(&site.body, &inner))?;
        for Condition { fault, demand } in conditions {
            let fault = self.as_switch(&fault, span)?.in_any_row(&table);
            let fault = self.worked_out(fault, span)?;
            self.record(fault, span, || format!("{demand} in every row"))?;
        }
        self.worked_out(body.sum_over(&table), span)
    }

    /// A sum of fractions alone becomes one fraction, so that a statistic of the data is a constant like any other.
    fn worked_out(&mut self, sum: Expr, span: &Span) -> Result<Expr> {
        let (Op::Rows(table), [body]) = (sum.op(), sum.args()) else { return Ok(sum) };
        if !sum.is_constant() {
            return Ok(sum);
        }
        let (mut total, size) = (Rational::ZERO, body.nodes().len() as u64);
        for (row, weight) in table.weights().iter().enumerate() {
            self.spend(size, span)?;
            match body.substitute(&table.assignment(row)).as_number() {
                Some(value) if total.bits() <= STATISTIC_BITS => total = total + value * weight,
                _ => return Ok(sum),
            }
        }
        Ok(total.into())
    }
}
