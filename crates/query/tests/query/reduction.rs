//! The argument of the true answer holds, and that of no other answer does.

use std::collections::BTreeMap;

use hs_query::{
    Aggregate, Answer, Cells, Column, Comparison, Expression, Formula, Function, Group, Kind,
    PairStatistic, PrivateClaim, Query, Select, Table,
};

use crate::{ideal, plain, random::Random};

fn cases(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Table, Select, Query)> {
    seeds.map(|seed| {
        let mut random = Random::new(seed);
        let (table, select) = (random.table(), random.select());
        let query = Query::compile(table.schema(), &select);
        (seed, table, select, query.unwrap_or_else(|error| panic!("seed {seed}: {error}")))
    })
}

#[test]
fn the_answer_is_that_of_a_plain_evaluator_and_its_argument_holds() {
    for (seed, table, select, query) in cases(0..1500) {
        let answer = query.evaluate(&table).unwrap();
        let rows = query.rows(&answer).unwrap().into_iter();
        let rows: Vec<_> = rows.map(|row| (row.key, row.aggregates, row.claims)).collect();
        assert_eq!(rows, plain::evaluate(&table, &select), "seed {seed}: {select:?}");

        let argument = query.argument(&answer).unwrap();
        let witness = argument.witness(&table).unwrap();
        assert_eq!(ideal::satisfy(&argument, &table), Some(witness), "seed {seed}: {select:?}");

        let degree = |&wire: &usize| argument.circuit().degree(wire);
        let term = argument.terms().iter().map(degree).max().unwrap();
        let factors =
            argument.filter().as_ref().map_or(0, degree) + query.shape().key_digits.len() as u32;
        assert!(term + factors <= query.shape().degree, "seed {seed}: {select:?}");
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
fn lies(table: &Table, query: &Query, group: &Group) -> Vec<(&'static str, Vec<Group>)> {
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
    for (index, &column) in query.shape().ranked.iter().enumerate() {
        for cell in other_cells(table, column, group.ranks[index]) {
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
    for (index, &column) in query.keys().iter().enumerate() {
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
        let Some(index) = (seed as usize).checked_rem(truth.groups.len()) else { continue };
        for (kind, replacement) in lies(&table, &query, &truth.groups[index]) {
            let mut groups = truth.groups.clone();
            groups.splice(index..=index, replacement);
            groups.sort_by(|a, b| a.key.cmp(&b.key));
            let lie = Answer { groups };
            if lie != truth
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
    let fit = Aggregate::from(Function::OfPairs(PairStatistic::RegrR2, y, x));
    let (left, zero) = (Formula::Aggregate(fit.into()), Formula::Sum(vec![]));
    let claims = vec![PrivateClaim { left, comparison: Comparison::Greater, right: zero }];
    let query = Query::compile(table.schema(), &Select { claims, ..Select::default() }).unwrap();

    let mut answer = query.evaluate(&table).unwrap();
    assert_eq!(answer.groups[0].facts[0].replace(true), Some(false));
    assert_eq!(ideal::satisfy(&query.argument(&answer).unwrap(), &table), None);
}
