//! Tables under a [`TableScheme`](hs_query::TableScheme), which signs typed columns and proves
//! queries.

use std::io::Read;

use hs_core::{Encoding, Fingerprint, Rejection, VerifyingKey};
use hs_query::{TableId, TableProof, TableVerifier};

use super::{Adapter, Verifier};
use crate::answer::Privacy;
use crate::error::{Error, Result};
use crate::manifest::Manifest;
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
    let fingerprints = inner::<S>(&file)?.fingerprints();
    Ok(file.into_proof(fingerprints))
}

fn identity(table: &Manifest, name: &[u8]) -> TableId {
    TableId::new(name, table.schema.as_ref().expect("a typed proof has schemas"))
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

    fn authenticate(&self, key: &Key, proof: &Proof, names: &[Vec<u8>]) -> Result<()> {
        let inner = inner(proof.0.get::<File<S>>()?)?;
        for (index, (table, name)) in proof.manifests().iter().zip(names).enumerate() {
            self.0.authenticate_table(key.open()?, &identity(table, name), &inner.about(index))?;
        }
        Ok(())
    }

    fn check(&self, key: &Key, proof: &Proof, work: &Work) -> Result<()> {
        let (key, file) = (key.open()?, proof.0.get::<File<S>>()?);
        let (names, inner) = (proof.signed_names(), inner(file)?);
        let names: Vec<_> = names.iter().map(Vec::as_slice).collect();
        // The scheme sees the first digest alone, and counts the witnesses itself.
        let mut questions = file.witnesses.iter().map(|(question, _)| *question);
        Rejection::Equation.unless(questions.all(|question| question == inner.question()))?;
        match (work, &proof.said().outcome) {
            (Work::Query(query), Outcome::Rows(answer)) => {
                self.0.verify_tables(key, &names, query, answer, &inner)
            }
            (Work::V1Query(query), Outcome::Groups(groups)) => {
                self.0.verify_v1_query(key, names[0], query, groups, &inner)
            }
            (_, outcome) => {
                let (program, outputs) = (work.program()?, outcome.outputs()?);
                let table = identity(proof.manifest(), names[0]);
                self.0.verify_table_program(key, &table, program, &outputs, &inner)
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
    use hs_query::{Table, TableScheme};

    use super::*;
    use crate::backend::Backend;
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
            let (manifest, serde::de::IgnoredAny, certificate, state): (Manifest, _, _, _) =
                header.skim_body(file)?;
            // The fingerprint is of the key and the certificate, so any cells serve.
            let schema = manifest.schema.as_ref().ok_or(crate::CannotFollow::Untyped)?;
            let no_cells = vec![Vec::new().into(); manifest.columns.len()];
            let empty = Table::of_schema(schema.with_rows(0)?, no_cells)?;
            let signed =
                hs_query::SignedTable::<S>::from_parts(header.key, [], empty, certificate, state);
            Ok((manifest, signed.fingerprint()))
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
            key: &Key,
            tables: &Tables,
            plan: &Plan,
            rng: &mut dyn CryptoRng,
        ) -> Result<Proof> {
            let (key, mut signed) = (key.open()?, Vec::new());
            for table in &tables.0 {
                signed.push(&table.0.get::<Signed<S>>()?.1);
            }
            let (outcome, inner) = match &plan.work {
                Work::Query(query) => (self.0.eval_tables(key, &signed, query, rng))
                    .map(|(answer, inner)| (Outcome::Rows(answer), inner)),
                work => (self.0.eval_table_program(key, signed[0], work.program()?, rng))
                    .map(|(outputs, inner)| (Outcome::of_outputs(outputs), inner)),
            }
            .map_err(refusal)?;
            let wording = Some(plan.wording());
            let witnesses = inner.witnesses().iter();
            proof::<S>(ProofFile {
                header: Header::new(S::NAME, kind::TABLE_PROOF, inner.key_fingerprint()),
                said: Said { sources: tables.manifests(), outcome, wording }.into(),
                certificates: inner.certificates().to_vec(),
                witnesses: witnesses.map(|witness| (inner.question(), witness.clone())).collect(),
            })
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
