//! Proofs in files of version 1, made by `hs` under one `sumcheck` key for the table `payroll`.

use ciborium::Value as Cbor;
use hs_core::{Encoding, Error, Rejection, VerifyingKey, envelope::Header};
use hs_query::{
    Cells, Column, Kind, Schema, Table, TableProof, TableVerifier,
    v1::{Answer, Group},
};
use hs_sql::{Source, v1};
use hs_sumcheck::Sumcheck;

use crate::answers::{lines, table};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[derive(Clone)]
struct Stored {
    signed_name: Vec<u8>,
    schema: Schema,
    claimed: String,
    answer: Answer,
    proof: TableProof<Sumcheck>,
}

impl Stored {
    fn read(name: &str) -> Self {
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
        let schema = manifest[5].deserialized().unwrap();
        let answer = outcome.as_map().unwrap()[0].1.deserialized().unwrap();
        let mut signed_name = Vec::new();
        ciborium::into_writer(&("hs table", manifest), &mut signed_name).unwrap();
        Self { signed_name, schema, claimed, answer, proof }
    }

    /// The rows of `asked`, or of the proof's own query, if the proof shows them.
    fn verify(&self, asked: Option<&str>) -> Result<String, Error> {
        let Self { signed_name, schema, claimed, answer, proof } = self;
        let key = VerifyingKey::<Sumcheck>::from_bytes(&fixture("verifying.key")).unwrap();
        let sources = [Source { name: "payroll", schema }];
        let statement = v1::bind(asked.unwrap_or(claimed), claimed, &sources).unwrap();
        Sumcheck::default().verify_v1_query(&key, signed_name, &statement.query, answer, proof)?;
        Ok(lines(&statement.rows(answer).unwrap()))
    }
}

fn verified(name: &str, asked: Option<&str>) -> Option<String> {
    Stored::read(name).verify(asked).ok()
}

/// The rows that a verifier works out from the true groups.
fn rows_on(table: &Table, sql: &str) -> String {
    let statement = v1::bind(sql, sql, &[Source { name: "t", schema: table.schema() }]).unwrap();
    lines(&statement.rows(&Answer::new(&statement.query.evaluate(table).unwrap())).unwrap())
}

fn rows(sql: &str) -> String {
    rows_on(&table(), sql)
}

#[test]
fn the_key_and_the_question_that_a_proof_names_are_checked() {
    let stored = Stored::read("names");
    let (proof, other) = (&stored.proof, [1; 32].into());
    let naming = |key, question| {
        let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
        let proof = TableProof::from_parts(key, question, certificate, witness);
        Stored { proof, ..stored.clone() }.verify(None)
    };
    assert!(matches!(naming(other, proof.question()), Err(Error::WrongKey { .. })));
    let refusal = naming(proof.key_fingerprint(), other);
    assert!(matches!(refusal, Err(Error::Rejected(Rejection::Equation))));
}

#[test]
fn a_query_whose_sums_could_wrap_is_refused() {
    let refusal = Stored::read("names").verify(Some("SELECT sum(pay + 1e80) FROM t"));
    assert!(matches!(refusal, Err(Error::ResultTooWide { .. })), "{refusal:?}");
}

#[test]
fn another_answer_or_table_is_rejected() {
    let stored = Stored::read("names");
    let rejection = |stored: Stored| match stored.verify(None) {
        Err(Error::Rejected(rejection)) => rejection,
        other => panic!("{other:?}"),
    };
    let changed = |change: fn(&mut Vec<Group>)| {
        let mut groups = stored.answer.groups().collect();
        change(&mut groups);
        rejection(Stored { answer: Answer::new(&groups), ..stored.clone() })
    };
    assert_eq!(changed(|groups| groups[0].sums.clear()), Rejection::ResultCount);
    assert_eq!(changed(|groups| groups[0].sums[0] <<= 300), Rejection::ResultOutOfRange);
    assert_eq!(changed(|groups| groups[0].sums[0] += 1), Rejection::Equation);
    rejection(Stored { signed_name: b"other".into(), ..stored });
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
    let table = table();
    let sources = [Source { name: "payroll", schema: table.schema() }];
    let sql = "SELECT sum(hours) FROM t";
    let digest = |claimed| v1::bind(sql, claimed, &sources).unwrap().query.digest();
    for claimed in ["", "'", "SELECT sum(hours) FROM t LIMIT 1"] {
        assert_eq!(digest(claimed), digest(sql), "{claimed}");
    }
}

#[test]
fn sums_of_roots_are_printed_and_compared_exactly() {
    assert_eq!(rows("SELECT stddev_samp(hours) + 1e300 - 1e300 FROM t"), "1.5275252316519466689");
    let whole = "SELECT (stddev_pop(hours) + 1) * (stddev_pop(hours) - 1) * 9 FROM t";
    assert_eq!(rows(whole), "5");
    let by_zero =
        "SELECT 1 / (stddev_pop(2 * hours) - stddev_pop(hours) - stddev_pop(-hours)) FROM t";
    assert_eq!(rows(by_zero), "NULL");

    let (teams, shifted) = ("SELECT team FROM t GROUP BY team", "stddev_pop(hours) + 1e400");
    let root = "stddev_samp(\"net pay\") + 1e400";
    assert_eq!(rows(&format!("{teams} HAVING {root} > {shifted}")), "west");
    // Only west has two rows, and its standard deviation is √(9/2).
    let sql = "SELECT stddev_samp(hours) + 1e400 AS s FROM t WHERE team = 'west' HAVING s - 1e400";
    assert_eq!(rows(&format!("{sql} > 2.12132034355964257321")), "");
    assert!(rows(&format!("{sql} > 2.12132034355964257320")).ends_with("002"));
}

#[test]
fn sums_of_roots_are_ordered_exactly() {
    // The groups' standard deviations are √8, √2, √18 and √2.
    let columns = [("k", [0, 0, 1, 1, 2, 2, 3, 3]), ("x", [0, 4, 0, 2, 0, 6, 5, 7])];
    let columns = columns.map(|(name, cells)| {
        (Column::new(name, Kind::Number(0), 0..=9), Cells::from(cells.to_vec()))
    });
    let table = Table::new(columns.into()).unwrap();
    let sql = "SELECT k FROM t GROUP BY k ORDER BY 1 / (1e400 + stddev_samp(x)), k DESC";
    assert_eq!(rows_on(&table, sql), "2; 0; 3; 1");
}
