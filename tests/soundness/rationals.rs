//! Fractions in machine words agree with GMP's, up to the edges of those words.

use driftproof::arith::Rational;
use proptest::prelude::*;

use super::formula::{Exact, seeded};

/// Powers of two and their neighbours, mostly around the size of a word.
fn edges() -> impl Strategy<Value = i128> {
    let powers = prop_oneof![0..=2u32, 30..=33u32, 60..=64u32, 0..=64u32];
    (powers, prop_oneof![Just(0), -3..=3i128]).prop_map(|(power, step)| (1 << power) + step)
}

fn fractions() -> impl Strategy<Value = Exact> {
    (edges(), any::<bool>(), edges())
        .prop_map(|(size, is_negative, below)| Exact::from((if is_negative { -size } else { size }, below.max(1))))
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// Equality compares what is stored, so this also shows that each result is in its one form.
    #[test]
    fn operations_are_exact(a in fractions(), b in fractions()) {
        let (left, right) = (Rational::from(a.clone()), Rational::from(b.clone()));
        prop_assert_eq!(&left + &right, Rational::from(a.clone() + &b));
        prop_assert_eq!(&left - &right, Rational::from(a.clone() - &b));
        prop_assert_eq!(&left * &right, Rational::from(a.clone() * &b));
        prop_assert_eq!(-&left, Rational::from(-a.clone()));
        prop_assert_eq!(left.floor(), Rational::from(a.clone().floor()));
        prop_assert_eq!(left.ceil(), Rational::from(a.clone().ceil()));
        prop_assert_eq!((left == right, left.cmp(&right)), (a == b, a.cmp(&b)));
        if b != 0 {
            prop_assert_eq!(&left / &right, Rational::from(a / b));
        }
    }

    #[test]
    fn doubles_are_read_exactly(size in edges(), shift in -110..=10, bits in any::<u64>()) {
        let near = size as f64 * 2f64.powi(shift);
        for value in [near, -near, near.next_up(), near.next_down(), f64::from_bits(bits), near / 0.0] {
            prop_assert_eq!(Rational::from_f64(value), Exact::from_f64(value).map(Rational::from));
        }
    }
}
