//! The trait of all that checks proofs about tables, and the checks that every scheme needs.

use hs_core::{
    BigInt, Error, Fingerprint, KeyInfo, Program, Rejection, Verifiable, VerifyingKey,
    implement::Part, program::Interval,
};

use crate::{
    Answer, Kind, Query, Schema, TableId, TablePart, TableProof,
    implement::{Admitted, Claimed, TableStatement},
    parts, v1,
};

/// The verifier's half of a [`TableScheme`](crate::TableScheme). It stands alone in a build that
/// has no signer and no prover.
pub trait TableVerifier: Verifiable {
    /// What is fresh in each signing of a table. It travels in every proof.
    type TableCertificate: Part + Clone;
    /// What evaluation adds to the certificate to make a [`TableProof`].
    type TableWitness: Part + Clone;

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
        self.verify_tables(key, &[name], query, answer, proof)
    }

    /// The same for several tables, whose `names` are in the order of the query's schemas.
    fn verify_tables(
        &self,
        key: &VerifyingKey<Self>,
        names: &[&[u8]],
        query: &Query,
        answer: &Answer,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        Rejection::Dataset.unless(names.len() == query.schemas().len())?;
        let tables = names.iter().zip(query.schemas()).map(|(name, it)| TableId::new(name, it));
        let parts = tables.enumerate().map(|(table, id)| TablePart { table, key, id });
        self.verify_parts(&Vec::from_iter(parts), query, answer, proof)
    }

    /// The same for tables in parts, each under its signer's key. **It is the caller who knows that
    /// these are all the parts.** Each table's schema in the query is [theirs together](Schema::of_parts).
    fn verify_parts(
        &self,
        parts: &[TablePart<'_, VerifyingKey<Self>>],
        query: &Query,
        answer: &Answer,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        verify(self, &TableStatement { parts, claimed: Claimed::Query(query, answer) }, proof)
    }

    /// As [`verify_query`](Self::verify_query), for a proof of format version 1.
    fn verify_v1_query(
        &self,
        key: &VerifyingKey<Self>,
        name: &[u8],
        query: &v1::Query,
        answer: &v1::Answer,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        same_key(key.fingerprint(), proof.key_fingerprint())?;
        Rejection::Shape.unless(proof.certificates().len() == 1 && proof.witnesses().len() == 1)?;
        check_width(key.info(), query.bits())?;
        let groups = query.groups(answer)?;
        Rejection::Equation.unless(proof.question() == query.digest())?;
        let table = &TableId::new(name, query.schema());
        self.check_v1_proof(&v1::Statement { key, table, query, groups: &groups }, proof)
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
        let parts = &[TablePart { table: 0, key, id: table.clone() }];
        verify(self, &TableStatement { parts, claimed: Claimed::Program(program, result) }, proof)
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
        self.check_table_certificate(key, table, proof, Admitted(()))
    }

    /// *Hook.* Checks the whole proof, its certificates and its number of witnesses included. [`TableProof::question`] is the
    /// prover's word, and binds nothing.
    fn check_table_proof(
        &self,
        statement: &TableStatement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error>;

    /// *Hook*, for a scheme that made proofs of queries in format version 1.
    fn check_v1_proof(
        &self,
        _: &v1::Statement<'_, Self>,
        _: &TableProof<Self>,
    ) -> Result<(), Error> {
        Err(Rejection::Shape.into())
    }

    /// *Hook.* Checks the certificate alone.
    fn check_table_certificate(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        proof: &TableProof<Self>,
        _: Admitted,
    ) -> Result<(), Error>;
}

fn verify<S: TableVerifier>(
    scheme: &S,
    statement: &TableStatement<'_, S>,
    proof: &TableProof<S>,
) -> Result<(), Error> {
    let parts = statement.parts;
    let schemas = parts::schemas(parts.iter().map(|it| (it.table, it.key.fingerprint(), &it.id)))?;
    same_key(parts[0].key.fingerprint(), proof.key_fingerprint())?;
    Rejection::Shape.unless(proof.certificates().len() == parts.len())?;
    let keys = Vec::from_iter(parts.iter().map(|part| part.key.info()));
    let question = admit(&keys, &schemas, statement.claimed)?;
    Rejection::Equation.unless(proof.question() == question)?;
    scheme.check_table_proof(statement, proof)
}

/// Makes the checks that [`Claimed`] promises, and returns the question's digest. There is a key
/// for each part, and a schema for each table.
pub(crate) fn admit(
    keys: &[&KeyInfo],
    schemas: &[Schema],
    claimed: Claimed<'_>,
) -> Result<Fingerprint, Error> {
    match claimed {
        Claimed::Query(query, answer) => {
            admit_query(keys, schemas, query)?;
            query.results(answer)?;
            Ok(query.digest())
        }
        Claimed::Program(program, result) => {
            let [key] = keys else { return Err(Rejection::Dataset.into()) };
            let intervals = admit_program(key, &schemas[0], program)?;
            Rejection::ResultCount.unless(result.len() == intervals.len())?;
            let in_range = intervals.iter().zip(result).all(|(interval, y)| interval.contains(y));
            Rejection::ResultOutOfRange.unless(in_range)?;
            Ok(program.digest())
        }
    }
}

pub(crate) fn admit_query(
    keys: &[&KeyInfo],
    schemas: &[Schema],
    query: &Query,
) -> Result<(), Error> {
    if schemas != query.schemas() {
        return Err(Error::InvalidProgram("it was compiled for another table's schema".into()));
    }
    let bits = query.plan().bits();
    keys.iter().try_for_each(|key| check_width(key, bits))
}

fn check_width(key: &KeyInfo, bits: u64) -> Result<(), Error> {
    match key.modulus().map(BigInt::bits) {
        Some(modulus_bits) if bits >= modulus_bits => {
            Err(Error::ResultTooWide { bits, modulus_bits })
        }
        _ => Ok(()),
    }
}

/// The interval of each output, over the ranges of the columns that the program reads.
pub(crate) fn admit_program(
    key: &KeyInfo,
    schema: &Schema,
    program: &Program,
) -> Result<Vec<Interval>, Error> {
    if schema.rows() == 0 {
        return Err(Error::EmptyDataset);
    }
    let (needed, length) = (program.inputs(), schema.rows().saturating_mul(schema.columns().len()));
    if needed > length {
        return Err(Error::DatasetTooShort { needed, length });
    }
    let (mut min, mut max) = (0, 0);
    for slot in program.slots() {
        let column = &schema.columns()[slot / schema.rows()];
        if column.nullable {
            let why = format!("it reads {:?}, which may have NULLs", column.name);
            return Err(Error::InvalidProgram(why));
        }
        if column.kind == Kind::Text {
            return Err(Error::InvalidProgram(format!(
                "it reads {:?}, which is text",
                column.name
            )));
        }
        (min, max) = (column.min.min(min), column.max.max(max));
    }
    let intervals = program.intervals(min..=max)?;
    if let Some(modulus) = key.modulus() {
        intervals.iter().try_for_each(|interval| interval.check_below(modulus))?;
    }
    Ok(intervals)
}

pub(crate) fn same_key(expected: Fingerprint, found: Fingerprint) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::WrongKey { expected, found }) }
}
