//! An expression laid out for evaluation: each shared node once, with its numbers already enclosed.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scalars::{Entry, entries_over_scalars};
use super::{Expr, Op, Var};
use crate::arith::{Enclosed, Range};

/// A place on a tape.
pub type Slot = usize;

/// An end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Low,
    High,
}

pub(super) struct Instruction {
    pub node: Expr,
    pub args: SmallVec<[Slot; 4]>,
    /// The node's number, or the weights and then the constant of its sum.
    pub numbers: Enclosed,
    /// The value of a costly constant, once it has been enclosed in doubles.
    pub constant: OnceLock<(f64, f64)>,
    /// For a norm: its entries over the distinct factors in `args`.
    pub matrix: Vec<Entry>,
    /// For a norm, its formula. For a product, a bound on its size.
    pub companion: Option<Slot>,
    /// How deeply integrals are nested in it.
    nesting: usize,
    /// For a mean: what is integrated near each end.
    ends: OnceLock<Box<[OnceLock<Tape>; 4]>>,
}

/// A compiled expression.
pub struct Tape {
    pub(super) instructions: Vec<Instruction>,
    /// For each variable, the slots that depend on it. The first is the variable's own.
    pub(super) dependents: FxHashMap<Var, Vec<Slot>>,
}

impl Tape {
    pub fn new(expr: &Expr) -> Self {
        let mut tape = Self { instructions: Vec::new(), dependents: FxHashMap::default() };
        tape.place(expr, &mut FxHashMap::default());
        tape
    }

    fn place(&mut self, node: &Expr, slots: &mut FxHashMap<Expr, Slot>) -> Slot {
        if let Some(slot) = slots.get(node) {
            return *slot;
        }
        let ((args, matrix), companion) = match node.op() {
            Op::Norm(kind) => (entries_over_scalars(node.args()), kind.formula(node.args())),
            Op::Unknown(_) => (Default::default(), None),
            _ => ((node.args().to_vec(), Vec::new()), node.ceiling()),
        };
        let companion = companion.map(|companion| self.place(&companion, slots));
        let args: SmallVec<_> = args.iter().map(|arg| self.place(arg, slots)).collect();
        let inside = args.iter().map(|arg: &Slot| self.instructions[*arg].nesting).max().unwrap_or(0);
        let numbers = match node.op() {
            Op::Number(value) => [value].into_iter().collect(),
            Op::Sum(constant, weights) => weights.iter().chain([constant]).collect(),
            _ => [].into_iter().collect(),
        };
        let slot = self.instructions.len();
        node.free().iter().for_each(|var| self.dependents.entry(var).or_default().push(slot));
        self.instructions.push(Instruction {
            node: node.clone(),
            args,
            numbers,
            constant: OnceLock::new(),
            matrix,
            companion,
            nesting: inside + usize::from(matches!(node.op(), Op::Integral(_))),
            ends: Default::default(),
        });
        slots.insert(node.clone(), slot);
        slot
    }

    pub fn root(&self) -> Slot {
        self.instructions.len() - 1
    }

    pub fn node(&self, slot: Slot) -> &Expr {
        &self.instructions[slot].node
    }

    pub fn args(&self, slot: Slot) -> &[Slot] {
        &self.instructions[slot].args
    }

    /// How deeply integrals are nested.
    pub fn nesting(&self) -> usize {
        self.instructions[self.root()].nesting
    }

    /// For the mean in this slot, the integrand towards an infinite end, as a function of w = |z|. The mean's own
    /// variable stands for w.
    ///
    /// Lemma: a sum over k is an integral over w with k = ⌊w⌋, and the Poisson mass is at most exp(k − λ)·(λ/k)ᵏ,
    /// because k! ≥ (k/e)ᵏ.
    pub fn far_end(&self, slot: Slot, side: Side) -> &Self {
        let node = self.node(slot);
        self.instructions[slot].ends.get_or_init(Box::default)[side as usize].get_or_init(|| {
            Self::new(&match (node.op(), node.args()) {
                (Op::Integral(var), [.., body]) => {
                    exponentials_apart(&body.at(*var, &(side.outward() * Expr::from(*var))))
                }
                (Op::Poisson(var), [mean, body]) => {
                    let share = |role| Expr::unknown(role, &[(*var).into(), mean.clone()], Range::closed(0, 1));
                    let k = Expr::from(*var) - share("fractional part");
                    body.at(*var, &k) * share("mass") * (&k * (Expr::one() + mean.log() - k.log()) - mean).exp()
                }
                _ => Expr::undefined(),
            })
        })
    }

    /// For the integral in this slot, the integrand near a finite limit, after the substitution z = limit ± 1/w.
    pub fn near_end(&self, slot: Slot, side: Side) -> &Self {
        let node = self.node(slot);
        self.instructions[slot].ends.get_or_init(Box::default)[2 + side as usize].get_or_init(|| {
            Self::new(&match (node.op(), node.args()) {
                (Op::Integral(var), [limits @ .., body]) if !limits[side as usize].depends_on(*var) => {
                    let w = Expr::from(*var);
                    body.at(*var, &(&limits[side as usize] - side.outward() / &w)) / w.powi(2)
                }
                _ => Expr::undefined(),
            })
        })
    }
}

impl Side {
    /// −1 or 1.
    pub fn outward(self) -> Expr {
        Expr::from(if self == Self::Low { -1 } else { 1 })
    }
}

/// Each exponential as a product, with a factor for each set of variables in the exponent. Orders of growth in
/// different variables multiply without loss, but do not add.
fn exponentials_apart(expr: &Expr) -> Expr {
    expr.rewrite(&|node, _| {
        let is_mixed = |part: &Expr| part.free().iter().count() > 1;
        let exponent = node.argument_of(crate::arith::Function::Exp).filter(|exponent| is_mixed(exponent))?;
        // Multiplied out, a term such as −(x + z)² would lose its sign.
        let (signed, others): (Vec<_>, Vec<_>) =
            exponent.summands().into_iter().partition(|term| is_mixed(term) && (-term).is_evidently_non_negative());
        let terms = others.into_iter().sum::<Expr>().expand().summands();
        let part = |vars| terms.iter().filter(|term| term.free() == vars).cloned().sum::<Expr>();
        let parts = terms.iter().map(Expr::free).unique().map(part).chain(signed).collect_vec();
        Some(if parts.len() > 1 { parts.iter().map(|part| part.exp().hold()).product() } else { node.clone() })
    })
}
