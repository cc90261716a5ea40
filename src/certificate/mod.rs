//! The file format of a proof, and its replay through the kernel. Trusted.

mod decode;
mod encode;
mod format;
mod replay;
mod weight;

pub use format::{Certificate, CertificateError, ClaimRecord, ObligationRecord, schema};
pub use replay::{Flaw, Replayed, distance_holds};
pub use weight::{LimitRecord, WeightRecord};
