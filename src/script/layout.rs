//! Comments, and where each statement ends. Nesting is limited here, before the parser recurses.

use itertools::Itertools;

use super::error::{Result, ScriptError};
use super::{Span, limits};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The text with spaces in place of comments and a byte-order mark, so that every span stays the same.
pub(super) fn blanked(text: &str) -> String {
    let (mut in_comment, mut in_path) = (false, false);
    let mut code = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '\n' => (in_comment, in_path) = (false, false),
            '"' if !in_comment => in_path = !in_path,
            '#' if !in_path => in_comment = true,
            _ => {}
        }
        if in_comment || (at, character) == (0, BYTE_ORDER_MARK) {
            code.extend(std::iter::repeat_n(' ', character.len_utf8()));
        } else {
            code.push(character);
        }
    }
    code
}

/// Some text without its comments, on one line.
pub(super) fn one_line(text: &str) -> String {
    blanked(text).lines().map(str::trim).filter(|line| !line.is_empty()).join(" ").replace('\t', " ")
}

/// Refuses text that is too long, or that an editor would show with other lines than those read here.
pub(super) fn check_text(text: &str) -> Result<()> {
    if text.len() > limits::SCRIPT_BYTES {
        return Err(ScriptError::new(format!("the script is larger than {} MB", limits::SCRIPT_BYTES >> 20)));
    }
    let mut breaks = text.match_indices(['\r', '\u{85}', '\u{2028}', '\u{2029}']);
    match breaks.find(|(at, _)| !text[*at..].starts_with("\r\n") && at + 1 < text.len()) {
        Some((at, found)) => {
            let message = format!("a line ends with the character `{}`", found.escape_default());
            Err(ScriptError::at(&(at..at + found.len()), message).help("save the file with LF or CRLF line ends"))
        }
        None => Ok(()),
    }
}

/// The span and the first line of each statement. `code` is the blanked `text`.
pub(super) fn statements(text: &str, code: &str) -> Result<Vec<(Span, usize)>> {
    let mut found: Vec<(Span, usize)> = Vec::new();
    let (mut nesting, mut first_indent, mut offset) = (Nesting::default(), 0, 0);
    for (index, line) in code.split_inclusive('\n').enumerate() {
        let span = offset + line.len() - line.trim_start().len()..offset + line.trim_end().len();
        if !span.is_empty() {
            let indent = text[offset..span.start].chars().filter(|space| *space != BYTE_ORDER_MARK).count();
            match found.last_mut() {
                Some((last, _)) if !nesting.open.is_empty() || indent > first_indent => last.end = span.end,
                _ => {
                    found.push((span.clone(), index + 1));
                    (nesting, first_indent) = (Nesting::default(), indent);
                }
            }
            nesting.scan(code, span)?;
        }
        offset += line.len();
    }
    nesting.finish(code)?;
    Ok(found)
}

/// Checks the brackets of an expression that stands alone.
pub(super) fn check_nesting(code: &str) -> Result<()> {
    let mut nesting = Nesting::default();
    nesting.scan(code, 0..code.len())?;
    nesting.finish(code)
}

/// An `if` reaches to the next comma or closing bracket at most, so `depth` bounds the parser's recursion.
#[derive(Default)]
struct Nesting {
    /// The place of each open bracket, and the depth outside it.
    open: Vec<(usize, usize)>,
    depth: usize,
}

impl Nesting {
    fn scan(&mut self, code: &str, line: Span) -> Result<()> {
        let mut quote = None;
        for (at, character) in code[line.clone()].char_indices().map(|(at, character)| (line.start + at, character)) {
            match character {
                '"' => quote = quote.xor(Some(at)),
                _ if quote.is_some() => {}
                '\u{1b}' => {
                    return Err(ScriptError::at(&(at..at + 1), "the character U+001B starts a terminal's colour code")
                        .help("copy the script as plain text"));
                }
                '(' | '[' => {
                    self.open.push((at, self.depth));
                    self.depth += 1;
                }
                ')' | ']' => {
                    let unopened = || ScriptError::at(&(at..at + 1), format!("this `{character}` closes no bracket"));
                    self.depth = self.open.pop().ok_or_else(unopened)?.1;
                }
                ',' => self.depth = self.open.last().map_or(0, |(_, outside)| outside + 1),
                'i' if starts_if(code, at) => self.depth += 1,
                _ => {}
            }
            if self.depth > limits::NESTING {
                let message = format!("brackets and `if`s nest more than {} deep", limits::NESTING);
                return Err(ScriptError::at(&(at..at + 1), message));
            }
        }
        quote.map_or(Ok(()), |at| Err(ScriptError::at(&(at..at + 1), "this `\"` is not closed on its line")))
    }

    fn finish(&self, code: &str) -> Result<()> {
        self.open.last().map_or(Ok(()), |&(at, _)| {
            Err(ScriptError::at(&(at..at + 1), format!("this `{}` is never closed", &code[at..=at])))
        })
    }
}

fn starts_if(code: &str, at: usize) -> bool {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    code[at..].strip_prefix("if").is_some_and(|rest| !rest.starts_with(is_letter)) && !code[..at].ends_with(is_letter)
}
