//! A table with every kind of column, queries that reach every part of an answer, and lies.

use hs_query::{
    Aggregate, Answer, BigRational, Cells, Column, Comparison, Error, Expression, Formula,
    Function, Group, Kind, PairStatistic, Predicate, PrivateClaim, Select, Statistic, Table, Value,
};

const TEAM: usize = 0;
pub const PAY: usize = 1;
const BONUS: usize = 2;
const DAY: usize = 3;
const WIDE: usize = 4;

/// Each cell of `pay` is `raise` higher in one table than in another.
pub fn table(rows: usize, raise: i64) -> Result<Table, Error> {
    let cells = |cell: &dyn Fn(i64) -> Option<i64>| (0..rows as i64).map(cell).collect::<Cells>();
    let nullable = |column| Column { nullable: true, ..column };
    let teams = Kind::Category(["east", "north", "south", "west"].map(String::from).into());
    Table::new(vec![
        (
            nullable(Column::new("team", teams, 0..=3)),
            cells(&|row| [Some(2), Some(0), None, Some(3)][row as usize % 4]),
        ),
        (
            Column::new("pay", Kind::Number(1), -100..=400),
            cells(&|row| Some(row * 137 % 397 - 50 + raise)),
        ),
        (
            nullable(Column::new("bonus", Kind::Number(0), 0..=15)),
            cells(&|row| (row % 3 != 1).then_some(row * 7 % 16)),
        ),
        (Column::new("day", Kind::Date, 20_000..=20_020), cells(&|row| Some(20_000 + row % 5))),
        (
            Column::new("wide", Kind::Number(0), i64::MIN..=i64::MAX),
            cells(&|row| Some([i64::MIN, i64::MAX, -1][row as usize % 3])),
        ),
    ])
}

fn number(value: i64) -> Value {
    Value::Number(BigRational::from_integer(value.into()))
}

fn of(statistic: Statistic, column: usize) -> Aggregate {
    Function::Of(statistic, Expression::Column(column)).into()
}

/// `SELECT team, count(*), avg(pay), sum(bonus) WHERE pay >= least GROUP BY team`
pub fn by_team(least: i64) -> Select {
    Select {
        filter: Some(Predicate::Compare(PAY, Comparison::AtLeast, number(least))),
        group_by: vec![TEAM],
        aggregates: vec![
            Function::CountRows.into(),
            of(Statistic::Avg, PAY),
            of(Statistic::Sum, BONUS),
        ],
        ..Select::default()
    }
}

pub fn queries() -> Vec<Select> {
    let only = |aggregates| Select { aggregates, ..Select::default() };
    let reaches = |least| PrivateClaim {
        left: Formula::Aggregate(of(Statistic::Avg, PAY).into()),
        comparison: Comparison::AtLeast,
        right: Formula::Constant(number(least)),
    };
    let (pay, bonus) = (Expression::Column(PAY), Expression::Column(BONUS));
    vec![
        by_team(0),
        // No row counts.
        by_team(41),
        only(vec![of(Statistic::VarSamp, WIDE)]),
        only(vec![Function::OfPairs(PairStatistic::Corr, pay, bonus).into()]),
        Select {
            filter: Some(Predicate::IsNull(BONUS)),
            ..only(vec![Function::Median(PAY).into()])
        },
        Select { group_by: vec![DAY, TEAM], ..only(vec![Function::CountRows.into()]) },
        Select { claims: vec![reaches(-10), reaches(39)], ..Select::default() },
    ]
}

/// Answers that each differ from this one in a single way.
pub fn lies(honest: &Answer) -> Vec<(&'static str, Answer)> {
    type Change = fn(&mut Vec<Group>) -> Option<()>;
    let changes: [(&str, Change); 11] = [
        ("a group dropped", |groups| groups.pop().map(drop)),
        ("a group repeated", |groups| {
            groups.push(groups.last()?.clone());
            Some(())
        }),
        ("a group split", |groups| {
            let mut part = groups.last()?.clone();
            part.sums.fill(0.into());
            *part.sums.first_mut()? += 1;
            groups.last_mut()?.sums[0] -= 1;
            groups.push(part);
            Some(())
        }),
        // No row has the team of rank 1.
        ("a group invented", |groups| {
            let group = groups.iter().find(|group| group.key == [Some(0)])?;
            groups.push(Group { key: vec![Some(1)], ..group.clone() });
            groups.sort_by(|a, b| a.key.cmp(&b.key));
            Some(())
        }),
        ("a group renamed", |groups| {
            groups.iter_mut().find(|group| group.key == [Some(0)])?.key = vec![Some(1)];
            Some(())
        }),
        ("a sum raised", |groups| groups.first_mut()?.sums.last_mut().map(|sum| *sum += 1)),
        ("a part of a sum moved to another group", |groups| {
            *groups.get_mut(1)?.sums.last_mut()? -= 1;
            groups[0].sums.last_mut().map(|sum| *sum += 1)
        }),
        ("an order statistic raised", |groups| {
            groups.first_mut()?.ranks.last_mut()?.as_mut().map(|cell| *cell += 1)
        }),
        ("an order statistic called NULL", |groups| {
            groups.first_mut()?.ranks.first_mut()?.take().map(drop)
        }),
        ("a claim reversed", |groups| {
            groups.first_mut()?.facts.last_mut()?.as_mut().map(|fact| *fact = !*fact)
        }),
        ("a claim called NULL", |groups| groups.first_mut()?.facts.first_mut()?.take().map(drop)),
    ];
    let lie = |(name, change): (&'static str, Change)| {
        let mut answer = honest.clone();
        change(&mut answer.groups).map(|()| (name, answer))
    };
    changes.into_iter().filter_map(lie).collect()
}
