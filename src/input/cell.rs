//! Cells to exact numbers. A point or a comma may mark decimals, and a cell that could mean two numbers is refused.

use crate::arith::Rational;

/// Enough for any double, written out in full.
const MAX_BITS: u64 = 4096;

/// The marks that some cell of a file can only be using for decimals.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub fn observe(&mut self, cell: &str) {
        let (point, comma) = (cell.contains('.'), cell.contains(','));
        let is_news = point && !self.point || comma && !self.comma;
        if is_news && !may_be_grouped(cell) && decimal(cell).is_some() {
            self.point |= point;
            self.comma |= comma;
        }
    }

    /// The number in a cell, or what is wrong with it. Semicolons between cells suggest decimal commas.
    pub fn read(self, cell: &str, has_semicolons: bool) -> Result<Rational, String> {
        if cell.is_empty() {
            return Err("the cell is empty".into());
        }
        let shown: String = cell.chars().take(40).collect();
        let value = decimal(cell).ok_or_else(|| {
            format!(
                "`{shown}` is not a number: write digits with one decimal mark, and no units or thousands separators"
            )
        })?;
        let is_settled =
            if cell.contains(',') { self.comma && !self.point } else { !self.comma && (self.point || !has_semicolons) };
        if may_be_grouped(cell) && !is_settled {
            let whole = cell.replace(['.', ','], "");
            return Err(format!("`{cell}` is ambiguous: write `{whole}` for thousands, or `{cell}0` for decimals"));
        }
        if value.bits() > MAX_BITS {
            return Err(format!("`{shown}` has too many digits"));
        }
        Ok(value)
    }
}

/// `1/2` is left out, as a spreadsheet means a date by it. No double needs an exponent of four digits.
fn decimal(cell: &str) -> Option<Rational> {
    let exponent = cell.split_once(['e', 'E']).map_or("", |(_, exponent)| exponent);
    let is_plain = !cell.contains('/') && exponent.trim_start_matches(['+', '-', '−', '0']).len() <= 3;
    is_plain.then(|| Rational::parse(&cell.replace(',', ".").replace('−', "-")))?
}

/// Could the mark separate thousands, as in `1,234` or `12.500`?
fn may_be_grouped(cell: &str) -> bool {
    cell.trim_start_matches(['+', '-', '−']).split_once(['.', ',']).is_some_and(|(head, tail)| {
        let is_digits = head.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_digit());
        is_digits && (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
    })
}
