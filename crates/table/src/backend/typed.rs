//! Tables under a [`TableScheme`](hs_query::TableScheme), which signs typed columns and proves
//! queries.

use std::io::Read;

use hs_core::{Encoding, Fingerprint, Rejection, VerifyingKey};
use hs_query::{TableId, TablePart, TableProof, TableVerifier, signing_fingerprint};

use super::{Adapter, ProofPart, Verifier};
use crate::answer::Privacy;
use crate::error::{Error, Result};
use crate::plan::{Outcome, Work};
use crate::proof::{Proof, ProofFile};
use crate::stored::{Key, stored_key};
use crate::{kind, v1};

pub struct Typed;

/// A witness travels with the digest of its query or its program.
type File<S> = ProofFile<
    <S as TableVerifier>::TableCertificate,
    (Fingerprint, <S as TableVerifier>::TableWitness),
>;

/// The scheme's own proof.
fn inner<S: TableVerifier>(file: &File<S>) -> Result<TableProof<S>, hs_core::Error> {
    let witnesses = file.witnesses.iter().map(|(_, witness)| witness.clone()).collect();
    let (question, _) = file.witnesses[0];
    TableProof::of_tables(file.header.key, question, file.certificates.clone(), witnesses)
}

fn proof<S: TableVerifier>(file: File<S>) -> Result<Proof> {
    file.into_proof(signing_fingerprint::<S>)
}

fn identity(part: &ProofPart) -> TableId {
    TableId::new(&part.name, part.schema.as_ref().expect("a typed proof has schemas"))
}

/// A scheme's refusal in the words of a table, whose columns and not the key have the ranges.
pub fn refusal(error: hs_core::Error) -> Error {
    match error {
        hs_core::Error::ResultTooWide { bits, modulus_bits } => {
            Error::TooWide { bits, modulus_bits }
        }
        hs_core::Error::InvalidProgram(why) => {
            Error::Limit(format!("this cannot be proved: {why}"))
        }
        _ => error.into(),
    }
}

impl<S: TableVerifier> Verifier for Adapter<S, Typed> {
    fn privacy(&self) -> Privacy {
        super::privacy(&self.0.description())
    }

    fn read_verifying_key(&self, file: &mut dyn Read) -> Result<Key> {
        Ok(stored_key!(S::SCHEME, kind::VERIFYING_KEY, VerifyingKey::<S>::read_from(file)?))
    }

    fn read_proof(&self, file: &mut dyn Read) -> Result<Proof> {
        File::<S>::read::<v1::TypedProof<_, _>>(file, true).and_then(proof::<S>)
    }

    fn authenticate(&self, proof: &Proof, index: usize, part: &ProofPart) -> Result<()> {
        let file = proof.0.get::<File<S>>()?;
        let (question, witness) = file.witnesses.get(index).unwrap_or(&file.witnesses[0]).clone();
        let own = TableProof::from_parts(
            part.key.header.key,
            question,
            file.certificates[index].clone(),
            witness,
        );
        Ok(self.0.authenticate_table(part.key.open()?, &identity(part), &own)?)
    }

    fn check(&self, proof: &Proof, parts: &[ProofPart], work: &Work) -> Result<()> {
        let file = proof.0.get::<File<S>>()?;
        let (inner, mut opened) = (inner(file)?, Vec::new());
        for part in parts {
            opened.push(TablePart { table: part.table, key: part.key.open()?, id: identity(part) });
        }
        let TablePart { key, id, .. } = &opened[0];
        // The scheme sees the first digest alone, and counts the witnesses itself.
        let mut questions = file.witnesses.iter().map(|(question, _)| *question);
        Rejection::Equation.unless(questions.all(|question| question == inner.question()))?;
        match (work, &proof.said().outcome) {
            (Work::Query(query), Outcome::Rows(answer)) => {
                self.0.verify_parts(&opened, query, answer, &inner)
            }
            (Work::V1Query(query), Outcome::Groups(groups)) => {
                self.0.verify_v1_query(key, id.name(), query, groups, &inner)
            }
            (_, outcome) => {
                let (program, outputs) = (work.program()?, outcome.outputs()?);
                self.0.verify_table_program(key, id, program, &outputs, &inner)
            }
        }
        .map_err(refusal)
    }
}

#[cfg(feature = "full")]
mod full {
    use std::io::Write;

    use hs_core::envelope::Header;
    use hs_core::rng::CryptoRng;
    use hs_query::{ServedPart, Table, TableScheme};
    use serde::de::IgnoredAny;

    use super::*;
    use crate::backend::Backend;
    use crate::manifest::Manifest;
    use crate::plan::Plan;
    use crate::proof::Said;
    use crate::signer::SignedTable;
    use crate::stored::{Object, malformed};
    use crate::tables::Tables;

    struct Signed<S: TableScheme>(Manifest, hs_query::SignedTable<S>);

    impl<S: TableScheme> Signed<S> {
        fn header(&self) -> Header {
            Header::new(S::NAME, kind::SIGNED_TABLE, self.1.key_fingerprint())
        }

        fn stored(self) -> SignedTable {
            SignedTable::new(self.header(), self.0.clone(), self.1.fingerprint(), self)
        }
    }

    impl<S: TableScheme> Object for Signed<S> {
        fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
            let Signed(manifest, table) = self;
            self.header()
                .write(writer, &(manifest, table.table(), table.certificate(), table.state()))
        }
    }

    impl<S: TableScheme> Backend for Adapter<S, Typed> {
        fn read_signed(&self, file: &mut dyn Read) -> Result<SignedTable> {
            let (header, (manifest, cells, certificate, state)) =
                v1::read::<v1::SignedBody<Table, _, _>, _>(file)?;
            if manifest.schema.as_ref() != Some(cells.schema()) {
                return Err(malformed("its cells are not those that it describes").into());
            }
            let name = manifest.signed_name();
            let table =
                hs_query::SignedTable::from_parts(header.key, name, cells, certificate, state);
            Ok(Signed::<S>(manifest, table).stored())
        }

        fn skim_signed(&self, mut file: &mut dyn Read) -> Result<(Manifest, Fingerprint)> {
            let header = Header::read(&mut file)?;
            let (manifest, IgnoredAny, certificate, IgnoredAny) = header.skim_body(file)?;
            Ok((manifest, signing_fingerprint::<S>(header.key, &certificate)))
        }

        fn sign(
            &self,
            key: &Key,
            manifest: Manifest,
            cells: &Table,
            rng: &mut dyn CryptoRng,
        ) -> Result<SignedTable> {
            let table = self.0.sign_table(key.open()?, &manifest.signed_name(), cells, rng)?;
            Ok(Signed(manifest, table).stored())
        }

        fn prove(
            &self,
            keys: &[&Key],
            tables: &Tables,
            plan: &Plan,
            rng: &mut dyn CryptoRng,
        ) -> Result<Option<Proof>> {
            let certificates = tables
                .parts
                .iter()
                .map(|part| ciborium::from_reader(&part.about.certificate.0[..]));
            let certificates: Vec<S::TableCertificate> = certificates
                .collect::<Result<_, _>>()
                .map_err(|_| malformed("a certificate is of another scheme"))?;
            let mut parts = Vec::new();
            for ((part, key), certificate) in tables.parts.iter().zip(keys).zip(&certificates) {
                let manifest = &part.about.manifest;
                let id = TableId::new(
                    manifest.signed_name(),
                    manifest.schema.as_ref().expect("it is typed"),
                );
                let signed =
                    part.signed.map(|it| it.0.get::<Signed<S>>()).transpose()?.map(|it| &it.1);
                let part = TablePart { table: part.table, key: key.open()?, id };
                parts.push(ServedPart { part, certificate, signed });
            }

            let (outcome, inner) = match (&plan.work, parts[0].signed) {
                (Work::Query(query), _) if !tables.crew.leads() => {
                    return self
                        .0
                        .assist(&parts, query, tables.crew, rng)
                        .map(|()| None)
                        .map_err(refusal);
                }
                (Work::Query(query), _) => (self.0.eval_parts(&parts, query, tables.crew, rng))
                    .map(|(answer, inner)| (Outcome::Rows(answer), inner)),
                (work, Some(signed)) if tables.crew.is_alone() => {
                    (self.0.eval_table_program(parts[0].part.key, signed, work.program()?, rng))
                        .map(|(outputs, inner)| (Outcome::of_outputs(outputs), inner))
                }
                _ => Err(hs_core::Error::InvalidProgram(
                    "several machines prove only what a query can say".into(),
                )),
            }
            .map_err(refusal)?;
            let (witnesses, wording) = (inner.witnesses().iter(), Some(plan.wording()));
            let file = ProofFile {
                header: Header::new(S::NAME, kind::TABLE_PROOF, inner.key_fingerprint()),
                said: Said { chains: tables.chains.clone(), outcome, wording }.into(),
                witnesses: witnesses.map(|witness| (inner.question(), witness.clone())).collect(),
                certificates,
            };
            proof::<S>(file).map(Some)
        }

        fn certificate(&self, signed: &SignedTable) -> Result<Vec<u8>> {
            let (certificate, mut bytes) =
                (signed.0.get::<Signed<S>>()?.1.certificate(), Vec::new());
            ciborium::into_writer(certificate, &mut bytes).expect("writing to memory cannot fail");
            Ok(bytes)
        }

        fn cells<'a>(&self, signed: &'a SignedTable) -> Option<&'a Table> {
            signed.0.get::<Signed<S>>().ok().map(|signed| signed.1.table())
        }

        /// The schema takes the place of the key's range.
        fn value_bits(&self, _: &SignedTable) -> Result<u32> {
            Ok(64)
        }
    }
}
