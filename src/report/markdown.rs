//! A document as Markdown, with formulas between dollar signs.

use itertools::Itertools;

use super::document::{Block, Document, Inline, Line, printable};

pub fn render(document: &Document) -> String {
    let (proposition, remarks) = (blocks(&document.proposition), blocks(&document.remarks));
    format!("# {}\n\n## Proposition\n\n{proposition}\n\n## Remarks\n\n{remarks}\n", document.title)
}

fn blocks(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Paragraph(parts) => line(parts),
        Block::Display(tex) => format!("$$\n{}\n$$", math(tex)),
        Block::Table(rows) => {
            let row = |cells: &Vec<Line>| format!("| {} |", cells.iter().map(line).join(" | "));
            let rule = format!("|{}", " ---: |".repeat(rows[0].len()));
            [row(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(row)).join("\n")
        }
    };
    blocks.iter().map(block).join("\n\n")
}

fn line(parts: &Line) -> String {
    let part = |part: &Inline| match part {
        Inline::Text(text) => text.clone(),
        Inline::Math(tex) => format!("${}$", math(tex)),
        Inline::Code(text) => code(&printable(text)),
    };
    parts.iter().map(part).collect()
}

/// Some renderers take `\,` for an escaped comma before they look for formulas.
fn math(tex: &str) -> String {
    tex.replace(r"\,", r"\thinspace ").replace(r"\allowbreak", "").trim().into()
}

/// A code span ends only at a run of backticks as long as the one that opened it.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}
