//! `sumcheck` on tables: what both parties know, and the verifier.

#[cfg(feature = "prover")]
mod prover;
#[cfg(feature = "prover")]
mod strands;

use hs_core::{Error, Fingerprint, Rejection, VerifyingKey, envelope};
use hs_query::{
    Argument, Strands, TableId, TableProof, TableVerifier,
    implement::{Admitted, Claimed, TableStatement},
};
#[cfg(all(test, feature = "prover"))]
pub(crate) use prover::start;

use crate::{
    Sumcheck,
    certificate::{Certificate, Subject},
    parameters::Layout,
    preset::NAME,
    program::{self, count_products},
    proof::{Replay, Replayed},
    query,
    transcript::Context,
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
        replay(statement.key, statement.table, statement.claimed, proof)?.check()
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

fn subject(key: Fingerprint, table: &TableId) -> Subject {
    Subject::Table(table.digest(NAME, key))
}

/// What both parties know of a question about a table.
pub(crate) enum Instance<'a> {
    Query(Box<Argument<'a>>, Layout),
    Program(program::Instance<'a>, Layout),
}

impl<'a> Instance<'a> {
    /// The question, under a key of this layout.
    fn new(key: Layout, table: &TableId, claimed: Claimed<'a>) -> Result<Self, Error> {
        let (schema, layout) = (table.schema(), key.fitted(table.schema().rows()));
        Ok(match claimed {
            Claimed::Query(query, answer) => Self::Query(Box::new(query.argument(answer)?), layout),
            Claimed::Program(program, result) => {
                let strands = Strands::of(schema);
                let (counted, strand) = ((program, count_products(program)), |c| strands.value(c));
                Self::Program(
                    program::Instance::new(key, counted, result, layout.rows, strand),
                    layout,
                )
            }
        })
    }

    fn context<'c>(
        &self,
        key: Fingerprint,
        table: &TableId,
        certificate: &'c Certificate,
    ) -> Context<'c> {
        let (circuit, result) = match self {
            Self::Query(argument, _) => (argument.digest(), envelope::digest(argument.answer())),
            Self::Program(instance, _) => instance.digests(),
        };
        Context { key, subject: subject(key, table), certificate, circuit, result }
    }
}

/// Replays a proof about a table.
pub(crate) fn replay<'a>(
    key: &'a VerifyingKey<Sumcheck>,
    table: &TableId,
    claimed: Claimed<'_>,
    proof: &'a TableProof<Sumcheck>,
) -> Result<Replayed<'a>, Error> {
    let layout = key.material().layout(key.info().limits())?;
    Rejection::Certificate.unless(table.schema().rows() <= layout.rows)?;
    let instance = Instance::new(layout, table, claimed)?;
    let context = instance.context(key.fingerprint(), table, proof.certificate());
    let mut verifier = Replay::new(key.material(), context, proof.witness())?;
    let ending = match &instance {
        Instance::Query(argument, layout) => query::argue(&mut verifier, argument, *layout, None),
        Instance::Program(instance, _) => instance.argue(&mut verifier, None),
    }?;
    verifier.finish(ending)
}
