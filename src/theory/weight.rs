//! Weights that were found rather than written, and the limit that no weight can beat.

use std::sync::Arc;

use itertools::Itertools;

use super::{Chain, Obligation};
use crate::arith::Rational;
use crate::expr::{Expr, Grid};
use crate::script::{Model, Weight, Written};

/// How a weight goes on beyond its table. Each is defined everywhere.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Tail {
    /// 1.
    Level,
    /// 1 plus the sum of |x·`rate`| to the power `exponent`, over the states x.
    Power {
        #[schemars(with = "String")]
        rate: Rational,
        #[schemars(with = "String")]
        exponent: Rational,
    },
    /// The exponential of the sum of |x·`rate`|, over the states x.
    Exponential {
        #[schemars(with = "String")]
        rate: Rational,
    },
}

/// A V for a script that says `V = auto`: the tail plus the table.
#[derive(Clone, Debug)]
pub struct FoundWeight {
    pub tail: Tail,
    pub table: Option<Arc<Grid>>,
}

fn states(model: &Model) -> Vec<Expr> {
    model.states.iter().map(|state| state.var.into()).collect()
}

impl Tail {
    pub fn value(&self, model: &Model) -> Expr {
        let sizes = |rate: &Rational| states(model).iter().map(|x| x.scale(rate).abs()).collect_vec();
        match self {
            Self::Level => Expr::one(),
            Self::Power { rate, exponent } if exponent.is_positive() && exponent.bits() <= 10 => {
                Expr::one() + sizes(rate).iter().map(|size| size.pow(exponent)).sum::<Expr>()
            }
            Self::Power { .. } => Expr::undefined(),
            Self::Exponential { rate } => sizes(rate).into_iter().sum::<Expr>().exp(),
        }
    }
}

impl FoundWeight {
    /// Makes this the V of a model whose V is `auto`. Any other V stays.
    pub fn put_into(&self, model: &mut Model) {
        if matches!(model.v, Some(Weight::Auto)) {
            let value =
                self.tail.value(model) + self.table.as_ref().map_or_else(Expr::zero, |table| table.of(states(model)));
            model.v = Some(Weight::Given(Written { value, conditions: Vec::new(), span: 0..0 }));
        }
    }

    /// The definition, as a script would have it.
    pub fn definition(&self, model: &Model) -> String {
        let names = || model.states.iter().map(|state| &state.name);
        let tail = match &self.tail {
            Tail::Level => "1".into(),
            Tail::Power { rate, exponent } => {
                format!("1 + {}", names().map(|x| format!("abs({rate}*{x})^({exponent})")).join(" + "))
            }
            Tail::Exponential { rate } => format!("exp({})", names().map(|x| format!("abs({rate}*{x})")).join(" + ")),
        };
        let list = |numbers: &[Rational]| {
            format!(",\n    ({})", numbers.chunks(10).map(|line| line.iter().join(", ")).join(",\n     "))
        };
        let table = self.table.iter().map(|table| {
            format!(
                " + table({}{}{})",
                names().join(", "),
                table.knots().iter().map(|knots| list(knots)).join(""),
                list(table.values())
            )
        });
        format!("V({}) = {tail}{}", names().join(", "), table.format(""))
    }
}

impl Chain<'_> {
    /// That KG ≥ `rate`·G for a table G, unless G is not fit to show that no weight proves a smaller r.
    ///
    /// Lemma: if G is bounded, not negative and not 0 at some state, then KG ≥ ρG ≥ 0 and KV ≤ rV with inf V > 0 give
    /// ρⁿG ≤ KⁿG ≤ const·rⁿV, and so r ≥ ρ. That needs the true Df.
    pub fn limit(&self, table: &Arc<Grid>, rate: &Rational) -> Option<Obligation> {
        let facts = self.model.facts();
        let is_state = |knots: &Vec<&Rational>| {
            let mut excesses =
                self.model.states.iter().zip(knots).flat_map(|(state, at)| state.excesses(&(*at).into()));
            excesses.all(|excess| !facts.signs(&excess)[2])
        };
        let mut knots = table.knots().iter().multi_cartesian_product().zip(table.values());
        let is_fit = !table.values().iter().any(Rational::is_negative)
            && knots.any(|(knots, value)| value.is_positive() && is_state(&knots));
        let g = table.of(states(self.model));
        let excess = || g.scale(rate) - self.kernel(self.true_slope(), &g, &Expr::one());
        (is_fit && rate.is_positive()).then(|| self.space.obligation("limit", "KG >= limit G", &excess()).sufficient())
    }
}
