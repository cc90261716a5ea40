pub mod arith;
pub mod bound;
pub mod expr;
pub mod law;
pub mod prover;
pub mod script;
