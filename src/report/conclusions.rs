//! The second half of the proposition, and the remarks after it: what was proved, and what follows.

use itertools::Itertools;

use super::document::{Block, Inline, Line, line, paragraph};
use super::setting::Setting;
use super::{distance_reached, paper, rounded_down, rounded_up, table_steps, tex};
use crate::arith::Rational;
use crate::bound::{self, Bound, Distance, Rate};
use crate::prover::{Proof, Verdict, Verification, proved_bounds};

const DIGITS: i32 = 6;
const DISTANCE: &str = r"W(X_n, X_\infty)";

pub fn blocks(verification: &Verification, setting: &Setting, steps: &[u64]) -> Vec<Block> {
    let bounds = proved_bounds(&verification.outcomes);
    let steps = table_steps(steps, &bounds);
    let mut blocks = Vec::new();
    let has_many = verification.outcomes.len() > 1;
    for (index, outcome) in verification.outcomes.iter().enumerate() {
        let Verdict::Proved(proof) = &outcome.verdict else { continue };
        let label = if has_many { format!("({}) ", index + 1) } else { String::new() };
        blocks.extend(match (&proof.bound, distance_reached(verification, index)) {
            (Some(bound), _) => rate(&label, proof, bound, &steps),
            (None, Some((n, reached))) => {
                let (n, reached) = (tex::step(n), tex::number(reached));
                vec![paragraph(&format!(r"{label}In particular, $W(X_{{{n}}}, X_\infty) \le {reached}$."))]
            }
            (None, None) => {
                let place = if verification.model.states.is_empty() { "Then" } else { r"Everywhere on $\mathcal{X}$," };
                let formula = setting.inequality(index).map(|tex| Block::Display(tex + "."));
                [paragraph(&format!("{label}{place}"))].into_iter().chain(formula).collect()
            }
        });
    }
    if bounds.len() > 1 {
        blocks.push(paragraph("At each step the least of these bounds holds:"));
        blocks.push(table(&steps, &[(&format!("bound on ${DISTANCE}$"), &|n| bound::best(&bounds, n))]));
    }
    if !bounds.is_empty() {
        blocks.push(paragraph(r"Consequently, for every $L$-Lipschitz function $g$ on $\mathcal{X}$ and every $n$,"));
        let observable = r"\left| \mathbb{E}\, g(X_n) - \mathbb{E}\, g(X_\infty) \right|";
        blocks.push(Block::Display(format!(r"{observable} \le L \cdot {DISTANCE}.")));
    }
    blocks
}

fn rate(label: &str, proof: &Proof, bound: &Bound, steps: &[u64]) -> Vec<Block> {
    let (drift, factor, weight) = match bound.rate() {
        Rate::Geometric { .. } => (r"KV \le r\,V", r"\frac{r^n}{1 - r}", "V"),
        Rate::Polynomial { .. } => {
            (r"KU \le U, \qquad KV \le V - \delta\, U^{1/b}\, V^{1 - 1/b}", r"\frac{C_b(n)}{\delta^b}", "U")
        }
        Rate::Semiexponential { .. } => (
            r"KU \le U, \qquad V > U, \qquad KV \le V - \frac{\delta\, V}{(\log(V/U))^\lambda}",
            r"\inf_{b > 1} \frac{C_b(n)}{\delta^b} \left( \frac{b \lambda}{\mathrm{e}} \right)^{b \lambda}",
            "U",
        ),
    };
    let constant = |(name, value): &(&str, &Rational)| format!("${} = {}$", tex::name(name), tex::number(value));
    let constants = bound.rate().constants().iter().map(constant).join(" and ");
    let first_step = tex::number(rounded_up(bound.first_step(), DIGITS));
    let floor = tex::number(rounded_down(bound.floor(), DIGITS));
    let found = if proof.weight.is_some() {
        "Take for $V$ the weight above, which the certificate records in full. "
    } else {
        ""
    };
    let mut blocks = vec![
        paragraph(&format!(r"{label}{found}With {constants}, everywhere on $\mathcal{{X}}$,")),
        Block::Display(format!("{drift}.")),
        paragraph(&format!(r"Also $D \le {first_step}$ and $\inf {weight} \ge {floor}$, and for every $n \ge 0$,")),
    ];
    if let Some(head) = proof.weight.as_ref().and_then(|weight| weight.lines().next()) {
        let short = head.strip_suffix(',').map_or(head.into(), |head| format!("{head}, ...)"));
        let meaning = ". A table is linear in each state between its knots, and level beyond them.";
        blocks.insert(0, Block::Paragraph(vec![Inline::Code(short), Inline::Text(meaning.into())]));
    }
    let formula = format!(r"{DISTANCE} \le {factor} \cdot \frac{{D}}{{\inf {weight}}}");
    if let Rate::Geometric { .. } = bound.rate() {
        blocks.push(Block::Display(formula + "."));
    } else {
        let constant = r"C_b(n) = \min\left( 1,\ \max_{j \in \mathbb{N},\, j > n} \frac{b^b\, (j - n)}{j\, (j + b)^{b - 1}} \right)";
        blocks.push(Block::Display(format!(r"{formula}, \qquad {constant}.")));
    }
    blocks.push(bound_table(bound, steps));
    let limit = |limit| format!("No weight $V$ with a positive infimum satisfies this condition with $r < {limit}$.");
    blocks.extend(proof.limit.iter().map(|value| paragraph(&limit(tex::number(value)))));
    blocks
}

/// A heading, and the value at each step.
type Column<'a> = (&'a str, &'a dyn Fn(u64) -> Option<Distance>);

fn bound_table(bound: &Bound, steps: &[u64]) -> Block {
    let heading = format!("bound on ${DISTANCE}$");
    let (ours, unscaled) = (|n| Some(bound.at(n)), |n| Some(bound.unscaled()?.at(n)));
    let mut columns: Vec<Column> = vec![(&heading, &ours)];
    if bound.unscaling().is_some() {
        columns.push(("in the unscaled norm", &unscaled));
    }
    let Rate::Polynomial { b, delta } = bound.rate() else { return table(steps, &columns) };
    let one = Rational::ONE;
    let their_bound = |n| paper::polynomial_bound(b, delta, &(bound.first_step() / bound.floor()), n);
    let our_constant = |n| Some(Rate::Polynomial { b: b.clone(), delta: Rational::ONE }.factor_times(n, &one));
    let their_constant = |n| paper::polynomial_bound(b, &one, &one, n);
    let comparison: [Column; 3] =
        [("with $P_b(n)$", &their_bound), ("$C_b(n)$", &our_constant), ("$P_b(n)$", &their_constant)];
    table(steps, &[&columns[..], &comparison].concat())
}

fn table(steps: &[u64], columns: &[Column]) -> Block {
    let head = ["$n$"].into_iter().chain(columns.iter().map(|column| column.0)).map(line).collect();
    let row = |&n: &u64| -> Vec<Line> {
        let values = columns.iter().map(|column| column.1(n).map_or("-".into(), tex::number));
        [tex::step(n)].into_iter().chain(values).map(|cell| vec![Inline::Math(cell)]).collect()
    };
    Block::Table([head].into_iter().chain(steps.iter().map(row)).collect())
}

pub fn remarks(verification: &Verification, setting: &Setting, sha256: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let bounds = proved_bounds(&verification.outcomes);
    if !bounds.is_empty() {
        blocks.push(paragraph(
            "The method is that of Y. Qu, J. Blanchet and P. Glynn, Computable Bounds on Convergence of Markov Chains \
             in Wasserstein Distance via Contractive Drift, arXiv:2308.10341. Every number in a table is rounded up.",
        ));
    }
    if bounds.iter().any(|bound| matches!(bound.rate(), Rate::Geometric { .. })) {
        blocks.push(paragraph("The geometric bound is their Theorem 3, with the same constant."));
    }
    if bounds.iter().any(|bound| matches!(bound.rate(), Rate::Polynomial { .. })) {
        blocks.push(paragraph(r"In place of $C_b(n)$, their Theorem 1 has"));
        blocks.push(Block::Display(
            r"P_b(n) = \left( \prod_{k = 1}^{m - 1} \frac{b}{n + k} \cdot \frac{m - k}{b - k} \right)^{(b - 1)/(m - 1)}, \qquad m = \lceil b \rceil.".into(),
        ));
    }
    if setting.has_clash() {
        blocks.push(paragraph("A tilde marks a name from the script that the theorem uses for something else."));
    }
    let version = env!("CARGO_PKG_VERSION");
    let mut proof = line(&format!("The proof is a certificate, which driftproof {version} has checked. The command "));
    proof.extend([Inline::Code("driftproof check".into()), Inline::Text(" replays it. Its SHA-256 is".into())]);
    blocks.extend([Block::Paragraph(proof), Block::Paragraph(vec![Inline::Code(sha256.into())])]);
    blocks
}
