//! The trait.

use hs_core::{
    BigInt, Error, EvaluationKey, Fingerprint, KeyInfo, Program, Rejection, Scheme, SigningKey,
    VerifyingKey,
    envelope::digest,
    implement::Part,
    program::Interval,
    rng::{CryptoRng, Seed},
    wire::Integer,
};

use crate::{
    Answer, Query, Schema, SignedTable, Table, TableId, TableProof,
    implement::{Claimed, Proving, TableSigning, TableStatement},
};

/// A [`Scheme`] that also signs [`Table`]s and proves [`Query`]s, with the same keys.
///
/// A table's schema takes the place of the key's limits on values, which do not apply here. A
/// scheme whose keys bound the rows refuses a longer table when it signs.
///
/// **To use one**, call [`sign_table`](Self::sign_table), [`eval_query`](Self::eval_query) and
/// [`verify_query`](Self::verify_query). **To implement one**, write the methods marked *Hook*,
/// which must answer inconsistent material with an error, never a panic.
pub trait TableScheme: Scheme {
    /// Whether a proof shows no more than its answer and the schema.
    const HIDING: bool;

    /// What is fresh in each signing of a table. It travels in every proof.
    type TableCertificate: Part + Clone;
    /// What the signer gives the server and no verifier sees, such as tags and blinds.
    type TableState: Part + Clone;
    /// What evaluation adds to the certificate to make a [`TableProof`].
    type TableWitness: Part + Clone;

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
        self.check_table_signatures(key, signed)
    }

    /// Runs `query` on the table. Returns its answer and their proof.
    fn eval_query<R: CryptoRng + ?Sized>(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        query: &Query,
        rng: &mut R,
    ) -> Result<(Answer, TableProof<Self>), Error> {
        admit_query(key.info(), signed.id(), query)?;
        let refuse = |error: crate::Error| Error::InvalidProgram(error.to_string());
        let answer = query.evaluate(signed.table()).map_err(refuse)?;
        let proof = self.prove_claimed(key, signed, Claimed::Query(query, &answer), rng)?;
        Ok((answer, proof))
    }

    /// Checks that `answer` is what `query` gives on the table that was signed under `name` with
    /// the query's schema.
    fn verify_query(
        &self,
        key: &VerifyingKey<Self>,
        name: &[u8],
        query: &Query,
        answer: &Answer,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        let table = &TableId::new(name, query.schema());
        verify(self, &TableStatement { key, table, claimed: Claimed::Query(query, answer) }, proof)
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
        let proof = self.prove_claimed(key, signed, Claimed::Program(program, &result), rng)?;
        Ok((result, proof))
    }

    /// Checks that `result` is what `program` gives on the signed table `table`.
    fn verify_table_program(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        program: &Program,
        result: &[BigInt],
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        let claimed = Claimed::Program(program, result);
        verify(self, &TableStatement { key, table, claimed }, proof)
    }

    /// Runs the prover on a result that the caller supplies. For a false one it gives an error,
    /// or a proof that is rejected **and may not hide the table**.
    fn prove_claimed<R: CryptoRng + ?Sized>(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        claimed: Claimed<'_>,
        rng: &mut R,
    ) -> Result<TableProof<Self>, Error> {
        same_key(key.fingerprint(), signed.key_fingerprint())?;
        let question = admit(key.info(), signed.id(), claimed)?;
        let result = match claimed {
            Claimed::Query(_, answer) => digest(answer),
            Claimed::Program(_, result) => {
                digest(&Vec::from_iter(result.iter().cloned().map(Integer)))
            }
        };
        let (signing, cells) = (signed.fingerprint(), signed.table().digest());
        let parts: [&[u8]; 5] =
            [&fresh(rng), signing.as_bytes(), question.as_bytes(), &result, &cells];
        let proving = Proving { claimed, seed: Seed::derive("hs 1 table proving", &parts) };
        let witness = self.prove_table(key, signed, &proving)?;
        Ok(TableProof::from_parts(
            key.fingerprint(),
            question,
            signed.certificate().clone(),
            witness,
        ))
    }

    /// Checks that the signer vouched for `table`. **It does not verify any result.** Call it
    /// before compiling a query or building a program for a schema that came with the proof.
    fn authenticate_table(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        same_key(key.fingerprint(), proof.key_fingerprint())?;
        self.check_table_certificate(key, table, proof)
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
    ) -> Result<(), Error>;

    /// *Hook.* Derives the witness. It need not notice that the claimed result is false.
    fn prove_table(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedTable<Self>,
        proving: &Proving<'_>,
    ) -> Result<Self::TableWitness, Error>;

    /// *Hook.* Checks the whole proof, its certificate included. [`TableProof::question`] is the
    /// prover's word, and binds nothing.
    fn check_table_proof(
        &self,
        statement: &TableStatement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error>;

    /// *Hook.* Checks the certificate alone.
    fn check_table_certificate(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        proof: &TableProof<Self>,
    ) -> Result<(), Error>;
}

fn verify<S: TableScheme>(
    scheme: &S,
    statement: &TableStatement<'_, S>,
    proof: &TableProof<S>,
) -> Result<(), Error> {
    same_key(statement.key.fingerprint(), proof.key_fingerprint())?;
    let question = admit(statement.key.info(), statement.table, statement.claimed)?;
    Rejection::Equation.unless(proof.question() == question)?;
    scheme.check_table_proof(statement, proof)
}

/// Makes the checks that [`Claimed`] promises, and returns the question's digest.
fn admit(key: &KeyInfo, table: &TableId, claimed: Claimed<'_>) -> Result<Fingerprint, Error> {
    match claimed {
        Claimed::Query(query, answer) => {
            admit_query(key, table, query)?;
            query.check_shape(answer)?;
            Ok(query.digest())
        }
        Claimed::Program(program, result) => {
            let intervals = admit_program(key, table.schema(), program)?;
            Rejection::ResultCount.unless(result.len() == intervals.len())?;
            let in_range = intervals.iter().zip(result).all(|(interval, y)| interval.contains(y));
            Rejection::ResultOutOfRange.unless(in_range)?;
            Ok(program.digest())
        }
    }
}

fn admit_query(key: &KeyInfo, table: &TableId, query: &Query) -> Result<(), Error> {
    if query.schema() != table.schema() {
        return Err(Error::InvalidProgram("it was compiled for another table's schema".into()));
    }
    match key.modulus().map(|modulus| (query.bits(), modulus.bits())) {
        Some((bits, modulus_bits)) if bits >= modulus_bits => {
            Err(Error::ResultTooWide { bits, modulus_bits })
        }
        _ => Ok(()),
    }
}

/// The interval of each output, over the ranges of the columns that the program reads.
fn admit_program(
    key: &KeyInfo,
    schema: &Schema,
    program: &Program,
) -> Result<Vec<Interval>, Error> {
    let (needed, length) = (program.inputs(), schema.rows().saturating_mul(schema.columns().len()));
    if needed > length {
        return Err(Error::DatasetTooShort { needed, length });
    }
    let (mut min, mut max) = (0, 0);
    for slot in program.slots() {
        let column = &schema.columns()[slot / schema.rows()];
        if column.nullable {
            let why = format!("it reads {:?}, which has missing cells", column.name);
            return Err(Error::InvalidProgram(why));
        }
        (min, max) = (column.min.min(min), column.max.max(max));
    }
    let intervals = program.intervals(min..=max)?;
    if let Some(modulus) = key.modulus() {
        intervals.iter().try_for_each(|interval| interval.check_below(modulus))?;
    }
    Ok(intervals)
}

fn same_key(expected: Fingerprint, found: Fingerprint) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::WrongKey { expected, found }) }
}

fn fresh<R: CryptoRng + ?Sized>(rng: &mut R) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng.fill_bytes(&mut bytes);
    bytes
}
