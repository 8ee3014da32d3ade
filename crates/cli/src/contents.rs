//! Reading a file of any kind and scheme, for what can be shown of it.

use anyhow::{Context, Result, bail};
use hs_core::envelope::kind;
use hs_core::{
    Encoding, EvaluationKey, Fingerprint, KeyInfo, Proof, Scheme, SignedDataset, SignedValue,
    SigningKey, VerifyingKey,
};

use crate::files::{SIGNED_TABLE, SignedTable, TABLE_PROOF, TableProof};
use crate::input::Source;
use crate::manifest::Manifest;
use crate::presets::{self, Task};
use crate::terminal::quoted;

pub enum Contents {
    Key(KeyInfo),
    /// A signed dataset or a proof, with the fingerprint of the signing.
    Table(Manifest, Fingerprint),
    /// Something that a program wrote through the library.
    LibraryObject,
}

impl Contents {
    /// Decodes the whole file. Also returns its length.
    pub fn read(source: Source) -> Result<(Contents, u64)> {
        let preset = presets::find(&source.header.scheme).context(source.name.clone())?;
        presets::run(preset.scheme, source)
    }
}

fn summarise<T: Encoding>(source: Source, summary: fn(T) -> Contents) -> Result<(Contents, u64)> {
    let length = source.length;
    let object: T = source.read()?;
    let bytes = length.unwrap_or_else(|| object.encoded_len());
    Ok((summary(object), bytes))
}

impl Task for Source {
    type Output = (Contents, u64);

    fn run<S: Scheme>(self, _: &S) -> Result<(Contents, u64)> {
        use Contents::{Key, LibraryObject, Table};
        match self.header.kind.as_str() {
            kind::SIGNING_KEY => summarise(self, |k: SigningKey<S>| Key(k.info().clone())),
            kind::EVALUATION_KEY => summarise(self, |k: EvaluationKey<S>| Key(k.info().clone())),
            kind::VERIFYING_KEY => summarise(self, |k: VerifyingKey<S>| Key(k.info().clone())),
            SIGNED_TABLE => {
                summarise(self, |it: SignedTable<S>| Table(it.manifest, it.dataset.fingerprint()))
            }
            TABLE_PROOF => {
                summarise(self, |it: TableProof<S>| Table(it.manifest.clone(), it.fingerprint()))
            }
            kind::SIGNED_DATASET => summarise(self, |_: SignedDataset<S>| LibraryObject),
            kind::SIGNED_VALUE => summarise(self, |_: SignedValue<S>| LibraryObject),
            kind::PROOF => summarise(self, |_: Proof<S>| LibraryObject),
            other => bail!("{}: there is no kind of file {}", self.name, quoted(other)),
        }
    }
}
