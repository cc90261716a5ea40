//! What a script says, once it has been checked.

use std::collections::BTreeMap;

use crate::arith::Rational;
use crate::expr::{Coordinate, Expr, Norm, Var};
use crate::law::Law;

/// A range of bytes in the script's text.
pub type Span = std::ops::Range<usize>;

/// Values that come from outside the script's text.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The text of an expression for each constant that is overridden. A `tune` may be set too, within its range.
    pub constants: BTreeMap<String, String>,
}

/// The cells of some columns of a data file.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    /// The path as the script gives it.
    pub file: String,
    /// The names as the script gives them.
    pub names: Vec<String>,
    /// One value for each name, in each row.
    pub rows: Vec<Vec<Rational>>,
}

/// Reads the named columns of a file, or says why it cannot.
pub type ReadColumns<'a> = &'a dyn Fn(&str, &[String]) -> Result<Vec<Vec<Rational>>, String>;

/// An expression, with all that the way it was written demands.
#[derive(Clone, Debug)]
pub struct Written {
    pub value: Expr,
    /// In the order of evaluation, so that each is defined where those before it hold.
    pub conditions: Vec<Condition>,
    pub span: Span,
}

/// A demand of one operation, where the branches around it are taken.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The demand holds where this is not positive. It may hold noise, as a free variable, and `Finite` nodes.
    pub fault: Expr,
    /// The demand in words, such as "the argument of `log(x - 1)` is positive".
    pub demand: String,
}

impl Coordinate {
    /// For each finite end, low first, how far a value lies beyond it.
    pub fn excesses(&self, at: &Expr) -> impl Iterator<Item = Expr> + use<> {
        [self.low.as_ref().map(|low| low - at), self.high.as_ref().map(|high| at - high)].into_iter().flatten()
    }
}

/// A `noise` statement.
#[derive(Clone, Debug)]
pub struct Noise {
    pub law: Law,
    /// Each name that it declares, as a formula in the law's variables.
    pub values: Vec<(String, Expr)>,
    /// The law with every argument named, such as `normal(mean = 0, sd = 2)`.
    pub description: String,
}

/// A constant that the prover picks.
#[derive(Clone, Debug)]
pub struct Tunable {
    pub name: String,
    /// Fractions just inside the stated range.
    pub low: Rational,
    pub high: Rational,
}

/// The weight V.
#[derive(Clone, Debug)]
pub enum Weight {
    Given(Written),
    Auto,
}

/// Where a coordinate starts: between two values, which may be equal and may hold parameters.
#[derive(Clone, Debug)]
pub struct Start {
    pub low: Written,
    pub high: Written,
}

/// What a `prove` statement asserts.
#[derive(Clone, Debug)]
pub enum Assertion {
    Geometric {
        r: Option<Written>,
    },
    Polynomial {
        b: Rational,
        delta: Option<Written>,
    },
    Semiexponential {
        lambda: Rational,
        delta: Option<Written>,
    },
    /// The limit is a constant.
    Distance {
        n: u64,
        limit: Expr,
    },
    /// `excess` is the smaller side less the larger one.
    Inequality {
        excess: Written,
        calls_slope: bool,
    },
}

impl Assertion {
    /// Is it geometric, polynomial or semi-exponential?
    pub fn is_rate(&self) -> bool {
        !matches!(self, Self::Distance { .. } | Self::Inequality { .. })
    }
}

/// A `prove` statement.
#[derive(Clone, Debug)]
pub struct Claim {
    pub assertion: Assertion,
    pub line: usize,
    /// The statement as typed, without `prove` and comments, on one line.
    pub text: String,
}

/// A checked script. Functions are expressions in the variables of the states, parameters and noises.
#[derive(Clone, Debug)]
pub struct Model {
    /// The ends of a state's range may hold parameters.
    pub states: Vec<Coordinate>,
    /// The ends of a parameter's range are finite constants.
    pub parameters: Vec<Coordinate>,
    pub noises: Vec<Noise>,
    /// The `tune` statements that the settings leave open. Each has the middle of its range in this model.
    pub tunables: Vec<Tunable>,
    /// One component for each state, or none if the script has no f.
    pub map: Vec<Written>,
    /// The script's own Df.
    pub slope: Option<Written>,
    pub v: Option<Weight>,
    pub u: Option<Written>,
    pub norm: Norm,
    /// One for each state, or none if the script has no `start`.
    pub start: Vec<Start>,
    pub claims: Vec<Claim>,
    /// The data that the script read.
    pub data: Vec<Columns>,
    /// The names among the settings that the script has.
    pub settings_used: Vec<String>,
    /// Each constant, function, norm and start statement as typed, on one line. A set constant has its new value.
    pub definitions: Vec<String>,
}

impl Model {
    /// The name of a state, a parameter or a noise. A noise's variable is that of its standard law.
    pub fn name_of(&self, var: Var) -> String {
        let coordinate = self.states.iter().chain(&self.parameters).find(|coordinate| coordinate.var == var);
        let noise = || self.noises.iter().flat_map(|noise| &noise.values).find(|(_, value)| value.depends_on(var));
        coordinate
            .map(|coordinate| &coordinate.name)
            .or_else(|| noise().map(|(name, _)| name))
            .cloned()
            .unwrap_or("t".into())
    }

    pub fn laws(&self) -> Vec<Law> {
        self.noises.iter().map(|noise| noise.law.clone()).collect()
    }

    /// What holds on the whole state space, for all parameters and noise.
    pub fn facts(&self) -> crate::expr::Facts {
        let mut facts = crate::expr::Facts::new(self.noises.iter().flat_map(|noise| noise.law.ranges()));
        for coordinate in self.parameters.iter().chain(&self.states) {
            let [low, high] =
                [&coordinate.low, &coordinate.high].map(|end| end.as_ref().map(|end| facts.range(end).closure()));
            let hull = crate::arith::Range { lo: low.and_then(|low| low.lo), hi: high.and_then(|high| high.hi) };
            facts = facts.binding([(coordinate.var, hull)]);
        }
        facts
    }
}
