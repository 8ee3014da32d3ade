//! What the library refuses to work on. `docs/tables.md` lists the same numbers.

/// Rows of a table that is signed value by value, skipped ones included.
pub const ROWS: usize = 1_000_000;
/// Rows times columns in such a table.
pub const VALUES: usize = 2_000_000;
/// Rows of a typed table, or of each of its parts, skipped ones included.
pub const TYPED_ROWS: usize = 10_000_000;
/// Rows times columns in a typed table.
pub const TYPED_VALUES: usize = 160_000_000;
/// Tables that one question reads.
pub const SOURCES: usize = hs_query::limits::TABLES;
/// The datasets that make those tables.
pub const DATASETS: usize = 256;
/// Bytes in the manifests of the parts that follow another, all together.
pub const MANIFEST_BYTES: u64 = 64 << 20;
/// The parts of all those tables together.
pub const PARTS: usize = hs_query::limits::TABLE_PARTS;
/// Columns signed together.
pub const COLUMNS: usize = 64;
/// Decimal places of a column.
pub const SCALE: u32 = hs_query::limits::SCALE;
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
/// The sums in a proof about a table that is signed value by value.
pub const SUMS: usize = 64;

/// Bytes in such a proof.
pub const PROOF_BYTES: u64 = 32 << 20;
/// Bytes in any other file.
pub const FILE_BYTES: u64 = hs_core::envelope::MAX_BODY_BYTES;
