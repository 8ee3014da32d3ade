//! How much the reader takes on.

use std::fmt;

/// Bytes in one row.
pub const MAX_ROW_BYTES: usize = 1 << 20;
/// Decimal places of a column.
pub const MAX_SCALE: u32 = 64;
/// Distinct labels in a column whose labels are public.
pub const MAX_LABELS: usize = 65_536;
/// Bytes in a label.
pub const MAX_LABEL_BYTES: usize = 1024;

/// The limits that a caller sets. The reader stops as soon as it passes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of text, as UTF-8, or of another file, both as it is and unpacked.
    pub bytes: u64,
    /// Rows of data, skipped ones included.
    pub rows: usize,
    /// Lines, empty ones included.
    pub lines: usize,
    /// Columns chosen.
    pub columns: usize,
    /// Rows times columns chosen.
    pub values: usize,
}

impl Limits {
    /// 2 GiB, 10 million rows and 160 million values.
    pub const LARGE: Limits = Limits {
        bytes: 2 << 30,
        rows: 10_000_000,
        lines: 40_000_000,
        columns: 64,
        values: 160_000_000,
    };
}

impl Default for Limits {
    /// 256 MiB, a million rows and 2 million values.
    fn default() -> Limits {
        Limits {
            bytes: 256 << 20,
            rows: 1_000_000,
            lines: 4_000_000,
            columns: 64,
            values: 2_000_000,
        }
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::bytes`]
    Bytes,
    /// [`Limits::rows`]
    Rows,
    /// [`Limits::lines`]
    Lines,
    /// [`Limits::columns`]
    Columns,
    /// [`Limits::values`]
    Values,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Limit::Bytes => "bytes",
            Limit::Rows => "rows",
            Limit::Lines => "lines",
            Limit::Columns => "chosen columns",
            Limit::Values => "values, counting every chosen column",
        })
    }
}
