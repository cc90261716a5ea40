//! How large a script may be. Past these limits it is refused.

/// The bytes of a script.
pub const SCRIPT_BYTES: usize = 4 << 20;
/// The bytes of one statement. The parser cannot be interrupted within one.
pub const STATEMENT_BYTES: usize = 2 << 20;
/// The bits of all the numbers written in a script.
pub const LITERAL_BITS: u64 = 1 << 26;
/// Brackets and `if`s inside one another.
pub const NESTING: usize = 200;
/// The powers in a tower such as `a^b^c`.
pub const TOWER: usize = 8;
/// The depth of a formula, once its functions are written out.
pub const DEPTH: u32 = 400;
/// Operations and calls inside one another, while functions are written out.
pub const RECURSION: usize = 4000;
/// The steps that writing out all the functions may take.
pub const WORK: u64 = 20_000_000;
/// The bits of the exact numbers in one operation.
pub const BITS: u64 = 1 << 21;
/// The size of a constant exponent.
pub const EXPONENT: i64 = 1_000_000;
/// The `prove` statements.
pub const CLAIMS: usize = 1000;
/// The atoms of a `discrete` law.
pub const ATOMS: usize = 10_000;
