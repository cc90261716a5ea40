//! A statement, apart from the markup that it is written in.

pub enum Inline {
    /// This module's own words, which need no escaping in LaTeX or Markdown.
    Text(String),
    /// TeX that this module's own code has put together.
    Math(String),
    /// Anything that a user typed.
    Code(String),
}

pub type Line = Vec<Inline>;

pub enum Block {
    Paragraph(Line),
    /// A formula in TeX, on a line of its own.
    Display(String),
    /// The first row is the head.
    Table(Vec<Vec<Line>>),
}

pub struct Document {
    pub title: &'static str,
    pub proposition: Vec<Block>,
    pub remarks: Vec<Block>,
}

/// Text with formulas between dollar signs.
pub fn line(text: &str) -> Line {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => Inline::Text(part.into()),
        _ => Inline::Math(part.into()),
    };
    text.split('$').enumerate().map(part).collect()
}

pub fn paragraph(text: &str) -> Block {
    Block::Paragraph(line(text))
}

/// A user's text on one line, with nothing that is invisible or that reorders what is shown.
pub fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace('\t', " ").replace(is_unsafe, "\u{fffd}")
}
