//! The kinds of file, as their headers name them. `docs/cddl/cli.cddl` describes this crate's own.

pub use hs_core::envelope::kind::{EVALUATION_KEY, SIGNING_KEY, VERIFYING_KEY};
use hs_text::quoted;

/// A signed table.
pub const SIGNED_TABLE: &str = "signed-table";
/// A [`Proof`](crate::Proof).
pub const TABLE_PROOF: &str = "table-proof";
/// A prepared verifier.
pub const TABLE_PREPARED: &str = "table-prepared";
/// A [`Bundle`](crate::Bundle).
pub const BUNDLE: &str = "table-bundle";

/// The kind in words: "a signing key".
pub fn describe(kind: &str) -> String {
    match kind {
        SIGNING_KEY => "a signing key".into(),
        EVALUATION_KEY => "an evaluation key".into(),
        VERIFYING_KEY => "a verifying key".into(),
        SIGNED_TABLE => "a signed dataset".into(),
        TABLE_PROOF => "a proof".into(),
        TABLE_PREPARED => "a prepared verifier".into(),
        BUNDLE => "a bundle".into(),
        other => format!("a library object of the kind {}", quoted(other)),
    }
}
