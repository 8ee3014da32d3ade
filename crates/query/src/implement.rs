//! The types that only the implementer of a [`TableScheme`] meets. Its provided methods alone
//! make them, so no caller reaches a hook without the common checks.

use hs_core::{
    BigInt, Error, EvaluationKey, Program, VerifyingKey,
    rng::{CryptoRng, Seed},
};

use crate::{
    Answer, Query, ServedPart, SignedTable, Table, TableId, TablePart, TableProof, TableScheme,
    TableVerifier,
    crew::Crew,
    plan::Solution,
    scheme::{prove, proving},
};

/// Shows a hook that its arguments have passed the common checks, and so belong to one key.
#[derive(Debug)]
pub struct Admitted(pub(crate) ());

/// One signing of one table.
#[derive(Debug)]
#[non_exhaustive]
pub struct TableSigning<'a> {
    /// The identity to certify; see [`TableId::digest`].
    pub id: &'a TableId,
    /// The table.
    pub table: &'a Table,
    /// The source of every key, salt and blind of this signing. It is hashed from the signing
    /// key's secrets, fresh random bytes, the identity and the cells.
    pub seed: Seed,
}

/// A question about a table with its claimed result, which has the right shape. The question is
/// for the table's schema, and narrow enough for the key's modulus.
#[derive(Clone, Copy, Debug)]
pub enum Claimed<'a> {
    /// A query. Its [`plan`](Query::plan) says what a succinct proof must show.
    Query(&'a Query, &'a Answer),
    /// A program whose slot `column·rows + row` is that cell. It reads only columns in which no
    /// cell may be missing, and each output is within its interval.
    Program(&'a Program, &'a [BigInt]),
}

/// One run of the prover.
#[derive(Debug)]
#[non_exhaustive]
pub struct Proving<'a> {
    /// What to prove.
    pub claimed: Claimed<'a>,
    /// For a query, the frames behind its answer. A forgery has none.
    pub solution: Option<&'a Solution<'a>>,
    /// Hashed from fresh random bytes, the signings, the question, the result and the cells. Fresh
    /// bytes may be weak, so a hiding scheme mixes in a secret of the signed table too.
    pub seed: Seed,
    /// The [`digest`](Table::digest) of each part at hand.
    pub cells: Vec<[u8; 32]>,
    /// The machines that hold the parts. Each runs the hook.
    pub crew: Crew<'a>,
    /// Whether the run is [`attempt_forgery`]'s, which wants a proof even of an altered table.
    pub is_forgery: bool,
}

/// What a proof must show.
#[derive(Debug)]
#[non_exhaustive]
pub struct TableStatement<'a, S: TableVerifier> {
    /// The parts of the tables that the verifier asks about. The proof has a certificate for each.
    pub parts: &'a [TablePart<'a, VerifyingKey<S>>],
    /// The question, and the result.
    pub claimed: Claimed<'a>,
}

/// Plays a cheating server, for tests of a verifier: runs the prover on a result that may be false.
/// **What it gives need not hide the table.**
pub fn attempt_forgery<S: TableScheme, R: CryptoRng + ?Sized>(
    scheme: &S,
    key: &EvaluationKey<S>,
    signed: &[&SignedTable<S>],
    claimed: Claimed<'_>,
    rng: &mut R,
) -> Result<TableProof<S>, Error> {
    attempt_forgery_of_parts(scheme, &ServedPart::wholes(key, signed), claimed, rng)
}

/// The same for tables in parts.
pub fn attempt_forgery_of_parts<S: TableScheme, R: CryptoRng + ?Sized>(
    scheme: &S,
    parts: &[ServedPart<'_, S>],
    claimed: Claimed<'_>,
    rng: &mut R,
) -> Result<TableProof<S>, Error> {
    let proving = Proving { is_forgery: true, ..proving(parts, claimed, rng) };
    prove(scheme, parts, &proving)
}
