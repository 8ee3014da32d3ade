//! A query's values straight from SQL's definitions, a row at a time. It uses only the types of
//! `hs-query`, and a variance is a sum of squared deviations here.

use std::{cmp::Ordering, collections::BTreeMap};

use hs_query::{
    Aggregate, BigRational, Comparison, Expression, Formula, Function, Kind, PairStatistic,
    Predicate, PrivateClaim, Select, Statistic, Table, Value,
};
use num_traits::{Signed, ToPrimitive, Zero};

/// The values of a group's keys, aggregates and claims.
pub type Group = (Vec<Value>, Vec<Value>, Vec<Option<bool>>);

type Row = Vec<Value>;

const DAY: i64 = 86_400_000_000;

fn whole(number: usize) -> BigRational {
    BigRational::from_integer(number.into())
}

pub fn evaluate(table: &Table, select: &Select) -> Vec<Group> {
    let columns = table.schema().columns();
    let mut groups = BTreeMap::<Vec<Option<i64>>, Vec<Row>>::new();
    if select.group_by.is_empty() {
        groups.insert(vec![], vec![]);
    }
    for index in 0..table.schema().rows() {
        let cell = |column: usize| table.cells(column).get(index);
        let row: Row = (0..columns.len()).map(|c| value(&columns[c].kind, cell(c))).collect();
        if passes(&select.filter, &row) {
            groups.entry(select.group_by.iter().map(|&c| cell(c)).collect()).or_default().push(row);
        }
    }
    let group = |rows: Vec<Row>| {
        let key = select.group_by.iter().map(|&column| rows[0][column].clone());
        let aggregates = select.aggregates.iter().map(|it| aggregate(it, &rows));
        let claims = select.claims.iter().map(|it| claim(it, &rows));
        (key.collect(), aggregates.collect(), claims.collect())
    };
    groups.into_values().map(group).collect()
}

fn value(kind: &Kind, cell: Option<i64>) -> Value {
    match (kind, cell) {
        (_, None) => Value::Null,
        (Kind::Number(scale), Some(cell)) => {
            Value::Number(BigRational::new(cell.into(), 10_i64.pow(*scale).into()))
        }
        (Kind::Category(labels), Some(cell)) => Value::Label(labels[cell as usize].clone()),
        (Kind::Date, Some(cell)) => Value::Date(cell),
        (Kind::Timestamp, Some(cell)) => Value::Timestamp(cell * 1_000_000),
    }
}

/// `x·|x|` for a number or a root, which keeps their order and their products.
fn square(value: &Value) -> Option<BigRational> {
    match value {
        Value::Number(number) => Some(number * number.abs()),
        Value::Root(square) => Some(square.clone()),
        _ => None,
    }
}

fn instant(value: &Value) -> Option<i64> {
    match value {
        Value::Date(days) => Some(days * DAY),
        Value::Timestamp(time) => Some(*time),
        _ => None,
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Label(left), Value::Label(right)) => Some(left.cmp(right)),
        (Value::Number(_) | Value::Root(_), _) => Some(square(left)?.cmp(&square(right)?)),
        _ => Some(instant(left)?.cmp(&instant(right)?)),
    }
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Option<bool> {
    let order = order(left, right)? as i8;
    Some(match comparison {
        Comparison::Equal => order == 0,
        Comparison::NotEqual => order != 0,
        Comparison::Less => order < 0,
        Comparison::AtMost => order <= 0,
        Comparison::Greater => order > 0,
        Comparison::AtLeast => order >= 0,
    })
}

fn passes(filter: &Option<Predicate>, row: &Row) -> bool {
    filter.as_ref().is_none_or(|filter| truth(filter, row) == TRUE)
}

/// With these for SQL's truth values, `AND` is the least, `OR` the greatest and `NOT` the opposite.
const FALSE: i8 = -1;
const NULL: i8 = 0;
const TRUE: i8 = 1;

fn truth(predicate: &Predicate, row: &Row) -> i8 {
    let known = |holds| if holds { TRUE } else { FALSE };
    match predicate {
        Predicate::Compare(column, comparison, constant) => {
            compare(&row[*column], *comparison, constant).map_or(NULL, known)
        }
        Predicate::IsNull(column) => known(row[*column] == Value::Null),
        Predicate::Not(inner) => -truth(inner, row),
        Predicate::All(parts) => parts.iter().map(|part| truth(part, row)).min().unwrap_or(TRUE),
        Predicate::Any(parts) => parts.iter().map(|part| truth(part, row)).max().unwrap_or(FALSE),
    }
}

fn rational(value: &Value) -> Option<BigRational> {
    if let Value::Number(number) = value { Some(number.clone()) } else { None }
}

fn number(expression: &Expression, row: &Row) -> Option<BigRational> {
    match expression {
        Expression::Null => None,
        Expression::Constant(constant) => Some(constant.clone()),
        Expression::Column(column) => rational(&row[*column]),
        Expression::Sum(parts) => parts.iter().map(|part| number(part, row)).sum(),
        Expression::Product(parts) => parts.iter().map(|part| number(part, row)).product(),
        Expression::Case(branches, otherwise) => {
            let chosen = branches.iter().find(|(test, _)| truth(test, row) == TRUE);
            number(chosen.map_or(&**otherwise, |(_, then)| then), row)
        }
    }
}

fn aggregate(Aggregate { function, filter }: &Aggregate, rows: &[Row]) -> Value {
    let rows = rows.iter().filter(|row| passes(filter, row));
    let sorted = |column: usize| {
        let mut cells: Vec<_> = rows.clone().map(|row| row[column].clone()).collect();
        cells.retain(|cell| *cell != Value::Null);
        cells.sort_by(|a, b| order(a, b).unwrap());
        cells
    };
    let found = match function {
        Function::CountRows => Some(Value::Number(whole(rows.count()))),
        Function::Of(Statistic::Count, Expression::Column(column)) => {
            Some(Value::Number(whole(sorted(*column).len())))
        }
        Function::Of(which, x) => {
            statistic(*which, &Vec::from_iter(rows.filter_map(|row| number(x, row))))
        }
        Function::OfPairs(which, y, x) => {
            let pairs = rows.filter_map(|row| number(y, row).zip(number(x, row)));
            let (ys, xs): (Vec<_>, Vec<_>) = pairs.unzip();
            pair_statistic(*which, &ys, &xs)
        }
        Function::Quantile(column, share) => {
            let cells = sorted(*column);
            let place = (share * whole(cells.len())).ceil().to_usize().unwrap();
            cells.get(place.max(1) - 1).cloned()
        }
        Function::Median(column) => median(&sorted(*column)),
    };
    found.unwrap_or(Value::Null)
}

fn median(cells: &[Value]) -> Option<Value> {
    let (upper, lower) = (cells.get(cells.len() / 2)?, &cells[(cells.len() - 1) / 2]);
    Some(match (lower, upper) {
        (Value::Label(_), _) => lower.clone(),
        (Value::Number(a), Value::Number(b)) => Value::Number((a + b) / whole(2)),
        _ => Value::Timestamp((instant(lower)? + instant(upper)?) / 2),
    })
}

fn over(top: BigRational, bottom: BigRational) -> Option<BigRational> {
    (!bottom.is_zero()).then(|| top / bottom)
}

fn mean(xs: &[BigRational]) -> Option<BigRational> {
    over(xs.iter().sum(), whole(xs.len()))
}

/// The products of deviations, over the number of rows less `lost`.
fn covariance(xs: &[BigRational], ys: &[BigRational], lost: usize) -> Option<BigRational> {
    let (mean_x, mean_y) = (mean(xs)?, mean(ys)?);
    let products = xs.iter().zip(ys).map(|(x, y)| (x - &mean_x) * (y - &mean_y));
    over(products.sum(), whole(xs.len() - lost))
}

fn statistic(which: Statistic, xs: &[BigRational]) -> Option<Value> {
    Some(match which {
        Statistic::Count => Value::Number(whole(xs.len())),
        Statistic::Sum => Value::Number(xs.iter().cloned().reduce(|a, b| a + b)?),
        Statistic::Avg => Value::Number(mean(xs)?),
        Statistic::VarSamp => Value::Number(covariance(xs, xs, 1)?),
        Statistic::VarPop => Value::Number(covariance(xs, xs, 0)?),
        Statistic::StddevSamp => Value::Root(covariance(xs, xs, 1)?),
        Statistic::StddevPop => Value::Root(covariance(xs, xs, 0)?),
    })
}

fn pair_statistic(which: PairStatistic, ys: &[BigRational], xs: &[BigRational]) -> Option<Value> {
    let (xy, xx, yy) = (covariance(xs, ys, 0)?, covariance(xs, xs, 0)?, covariance(ys, ys, 0)?);
    Some(Value::Number(match which {
        PairStatistic::CovarSamp => covariance(xs, ys, 1)?,
        PairStatistic::CovarPop => xy,
        PairStatistic::Corr => return over(&xy * xy.abs(), xx * yy).map(Value::Root),
        PairStatistic::RegrSlope => over(xy, xx)?,
        PairStatistic::RegrIntercept => mean(ys)? - over(xy, xx)? * mean(xs)?,
        PairStatistic::RegrR2 => over(over(&xy * &xy, xx)?, yy).unwrap_or(whole(1)),
    }))
}

fn claim(claim: &PrivateClaim, rows: &[Row]) -> Option<bool> {
    compare(&formula(&claim.left, rows), claim.comparison, &formula(&claim.right, rows))
}

fn formula(of: &Formula, rows: &[Row]) -> Value {
    let found = match of {
        Formula::Constant(constant) => Some(constant.clone()),
        Formula::Aggregate(inner) => Some(aggregate(inner, rows)),
        Formula::Sum(parts) => {
            let parts = parts.iter().map(|part| rational(&formula(part, rows)));
            parts.sum::<Option<_>>().map(Value::Number)
        }
        Formula::Product(parts) => {
            let squares = parts.iter().map(|part| square(&formula(part, rows)));
            squares.product::<Option<_>>().map(Value::Root)
        }
        Formula::Reciprocal(inner) => {
            square(&formula(inner, rows)).and_then(|it| over(whole(1), it)).map(Value::Root)
        }
    };
    found.unwrap_or(Value::Null)
}
