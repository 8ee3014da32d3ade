//! `plain` on a query of format version 1, whose proof is the signed table.

use hs_baselines::Plain;
use hs_core::{Error, Limits, Rejection, Scheme, rng::seeded};
use hs_query::{Column, Function, Kind, Select, Table, TableProof, TableScheme, TableVerifier, v1};

#[test]
fn only_the_groups_of_the_signed_table_pass() {
    let table = |cells: Vec<i64>| {
        Table::new(vec![(Column::new("x", Kind::Number(0), 0..=9), cells.into())]).unwrap()
    };
    let (real, other) = (table(vec![1, 2, 3]), table(vec![1, 3, 3]));
    let (scheme, rng) = (Plain::default(), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(3, 0..=9), rng).unwrap();
    let signed = scheme.sign_table(&keys.signing, b"t", &real, rng).unwrap();
    let select = Select { aggregates: vec![Function::Median(0).into()], ..Select::default() };
    let query = v1::Query::compile(real.schema(), &select).unwrap();

    let verify = |answered: &Table, sent: &Table| {
        let answer = v1::Answer::new(&query.evaluate(answered).unwrap());
        let (key, certificate) = (signed.key_fingerprint(), signed.certificate().clone());
        let proof = TableProof::from_parts(key, query.digest(), certificate, sent.clone());
        scheme.verify_v1_query(&keys.verifying, b"t", &query, &answer, &proof)
    };
    verify(&real, &real).unwrap();
    assert!(matches!(verify(&other, &real), Err(Error::Rejected(Rejection::Equation))));
    assert!(matches!(verify(&other, &other), Err(Error::Rejected(Rejection::Certificate))));
}
