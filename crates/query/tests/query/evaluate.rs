//! Answers against those of the plain evaluator.

use std::{collections::HashSet, ops::Range};

use hs_core::rng::seeded;
use hs_query::{
    Answer, Cells, Column, Direction, Error, Formula, Function, Kind, Query, Select, Table, Value,
};

use crate::{
    plain,
    random::{self, Random},
};

/// The few queries that pass a limit are left out.
fn cases(seeds: Range<u64>) -> impl Iterator<Item = (u64, Table, Select, Query)> {
    seeds.filter_map(|seed| {
        let (table, select) = random::case(seed);
        match Query::compile(table.schema(), &select) {
            Ok(query) => Some((seed, table, select, query)),
            Err(Error::In { cause, .. }) if matches!(*cause, Error::OverLimit { .. }) => None,
            Err(error) => panic!("seed {seed}: {error}: {select:?}"),
        }
    })
}

#[test]
fn the_answer_is_one_that_a_plain_evaluator_allows() {
    let mut with_rows = 0;
    for (seed, table, select, query) in cases(random::seeds(2000)) {
        let ties = plain::evaluate(&table, &select);
        for answer in [query.evaluate(&table), query.evaluate_with(&[&table], &mut seeded(seed))] {
            let rows = query.rows(&answer.unwrap());
            let rows = rows.unwrap_or_else(|error| panic!("seed {seed}: {error}: {select:?}"));
            let is_allowed = plain::allows(&ties, &select, &rows);
            assert!(is_allowed, "seed {seed}: {select:?}\nours:  {rows:?}\nplain: {ties:?}");
            with_rows += usize::from(!rows.is_empty());
        }
    }
    assert!(with_rows > 2000, "{with_rows}");
}

#[test]
fn just_the_true_answers_pass_for_true() {
    let (mut other_truths, mut lies) = (0, 0);
    for (seed, table, select, query) in cases(random::seeds(800)) {
        let uncut = Select { having: None, offset: 0, limit: None, ..select.clone() };
        let uncut = Query::compile(table.schema(), &uncut).unwrap();
        let [truth, all] =
            [&query, &uncut].map(|it| it.rows(&it.evaluate(&table).unwrap()).unwrap());
        let (ties, mut random) = (plain::evaluate(&table, &select), Random::new(seed));
        for group in &all {
            // One row goes, or none does, and any group comes in at any place, or none does.
            let mut rows = truth.clone();
            if !rows.is_empty() && random.below(6) > 0 {
                rows.remove(random.below(rows.len()));
            }
            if random.below(6) > 0 {
                rows.insert(random.below(rows.len() + 1), group.clone());
            }
            let answer = Answer::new(&rows);
            let is_true = query.rows(&answer).is_ok() && plain::allows(&ties, &select, &rows);
            let is_given = query.is_true(&[&table], &answer);
            assert_eq!(is_given, is_true, "seed {seed}: {select:?}\n{rows:?}\n{ties:?}");
            other_truths += usize::from(is_true && rows != truth);
            lies += usize::from(!is_true);
        }
    }
    assert!(other_truths > 20 && lies > 500, "{other_truths} and {lies}");
}

#[test]
fn a_server_takes_any_of_the_groups_that_tie_at_a_cut() {
    let cells = Cells::from(vec![0, 0, 0, 1, 1, 2, 2, 3, 3, 4]);
    let table = Table::new(vec![(Column::new("k", Kind::Number(0), 0..=4), cells)]).unwrap();
    let select = Select {
        group_by: vec![0],
        aggregates: vec![Function::CountRows.into()],
        outputs: vec![Formula::Key(0)],
        order_by: vec![(Formula::Aggregate(0), Direction::default())],
        offset: 2,
        limit: Some(1),
        ..Select::default()
    };
    let query = Query::compile(table.schema(), &select).unwrap();
    let shown = |seed| {
        let answer = query.evaluate_with(&[&table], &mut seeded(seed)).unwrap();
        query.rows(&answer).unwrap()[0][0].to_string()
    };
    assert_eq!(
        HashSet::<_>::from_iter((0..30).map(shown)),
        ["1", "2", "3"].map(String::from).into()
    );
    assert!((0..10).all(|seed| shown(seed) == shown(seed)));
}

#[test]
fn rounding_takes_a_tie_away_from_zero() {
    let table = random::case(0).0;
    for (square, addend, places, expected) in [
        ("0", "5/2", 0, "3"),
        ("0", "-5/2", 0, "-3"),
        ("0", "-1/8", 2, "-0.13"),
        ("0", "-49", -2, "0"),
        ("0", "-250", -2, "-300"),
        ("25/4", "0", 0, "3"),
        ("-25/4", "0", 0, "-3"),
        ("-4", "9/2", 0, "3"),
        ("4", "-9/2", 0, "-3"),
        ("-2", "1/3", 4, "-1.0809"),
        ("-2", "3", 4, "1.5858"),
        ("20000", "9", -2, "200"),
    ] {
        let parts = [Value::Root(square.parse().unwrap()), Value::Number(addend.parse().unwrap())];
        let sum = Formula::Sum(parts.map(Formula::Constant).into());
        let select =
            Select { outputs: vec![Formula::Round(sum.into(), places)], ..Select::default() };
        let query = Query::compile(table.schema(), &select).unwrap();
        let rows = query.rows(&query.evaluate(&table).unwrap()).unwrap();
        assert_eq!(rows[0][0].to_string(), expected, "√{square} + {addend}");
    }
}
