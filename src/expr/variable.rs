//! Variables, and sets of them.

/// A state, a parameter, a noise, a column of data, or a variable that the prover introduces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u16);

impl Var {
    /// Scripts number their variables below this.
    pub const SCRIPT_LIMIT: u16 = 1984;
    /// Runs along the first step.
    pub const PATH: Self = Self(Self::SCRIPT_LIMIT);

    /// Variables that stand in for a part of an expression while it is rewritten.
    pub fn placeholders() -> impl Iterator<Item = Self> {
        (Self::SCRIPT_LIMIT + 1..Self::SCRIPT_LIMIT + 32).map(Self)
    }

    /// Variables that stand for the phase of an oscillation.
    pub fn phases() -> impl Iterator<Item = Self> {
        (Self::SCRIPT_LIMIT + 32..Self::SCRIPT_LIMIT + 64).map(Self)
    }
}

/// A set of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vars(smallvec::SmallVec<[Var; 8]>);

impl Vars {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, var: Var) -> bool {
        self.0.binary_search(&var).is_ok()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.iter().any(|var| other.contains(var))
    }

    pub fn iter(&self) -> impl Iterator<Item = Var> + '_ {
        self.0.iter().copied()
    }
}

impl FromIterator<Var> for Vars {
    fn from_iter<I: IntoIterator<Item = Var>>(vars: I) -> Self {
        let mut sorted: smallvec::SmallVec<[Var; 8]> = vars.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        Self(sorted)
    }
}
