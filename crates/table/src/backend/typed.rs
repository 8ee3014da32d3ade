//! Tables under a [`TableScheme`](hs_query::TableScheme), which signs typed columns and proves
//! queries.

use std::io::Read;

use hs_core::{Encoding, Fingerprint, Rejection, VerifyingKey};
use hs_query::{TableId, TableProof, TableVerifier};

use super::{Adapter, Verifier};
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
fn inner<S: TableVerifier>(file: &File<S>) -> TableProof<S> {
    let (certificate, (question, witness)) = (&file.certificates[0], &file.witnesses[0]);
    TableProof::from_parts(file.header.key, *question, certificate.clone(), witness.clone())
}

fn proof<S: TableVerifier>(file: File<S>) -> Proof {
    let fingerprint = inner::<S>(&file).fingerprint();
    file.into_proof(fingerprint)
}

fn identity(proof: &Proof, name: &[u8]) -> TableId {
    TableId::new(name, proof.manifest().schema.as_ref().expect("a typed proof has a schema"))
}

/// A scheme's refusal in the words of a table, whose columns and not the key have the ranges.
fn refusal(error: hs_core::Error) -> Error {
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
        File::<S>::read::<v1::TypedProof<_, _>>(file, true).map(proof::<S>)
    }

    fn authenticate(&self, key: &Key, proof: &Proof, name: &[u8]) -> Result<()> {
        let inner = inner(proof.0.get::<File<S>>()?);
        Ok(self.0.authenticate_table(key.open()?, &identity(proof, name), &inner)?)
    }

    fn check(&self, key: &Key, proof: &Proof, work: &Work) -> Result<()> {
        let (key, file) = (key.open()?, proof.0.get::<File<S>>()?);
        let (table, inner) = (identity(proof, &proof.manifest().signed_name()), inner(file));
        Rejection::ResultCount.unless(file.witnesses.len() == 1)?;
        match (work, &proof.said().outcome) {
            (Work::Query(query), Outcome::Rows(answer)) => {
                self.0.verify_query(key, table.name(), query, answer, &inner)
            }
            (Work::V1Query(query), Outcome::Groups(groups)) => {
                self.0.verify_v1_query(key, table.name(), query, groups, &inner)
            }
            (_, outcome) => {
                let (program, outputs) = (work.program()?, outcome.outputs()?);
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
    use crate::manifest::Manifest;
    use crate::plan::Plan;
    use crate::proof::Said;
    use crate::signer::SignedTable;
    use crate::stored::{Object, malformed};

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
            signed: &SignedTable,
            plan: &Plan,
            rng: &mut dyn CryptoRng,
        ) -> Result<Proof> {
            let (key, Signed::<S>(manifest, table)) = (key.open()?, signed.0.get()?);
            let (outcome, inner) = match &plan.work {
                Work::Query(query) => (self.0.eval_query(key, table, query, rng))
                    .map(|(answer, inner)| (Outcome::Rows(answer), inner)),
                work => (self.0.eval_table_program(key, table, work.program()?, rng))
                    .map(|(outputs, inner)| (Outcome::of_outputs(outputs), inner)),
            }
            .map_err(refusal)?;
            let wording = Some(plan.wording());
            Ok(proof::<S>(ProofFile {
                header: Header::new(S::NAME, kind::TABLE_PROOF, inner.key_fingerprint()),
                said: Said { sources: vec![manifest.clone()], outcome, wording }.into(),
                certificates: vec![inner.certificate().clone()],
                witnesses: vec![(inner.question(), inner.witness().clone())],
            }))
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
