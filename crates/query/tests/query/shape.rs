//! What is refused before any argument is made.

use hs_core::{
    Rejection,
    wire::{Bytes, Integer},
};
use hs_query::{
    Answer, Column, Direction, Error, Expression, Formula, Function, Kind, Part, Query, Schema,
    Select, Statistic, Value,
};

const MISCOUNTED: Option<Rejection> = Some(Rejection::ResultCount);
const OUT_OF_RANGE: Option<Rejection> = Some(Rejection::ResultOutOfRange);

const NUMBER: usize = 0;
const CATEGORY: usize = 1;
const TEXT: usize = 2;
const DATE: usize = 3;
const BOOLEAN: usize = 4;

/// Of four rows, and with no NULL.
fn schema() -> Schema {
    let columns = [
        (Kind::Number(0), 1..=9),
        (Kind::Category(vec!["a".into(), "b".into()]), 0..=1),
        (Kind::Text, 0..=0),
        (Kind::Date, 5..=9),
        (Kind::Boolean, 0..=1),
    ];
    Schema::new(columns.map(|(kind, range)| Column::new("c", kind, range)).into(), 4).unwrap()
}

fn of_numbers(statistic: Statistic) -> Select {
    let aggregates = vec![Function::Of(statistic, Expression::Column(NUMBER)).into()];
    Select { aggregates, ..Select::default() }
}

fn keys_of(column: usize) -> Select {
    Select { group_by: vec![column], ..Select::default() }
}

/// Each number, and its sum.
fn sums() -> Select {
    Select { group_by: vec![NUMBER], ..of_numbers(Statistic::Sum) }
}

fn number(text: &str) -> Value {
    Value::Number(text.parse().unwrap())
}

fn label(text: &str) -> Value {
    Value::Label(text.into())
}

fn rejection(select: &Select, answer: &Answer) -> Option<Rejection> {
    match Query::compile(&schema(), select).unwrap().rows(answer) {
        Err(hs_core::Error::Rejected(rejection)) => Some(rejection),
        other => other.map(|_| None).unwrap(),
    }
}

fn of_cells(select: &Select, cells: &[Value]) -> Option<Rejection> {
    rejection(select, &Answer::new(&[cells.into()]))
}

/// The cells of all rows stand one after another.
fn of_wholes(select: &Select, cells: &str) -> Option<Rejection> {
    of_cells(select, &Vec::from_iter(cells.split_whitespace().map(number)))
}

#[test]
fn more_rows_than_the_schema_and_the_clauses_allow_are_rejected() {
    let unkeyed = |select| Select { outputs: vec![Formula::Aggregate(0)], ..select };
    for (select, most) in [
        (of_numbers(Statistic::Sum), 1),
        (unkeyed(sums()), 4),
        (unkeyed(Select { group_by: vec![TEXT], ..sums() }), 4),
        (unkeyed(Select { group_by: vec![BOOLEAN], ..sums() }), 2),
        (unkeyed(Select { limit: Some(2), ..sums() }), 2),
        (unkeyed(Select { offset: 1, ..sums() }), 3),
    ] {
        assert_eq!(of_wholes(&select, &"7 ".repeat(most)), None, "{select:?}");
        assert_eq!(of_wholes(&select, &"7 ".repeat(most + 1)), MISCOUNTED, "{select:?}");
    }
}

#[test]
fn a_cell_that_its_output_cannot_have_is_rejected() {
    let constant = Select { outputs: vec![Formula::Constant(label("a"))], ..Select::default() };
    let averages = Select {
        group_by: vec![TEXT],
        outputs: vec![Formula::Aggregate(0)],
        ..of_numbers(Statistic::Avg)
    };
    for (select, right, wrong) in [
        (of_numbers(Statistic::Sum), "36", ["37", "-1", "1/2"]),
        (averages, "35/4", ["64/3", "-64/3", "9/8"]),
    ] {
        assert_eq!(of_wholes(&select, right), None);
        assert_eq!(wrong.map(|cell| of_wholes(&select, cell)), [OUT_OF_RANGE; 3]);
    }
    for (select, right, wrong) in [
        (keys_of(NUMBER), number("1"), Value::Null),
        (keys_of(NUMBER), number("1"), label("1")),
        (keys_of(CATEGORY), label("b"), label("ab")),
        (keys_of(TEXT), label("anything"), number("1")),
        (keys_of(DATE), Value::Date(9), Value::Date(i64::MAX)),
        (keys_of(BOOLEAN), Value::Bool(true), Value::Date(1)),
        (constant, label("a"), label("b")),
    ] {
        assert_eq!([right, wrong].map(|cell| of_cells(&select, &[cell])), [None, OUT_OF_RANGE]);
    }
    assert_eq!(of_wholes(&sums(), "1 1  2"), OUT_OF_RANGE);
}

fn cbor(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

#[test]
fn an_answer_has_one_encoding() {
    let of_bytes = |select: &Select, bytes: Vec<u8>| {
        rejection(select, &ciborium::from_reader(&cbor(&Bytes(bytes))[..]).unwrap())
    };
    let of_fraction = |parts: [i64; 2]| {
        of_bytes(&of_numbers(Statistic::Sum), cbor(&parts.map(|part| Integer(part.into()))))
    };
    assert_eq!(of_fraction([7, 1]), None);
    assert_eq!([[14, 2], [-7, -1], [7, 0]].map(of_fraction), [OUT_OF_RANGE; 3]);
    assert_eq!(of_bytes(&keys_of(DATE), vec![7]), None);
    assert_eq!(of_bytes(&keys_of(DATE), vec![0x18, 7]), OUT_OF_RANGE);
}

/// A key's wire is 0 for NULL, so its bounds let these through.
#[test]
fn a_key_below_its_column_is_rejected() {
    assert_eq!(of_wholes(&keys_of(NUMBER), "0"), OUT_OF_RANGE);
    assert_eq!(of_cells(&keys_of(DATE), &[Value::Date(4)]), OUT_OF_RANGE);
}

#[test]
fn a_key_stands_once_if_all_of_it_is_printed() {
    assert_eq!(of_wholes(&sums(), "1 1  2 2"), None);
    assert_eq!(of_wholes(&sums(), "1 1  1 2"), OUT_OF_RANGE);
    assert_eq!(of_cells(&keys_of(TEXT), &[label("a"), label("a")]), OUT_OF_RANGE);
    let partly = Select { group_by: vec![NUMBER, TEXT], outputs: vec![Formula::Key(0)], ..sums() };
    assert_eq!(of_wholes(&partly, "1 1"), None);
}

#[test]
fn rows_are_in_the_order_that_they_print() {
    let descending = Direction { descending: true, nulls_first: false };
    let by_sum = Select { order_by: vec![(Formula::Aggregate(0), descending)], ..sums() };
    let key_last = Select { outputs: vec![Formula::Aggregate(0), Formula::Key(0)], ..sums() };
    let no_key = Select { outputs: vec![Formula::Aggregate(0)], ..sums() };
    for (select, [first, second]) in [
        (&sums(), ["1 3", "2 2"]),
        (&by_sum, ["2 4", "1 1"]),
        (&by_sum, ["1 2", "2 2"]),
        (&key_last, ["3 1", "2 2"]),
        (&no_key, ["2", "3"]),
    ] {
        assert_eq!(of_wholes(select, &format!("{first} {second}")), None);
        assert_eq!(of_wholes(select, &format!("{second} {first}")), OUT_OF_RANGE, "{select:?}");
    }
    // Here the order is the proof's to show.
    let by_hidden_sum = Select { outputs: vec![Formula::Key(0)], ..by_sum };
    assert_eq!(["1 2", "2 1"].map(|cells| of_wholes(&by_hidden_sum, cells)), [None; 2]);
}

#[test]
fn a_fault_in_a_query_names_its_part() {
    let fault = |select| match Query::compile(&schema(), &select).unwrap_err() {
        Error::In { part, cause } => (part, *cause),
        other => panic!("{other}"),
    };
    let aggregates = vec![Function::CountRows.into(), Function::Median(5).into()];
    let select = Select { aggregates, ..Select::default() };
    let message = Query::compile(&schema(), &select).unwrap_err().to_string();
    assert_eq!(message, "in aggregate 2: the table has no column number 5");

    let spread = |outputs| Select { outputs, ..of_numbers(Statistic::StddevPop) };
    let [root, one] = [Formula::Aggregate(0), Formula::Constant(number("1"))];
    let shifted = Formula::Sum(vec![root.clone(), one]);
    assert_eq!(fault(spread(vec![root.clone(), shifted])), (Part::Output(1), Error::UnroundedRoot));
    let doubled = Formula::Round(Formula::Sum(vec![root.clone(), root.clone()]).into(), 2);
    assert_eq!(fault(spread(vec![doubled])), (Part::Output(0), Error::SeveralRoots));
    let circular = Query::compile(&schema(), &spread(vec![Formula::Output(0)])).unwrap_err();
    assert!(circular.to_string().contains("an output that is not there"), "{circular}");
    let untrue = Select { having: Some(root), ..sums() };
    assert!(matches!(fault(untrue), (Part::Having, Error::BadFormula(_))));

    let by_text =
        Select { order_by: vec![(Formula::Key(0), Direction::default())], ..keys_of(TEXT) };
    for select in [
        Select { limit: Some(1), ..by_text.clone() },
        Select { offset: 1, ..by_text.clone() },
        Select { outputs: vec![Formula::Constant(Value::Null)], ..by_text },
    ] {
        assert_eq!(fault(select), (Part::Order(0), Error::HiddenOrder("c".into())));
    }
}
