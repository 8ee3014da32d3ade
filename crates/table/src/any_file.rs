//! A file whose kind is not known beforehand.

use hs_core::envelope::Header;

use crate::bundle::Bundle;
use crate::error::{Error, Result};
use crate::kind;
use crate::prepared::Prepared;
use crate::proof::Proof;
use crate::server::EvaluationKey;
use crate::signer::{SignedTable, SigningKey};
use crate::source::Source;
use crate::verifier::VerifyingKey;

/// A file of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AnyFile {
    SigningKey(SigningKey),
    EvaluationKey(EvaluationKey),
    VerifyingKey(VerifyingKey),
    SignedTable(SignedTable),
    Proof(Proof),
    Prepared(Prepared),
    Bundle(Bundle),
    /// A file that a program wrote through `hs-core` or `hs-query`. Only its checksum is checked.
    Other,
}

impl TryFrom<Source<'_>> for AnyFile {
    type Error = Error;

    fn try_from(source: Source<'_>) -> Result<AnyFile> {
        Ok(match source.header().kind.as_str() {
            kind::SIGNING_KEY => AnyFile::SigningKey(source.try_into()?),
            kind::EVALUATION_KEY => AnyFile::EvaluationKey(source.try_into()?),
            kind::VERIFYING_KEY => AnyFile::VerifyingKey(source.try_into()?),
            kind::SIGNED_TABLE => AnyFile::SignedTable(source.try_into()?),
            kind::TABLE_PROOF => AnyFile::Proof(source.try_into()?),
            kind::TABLE_PREPARED => AnyFile::Prepared(source.try_into()?),
            kind::BUNDLE => AnyFile::Bundle(source.try_into()?),
            _ => source.decode(|mut file| {
                Header::read(&mut file)?.skip_body(file)?;
                Ok(AnyFile::Other)
            })?,
        })
    }
}
