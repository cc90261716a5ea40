//! What a certificate holds for `V = auto`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arith::Rational;
use crate::expr::Grid;
use crate::kernel::{Cover, prove};
use crate::theory::{Chain, FoundWeight, Tail};

/// The V that was found: its tail plus its table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WeightRecord {
    tail: Tail,
    table: Option<TableRecord>,
    /// A rate that no V can beat, if one was proved.
    pub(crate) limit: Option<LimitRecord>,
}

/// A function that is linear in each state between its knots, and level beyond them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TableRecord {
    /// For each state, its knots as exact numbers with a space between them.
    knots: Vec<String>,
    /// The values likewise, with the last state moving fastest.
    values: String,
}

/// A proof that KG ≥ ρG.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitRecord {
    /// ρ.
    #[schemars(with = "String")]
    rate: Rational,
    /// G.
    table: TableRecord,
    cover: String,
}

impl TableRecord {
    fn new(grid: &Grid) -> Self {
        let text = |numbers: &[Rational]| itertools::join(numbers, " ");
        Self { knots: grid.knots().iter().map(|knots| text(knots)).collect(), values: text(grid.values()) }
    }

    fn grid(&self) -> Option<Arc<Grid>> {
        let numbers = |text: &String| text.split(' ').map(Rational::parse).collect::<Option<Vec<_>>>();
        Grid::new(self.knots.iter().map(numbers).collect::<Option<_>>()?, numbers(&self.values)?).map(Arc::new)
    }
}

impl WeightRecord {
    pub(crate) fn new(weight: &FoundWeight, limit: Option<LimitRecord>) -> Self {
        Self { tail: weight.tail.clone(), table: weight.table.as_deref().map(TableRecord::new), limit }
    }

    /// The weight, unless its table is malformed.
    pub(crate) fn weight(&self) -> Option<FoundWeight> {
        let table = self.table.as_ref().map_or(Some(None), |table| table.grid().map(Some))?;
        Some(FoundWeight { tail: self.tail.clone(), table })
    }
}

impl LimitRecord {
    pub(crate) fn new(rate: Rational, table: &Grid, cover: &Cover) -> Self {
        Self { rate, table: TableRecord::new(table), cover: cover.to_string() }
    }

    /// The limit, if the kernel accepts its proof. It has a meaning for a map that is defined and Lipschitz.
    pub(crate) fn replay(&self, chain: &Chain, precision: Option<u32>) -> Option<Rational> {
        let statement = chain.limit(&self.table.grid()?, &self.rate)?.base;
        prove(&statement, &chain.laws, &self.cover.parse().ok()?, precision).ok().map(|_| self.rate.clone())
    }
}
