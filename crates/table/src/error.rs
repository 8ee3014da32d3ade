//! Why an operation failed.

use std::ops::RangeInclusive;

use hs_core::{Fingerprint, Rejection};
use hs_reader::{Column, Table};
use hs_schemes::{Absent, FOR_TABLES};
use hs_text::{counted, quoted, quoted_list};

use crate::kind;

/// The outcome of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The failure of any operation. Messages quote files, so print them through [`hs_text::safe`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The proof is well formed, and does not show what was asked.
    #[error("the proof is not valid: {0}")]
    Invalid(Invalid),

    /// The scheme refused, or a file is damaged.
    #[error(transparent)]
    Scheme(#[from] hs_core::Error),

    /// A table cannot be read, or has no such column.
    #[error(transparent)]
    Table(#[from] hs_reader::Error),
    /// No one column is meant.
    #[error(transparent)]
    Column(#[from] hs_text::names::Error),

    /// No scheme or preset has this name.
    #[error("there is no scheme {}; this build has {}", quoted(name), known.join(", "))]
    UnknownScheme {
        /// The name asked for.
        name: String,
        /// Every `scheme/preset` in this build.
        known: Vec<String>,
    },

    /// The scheme needs a Cargo feature that is off.
    #[error("{} is not in this build, because it needs {}", .0.scheme, .0.needs)]
    AbsentScheme(Absent),

    /// The file is of another kind, such as a proof in place of a key.
    #[error("it is {}, and this needs {}", kind::describe(found), kind::describe(expected))]
    WrongKind {
        /// The kind in the file.
        found: String,
        /// The kind that was asked for.
        expected: &'static str,
    },

    /// The file is a key, a signed table or a proof that has been turned into text.
    #[error("it is one of hs's binary files, but {0}")]
    Mangled(Mangling),

    /// The signed table belongs to another key.
    #[error(transparent)]
    WrongKey(Mismatch),

    /// The text is no function.
    #[error("{0}")]
    Function(String),

    /// The text is no query that is served, or does not fit the table.
    #[error(transparent)]
    Query(#[from] hs_sql::Error),

    /// The table or the query needs a scheme that signs typed tables. The text says why.
    #[error("{0}; that needs a table signed under {first} or {second}", first = FOR_TABLES[0], second = FOR_TABLES[1])]
    NeedsTables(String),

    /// A declared [`Range`](crate::Range) is ill formed, or a cell is outside it.
    #[error("{0}")]
    Range(String),

    /// Over the ranges of a typed table's columns, a number in the proof could pass the modulus.
    #[error(
        "over the columns' ranges a sum spans {bits} bits, too wide for the scheme's \
         {modulus_bits}-bit modulus"
    )]
    TooWide {
        /// What the question needs.
        bits: u64,
        /// What the scheme has.
        modulus_bits: u64,
    },

    /// The function reads more or fewer columns than were chosen.
    #[error(
        "{} takes {}, and the dataset has {}",
        quoted(function), counted(*needed, "column"),
        if signed.is_empty() { "no numbers".into() } else { quoted_list(signed.iter().map(String::as_str)) }
    )]
    Columns {
        /// The function's name or text.
        function: String,
        /// How many columns it reads.
        needed: usize,
        /// The columns of numbers that were signed.
        signed: Vec<String>,
    },

    /// The function reads weights, and the question has none.
    #[error("{} needs weights", quoted(.0))]
    WeightsMissing(String),

    /// The question has weights, and its function reads none.
    #[error("{} takes no weights", quoted(.0))]
    WeightsUnused(String),

    /// There is not one weight for each signed row.
    #[error(
        "there {} {} for {}{}",
        if *weights == 1 { "is" } else { "are" },
        counted(*weights, "weight"),
        counted(*rows, "signed row"),
        if *skipped > 0 { "; rows skipped in signing take no weight" } else { "" }
    )]
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of signed rows.
        rows: usize,
        /// The rows left out of the signing for a missing cell.
        skipped: usize,
    },

    /// The function has no value on this table, such as the variance of one row.
    #[error("{0}")]
    Undefined(String),

    /// A table, a function or a file is past one of [`limits`](crate::limits).
    #[error("{0}")]
    Limit(String),

    /// A cell is outside the key's range.
    #[error(
        "line {line}, column {}: scaled by 10^{scale} the value is {value}, outside the key's \
         range of {min} to {max}",
        quoted(column)
    )]
    OutOfRange {
        /// The cell's line in the file.
        line: usize,
        /// The cell's column.
        column: String,
        /// That column's decimal places.
        scale: u32,
        /// The cell as an integer.
        value: i64,
        /// The least value that the key takes.
        min: i64,
        /// The greatest value that the key takes.
        max: i64,
    },
}

impl Error {
    pub(crate) fn out_of_range(
        table: &Table,
        column: &Column,
        row: usize,
        range: RangeInclusive<i64>,
    ) -> Error {
        let (line, value, (min, max)) = (table.lines[row], column.values[row], range.into_inner());
        Error::OutOfRange {
            line,
            column: column.name.clone(),
            scale: column.scale,
            value,
            min,
            max,
        }
    }
}

impl From<Invalid> for Error {
    fn from(reason: Invalid) -> Error {
        Error::Invalid(reason)
    }
}

impl From<hs_query::Error> for Error {
    fn from(error: hs_query::Error) -> Error {
        match error {
            hs_query::Error::NotAProgram(_) => Error::NeedsTables(error.to_string()),
            _ => Error::Limit(error.to_string()),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Scheme(error.into())
    }
}

/// Why a proof is not valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// It belongs to another key.
    #[error("{0}")]
    Key(Mismatch),

    /// It is about a dataset of another name.
    #[error("it is about the dataset {}, not {}", quoted(found), quoted(expected))]
    Dataset {
        /// The name in the proof.
        found: String,
        /// The name that the verifier gave.
        expected: String,
    },

    /// It is about a version with another number of rows.
    #[error("its row count is {found}, not {expected}")]
    Count {
        /// The count in the proof.
        found: usize,
        /// The count that the verifier pinned.
        expected: usize,
    },

    /// It is about another signing.
    #[error("it is about the version with fingerprint {found}, not {expected}")]
    Version {
        /// The proof's signing.
        found: Fingerprint,
        /// The signing that the verifier pinned.
        expected: Fingerprint,
    },

    /// It answers another question, or says so. The text names both.
    #[error("{0}")]
    OtherQuestion(String),

    /// It is about a table of another shape than the verifier prepared for.
    #[error("it is about {found}, and the verifier was prepared for {expected}")]
    Shape {
        /// The rows and columns in the proof.
        found: String,
        /// The rows and columns that were prepared for.
        expected: String,
    },

    /// The question does not fit the table that the proof describes, and nothing shows that the
    /// signer signed such a table.
    #[error(
        "nothing vouches for the table that it describes, which does not fit the question: {0}"
    )]
    Manifest(Box<Error>),

    /// It fails one of the scheme's checks.
    #[error("{0}")]
    Rejected(Rejection),
}

/// How a file differs from the key that it was used with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// They are of different schemes.
    #[error("wrong scheme: it was made with {}, but the key is {}", quoted(found), quoted(key))]
    Scheme {
        /// The file's scheme.
        found: String,
        /// The key's scheme.
        key: String,
    },
    /// They are of different key pairs.
    #[error("wrong key pair: it was made with {found:.16}, but the key is {key:.16}")]
    Pair {
        /// The file's key pair.
        found: Fingerprint,
        /// The key's pair.
        key: Fingerprint,
    },
}

/// What has happened to a binary file on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mangling {
    /// It is in base64, which can be undone.
    #[error("encoded in base64; decode it first")]
    Base64,
    /// It is in hexadecimal, which can be undone.
    #[error("written in hexadecimal; decode it first")]
    Hexadecimal,
    /// It was saved as UTF-16, as Windows PowerShell's `>` does.
    #[error("saved as UTF-16 text, as PowerShell's > does; copy the original as a binary file")]
    Utf16,
    /// It was saved as UTF-8, as an editor does.
    #[error("saved as UTF-8 text, as an editor does; copy the original as a binary file")]
    Utf8,
}
