//! Proofs in files of version 1, made by `hs` under one `sumcheck` key for the table `payroll`.

use ciborium::Value as Cbor;
use hs_core::{Encoding, VerifyingKey, envelope::Header};
use hs_query::{Answer, Schema, TableProof, TableVerifier};
use hs_sql::{Source, v1};
use hs_sumcheck::Sumcheck;

use crate::answers::printed;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The rows of `asked`, or of the proof's own query, if the proof shows them.
fn verified(name: &str, asked: Option<&str>) -> Option<String> {
    let key = VerifyingKey::<Sumcheck>::read_from(&fixture("verifying.key")[..]).unwrap();
    let mut file = &fixture(&format!("{name}.proof"))[..];
    let header = Header::read(&mut file).unwrap();
    let (manifest, outcome, certificate, (question, witness), (claimed, _, _)): (
        Vec<Cbor>,
        Cbor,
        _,
        _,
        (String, Cbor, Cbor),
    ) = header.read_body(file).unwrap();
    let proof = TableProof::from_parts(header.key, question, certificate, witness);
    let schema: Schema = manifest[5].deserialized().unwrap();
    let answer: Answer = outcome.as_map().unwrap()[0].1.deserialized().unwrap();
    let mut signed_name = Vec::new();
    ciborium::into_writer(&("hs table", manifest), &mut signed_name).unwrap();

    let sources = [Source { name: "payroll", schema: &schema }];
    let statement = v1::bind(asked.unwrap_or(&claimed), &claimed, &sources).unwrap();
    let query = statement.query();
    Sumcheck::default().verify_query(&key, &signed_name, query, &answer, &proof).ok()?;
    Some(printed(&statement, &answer))
}

#[test]
fn each_kind_of_query_still_verifies() {
    let statistics = "3 6.5 1.625 6.8958333333333333333 1.5555555555555555556 \
        1.5275252316519466689 2.2741756748325314897 1.8333333333333333333 1.2222222222222222222 \
        0.95382096647653199085 0.78571428571428571429 1 0.90977443609022556391";
    for (name, rows) in [
        ("statistics", statistics),
        ("names", "west 5.5; east -2"),
        ("ranks", "NULL 3 2024-03-01; east -2 NULL; west 2.75 2024-02-29"),
        ("claims", "true true false"),
    ] {
        assert_eq!(verified(name, None).as_deref(), Some(rows), "{name}");
    }
}

#[test]
fn names_are_the_verifiers_own_and_constants_are_not() {
    let sql = "SELECT team, sum(pay) AS s FROM t WHERE team <> 'it''s\r' \
        GROUP BY team HAVING s > -9 ORDER BY s DESC LIMIT 5";
    assert_eq!(verified("names", Some(sql)).unwrap(), "west 5.5; east -2");
    assert_eq!(verified("names", Some(&sql.replace("-9", "-8"))), None);
    // It was proved as `sum(hours) value`.
    assert_eq!(verified("keyword", Some("SELECT sum(hours) AS value FROM t")).unwrap(), "7");
}

#[test]
fn a_proof_that_took_a_clause_for_a_comment_does_not_answer_that_clause() {
    assert_eq!(verified("carriage-return", None), None);
}

#[test]
fn the_text_in_a_proof_is_not_needed() {
    let table = crate::answers::table();
    let sources = [Source { name: "payroll", schema: table.schema() }];
    let sql = "SELECT sum(hours) FROM t";
    let digest = |claimed| v1::bind(sql, claimed, &sources).unwrap().query().digest();
    for claimed in ["", "'", "SELECT sum(hours) FROM t LIMIT 1"] {
        assert_eq!(digest(claimed), digest(sql), "{claimed}");
    }
}
