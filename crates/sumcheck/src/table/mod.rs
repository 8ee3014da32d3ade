//! `sumcheck` on tables: what both parties know, and the verifier.

#[cfg(feature = "prover")]
mod cost;
#[cfg(feature = "prover")]
mod prover;
#[cfg(feature = "prover")]
mod strands;

#[cfg(feature = "prover")]
pub use cost::Cost;
use hs_core::{Error, Fingerprint, Rejection, VerifyingKey, envelope};
use hs_query::{
    Query, Strands, TableId, TableProof, TableVerifier, Value,
    implement::{Admitted, Claimed, TableStatement},
};
#[cfg(all(test, feature = "prover"))]
pub(crate) use prover::start;

use crate::{
    Sumcheck,
    argument::{Stages, argue, shape_of},
    certificate::{Certificate, Subject},
    parameters::Layout,
    preset::NAME,
    program::{self, count_products},
    proof::{Replay, Replayed},
    transcript::Context,
    v1,
    witness::Witness,
};

impl TableVerifier for Sumcheck {
    type TableCertificate = Certificate;
    type TableWitness = Witness;

    fn check_table_proof(
        &self,
        statement: &TableStatement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        replay(statement.key, statement.tables, statement.claimed, proof)?.check()
    }

    fn check_v1_proof(
        &self,
        statement: &hs_query::v1::Statement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        v1::replay(statement, proof)?.check()
    }

    fn check_table_certificate(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        proof: &TableProof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        proof.certificate().check(&key.material().lhs, subject(key.fingerprint(), table))
    }
}

pub(crate) fn subject(key: Fingerprint, table: &TableId) -> Subject {
    Subject::Table(table.digest(NAME, key))
}

/// What both parties know of a question about a table.
pub(crate) enum Instance<'a> {
    Query(Box<Answered<'a>>),
    Program(program::Instance<'a>),
}

/// A query with its answer.
pub(crate) struct Answered<'a> {
    pub query: &'a Query,
    pub results: Vec<Vec<Vec<Value>>>,
    pub stages: Stages,
    /// The digest of the answer.
    result: [u8; 32],
}

impl<'a> Instance<'a> {
    /// The question, under a key of this layout.
    pub fn new(key: Layout, tables: &[TableId], claimed: Claimed<'a>) -> Result<Self, Error> {
        for table in tables {
            Rejection::Certificate.unless(table.schema().rows() <= key.rows)?;
        }
        let schema = tables[0].schema();
        Ok(match claimed {
            Claimed::Query(query, answer) => {
                let results = query.results(answer)?;
                let stages = Stages::new(shape_of(query.plan(), &results), key);
                Self::Query(
                    Answered { query, results, stages, result: envelope::digest(answer) }.into(),
                )
            }
            Claimed::Program(program, result) => {
                let strands = Strands::of(schema);
                let (counted, strand) = ((program, count_products(program)), |c| strands.value(c));
                Self::Program(program::Instance::new(key, counted, result, schema.rows(), strand))
            }
        })
    }

    pub fn context<'c>(
        &self,
        key: Fingerprint,
        tables: &[TableId],
        certificates: impl IntoIterator<Item = &'c Certificate>,
    ) -> Context<'c> {
        let (circuit, result) = match self {
            Self::Query(answered) => (*answered.query.digest().as_bytes(), answered.result),
            Self::Program(instance) => instance.digests(),
        };
        let signings = tables.iter().map(|table| subject(key, table)).zip(certificates).collect();
        Context { key, signings, circuit, result }
    }
}

/// Replays a proof that has a certificate for each of the `tables`.
pub(crate) fn replay<'a>(
    key: &'a VerifyingKey<Sumcheck>,
    tables: &[TableId],
    claimed: Claimed<'_>,
    proof: &'a TableProof<Sumcheck>,
) -> Result<Replayed<'a>, Error> {
    let layout = key.material().layout(key.info().limits())?;
    Rejection::Shape.unless(proof.witnesses().len() == 1)?;
    let instance = Instance::new(layout, tables, claimed)?;
    let context = instance.context(key.fingerprint(), tables, proof.certificates());
    let mut verifier = Replay::new(key.material(), context, proof.witness())?;
    let ending = match &instance {
        Instance::Query(answered) => argue(&mut verifier, &answered.stages, None),
        Instance::Program(instance) => instance.argue(&mut verifier, None),
    }?;
    verifier.finish(ending)
}
