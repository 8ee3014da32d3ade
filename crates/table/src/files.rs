//! What the parties exchange, and how it is read and written.

use std::io::{Read, Write};
use std::path::Path;

use hs_core::{Encoding, Fingerprint, KeyInfo};

use crate::claim::Claim;
use crate::error::Result;
use crate::manifest::{Heading, Manifest};
use crate::preset::Preset;
use crate::source::Source;
use crate::stored::{Dataset, Key, Preparation, Stored};
use crate::whole::Whole;
use crate::{kind, limits};

/// The signer's secret key.
#[derive(Clone, Debug)]
pub struct SigningKey(pub(crate) Key);

/// The public key with which a server derives proofs.
#[derive(Clone, Debug)]
pub struct EvaluationKey(pub(crate) Key);

/// The public key with which anyone checks results. It must reach them unaltered.
#[derive(Clone, Debug)]
pub struct VerifyingKey(pub(crate) Key);

/// A table with its signatures, for the server. It holds the values in the clear.
#[derive(Clone, Debug)]
pub struct SignedTable(pub(crate) Dataset);

/// An answer about a signed table, with its evidence.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) Dataset);

/// A verifier for one question about tables of one shape, which needs no key.
///
/// **Guard it as the verifying key.** Whoever can alter it can have any result accepted.
#[derive(Clone, Debug)]
pub struct Prepared(pub(crate) Stored<Preparation>);

macro_rules! file {
    ($type:ident, $kind:expr, $read:expr) => {
        impl $type {
            /// Reads the file at `path`.
            pub fn open(path: impl AsRef<Path>) -> Result<$type> {
                Self::read(std::fs::File::open(path)?)
            }

            /// Reads all of `reader`, under the scheme that it names.
            pub fn read(reader: impl Read) -> Result<$type> {
                Source::new(reader)?.try_into()
            }

            /// Streams the file to `writer`. Buffer the writer if it is a file.
            pub fn write(&self, writer: impl Write) -> Result<()> {
                self.0.write(writer)
            }

            /// The file's bytes.
            pub fn to_bytes(&self) -> Vec<u8> {
                let mut bytes = Vec::new();
                self.write(&mut bytes).expect("writing to memory cannot fail");
                bytes
            }

            /// The file's length.
            pub fn encoded_len(&self) -> u64 {
                self.0.length()
            }

            /// The name of its scheme.
            pub fn scheme(&self) -> &str {
                &self.0.header.scheme
            }

            /// The digest of the verifying key, which names the key pair.
            pub fn key_fingerprint(&self) -> Fingerprint {
                self.0.header.key
            }
        }

        impl TryFrom<Source<'_>> for $type {
            type Error = crate::error::Error;

            fn try_from(source: Source<'_>) -> Result<$type> {
                let source = source.expect($kind)?;
                $read(Preset::of_scheme(&source.header().scheme)?, source).map($type)
            }
        }
    };
}

file!(SigningKey, kind::SIGNING_KEY, read_key);
file!(EvaluationKey, kind::EVALUATION_KEY, read_key);
file!(VerifyingKey, kind::VERIFYING_KEY, read_key);
file!(SignedTable, kind::SIGNED_TABLE, read_dataset);
file!(Proof, kind::TABLE_PROOF, read_dataset);
file!(Prepared, kind::TABLE_PREPARED, read_prepared);

fn read_key(preset: &Preset, source: Source) -> Result<Key> {
    let kind = source.header().kind.clone();
    source.decode(|file| preset.backend.read_key(&kind, file))
}

fn read_dataset(preset: &Preset, source: Source) -> Result<Dataset> {
    let (is_typed, is_proof) = (source.is_typed(), source.header().kind == kind::TABLE_PROOF);
    source.decode(|file| match (is_typed, preset.typed(), is_proof) {
        (false, _, false) => preset.backend.read_signed(file),
        (false, _, true) => preset.backend.read_proof(file),
        (true, Some(typed), false) => Ok(typed.backend.read_signed(file)?),
        (true, Some(typed), true) => Ok(typed.backend.read_proof(file)?),
        (true, None, _) => Err(malformed("its scheme signs no typed tables")),
    })
}

fn read_prepared(preset: &Preset, source: Source) -> Result<Stored<Preparation>> {
    if !source.is_whole() {
        return source.decode(|file| preset.backend.read_prepared(file));
    }
    let whole = source.decode(|file| Ok(Whole::read_from(file)?))?;
    let key = VerifyingKey::read(&whole.key.0[..])?;
    key.0.check_key(&whole.header).map_err(|_| malformed("it holds another key than it names"))?;
    Ok(stored_whole(whole, key.info()))
}

pub(crate) fn stored_whole(whole: Whole, key: &KeyInfo) -> Stored<Preparation> {
    let (columns, question) = (whole.columns.clone(), whole.claim.clone());
    let about = Preparation { key: key.clone(), columns, rows: whole.rows, question };
    Stored::new(whole.header.clone(), about, whole)
}

fn malformed(reason: &str) -> crate::error::Error {
    hs_core::Error::Malformed(reason.into()).into()
}

macro_rules! key_info {
    ($($type:ident),*) => {$(
        impl $type {
            /// Its preset, limits and security.
            pub fn info(&self) -> &KeyInfo {
                &self.0.about
            }
        }
    )*};
}

key_info!(SigningKey, EvaluationKey, VerifyingKey);

impl SignedTable {
    /// What was signed, apart from the values.
    pub fn manifest(&self) -> &Manifest {
        &self.0.about.manifest
    }

    /// What tells this signing from others under the same name.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.about.fingerprint
    }
}

impl Proof {
    /// The table that it is about. Nothing vouches for this until the proof has been verified.
    pub fn manifest(&self) -> &Manifest {
        &self.0.about.manifest
    }

    /// The [`SignedTable::fingerprint`] of the signing that it is about.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.about.fingerprint
    }

    /// The most bytes that are read of such a proof.
    pub fn most_bytes(&self) -> u64 {
        if self.manifest().schema.is_some() { limits::FILE_BYTES } else { limits::PROOF_BYTES }
    }

    /// The question that it says it answers. A proof that version 0.1.0 wrote does not say.
    pub fn claim(&self) -> Option<&Claim> {
        self.0.about.claim.as_ref()
    }
}

impl Prepared {
    /// The preset, limits and security of the key that it was prepared from.
    pub fn info(&self) -> &KeyInfo {
        &self.0.about.key
    }

    /// The question that it checks.
    pub fn question(&self) -> &Claim {
        &self.0.about.question
    }

    /// The columns that a table must have.
    pub fn columns(&self) -> &[Heading] {
        &self.0.about.columns
    }

    /// The rows that a table must have.
    pub fn rows(&self) -> usize {
        self.0.about.rows
    }
}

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
    /// Something sound that a program wrote through `hs-core` or `hs-query`, and its length.
    Other(u64),
}

impl AnyFile {
    /// The file's length.
    pub fn encoded_len(&self) -> u64 {
        match self {
            AnyFile::SigningKey(key) => key.encoded_len(),
            AnyFile::EvaluationKey(key) => key.encoded_len(),
            AnyFile::VerifyingKey(key) => key.encoded_len(),
            AnyFile::SignedTable(signed) => signed.encoded_len(),
            AnyFile::Proof(proof) => proof.encoded_len(),
            AnyFile::Prepared(prepared) => prepared.encoded_len(),
            AnyFile::Other(length) => *length,
        }
    }
}

impl TryFrom<Source<'_>> for AnyFile {
    type Error = crate::error::Error;

    fn try_from(source: Source<'_>) -> Result<AnyFile> {
        use hs_core::envelope::kind::{PROGRAM, RESULT};
        use hs_query::kind::{SIGNED_TABLE, TABLE_PROOF};
        let header = source.header().clone();
        Ok(match header.kind.as_str() {
            kind::SIGNING_KEY => AnyFile::SigningKey(source.try_into()?),
            kind::EVALUATION_KEY => AnyFile::EvaluationKey(source.try_into()?),
            kind::VERIFYING_KEY => AnyFile::VerifyingKey(source.try_into()?),
            kind::SIGNED_TABLE => AnyFile::SignedTable(source.try_into()?),
            kind::TABLE_PROOF => AnyFile::Proof(source.try_into()?),
            kind::TABLE_PREPARED => AnyFile::Prepared(source.try_into()?),
            other => AnyFile::Other(source.decode(|file| match other {
                PROGRAM => Ok(hs_core::Program::read_from(file)?.encoded_len()),
                RESULT => Ok(Vec::<hs_core::BigInt>::read_from(file)?.encoded_len()),
                _ => {
                    let preset = Preset::of_scheme(&header.scheme)?;
                    match (other, preset.typed()) {
                        (SIGNED_TABLE | TABLE_PROOF, Some(it)) => {
                            Ok(it.backend.read_other(other, file)?)
                        }
                        _ => preset.backend.read_other(other, file),
                    }
                }
            })?),
        })
    }
}
