//! The files of typed tables, in every format version. See `formats` for how they are kept.

use std::path::Path;

use hs_core::{Encoding, EvaluationKey, Limits, Program, SigningKey, VerifyingKey, rng::seeded};
use hs_query::{
    Cells, Column, Expression, Function, Kind, Query, Select, SignedTable, Statistic, Table,
    TableProof, TableScheme,
};

use crate::formats::{VERSIONS, fixtures, newest, read, write_new};

const NAME: &[u8] = b"fixture";

fn table() -> Table {
    let labels = Kind::Category(vec!["east".into(), "west".into()]);
    let pay = Cells::from(vec![1050, -900, 1100, 0, 25]);
    let region = Cells::with_missing(vec![0, 1, 0, 1, 0], vec![false, false, false, true]);
    let pay = (Column::covering("pay", Kind::Number(2), &pay), pay);
    Table::new(vec![pay, (Column::covering("region", labels, &region), region)]).unwrap()
}

/// The average and the median pay in each region, and the variance of all pay.
fn questions(table: &Table) -> (Query, Program) {
    let average = Function::Of(Statistic::Avg, Expression::Column(0));
    let aggregates = vec![average.into(), Function::Median(0).into()];
    let select = Select { group_by: vec![1], aggregates, ..Select::default() };
    (Query::compile(table.schema(), &select).unwrap(), Program::variance(5).unwrap())
}

fn check<S: TableScheme>(scheme: S, folder: &Path) {
    let signing: SigningKey<S> = read(folder, "signing.key");
    let evaluation: EvaluationKey<S> = read(folder, "evaluation.key");
    let key: VerifyingKey<S> = read(folder, "verifying.key");
    let stored: SignedTable<S> = read(folder, "table.signed");
    let (table, rng) = (table(), &mut seeded(2));
    assert_eq!(stored.table().digest(), table.digest());

    let (query, program) = questions(&table);
    let (answer, result) = (query.evaluate(&table).unwrap(), table.run(&program).unwrap());
    let verify = |of_query: &TableProof<S>, of_program: &TableProof<S>| {
        scheme.verify_query(&key, NAME, &query, &answer, of_query).unwrap();
        scheme.verify_table_program(&key, stored.id(), &program, &result, of_program).unwrap();
    };
    verify(&read(folder, "query.proof"), &read(folder, "program.proof"));

    for signed in [&stored, &scheme.sign_table(&signing, NAME, &table, rng).unwrap()] {
        scheme.check_table(&key, stored.id(), signed).unwrap();
        let (_, of_query) = scheme.eval_query(&evaluation, signed, &query, rng).unwrap();
        let (_, of_program) =
            scheme.eval_table_program(&evaluation, signed, &program, rng).unwrap();
        verify(&of_query, &of_program);
    }
}

#[test]
fn committed_tables_open_verify_and_still_work() {
    for version in VERSIONS {
        check(hs_baselines::Plain::default(), &fixtures(version).join("plain-table"));
        check(hs_sumcheck::Sumcheck::default(), &fixtures(version).join("sumcheck-table"));
    }
}

fn write<S: TableScheme>(scheme: S) {
    let (table, rng) = (table(), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(16, 0..=1), rng).unwrap();
    let signed = scheme.sign_table(&keys.signing, NAME, &table, rng).unwrap();
    let (query, program) = questions(&table);
    let (_, of_query) = scheme.eval_query(&keys.evaluation, &signed, &query, rng).unwrap();
    let (_, of_program) =
        scheme.eval_table_program(&keys.evaluation, &signed, &program, rng).unwrap();
    for (name, bytes) in [
        ("signing.key", keys.signing.to_bytes()),
        ("evaluation.key", keys.evaluation.to_bytes()),
        ("verifying.key", keys.verifying.to_bytes()),
        ("table.signed", signed.to_bytes()),
        ("query.proof", of_query.to_bytes()),
        ("program.proof", of_program.to_bytes()),
    ] {
        write_new(&newest().join(format!("{}-table", S::NAME)).join(name), &bytes);
    }
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    write(hs_baselines::Plain::default());
    write(hs_sumcheck::Sumcheck::default());
}
