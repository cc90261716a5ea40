//! A document and its figures as one HTML page, with formulas in MathML.

use itertools::Itertools;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::document::{Block, Document, Inline, Line, printable};
use super::figures::Figure;

/// Makes text safe between the tags of HTML or XML, and within an attribute.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn render(document: &Document, figures: &[Figure], script: &str) -> String {
    let page = Page(LatexToMathML::new(MathCoreConfig::default()).expect("no macro is defined"));
    let figure = |Figure { svg, caption }: &Figure| {
        format!("<figure>\n{svg}<figcaption>{}</figcaption>\n</figure>\n", escape_markup(&printable(caption)))
    };
    let heading = if figures.is_empty() { "" } else { "<h2>Plots</h2>\n" };
    format!(
        include_str!("page.html"),
        title = document.title,
        style = include_str!("page.css"),
        proposition = page.blocks(&document.proposition),
        remarks = page.blocks(&document.remarks),
        figures = heading.to_string() + &figures.iter().map(figure).join(""),
        script = escape_markup(&script.lines().map(printable).join("\n")),
    )
}

struct Page(LatexToMathML);

impl Page {
    fn blocks(&self, blocks: &[Block]) -> String {
        let row = |cells: &[Line], tag| {
            format!("<tr>{}</tr>", cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", self.line(cell))).join(""))
        };
        let block = |block: &Block| match block {
            Block::Paragraph(parts) => format!("<p>{}</p>", self.line(parts)),
            Block::Display(tex) => format!("<div class=\"formula\">{}</div>", self.math(tex, MathDisplay::Block)),
            Block::Table(rows) => {
                let body = rows[1..].iter().map(|cells| row(cells, "td")).join("\n");
                format!("<table>\n{}\n{body}\n</table>", row(&rows[0], "th"))
            }
        };
        blocks.iter().map(block).join("\n")
    }

    fn line(&self, parts: &Line) -> String {
        let part = |part: &Inline| match part {
            Inline::Text(text) => escape_markup(text),
            Inline::Math(tex) => self.math(tex, MathDisplay::Inline),
            Inline::Code(text) => format!("<code>{}</code>", escape_markup(&printable(text))),
        };
        parts.iter().map(part).collect()
    }

    /// A formula that the converter refuses is shown as its TeX.
    fn math(&self, tex: &str, display: MathDisplay) -> String {
        let converted = self.0.convert_with_local_state(&tex.replace(r"\allowbreak", ""), display);
        converted.map_or_else(|_| format!("<code class=\"tex\">{}</code>", escape_markup(tex)), |result| result.mathml)
    }
}
