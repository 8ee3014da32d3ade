//! This crate's own kinds of file, in `hs-core`'s envelope. `docs/cddl/cli.cddl` has them.

use std::fmt;
use std::io::{Read, Write};
use std::marker::PhantomData;

use hs_core::envelope::Header;
use hs_core::wire::{Bytes, Integer};
use hs_core::{Encoding, Error, Prepared, Proof, Scheme, SignedDataset};
use num_bigint::BigInt;
use serde::de::{self, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::claim::Claim;
use crate::function::Finish;
use crate::kind::{SIGNED_TABLE, TABLE_PREPARED, TABLE_PROOF};
use crate::limits;
use crate::list::{AtMost, item};
use crate::manifest::{Heading, Manifest};

type PerValue<T> = AtMost<T, { limits::VALUES }>;
type PerSum<T> = AtMost<T, { limits::SUMS }>;

/// The dataset's identity is that of the manifest.
pub struct Signed<S: Scheme> {
    pub manifest: Manifest,
    pub dataset: SignedDataset<S>,
}

impl<S: Scheme> Encoding for Signed<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Signed { manifest, dataset } = self;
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
        Ok(Signed { manifest, dataset })
    }
}

/// The sums, and a witness for each program that they took. The file has room for one certificate,
/// so its sums cannot come from different signings.
pub struct Proved<S: Scheme> {
    pub manifest: Manifest,
    pub sums: Vec<BigInt>,
    /// At least one, all with the same key and certificate.
    pub proofs: Vec<Proof<S>>,
    /// Absent from a proof that version 0.1.0 wrote.
    pub claim: Option<Claim>,
}

struct ProofBody<S: Scheme> {
    parts: (Manifest, PerSum<Integer>, S::Certificate, PerSum<S::Witness>),
    claim: Option<Claim>,
}

impl<S: Scheme> Encoding for Proved<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Proved { manifest, sums, proofs, claim } = self;
        let sums = AtMost(sums.iter().cloned().map(Integer).collect());
        let witnesses = AtMost(proofs.iter().map(|proof| proof.witness().clone()).collect());
        let parts = (manifest.clone(), sums, proofs[0].certificate().clone(), witnesses);
        let body = ProofBody::<S> { parts, claim: claim.clone() };
        Header::new(S::NAME, TABLE_PROOF, proofs[0].key_fingerprint()).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, TABLE_PROOF)?;
        let ProofBody::<S> { parts, claim } = header.read_body(reader)?;
        let (manifest, AtMost(sums), certificate, AtMost(witnesses)) = parts;
        if witnesses.is_empty() {
            return Err(Error::Malformed("it has no witness".into()));
        }
        let proof = |witness| Proof::from_parts(header.key, certificate.clone(), witness);
        let (sums, proofs) = (sums.into_iter().map(|sum| sum.0), witnesses.into_iter().map(proof));
        Ok(Proved { manifest, sums: sums.collect(), proofs: proofs.collect(), claim })
    }
}

impl<S: Scheme> Serialize for ProofBody<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        let (manifest, sums, certificate, witnesses) = &self.parts;
        match &self.claim {
            None => self.parts.serialize(serializer),
            Some(claim) => (manifest, sums, certificate, witnesses, claim).serialize(serializer),
        }
    }
}

impl<'de, S: Scheme> Deserialize<'de> for ProofBody<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<S>(PhantomData<S>);

        impl<'de, S: Scheme> de::Visitor<'de> for Visitor<S> {
            type Value = ProofBody<S>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a proof")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
                let list = &mut list;
                let parts = (item(list)?, item(list)?, item(list)?, item(list)?);
                Ok(ProofBody { parts, claim: list.next_element()? })
            }
        }

        deserializer.deserialize_seq(Visitor(PhantomData))
    }
}

/// A verifier for one question about any table with these columns and `finish.rows` rows.
pub struct Ready<S: Scheme> {
    pub columns: Vec<Heading>,
    pub finish: Finish,
    /// One for each program, with the number of its outputs. There is at least one.
    pub programs: Vec<(usize, Prepared<S>)>,
}

type ReadyBody = (AtMost<(String, u32), { limits::COLUMNS }>, Finish, PerSum<(usize, Bytes)>);

impl<S: Scheme> Encoding for Ready<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let columns = self.columns.iter().map(|column| (column.name.clone(), column.scale));
        let programs = self.programs.iter().map(|(outputs, it)| (*outputs, Bytes(it.to_bytes())));
        let body: ReadyBody =
            (AtMost(columns.collect()), self.finish.clone(), AtMost(programs.collect()));
        Header::new(S::NAME, TABLE_PREPARED, self.programs[0].1.key_fingerprint())
            .write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, TABLE_PREPARED)?;
        let (AtMost(columns), finish, AtMost(stored)): ReadyBody = header.read_body(reader)?;
        let load = |(outputs, file): (usize, Bytes)| Ok((outputs, Prepared::from_bytes(&file.0)?));
        let programs = stored.into_iter().map(load).collect::<Result<Vec<_>, Error>>()?;
        let outputs = programs.iter().fold(0, |total, (more, _)| more.saturating_add(total));
        let one_key = programs.iter().all(|(_, it)| it.key_fingerprint() == header.key);
        if outputs != finish.factors.len() || !one_key {
            return Err(Error::Malformed("its programs do not fit its function or its key".into()));
        }
        let columns = columns.into_iter().map(|(name, scale)| Heading { name, scale }).collect();
        Ok(Ready { columns, finish, programs })
    }
}
