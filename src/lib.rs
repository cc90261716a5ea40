//! Proves contractive drift conditions for Markov chains, at every state, and turns them into explicit bounds on
//! the Wasserstein distance to equilibrium.
//!
//! ```
//! use driftproof::prover::{Options, Script, Verdict, check, verify};
//!
//! let script = Script::new(
//!     "state x in [0, inf)
//! noise z ~ normal(-1/2, 1)
//! f(x) = max(x + z, 0)
//! V(x) = (x + 4)^3
//! start x = 0
//! prove polynomial(b = 3)",
//! );
//! let (verification, certificate) = verify(&script, &Options::default())?;
//! let Verdict::Proved(proof) = &verification.outcomes[0].verdict else { panic!("not proved") };
//! let bound = proof.bound.as_ref().expect("a rate claim has a bound");
//! assert!(bound.at(1000).log10() < -4.0);
//! assert!(bound.fractions().contains(&("b", num_rational::BigRational::from_integer(3.into()))));
//!
//! // A referee needs the certificate alone.
//! let replayed = check(&certificate.expect("all claims are proved"), None)?;
//! assert!(matches!(replayed.outcomes[0].verdict, Verdict::Proved(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`prover`] is the entry point. The modules from [`arith`] to [`certificate`] are the trusted part, and are public
//! so that it can be tested and read on its own.

pub mod arith;
pub mod bound;
pub mod certificate;
pub mod expr;
pub mod input;
pub mod kernel;
pub mod law;
pub mod prover;
pub mod report;
pub mod script;
mod search;
pub mod theory;
