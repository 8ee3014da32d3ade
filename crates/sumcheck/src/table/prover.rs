//! `sumcheck` as a [`TableScheme`]: the signer and the prover.

use std::{borrow::Cow, collections::BTreeMap};

use hs_core::{
    Error, EvaluationKey, Limit, Rejection, SigningKey, VerifyingKey, envelope, rng::Seed,
    wire::ByteArray,
};
use hs_query::{
    Holding, ServedPart, SignedTable, Strands, TableScheme,
    crew::Crew,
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
    argument::{
        self, argue,
        knowledge::Knowledge,
        server::{Server, Signings},
    },
    certificate::Certificate,
    commitment::OpeningKey,
    grid::SignedStrand,
    keys,
    proof::{Ending, Prover},
    secrets::Party,
    transcript::Transcript,
    v1,
    witness::Witness,
};

/// A part of a table has at most [`Limits::max_values`](hs_core::Limits::max_values) rows.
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
        parts: &[ServedPart<'_, Self>],
        proving: &Proving<'_>,
    ) -> Result<Vec<Witness>, Error> {
        let held = parts.iter().filter_map(|it| Some((it.part.key, it.signed?)));
        for ((key, table), cells) in held.zip(&proving.cells).filter(|_| !proving.is_forgery) {
            table.certificate().require_seal(table.state().seal(key.info(), cells))?;
        }
        let (instance, coins, mut prover) =
            start(parts, proving.claimed, &proving.seed, proving.crew)?;
        if let Instance::Query(answered) = &instance
            && !proving.crew.leads()
        {
            let assist = |server: &mut Server<'_>| server.assist();
            return answered.serve(parts, proving.solution, &coins, assist).map(|()| vec![]);
        }
        let ending = instance.prove(&mut prover, parts, proving.solution, &coins)?;
        v1::check_bases(parts[0].part.key, &ending)?;
        Ok(vec![prover.finish(ending)?])
    }
}

/// The parts that a question reads.
pub(crate) struct Served<'a>(pub &'a [ServedPart<'a, Sumcheck>]);

impl Signings for Served<'_> {
    fn key(&self, signing: usize) -> &OpeningKey {
        &self.0[signing].part.key.material().commitment
    }

    fn holds(&self, signing: usize) -> bool {
        self.0[signing].signed.is_some()
    }

    fn strand(&self, signing: usize, strand: usize) -> Result<SignedStrand, Error> {
        let ServedPart { part, signed, .. } = &self.0[signing];
        let (layout, schema) =
            (part.key.material().layout(part.key.info().limits())?, part.id.schema());
        let state = signed.expect("it is held").state();
        state.strand(&Strands::of(schema), layout.fitted(schema.rows()), strand)
    }
}

impl Answered<'_> {
    /// Does some `work` with the server's side of the argument.
    fn serve<T>(
        &self,
        parts: &[ServedPart<'_, Sumcheck>],
        solution: Option<&Solution<'_>>,
        coins: &Seed,
        work: impl FnOnce(&mut Server<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let solved =
            || self.query.solve_held(Holding::of_served(parts), &self.results).map(Cow::Owned);
        let solution = solution.map_or_else(solved, |it| Ok(Cow::Borrowed(it)));
        let solution = solution.map_err(|error| Error::InvalidProgram(error.to_string()))?;
        let knowledge = Knowledge::new(&solution)?;
        let witness = argument::witness::Witness::new(&self.stages.shape, &knowledge);
        work(&mut Server::new(
            &self.stages,
            witness,
            &Served(parts),
            coins.stream("advice blinds", 0),
        ))
    }
}

impl Instance<'_> {
    /// For the first signing under each key, the variables of the longest vector that is committed or opened.
    fn variables(&self) -> BTreeMap<usize, usize> {
        let answered = match self {
            Self::Query(answered) => answered,
            Self::Program(instance) => return [(0, instance.variables())].into(),
        };
        // The first key has the bases for pads.
        let mut longest = BTreeMap::from([(0, 0)]);
        for opening in &answered.stages.openings {
            let variables = longest.entry(opening.key).or_default();
            *variables = opening.rounds.len().max(*variables);
        }
        longest
    }

    /// Runs the argument for a party that has the `parts`, and perhaps a query's `solution`.
    pub fn prove(
        &self,
        party: &mut impl Party,
        parts: &[ServedPart<'_, Sumcheck>],
        solution: Option<&Solution<'_>>,
        coins: &Seed,
    ) -> Result<Ending, Error> {
        match self {
            Self::Query(answered) => answered.serve(parts, solution, coins, |server| {
                argue(party, &answered.stages, Some(server))
            }),
            Self::Program(instance) => {
                let (served, table) = (Served(parts), parts[0].signed.expect("it is held").table());
                let held =
                    instance.strands().map(|it| served.strand(0, it)).collect::<Result<_, _>>()?;
                let columns = (0..table.schema().columns().len()).map(|c| table.cells(c).values());
                let knowledge = instance.knowledge(served.key(0), columns.collect(), held, coins);
                instance.argue(party, Some(&knowledge))
            }
        }
    }
}

/// All that the prover has before its first message. `seed` depends on the cells at hand.
pub(crate) fn start<'a>(
    parts: &[ServedPart<'a, Sumcheck>],
    claimed: Claimed<'a>,
    seed: &Seed,
    crew: Crew<'_>,
) -> Result<(Instance<'a>, Seed, Prover<'a>), Error> {
    let about = |key: &EvaluationKey<Sumcheck>| {
        Ok((key.fingerprint(), key.material().layout(key.info().limits())?))
    };
    for ServedPart { part, .. } in parts {
        Limit::Values.check(part.id.schema().rows() as u64, about(part.key)?.1.rows as u64)?;
        if part.key.fingerprint() != parts[0].part.key.fingerprint() {
            [part.key, parts[0].part.key].into_iter().try_for_each(v1::require_auditable)?;
        }
    }
    let instance = Instance::new(parts.iter().map(|it| &it.part), about, claimed)?;
    let mut secrets = Vec::new();
    for (signing, variables) in instance.variables() {
        keys::audit(parts[signing].part.key, variables)?;
        secrets.push(envelope::digest(parts[signing].part.key.material()));
    }
    let signings = parts.iter().map(|it| (it.part.key.fingerprint(), &it.part.id, it.certificate));
    let transcript = Transcript::new(&instance.context(&Vec::from_iter(signings)));

    // The caller's generator may be weak. So the coins are hashed from the secret blinds too, and
    // from everything else that a message depends on.
    let states = Vec::from_iter(parts.iter().filter_map(|it| Some(it.signed?.state())));
    secrets.extend([seed.bytes(""), envelope::digest(&states)]);
    let own = transcript.seed("hs 2 sumcheck own coins", &[secrets.as_flattened()]);
    let all = crew.each(ByteArray::<32>(own.bytes("")))?;
    let number = (crew.number() as u64).to_le_bytes();
    let coins = Seed::derive("hs 2 sumcheck table coins", &[&envelope::digest(&all), &number]);
    let prover =
        Prover::new(parts.iter().map(|it| it.part.key.material()).collect(), transcript, &coins);
    Ok((instance, coins, prover))
}
