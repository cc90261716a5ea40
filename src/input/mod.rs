//! Files: finding and reading scripts and certificates, and reading data as spreadsheets save it.

mod cell;
mod columns;
mod files;

pub use columns::{parse_columns, read_columns};
pub use files::{find_scripts, read_certificate, read_script};
