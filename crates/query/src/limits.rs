//! The most that a table or a query may ask for.

/// Rows in a table.
pub const ROWS: usize = 1 << 30;
/// Columns in a table.
pub const COLUMNS: usize = 4096;
/// Labels in a category.
pub const LABELS: usize = 65_536;
/// Decimal places of a column of numbers.
pub const SCALE: u32 = 400;

/// Levels of expressions inside expressions.
pub const NESTING: usize = 64;
/// Aggregates and claims in a query, counted together.
pub const AGGREGATES: usize = 256;
/// Columns in `GROUP BY`.
pub const KEYS: usize = 16;
/// The degree of a query in the strands. A factor adds 1, and a column that is compared or grouped
/// adds 1 for each base-16 digit of its range.
pub const DEGREE: u32 = 128;
/// Gates and their operands, in the circuit of one row and again in that of one group.
pub const GATES: usize = 100_000;
/// Bits in any number that a query computes.
pub const BITS: u64 = 4096;
/// Groups in an answer.
pub const GROUPS: usize = 100_000;
/// Groups times order statistics in an answer. A median counts twice.
pub const RANKS: usize = 4096;
/// Groups times the gates in the circuit of one.
pub const GROUP_GATES: usize = 20_000_000;
