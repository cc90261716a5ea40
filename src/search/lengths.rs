//! With many noises, the length of the first step is bounded by a polynomial in its square. This picks where the two
//! touch: at the nodes of Gauss quadrature, which makes the bound least.

use super::explore::centre_of;
use super::{measure_at, shortest_between};
use crate::arith::Rational;
use crate::expr::Expr;
use crate::theory::{Chain, step_moments};

/// Up to `count` lengths, or fewer if the moments for them are not there.
pub fn touching_lengths(chain: &Chain, v: &Expr, count: usize) -> Vec<Rational> {
    let moments = step_moments(chain, v, 2 * count).into_iter().map_while(|statement| {
        let task = statement.task(&chain.laws);
        let is_cheap = task.goal.tape(crate::kernel::Form::Solved).nesting() <= 2;
        let range = is_cheap.then(|| measure_at(&task, &centre_of(&statement.cell), 1e-6))?;
        range.upper().filter(|_| range.is_bounded()).map(Rational::to_f64)
    });
    let moments: Vec<_> = moments.collect();
    let inner = |p: &[f64], q: &[f64], shift: usize| {
        itertools::iproduct!(p.iter().enumerate(), q.iter().enumerate())
            .map(|((i, a), (j, b))| a * b * moments[i + j + shift])
            .sum::<f64>()
    };
    // Each orthogonal polynomial is s times the last, less its projections. Its roots separate those of the next.
    let (mut polynomials, mut roots) = (vec![vec![1.0]], Vec::new());
    for degree in 1..=moments.len() / 2 {
        let last = &polynomials[degree - 1];
        let mut next = [&[0.0], last.as_slice()].concat();
        for earlier in &polynomials {
            let share = inner(last, earlier, 1) / inner(earlier, earlier, 0);
            next.iter_mut().zip(earlier).for_each(|(own, theirs)| *own -= share * theirs);
        }
        let value = |s: f64| next.iter().rev().fold(0.0, |sum, term| sum * s + term);
        let fences = [&[0.0], roots.as_slice(), &[-2.0 * next[degree - 1]]].concat();
        let bisect = |pair: &[f64]| {
            (0..60)
                .fold((pair[0], pair[1]), |(lo, hi), _| {
                    if (value(lo.midpoint(hi)) > 0.0) == (value(lo) > 0.0) {
                        (lo.midpoint(hi), hi)
                    } else {
                        (lo, lo.midpoint(hi))
                    }
                })
                .0
        };
        let found: Vec<_> = fences.windows(2).map(bisect).collect();
        if !found.iter().all(|root| root.is_normal() && *root > 0.0) || !found.is_sorted_by(|a, b| a * 1.1 < *b) {
            break;
        }
        roots = found;
        polynomials.push(next);
    }
    let near =
        |length: f64| Some(shortest_between(&Rational::from_f64(length * 0.99)?, &Rational::from_f64(length * 1.01)?));
    roots.into_iter().filter_map(|square| near(square.sqrt())).collect()
}
