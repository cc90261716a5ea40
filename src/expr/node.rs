//! The nodes of the graph. Equal expressions are one node.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use internment::ArcIntern;

use super::{NormKind, Table, Var, Vars};
use crate::arith::{Function, Range, Rational};

/// What a node does with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Number(Rational),
    Pi,
    /// What a division by 0 or the like gives. It swallows all but a branch that is not taken.
    Undefined,
    /// A missing limit of an `Integral`.
    Infinite,
    Variable(Var),
    /// A constant, plus a multiple of each argument.
    Sum(Rational, Vec<Rational>),
    /// A power of each argument.
    Product(Vec<Rational>),
    Apply(Function),
    /// Its argument, kept whole when products are multiplied out.
    Hold,
    Abs,
    Max,
    /// A switch, and the values where that is negative, zero and positive.
    Branch,
    /// The operator norm of a square matrix, row by row.
    Norm(NormKind),
    /// Some function of the arguments, of which only a range is known.
    Unknown(Box<Unknown>),
    /// The mean over these noises, each given with a range around its support.
    Expect(Vec<(Var, Range)>),
    /// The Lebesgue integral from the first argument up to the second, of the third.
    Integral(Var),
    /// The weighted sum over the rows of a table.
    Rows(Arc<Table>),
    /// The mean of the second argument over a Poisson variable, whose own mean is the first.
    Poisson(Var),
    /// 0, where the mean in the argument is finite.
    Finite,
    /// A table of the arguments.
    Grid(Arc<super::Grid>),
    /// The values of a table of two arguments, summed with a weight for each row and then one for each column.
    Blend(Arc<super::Grid>),
}

/// Two unknowns are the same function only if they have the same origin and role.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub role: &'static str,
    pub origin: Vec<Expr>,
    pub range: Range,
}

/// What the form of an expression alone shows of its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evident {
    Nothing,
    NonNegative,
    Positive,
}

struct Node {
    op: Op,
    args: Vec<Expr>,
    digest: u64,
    free: Vars,
    evident: Evident,
    has_switch: bool,
    has_mean: bool,
    depth: u32,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.args == other.args
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

/// An expression in normal form. Cloning and comparing take constant time.
#[derive(Clone, PartialEq, Eq)]
pub struct Expr(ArcIntern<Node>);

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.digest.hash(state);
    }
}

/// A hash of structure alone. It orders terms, and so the steps of a certificate: it must never change.
pub(super) fn digest(value: &impl Hash) -> u64 {
    struct Mixer(u64);
    impl Hasher for Mixer {
        fn write(&mut self, bytes: &[u8]) {
            for chunk in bytes.chunks(8) {
                self.write_u64(chunk.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)));
            }
        }

        fn write_u64(&mut self, word: u64) {
            self.0 = (self.0.rotate_left(29) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }

        fn finish(&self) -> u64 {
            self.0 ^ (self.0 >> 32)
        }
    }
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.finish()
}

impl Op {
    /// The variables that the node binds in its last argument, each with a range around its values.
    pub fn binds(&self) -> Vec<(Var, Range)> {
        match self {
            Self::Expect(noises) => noises.clone(),
            Self::Integral(var) => vec![(*var, Range::ENTIRE)],
            Self::Poisson(var) => vec![(*var, Range::NON_NEGATIVE)],
            Self::Rows(table) => table.ranges().collect(),
            _ => Vec::new(),
        }
    }

    fn evident(&self, args: &[Expr]) -> Evident {
        use Evident::{NonNegative, Nothing, Positive};
        let of_number = |value: &Rational| [Nothing, NonNegative, Positive][(value.sign() as i8 + 1) as usize];
        let signs = || args.iter().map(|arg| arg.0.evident);
        match self {
            Self::Number(value) => of_number(value),
            Self::Pi
            | Self::Apply(Function::Exp | Function::Sigmoid | Function::Softplus | Function::Phi | Function::Gamma) => {
                Positive
            }
            Self::Abs | Self::Norm(_) => NonNegative,
            Self::Hold | Self::Max => signs().max().unwrap_or(Nothing),
            Self::Sum(constant, weights) if !constant.is_negative() && weights.iter().all(Rational::is_positive) => {
                if signs().any(|sign| sign == Nothing) {
                    Nothing
                } else {
                    signs().fold(of_number(constant), Ord::max)
                }
            }
            Self::Product(exponents) => {
                let factor = |(sign, exponent): (Evident, &Rational)| match sign {
                    Nothing if exponent.is_whole() && !exponent.is_even() => Nothing,
                    _ if exponent.is_negative() => Positive,
                    _ => sign.max(NonNegative),
                };
                signs().zip(exponents).map(factor).min().unwrap_or(Positive)
            }
            _ => Nothing,
        }
    }
}

impl Expr {
    /// The node exactly as given. Only constructors that have brought it to normal form call this.
    pub(super) fn raw(op: Op, args: Vec<Self>) -> Self {
        crate::arith::meter::count_node(args.len());
        let needed = if op == Op::Branch { &args[..1] } else { &args[..] };
        if needed.iter().any(Self::is_undefined) {
            return Self::undefined();
        }
        let bound: Vars = op.binds().into_iter().map(|(var, _)| var).collect();
        let free = match &op {
            Op::Variable(var) => [*var].into_iter().collect(),
            _ => {
                let (outside, body) = args.split_at(args.len().saturating_sub(1));
                let inside = body.iter().flat_map(|arg| arg.free().iter()).filter(|var| !bound.contains(*var));
                outside.iter().flat_map(|arg| arg.free().iter()).chain(inside).collect()
            }
        };
        Self(ArcIntern::new(Node {
            digest: digest(&(&op, &args)),
            free,
            evident: op.evident(&args),
            has_switch: matches!(op, Op::Abs | Op::Max | Op::Branch | Op::Grid(_)) || args.iter().any(Self::has_switch),
            has_mean: matches!(op, Op::Expect(_) | Op::Integral(_) | Op::Poisson(_)) || args.iter().any(Self::has_mean),
            depth: args.iter().map(|arg| arg.depth() + 1).max().unwrap_or(0),
            op,
            args,
        }))
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn args(&self) -> &[Self] {
        &self.0.args
    }

    /// The variables that the value depends on.
    pub fn free(&self) -> &Vars {
        &self.0.free
    }

    pub fn depends_on(&self, var: Var) -> bool {
        self.free().contains(var)
    }

    pub fn is_constant(&self) -> bool {
        self.free().is_empty()
    }

    /// Is there an `Abs`, a `Max`, a `Branch` or a `Grid` in it?
    pub fn has_switch(&self) -> bool {
        self.0.has_switch
    }

    /// Is there a mean in it that is not a finite sum?
    pub fn has_mean(&self) -> bool {
        self.0.has_mean
    }

    /// The length of the longest path down to a leaf.
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    pub fn is_evidently_non_negative(&self) -> bool {
        self.0.evident >= Evident::NonNegative
    }

    pub fn is_evidently_positive(&self) -> bool {
        self.0.evident == Evident::Positive
    }

    pub fn as_number(&self) -> Option<&Rational> {
        if let Op::Number(value) = self.op() { Some(value) } else { None }
    }

    pub fn as_variable(&self) -> Option<Var> {
        if let Op::Variable(var) = self.op() { Some(*var) } else { None }
    }

    /// The argument, if this node applies that function.
    pub fn argument_of(&self, function: Function) -> Option<&Self> {
        (*self.op() == Op::Apply(function)).then(|| &self.args()[0])
    }

    pub fn is_zero(&self) -> bool {
        self.as_number().is_some_and(Rational::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.as_number().is_some_and(Rational::is_one)
    }

    pub fn is_undefined(&self) -> bool {
        *self.op() == Op::Undefined
    }

    /// The canonical order: variables by number, and then all else by structure.
    pub(super) fn rank(&self) -> (u16, u64) {
        (self.as_variable().map_or(u16::MAX, |var| var.0), self.0.digest)
    }

    pub fn zero() -> Self {
        0.into()
    }

    pub fn one() -> Self {
        1.into()
    }

    pub fn fraction(numerator: i64, denominator: i64) -> Self {
        Rational::new(numerator, denominator).into()
    }

    pub fn pi() -> Self {
        Self::raw(Op::Pi, Vec::new())
    }

    pub fn undefined() -> Self {
        Self::raw(Op::Undefined, Vec::new())
    }

    /// An end of a range as a limit of integration.
    pub fn limit(end: Option<&Rational>) -> Self {
        end.map_or_else(|| Self::raw(Op::Infinite, Vec::new()), Self::from)
    }

    pub fn is_infinite(&self) -> bool {
        *self.op() == Op::Infinite
    }

    /// A function of the variables of `origin`, with values in `range`.
    pub fn unknown(role: &'static str, origin: &[Self], range: Range) -> Self {
        let vars: Vars = origin.iter().flat_map(|part| part.free().iter()).collect();
        let unknown = Unknown { role, origin: origin.to_vec(), range };
        Self::raw(Op::Unknown(Box::new(unknown)), vars.iter().map(Self::from).collect())
    }

    /// The mean of this over those of the noises that it has.
    pub fn expect(&self, noises: &[(Var, Range)]) -> Self {
        let used: Vec<_> = noises.iter().filter(|(var, _)| self.depends_on(*var)).cloned().collect();
        if used.is_empty() { self.clone() } else { Self::raw(Op::Expect(used), vec![self.clone()]) }
    }

    /// The integral of this, for limits in order.
    pub fn integral(&self, var: Var, lo: &Self, hi: &Self) -> Self {
        if self.is_zero() {
            Self::zero()
        } else {
            Self::raw(Op::Integral(var), vec![lo.clone(), hi.clone(), self.clone()])
        }
    }

    pub fn poisson_mean(&self, var: Var, mean: &Self) -> Self {
        if self.depends_on(var) { Self::raw(Op::Poisson(var), vec![mean.clone(), self.clone()]) } else { self.clone() }
    }

    /// The weighted sum of this over the rows.
    pub fn sum_over(&self, table: &Arc<Table>) -> Self {
        if table.vars().iter().any(|var| self.depends_on(*var)) {
            return Self::raw(Op::Rows(table.clone()), vec![self.clone()]);
        }
        self.scale(table.total_weight())
    }

    /// 0 where each mean that the value needs is finite.
    pub fn finite(&self) -> Self {
        match (self.op(), self.args()) {
            _ if !self.has_mean() && !self.is_undefined() => Self::zero(),
            (Op::Branch, [switch, arms @ ..]) => {
                switch.finite() + switch.branch(std::array::from_fn(|arm| arms[arm].finite()))
            }
            (Op::Sum(..) | Op::Product(_), args) => args.iter().map(Self::finite).sum(),
            _ => Self::raw(Op::Finite, vec![self.clone()]),
        }
    }
}

impl From<Rational> for Expr {
    fn from(value: Rational) -> Self {
        Self::raw(Op::Number(value), Vec::new())
    }
}

impl From<&Rational> for Expr {
    fn from(value: &Rational) -> Self {
        value.clone().into()
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Rational::from(value).into()
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self::raw(Op::Variable(var), Vec::new())
    }
}
