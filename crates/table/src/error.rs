//! Why an operation failed.

use hs_core::{Fingerprint, Rejection};
use hs_text::{counted, quoted, quoted_list};
use jiff::Timestamp;

use crate::chain::Gap;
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

    /// No fingerprint was given for a bundle, so nothing has been checked.
    #[error(
        "the signer is not confirmed: the bundle says that {} was signed with {} {}, and \
         anyone can make a key",
        listed(datasets),
        if keys.len() > 1 { "the keys" } else { "the key" },
        Vec::from_iter(keys.iter().map(ToString::to_string)).join(", ")
    )]
    Unconfirmed {
        /// The fingerprints of the keys that it holds.
        keys: Vec<Fingerprint>,
        /// The datasets that it names.
        datasets: Vec<String>,
    },

    /// The scheme refused, or a file is damaged.
    #[error(transparent)]
    Scheme(#[from] hs_core::Error),

    /// A table cannot be read.
    #[cfg(feature = "full")]
    #[error(transparent)]
    Table(#[from] hs_reader::Error),

    /// A name or a number is not that of one signed column.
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
    #[cfg(feature = "full")]
    #[error("{} is not in this build, because it needs {}", .0.scheme, .0.needs)]
    AbsentScheme(hs_schemes::Absent),

    /// The file is of another kind, such as a proof in place of a key.
    #[error("it is {}, and this needs {}", kind::describe(found), kind::describe(expected))]
    WrongKind {
        /// The kind in the file.
        found: String,
        /// The kind that was asked for.
        expected: &'static str,
    },

    /// The signed table belongs to another key.
    #[error(transparent)]
    WrongKey(Mismatch),

    /// None of the evaluation keys is that of a signed table.
    #[error(
        "{} was signed with the key {key:.16}…, whose evaluation key is not given",
        quoted(dataset)
    )]
    NoKey {
        /// The table's dataset.
        dataset: String,
        /// Its key pair.
        key: Fingerprint,
    },

    /// The signed parts do not make a table.
    #[error(transparent)]
    Parts(#[from] Gap),

    /// A signed table is none of the sources.
    #[error("the sources have no dataset {} under the key {key:.16}…", quoted(dataset))]
    NoSource {
        /// The table's dataset.
        dataset: String,
        /// Its key pair.
        key: Fingerprint,
    },

    /// A sources file is ill formed.
    #[error("{0}")]
    Sources(String),

    /// The server's own proof fails, so it must go to nobody.
    #[error(
        "the proof fails its own check ({0}), so the evaluation key or the signed dataset has been \
         altered; get both from the signer again"
    )]
    Altered(Invalid),

    /// The key has signed other data under this name.
    #[error("this key has signed other data as {}, and a name stands for one table", quoted(.0))]
    NameTaken(String),

    /// The key has signed other rows at this place among the parts of a dataset.
    #[error("this key has signed other rows as part {index} of {}", quoted(dataset))]
    PlaceTaken {
        /// The dataset's name.
        dataset: String,
        /// How many parts come before that place.
        index: usize,
    },

    /// Parts were signed again on other machines, with a time after that of the parts that follow them.
    #[error("this key has since signed later parts of {}, which a new signing of these would hide", quoted(.0))]
    Followed(String),

    /// New rows cannot follow the part that is given.
    #[cfg(feature = "full")]
    #[error("these rows cannot follow that part: {0}")]
    CannotFollow(#[from] crate::CannotFollow),

    /// A shared schema is ill formed.
    #[error("the schema cannot be used: {0}")]
    Schema(String),

    /// A cell does not fit the schema that its table is signed by.
    #[cfg(feature = "full")]
    #[error("line {line}, column {}: {cell} {why}", quoted(column))]
    Misfit {
        /// The cell's line in the file.
        line: usize,
        /// The cell's column.
        column: String,
        /// The cell, as it was read.
        cell: String,
        /// What is wrong with it.
        why: crate::Misfit,
    },

    /// The record of the names that a key has signed cannot be read or written.
    #[error("cannot keep the record of signed names in {}: {cause}", folder.display())]
    Record {
        /// Where the record is kept.
        folder: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },

    /// A prepared verifier names its columns, and these two have one name.
    #[error("the table has two columns named {}, which a prepared verifier cannot tell apart", quoted(.0))]
    SameName(String),

    /// Two of the given datasets have one name, or names that differ only in case or spacing.
    #[error("{}", same_dataset(.0))]
    SameDataset([String; 2]),

    /// A function names no table, so among several a server could choose.
    #[error("a function reads one table, and several are given")]
    FunctionOfSeveral,

    /// A prepared verifier holds the shape of one table.
    #[error("a prepared verifier serves one table, and several are given")]
    PreparedForSeveral,

    /// The text is no function.
    #[error("{0}")]
    Function(String),

    /// The text is no query that is served, or does not fit the table.
    #[error(transparent)]
    Query(#[from] hs_sql::Error),

    /// A table, or the query that a function becomes, is refused.
    #[error(transparent)]
    Plan(hs_query::Error),

    /// The table or the query needs a scheme that signs typed tables. The text says why.
    #[error("{0}; that needs a table signed under sumcheck or plain")]
    NeedsTables(String),

    /// A declared range is ill formed, or a cell is outside it.
    #[error("{0}")]
    Range(String),

    /// A column that is declared unique has a NULL, or one value twice.
    #[error("column {} is not unique: {why}", quoted(column))]
    NotUnique {
        /// The column's name.
        column: String,
        /// What is wrong, with the lines of the file.
        why: String,
    },

    /// Over the ranges of a typed table's columns, a number in the proof could pass the modulus.
    #[error(
        "over the columns' ranges the proof of a sum needs {bits} bits, too wide for the scheme's \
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
        if signed.is_empty() { "no numbers".into() } else { listed(signed) }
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

fn same_dataset([first, second]: &[String; 2]) -> String {
    if first == second {
        format!("the dataset {} is given twice", quoted(first))
    } else {
        format!("a query cannot tell the datasets {} and {} apart", quoted(first), quoted(second))
    }
}

fn listed(names: &[String]) -> String {
    quoted_list(names.iter().map(String::as_str))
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
            _ => Error::Plan(error),
        }
    }
}

impl From<hs_query::crew::Lost> for Error {
    fn from(lost: hs_query::crew::Lost) -> Error {
        Error::Scheme(lost.into())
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

    /// It has a key that the verifier does not trust.
    #[error("it is under the key {found:.16}…, which is not that of a signer whom you named")]
    Signer {
        /// That key's fingerprint.
        found: Fingerprint,
    },

    /// Its bundle has no rows of a signer whom the verifier named.
    #[error("it leaves out the signer with the key {0:.16}…")]
    SignerLeftOut(Fingerprint),

    /// One of the verifier's datasets is under another signer's key.
    #[error(
        "its dataset {} is under the key {found:.16}…, which is another signer's",
        quoted(dataset)
    )]
    OtherSigner {
        /// Its name.
        dataset: String,
        /// The key in the proof.
        found: Fingerprint,
    },

    /// One of the verifier's datasets has its rows in another table.
    #[error(
        "it reads {} as the table {}, not {}",
        quoted(dataset),
        quoted(found),
        quoted(expected)
    )]
    OtherTable {
        /// Its name.
        dataset: String,
        /// The table in the proof.
        found: String,
        /// The table that the verifier gave.
        expected: String,
    },

    /// Its parts do not make the verifier's table.
    #[error("{0}")]
    Parts(Gap),

    /// Its last part is older than the verifier allows.
    #[error(
        "{}, and it may not be from before {not_before}",
        signed_at.map_or("it does not say when it was signed".into(), |time| format!("it is as of {time}"))
    )]
    Stale {
        /// When that part was signed, if it says.
        signed_at: Option<Timestamp>,
        /// The earliest time that the verifier allows.
        not_before: Timestamp,
    },

    /// It is about a dataset of another name.
    #[error("it is about the dataset {}, not {}", quoted(found), quoted(expected))]
    Dataset {
        /// The name in the proof.
        found: String,
        /// The name that the verifier gave.
        expected: String,
    },

    /// One of several tables is none of the verifier's datasets.
    #[error(
        "it reads the dataset {}, and the verifier named only {}",
        quoted(found),
        listed(expected)
    )]
    Unexpected {
        /// The name in the proof.
        found: String,
        /// The names that the verifier gave.
        expected: Vec<String>,
    },

    /// It has two tables of this name.
    #[error("it holds the dataset {} twice", quoted(.0))]
    Repeated(String),

    /// The query reads this dataset, and the proof is not about it.
    #[error("the query reads the dataset {}, and the proof does not", quoted(.0))]
    Lacks(String),

    /// It has a table that the query does not read, or has them in another order.
    #[error("it is about {}, and the query reads {}", listed(found), listed(read))]
    Tables {
        /// The datasets in the proof.
        found: Vec<String>,
        /// Those that the query reads, in its order.
        read: Vec<String>,
    },

    /// One of several datasets fails a pin.
    #[error("as to {}, {reason}", quoted(dataset))]
    In {
        /// Its name.
        dataset: String,
        /// [`Count`](Self::Count), [`Version`](Self::Version) or [`Stale`](Self::Stale).
        reason: Box<Invalid>,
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

    /// It is about a later signing of a name, which only its fingerprint can ask for.
    #[error("it is about a later signing of {}, which the name alone does not stand for", quoted(.0))]
    SignedAgain(String),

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
