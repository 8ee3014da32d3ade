//! The command's own two kinds of file, in the library's envelope. `docs/cddl/cli.cddl` has them.

use std::io::{Read, Write};

use hs_core::envelope::Header;
use hs_core::wire::{Integer, bounded};
use hs_core::{Encoding, Error, Fingerprint, Proof, Scheme, SignedDataset};
use num_bigint::BigInt;
use serde::{Deserialize, Deserializer, Serialize};

use crate::function::MOST_SUMS;
use crate::limits;
use crate::manifest::Manifest;

pub const SIGNED_TABLE: &str = "signed-table";
pub const TABLE_PROOF: &str = "table-proof";

/// An array that stops decoding at its item `N + 1`, so that a small file cannot fill the memory.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct AtMost<T, const N: usize>(pub Vec<T>);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for AtMost<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        bounded::<D, T, N>(deserializer).map(AtMost)
    }
}

type PerValue<T> = AtMost<T, { limits::VALUES }>;
type PerSum<T> = AtMost<T, MOST_SUMS>;

/// What `hs sign` writes. The dataset's identity is that of the manifest.
pub struct SignedTable<S: Scheme> {
    pub manifest: Manifest,
    pub dataset: SignedDataset<S>,
}

impl<S: Scheme> Encoding for SignedTable<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let SignedTable { manifest, dataset } = self;
        let body = (manifest, dataset.values(), dataset.certificate(), dataset.signatures());
        Header::new(S::NAME, SIGNED_TABLE, dataset.key_fingerprint()).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, SIGNED_TABLE)?;
        let (manifest, values, certificate, signatures): (Manifest, PerValue<_>, _, PerValue<_>) =
            header.read_body(reader)?;
        let id = manifest.id();
        let dataset =
            SignedDataset::from_parts(header.key, id, values.0, certificate, signatures.0)?;
        Ok(SignedTable { manifest, dataset })
    }
}

/// What `hs eval` writes: the sums, and a witness for each program that they took. The file has
/// room for one certificate, so its sums cannot come from different signings.
pub struct TableProof<S: Scheme> {
    pub manifest: Manifest,
    pub sums: Vec<BigInt>,
    /// At least one, all with the same key and certificate.
    pub proofs: Vec<Proof<S>>,
}

impl<S: Scheme> TableProof<S> {
    pub fn fingerprint(&self) -> Fingerprint {
        self.proofs[0].fingerprint()
    }
}

impl<S: Scheme> Encoding for TableProof<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let sums: Vec<_> = self.sums.iter().cloned().map(Integer).collect();
        let witnesses: Vec<_> = self.proofs.iter().map(Proof::witness).collect();
        let body = (&self.manifest, sums, self.proofs[0].certificate(), witnesses);
        Header::new(S::NAME, TABLE_PROOF, self.proofs[0].key_fingerprint()).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, TABLE_PROOF)?;
        let (manifest, sums, certificate, witnesses): (
            _,
            PerSum<Integer>,
            S::Certificate,
            PerSum<_>,
        ) = header.read_body(reader)?;
        if witnesses.0.is_empty() {
            return Err(Error::Malformed("it has no witness".into()));
        }
        let proof = |witness| Proof::from_parts(header.key, certificate.clone(), witness);
        Ok(TableProof {
            manifest,
            sums: sums.0.into_iter().map(|sum| sum.0).collect(),
            proofs: witnesses.0.into_iter().map(proof).collect(),
        })
    }
}
