//! A committed proof that the `hs` command wrote.

use std::{fs, path::Path};

use ciborium::Value;
use hs_core::envelope::Header;
use hs_independent_verifier::{Checked, Question, TableClaim, verify_command};
use hs_query::{Answer, Schema};
use hs_sql::{Source, v1};

use crate::restate;

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/fixtures").join(name))
        .unwrap()
}

fn items(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

/// The verdict on the proof with its body changed, for the answer and the schema that it first had.
fn verdict(dataset: &str, change: impl FnOnce(&mut Vec<Value>)) -> Checked {
    let proof = fixture("v1/sumcheck-query/result.proof");
    let mut rest = &proof[..];
    let header = Header::read(&mut rest).unwrap();
    let mut body: Vec<Value> = header.read_body(rest).unwrap();
    let schema: Schema = items(&mut body[0])[5].deserialized().unwrap();
    let answer: Answer = body[1].as_map().unwrap()[0].1.deserialized().unwrap();

    let sql = String::from_utf8(fixture("staff.sql")).unwrap();
    let statement = v1::bind(&sql, &sql, &[Source { name: dataset, schema: &schema }]).unwrap();
    let question =
        Question::Query(restate::argument(&statement.query().argument(&answer).unwrap()));
    let claim = TableClaim { name: dataset.into(), schema: restate::schema(&schema), question };
    let mut changed = Vec::new();
    change(&mut body);
    header.write(&mut changed, &body).unwrap();
    verify_command(&fixture("v1/sumcheck-query/verifying.key"), &changed, &claim)
}

#[test]
fn it_is_accepted_until_its_manifest_or_its_answer_changes() {
    assert_eq!(verdict("farm", |_| ()), Ok(()));
    assert_eq!(verdict("other", |_| ()), Err("dataset"));
    assert_eq!(verdict("farm", |body| items(&mut body[0])[3] = 1.into()), Err("certificate"));
    let longer = |body: &mut Vec<Value>| items(&mut items(&mut body[0])[5])[1] = 6.into();
    assert_eq!(verdict("farm", longer), Err("schema"));
    let empty = |body: &mut Vec<Value>| items(&mut body[1].as_map_mut().unwrap()[0].1).clear();
    assert_eq!(verdict("farm", empty), Err("answer"));
}
