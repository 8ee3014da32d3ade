//! `sumcheck` on tables: what both parties know, and the verifier.

#[cfg(feature = "prover")]
mod cost;
#[cfg(feature = "prover")]
mod prover;
#[cfg(feature = "prover")]
mod strands;

use std::{cmp::Reverse, collections::HashMap};

#[cfg(feature = "prover")]
pub use cost::Cost;
use hs_core::{Error, Fingerprint, Rejection, VerifyingKey, envelope};
use hs_query::{
    Query, Strands, TableId, TablePart, TableProof, TableVerifier, Value,
    implement::{Admitted, Claimed, TableStatement},
};
#[cfg(all(test, feature = "prover"))]
pub(crate) use prover::{Served, start};

use crate::{
    Sumcheck,
    argument::{
        Stages, argue,
        placement::{Signer, Signing},
        shape_of,
    },
    certificate::{Certificate, Subject},
    parameters::Layout,
    preset::NAME,
    program::{self, count_products},
    proof::{Replay, Replayed},
    transcript::Context,
    v1,
    witness::{POINT_BYTES, Witness},
};

impl TableVerifier for Sumcheck {
    type TableCertificate = Certificate;
    type TableWitness = Witness;

    fn check_table_proof(
        &self,
        statement: &TableStatement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        replay(statement.parts, statement.claimed, proof)?.check()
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
    /// The question about these `parts`. `key` gives a key's fingerprint and layout.
    pub fn new<'p, K: 'p>(
        parts: impl IntoIterator<Item = &'p TablePart<'p, K>>,
        key: impl Fn(&K) -> Result<(Fingerprint, Layout), Error>,
        claimed: Claimed<'a>,
    ) -> Result<Self, Error> {
        let (parts, mut signers, mut signings) =
            (Vec::from_iter(parts), HashMap::new(), Vec::new());
        for (signing, part) in parts.iter().enumerate() {
            let ((fingerprint, layout), rows) = (key(part.key)?, part.id.schema().rows());
            Rejection::Certificate.unless(rows <= layout.rows)?;
            let signer = *signers.entry(fingerprint).or_insert(Signer { signing, layout });
            signings.push(Signing { table: part.table, rows, signer });
        }
        // The longest blocks give the fewest commitments.
        let signers = signings.iter().map(|signing| signing.signer);
        let host = signers.min_by_key(|it| Reverse(it.layout.variables)).ok_or(Rejection::Shape)?;
        let schema = parts[0].id.schema();
        Ok(match claimed {
            Claimed::Query(query, answer) => {
                let results = query.results(answer)?;
                let stages = Stages::new(shape_of(query.plan(), &results), &signings, host);
                Self::Query(
                    Answered { query, results, stages, result: envelope::digest(answer) }.into(),
                )
            }
            Claimed::Program(program, result) => {
                let strands = Strands::of(schema);
                let (counted, strand) = ((program, count_products(program)), |c| strands.value(c));
                Self::Program(program::Instance::new(
                    host.layout,
                    counted,
                    result,
                    schema.rows(),
                    strand,
                ))
            }
        })
    }

    /// `signings` has the key, the identity and the certificate of each part.
    pub fn context<'c>(
        &self,
        signings: &[(Fingerprint, &TableId, &'c Certificate)],
    ) -> Context<'c> {
        let (circuit, result) = match self {
            Self::Query(answered) => (*answered.query.digest().as_bytes(), answered.result),
            Self::Program(instance) => instance.digests(),
        };
        let subjects =
            signings.iter().map(|&(key, id, certificate)| (subject(key, id), certificate));
        Context { key: signings[0].0, signings: subjects.collect(), circuit, result }
    }
}

/// Replays a proof that has a certificate for each of the `parts`.
pub(crate) fn replay<'a>(
    parts: &[TablePart<'a, VerifyingKey<Sumcheck>>],
    claimed: Claimed<'_>,
    proof: &'a TableProof<Sumcheck>,
) -> Result<Replayed<'a>, Error> {
    let about = |key: &VerifyingKey<Sumcheck>| {
        Ok((key.fingerprint(), key.material().layout(key.info().limits())?))
    };
    Rejection::Shape.unless(proof.witnesses().len() == 1)?;
    let instance = Instance::new(parts, about, claimed)?;
    if let Instance::Query(answered) = &instance {
        // Counting the messages takes memory for each block, which a short proof must not cost.
        let advice = (0..3).flat_map(|stage| answered.stages.advice(stage));
        let blocks =
            advice.flat_map(|(_, placed)| &placed.pieces).map(|piece| piece.layout.blocks());
        let room = proof.witness().points.0.len() / POINT_BYTES;
        Rejection::Shape.unless(blocks.map(|blocks| blocks as u64).sum::<u64>() <= room as u64)?;
    }
    let signings = parts.iter().zip(proof.certificates());
    let signings =
        signings.map(|(part, certificate)| (part.key.fingerprint(), &part.id, certificate));
    let context = instance.context(&Vec::from_iter(signings));
    let keys = parts.iter().map(|part| part.key.material()).collect();
    let mut verifier = Replay::new(keys, context, proof.witness())?;
    let ending = match &instance {
        Instance::Query(answered) => argue(&mut verifier, &answered.stages, None),
        Instance::Program(instance) => instance.argue(&mut verifier, None),
    }?;
    verifier.finish(ending)
}
