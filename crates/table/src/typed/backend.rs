//! Every scheme for typed tables behind one interface.

use std::io::Read;

use hs_core::envelope::Header;
use hs_core::{Encoding, Error, Rejection, rng};
use hs_query::{SignedTable, Table, TableProof, TableScheme};

use super::files::{Proved, Signed};
use crate::answer::{Outcome, integers};
use crate::claim::Claim;
use crate::kind;
use crate::manifest::Manifest;
use crate::question::Work;
use crate::stored::{Dataset, Key, Signing, Stored};

/// Callers pass only typed objects of this scheme, and of the kind that each argument names.
pub trait TypedBackend: Send + Sync {
    fn read_signed(&self, file: &mut dyn Read) -> Result<Dataset, Error>;
    fn read_proof(&self, file: &mut dyn Read) -> Result<Dataset, Error>;
    /// Decodes one of `hs-query`'s own kinds, and returns its length.
    fn read_other(&self, kind: &str, file: &mut dyn Read) -> Result<u64, Error>;

    fn sign(&self, key: &Key, manifest: Manifest, table: &Table) -> Result<Dataset, Error>;
    fn prove(
        &self,
        key: &Key,
        signed: &Dataset,
        work: &Work,
        claim: Claim,
    ) -> Result<Dataset, Error>;
    /// Checks that the signer vouched for the proof's manifest.
    fn authenticate(&self, key: &Key, proof: &Dataset) -> Result<(), Error>;
    /// Checks that the proof's outcome is that of `work`.
    fn check(&self, key: &Key, proof: &Dataset, work: &Work) -> Result<(), Error>;
    fn outcome<'a>(&self, proof: &'a Dataset) -> &'a Outcome;
}

fn stored_signed<S: TableScheme>(signed: Signed<S>) -> Dataset {
    let header = Header::new(S::NAME, kind::SIGNED_TABLE, signed.table.key_fingerprint());
    let (manifest, fingerprint) = (signed.manifest.clone(), signed.table.fingerprint());
    Stored::new(header, Signing { manifest, fingerprint, claim: None }, signed)
}

fn stored_proof<S: TableScheme>(proved: Proved<S>) -> Dataset {
    let header = Header::new(S::NAME, kind::TABLE_PROOF, proved.proof.key_fingerprint());
    let (manifest, fingerprint) = (proved.manifest.clone(), proved.proof.fingerprint());
    Stored::new(
        header,
        Signing { manifest, fingerprint, claim: Some(proved.claim.clone()) },
        proved,
    )
}

impl<S: TableScheme> TypedBackend for S {
    fn read_signed(&self, file: &mut dyn Read) -> Result<Dataset, Error> {
        Signed::<S>::read_from(file).map(stored_signed)
    }

    fn read_proof(&self, file: &mut dyn Read) -> Result<Dataset, Error> {
        Proved::<S>::read_from(file).map(stored_proof)
    }

    fn read_other(&self, kind: &str, file: &mut dyn Read) -> Result<u64, Error> {
        Ok(match kind {
            hs_query::kind::SIGNED_TABLE => SignedTable::<S>::read_from(file)?.encoded_len(),
            _ => TableProof::<S>::read_from(file)?.encoded_len(),
        })
    }

    fn sign(&self, key: &Key, manifest: Manifest, table: &Table) -> Result<Dataset, Error> {
        let table = self.sign_table(key.get(), &manifest.name(), table, &mut rng::system())?;
        Ok(stored_signed(Signed { manifest, table }))
    }

    fn prove(
        &self,
        key: &Key,
        signed: &Dataset,
        work: &Work,
        claim: Claim,
    ) -> Result<Dataset, Error> {
        let (Signed::<S> { manifest, table }, rng) = (signed.get(), &mut rng::system());
        let (outcome, proof) = match work {
            Work::Query(query) => {
                let (groups, proof) = self.eval_query(key.get(), table, query, rng)?;
                (Outcome::Groups(groups), proof)
            }
            Work::Program(program) => {
                let (outputs, proof) = self.eval_table_program(key.get(), table, program, rng)?;
                (Outcome::outputs(outputs), proof)
            }
        };
        Ok(stored_proof(Proved { manifest: manifest.clone(), outcome, proof, claim }))
    }

    fn authenticate(&self, key: &Key, proof: &Dataset) -> Result<(), Error> {
        let Proved::<S> { manifest, proof, .. } = proof.get();
        self.authenticate_table(key.get(), &manifest.table_id(), proof)
    }

    fn check(&self, key: &Key, proof: &Dataset, work: &Work) -> Result<(), Error> {
        let Proved::<S> { manifest, outcome, proof, .. } = proof.get();
        let id = manifest.table_id();
        match (work, outcome) {
            (Work::Query(query), Outcome::Groups(groups)) => {
                self.verify_query(key.get(), id.name(), query, groups, proof)
            }
            (Work::Program(program), Outcome::Outputs(outputs)) => {
                self.verify_table_program(key.get(), &id, program, &integers(&outputs.0), proof)
            }
            _ => Err(Rejection::ResultCount.into()),
        }
    }

    fn outcome<'a>(&self, proof: &'a Dataset) -> &'a Outcome {
        &proof.get::<Proved<S>>().outcome
    }
}
