//! A stored proof of a query in format version 1. `command` has more of them.

use std::{collections::BTreeSet, fs};

use hs_core::{Encoding, VerifyingKey};
use hs_independent_verifier::{Checked, Question, TableClaim, verify_table};
use hs_query::{
    Expression, Function, Select, SignedTable, Statistic, TableProof, TableVerifier,
    v1::{Answer, Group, Query},
};
use hs_sumcheck::Sumcheck;

use crate::{alter, restate};

const NAME: &[u8] = b"fixture";

fn stored(name: &str) -> Vec<u8> {
    fs::read(format!("../schemes/tests/fixtures/v1/sumcheck-table/{name}")).unwrap()
}

/// The average and the median pay in each region, with the true groups.
fn question() -> (Query, Vec<Group>) {
    let signed = SignedTable::<Sumcheck>::from_bytes(&stored("table.signed")).unwrap();
    let average = Function::Of(Statistic::Avg, Expression::Column(0));
    let aggregates = vec![average.into(), Function::Median(0).into()];
    let select = Select { group_by: vec![1], aggregates, ..Select::default() };
    let query = Query::compile(signed.id().schema(), &select).unwrap();
    let groups = query.evaluate(signed.table()).unwrap();
    (query, groups)
}

/// The independent verdict, which the library's must match.
fn verdict(query: &Query, groups: &[Group], proof: &[u8]) -> Checked {
    let question = Question::V1Query(restate::argument(&query.argument(groups).unwrap()));
    let claim = TableClaim { tables: vec![restate::table(NAME, query.schema())], question };
    let key = stored("verifying.key");
    let verdict = verify_table(&[&key], proof, &claim);

    let (key, answer) = (VerifyingKey::from_bytes(&key).unwrap(), Answer::new(groups));
    let library = TableProof::from_bytes(proof)
        .and_then(|proof| Sumcheck::default().verify_v1_query(&key, NAME, query, &answer, &proof));
    assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?}");
    verdict
}

#[test]
fn it_is_accepted_until_it_is_altered() {
    let ((query, groups), proof) = (question(), stored("query.proof"));
    assert_eq!(verdict(&query, &groups, &proof), Ok(()));

    let altered = alter::proofs(&proof);
    // The last variants are those of the opening.
    let sample = altered.iter().step_by(11).chain(&altered[altered.len() - 3..]);
    let refusals: BTreeSet<_> =
        sample.map(|(what, proof)| verdict(&query, &groups, proof).expect_err(what)).collect();
    assert!(refusals.is_superset(&["challenge", "constraints", "opening"].into()), "{refusals:?}");
}

#[test]
fn it_proves_no_other_answer() {
    let ((query, groups), proof) = (question(), stored("query.proof"));
    type Lie = fn(&mut Vec<Group>);
    let lies: [Lie; 3] = [
        |groups| *groups[1].sums.last_mut().unwrap() += 1,
        |groups| groups[1].ranks.fill(Some(1049)),
        |groups| drop(groups.remove(0)),
    ];
    for lie in lies {
        let mut groups = groups.clone();
        lie(&mut groups);
        assert!(verdict(&query, &groups, &proof).is_err(), "{groups:?}");
    }
}

#[test]
fn keys_may_not_repeat_or_leave_their_range() {
    let ((query, groups), proof) = (question(), stored("query.proof"));
    // The last region is 1, and 17 has the same digit.
    for (cell, check) in [(0, "key order"), (17, "key range")] {
        let mut argument = restate::argument(&query.argument(&groups).unwrap());
        argument.answer.last_mut().unwrap().key = vec![Some(cell)];
        let tables = vec![restate::table(NAME, query.schema())];
        let claim = TableClaim { tables, question: Question::V1Query(argument) };
        assert_eq!(verify_table(&[&stored("verifying.key")], &proof, &claim), Err(check));

        let mut groups = groups.clone();
        groups.last_mut().unwrap().key = vec![Some(cell)];
        assert!(query.groups(&Answer::new(&groups)).is_err());
    }
}
