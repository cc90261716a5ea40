//! The first half of the proposition: the chain, its laws and its weights.

use itertools::Itertools;

use super::document::{Block, Inline, line, paragraph};
use super::formula::Typesetter;
use super::tex;
use crate::bound::{Bound, Rate};
use crate::expr::NormKind;
use crate::prover::{Verification, proved_bounds};
use crate::script::syntax::{Bounds, LawTerm, Name, Statement, StatementKind, TermKind};
use crate::script::{self, Assertion, Claim, ScriptError};

pub struct Setting<'a> {
    verification: &'a Verification,
    /// The script as typed.
    statements: Vec<Statement>,
    /// Its constants, functions and start, with the values that were set or tuned.
    definitions: Vec<Statement>,
    typesetter: Typesetter,
    bounds: Vec<Bound>,
}

impl<'a> Setting<'a> {
    pub fn new(verification: &'a Verification, text: &str) -> Result<Self, ScriptError> {
        let (model, statements) = (&verification.model, script::parse(text)?);
        let tuned = verification.tuned.iter().filter(|(name, _)| !model.settings_used.contains(name));
        let tuned = tuned.map(|(name, value)| format!("{name} = {value}"));
        let definitions = script::parse(&tuned.chain(model.definitions.iter().cloned()).join("\n"))?;
        let bounds = proved_bounds(&verification.outcomes);
        let symbols = |bound: &Bound| {
            let exponent = matches!(bound.rate(), Rate::Semiexponential { .. }).then_some("b");
            let constants = bound.rate().constants().into_iter().map(|(name, _)| name);
            constants.chain(exponent).chain(["D", "K", "W", "n", "X0", "X1"]).map(tex::name).collect_vec()
        };
        let typesetter = Typesetter {
            declared: statements.iter().flat_map(declared).map(|name| name.text.clone()).collect(),
            reserved: bounds.iter().flat_map(symbols).collect(),
            files: model.data.iter().map(|columns| columns.file.clone()).unique().collect(),
        };
        Ok(Self { verification, statements, definitions, typesetter, bounds })
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::from_iter(self.opening());
        blocks.extend(self.data());
        blocks.extend(self.noises());
        let functions = self.definitions.iter().flat_map(|statement| self.function(statement)).collect_vec();
        if !functions.is_empty() {
            blocks.push(paragraph("Define"));
            let last = functions.len() - 1;
            let stop = |index| if index == last { "." } else { "," };
            blocks.extend(functions.into_iter().enumerate().map(|(index, tex)| Block::Display(tex + stop(index))));
        }
        blocks.extend(self.chain());
        blocks
    }

    /// The parameters, the constants and the state space.
    fn opening(&self) -> Option<Block> {
        let set = &self.typesetter;
        let member =
            |names: &[Name], range: Option<&Bounds>| format!(r"${} \in {}$", set.names(names), set.range(range));
        let (mut parameters, mut states) = (Vec::new(), Vec::new());
        for statement in &self.statements {
            match &statement.kind {
                StatementKind::Param { names, range } => parameters.push(member(names, Some(range))),
                StatementKind::State { names, range } => states.push(member(names, range.as_ref())),
                _ => {}
            }
        }
        let constants = self.definitions.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Constant { name, value } => {
                Some(format!("${} = {}$", set.name(&name.text), set.compact(value)))
            }
            _ => None,
        });
        let sentences = [
            ("Fix any", parameters),
            ("Let", constants.collect()),
            (r"The state space $\mathcal{X}$ is given by", states),
        ];
        let present = sentences.into_iter().filter(|(_, items)| !items.is_empty());
        let text = present.map(|(opening, items)| format!("{opening} {}.", listed(&items))).join(" ");
        (!text.is_empty()).then(|| paragraph(&text))
    }

    fn data(&self) -> Vec<Block> {
        let files = self.verification.model.data.iter().unique_by(|columns| &columns.file);
        let block = |columns: &script::Columns| {
            let mut parts = line(&format!(
                "Let ${}$ be the table, of length {}, in ",
                self.typesetter.rows(&columns.file),
                columns.rows.len()
            ));
            parts.extend([Inline::Code(columns.file.clone()), Inline::Text(", as the certificate records it.".into())]);
            Block::Paragraph(parts)
        };
        files.map(block).collect()
    }

    fn noises(&self) -> Option<Block> {
        let declarations = self.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Noise { names, law } => Some((names, law)),
            _ => None,
        });
        let noises = &self.verification.model.noises;
        let mut parts = line(if noises.len() > 1 { "The noises are independent: " } else { "The noise is " });
        for (index, ((names, law), noise)) in declarations.zip(noises).enumerate() {
            let names = self.typesetter.pattern(names);
            match law {
                LawTerm::Rows(file) => {
                    parts.extend(line(&format!(
                        "${names}$, drawn uniformly from ${}$",
                        self.typesetter.rows(&file.text)
                    )));
                }
                _ => parts.extend(
                    line(&format!(r"${names} \sim$ ")).into_iter().chain([Inline::Code(noise.description.clone())]),
                ),
            }
            parts.push(Inline::Text(if index + 1 == noises.len() { "." } else { "; " }.into()));
        }
        (!noises.is_empty()).then_some(Block::Paragraph(parts))
    }

    /// A formula for a function, or one for each of its components.
    fn function(&self, statement: &Statement) -> Vec<String> {
        let StatementKind::Function { name, arguments, body } = &statement.kind else { return Vec::new() };
        let set = &self.typesetter;
        let head = format!("{}({})", set.name(&name.text), set.names(arguments));
        match &body.kind {
            TermKind::Brackets(parts) if parts.len() > 1 => {
                (1..).zip(parts).map(|(index, part)| format!("{head}_{{{index}}} = {}", set.term(part))).collect()
            }
            _ => vec![format!("{head} = {}", set.term(body))],
        }
    }

    fn chain(&self) -> Option<Block> {
        let model = &self.verification.model;
        if self.bounds.is_empty() {
            let calls_slope =
                |claim: &Claim| matches!(claim.assertion, Assertion::Inequality { calls_slope: true, .. });
            let meaning = format!(r"Let $\mathrm{{Df}}$ be the local Lipschitz constant of $f$ for {}.", self.norm());
            return (model.slope.is_none() && model.claims.iter().any(calls_slope)).then(|| paragraph(&meaning));
        }
        let set = &self.typesetter;
        let position = |(name, range): &(Name, Bounds)| match (&range.low, &range.high) {
            (Some(low), Some(high)) if low.span == high.span => {
                format!("${} = {}$", set.name(&name.text), set.compact(low))
            }
            _ => format!(r"any ${} \in {}$", set.name(&name.text), set.range(Some(range))),
        };
        let starts = self.definitions.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Start(positions) => &positions[..],
            _ => &[],
        });
        let needs_u = self.bounds.iter().any(|bound| !matches!(bound.rate(), Rate::Geometric { .. }));
        let u = if needs_u && model.u.is_none() { "Put $U = 1$. " } else { "" };
        // The drift holds for the true slope, whatever bound on it the script gives.
        let slope = if model.slope.is_some() { r"\mathrm{Lip}_f" } else { r"\mathrm{Df}" };
        let law = if self.bounds.iter().any(Bound::is_unique) { "a unique" } else { "a" };
        let (start, norm) = (listed(&starts.map(position).collect_vec()), self.norm());
        let kernel = format!(r"Kh(x) = \mathbb{{E}}[{slope}(x)\, h(f(x))]");
        Some(paragraph(&format!(
            "{u}Consider the chain $X_{{n+1}} = f(X_n)$, with fresh noise at each step, where $X_0$ has {start}. \
             Let $W$ be the 1-Wasserstein distance for {norm}. Write ${kernel}$, where ${slope}$ is the local \
             Lipschitz constant of $f$, and let $D$ be the mean of the integral of $V$ along the segment from $X_0$ \
             to $X_1$. Then the chain has {law} stationary law, that of $X_\\infty$, and the following holds."
        )))
    }

    fn norm(&self) -> String {
        let model = &self.verification.model;
        let index = match model.norm.kind {
            NormKind::L1 => "1",
            NormKind::L2 => "2",
            NormKind::Linf => r"\infty",
        };
        match (&model.norm.scaling, model.states.len()) {
            (None, 1) => "the absolute value".into(),
            (None, _) => format!(r"the norm $\lVert \cdot \rVert_{{{index}}}$"),
            (Some((matrix, _)), size) => {
                let rows = matrix
                    .chunks(size)
                    .map(|row| format!("$({})$", row.iter().map(tex::number).join(r",\allowbreak ")));
                let rows = listed(&rows.collect_vec());
                format!(
                    r"the norm $\lVert \mathbf{{A}}\, \cdot \rVert_{{{index}}}$, where $\mathbf{{A}}$ has the rows {rows}"
                )
            }
        }
    }

    /// The claim at this index, if it is a plain inequality.
    pub fn inequality(&self, index: usize) -> Option<String> {
        let mut claims = self.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Prove(term) => Some(term),
            _ => None,
        });
        claims.nth(index).map(|term| self.typesetter.term(term))
    }

    /// Does any of the script's names carry a tilde?
    pub fn has_clash(&self) -> bool {
        self.typesetter.declared.iter().any(|name| self.typesetter.clashes(name))
    }
}

fn declared(statement: &Statement) -> &[Name] {
    use StatementKind::*;
    match &statement.kind {
        Constant { name, .. } | Function { name, .. } | Auto(name) => std::slice::from_ref(name),
        State { names, .. } | Param { names, .. } | Tune { names, .. } | Noise { names, .. } => names,
        Norm { .. } | Start(_) | Prove(_) => &[],
    }
}

/// "a, b and c".
fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
