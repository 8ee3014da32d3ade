//! A typed table and a proof about one, in `hs-core`'s envelope. `docs/cddl/cli.cddl` has them.

use std::io::{Read, Write};

use hs_core::envelope::Header;
use hs_core::{Encoding, Error};
use hs_query::{SignedTable, Table, TableProof, TableScheme};

use crate::answer::Outcome;
use crate::claim::Claim;
use crate::kind::{SIGNED_TABLE, TABLE_PROOF};
use crate::manifest::Manifest;

/// The table's identity is that of the manifest.
pub struct Signed<S: TableScheme> {
    pub manifest: Manifest,
    pub table: SignedTable<S>,
}

impl<S: TableScheme> Encoding for Signed<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Signed { manifest, table } = self;
        let body = (manifest, table.table(), table.certificate(), table.state());
        Header::new(S::NAME, SIGNED_TABLE, table.key_fingerprint()).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, SIGNED_TABLE)?;
        let (manifest, cells, certificate, state): (Manifest, Table, _, _) =
            header.read_body(reader)?;
        if manifest.schema.as_ref() != Some(cells.schema()) {
            return Err(Error::Malformed("its cells are not those that it describes".into()));
        }
        let table = SignedTable::from_parts(header.key, manifest.name(), cells, certificate, state);
        Ok(Signed { manifest, table })
    }
}

pub struct Proved<S: TableScheme> {
    pub manifest: Manifest,
    pub outcome: Outcome,
    pub proof: TableProof<S>,
    pub claim: Claim,
}

impl<S: TableScheme> Encoding for Proved<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Proved { manifest, outcome, proof, claim } = self;
        let body =
            (manifest, outcome, proof.certificate(), (proof.question(), proof.witness()), claim);
        Header::new(S::NAME, TABLE_PROOF, proof.key_fingerprint()).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, TABLE_PROOF)?;
        let (manifest, outcome, certificate, (question, witness), claim) =
            header.read_body(reader)?;
        let proof = TableProof::from_parts(header.key, question, certificate, witness);
        Ok(Proved { manifest, outcome, proof, claim })
    }
}
