//! Named columns of a CSV file. The header is the first row that has all the names, and it shows the delimiter.

use std::cmp::Reverse;
use std::path::Path;

use csv::StringRecord;
use itertools::Itertools;

use super::cell::Marks;
use super::files::read_text;
use crate::arith::{Rational, meter};

const MAX_BYTES: usize = 64 << 20;
const MAX_ROWS: usize = 1_000_000;
/// The header is among this many rows at the top.
const MAX_TITLE_ROWS: usize = 100;
/// A file of one column is read with the first, which leaves its decimal commas whole.
const DELIMITERS: [u8; 3] = *b";,\t";
/// A last row with one of these labels sums up the others.
const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// The values of the named columns in each row of a file, whose path is relative to `directory`.
pub fn read_columns(directory: &Path, file: &str, names: &[String]) -> Result<Vec<Vec<Rational>>, String> {
    parse_columns(&read_text(&directory.join(file), MAX_BYTES)?, names).map_err(|fault| format!("{file}: {fault}"))
}

/// The values of the named columns in each row of a file's text.
pub fn parse_columns(text: &str, names: &[String]) -> Result<Vec<Vec<Rational>>, String> {
    let (delimiter, index, header) = find_header(text, names)?;
    let places: Vec<_> = names.iter().map(|name| place_of(name, &header)).try_collect()?;
    if let Some(place) = places.iter().duplicates().next() {
        return Err(format!("two names select the column `{}`", title(&header[*place])));
    }
    let body = || records(text, delimiter).skip(index + 1);
    let mut marks = Marks::default();
    let last = body().inspect(|record| record.iter().for_each(|cell| marks.observe(cell.trim()))).last();
    let is_summary = |cell: &&str| SUMMARIES.contains(&title(cell).trim_end_matches(':').to_lowercase().as_str());
    if let Some((label, last)) = last.as_ref().and_then(|last| Some((last.iter().find(is_summary)?, last))) {
        let (line, label) = (line_of(last, text), title(label));
        return Err(format!("row {line} is labelled `{label}`: delete it, or relabel it if it is data"));
    }
    let has_semicolons = delimiter == b';' && header.len() > 1;
    let row = |record: StringRecord| {
        let line = || line_of(&record, text);
        // Cells that have slipped would be read under the wrong names.
        if width(&record) > header.len() {
            let (cells, columns) = (width(&record), header.len());
            return Err(format!("row {} has {cells} cells, and the header has {columns}", line()));
        }
        let is_row = |line: &str| line.matches(char::from(delimiter)).count() + 1 >= header.len();
        if record.iter().any(|cell| cell.trim().lines().skip(1).any(is_row)) {
            return Err(format!("row {} has a `\"` that takes in the rows below it", line()));
        }
        let cell = |(place, name): (&usize, &String)| {
            let value = marks.read(record.get(*place).unwrap_or_default().trim(), has_semicolons);
            value.map_err(|fault| format!("row {}, column `{name}`: {fault}", line()))
        };
        places.iter().zip(names).map(cell).collect()
    };
    let rows: Vec<_> = body().take(MAX_ROWS + 1).map(row).try_collect()?;
    match rows.len() {
        0 => Err("there are no rows below the header".into()),
        1..=MAX_ROWS => Ok(rows),
        _ => Err(format!("there are more than {MAX_ROWS} rows")),
    }
}

/// The rows that are not blank.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let records =
        reader.into_records().map(|record| record.expect("text in memory, in rows of any length, can be read"));
    records.inspect(|record| meter::spend(record.len() as u64)).filter(|record| width(record) > 0)
}

/// The number of cells up to the last that is not empty.
fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

/// A record's position is the end of the one before it, so empty lines are skipped here.
fn line_of(record: &StringRecord, text: &str) -> usize {
    let after = text.get(record.position().map_or(0, |position| position.byte() as usize)..).unwrap_or_default();
    let before = &text[..text.len() - after.trim_start_matches(['\r', '\n']).len()];
    1 + before.matches('\n').count().max(before.matches('\r').count())
}

/// The delimiter, the number of rows above the header, and the header.
fn find_header(text: &str, names: &[String]) -> Result<(u8, usize, StringRecord), String> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(MAX_TITLE_ROWS).enumerate().map(move |(index, record)| (delimiter, index, record))
    });
    let missing = |record: &StringRecord| names.iter().filter(|name| matches(name, record).is_empty()).collect_vec();
    let best = candidates.min_by_key(|(_, index, record)| (missing(record).len(), *index, Reverse(record.len())));
    let (delimiter, index, header) = best.ok_or("the file is empty")?;
    match missing(&header).first() {
        None => Ok((delimiter, index, header)),
        Some(name) => {
            let cells: String = header.iter().map(title).join(", ").chars().take(200).collect();
            Err(format!("no header has a column `{name}`; row {} has: {cells}", line_of(&header, text)))
        }
    }
}

fn title(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

/// The cells with just this name, or else those that differ from it in letter case, or by spaces for underscores.
fn matches(name: &str, header: &StringRecord) -> Vec<usize> {
    let exact = header.iter().positions(|cell| title(cell) == name).collect_vec();
    let folded = |text: &str| text.to_lowercase().split_whitespace().join("_");
    if exact.is_empty() { header.iter().positions(|cell| folded(title(cell)) == folded(name)).collect() } else { exact }
}

fn place_of(name: &str, header: &StringRecord) -> Result<usize, String> {
    matches(name, header).into_iter().exactly_one().map_err(|_| format!("several columns are named `{name}`"))
}
