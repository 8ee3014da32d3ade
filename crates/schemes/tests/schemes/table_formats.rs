//! The files of typed tables, in every format version. See `formats` for how they are kept.

use std::{fs, path::Path};

use hs_core::{Encoding, EvaluationKey, Limits, Program, SigningKey, VerifyingKey, rng::seeded};
use hs_query::{
    BigRational, Cells, Column, Comparison, Direction, Expression, Formula, Function, Kind,
    Predicate, Query, Select, SignedTable, Statistic, Table, TableScheme, Value, v1,
};
use hs_sql::{Source, Statement};

use crate::formats::{VERSIONS, fixtures, newest, read, write_new};

const NAME: &[u8] = b"fixture";
const PAY: usize = 0;
const REGION: usize = 1;
const TEAM: usize = 2;
const REMOTE: usize = 3;

/// Version 1 has no hidden text and no booleans.
fn table(version: u64) -> Table {
    let regions = Kind::Category(vec!["east".into(), "west".into()]);
    let region = Cells::with_missing(vec![0, 1, 0, 1, 0], vec![false, false, false, true]);
    let mut columns = vec![
        (Column::new("pay", Kind::Number(2), -4096..=4095), vec![1050, -900, 1100, 0, 25].into()),
        (Column { nullable: true, ..Column::new("region", regions, 0..=1) }, region),
    ];
    if version > 1 {
        let teams = ["blue", "green", "red"].map(String::from).into();
        let team = Cells::from(vec![0, 0, 1, 2, 2]).labelled(teams);
        columns.push((Column::new("team", Kind::Text, 0..=0), team));
        columns.push((Column::new("remote", Kind::Boolean, 0..=1), vec![1, 1, 0, 1, 1].into()));
    }
    Table::new(columns).unwrap()
}

/// The average and the median pay in each region.
fn by_region() -> Select {
    let average = Function::Of(Statistic::Avg, Expression::Column(PAY));
    let aggregates = vec![average.into(), Function::Median(PAY).into()];
    Select { group_by: vec![REGION], aggregates, ..Select::default() }
}

/// `SELECT team, sum(pay) WHERE remote GROUP BY team HAVING count(*) > 1 ORDER BY 2 DESC LIMIT 1`
fn top_team() -> Select {
    let total = Function::Of(Statistic::Sum, Expression::Column(PAY));
    let one = Formula::Constant(Value::Number(BigRational::from_integer(1.into())));
    let descending = Direction { descending: true, ..Direction::default() };
    Select {
        filter: Some(Predicate::Compare(REMOTE, Comparison::Equal, Value::Bool(true))),
        group_by: vec![TEAM],
        aggregates: vec![total.into(), Function::CountRows.into()],
        outputs: vec![Formula::Key(0), Formula::Aggregate(0)],
        having: Some(Formula::Compare(
            Formula::Aggregate(1).into(),
            Comparison::Greater,
            one.into(),
        )),
        order_by: vec![(Formula::Output(1), descending)],
        limit: Some(1),
        ..Select::default()
    }
}

/// Each query that the table serves, with the name of its proof.
fn queries(table: &Table) -> Vec<(&'static str, Query)> {
    let mut selects = vec![("query.proof", by_region())];
    if table.schema().columns().len() > TEAM {
        selects.push(("top.proof", top_team()));
    }
    let compile = |select| Query::compile(table.schema(), &select).unwrap();
    selects.into_iter().map(|(name, select)| (name, compile(select))).collect()
}

const OFFICES: &[u8] = b"offices";

/// A second table, with a key and calendars. Version 1 has neither.
fn offices() -> Table {
    let regions = Kind::Category(vec!["east".into(), "west".into()]);
    let audited = Column::new("audited", Kind::FineTimestamp, 0..=255);
    Table::new(vec![
        (Column { unique: true, ..Column::new("region", regions, 0..=1) }, vec![1, 0].into()),
        (Column::new("opened", Kind::Date, 0..=4095), vec![400, 3000].into()),
        (Column { steps: false, ..audited }, vec![7, 200].into()),
    ])
    .unwrap()
}

/// Two statements, on the table and the [`offices`].
fn report() -> Query {
    let sql = "SELECT sum(pay * month(opened)) FROM staff JOIN offices USING (region); \
        SELECT count(*) FROM offices";
    let (staff, offices) = (table(*VERSIONS.end()), offices());
    let sources = [("staff", &staff), ("offices", &offices)]
        .map(|(name, table)| Source { name, schema: table.schema() });
    Statement::bind(sql, &sources).unwrap().query().clone()
}

/// The variance of all pay.
fn program() -> Program {
    Program::variance(5).unwrap()
}

fn check<S: TableScheme>(scheme: S, version: u64) {
    let folder = &fixtures(version).join(format!("{}-table", S::NAME));
    let signing: SigningKey<S> = read(folder, "signing.key");
    let evaluation: EvaluationKey<S> = read(folder, "evaluation.key");
    let key: VerifyingKey<S> = read(folder, "verifying.key");
    let stored: SignedTable<S> = read(folder, "table.signed");
    let (table, program, rng) = (table(version), program(), &mut seeded(2));
    assert_eq!(stored.table(), &table);

    let (result, proof) = (table.run(&program).unwrap(), read(folder, "program.proof"));
    scheme.verify_table_program(&key, stored.id(), &program, &result, &proof).unwrap();
    for (name, query) in queries(&table) {
        let (answer, proof) = (query.evaluate(&table).unwrap(), read(folder, name));
        let verdict = scheme.verify_query(&key, NAME, &query, &answer, &proof);
        assert_eq!(verdict.is_ok(), version > 1, "{folder:?}, {name}: {verdict:?}");
    }
    if version == 1 {
        let query = v1::Query::compile(table.schema(), &by_region()).unwrap();
        let proof = read(folder, "query.proof");
        let answer = v1::Answer::new(&query.evaluate(&table).unwrap());
        scheme.verify_v1_query(&key, NAME, &query, &answer, &proof).unwrap();
    }

    // A table of any version is queried with today's argument.
    for signed in [&stored, &scheme.sign_table(&signing, NAME, &table, rng).unwrap()] {
        scheme.check_table(&key, stored.id(), signed).unwrap();
        for (_, query) in queries(&table) {
            let (answer, proof) = scheme.eval_query(&evaluation, signed, &query, rng).unwrap();
            assert_eq!(answer, query.evaluate(&table).unwrap());
            scheme.verify_query(&key, NAME, &query, &answer, &proof).unwrap();
        }
        let (_, proof) = scheme.eval_table_program(&evaluation, signed, &program, rng).unwrap();
        scheme.verify_table_program(&key, stored.id(), &program, &result, &proof).unwrap();
    }
}

#[test]
fn committed_tables_open_verify_and_still_work() {
    for version in VERSIONS {
        check(hs_baselines::Plain::default(), version);
        check(hs_sumcheck::Sumcheck::default(), version);
    }
}

fn check_report<S: TableScheme>(scheme: S) {
    let folder = &newest().join(format!("{}-table", S::NAME));
    let key: VerifyingKey<S> = read(folder, "verifying.key");
    let stored: SignedTable<S> = read(folder, "offices.signed");
    assert_eq!(stored.table(), &offices());
    scheme.check_table(&key, stored.id(), &stored).unwrap();

    let (query, proof) = (report(), read(folder, "report.proof"));
    let answer = query.evaluate_tables(&[&table(*VERSIONS.end()), stored.table()]).unwrap();
    scheme.verify_tables(&key, &[NAME, OFFICES], &query, &answer, &proof).unwrap();
}

#[test]
fn committed_reports_on_two_tables_verify() {
    check_report(hs_baselines::Plain::default());
    check_report(hs_sumcheck::Sumcheck::default());
}

/// Hands `each` the path and the encoding of each query's shape. `scripts/check-cddl.sh` reads them.
fn shapes(each: impl Fn(&Path, &[u8])) {
    let tables = [&table(*VERSIONS.end()), &offices()];
    for (name, query) in queries(tables[0]).into_iter().chain([("report.proof", report())]) {
        let answer = query.evaluate_tables(&tables[..query.schemas().len()]).unwrap();
        let shape = hs_sumcheck::internals::shape(&query, &answer);
        let mut bytes = Vec::new();
        ciborium::into_writer(&shape.unwrap(), &mut bytes).unwrap();
        each(&newest().join("sumcheck-table").join(name).with_extension("shape"), &bytes);
    }
}

#[test]
fn committed_shapes_are_those_of_the_queries() {
    shapes(|path, bytes| assert!(fs::read(path).unwrap() == bytes, "{path:?}"));
}

fn write<S: TableScheme>(scheme: S) {
    let folder = newest().join(format!("{}-table", S::NAME));
    let (table, rng) = (table(*VERSIONS.end()), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(16, 0..=1), rng).unwrap();
    let signed = scheme.sign_table(&keys.signing, NAME, &table, rng).unwrap();
    let (_, of_program) =
        scheme.eval_table_program(&keys.evaluation, &signed, &program(), rng).unwrap();
    for (name, bytes) in [
        ("signing.key", keys.signing.to_bytes()),
        ("evaluation.key", keys.evaluation.to_bytes()),
        ("verifying.key", keys.verifying.to_bytes()),
        ("table.signed", signed.to_bytes()),
        ("program.proof", of_program.to_bytes()),
    ] {
        write_new(&folder.join(name), &bytes);
    }
    for (name, query) in queries(&table) {
        let (_, proof) = scheme.eval_query(&keys.evaluation, &signed, &query, rng).unwrap();
        write_new(&folder.join(name), &proof.to_bytes());
    }

    // A generator of its own keeps this signing the same when a query above changes.
    let rng = &mut seeded(3);
    let second = scheme.sign_table(&keys.signing, OFFICES, &offices(), rng).unwrap();
    let (_, proof) =
        scheme.eval_tables(&keys.evaluation, &[&signed, &second], &report(), rng).unwrap();
    write_new(&folder.join("offices.signed"), &second.to_bytes());
    write_new(&folder.join("report.proof"), &proof.to_bytes());
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    write(hs_baselines::Plain::default());
    write(hs_sumcheck::Sumcheck::default());
    shapes(write_new);
}
