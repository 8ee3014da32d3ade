//! What the command refuses to work on. `docs/tables.md` lists the same numbers.

/// Bytes in a table or a weights file.
pub const TABLE_BYTES: u64 = 256 << 20;
/// Bytes in one row of a table.
pub const ROW_BYTES: usize = 1 << 20;
/// Rows of data in a table, skipped ones included.
pub const ROWS: usize = 1_000_000;
/// Lines in a table, empty ones included.
pub const LINES: usize = 4_000_000;
/// Columns signed together.
pub const COLUMNS: usize = 64;
/// Rows times columns in a signed dataset.
pub const VALUES: usize = 2_000_000;
/// Decimal places of a column.
pub const SCALE: u32 = 64;
/// Bytes in the name of a dataset or of a column.
pub const NAME_BYTES: usize = 256;

/// Bytes in an expression.
pub const EXPRESSION_BYTES: usize = 65_536;
/// Brackets, signs and sums inside one another.
pub const NESTING: usize = 64;
/// An exponent, and the degree of an expression.
pub const DEGREE: u32 = 64;
/// Bits in the numerator or denominator of a constant that an expression works out.
pub const CONSTANT_BITS: u64 = 2048;
/// Operations in a function, once its sums are written out row by row.
pub const OPERATIONS: u64 = 16_000_000;

/// Bytes in a key file.
pub const KEY_BYTES: u64 = hs_core::envelope::MAX_BODY_BYTES;
/// Bytes in a signed dataset.
pub const SIGNED_BYTES: u64 = hs_core::envelope::MAX_BODY_BYTES;
/// Bytes in a proof file.
pub const PROOF_BYTES: u64 = 32 << 20;
