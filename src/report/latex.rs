//! A document as LaTeX that pdflatex compiles.

use itertools::Itertools;

use super::document::{Block, Document, Inline, Line, printable};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,booktabs}
\theoremstyle{definition}
\newtheorem{proposition}{Proposition}
% Like \[ \], but a long formula breaks over lines.
\newcommand{\driftformula}[1]{\par\nopagebreak\smallskip{\centering$\displaystyle#1$\par}\smallskip}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\emergencystretch}{3em}";

pub fn render(document: &Document) -> String {
    let (proposition, remarks) = (blocks(&document.proposition), blocks(&document.remarks));
    let body = format!(
        "\\section*{{{}}}\n\n\\begin{{proposition}}\n{proposition}\n\\end{{proposition}}\n\n{remarks}",
        document.title
    );
    format!("{PREAMBLE}\n\\begin{{document}}\n{body}\n\\end{{document}}\n").chars().map(typesettable).collect()
}

/// pdflatex stops at a character that its fonts lack, so such a character is given by its number.
fn typesettable(letter: char) -> String {
    match letter {
        '\n' | ' '..='~' => letter.into(),
        'À'..='ÿ' if !"Ð×Þð÷þ".contains(letter) => letter.into(),
        _ => match super::tex::greek_letter(letter) {
            Some(command) => format!("\\ensuremath{{{command}}}"),
            None => format!("{{[U+{:04X}]}}", u32::from(letter)),
        },
    }
}

fn blocks(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Paragraph(parts) => line(parts),
        Block::Display(tex) => format!("\\driftformula{{{tex}}}"),
        Block::Table(rows) => table(rows),
    };
    blocks.iter().map(block).join("\n\n")
}

fn table(rows: &[Vec<Line>]) -> String {
    let row = |cells: &Vec<Line>| cells.iter().map(line).join(" & ") + " \\\\\n";
    let (columns, head, body) = ("r".repeat(rows[0].len()), row(&rows[0]), rows[1..].iter().map(row).join(""));
    format!(
        "\\begin{{center}}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{head}\\midrule\n{body}\\bottomrule\n\
         \\end{{tabular}}\n\\end{{center}}"
    )
}

fn line(parts: &Line) -> String {
    let part = |part: &Inline| match part {
        Inline::Text(text) => text.clone(),
        Inline::Math(tex) => format!("${tex}$"),
        Inline::Code(text) => format!("\\texttt{{{}}}", escape(text)),
    };
    parts.iter().map(part).collect()
}

/// The typewriter font has each of these at its ASCII code.
fn escape(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' | '^' | '~' | '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\symbol{{{}}}", u32::from(letter)),
        '`' => "{}`".into(),
        _ => letter.to_string(),
    };
    printable(text).chars().map(letter).collect()
}
