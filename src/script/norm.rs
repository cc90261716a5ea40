//! The `norm` statement.

use itertools::Itertools;

use super::Span;
use super::error::{Result, ScriptError};
use super::reader::{Reader, Scope};
use super::syntax::Term;
use crate::arith::Rational;
use crate::expr::NormKind;

impl<'a> Reader<'a> {
    pub fn norm(
        &mut self,
        kind: NormKind,
        scaling: Option<&'a [Vec<Term>]>,
        span: &Span,
        scope: &Scope<'a>,
    ) -> Result<()> {
        if std::mem::replace(&mut self.has_norm, true) {
            return Err(ScriptError::at(span, "the script has two norms"));
        }
        self.model.norm.kind = kind;
        let Some(rows) = scaling else { return Ok(()) };
        let size = self.model.states.len();
        if rows.len() != size || rows.iter().any(|row| row.len() != size) {
            return Err(ScriptError::at(
                span,
                format!("the matrix must be {size} by {size}, with a row for each state"),
            ));
        }
        let entries = rows.iter().flatten().map(|entry| self.fraction(entry, scope, "an entry of the matrix"));
        let matrix: Vec<_> = entries.try_collect()?;
        if !matrix.iter().cloned().eq((0..size).flat_map(|row| unit_row(row, size))) {
            let inverse = self.inverse(&matrix, size, span)?;
            self.model.norm.scaling = Some((matrix, inverse));
        }
        Ok(())
    }

    /// Gauss–Jordan elimination turns [A | I] into [I | A⁻¹].
    fn inverse(&mut self, matrix: &[Rational], size: usize, span: &Span) -> Result<Vec<Rational>> {
        let widened = |(index, row): (usize, &[Rational])| row.iter().cloned().chain(unit_row(index, size)).collect();
        let mut rows: Vec<Vec<_>> = matrix.chunks(size).enumerate().map(widened).collect();
        for column in 0..size {
            let pivot = (column..size).find(|row| !rows[*row][column].is_zero()).ok_or_else(|| {
                ScriptError::at(span, "the matrix is singular, so this is not a norm")
                    .help("its rows must be linearly independent")
            })?;
            rows.swap(column, pivot);
            let lead: Vec<_> = rows[column].iter().map(|entry| entry / &rows[column][column]).collect();
            for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
                let factor = row[column].clone();
                for (entry, lead) in row.iter_mut().zip(&lead).filter(|(_, lead)| !lead.is_zero()) {
                    *entry = &*entry - &factor * lead;
                    self.spend(1 + entry.bits() / 64, span)?;
                }
            }
            rows[column] = lead;
        }
        Ok(rows.into_iter().flat_map(|row| row.into_iter().skip(size)).collect())
    }
}

fn unit_row(index: usize, size: usize) -> impl Iterator<Item = Rational> {
    (0..size).map(move |column| Rational::from(i64::from(column == index)))
}
