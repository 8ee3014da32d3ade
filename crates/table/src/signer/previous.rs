//! The part that new rows are to follow.

use std::io::{Cursor, Read};
use std::path::Path;

use hs_core::Fingerprint;
use serde::Deserialize;

use super::SignedTable;
use super::schema::{ColumnDescription, SharedSchema, read_text};
use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::place::Place;
use crate::source::Source;
use crate::stored::malformed;
use crate::{kind, limits};

/// All that a signer needs of a dataset's last part to sign the next one. It has no cells.
///
/// Nothing checks the part's signature, so read it from a copy that only the signer could alter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Previous {
    /// The name of its dataset.
    pub dataset: String,
    /// The key pair that signed it.
    pub key: Fingerprint,
    /// Its columns.
    pub schema: SharedSchema,
    /// Its signing.
    pub fingerprint: Fingerprint,
    /// How many parts come before it.
    pub index: usize,
}

/// What is read of the output of `hs inspect --json`. People keep that for years, so these members
/// must not change.
#[derive(Deserialize)]
struct Inspected {
    dataset: String,
    key_fingerprint: String,
    fingerprint: String,
    schema: Option<Vec<ColumnDescription>>,
    signed_at: Option<String>,
    part: InspectedPart,
}

#[derive(Deserialize)]
struct InspectedPart {
    index: usize,
    may_be_last: bool,
}

/// The member that says which others there are.
#[derive(Deserialize)]
struct InspectedKind {
    kind: String,
}

impl Previous {
    /// Reads the file at `path`, as [`read`](Self::read) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Previous> {
        Previous::read(std::fs::File::open(path)?)
    }

    /// Reads a signed table, whose cells it passes over, or what `hs inspect --json` prints of one.
    pub fn read(mut reader: impl Read) -> Result<Previous> {
        let mut head = Vec::new();
        reader.by_ref().take(1).read_to_end(&mut head)?;
        // Every file of ours starts as an array of CBOR does, and no text in UTF-8 can.
        if !matches!(head.first(), Some(0x80..=0x9f)) {
            let text = read_text(Cursor::new(head).chain(reader))?;
            let text = text.ok_or_else(|| not_inspected("it is not text in UTF-8"))?;
            return Previous::of_json(text.trim_start_matches('\u{feff}'));
        }

        let source = Source::new(Cursor::new(head).chain(reader))?.expect(kind::SIGNED_TABLE)?;
        let (header, backend) = (source.header().clone(), source.backend()?);
        check_form(source.claimed_rows().is_none(), header.version > 1)?;
        let (manifest, fingerprint) = source.decode(|file| backend.skim_signed(file))?;
        Previous::new(&manifest, header.key, fingerprint)
    }

    /// The place of the part after it.
    pub fn next_place(&self) -> Place {
        Place { index: self.index, ..Place::default() }.next(self.fingerprint)
    }

    /// Refuses a dataset's name or a schema that the signer has stated, if it is not this part's.
    pub fn check(&self, dataset: Option<&str>, schema: Option<&SharedSchema>) -> Result<()> {
        if dataset.is_some_and(|dataset| dataset != self.dataset) {
            return Err(CannotFollow::Dataset(self.dataset.clone()).into());
        }
        if schema.is_some_and(|schema| *schema != self.schema) {
            return Err(CannotFollow::Schema.into());
        }
        Ok(())
    }

    /// Refuses the key pair `key`, unless it signed this part.
    pub fn check_key(&self, key: Fingerprint) -> Result<()> {
        if key != self.key {
            return Err(CannotFollow::Key { part: self.key, key }.into());
        }
        Ok(())
    }

    fn new(manifest: &Manifest, key: Fingerprint, fingerprint: Fingerprint) -> Result<Previous> {
        check_form(manifest.schema.is_some(), manifest.signed_at.is_some())?;
        check_place(manifest.place.index, manifest.place.may_be_last())?;
        let (dataset, schema) = (manifest.dataset.clone(), manifest.try_into()?);
        Ok(Previous { dataset, key, schema, fingerprint, index: manifest.place.index })
    }

    fn of_json(text: &str) -> Result<Previous> {
        let InspectedKind { kind: found } = serde_json::from_str(text).map_err(not_inspected)?;
        if found != kind::SIGNED_TABLE {
            return Err(not_inspected(format!("it describes {}", kind::describe(&found))));
        }
        let part: Inspected = serde_json::from_str(text).map_err(not_inspected)?;
        check_form(part.schema.is_some(), part.signed_at.is_some())?;
        check_place(part.part.index, part.part.may_be_last)?;
        Ok(Previous {
            dataset: part.dataset,
            key: part.key_fingerprint.parse()?,
            schema: SharedSchema::of_descriptions(&part.schema.unwrap_or_default())?,
            fingerprint: part.fingerprint.parse()?,
            index: part.part.index,
        })
    }
}

impl TryFrom<&SignedTable> for Previous {
    type Error = Error;

    fn try_from(signed: &SignedTable) -> Result<Previous> {
        Previous::new(signed.manifest(), signed.key_fingerprint(), signed.fingerprint())
    }
}

fn check_form(is_typed: bool, is_dated: bool) -> Result<(), CannotFollow> {
    match (is_typed, is_dated) {
        (false, _) => Err(CannotFollow::Untyped),
        (true, false) => Err(CannotFollow::Version1),
        (true, true) => Ok(()),
    }
}

fn check_place(index: usize, may_be_last: bool) -> Result<(), CannotFollow> {
    if !may_be_last {
        Err(CannotFollow::InBatch)
    } else if index >= limits::PARTS - 1 {
        Err(CannotFollow::Full)
    } else {
        Ok(())
    }
}

fn not_inspected(why: impl ToString) -> Error {
    const NEITHER: &str = "it is neither a signed dataset nor the `hs inspect --json` of one";
    malformed(&format!("{NEITHER} ({:.300})", why.to_string())).into()
}

/// Why new rows cannot follow a part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CannotFollow {
    /// Another key signed it.
    #[error("it was signed by the key pair {part:.16}, and this key is of {key:.16}")]
    Key {
        /// The pair that signed the part.
        part: Fingerprint,
        /// The pair of the key at hand.
        key: Fingerprint,
    },
    /// It belongs to the dataset of this name, and another was stated.
    #[error("it is a part of the dataset {}, and another name is given", hs_text::quoted(.0))]
    Dataset(String),
    /// It has other columns than were stated.
    #[error("it was signed by another schema than the one given")]
    Schema,
    /// It is not the last of its batch.
    #[error("it was signed together with parts that come after it")]
    InBatch,
    /// It is signed value by value.
    #[error("it is signed value by value, and only tables under sumcheck or plain have parts")]
    Untyped,
    /// It is of format version 1.
    #[error("it was signed in format version 1, which has no parts")]
    Version1,
    /// It is the last that a dataset may have.
    #[error("a dataset has at most {} parts", limits::PARTS)]
    Full,
}
