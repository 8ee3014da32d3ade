//! A table with every kind of column, and queries that reach every part of an argument.

use hs_query::{
    Aggregate, BigRational, Cells, Column, Comparison, Expression, Formula, Function, Kind,
    PairStatistic, Predicate, PrivateClaim, Select, Statistic, Table, Value,
};

pub const TEAM: usize = 0;
pub const PAY: usize = 1;
pub const BONUS: usize = 2;
pub const HOURS: usize = 3;
const START: usize = 4;
const SEEN: usize = 5;

/// The first `rows` rows, of at most seven.
pub fn table(rows: usize) -> Table {
    let whole = |cells: [i64; 7]| Cells::from(cells[..rows].to_vec());
    // −1 stands for a missing cell.
    let holed = |cells: [i64; 7]| -> Cells {
        cells[..rows].iter().map(|&cell| (cell != -1).then_some(cell)).collect()
    };
    let nullable = |column| Column { nullable: true, ..column };
    let teams = Kind::Category(["east", "north", "west"].map(String::from).into());
    let hours = Column { steps: false, ..Column::new("hours", Kind::Number(0), 5..=60) };
    Table::new(vec![
        (nullable(Column::new("team", teams, 0..=2)), holed([2, 0, -1, 2, 0, 2, -1])),
        (Column::new("pay", Kind::Number(1), -40..=200), whole([120, -40, 35, 200, 35, 0, 77])),
        (nullable(Column::new("bonus", Kind::Number(0), 0..=16)), holed([16, -1, 3, 0, 9, -1, 3])),
        (hours, whole([40, 5, 60, 38, 20, 41, 12])),
        (Column::new("start", Kind::Date, 20_000..=20_000), whole([20_000; 7])),
        (Column::new("seen", Kind::Timestamp, 0..=15), whole([3, 1, 4, 1, 5, 9, 2])),
    ])
    .unwrap()
}

fn number(value: i64) -> Value {
    Value::Number(BigRational::from_integer(value.into()))
}

fn of(statistic: Statistic, column: usize) -> Aggregate {
    Function::Of(statistic, Expression::Column(column)).into()
}

fn claim(aggregate: Aggregate, comparison: Comparison, constant: i64) -> PrivateClaim {
    let (left, right) = (Formula::Aggregate(aggregate.into()), Formula::Constant(number(constant)));
    PrivateClaim { left, comparison, right }
}

/// `SELECT sum(pay)`
pub fn total() -> Select {
    Select { aggregates: vec![of(Statistic::Sum, PAY)], ..Select::default() }
}

/// `SELECT team, sum(pay) WHERE pay >= least GROUP BY team`
pub fn by_team(least: i64) -> Select {
    let filter = Predicate::Compare(PAY, Comparison::AtLeast, number(least));
    Select { filter: Some(filter), group_by: vec![TEAM], ..total() }
}

/// `SELECT avg(pay) >= least`
pub fn threshold(least: i64) -> Select {
    let claims = vec![claim(of(Statistic::Avg, PAY), Comparison::AtLeast, least)];
    Select { claims, ..Select::default() }
}

/// `SELECT median(pay)`
pub fn median() -> Select {
    Select { aggregates: vec![Function::Median(PAY).into()], ..Select::default() }
}

pub fn all() -> Vec<Select> {
    let (bonus, hours) = (Expression::Column(BONUS), Expression::Column(HOURS));
    let slope = Function::OfPairs(PairStatistic::RegrSlope, bonus, hours);
    let filter = Predicate::Any(vec![
        Predicate::IsNull(BONUS),
        Predicate::Compare(SEEN, Comparison::Less, Value::Timestamp(4_000_000)),
    ]);
    let claims = vec![
        claim(of(Statistic::Count, BONUS), Comparison::Equal, 2),
        claim(of(Statistic::VarSamp, HOURS), Comparison::Less, 100),
        claim(
            Function::Quantile(BONUS, BigRational::new(1.into(), 2.into())).into(),
            Comparison::Greater,
            3,
        ),
    ];
    vec![
        total(),
        by_team(3),
        // No row counts, so there is no group.
        by_team(21),
        threshold(6),
        threshold(7),
        median(),
        Select { filter: Some(filter), aggregates: vec![slope.into()], ..Select::default() },
        Select { group_by: vec![BONUS, START, BONUS], ..total() },
        Select { group_by: vec![TEAM], ..median() },
        // More secrets than one chunk holds.
        Select { group_by: vec![TEAM], claims, ..Select::default() },
    ]
}
