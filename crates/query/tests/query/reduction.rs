//! In format version 1, the argument of the true answer holds, and that of no other answer does.

use std::{collections::BTreeMap, ops::Range};

use hs_core::Rejection;
use hs_query::{
    Cells, Column, Comparison, Expression, Formula, Function, Kind, PairStatistic, Select,
    Statistic, Table,
    v1::{Answer, Group, Query},
};

use crate::{ideal, plain, random};

fn cases(seeds: Range<u64>) -> impl Iterator<Item = (u64, Table, Select, Query)> {
    seeds.map(|seed| {
        let (table, select) = random::old_case(seed);
        let query = Query::compile(table.schema(), &select);
        (seed, table, select, query.unwrap_or_else(|error| panic!("seed {seed}: {error}")))
    })
}

#[test]
fn the_answer_is_that_of_a_plain_evaluator_and_its_argument_holds() {
    for (seed, table, select, query) in cases(random::seeds(1000)) {
        let groups = query.evaluate(&table).unwrap();
        let rows = query.rows(&Answer::new(&groups)).unwrap();
        assert_eq!(rows, plain::evaluate(&table, &select).concat(), "seed {seed}: {select:?}");
        let found = ideal::satisfy(&query.argument(&groups).unwrap(), &table);
        assert!(found.is_some(), "seed {seed}: {select:?}");
    }
}

/// Cells to put in place of one: its neighbours, NULL, others of its column, and one that has
/// the same low digits.
fn other_cells(table: &Table, column: usize, cell: Option<i64>) -> Vec<Option<i64>> {
    let near = [-1, 1, 1 << 20].map(|step| cell.map(|cell| cell.wrapping_add(step)));
    let present = (0..table.schema().rows()).map(|row| table.cells(column).get(row));
    let mut cells: Vec<_> = near.into_iter().chain([None, Some(0)]).chain(present).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// What a server might send in place of `group`, each with the name of its kind.
fn lies(table: &Table, select: &Select, group: &Group) -> Vec<(&'static str, Vec<Group>)> {
    let changed = |change: &dyn Fn(&mut Group)| {
        let mut group = group.clone();
        change(&mut group);
        group
    };
    let mut lies = vec![("dropped group", vec![])];
    for index in 0..group.sums.len() {
        lies.extend([-1, 1].map(|by| ("sum", vec![changed(&|it| it.sums[index] += by)])));
    }
    for index in 0..group.facts.len() {
        let outcomes = [None, Some(false), Some(true)];
        lies.extend(outcomes.map(|lie| ("claim", vec![changed(&|it| it.facts[index] = lie)])));
    }
    let ranked = select.outputs[select.group_by.len()..].iter();
    let ranked: Vec<_> =
        ranked.filter_map(|output| random::column_behind(select, output)).collect();
    for (index, &rank) in group.ranks.iter().enumerate() {
        for cell in ranked.iter().flat_map(|&column| other_cells(table, column, rank)) {
            lies.push(("order statistic", vec![changed(&|it| it.ranks[index] = cell)]));
        }
    }

    let emptied = changed(&|it| {
        it.sums.fill(0.into());
        it.ranks.fill(None);
        it.facts.fill(None);
    });
    let half = changed(&|it| it.sums.iter_mut().for_each(|sum| *sum /= 2));
    let rest = changed(&|it| it.sums.iter_mut().for_each(|sum| *sum -= &*sum / 2));
    lies.push(("repeated group", vec![half.clone(), rest.clone()]));
    for (index, &column) in select.group_by.iter().enumerate() {
        for cell in other_cells(table, column, group.key[index]) {
            let key = changed(&|it| it.key[index] = cell).key;
            let moved = |group: &Group| Group { key: key.clone(), ..group.clone() };
            lies.push(("key", vec![moved(group)]));
            lies.push(("added group", vec![group.clone(), moved(&emptied)]));
            lies.push(("split group", vec![half.clone(), moved(&rest)]));
        }
    }
    lies
}

#[test]
fn the_argument_of_an_altered_answer_does_not_hold() {
    let mut argued = BTreeMap::<_, usize>::new();
    for (seed, table, select, query) in cases(0..300) {
        let truth = query.evaluate(&table).unwrap();
        let Some(index) = (seed as usize).checked_rem(truth.len()) else { continue };
        for (kind, replacement) in lies(&table, &select, &truth[index]) {
            let mut groups = truth.clone();
            groups.splice(index..=index, replacement);
            groups.sort_by(|a, b| a.key.cmp(&b.key));
            if groups != truth
                && let Ok(lie) = query.groups(&Answer::new(&groups))
                && let Ok(argument) = query.argument(&lie)
            {
                let found = ideal::satisfy(&argument, &table);
                assert_eq!(found, None, "{kind}, seed {seed}: {select:?}\n{truth:?}\n{lie:?}");
                *argued.entry(kind).or_default() += 1;
            }
        }
    }
    // A scheme adds up the sums of equal keys, so only the answer's shape can stop a repeated one.
    assert_eq!(argued.remove("repeated group"), None);
    assert!(argued.len() == 7 && argued.values().all(|&count| count > 50), "{argued:?}");
}

/// Passing a varying `y` off as constant moves `regr_r2` only a little, so it takes a tie to show.
#[test]
fn a_variance_cannot_pass_for_zero() {
    let column = |cells| (Column::new("c", Kind::Number(0), 0..=2), Cells::from(cells));
    let table = Table::new(vec![column(vec![0, 1, 0]), column(vec![0, 1, 2])]).unwrap();
    let [y, x] = [0, 1].map(Expression::Column);
    let aggregates = vec![Function::OfPairs(PairStatistic::RegrR2, y, x).into()];
    let (fit, zero) = (Formula::Aggregate(0), Formula::Sum(vec![]));
    let outputs = vec![Formula::Compare(fit.into(), Comparison::Greater, zero.into())];
    let select = Select { aggregates, outputs, ..Select::default() };
    let query = Query::compile(table.schema(), &select).unwrap();

    let mut groups = query.evaluate(&table).unwrap();
    assert_eq!(groups[0].facts[0].replace(true), Some(false));
    assert_eq!(ideal::satisfy(&query.argument(&groups).unwrap(), &table), None);
}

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
        let mut groups = query.evaluate(&table).unwrap();
        change(&mut groups);
        match query.groups(&Answer::new(&groups)) {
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
fn what_came_later_is_refused() {
    let counted = Select { aggregates: vec![Function::CountRows.into()], ..Select::default() };
    let outputs = vec![Formula::Round(Formula::Aggregate(0).into(), 0)];
    assert!(Query::compile(table().schema(), &counted).is_ok());
    assert!(Query::compile(random::case(0).0.schema(), &counted).is_err());
    assert!(Query::compile(table().schema(), &Select { outputs, ..counted }).is_err());
}
