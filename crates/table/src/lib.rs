//! What the `hs` command does, as a library: sign a table, prove a statistic or a query, and check
//! the proof. The scheme is taken at run time from the key, and the files are those of `hs`.
//!
//! ```
//! use hs_table::reader::{self, Request};
//! use hs_table::{Expected, Keys, Limits, Question};
//!
//! // The signer.
//! let table = reader::read("grade\n70\n80.5\n".as_bytes(), &Request::default())?;
//! let keys = Keys::generate(&"cft22".parse()?, &Limits::new(2, 0..=1000))?;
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
#![forbid(unsafe_code)]

mod answer;
mod backend;
mod claim;
mod error;
mod exact;
mod files;
mod function;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
pub mod kind;
pub mod limits;
mod list;
mod manifest;
mod parties;
mod preset;
mod programs;
mod question;
mod source;
mod stored;
mod typed;
mod verdict;
mod whole;

pub use hs_core::{Fingerprint, KeyInfo, Limits};
pub use hs_query::{Kind, Schema};
pub use hs_reader as reader;
pub use hs_sql::Cell;
pub use num_rational::BigRational;

pub use self::answer::{Answer, Rows};
pub use self::claim::Claim;
pub use self::error::{Error, Invalid, Mangling, Mismatch, Result};
pub use self::exact::Value;
pub use self::files::{
    AnyFile, EvaluationKey, Prepared, Proof, SignedTable, SigningKey, VerifyingKey,
};
pub use self::function::{Call, Figure, Function, Weights};
pub use self::manifest::{Edits, Heading, Manifest};
pub use self::parties::{Expected, Keys};
pub use self::preset::{Preset, range_of_bits};
pub use self::question::Question;
pub use self::source::Source;
pub use self::typed::Range;

/// Property tests that take the same cases in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
