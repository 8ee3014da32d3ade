//! The tests that every [`TableScheme`] must pass, beside those of any scheme.
//! [`table_conformance!`](crate::table_conformance!) runs them all.

mod cases;
mod join;

use hs_core::{Encoding, Error, Keys, Limits, program::Builder, rng::seeded};
use hs_query::{
    Answer, Query, SignedTable, TableProof, TableScheme,
    implement::{Claimed, attempt_forgery},
};

use self::cases::{PAY, by_team, lies, queries, table};
pub use self::join::{joins, swapped_tables};
use super::{Failure, Outcome, ensure, fixture::NAME, refused};

const ROWS: usize = 13;

/// A key pair, and a table that it signed.
struct Server<'a, S: TableScheme> {
    scheme: &'a S,
    keys: Keys<S>,
    signed: SignedTable<S>,
}

impl<'a, S: TableScheme> Server<'a, S> {
    fn new(scheme: &'a S, rows: usize, seed: u64) -> Outcome<Self> {
        let (limits, rng) = (Limits::new(64, -1..=1).allow_insecure(), &mut seeded(seed));
        let keys = scheme.keygen(&limits, rng)?;
        let signed = scheme.sign_table(&keys.signing, NAME, &table(rows, 0)?, rng)?;
        scheme.check_table(&keys.verifying, signed.id(), &signed)?;
        Ok(Self { scheme, keys, signed })
    }

    /// Proves a query, and fails unless the proof verifies and has the plain evaluator's answer.
    fn answer(&self, select: &hs_query::Select) -> Outcome<(Query, Answer, TableProof<S>)> {
        let Self { scheme, keys, signed } = self;
        let query = Query::compile(signed.id().schema(), select)?;
        let (answer, proof) =
            scheme.eval_query(&keys.evaluation, signed, &query, &mut seeded(3))?;
        ensure(query.is_true(&[signed.table()], &answer), "it gave a wrong answer")?;
        let verdict = self.verify(&query, &answer, &proof);
        verdict
            .map_err(|error| Failure(format!("an honest proof of {select:?} failed: {error}")))?;
        Ok((query, answer, proof))
    }

    fn verify(&self, query: &Query, answer: &Answer, proof: &TableProof<S>) -> Result<(), Error> {
        self.scheme.verify_query(&self.keys.verifying, NAME, query, answer, proof)
    }

    /// What a server that holds `signed` gets past the verifier by proving `answer` as if it were true.
    fn cheat(&self, signed: &SignedTable<S>, query: &Query, answer: &Answer) -> Result<(), Error> {
        let (key, claimed) = (&self.keys.evaluation, Claimed::Query(query, answer));
        self.verify(
            query,
            answer,
            &attempt_forgery(self.scheme, key, &[signed], claimed, &mut seeded(4))?,
        )
    }
}

/// Every kind of query is proved, on one row and on counts around a power of two.
pub fn honest_answers<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    for rows in [1, 2, 15, 16, 17] {
        let server = Server::new(scheme, rows, 1)?;
        queries().iter().try_for_each(|select| server.answer(select).map(drop))?;
    }
    Ok(())
}

/// A program on a table's columns is proved, and no other result is.
pub fn programs<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let Server { keys, signed, .. } = Server::new(scheme, ROWS, 1)?;
    let mut b = Builder::new();
    let (first, last) = (b.input(PAY * ROWS), b.input(PAY * ROWS + ROWS - 1));
    let outputs = [b.mul(first, last), b.add(first, last)];
    let (program, rng) = (b.build(outputs)?, &mut seeded(2));
    let (mut result, proof) =
        scheme.eval_table_program(&keys.evaluation, &signed, &program, rng)?;
    ensure(result == signed.table().run(&program)?, "it gave a wrong result")?;
    let verify = |result: &[_], proof: &_| {
        scheme.verify_table_program(&keys.verifying, signed.id(), &program, result, proof)
    };
    verify(&result, &proof)?;

    result[0] += 1;
    refused(verify(&result, &proof), "a wrong result")?;
    let lie = attempt_forgery(
        scheme,
        &keys.evaluation,
        &[&signed],
        Claimed::Program(&program, &result),
        rng,
    );
    refused(lie.and_then(|proof| verify(&result, &proof)), "a proof made for a wrong result")
}

/// No false answer passes, with the honest proof or with one made for it.
pub fn wrong_answers<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let server = Server::new(scheme, ROWS, 1)?;
    for select in queries() {
        let (query, answer, proof) = server.answer(&select)?;
        for (name, lie) in lies(&query.rows(&answer)?) {
            let lie = Answer::new(&lie);
            refused(server.verify(&query, &lie, &proof), name)?;
            refused(server.cheat(&server.signed, &query, &lie), format_args!("a proof of {name}"))?;
        }
    }
    Ok(())
}

/// A proof holds for no other query, name, schema or key, and its parts for no other signing.
pub fn wrong_statements<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let server = Server::new(scheme, ROWS, 1)?;
    let Server { keys, signed, .. } = &server;
    let (query, answer, proof) = server.answer(&by_team(0))?;
    let restamped = |key, query: &Query, certificate: &S::TableCertificate| {
        TableProof::<S>::from_parts(
            key,
            query.digest(),
            certificate.clone(),
            proof.witness().clone(),
        )
    };
    let (key, certificate) = (proof.key_fingerprint(), proof.certificate());

    let stricter = Query::compile(query.schema(), &by_team(20))?;
    let longer = Query::compile(table(ROWS + 1, 0)?.schema(), &by_team(0))?;
    for (other, what) in [(stricter, "another constant"), (longer, "another schema")] {
        refused(server.verify(&other, &answer, &restamped(key, &other, certificate)), what)?;
    }
    refused(
        scheme.verify_query(&keys.verifying, b"other", &query, &answer, &proof),
        "another name",
    )?;

    let stranger = Server::new(scheme, ROWS, 2)?;
    let theirs = restamped(stranger.keys.verifying.fingerprint(), &query, certificate);
    refused(stranger.verify(&query, &answer, &theirs), "another key")?;
    refused(
        scheme.authenticate_table(&stranger.keys.verifying, signed.id(), &theirs),
        "another key's table",
    )?;

    let later = scheme.sign_table(&keys.signing, NAME, &table(ROWS, 1)?, &mut seeded(5))?;
    ensure(later.fingerprint() != signed.fingerprint(), "two signings share a fingerprint")?;
    let mixed = restamped(key, &query, later.certificate());
    refused(server.verify(&query, &answer, &mixed), "another signing's certificate")
}

/// Other cells under the old certificate prove nothing, with the old state or with their own.
pub fn altered_tables<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let server = Server::new(scheme, ROWS, 1)?;
    let Server { keys, signed, .. } = &server;
    let (raised, query) = (table(ROWS, 1)?, Query::compile(signed.id().schema(), &by_team(0))?);
    let other = scheme.sign_table(&keys.signing, b"other", &raised, &mut seeded(5))?;
    for state in [signed.state(), other.state()] {
        let (key, certificate) = (signed.key_fingerprint(), signed.certificate().clone());
        let altered =
            SignedTable::from_parts(key, NAME, raised.clone(), certificate, state.clone());
        refused(scheme.check_table(&keys.verifying, signed.id(), &altered), "altered cells")?;
        let lie = query.evaluate(&raised)?;
        refused(server.cheat(&altered, &query, &lie), "an answer about altered cells")?;
    }
    Ok(())
}

/// A signed table and a proof work after a round trip, and are refused when cut short.
pub fn encodings<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let mut server = Server::new(scheme, ROWS, 1)?;
    let table = server.signed.to_bytes();
    server.signed = SignedTable::from_bytes(&table)?;
    let (query, answer, proof) = server.answer(&by_team(0))?;
    let proof = proof.to_bytes();
    server.verify(&query, &answer, &TableProof::from_bytes(&proof)?)?;
    refused(SignedTable::<S>::from_bytes(&table[..table.len() - 1]), "a table cut short")?;
    refused(TableProof::<S>::from_bytes(&proof[..proof.len() - 1]), "a proof cut short")
}
