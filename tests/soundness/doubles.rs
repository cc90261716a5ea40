//! Directed rounding of doubles against exact fractions, from the subnormals up to infinity.

use driftproof::arith::{Big, Interval, Rational, Real};
use proptest::prelude::*;
use proptest::sample::select;

use super::formula::{Exact, seeded};

fn doubles() -> impl Strategy<Value = f64> {
    let edges =
        select(vec![0.0, 5e-324, f64::MIN_POSITIVE, 1e-280, 1e-150, 1.0 / 3.0, 1.0, 3.0, 1e150, 1e300, f64::MAX]);
    let sizes = prop_oneof![edges, (0..f64::INFINITY.to_bits()).prop_map(f64::from_bits), 0.0..4.0];
    (sizes, any::<bool>()).prop_map(|(size, is_negative)| if is_negative { -size } else { size })
}

/// An interval, which may be unbounded, and two of its members that are its ends where it has them.
fn intervals() -> impl Strategy<Value = (Interval<f64>, [Exact; 2])> {
    (doubles(), doubles(), 0..8).prop_map(|(a, b, shape)| {
        let (lo, hi) = (a.min(b), a.max(b));
        let [least, most] = [lo, hi].map(|end| Exact::from_f64(end).unwrap());
        let far: Exact = Exact::from(1) << 3000;
        match shape {
            0 => (Interval::new(f64::NEG_INFINITY, hi), [-far, most]),
            1 => (Interval::new(lo, f64::INFINITY), [least, far]),
            2 => (Interval::point(lo), [least.clone(), least]),
            _ => (Interval::new(lo, hi), [least, most]),
        }
    })
}

/// Holds each value, and each finite end is within two steps of one, if the operands were bounded.
fn assert_fits(found: &Interval<f64>, values: impl Iterator<Item = Exact>, is_tight: bool) {
    let values: Vec<_> = values.collect();
    let (least, most) = (values.iter().min().unwrap(), values.iter().max().unwrap());
    assert!(found.lo() <= least && most <= found.hi(), "{found:?}");
    assert!(!is_tight || found.lo().next_up().next_up() >= *least && found.hi().next_down().next_down() <= *most);
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn sums_products_and_reciprocals_round_outward((left, xs) in intervals(), (right, ys) in intervals()) {
        let (pairs, is_tight) = (|| itertools::iproduct!(xs.clone(), ys.clone()), left.is_bounded() && right.is_bounded());
        assert_fits(&left.add(&right), pairs().map(|(x, y)| x + y), is_tight);
        assert_fits(&left.mul(&right), pairs().map(|(x, y)| x * y), is_tight);
        if xs.iter().all(|x| *x != 0) {
            let is_tight = left.is_bounded() && (left.is_positive() || left.is_negative());
            assert_fits(&left.recip(), xs.into_iter().map(Exact::recip), is_tight);
        }
    }

    #[test]
    fn fractions_round_outward(numerator: i64, denominator in 1..i64::MAX, shifts in (0..63u32, 0..62u32)) {
        let exact = Exact::from((numerator >> shifts.0, (denominator >> shifts.1).max(1)));
        assert_fits(&f64::enclose(&Rational::from(exact.clone())), [exact].into_iter(), true);
    }
}

#[test]
fn whole_numbers_round_outward_once_doubles_skip_some() {
    for (power, step, sign) in itertools::iproduct!(52..63, -1..=3, [1, -1]) {
        let whole: i64 = sign * ((1 << power) + step);
        assert_fits(&f64::enclose(&whole.into()), [Exact::from(whole)].into_iter(), true);
    }
}

#[test]
fn pi_lies_between_its_doubles() {
    let pi = rug::Float::with_val(200, rug::float::Constant::Pi);
    assert_fits(&f64::pi(), pi.to_rational().into_iter(), true);
}

#[test]
fn the_whole_line_is_unbounded_in_both_arithmetics() {
    assert!(!Interval::<f64>::entire().is_bounded() && !Interval::<Big>::entire().is_bounded());
}
