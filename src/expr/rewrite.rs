//! Walking the graph: each shared node is visited once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expr, Op, Var, Vars};

impl Expr {
    /// The same operation on other arguments, in normal form again.
    pub fn with_args(&self, args: Vec<Self>) -> Self {
        if args == self.args() {
            return self.clone();
        }
        match self.op() {
            Op::Sum(constant, weights) => {
                Self::combination(constant.clone(), args.into_iter().zip(weights.iter().cloned()))
            }
            Op::Product(exponents) => args.iter().zip(exponents).map(|(base, exponent)| base.pow(exponent)).product(),
            Op::Apply(function) => args[0].apply(*function),
            Op::Hold => args[0].hold(),
            Op::Abs => args[0].abs(),
            Op::Max => args[0].max(&args[1]),
            Op::Branch => args[0].branch(std::array::from_fn(|arm| args[arm + 1].clone())),
            Op::Norm(kind) => Self::operator_norm(*kind, args),
            Op::Expect(noises) => args[0].expect(noises),
            Op::Integral(var) => args[2].integral(*var, &args[0], &args[1]),
            Op::Rows(table) => args[0].sum_over(table),
            Op::Poisson(var) => args[1].poisson_mean(*var, &args[0]),
            Op::Finite => args[0].finite(),
            Op::Grid(grid) => grid.of(args),
            op => Self::raw(op.clone(), args),
        }
    }

    pub fn map_args(&self, map: impl FnMut(&Self) -> Self) -> Self {
        self.with_args(self.args().iter().map(map).collect())
    }

    /// Rewrites from the top. `rule` gets a node and a way to rewrite other nodes, and gives `None` to have just the
    /// node's arguments rewritten.
    pub fn rewrite(&self, rule: &impl Fn(&Self, &mut dyn FnMut(&Self) -> Self) -> Option<Self>) -> Self {
        type Rule<'a> = &'a dyn Fn(&Expr, &mut dyn FnMut(&Expr) -> Expr) -> Option<Expr>;
        fn visit(node: &Expr, rule: Rule, done: &mut FxHashMap<Expr, Expr>) -> Expr {
            if let Some(known) = done.get(node) {
                return known.clone();
            }
            let mut again = |other: &Expr| visit(other, rule, done);
            let result = rule(node, &mut again).unwrap_or_else(|| node.map_args(again));
            done.insert(node.clone(), result.clone());
            result
        }
        visit(self, rule, &mut FxHashMap::default())
    }

    /// Puts values in place of free variables, all at once. No free variable of a value may be bound at that place.
    pub fn substitute(&self, values: &[(Var, Self)]) -> Self {
        let replaced: Vars = values.iter().map(|(var, _)| *var).collect();
        self.rewrite(&|node, again| {
            if !node.free().meets(&replaced) {
                return Some(node.clone());
            }
            if let Some(var) = node.as_variable() {
                return values.iter().find(|(own, _)| *own == var).map(|(_, value)| value.clone());
            }
            let bound: Vars = node.op().binds().into_iter().map(|(var, _)| var).collect();
            let (body, outside) = node.args().split_last().filter(|_| bound.meets(&replaced))?;
            let unbound: Vec<_> = values.iter().filter(|(var, _)| !bound.contains(*var)).cloned().collect();
            Some(node.with_args(outside.iter().map(again).chain([body.substitute(&unbound)]).collect()))
        })
    }

    pub fn at(&self, var: Var, value: &Self) -> Self {
        self.substitute(&[(var, value.clone())])
    }

    /// Puts `new` in place of a node that has its value.
    pub fn replace(&self, old: &Self, new: &Self) -> Self {
        self.rewrite(&|node, _| (node == old).then(|| new.clone()))
    }

    /// Every node once, each after its arguments.
    pub fn nodes(&self) -> Vec<Self> {
        fn visit(node: &Expr, seen: &mut FxHashSet<Expr>, order: &mut Vec<Expr>) {
            if seen.insert(node.clone()) {
                node.args().iter().for_each(|arg| visit(arg, seen, order));
                order.push(node.clone());
            }
        }
        let mut order = Vec::new();
        visit(self, &mut FxHashSet::default(), &mut order);
        order
    }
}
