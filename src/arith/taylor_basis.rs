//! The monomials of a Taylor model, and their multiplication table.

use std::sync::OnceLock;

/// The monomials of degree at most `order` in some variables. Those in the first d variables come first, so a model
/// that lacks the later variables is simply shorter.
pub struct Basis {
    pub order: usize,
    pub dimensions: usize,
    pub(super) monomials: Vec<Monomial>,
    /// For each d, how many monomials use only the first d variables.
    pub(super) lengths: Vec<usize>,
}

pub(super) struct Monomial {
    pub powers: Vec<u8>,
    pub degree: usize,
    /// Pairs (j, k), by rising j: this monomial times the j-th is the k-th.
    pub products: Vec<(u16, u16)>,
    /// The last variable that it has, and the monomial that is left without that variable.
    pub last: Option<(usize, usize)>,
}

impl Basis {
    pub const MAX_ORDER: usize = 16;
    const MAX_DIMENSIONS: usize = 64;
    const MAX_MONOMIALS: usize = 500;

    /// The shared basis of this shape, unless it is too large.
    pub fn get(dimensions: usize, order: usize) -> Option<&'static Self> {
        type Shelf = [OnceLock<Option<Basis>>; Basis::MAX_ORDER + 1];
        static SHARED: [Shelf; Basis::MAX_DIMENSIONS + 1] = [const { [const { OnceLock::new() }; _] }; _];
        SHARED.get(dimensions)?.get(order)?.get_or_init(|| Self::build(dimensions, order)).as_ref()
    }

    fn build(dimensions: usize, order: usize) -> Option<Self> {
        let degree = |powers: &[u8]| powers.iter().map(|&power| usize::from(power)).sum::<usize>();
        let mut all = vec![(vec![0; dimensions], None)];
        let mut lengths = vec![1];
        for variable in 0..dimensions {
            for (power, rest) in itertools::iproduct!(1..=order, 0..lengths[variable]) {
                let mut powers = all[rest].0.clone();
                powers[variable] = power as u8;
                if degree(&powers) <= order {
                    all.push((powers, Some((variable, rest))));
                }
            }
            lengths.push(Some(all.len()).filter(|length| *length <= Self::MAX_MONOMIALS)?);
        }
        let index: rustc_hash::FxHashMap<_, _> = all.iter().zip(0u16..).map(|((powers, _), k)| (powers, k)).collect();
        let monomials = all.iter().map(|(powers, last)| {
            let partners = all.iter().zip(0u16..).filter(|((other, _), _)| degree(powers) + degree(other) <= order);
            let product = |other: &[u8]| index[&powers.iter().zip(other).map(|(a, b)| a + b).collect::<Vec<u8>>()];
            let products = partners.map(|((other, _), j)| (j, product(other))).collect();
            Monomial { powers: powers.clone(), degree: degree(powers), products, last: *last }
        });
        Some(Self { order, dimensions, monomials: monomials.collect(), lengths })
    }

    /// How many monomials there are.
    pub fn size(&self) -> usize {
        self.monomials.len()
    }
}
