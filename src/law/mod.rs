//! Noise laws, and means over them. Trusted.
//!
//! A law is a standard variable, and a formula that turns it into the noise. Locations and scales are in that
//! formula, so they may hold parameters.

mod antiderivative;
mod atoms;
mod beta;
mod binomial;
mod discrete;
mod expectation;
mod gamma;
mod laplace;
mod lognormal;
mod normal;
mod pareto;
mod piecewise;
mod poisson;
mod separable;
mod student;
mod uniform;
mod weibull;

use std::sync::Arc;

pub use atoms::{is_short, written_out};
pub use discrete::discrete;
pub use expectation::{Kinks, Means, may_depend_on_order};

use crate::arith::{Function, Range, Rational};
use crate::expr::{Expr, Facts, Table, Var};

/// The law of a standard variable, or of several that are drawn together. It holds no parameter, since a mean over it
/// would not show that it depends on one.
#[derive(Clone, Debug)]
pub enum Law {
    Continuous(Continuous),
    /// The weights add up to 1.
    Finite(Arc<Table>),
    Poisson {
        var: Var,
        mean: Expr,
    },
}

/// A law whose density is positive on an open range.
#[derive(Clone, Debug)]
pub struct Continuous {
    pub var: Var,
    pub support: Range,
    pub density: Expr,
    /// Moments exist just below this order, unless all do. For the search.
    pub tail_index: Option<Rational>,
    /// The arguments of `moment`.
    shapes: Vec<Expr>,
    /// E[zᵖ], where it exists and has a closed form.
    moment: fn(&[Expr], &Rational) -> Option<Expr>,
}

impl Law {
    /// Its variables, each with a range around its values.
    pub fn ranges(&self) -> Vec<(Var, Range)> {
        match self {
            Self::Continuous(law) => vec![(law.var, law.support.clone())],
            Self::Finite(table) => table.ranges().collect(),
            Self::Poisson { var, .. } => vec![(*var, Range::NON_NEGATIVE)],
        }
    }

    pub fn is_used_by(&self, expr: &Expr) -> bool {
        self.ranges().iter().any(|(var, _)| expr.depends_on(*var))
    }
}

/// A law, and the noise as a formula in its standard variable.
pub type Drawn = (Law, Expr);

/// An argument that a law does not accept.
#[derive(Debug)]
pub struct BadArgument {
    /// Its place among the arguments.
    pub index: usize,
    /// What it has to be, such as "positive".
    pub requirement: &'static str,
}

/// The arguments of a law, with the facts that hold for the parameters in them.
pub struct Arguments<'a> {
    pub values: &'a [Expr],
    pub facts: &'a Facts,
}

impl Arguments<'_> {
    fn require(&self, index: usize, holds: bool, requirement: &'static str) -> Result<Expr, BadArgument> {
        if holds { Ok(self.values[index].clone()) } else { Err(BadArgument { index, requirement }) }
    }

    fn scale(&self, index: usize) -> Result<Expr, BadArgument> {
        self.require(index, self.facts.is_positive(&self.values[index]), "positive")
    }

    fn shape(&self, index: usize) -> Result<Expr, BadArgument> {
        self.require(index, self.values[index].is_constant(), "free of parameters")?;
        self.scale(index)
    }

    fn probability(&self, index: usize) -> Result<Expr, BadArgument> {
        let value = &self.values[index];
        self.require(
            index,
            !self.facts.signs(value)[0] && !self.facts.signs(&(Expr::one() - value))[0],
            "between 0 and 1",
        )
    }
}

/// A law as a script names it.
pub struct Family {
    pub name: &'static str,
    pub arguments: &'static [&'static str],
    /// Takes the standard variable, and as many values as there are `arguments`.
    pub build: fn(Var, &Arguments) -> Result<Drawn, BadArgument>,
}

/// Every law but `discrete` and `rows`, whose arguments have forms of their own.
pub const FAMILIES: &[Family] = &[
    Family { name: "uniform", arguments: &["low", "high"], build: uniform::uniform },
    Family { name: "normal", arguments: &["mean", "sd"], build: normal::normal },
    Family { name: "exponential", arguments: &["rate"], build: gamma::exponential },
    Family { name: "laplace", arguments: &["mean", "scale"], build: laplace::laplace },
    Family { name: "gamma", arguments: &["shape", "rate"], build: gamma::gamma },
    Family { name: "beta", arguments: &["a", "b"], build: beta::beta },
    Family { name: "weibull", arguments: &["shape", "scale"], build: weibull::weibull },
    Family { name: "lognormal", arguments: &["meanlog", "sdlog"], build: lognormal::lognormal },
    Family { name: "pareto", arguments: &["minimum", "shape"], build: pareto::pareto },
    Family { name: "student_t", arguments: &["df", "location", "scale"], build: student::student_t },
    Family { name: "cauchy", arguments: &["location", "scale"], build: student::cauchy },
    Family { name: "chi_square", arguments: &["df"], build: gamma::chi_square },
    Family { name: "inv_gamma", arguments: &["shape", "scale"], build: gamma::inv_gamma },
    Family { name: "bernoulli", arguments: &["p"], build: binomial::bernoulli },
    Family { name: "binomial", arguments: &["n", "p"], build: binomial::binomial },
    Family { name: "poisson", arguments: &["mean"], build: poisson::poisson },
];

impl Continuous {
    fn new(var: Var, support: Range, density: Expr) -> Self {
        Self { var, support, density, tail_index: None, shapes: Vec::new(), moment: |_, _| None }
    }

    fn with_moments(self, shapes: &[Expr], moment: fn(&[Expr], &Rational) -> Option<Expr>) -> Self {
        Self { shapes: shapes.to_vec(), moment, ..self }
    }

    fn with_tail_index(self, index: &Expr) -> Self {
        Self { tail_index: Facts::default().range(index).lower().cloned(), ..self }
    }

    fn giving(self, noise: Expr) -> Result<Drawn, BadArgument> {
        Ok((Law::Continuous(self), noise))
    }
}

/// The value, if this constant is certainly positive.
fn if_positive(value: Expr) -> Option<Expr> {
    Facts::default().is_positive(&value).then_some(value)
}

/// A density with a large shape is the quotient of huge numbers, and is better computed through its logarithm.
fn in_logarithms(density: Expr, shape: &Expr) -> Expr {
    let Some(_) = if_positive(shape - Expr::from(30)) else { return density };
    let (coefficient, factors) = density.factors();
    let logs = factors.into_iter().map(|(base, power)| (base.log(), power));
    (Expr::from(coefficient).log() + Expr::combination(Rational::ZERO, logs)).hold().apply(Function::Exp)
}
