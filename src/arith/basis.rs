//! The monomials of a Taylor model, and the tables for multiplying and halving polynomials in them.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use smallvec::SmallVec;

/// The monomials of degree at most `order` in some variables, by rising degree, so that a polynomial of lower degree
/// is simply shorter. Variable v is monomial v + 1. Those in the first few variables keep the order of their own basis.
pub struct Basis {
    pub order: usize,
    pub dimensions: usize,
    pub(super) monomials: Vec<Monomial>,
    /// For each monomial, its least value: 0 if all its powers are even, and else −1. That of the constant is not used.
    pub(super) least_values: Vec<f64>,
    /// For each degree, the place of its first monomial. Past the order, that is the size of the basis.
    starts: [usize; Self::MAX_ORDER + 3],
    /// For each variable, what that times each monomial below the order is.
    raised: Vec<Vec<u16>>,
    halvings: Vec<OnceLock<Vec<Share>>>,
    averagings: Vec<OnceLock<Vec<(usize, usize, f64)>>>,
}

#[derive(Clone)]
pub(super) struct Monomial {
    pub powers: SmallVec<[u8; 8]>,
    pub degree: usize,
    /// It is the monomial `parent` times the variable `last`, and has no later variable.
    pub parent: usize,
    pub last: usize,
    /// Its coefficient in the sum of all the variables, raised to its degree.
    pub multinomial: f64,

    /// What this times each monomial is, as far as the order allows.
    pub products: Vec<u16>,
}

/// Putting (t ± 1)/2 for t turns monomial `from` into a sum that has `weight` times monomial `to`, times ±1 if
/// `is_odd`.
pub(super) struct Share {
    pub from: u16,
    pub to: u16,
    pub is_odd: bool,
    pub weight: f64,
}

impl Basis {
    pub const MAX_ORDER: usize = 16;
    const MAX_DIMENSIONS: usize = 64;
    const MAX_MONOMIALS: usize = 500;

    /// The shared basis of this shape, unless it is too large.
    pub fn get(dimensions: usize, order: usize) -> Option<&'static Self> {
        type Shelf = [OnceLock<Option<Box<Basis>>>; Basis::MAX_ORDER + 1];
        static SHARED: [Shelf; Basis::MAX_DIMENSIONS + 1] = [const { [const { OnceLock::new() }; _] }; _];
        SHARED.get(dimensions)?.get(order)?.get_or_init(|| Self::build(dimensions, order).map(Box::new)).as_deref()
    }

    fn build(dimensions: usize, order: usize) -> Option<Self> {
        let powers = smallvec::smallvec![0; dimensions];
        let one = Monomial { powers, degree: 0, parent: 0, last: 0, multinomial: 1.0, products: vec![] };
        let (mut all, mut raised) = (vec![one], vec![Vec::new(); dimensions]);
        for place in 0.. {
            let Some(own) = all.get(place).filter(|own| own.degree < order).cloned() else { break };
            for variable in 0..dimensions {
                let product = if variable < own.last {
                    raised[own.last][usize::from(raised[variable][own.parent])]
                } else {
                    all.push(own.times(place, variable));
                    (all.len() <= Self::MAX_MONOMIALS).then_some(all.len() as u16 - 1)?
                };
                raised[variable].push(product);
            }
        }
        let starts = std::array::from_fn(|degree| all.partition_point(|own| own.degree < degree));
        all[0].products = (0..all.len() as u16).collect();
        for place in 1..all.len() {
            let own = &all[place];
            let of_parent = &all[own.parent].products[..starts[order + 1 - own.degree]];
            all[place].products = of_parent.iter().map(|product| raised[own.last][usize::from(*product)]).collect();
        }
        let halvings = (0..dimensions).map(|_| OnceLock::new()).collect();
        let averagings = vec![OnceLock::new(); dimensions];
        let least = |own: &Monomial| if own.powers.iter().all(|power| power % 2 == 0) { 0.0 } else { -1.0 };
        Some(Self {
            order,
            dimensions,
            least_values: all.iter().map(least).collect(),
            monomials: all,
            starts,
            raised,
            halvings,
            averagings,
        })
    }

    /// How many monomials there are.
    pub fn size(&self) -> usize {
        self.monomials.len()
    }

    /// How many monomials have at most this degree.
    #[inline]
    pub(super) fn up_to(&self, degree: usize) -> usize {
        self.starts[degree.min(self.order) + 1]
    }

    /// The places of the monomials of one degree, which is at most one above the order.
    #[inline]
    pub(super) fn of_degree(&self, degree: usize) -> Range<usize> {
        self.starts[degree]..self.starts[degree + 1]
    }

    /// The place of the product of two variables, for an order of at least 2.
    #[inline]
    pub(super) fn quadratic(&self, first: usize, second: usize) -> usize {
        self.raised[first][second + 1].into()
    }

    /// A monomial, followed by its products with the rising powers of a variable.
    pub(super) fn strand(&self, first: u16, variable: usize) -> impl Iterator<Item = u16> {
        std::iter::successors(Some(first), move |place| self.raised[variable].get(usize::from(*place)).copied())
    }

    /// The strand of each monomial that lacks the variable.
    fn strands(&self, variable: usize) -> impl Iterator<Item = SmallVec<[u16; 20]>> {
        let firsts = (0..).zip(&self.monomials).filter(move |(_, monomial)| monomial.powers[variable] == 0);
        firsts.map(move |(place, _)| self.strand(place, variable).collect())
    }

    /// The binomial theorem for one variable, by rising `from`. Every weight is exact.
    pub(super) fn halving(&self, variable: usize) -> &[Share] {
        self.halvings[variable].get_or_init(|| {
            let mut shares = Vec::new();
            for strand in self.strands(variable) {
                for (k, &from) in strand.iter().enumerate() {
                    let mut weight = 1.0 / f64::from(1 << k);
                    for (j, &to) in strand[..=k].iter().enumerate() {
                        shares.push(Share { from, to, is_odd: (k - j) % 2 == 1, weight });
                        weight = weight * (k - j) as f64 / (j + 1) as f64;
                    }
                }
            }
            shares.sort_by_key(|share| share.from);
            shares
        })
    }

    /// In rising order, each monomial with an even power k of a variable, what is left without that power, and k + 1.
    pub(super) fn averaging(&self, variable: usize) -> &[(usize, usize, f64)] {
        self.averagings[variable].get_or_init(|| {
            let even = |strand: SmallVec<[u16; 20]>| {
                (0..strand.len()).step_by(2).map(move |k| (strand[k].into(), strand[0].into(), k as f64 + 1.0))
            };
            self.strands(variable).flat_map(even).sorted_by_key(|(from, ..)| *from).collect()
        })
    }
}

impl Monomial {
    fn times(&self, place: usize, variable: usize) -> Self {
        let (mut powers, degree) = (self.powers.clone(), self.degree + 1);
        powers[variable] += 1;
        let multinomial = self.multinomial * degree as f64 / f64::from(powers[variable]);

        Self { powers, degree, parent: place, last: variable, multinomial, products: Vec::new() }
    }
}
