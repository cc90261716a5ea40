//! Exact numbers and enclosures. Trusted.
//!
//! Every enclosure contains the true value at each point where the operation is defined, and is never empty: an
//! operation that is defined nowhere gives the whole line. No enclosure is evidence that something is defined.
//! That is an obligation of its own, taken from the script as written.

mod ball;
mod basis;
mod big;
mod directed;
mod double;
mod enclosed;
mod function;
mod growth;
mod interval;
mod jet;
pub mod meter;
mod polynomial;
mod range;
mod rational;
mod real;
mod scale;
mod taylor;
mod taylor_bounds;
mod term;

pub use basis::Basis;
pub use big::{Big, mpfr_work, with_precision};
pub use enclosed::Enclosed;
pub use function::Function;
pub use growth::Growth;
pub use interval::Interval;
pub use range::{End, Range, Signs};
pub use rational::Rational;
pub(crate) use rational::operator;
pub use real::Real;
pub use scale::Frontier;
pub use taylor::Taylor;

/// Checks both arithmetics against known digits of e, log 2 and Φ(1), as MPFR is built without its own tests.
pub fn known_answers_hold() -> bool {
    fn holds<R: Real>() -> bool {
        let known = [
            (Function::Exp, 1, 2_718_281_828_459i64),
            (Function::Log, 2, 693_147_180_559),
            (Function::Phi, 1, 841_344_746_068),
        ];
        known.into_iter().all(|(function, at, digits)| {
            let value = function.enclose(&Interval::<R>::whole_number(at)).mul(&Interval::whole_number(10i64.pow(12)));
            *value.lo() > R::exact(digits as f64) && *value.hi() < R::exact(digits as f64 + 1.0)
        })
    }
    holds::<f64>() && holds::<Big>()
}
