//! `sumcheck` as a [`TableScheme`]: the signer and the prover.

use std::borrow::Cow;

use hs_core::{
    Error, EvaluationKey, Limit, Rejection, SigningKey, VerifyingKey, envelope, rng::Seed,
};
use hs_query::{
    SignedTable, Strands, TableScheme,
    implement::{Admitted, Claimed, Proving, TableSigning},
    plan::Solution,
};

use super::{
    Answered, Instance,
    strands::{self, State},
    subject,
};
use crate::{
    Sumcheck,
    argument::{self, argue, knowledge::Knowledge, server::Server},
    certificate::Certificate,
    keys,
    proof::{Ending, Prover},
    secrets::Party,
    transcript::Transcript,
    v1,
    witness::Witness,
};

/// A table has at most [`Limits::max_values`](hs_core::Limits::max_values) rows.
impl TableScheme for Sumcheck {
    type TableState = State;

    fn certify_table(
        &self,
        key: &SigningKey<Self>,
        signing: &TableSigning<'_>,
    ) -> Result<(Certificate, State), Error> {
        let (layout, rows) =
            (key.material().layout(key.info().limits())?, signing.id.schema().rows());
        Limit::Values.check(rows as u64, layout.rows as u64)?;
        let subject = subject(key.fingerprint(), signing.id);
        Ok(strands::sign(key, layout.fitted(rows), subject, &signing.seed, signing.table))
    }

    /// A verifying key is too short to recompute a commitment, so this goes by the seal.
    fn check_table_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedTable<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let certificate = signed.certificate();
        certificate.check(&key.material().lhs, subject(key.fingerprint(), signed.id()))?;
        let seal = signed.state().seal(key.info(), &signed.table().digest());
        Rejection::Equation.unless(seal == certificate.seal.0)
    }

    fn prove_table(
        &self,
        key: &EvaluationKey<Self>,
        signed: &[&SignedTable<Self>],
        proving: &Proving<'_>,
    ) -> Result<Vec<Witness>, Error> {
        for (table, cells) in signed.iter().zip(&proving.cells).filter(|_| !proving.is_forgery) {
            table.certificate().require_seal(table.state().seal(key.info(), cells))?;
        }
        let (instance, coins, mut prover) = start(key, signed, proving.claimed, &proving.seed)?;
        let ending = instance.prove(&mut prover, key, signed, proving.solution, &coins)?;
        v1::check_bases(key, &ending)?;
        Ok(vec![prover.finish(ending)?])
    }
}

impl Instance<'_> {
    /// The variables of the longest vector that is committed or opened.
    fn variables(&self) -> usize {
        match self {
            Self::Query(answered) => answered.stages.variables,
            Self::Program(instance) => instance.variables(),
        }
    }

    /// Runs the argument for a party that holds the tables, and perhaps a query's `solution`.
    pub fn prove(
        &self,
        party: &mut impl Party,
        key: &EvaluationKey<Sumcheck>,
        signed: &[&SignedTable<Sumcheck>],
        solution: Option<&Solution<'_>>,
        coins: &Seed,
    ) -> Result<Ending, Error> {
        let (tables, bases) =
            (Vec::from_iter(signed.iter().map(|it| it.table())), &key.material().commitment);
        let layout = key.material().layout(key.info().limits())?;
        let strands = Vec::from_iter(tables.iter().map(|table| Strands::of(table.schema())));
        let strand = |table: usize, strand| {
            signed[table].state().strand(
                &strands[table],
                layout.fitted(tables[table].schema().rows()),
                strand,
            )
        };
        match self {
            Self::Query(answered) => {
                let Answered { query, results, stages, .. } = &**answered;
                let solved = || query.solve(&tables, results).map(Cow::Owned);
                let solution = solution.map_or_else(solved, |it| Ok(Cow::Borrowed(it)));
                let solution =
                    solution.map_err(|error| Error::InvalidProgram(error.to_string()))?;
                let knowledge = Knowledge::new(&solution);
                let witness = argument::witness::Witness::new(&stages.shape, &knowledge);
                let blinds = coins.stream("advice blinds", 0);
                argue(
                    party,
                    stages,
                    Some(&mut Server::new(stages, witness, bases, &strand, blinds)),
                )
            }
            Self::Program(instance) => {
                let held = instance.strands().map(|it| strand(0, it)).collect::<Result<_, _>>()?;
                let table = tables[0];
                let columns = (0..table.schema().columns().len()).map(|c| table.cells(c).values());
                let knowledge = instance.knowledge(bases, columns.collect(), held, coins);
                instance.argue(party, Some(&knowledge))
            }
        }
    }
}

/// All that the prover has before its first message. `seed` depends on the cells at hand.
pub(crate) fn start<'a>(
    key: &'a EvaluationKey<Sumcheck>,
    signed: &[&SignedTable<Sumcheck>],
    claimed: Claimed<'a>,
    seed: &Seed,
) -> Result<(Instance<'a>, Seed, Prover<'a>), Error> {
    let (server, ids) = (key.material(), Vec::from_iter(signed.iter().map(|it| it.id().clone())));
    let layout = server.layout(key.info().limits())?;
    for id in &ids {
        Limit::Values.check(id.schema().rows() as u64, layout.rows as u64)?;
    }
    let instance = Instance::new(layout, &ids, claimed)?;
    keys::audit(key, instance.variables())?;
    let transcript = Transcript::new(&instance.context(
        key.fingerprint(),
        &ids,
        signed.iter().map(|it| it.certificate()),
    ));

    // The caller's generator may be weak. So the coins are hashed from the secret blinds too, and
    // from everything else that a message depends on.
    let (state, tables) = rayon::join(
        || envelope::digest(&Vec::from_iter(signed.iter().map(|it| it.state()))),
        || envelope::digest(server),
    );
    let coins =
        transcript.seed("hs 1 sumcheck table coins", &[&seed.bytes::<32>(""), &state, &tables]);
    let prover = Prover::new(server, transcript, &coins);
    Ok((instance, coins, prover))
}
