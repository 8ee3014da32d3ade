//! The most that a table or a query may ask for.

/// Rows in a table.
pub const ROWS: usize = 1 << 30;
/// Columns in a table.
pub const COLUMNS: usize = 4096;
/// Public labels in a column.
pub const LABELS: usize = 65_536;
/// Decimal places of a column of numbers.
pub const SCALE: u32 = 400;

/// Levels of expressions inside expressions.
pub const NESTING: usize = 128;
/// Signed tables in a query.
pub const TABLES: usize = 16;
/// The parts of all those tables together.
pub const TABLE_PARTS: usize = 10_000;
/// Statements in a query.
pub const STATEMENTS: usize = 32;
/// Tables, subqueries and groupings in one statement, each time that they are named.
pub const ITEMS: usize = 128;
/// Parts of a query's expressions, with aliases and functions written out.
pub const PARTS: usize = 300_000;
/// Products into which a term over a join is multiplied out.
pub const MONOMIALS: usize = 256;
/// Pairs of rows, where a join must have room for every pair.
pub const PAIRS: usize = 1 << 20;
/// The least room for the pairs of a join on equal columns.
pub const LEAST_PAIRS: usize = 1 << 16;
/// Aggregates in a query.
pub const AGGREGATES: usize = 256;
/// Its outputs, and again its keys to order by.
pub const OUTPUTS: usize = 512;
/// Keys of `GROUP BY` or `DISTINCT`.
pub const KEYS: usize = 64;
/// The degree of a query in the strands. A factor adds 1, and a column that is compared or ranked
/// adds 1 for each base-16 digit of its range.
pub const DEGREE: u32 = 128;
/// Gates and their operands, in the circuit of each frame.
pub const GATES: usize = 100_000;
/// Bits in any number that a query computes.
pub const BITS: u64 = 4096;
/// Groups in an answer.
pub const GROUPS: usize = 100_000;
/// Those times the outputs.
pub const CELLS: usize = 1_000_000;
/// Those groups times the gates in the circuit of one.
pub const GROUP_GATES: usize = 20_000_000;
/// Where groups stay hidden: the most that the schema allows, times those gates.
pub const HIDDEN_GROUP_GATES: usize = 2_000_000_000;
