//! Every column, with its type inferred.

use hs_reader::{Error, Fault, Kind, Limit, Missing, Request, Table, Values};

use crate::{error, fault, read};

/// A table with these cells in the column `x`, which is its second.
fn column(cells: &[&str]) -> String {
    cells.iter().fold("n,x\n".to_owned(), |text, cell| format!("{text}1,\"{cell}\"\n"))
}

fn kind(cells: &[&str]) -> Kind {
    read(&column(cells), &Request::all()).columns.remove(1).kind
}

fn stop(cells: &[&str]) -> (usize, Fault) {
    fault(&column(cells), &Request::all())
}

fn labels(labels: &[&str]) -> Kind {
    Kind::Category(labels.iter().map(|&label| label.to_owned()).collect())
}

fn names(table: &Table) -> Vec<&str> {
    table.columns.iter().map(|column| column.name.as_str()).collect()
}

const STAFF: &str = "team,pay,remote,hired,id\nred,10.50,True,1970-01-31,1\n\
                     ,NA,false,,2\nblue,-2.5,,1970-01-02,4\n";

#[test]
fn each_column_is_read_as_if_its_type_were_declared() {
    let table = read(STAFF, &Request::all());
    assert_eq!(names(&table), ["team", "pay", "remote", "hired", "id"]);

    let mut declared = Request::numbers(["pay", "id"]);
    declared.categories = vec!["team".into()];
    declared.dates = vec!["hired".into()];
    declared.booleans = vec!["remote".into()];
    declared.missing = Missing::Keep;
    let declared = read(STAFF, &declared);
    assert_eq!(table.columns, [2, 0, 4, 3, 1].map(|at| declared.columns[at].clone()));
    assert_eq!(table.lines, declared.lines);
}

#[test]
fn a_declared_type_overrides_and_keeps_its_place() {
    let mut request = Request::all();
    request.public_categories = vec!["1".into()];
    request.columns = vec!["zip".into()];
    request.dates = vec!["day".into()];
    let table = read("id,day,zip\n7,19700102,007\n", &request);
    assert_eq!(table.columns[0].kind, labels(&["7"]));
    assert!(table.columns[0].has_public_labels);
    assert_eq!(table.values(), [0, 1, 7]);
}

#[test]
fn codes_stay_text() {
    assert_eq!(kind(&["0", "0.5", "-0.25", "10"]), Kind::Number);
    assert_eq!(kind(&["9223372036854775807", "-9223372036854775808"]), Kind::Number);
    assert_eq!(kind(&["20240301", "20240302"]), Kind::Number);
    assert_eq!(kind(&["02110", "2110"]), labels(&["02110", "2110"]));
    assert_eq!(kind(&["01020304"]), labels(&["01020304"]));
    assert_eq!(kind(&["1", "1", "9223372036854775808"]), labels(&["1", "9223372036854775808"]));
    assert_eq!(kind(&["25-989-741-2988"]), labels(&["25-989-741-2988"]));
    // The last cell decides, far below the rows that are sampled.
    let mut late = vec!["10"; 500];
    late.push("007");
    assert_eq!(kind(&late), labels(&["007", "10"]));
    assert_eq!(stop(&["1.5", "2.5", "07"]), (4, Fault::MayBeCode));
}

#[test]
fn a_few_strays_stop_and_many_make_text() {
    let stray = |among| Fault::Stray { among };
    assert_eq!(stop(&["1", "closed", "5"]), (3, stray(Values::Numbers)));
    assert_eq!(stop(&["true", "false", "", "maybe"]), (5, stray(Values::Booleans)));
    assert_eq!(stop(&["2023-02-29", "2024-01-01", "2024-01-02"]), (2, stray(Values::Dates)));

    let mut cells = vec!["1"; 36];
    cells.extend(["a", "b", "c", "d"]);
    assert_eq!(stop(&cells), (38, stray(Values::Numbers)));
    assert_eq!(kind(&cells[1..]), labels(&["1", "a", "b", "c", "d"]));
    assert_eq!(kind(&["a", "a", "1"]), labels(&["1", "a"]));
}

#[test]
fn the_doubts_of_a_declared_column_remain() {
    assert!(matches!(stop(&["1,234", "5"]), (2, Fault::AmbiguousMark { .. })));
    assert!(matches!(stop(&["1/2/2024", "3/4/2024"]), (2, Fault::DateInDoubt { .. })));
    assert!(matches!(stop(&["2024-01-01", "13/01/2024"]), (3, Fault::OtherDateForm { .. })));
    assert_eq!(stop(&["1", "-9999", "2"]), (3, Fault::MayBeMissing));
    assert_eq!(stop(&["NO", "NA"]), (3, Fault::MayBeMissing));
    assert_eq!(stop(&["AIR", "None"]), (3, Fault::MayBeMissing));
    assert_eq!(kind(&["AIR", "NONE"]), labels(&["AIR", "NONE"]));
    assert_eq!(stop(&["12%", "5%"]), (2, Fault::Percentage));
    assert_eq!(stop(&["2024-01-01 10:00:00.123456789"]), (2, Fault::FractionOfSecond));
    assert!(matches!(
        error("a,b\nx,1\ny,2\na,b\n", &Request::all()),
        Error::RepeatedHeader { line: 4 }
    ));
    assert!(matches!(error("x\n1\n2\n4\n7\n", &Request::all()), Error::Totals { line: 5, .. }));
}

#[test]
fn a_column_of_missing_cells_is_null_and_noted() {
    let text = column(&["", "NA"]);
    let table = read(&text, &Request::all());
    assert_eq!((&table.columns[1].kind, &table.columns[1].nulls), (&labels(&[]), &vec![0, 1]));
    assert!(table.notes[0].contains("every cell of column \"x\" is missing"));

    let mut request = Request::all();
    request.options.literals = vec!["NA".into()];
    assert_eq!(read(&text, &request).columns[1].kind, labels(&["NA"]));
}

#[test]
fn rows_are_skipped_by_what_is_missing_in_each_type() {
    let mut request = Request::all();
    request.missing = Missing::Skip;
    request.options.literals = vec!["NA".into()];
    request.options.missing_values = vec!["-1".into()];
    let table = read("land,x\nNA,1\nNO,NA\nSE,-1.0\n,4\n-1.0,5\n", &request);
    assert_eq!((&table.lines, table.skipped), (&vec![2, 6], 3));
    assert_eq!(table.columns[0].kind, labels(&["-1.0", "NA"]));
    assert_eq!((&table.columns[1].values, table.columns[1].allows_nulls), (&vec![1, 5], false));
    assert!(matches!(error("a,b\n1,\n", &request), Error::AllSkipped { skipped: 1 }));
}

#[test]
fn a_header_is_taken_where_something_shows_it() {
    for (text, expected, rows) in [
        ("name,city\nAnn,Oslo\n", ["name", "city"], 1),
        ("Staff\n\nFirst name,user_id\nAnn,a1\n", ["First name", "user_id"], 1),
        ("who,when\nAnn,2024-01-01\n", ["who", "when"], 1),
        ("who;paid\nAnn;true\nBob;\n", ["who", "paid"], 2),
        (",who\n0,Ann\n1,Bob\n", ["column 1", "who"], 2),
        ("Ann,2024-01-01\nBob,2024-01-02\n", ["column 1", "column 2"], 2),
        ("Ann,5\nBob,7\n", ["column 1", "column 2"], 2),
    ] {
        let table = read(text, &Request::all());
        assert_eq!((names(&table), table.rows()), (expected.to_vec(), rows), "{text}");
    }
}

#[test]
fn a_first_row_that_nothing_tells_from_data_stops_until_it_is_settled() {
    for text in [
        "Ann,Oslo\nBob,Rome\nEve,Bern\n",
        "Ann,Oslo\nBob,Rome\n007,Bern\n",
        "Kansas City,Penn State\nOslo,Yale\nRome,Yale\n",
        "name,Ann\ncity,Oslo\nteam,red\n",
        ",who\n1,Ann\n2,Bob\n",
    ] {
        let mut request = Request::all();
        assert!(matches!(error(text, &request), Error::HeaderOrData { line: 1, .. }), "{text}");
        request.options.header = true;
        assert_eq!(read(text, &request).lines, [2, 3], "{text}");
        (request.options.header, request.options.no_header) = (false, true);
        assert_eq!(read(text, &request).lines, [1, 2, 3], "{text}");
    }
    assert!(matches!(error("a,b;c\nd,e;f\n", &Request::all()), Error::TwoDelimiters { .. }));
}

#[test]
fn a_last_column_without_a_name_is_read_if_any_row_fills_it() {
    let padded = format!("a,b,\n{}", "1,2,\n".repeat(300));
    assert_eq!(names(&read(&padded, &Request::all())), ["a", "b"]);
    let table = read(&format!("{padded}1,2,3\n"), &Request::all());
    assert_eq!(names(&table), ["a", "b", "column 3"]);
    assert_eq!((table.columns[2].nulls.len(), table.columns[2].values[300]), (300, 3));
}

#[test]
fn the_limits_count_every_column() {
    let mut request = Request::all();
    request.limits.values = 14;
    assert!(matches!(error(STAFF, &request), Error::OverLimit { limit: Limit::Values, .. }));
    request.limits.columns = 4;
    assert!(matches!(error(STAFF, &request), Error::OverLimit { limit: Limit::Columns, .. }));
    assert!(matches!(error("name,city\n", &Request::all()), Error::NoRows));
}

#[test]
fn only_some_columns_are_read_in_the_order_asked_for() {
    let mut request = Request::all();
    request.only = Some(vec!["hired".into(), "id".into()]);
    request.categories = vec!["team".into(), "id".into()];
    request.limits.columns = 3;
    let table = read(STAFF, &request);
    assert_eq!(names(&table), ["hired", "id", "team"]);
    assert_eq!(table.columns[0].kind, Kind::Date);
    assert_eq!(table.columns[1].kind, labels(&["1", "2", "4"]));

    (request.only, request.categories) = (Some(vec![]), vec![]);
    assert!(matches!(error(STAFF, &request), Error::NoneChosen { .. }));
}
