//! What is refused before any argument is made.

use hs_core::Rejection;
use hs_query::{
    Answer, Cells, Column, Error, Expression, Function, Group, Kind, Part, Query, Select,
    Statistic, Table,
};

fn table() -> Table {
    let column = |name| Column::new(name, Kind::Number(0), 0..=9);
    let cells = [vec![1, 2], vec![3, 4]].map(Cells::from);
    Table::new(["k", "x"].map(column).into_iter().zip(cells).collect()).unwrap()
}

#[test]
fn an_answer_that_no_table_of_the_schema_gives_is_rejected() {
    let (table, sum) = (table(), Function::Of(Statistic::Sum, Expression::Column(1)));
    let rejection = |group_by: &[usize], change: fn(&mut Vec<Group>)| {
        let aggregates = vec![sum.clone().into(), Function::Median(1).into()];
        let select = Select { group_by: group_by.into(), aggregates, ..Select::default() };
        let query = Query::compile(table.schema(), &select).unwrap();
        let mut groups = query.evaluate(&table).unwrap().groups;
        change(&mut groups);
        match query.argument(&Answer { groups }) {
            Err(hs_core::Error::Rejected(rejection)) => Some(rejection),
            other => other.map(|_| None).unwrap(),
        }
    };
    assert_eq!(rejection(&[0], |_| ()), None);

    let miscounted: [fn(&mut Vec<Group>); 5] = [
        |groups| groups.push(Group { key: vec![Some(3)], ..groups[0].clone() }),
        |groups| groups[0].key.push(None),
        |groups| groups[0].sums.clear(),
        |groups| groups[0].ranks.push(None),
        |groups| groups[0].facts.push(None),
    ];
    assert_eq!(miscounted.map(|change| rejection(&[0], change)), [Some(Rejection::ResultCount); 5]);
    assert_eq!(rejection(&[], Vec::clear), Some(Rejection::ResultCount));

    let out_of_range: [fn(&mut Vec<Group>); 6] = [
        |groups| groups.reverse(),
        |groups| groups[0].key[0] = None,
        |groups| groups[1].key[0] = Some(2 + 16),
        |groups| groups[0].ranks[0] = Some(-3),
        |groups| groups[0].sums[0] = (2 * 9 + 1).into(),
        |groups| groups[0].sums[0] = (-1).into(),
    ];
    let found = out_of_range.map(|change| rejection(&[0], change));
    assert_eq!(found, [Some(Rejection::ResultOutOfRange); 6]);
}

#[test]
fn a_fault_in_a_query_names_its_part() {
    let aggregates = vec![Function::CountRows.into(), Function::Median(2).into()];
    let error = Query::compile(table().schema(), &Select { aggregates, ..Select::default() });
    let expected = Error::In { part: Part::Aggregate(1), cause: Error::NoColumn(2).into() };
    assert_eq!(error.unwrap_err(), expected);
    assert_eq!(expected.to_string(), "in aggregate 2: the table has no column number 2");
}
