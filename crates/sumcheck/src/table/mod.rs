//! `sumcheck` as a [`TableScheme`].

mod strands;

use hs_core::{
    Error, EvaluationKey, Fingerprint, Limit, Rejection, Scheme, SigningKey, VerifyingKey,
    envelope, rng::Seed,
};
use hs_query::{
    Argument, SignedTable, TableId, TableProof, TableScheme,
    implement::{Claimed, Proving, TableSigning, TableStatement},
};
use strands::State;

use crate::{
    Sumcheck,
    certificate::{Certificate, Subject},
    keys::Server,
    parameters::Layout,
    program::{self, count_products},
    proof::{Claim, Prover, Replay, Replayed},
    query,
    secrets::Party,
    transcript::{Context, Transcript},
    witness::Witness,
};

/// A table has at most [`Limits::max_values`](hs_core::Limits::max_values) rows.
impl TableScheme for Sumcheck {
    const HIDING: bool = true;

    type TableCertificate = Certificate;
    type TableState = State;
    type TableWitness = Witness;

    fn certify_table(
        &self,
        key: &SigningKey<Self>,
        signing: &TableSigning<'_>,
    ) -> Result<(Certificate, State), Error> {
        let (layout, rows) =
            (key.material().layout(key.info().limits())?, signing.id.schema().rows());
        Limit::Values.check(rows as u64, layout.rows as u64)?;
        let subject = subject(key.fingerprint(), signing.id);
        Ok(strands::sign(
            key.material(),
            layout.fitted(rows),
            subject,
            &signing.seed,
            signing.table,
        ))
    }

    /// A verifying key is too short to recompute a commitment, so this goes by the seal.
    fn check_table_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedTable<Self>,
    ) -> Result<(), Error> {
        let certificate = signed.certificate();
        certificate.check(&key.material().lhs, subject(key.fingerprint(), signed.id()))?;
        Rejection::Equation.unless(signed.state().seal(signed.table()) == certificate.seal.0)
    }

    fn prove_table(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        proving: &Proving<'_>,
    ) -> Result<Witness, Error> {
        let (instance, coins, mut prover) = start(key, signed, proving.claimed, &proving.seed)?;
        let claim = instance.prove(&mut prover, key.material(), signed, &coins)?;
        prover.finish(claim)
    }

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
    ) -> Result<(), Error> {
        proof.certificate().check(&key.material().lhs, subject(key.fingerprint(), table))
    }
}

fn subject(key: Fingerprint, table: &TableId) -> Subject {
    Subject::Table(table.digest(Sumcheck::NAME, key))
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
                let (counted, strand) =
                    ((program, count_products(program)), |c| schema.value_strand(c));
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

    /// Runs the argument for a party that holds the table.
    pub fn prove(
        &self,
        party: &mut impl Party,
        key: &Server,
        signed: &SignedTable<Sumcheck>,
        coins: &Seed,
    ) -> Result<Claim, Error> {
        let (Self::Query(_, layout) | Self::Program(_, layout)) = self;
        let table = signed.table();
        let strand = |strand| signed.state().strand(table.schema(), *layout, strand);
        match self {
            Self::Query(argument, _) => {
                let steps = argument.witness(table);
                let steps = steps.map_err(|error| Error::InvalidProgram(error.to_string()))?;
                let knowledge = query::Knowledge { table, steps, strand: &strand };
                query::argue(party, argument, *layout, Some(&knowledge))
            }
            Self::Program(instance, _) => {
                let held = instance.strands().map(strand).collect::<Result<_, _>>()?;
                let columns = (0..table.schema().columns().len()).map(|c| table.cells(c).values());
                let knowledge = instance.knowledge(&key.commitment, columns.collect(), held, coins);
                instance.argue(party, Some(&knowledge))
            }
        }
    }
}

/// All that the prover has before its first message. `seed` depends on the cells at hand.
pub(crate) fn start<'a>(
    key: &'a EvaluationKey<Sumcheck>,
    signed: &SignedTable<Sumcheck>,
    claimed: Claimed<'a>,
    seed: &Seed,
) -> Result<(Instance<'a>, Seed, Prover<'a>), Error> {
    let (server, id) = (key.material(), signed.id());
    let layout = server.layout(key.info().limits())?;
    Limit::Values.check(id.schema().rows() as u64, layout.rows as u64)?;
    let instance = Instance::new(layout, id, claimed)?;
    let transcript =
        Transcript::new(&instance.context(key.fingerprint(), id, signed.certificate()));

    // The caller's generator may be weak. So the coins are hashed from the secret blinds too, and
    // from everything else that a message depends on.
    let (state, tables) =
        rayon::join(|| envelope::digest(signed.state()), || envelope::digest(server));
    let coins =
        transcript.seed("hs 1 sumcheck table coins", &[&seed.bytes::<32>(""), &state, &tables]);
    let prover = Prover::new(server, transcript, &coins);
    Ok((instance, coins, prover))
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
    let claim = match &instance {
        Instance::Query(argument, layout) => query::argue(&mut verifier, argument, *layout, None),
        Instance::Program(instance, _) => instance.argue(&mut verifier, None),
    }?;
    verifier.finish(claim)
}
