//! Proofs in the files of the `hs` command.

use std::fs;

use ciborium::Value;
use hs_core::{Encoding, Limits, Scheme, envelope::Header, rng::seeded};
use hs_independent_verifier::{Checked, Question, TableClaim, verify_command};
use hs_query::{Column, Kind, Schema, Table, TableScheme};
use hs_sql::{Source, Statement, v1};
use hs_sumcheck::Sumcheck;

use crate::{alter, restate};

const OF_COMMAND: &str = "../cli/tests/fixtures";

fn items(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

fn manifest(version: u64, body: &mut [Value]) -> &mut Vec<Value> {
    if version == 1 { items(&mut body[0]) } else { items(&mut items(&mut body[0])[0]) }
}

fn question(version: u64, sql: &str, schema: &Schema, answer: &Value) -> Question {
    let sources = [Source { name: "farm", schema }];
    if version == 1 {
        let query = v1::bind(sql, sql, &sources).unwrap().query;
        let groups = query.groups(&answer.deserialized().unwrap()).unwrap();
        return Question::V1Query(restate::argument(&query.argument(&groups).unwrap()));
    }
    let statement = Statement::bind(sql, &sources).unwrap();
    Question::Query(restate::reduction(statement.query(), &answer.deserialized().unwrap()))
}

/// A proof of `sql`, in a folder that has its verifying key.
struct Stored {
    key: Vec<u8>,
    proof: Vec<u8>,
    sql: String,
}

impl Stored {
    fn new(folder: &str, name: &str, sql: String) -> Self {
        let read = |name: &str| fs::read(format!("{folder}/{name}")).unwrap();
        Self { key: read("verifying.key"), proof: read(&format!("{name}.proof")), sql }
    }

    fn of_command(folder: &str, query: &str) -> Self {
        let sql = fs::read_to_string(format!("{OF_COMMAND}/{query}")).unwrap();
        Self::new(&format!("{OF_COMMAND}/{folder}"), "result", sql)
    }

    /// The verdict on it with its manifest and its answer changed, for the answer and the schema
    /// that it first had.
    fn verdict(&self, dataset: &str, change: impl FnOnce(&mut Vec<Value>, &mut Value)) -> Checked {
        let mut rest = &self.proof[..];
        let header = Header::read(&mut rest).unwrap();
        let mut body: Vec<Value> = header.read_body(rest).unwrap();
        let (described, rest) = body.split_at_mut(1);
        let (manifest, answer) =
            (manifest(header.version, described), &mut rest[0].as_map_mut().unwrap()[0].1);
        let schema: Schema = manifest[5].deserialized().unwrap();

        let question = question(header.version, &self.sql, &schema, answer);
        let claim = TableClaim { tables: vec![restate::table(dataset, &schema)], question };
        let mut changed = Vec::new();
        change(manifest, answer);
        header.write(&mut changed, &body).unwrap();
        verify_command(&self.key, &changed, &claim)
    }
}

#[test]
fn it_is_accepted_until_its_manifest_or_its_answer_changes() {
    for (folder, query) in [
        ("v1/sumcheck-query", "staff.sql"),
        ("v2/sumcheck-names", "named.sql"),
        ("v2/sumcheck-hidden", "hidden.sql"),
        ("v2/sumcheck-old-table", "named.sql"),
    ] {
        let stored = Stored::of_command(folder, query);
        assert_eq!(stored.verdict("farm", |_, _| ()), Ok(()), "{folder}");
        assert_eq!(stored.verdict("other", |_, _| ()), Err("dataset"));
        let skipped = |manifest: &mut Vec<Value>, _: &mut _| manifest[3] = 1.into();
        assert_eq!(stored.verdict("farm", skipped), Err("certificate"));
        let longer = |manifest: &mut Vec<Value>, _: &mut _| items(&mut manifest[5])[1] = 60.into();
        assert_eq!(stored.verdict("farm", longer), Err("schema"));
        let emptied = |_: &mut _, answer: &mut Value| match answer {
            Value::Bytes(cells) => cells.clear(),
            groups => items(groups).clear(),
        };
        assert_eq!(stored.verdict("farm", emptied), Err("answer"));
    }
    let again = |manifest: &mut Vec<Value>, _: &mut _| manifest[6] = "again".into();
    let stored = Stored::of_command("v2/sumcheck-names", "named.sql");
    assert_eq!(stored.verdict("farm", again), Err("name use"));
}

/// The file is put together as `cli.cddl` says.
#[test]
fn one_about_two_tables_binds_each_manifest_to_its_certificate() {
    let (scheme, rng) = (Sumcheck::default(), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(2, 0..=1), rng).unwrap();
    let column = Column::new("x", Kind::Number(0), 0..=9);
    let table = Table::new(vec![(column, vec![1, 2].into())]).unwrap();
    let (schema, names) = (table.schema(), ["a", "b"]);
    let manifests = names.map(|name| (name, [("x", 0)], 2, 0, (), schema, "first", 0));
    let [a, b] = manifests.each_ref().map(|manifest| {
        let mut name = Vec::new();
        ciborium::into_writer(&("hs 2 table", manifest), &mut name).unwrap();
        scheme.sign_table(&keys.signing, &name, &table, rng).unwrap()
    });
    let sql = "SELECT sum(x) FROM a; SELECT count(*) FROM b";
    let statement = Statement::bind(sql, &names.map(|name| Source { name, schema })).unwrap();
    let query = statement.query();
    let (answer, proof) = scheme.eval_tables(&keys.evaluation, &[&a, &b], query, rng).unwrap();

    let field = |name: &str, value: Value| Value::Map(vec![(name.into(), value)]);
    let outcome = field("rows", Value::serialized(&answer).unwrap());
    let witnesses = [(proof.question(), proof.witness())];
    let body = (manifests, outcome, proof.certificates(), witnesses, field("query", sql.into()));
    let verdict = |names: [&str; 2], change: fn(&mut Vec<Value>)| {
        let mut body = Value::serialized(&body).unwrap();
        change(items(&mut body));
        let header = Header::new("sumcheck", "table-proof", proof.key_fingerprint());
        let claim = TableClaim {
            tables: names.map(|name| restate::table(name, schema)).into(),
            question: Question::Query(restate::reduction(query, &answer)),
        };
        verify_command(&keys.verifying.to_bytes(), &alter::seal(&header, &body), &claim)
    };
    assert_eq!(verdict(names, |_| ()), Ok(()));
    assert_eq!(verdict(["a", "c"], |_| ()), Err("dataset"));
    assert_eq!(verdict(["b", "a"], |body| items(&mut body[0]).reverse()), Err("certificate"));
    assert_eq!(verdict(names, |body| items(&mut body[2]).reverse()), Err("certificate"));
    assert_eq!(verdict(names, |body| items(&mut body[0]).truncate(1)), Err("tables"));
    assert_eq!(verdict(names, |body| items(&mut body[2]).truncate(1)), Err("tables"));
    assert_eq!(verdict(names, |body| items(&mut body[3]).extend_from_within(..)), Err("witnesses"));
}

/// Nothing can make these again.
#[test]
fn those_of_version_1_are_accepted() {
    for (name, sql) in [
        ("total", "SELECT sum(hours) FROM t"),
        ("no-group", "SELECT team, sum(pay) FROM t WHERE pay >= 21 GROUP BY team"),
        ("slope", "SELECT regr_slope(bonus, hours) FROM t WHERE bonus IS NULL OR hours < 40"),
        ("keys", "SELECT bonus, team, sum(pay) FROM t GROUP BY bonus, team"),
        // It has more secrets than one chunk holds.
        (
            "claims",
            "SELECT team, count(bonus) = 2, var_samp(hours) < 100, quantile_disc(bonus, 0.5) > 3 \
                FROM t GROUP BY team",
        ),
    ] {
        let stored = Stored::new("tests/fixtures/v1/sumcheck-queries", name, sql.into());
        assert_eq!(stored.verdict("farm", |_, _| ()), Ok(()), "{sql}");
    }
}
