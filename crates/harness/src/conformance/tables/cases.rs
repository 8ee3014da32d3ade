//! A table with every kind of column, queries that reach every part of an answer, and lies.

use hs_query::{
    Aggregate, BigRational, Cells, Column, Comparison, Direction, Error, Expression, Formula,
    Function, Kind, PairStatistic, Predicate, Select, Statistic, Table, Value,
};

const TEAM: usize = 0;
pub const PAY: usize = 1;
const BONUS: usize = 2;
const DAY: usize = 3;
const WIDE: usize = 4;
const NAME: usize = 5;
const ACTIVE: usize = 6;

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
        (
            nullable(Column::new("name", Kind::Text, 0..=0)),
            cells(&|row| (row % 6 != 5).then_some(row * row % 5))
                .labelled(["Ann", "Bo", "Cy", "Di", "Ed"].map(String::from).into()),
        ),
        (Column::new("active", Kind::Boolean, 0..=1), cells(&|row| Some(i64::from(row % 3 > 0)))),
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
    let against = |comparison, constant| {
        Formula::Compare(
            Formula::Aggregate(0).into(),
            comparison,
            Formula::Constant(number(constant)).into(),
        )
    };
    let (pay, bonus) = (Expression::Column(PAY), Expression::Column(BONUS));
    let named = |name: &str| Predicate::Compare(NAME, Comparison::Equal, Value::Label(name.into()));
    let descending = Direction { descending: true, ..Direction::default() };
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
        Select {
            filter: Some(Predicate::Not(Predicate::Any(vec![named("Bo"), named("Zoe")]).into())),
            outputs: vec![against(Comparison::AtLeast, -10), against(Comparison::AtLeast, 39)],
            ..only(vec![of(Statistic::Avg, PAY)])
        },
        // Neither its groups' number nor their order is in the answer.
        Select {
            group_by: vec![NAME],
            outputs: vec![Formula::Key(0), Formula::Round(Formula::Aggregate(1).into(), 1)],
            having: Some(against(Comparison::Greater, 1)),
            order_by: vec![(Formula::Aggregate(1), descending)],
            limit: Some(2),
            ..only(vec![Function::CountRows.into(), of(Statistic::Avg, PAY)])
        },
        Select { group_by: vec![ACTIVE], ..only(vec![Function::Median(BONUS).into()]) },
    ]
}

type Rows = Vec<Vec<Value>>;

/// Rows that each differ from these in a single way.
pub fn lies(honest: &Rows) -> Vec<(&'static str, Rows)> {
    fn last_cell(rows: &mut Rows) -> Option<&mut Value> {
        rows.first_mut()?.last_mut()
    }
    type Change = fn(&mut Rows) -> Option<()>;
    let changes: [(&str, Change); 8] = [
        ("a group dropped", |rows| rows.pop().map(drop)),
        ("a group repeated", |rows| rows.last().cloned().map(|row| rows.push(row))),
        ("two groups swapped", |rows| (rows.len() > 1).then(|| rows.swap(0, 1))),
        // No row has this team.
        ("a group invented", |rows| {
            let east = rows.iter().position(|row| row[0] == Value::Label("east".into()))?;
            rows.insert(east + 1, rows[east].clone());
            rows[east + 1][0] = Value::Label("north".into());
            Some(())
        }),
        ("a group renamed", |rows| {
            let row = rows.iter_mut().find(|row| matches!(row[0], Value::Label(_)))?;
            row[0] = Value::Label("north".into());
            Some(())
        }),
        ("a number changed", |rows| match last_cell(rows)? {
            Value::Number(it) | Value::Root(it) => {
                *it -= BigRational::from_integer(1.into());
                Some(())
            }
            _ => None,
        }),
        ("a claim reversed", |rows| match last_cell(rows)? {
            Value::Bool(it) => {
                *it = !*it;
                Some(())
            }
            _ => None,
        }),
        ("an output called NULL", |rows| last_cell(rows).map(|cell| *cell = Value::Null)),
    ];
    let lie = |(name, change): (&'static str, Change)| {
        let mut rows = honest.clone();
        change(&mut rows).filter(|()| rows != *honest).map(|()| (name, rows))
    };
    changes.into_iter().filter_map(lie).collect()
}
