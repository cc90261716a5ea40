//! Adaptive quadrature, which writes down what it did as a plan for the kernel.

use super::measure::Fineness;
use crate::arith::{Interval, Real};
use crate::expr::{Algebra, Evaluator, Integrator, Op, Side, Slot, Var};
use crate::kernel::{Piece, Plan, Token};

/// A piece is left alone after this many divisions in a row that gained little.
const MAX_STRIKES: u8 = 2;

pub(super) struct Planner<'a> {
    fineness: Fineness,
    /// What is left of an earlier plan without nested integrals, whose divisions are made at once.
    outline: std::slice::Iter<'a, Token>,
    /// An integral below this share of the largest needs no digits of its own.
    negligible: f64,
    /// Once an evaluation has done this much work, nothing more is refined.
    max_work: u64,
    /// The size of the largest outermost integral so far, and of the largest inside one.
    pub largest: [f64; 2],
    /// The sum of the errors of the outermost integrals.
    pub error: f64,
    pub plan: Plan,
    /// The most pieces that those got.
    pub most_pieces: [usize; 2],
    pub saw_divergence: bool,
}

/// A piece in the tree of divisions.
struct Part<V> {
    piece: Piece<V>,
    value: V,
    estimate: (f64, f64),
    /// The error that is to be expected from the width of the cell, however short the piece.
    blur: f64,
    /// Its own token, and for a leaf the plans of the integrals inside.
    tokens: Plan,
    children: smallvec::SmallVec<[usize; 2]>,
    strikes: u8,
    depth: usize,
}

impl<'a> Planner<'a> {
    pub fn new(fineness: Fineness, outline: &'a [Token], negligible: f64, max_work: u64) -> Self {
        Self {
            fineness,
            negligible,
            max_work,
            outline: outline.iter(),
            error: 0.0,
            largest: fineness.sizes,
            plan: Vec::new(),
            most_pieces: [0; 2],
            saw_divergence: false,
        }
    }

    /// Runs `work`, and takes the tokens that it adds to the plan.
    fn recording<T>(&mut self, first: Token, work: impl FnOnce(&mut Self) -> T) -> (T, Plan) {
        let outer = std::mem::replace(&mut self.plan, vec![first]);
        let result = work(self);
        (result, std::mem::replace(&mut self.plan, outer))
    }

    /// The better of the ways to enclose a piece in one go.
    fn leaf<A: Algebra>(
        &mut self,
        evaluator: &mut Evaluator<A>,
        piece: Piece<A::Value>,
        depth: usize,
    ) -> Part<A::Value> {
        let estimate = |evaluator: &Evaluator<A>, value: &A::Value| {
            Some(evaluator.algebra.estimate(value))
                .filter(|(guess, error)| guess.is_finite() && error.is_finite())
                .unwrap_or((0.0, f64::INFINITY))
        };

        let (value, tokens) = self.recording(Token::Whole, |planner| piece.whole(evaluator, planner));
        let value = value.unwrap_or_else(|| Interval::entire().into());
        let mut best = Part {
            estimate: estimate(evaluator, &value),
            blur: evaluator.algebra.blur(&value),
            value,
            tokens,
            piece,
            children: Default::default(),
            strikes: 0,
            depth,
        };
        for side in [Side::Low, Side::High] {
            let is_end = best.piece.limits[side as usize].is_none() || best.piece.is_outer[side as usize] && depth >= 2;
            if is_end && best.estimate.1 > 0.02 * best.estimate.0.abs() {
                let (Some((value, diverges)), tokens) =
                    self.recording(Token::End(side), |planner| best.piece.end(evaluator, side, planner))
                else {
                    continue;
                };
                self.saw_divergence |= diverges;
                best.strikes = if diverges { MAX_STRIKES } else { 0 };
                if estimate(evaluator, &value).1 < best.estimate.1 {
                    best = Part { estimate: estimate(evaluator, &value), value, tokens, ..best };
                }
            }
        }
        best
    }

    /// Puts a piece in the tree, divided as the outline has it.
    fn plant<A: Algebra>(
        &mut self,
        evaluator: &mut Evaluator<A>,
        piece: Piece<A::Value>,
        depth: usize,
        parts: &mut Vec<Part<A::Value>>,
    ) -> usize {
        let token = self.outline.next().copied().filter(|_| evaluator.depth == 0);
        let part = match token.and_then(|token| Some((token, piece.divide(&evaluator.algebra, token)?))) {
            Some((token, pieces)) => {
                let children = pieces.into_iter().map(|piece| self.plant(evaluator, piece, depth + 1, parts)).collect();
                let value = Interval::entire().into();
                Part { piece, value, estimate: (0.0, 0.0), blur: 0.0, tokens: vec![token], children, strikes: 0, depth }
            }
            None => self.leaf(evaluator, piece, depth),
        };
        parts.push(part);
        parts.len() - 1
    }

    fn integral<A: Algebra>(&mut self, evaluator: &mut Evaluator<A>, slot: Slot, all: Piece<A::Value>) -> A::Value {
        let (is_inner, is_path) = (evaluator.depth > 0, *evaluator.tape.node(slot).op() == Op::Integral(Var::PATH));
        let mut parts = Vec::new();
        let root = self.plant(evaluator, all, 0, &mut parts);
        let mut leaves: Vec<_> = (0..parts.len()).filter(|part| parts[*part].children.is_empty()).collect();
        loop {
            let (size, error) = leaves
                .iter()
                .map(|leaf| parts[*leaf].estimate)
                .fold((0.0, 0.0), |sum, (guess, error): (f64, f64)| (sum.0 + guess.abs(), sum.1 + error));
            // Sizes in another algebra, or along paths of any length, cannot be compared.
            let (level, is_on_box) =
                (usize::from(is_inner), evaluator.algebra.frontier().is_empty() && !is_path || !is_inner);
            let floor = if is_on_box { self.largest[level] * self.negligible } else { 0.0 };
            let allowed = self.fineness.tolerance * size.max(floor) * if is_inner { 0.5 } else { 1.0 };
            let allowed =
                allowed.max(4.0 * leaves.iter().filter(|_| !is_inner).map(|leaf| parts[*leaf].blur).sum::<f64>());
            // Orders of growth are crude in any case, and inside an end they only have to be finite.
            let is_crude =
                is_inner && !evaluator.algebra.frontier().is_empty() && error.is_finite() && leaves.len() >= 8;
            let is_hopeless =
                leaves.iter().any(|leaf| parts[*leaf].strikes >= MAX_STRIKES && !parts[*leaf].estimate.1.is_finite());
            let may_gain =
                |part: &Part<_>| part.strikes < MAX_STRIKES && (is_inner || part.estimate.1 >= 8.0 * part.blur);
            let open = leaves.iter().enumerate().filter(|(_, leaf)| may_gain(&parts[**leaf]));
            let worst = open.max_by(|a, b| parts[*a.1].estimate.1.total_cmp(&parts[*b.1].estimate.1));
            let is_spent = leaves.len() >= self.fineness.pieces[level] || evaluator.work > self.max_work;
            let worst = worst.filter(|(_, leaf)| parts[**leaf].estimate.1 * leaves.len() as f64 * 4.0 >= error);
            let Some((place, &index)) = worst.filter(|_| error > allowed && !is_spent && !is_crude && !is_hopeless)
            else {
                self.most_pieces[level] = self.most_pieces[level].max(leaves.len());
                if is_on_box && error < size {
                    self.largest[level] = self.largest[level].max(size);
                }
                self.error += if is_inner { 0.0 } else { error };
                return self.finish(&evaluator.algebra, &parts, root);
            };
            let (depth, (guess, before)) = (parts[index].depth + 1, parts[index].estimate);
            let token = division(&evaluator.algebra, &parts[index], is_path);
            let Some(pieces) = parts[index]
                .piece
                .divide(&evaluator.algebra, token)
                .filter(|_| depth < if before.is_finite() { 120 } else { 24 })
            else {
                parts[index].strikes = MAX_STRIKES;
                continue;
            };
            let children: Vec<_> = pieces.into_iter().map(|piece| self.leaf(evaluator, piece, depth)).collect();
            let after: f64 = children.iter().map(|child| child.estimate.1).sum();
            let is_strike = token == Token::Halve && before < 0.03 * guess.abs() && after > 0.7 * before;
            let (strikes, first) = (if is_strike { parts[index].strikes + 1 } else { 0 }, parts.len());
            parts.extend(children.into_iter().map(|child| Part { strikes: strikes.max(child.strikes), ..child }));
            (parts[index].tokens, parts[index].children) = (vec![token], (first..parts.len()).collect());
            leaves.splice(place..=place, first..parts.len());
        }
    }

    /// Adds up a tree in the kernel's order, and writes its plan.
    fn finish<A: Algebra>(&mut self, algebra: &A, parts: &[Part<A::Value>], index: usize) -> A::Value {
        self.plan.extend_from_slice(&parts[index].tokens);
        let children: Vec<_> = parts[index].children.iter().map(|child| self.finish(algebra, parts, *child)).collect();
        children
            .into_iter()
            .reduce(|sum, child| algebra.add(&sum, &child))
            .unwrap_or_else(|| parts[index].value.clone())
    }

    fn poisson<A: Algebra>(&mut self, evaluator: &mut Evaluator<A>, slot: Slot) -> A::Value {
        let mean = evaluator.value(evaluator.tape.args(slot)[0], self);
        let mut count = (3.0 * evaluator.algebra.range(&mean).hi().to_f64()).min(5e5) as u32 + 12;
        for round in 0.. {
            let (parts, tokens) =
                self.recording(Token::Atoms(count), |planner| Piece::atoms(evaluator, slot, count, planner));
            let (sum, rest) = parts.unwrap_or_else(|| (Interval::entire().into(), Interval::entire().into()));
            let algebra = &evaluator.algebra;
            if algebra.estimate(&rest).1 <= self.fineness.tolerance * algebra.estimate(&sum).0.abs()
                || round == 5
                || algebra.estimate(&sum).1.is_infinite()
                || evaluator.work > self.max_work
            {
                self.plan.extend(tokens);
                return algebra.add(&sum, &rest);
            }
            count *= 2;
        }
        Interval::entire().into()
    }
}

/// Where to divide a piece: at 0 and at powers of two while it spans orders of magnitude, and else in half.
fn division<A: Algebra>(algebra: &A, part: &Part<A::Value>, is_path: bool) -> Token {
    let ranges = part.piece.limits.each_ref().map(|limit| limit.as_ref().map(|limit| algebra.range(limit)));
    let ends = ranges.each_ref().map(|range| range.as_ref().map(|range| (range.lo().to_f64(), range.hi().to_f64())));
    let (lo, hi) = (ends[0].map_or(f64::NEG_INFINITY, |end| end.1), ends[1].map_or(f64::INFINITY, |end| end.0));
    if ranges.iter().flatten().any(|range| !range.is_bounded()) {
        return if is_path { Token::Halve } else { Token::Widen };
    }
    let outward = |near: f64, far: f64| match near.max(1.0).log2() {
        _ if far.is_infinite() && near < 1.0 => Some(if near < 0.5 { 1.0 } else { 2.0 }),
        first if far.is_infinite() => {
            Some((first.floor() + if near < 8.0 { 1.0 } else { 2.0 + (first / 8.0).floor() }).exp2())
        }
        first => {
            (far > 6.0 * near.max(1.0)).then(|| ((first + far.log2()) / 2.0).round().min(first.ceil() + 3.0).exp2())
        }
    };
    let at = match (lo < -1.0 || lo < 0.0 && hi.is_finite() && hi <= 1.0, hi > 1.0) {
        (true, true) => (hi - lo > 4.0).then_some(0.0),
        (false, true) => outward(lo, hi),
        (true, false) => outward(-hi, -lo).map(|at| -at),
        (false, false) => None,
    };
    let is_fixed = ends.iter().flatten().all(|(lo, hi)| hi - lo <= 1e-12 * hi.abs());
    match (at, part.tokens[0]) {
        (Some(at), _) => Token::At(at),
        (None, Token::End(side)) if is_fixed && hi - lo > 1e-9 * hi.abs() => {
            Token::At(if side == Side::Low { lo + (hi - lo) / 4.0 } else { hi - (hi - lo) / 4.0 })
        }
        _ => Token::Halve,
    }
}

impl Integrator for Planner<'_> {
    fn integrate<A: Algebra>(&mut self, evaluator: &mut Evaluator<A>, slot: Slot) -> A::Value {
        match Piece::all(evaluator, slot, self) {
            Some(all) => self.integral(evaluator, slot, all),
            None => self.poisson(evaluator, slot),
        }
    }
}
