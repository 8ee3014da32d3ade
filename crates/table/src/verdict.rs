//! Telling a proof that fails from a question that cannot be answered.

use crate::claim::Claim;
use crate::error::{Error, Invalid};

/// A scheme's rejection is a verdict. Any other error is a refusal to judge.
pub fn verdict(error: hs_core::Error) -> Error {
    match error {
        hs_core::Error::Rejected(rejection) => Invalid::Rejected(rejection).into(),
        _ => error.into(),
    }
}

/// As [`verdict`], and names the cause if the proof `claimed` another question than was `asked`.
pub fn explained(error: hs_core::Error, claimed: Option<&Claim>, asked: &Claim) -> Error {
    match (verdict(error), claimed.and_then(|claim| claim.difference(asked))) {
        (Error::Invalid(_), Some(text)) => Invalid::OtherQuestion(text).into(),
        (error, _) => error,
    }
}
