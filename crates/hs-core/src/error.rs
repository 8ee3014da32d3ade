//! Why an operation failed.

use crate::{Fingerprint, Limit};

/// The failure of any operation. Text that came from a file is escaped in the message.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The proof or the signed dataset is not valid.
    #[error("not valid: {0}")]
    Rejected(#[from] Rejection),

    /// The data or the program needs more than the key allows.
    #[error("the key's limit on {limit} is {allowed}, but this needs {needed}")]
    OverLimit {
        /// The limit to raise at key generation.
        limit: Limit,
        /// What the data or the program needs.
        needed: u64,
        /// What the key allows.
        allowed: u64,
    },

    /// No key exists for these limits.
    #[error("no key fits this limit on {limit}: {reason}")]
    Unattainable {
        /// The limit to change.
        limit: Limit,
        /// What stands in the way.
        reason: String,
    },

    /// The key for these limits is too large to build.
    #[error(
        "the keys would take {}, and at most {} are built; lower the limit on {limit}",
        size(*bytes), size(u128::from(*allowed))
    )]
    KeyTooLarge {
        /// The size that the keys would have, or `u128::MAX` if larger still.
        bytes: u128,
        /// The largest size that is built.
        allowed: u64,
        /// The limit that drives the size.
        limit: Limit,
    },

    /// The parameters are insecure, and [`Limits::allow_insecure`](crate::Limits::allow_insecure)
    /// was not called.
    #[error("these parameters are insecure and need an explicit opt-in: {0}")]
    Insecure(String),

    /// A value is outside the key's range.
    #[error("value {value} at slot {slot} is outside the key's range {min}..={max}")]
    ValueOutOfRange {
        /// The value's position, from 0.
        slot: usize,
        /// The value.
        value: i64,
        /// The least value that the key takes.
        min: i64,
        /// The greatest value that the key takes.
        max: i64,
    },

    /// There is nothing to sign.
    #[error("the dataset is empty")]
    EmptyDataset,

    /// The program reads past the end of the dataset.
    #[error("the program reads {needed} values, but the dataset has {length}")]
    DatasetTooShort {
        /// One more than the last slot that the program reads.
        needed: usize,
        /// The dataset's length.
        length: usize,
    },

    /// The program is not well formed, or is too large.
    #[error("invalid program: {0}")]
    InvalidProgram(String),

    /// No output depends on the data, so a proof would not show that any data was signed.
    #[error("every output of the program is constant")]
    ConstantProgram,

    /// Two possible results would be equal modulo the scheme's modulus.
    #[error(
        "over the key's value range a result spans {bits} bits, too wide for the scheme's \
         {modulus_bits}-bit modulus; lower the value range, the degree or the coefficients"
    )]
    ResultTooWide {
        /// The bit length of `hi − lo`.
        bits: u64,
        /// The bit length of the modulus.
        modulus_bits: u64,
    },

    /// The scheme cannot do this with any key.
    #[error("{scheme} cannot do this: {reason}")]
    Unsupported {
        /// The scheme's name.
        scheme: &'static str,
        /// What it lacks.
        reason: String,
    },

    /// The object belongs to another scheme.
    #[error("this belongs to the scheme {found:?}, not to {expected:?}")]
    WrongScheme {
        /// The scheme that was asked for.
        expected: String,
        /// The scheme in the envelope.
        found: String,
    },

    /// The object is of another kind, such as a proof in place of a key.
    #[error("expected the kind {expected:?}, found {found:?}")]
    WrongKind {
        /// The kind that was asked for.
        expected: String,
        /// The kind in the envelope.
        found: String,
    },

    /// The object was made under another key.
    #[error("this was made under the key {found}, not under {expected}")]
    WrongKey {
        /// The fingerprint of the key in use.
        expected: Fingerprint,
        /// The fingerprint that the object carries.
        found: Fingerprint,
    },

    /// The file comes from a later release.
    #[error(
        "this has format version {found} and was written by a newer release; \
         this one reads up to version {supported}"
    )]
    NewerFormat {
        /// The version in the envelope.
        found: u64,
        /// The newest version that this release reads.
        supported: u64,
    },

    /// The bytes are damaged, or the object contradicts itself.
    #[error("damaged data: {0}")]
    Malformed(String),

    /// The reader or the writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// The variable `HS_CPU` names no [level](crate::cpu::Level).
    #[error("HS_CPU is {found:?}, but must be one of {}, or unset", known.join(", "))]
    UnknownCpu {
        /// What it holds.
        found: String,
        /// The names that there are.
        known: Vec<String>,
    },

    /// No scheme has this name.
    #[error("there is no scheme {found:?}; the schemes are {}", known.join(", "))]
    UnknownScheme {
        /// The name that was asked for.
        found: String,
        /// The names that there are.
        known: Vec<String>,
    },

    /// The scheme has no preset of this name.
    #[error("{scheme} has no preset {found:?}; its presets are {}", known.join(", "))]
    UnknownPreset {
        /// The scheme's name.
        scheme: String,
        /// The name that was asked for.
        found: String,
        /// The names that there are.
        known: Vec<String>,
    },
}

/// The check that a proof or a signed dataset failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The result has more or fewer numbers than the program has outputs.
    #[error("the result does not have one number per output")]
    ResultCount,
    /// No data within the key's range gives this result.
    #[error("no data in the key's range gives this result")]
    ResultOutOfRange,
    /// The signed dataset has another name or length.
    #[error("the dataset has another name or length")]
    Dataset,
    /// The signer did not certify this dataset.
    #[error("the signer did not certify this dataset")]
    Certificate,
    /// The proof has more or fewer parts than the program calls for.
    #[error("the proof does not have the shape that the program calls for")]
    Shape,
    /// A part of the proof is not in its group or ring.
    #[error("an element is not in its group or ring")]
    Element,
    /// A lattice proof is too long.
    #[error("the norm is over its bound")]
    Norm,
    /// A verification equation does not hold.
    #[error("the verification equation does not hold for this dataset, program and result")]
    Equation,
}

impl Rejection {
    /// Rejects for this reason unless the check `holds`.
    pub fn unless(self, holds: bool) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.into()) }
    }
}

/// A size that may be astronomical.
fn size(bytes: u128) -> String {
    const MOST_SHOWN: u64 = 1_000_000_000_000_000;
    match u64::try_from(bytes) {
        Ok(bytes @ ..=MOST_SHOWN) => hs_text::units::bytes(bytes),
        _ => format!("over {}", hs_text::units::bytes(MOST_SHOWN)),
    }
}
