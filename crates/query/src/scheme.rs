//! The trait of schemes that sign tables and prove answers.

use hs_core::{
    BigInt, Error, EvaluationKey, Program, Rejection, Scheme, SigningKey, VerifyingKey,
    envelope::digest,
    implement::Part,
    rng::{CryptoRng, Rng, Seed},
    wire::{ByteArray, Integer},
};

use crate::{
    Answer, Holding, Query, Schema, ServedPart, SignedTable, Table, TableId, TableProof,
    TableVerifier,
    crew::Crew,
    evaluate::Ties,
    implement::{Admitted, Claimed, Proving, TableSigning},
    parts,
    verifier::{admit, admit_program, admit_query, same_key},
};

/// A [`Scheme`] that also signs [`Table`]s and proves [`Query`]s, with the same keys.
///
/// A table's schema takes the place of the key's limits on values, which do not apply here. A
/// scheme whose keys bound the rows refuses a longer table when it signs.
///
/// **To use one**, call [`sign_table`](Self::sign_table), [`eval_query`](Self::eval_query) and
/// [`verify_query`](TableVerifier::verify_query). **To implement one**, write the methods marked *Hook*,
/// which must answer inconsistent material with an error, never a panic.
pub trait TableScheme: Scheme + TableVerifier {
    /// What the signer gives the server and no verifier sees, such as tags and blinds.
    type TableState: Part + Clone;

    /// Signs `table` under `name`. Signing twice under one name is safe, and
    /// [`TableProof::fingerprint`] tells the versions apart.
    fn sign_table<R: CryptoRng + ?Sized>(
        &self,
        key: &SigningKey<Self>,
        name: &[u8],
        table: &Table,
        rng: &mut R,
    ) -> Result<SignedTable<Self>, Error> {
        let id = TableId::new(name, table.schema());
        let identity = id.digest(Self::NAME, key.fingerprint());
        let parts = [fresh(rng), digest(key.material()), identity, table.digest()];
        let seed = Seed::derive("hs 1 table signing", &[parts.as_flattened()]);
        let (certificate, state) =
            self.certify_table(key, &TableSigning { id: &id, table, seed })?;
        Ok(SignedTable::from_parts(key.fingerprint(), name, table.clone(), certificate, state))
    }

    /// Checks on receipt that `signed` is the table `id`, with every signature valid.
    fn check_table(
        &self,
        key: &VerifyingKey<Self>,
        id: &TableId,
        signed: &SignedTable<Self>,
    ) -> Result<(), Error> {
        same_key(key.fingerprint(), signed.key_fingerprint())?;
        Rejection::Dataset.unless(signed.id() == id)?;
        self.check_table_signatures(key, signed, Admitted(()))
    }

    /// Runs `query` on the table. Returns its answer and their proof. Ties that `LIMIT` or `OFFSET`
    /// cuts are settled at random.
    fn eval_query<R: CryptoRng + ?Sized>(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        query: &Query,
        rng: &mut R,
    ) -> Result<(Answer, TableProof<Self>), Error> {
        self.eval_tables(key, &[signed], query, rng)
    }

    /// The same for several tables that one key signed, in the order of the query's schemas.
    fn eval_tables<R: CryptoRng + ?Sized>(
        &self,
        key: &EvaluationKey<Self>,
        signed: &[&SignedTable<Self>],
        query: &Query,
        rng: &mut R,
    ) -> Result<(Answer, TableProof<Self>), Error> {
        self.eval_parts(&ServedPart::wholes(key, signed), query, Crew::Alone, rng)
    }

    /// The same for tables in parts, each under its signer's key. On a `crew` of several machines,
    /// the lead calls this while each worker calls [`assist`](Self::assist).
    fn eval_parts<R: CryptoRng + ?Sized>(
        &self,
        parts: &[ServedPart<'_, Self>],
        query: &Query,
        crew: Crew<'_>,
        rng: &mut R,
    ) -> Result<(Answer, TableProof<Self>), Error> {
        solved(parts, query, crew, rng, |proving| prove(self, parts, proving))
    }

    /// A worker's share of [`eval_parts`](Self::eval_parts), given the same parts and query.
    fn assist<R: CryptoRng + ?Sized>(
        &self,
        parts: &[ServedPart<'_, Self>],
        query: &Query,
        crew: Crew<'_>,
        rng: &mut R,
    ) -> Result<(), Error> {
        solved(parts, query, crew, rng, |proving| self.prove_table(parts, proving)).map(drop)
    }

    /// Runs `program` on the table's columns, laid one after another. It may read no column in
    /// which a cell may be missing.
    fn eval_table_program<R: CryptoRng + ?Sized>(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        program: &Program,
        rng: &mut R,
    ) -> Result<(Vec<BigInt>, TableProof<Self>), Error> {
        admit_program(key.info(), signed.id().schema(), program)?;
        let result = signed.table().run(program)?;
        let parts = ServedPart::wholes(key, &[signed]);
        let proof = prove(self, &parts, &proving(&parts, Claimed::Program(program, &result), rng))?;
        Ok((result, proof))
    }

    /// *Hook.* Certifies the table's identity and signs its cells.
    fn certify_table(
        &self,
        key: &SigningKey<Self>,
        signing: &TableSigning<'_>,
    ) -> Result<(Self::TableCertificate, Self::TableState), Error>;

    /// *Hook.* Checks the certificate and the state against the table and its own identity.
    fn check_table_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedTable<Self>,
        _: Admitted,
    ) -> Result<(), Error>;

    /// *Hook.* Derives one witness for all parts, or one for each, and on a worker none. It need
    /// not notice that the claimed result is false.
    fn prove_table(
        &self,
        parts: &[ServedPart<'_, Self>],
        proving: &Proving<'_>,
    ) -> Result<Vec<Self::TableWitness>, Error>;
}

/// Answers `query`, and goes on to `prove` that.
fn solved<S: TableScheme, R: CryptoRng + ?Sized, T>(
    parts: &[ServedPart<'_, S>],
    query: &Query,
    crew: Crew<'_>,
    rng: &mut R,
    prove: impl FnOnce(&Proving<'_>) -> Result<T, Error>,
) -> Result<(Answer, T), Error> {
    let keys = Vec::from_iter(parts.iter().map(|it| it.part.key.info()));
    admit_query(&keys, &admit_parts(parts)?, query)?;
    // All machines must settle ties alike.
    let ties = crew.shared(ByteArray(fresh(rng)))?;
    let mut ties = Seed::derive("hs 2 ties", &[&ties.0]).stream("", 0);
    let ties = Ties::Random(&mut || ties.next_u64());
    let solution = query.plan().solve(Holding::of_served(parts), crew, ties);
    let solution = solution.map_err(|error| Error::InvalidProgram(error.to_string()))?;

    let answer = solution.answer();
    let claimed = Claimed::Query(query, &answer);
    let proved =
        prove(&Proving { solution: Some(&solution), crew, ..proving(parts, claimed, rng) })?;
    Ok((answer, proved))
}

/// The schema of each table, once the parts at hand are seen to be what they are said to be.
fn admit_parts<S: TableScheme>(parts: &[ServedPart<'_, S>]) -> Result<Vec<Schema>, Error> {
    for (part, signed) in parts.iter().filter_map(|it| Some((&it.part, it.signed?))) {
        same_key(part.key.fingerprint(), signed.key_fingerprint())?;
        Rejection::Dataset.unless(*signed.id() == part.id)?;
    }
    parts::schemas(parts.iter().map(|it| (it.part.table, it.part.key.fingerprint(), &it.part.id)))
}

/// One run of the prover, on a result that is true.
pub(crate) fn proving<'a, S: TableScheme, R: CryptoRng + ?Sized>(
    parts: &[ServedPart<'_, S>],
    claimed: Claimed<'a>,
    rng: &mut R,
) -> Proving<'a> {
    let (question, result) = match claimed {
        Claimed::Query(query, answer) => (query.digest(), digest(answer)),
        Claimed::Program(program, result) => {
            (program.digest(), digest(&Vec::from_iter(result.iter().cloned().map(Integer))))
        }
    };
    let signed = parts.iter().filter_map(|it| it.signed);
    let signings: Vec<_> = signed.clone().map(|it| *it.fingerprint().as_bytes()).collect();
    let cells: Vec<_> = signed.map(|it| it.table().digest()).collect();
    let inputs: [&[u8]; 5] =
        [&fresh(rng), signings.as_flattened(), question.as_bytes(), &result, cells.as_flattened()];
    let seed = Seed::derive("hs 1 table proving", &inputs);
    Proving { claimed, solution: None, seed, cells, crew: Crew::Alone, is_forgery: false }
}

pub(crate) fn prove<S: TableScheme>(
    scheme: &S,
    parts: &[ServedPart<'_, S>],
    proving: &Proving<'_>,
) -> Result<TableProof<S>, Error> {
    let keys = Vec::from_iter(parts.iter().map(|it| it.part.key.info()));
    let question = admit(&keys, &admit_parts(parts)?, proving.claimed)?;
    let witnesses = scheme.prove_table(parts, proving)?;
    let certificates = parts.iter().map(|it| it.certificate.clone()).collect();
    TableProof::of_tables(parts[0].part.key.fingerprint(), question, certificates, witnesses)
}

fn fresh<R: CryptoRng + ?Sized>(rng: &mut R) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng.fill_bytes(&mut bytes);
    bytes
}
