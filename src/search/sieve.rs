//! Getting the most out of one Taylor model, by halving its polynomial.

use crate::arith::{Basis, Real, Taylor};
use crate::kernel::{Model, Part, Slice};

/// A sieve is worth the evaluation that its replay takes if it leaves at most this share of the cell.
const MAX_OPEN: f64 = 0.5;
/// This keeps the certificate of a costly model short.
const MAX_HALVINGS: usize = 3000;
/// No side of what stays open is narrower than this share of the cell's.
const FINEST: f64 = 1.0 / 256.0;

/// A sieve for the kernel, and what it leaves.
pub(super) struct Sifted {
    pub sieve: Vec<Slice>,
    pub open: Option<Part>,
    /// A guess at the highest value in the open parts.
    pub highest: f64,
}

struct Sifter {
    basis: &'static Basis,
    sifted: Sifted,
    halvings_left: usize,
    /// A part is left open unless its polynomial varies by this many times the error.
    blur: f64,
}

/// A sieve that leaves at most a small part of the cell open, if one is found for about the `cost` of the model.
pub(super) fn sift(model: &Model<f64>, cost: u64, work: &mut u64) -> Option<Sifted> {
    let halvings = (cost as usize * 4 / 3 / (1 + model.basis.size() / 8)).min(MAX_HALVINGS);
    let sifted = Sifted { sieve: Vec::new(), open: None, highest: f64::NEG_INFINITY };
    let mut sifter =
        Sifter { basis: model.basis, sifted, halvings_left: halvings, blur: if halvings > 200 { 2.0 } else { 4.0 } };
    let is_useful = sifter.visit(&model.taylor, &Part::whole(model.vars.len()));
    *work += sifter.sifted.sieve.len() as u64 * (1 + model.basis.size() as u64 / 16);
    is_useful.then_some(sifter.sifted)
}

fn volume(part: &Part) -> f64 {
    part.0.iter().map(|[lo, hi]| hi - lo).product()
}

impl Sifter {
    /// Is the sieve still worth having after this part?
    fn visit(&mut self, taylor: &Taylor<f64>, part: &Part) -> bool {
        if taylor.is_below_zero(self.basis) {
            self.sifted.sieve.push(Slice::Closed);
            return true;
        }
        let Some((dimension, parts)) =
            self.dimension_to_halve(taylor, part).and_then(|own| Some((own, part.halves(own)?)))
        else {
            self.sifted.sieve.push(Slice::Open);
            self.sifted.highest = self.sifted.highest.max(taylor.peak(self.basis));
            part.join(&mut self.sifted.open);
            return self.sifted.open.as_ref().is_some_and(|open| volume(open) <= MAX_OPEN);
        };
        self.halvings_left -= 1;
        self.sifted.sieve.push(Slice::Halve(dimension as u8));
        taylor.halves(self.basis, dimension).iter().zip(&parts).all(|(taylor, part)| self.visit(taylor, part))
    }

    fn dimension_to_halve(&self, taylor: &Taylor<f64>, part: &Part) -> Option<usize> {
        let (guess, error) = taylor.estimate();
        let lowest = taylor.range().lo().to_f64();
        let is_inside =
            |open: &Part| open.0.iter().zip(&part.0).all(|(hull, own)| hull[0] <= own[0] && own[1] <= hull[1]);
        // Where the error is most of the story, halving cannot close much.
        let is_blurred =
            guess + error >= 0.0 && -lowest < self.blur * self.blur * error || guess - lowest < self.blur * error;
        if self.halvings_left == 0 || is_blurred || guess > error || self.sifted.open.as_ref().is_some_and(is_inside) {
            return None;
        }
        let influence = taylor.influence(self.basis, 2);
        let wide =
            (0..part.0.len().min(10)).filter(|own| part.0[*own][1] - part.0[*own][0] > FINEST && influence[*own] > 0.0);
        wide.max_by(|a, b| influence[*a].total_cmp(&influence[*b]))
    }
}
