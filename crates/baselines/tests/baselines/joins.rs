//! `plain` on a query of two tables, whose proof is both of them.

use hs_baselines::Plain;
use hs_core::{Encoding, Error, Limits, Rejection, Scheme, VerifyingKey, rng::seeded};
use hs_query::{Answer, Column, Kind, Query, Table, TableProof, TableScheme, TableVerifier};
use hs_sql::{Source, Statement};

const NAMES: [&str; 2] = ["a", "b"];

fn table(cells: Vec<i64>) -> Table {
    Table::new(vec![(Column::new("x", Kind::Number(0), 0..=9), cells.into())]).unwrap()
}

/// An honest proof. Its tables have one schema, and swapping them keeps the answer.
struct Join {
    key: VerifyingKey<Plain>,
    query: Query,
    answer: Answer,
    proof: TableProof<Plain>,
}

impl Join {
    fn new() -> Self {
        let (scheme, rng) = (Plain::default(), &mut seeded(1));
        let keys = scheme.keygen(&Limits::new(3, 0..=9), rng).unwrap();
        let [a, b] = [(b"a", vec![1, 2, 3]), (b"b", vec![2, 3, 3])]
            .map(|(name, it)| scheme.sign_table(&keys.signing, name, &table(it), rng).unwrap());
        let sources = NAMES.map(|name| Source { name, schema: a.id().schema() });
        let statement = Statement::bind("SELECT count(*) FROM a JOIN b USING (x)", &sources);
        let query = statement.unwrap().query().clone();
        let (answer, proof) = scheme.eval_tables(&keys.evaluation, &[&a, &b], &query, rng).unwrap();
        Self { key: keys.verifying, query, answer, proof }
    }

    /// The proof with only these of its certificates and witnesses.
    fn with(
        &self,
        certificates: &[usize],
        witnesses: &[usize],
    ) -> Result<TableProof<Plain>, Error> {
        let certificates = certificates.iter().map(|&it| self.proof.certificates()[it].clone());
        let witnesses = witnesses.iter().map(|&it| self.proof.witnesses()[it].clone());
        let (key, question) = (self.proof.key_fingerprint(), self.proof.question());
        TableProof::of_tables(key, question, certificates.collect(), witnesses.collect())
    }

    fn rejection(&self, names: &[&str], proof: &TableProof<Plain>) -> Option<Rejection> {
        let names: Vec<_> = names.iter().map(|name| name.as_bytes()).collect();
        match Plain::default().verify_tables(&self.key, &names, &self.query, &self.answer, proof) {
            Ok(()) => None,
            Err(Error::Rejected(rejection)) => Some(rejection),
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn a_stored_proof_keeps_a_witness_for_each_table() {
    let join = Join::new();
    let stored = TableProof::from_bytes(&join.proof.to_bytes()).unwrap();
    assert_eq!(stored.witnesses(), [table(vec![1, 2, 3]), table(vec![2, 3, 3])]);
    assert_eq!(join.rejection(&NAMES, &stored), None);
}

#[test]
fn a_wrong_number_of_witnesses_is_rejected() {
    let join = Join::new();
    assert!(join.with(&[0, 1], &[]).is_err());
    for witnesses in [&[0][..], &[0, 1, 1]] {
        let proof = join.with(&[0, 1], witnesses).unwrap();
        assert_eq!(join.rejection(&NAMES, &proof), Some(Rejection::Shape), "{witnesses:?}");
    }
}

#[test]
fn a_wrong_number_of_certificates_or_names_is_rejected() {
    let join = Join::new();
    assert!(join.with(&[], &[0, 1]).is_err());
    for order in [&[0][..], &[0, 1, 1]] {
        let names = Vec::from_iter(order.iter().map(|&it| NAMES[it]));
        assert_eq!(join.rejection(&names, &join.proof), Some(Rejection::Dataset));
        for witnesses in [&[0, 1], order] {
            let proof = join.with(order, witnesses).unwrap();
            assert_eq!(join.rejection(&NAMES, &proof), Some(Rejection::Shape));
            assert_eq!(join.rejection(&names, &proof), Some(Rejection::Dataset));
        }
    }
}

#[test]
fn each_table_needs_its_own_certificate_and_cells() {
    let join = Join::new();
    for (certificates, witnesses) in
        [([1, 0], [0, 1]), ([0, 1], [1, 0]), ([1, 0], [1, 0]), ([0, 1], [0, 0])]
    {
        let proof = join.with(&certificates, &witnesses).unwrap();
        assert_eq!(join.rejection(&NAMES, &proof), Some(Rejection::Certificate));
    }
}
