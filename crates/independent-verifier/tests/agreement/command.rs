//! Committed proofs that the `hs` command wrote.

use std::{fs, path::Path};

use ciborium::Value;
use hs_core::envelope::Header;
use hs_independent_verifier::{Checked, Question, TableClaim, verify_command};
use hs_query::{Answer, Schema};
use hs_sql::{Source, Statement, v1};

use crate::restate;

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/fixtures").join(name))
        .unwrap()
}

fn items(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

fn manifest(version: u64, body: &mut [Value]) -> &mut Vec<Value> {
    if version == 1 { items(&mut body[0]) } else { items(&mut items(&mut body[0])[0]) }
}

/// The verdict on a proof with its manifest and its groups changed, for the answer and the schema
/// that it first had.
fn verdict(
    (folder, query): (&str, &str),
    dataset: &str,
    change: impl FnOnce(&mut Vec<Value>, &mut Vec<Value>),
) -> Checked {
    let proof = fixture(&format!("{folder}/result.proof"));
    let mut rest = &proof[..];
    let header = Header::read(&mut rest).unwrap();
    let mut body: Vec<Value> = header.read_body(rest).unwrap();
    let (described, rest) = body.split_at_mut(1);
    let (manifest, groups) =
        (manifest(header.version, described), &mut rest[0].as_map_mut().unwrap()[0].1);
    let schema: Schema = manifest[5].deserialized().unwrap();
    let answer: Answer = groups.deserialized().unwrap();

    let sql = String::from_utf8(fixture(query)).unwrap();
    let sources = [Source { name: "farm", schema: &schema }];
    let statement = match header.version {
        1 => v1::bind(&sql, &sql, &sources),
        _ => Statement::bind(&sql, &sources),
    }
    .unwrap();
    let argument = statement.query().argument(&answer).unwrap();
    let question = Question::Query(restate::argument(&argument));
    let claim = TableClaim { name: dataset.into(), schema: restate::schema(&schema), question };
    let mut changed = Vec::new();
    change(manifest, items(groups));
    header.write(&mut changed, &body).unwrap();
    verify_command(&fixture(&format!("{folder}/verifying.key")), &changed, &claim)
}

#[test]
fn it_is_accepted_until_its_manifest_or_its_answer_changes() {
    for files in [
        ("v1/sumcheck-query", "staff.sql"),
        ("v2/sumcheck-names", "named.sql"),
        ("v2/sumcheck-old-table", "named.sql"),
    ] {
        assert_eq!(verdict(files, "farm", |_, _| ()), Ok(()));
        assert_eq!(verdict(files, "other", |_, _| ()), Err("dataset"));
        assert_eq!(
            verdict(files, "farm", |manifest, _| manifest[3] = 1.into()),
            Err("certificate")
        );
        let longer = |manifest: &mut Vec<Value>, _: &mut _| items(&mut manifest[5])[1] = 6.into();
        assert_eq!(verdict(files, "farm", longer), Err("schema"));
        assert_eq!(verdict(files, "farm", |_, groups| groups.clear()), Err("answer"));
    }
    let again = |manifest: &mut Vec<Value>, _: &mut _| manifest[6] = "again".into();
    assert_eq!(verdict(("v2/sumcheck-names", "named.sql"), "farm", again), Err("name use"));
}
