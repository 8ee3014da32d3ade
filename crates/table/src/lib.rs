//! What the `hs` command does, as a library: sign a table, prove a statistic or a query, and check
//! the proof. The scheme is taken at run time from the key, and the files are those of `hs`.
//!
//! ```
//! use hs_table::reader::{self, Request};
//! use hs_table::{Expected, Keys, Limits, Question};
//!
//! // The signer.
//! let table = reader::read("grade\n70\n80.5\n".as_bytes(), &Request::default())?;
//! let keys = Keys::generate(&"sumcheck".parse()?, &Limits::new(2, 0..=1000))?;
//! let signed = keys.signing.sign("grades", &table)?;
//!
//! // The server.
//! let question = Question::function("mean")?;
//! let (proof, _) = keys.evaluation.eval(&signed, &question)?;
//!
//! // The verifier, who states the dataset and the question.
//! let answer = keys.verifying.verify(&proof, &Expected::dataset("grades"), &question)?;
//! assert_eq!(answer.to_string(), "mean(grade) = 75.25");
//! # Ok::<(), hs_table::Error>(())
//! ```
//!
//! A query may join several tables of one key: see [`EvaluationKey::eval_tables`] and
//! [`Expected::and`]. For tables in parts and several signers, see [`Server`], [`Sources`] and
//! [`Expected::verify`]. A [`Bundle`] is one file with a proof, its question and its keys.
//!
//! # A verifier alone
//!
//! Without the default feature `full`, this crate holds [`VerifyingKey::verify`] for `sumcheck` and
//! nothing else: no signer, prover, reader of tables or other scheme. An [`Answer`] is `Serialize`.
#![forbid(unsafe_code)]

mod answer;
mod backend;
mod bundle;
mod chain;
mod error;
mod expected;
mod function;
pub mod kind;
pub mod limits;
mod list;
mod manifest;
mod place;
mod plan;
mod proof;
mod question;
mod source;
mod stored;
mod v1;
mod verifier;
mod wording;

#[cfg(feature = "full")]
mod any_file;
#[cfg(feature = "full")]
pub mod disk;
#[cfg(feature = "full")]
mod explain;
#[cfg(any(all(test, feature = "full"), feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "full")]
mod key_size;
#[cfg(feature = "full")]
mod notes;
#[cfg(feature = "full")]
mod prepared;
#[cfg(feature = "full")]
mod preset;
#[cfg(feature = "full")]
mod server;
#[cfg(feature = "full")]
mod signer;
#[cfg(feature = "full")]
mod sources;
#[cfg(feature = "full")]
mod tables;

pub use hs_core::{Fingerprint, KeyInfo, Limits, rng};
#[cfg(feature = "full")]
pub use hs_query::crew;
pub use hs_query::{Kind, Number, Schema};
#[cfg(feature = "full")]
pub use hs_reader as reader;
pub use hs_sql::Cell;
#[cfg(feature = "full")]
pub use hs_sumcheck::Cost;
pub use jiff::Timestamp;
pub use num_rational::BigRational;

pub use self::answer::{Answer, Figure, Report, Rows, Section};
pub use self::bundle::Bundle;
pub use self::chain::{Dataset, Gap};
pub use self::error::{Error, Invalid, Mismatch, Result};
pub use self::expected::{Expected, Wanted, parse_time};
pub use self::function::{Call, Function, WeightsSummary};
pub use self::manifest::{Edits, Heading, Manifest, NameUse};
pub use self::place::{Batch, Place};
pub use self::proof::Proof;
pub use self::question::Question;
pub use self::source::Source;
pub use self::verifier::VerifyingKey;
pub use self::wording::Wording;
#[cfg(feature = "full")]
pub use self::{
    any_file::AnyFile,
    explain::Explanation,
    key_size::{KeySize, Remedy},
    prepared::Prepared,
    preset::{Preset, caveat, range_of_bits},
    server::{EvaluationKey, Server},
    signer::{CannotFollow, ColumnDescription, Misfit, Previous, Receipt, SharedSchema},
    signer::{Keys, NameRecord, Naming, Range, SignOptions, SignedTable, SigningKey},
    sources::Sources,
};

/// Property tests that take the same cases in every run.
#[cfg(all(test, feature = "full"))]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
