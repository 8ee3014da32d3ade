//! A query's values straight from SQL's definitions, a row at a time. It uses only the types and
//! the exact numbers of `hs-query`, and a variance is a sum of squared deviations here.

use std::{cmp::Ordering, collections::BTreeMap};

use hs_query::{
    Aggregate, BigRational, Comparison, Direction, Expression, Formula, Function, Number,
    PairStatistic, Predicate, Select, Statistic, Table, Value, v1::Datum,
};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

pub type Outputs = Vec<Datum>;

type Row = Vec<Value>;

const DAY: i64 = 86_400_000_000;

fn whole(number: usize) -> BigRational {
    BigRational::from_integer(number.into())
}

/// The groups that `HAVING` keeps, in order. Each list has those that tie, by their keys.
pub fn evaluate(table: &Table, select: &Select) -> Vec<Vec<Outputs>> {
    let columns = table.schema().columns().len();
    let mut groups = BTreeMap::<Vec<Option<i64>>, Vec<Row>>::new();
    if select.group_by.is_empty() {
        groups.insert(vec![], vec![]);
    }
    for index in 0..table.schema().rows() {
        let cell = |column: usize| table.cells(column).get(index);
        let row: Row = (0..columns).map(|column| table.value(column, cell(column))).collect();
        if passes(&select.filter, &row) {
            groups.entry(select.group_by.iter().map(|&c| cell(c)).collect()).or_default().push(row);
        }
    }

    let mut kept = Vec::new();
    for rows in groups.values() {
        let group = Group { select, rows };
        if select.having.as_ref().is_none_or(|test| group.truth(test) == TRUE) {
            let keys: Vec<_> = select.order_by.iter().map(|key| group.value(&key.0)).collect();
            kept.push((keys, Vec::from_iter(select.outputs.iter().map(|it| group.value(it)))));
        }
    }
    let by_keys = |(a, _): &(Outputs, Outputs), (b, _): &(Outputs, Outputs)| {
        let orders = (0..a.len()).map(|key| sort_order(select.order_by[key].1, &a[key], &b[key]));
        orders.fold(Ordering::Equal, Ordering::then)
    };
    kept.sort_by(by_keys);
    let ties = kept.chunk_by(|a, b| by_keys(a, b).is_eq());
    ties.map(|tied| tied.iter().map(|group| group.1.clone()).collect()).collect()
}

/// Whether `rows` is what `OFFSET` and `LIMIT` leave, for some order of the groups that tie.
pub fn allows(ties: &[Vec<Outputs>], select: &Select, rows: &[Vec<Value>]) -> bool {
    let places = (0..ties.len()).flat_map(|tie| vec![tie; ties[tie].len()]);
    let limit = select.limit.map_or(usize::MAX, |limit| limit as usize);
    let places: Vec<_> = places.skip(select.offset as usize).take(limit).collect();
    let mut unused = ties.to_vec();
    let take = |(row, &tie): (&Row, &usize)| {
        let row: Outputs = row.iter().cloned().map(Datum::from).collect();
        let found = unused[tie].iter().position(|it| *it == row);
        found.map(|index| unused[tie].remove(index)).is_some()
    };
    rows.len() == places.len() && rows.iter().zip(&places).all(take)
}

fn sort_order(direction: Direction, a: &Datum, b: &Datum) -> Ordering {
    let is_null = |datum: &Datum| *datum == Datum::Other(Value::Null);
    match datum_order(a, b) {
        Some(order) if direction.descending => order.reverse(),
        Some(order) => order,
        None if direction.nulls_first => is_null(b).cmp(&is_null(a)),
        None => is_null(a).cmp(&is_null(b)),
    }
}

fn datum_order(left: &Datum, right: &Datum) -> Option<Ordering> {
    match (left, right) {
        (Datum::Number(left), Datum::Number(right)) => Some(left.cmp(right)),
        (Datum::Other(left), Datum::Other(right)) => order(left, right),
        _ => None,
    }
}

/// `x·|x|` for a number or a root, which keeps their order.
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
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        (Value::Label(left), Value::Label(right)) => Some(left.cmp(right)),
        (Value::Number(_) | Value::Root(_), _) => Some(square(left)?.cmp(&square(right)?)),
        _ => Some(instant(left)?.cmp(&instant(right)?)),
    }
}

fn holds(comparison: Comparison, order: Option<Ordering>) -> Option<bool> {
    let order = order? as i8;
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
            holds(*comparison, order(&row[*column], constant)).map_or(NULL, known)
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
        (Value::Label(_) | Value::Bool(_), _) => lower.clone(),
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

struct Group<'a> {
    select: &'a Select,
    rows: &'a [Row],
}

impl Group<'_> {
    fn value(&self, formula: &Formula) -> Datum {
        let of_number = |number: Option<Number>| number.map_or(Value::Null.into(), Datum::Number);
        let of_truth = |truth: i8| Datum::from((truth != NULL).then_some(truth == TRUE));
        let fold = |parts: &[Formula], start: usize, step: fn(&Number, &Number) -> Number| {
            let next = |total: Number, part| Some(step(&total, &self.number(part)?));
            of_number(parts.iter().try_fold(whole(start).into(), next))
        };
        match formula {
            Formula::Constant(constant) => constant.clone().into(),
            Formula::Key(key) => self.rows[0][self.select.group_by[*key]].clone().into(),
            Formula::Aggregate(index) => {
                aggregate(&self.select.aggregates[*index], self.rows).into()
            }
            Formula::Output(index) => self.value(&self.select.outputs[*index]),
            Formula::Sum(parts) => fold(parts, 0, |a, b| a + b),
            Formula::Product(parts) => fold(parts, 1, |a, b| a * b),
            Formula::Reciprocal(inner) => {
                of_number(self.number(inner).and_then(|it| it.reciprocal()))
            }
            Formula::Round(inner, places) => {
                of_number(self.number(inner).map(|it| round(&it, *places)))
            }
            Formula::Compare(left, comparison, right) => {
                holds(*comparison, datum_order(&self.value(left), &self.value(right))).into()
            }
            Formula::IsNull(inner) => Some(self.value(inner) == Value::Null.into()).into(),
            Formula::Not(inner) => of_truth(-self.truth(inner)),
            Formula::All(parts) => {
                of_truth(parts.iter().map(|it| self.truth(it)).min().unwrap_or(TRUE))
            }
            Formula::Any(parts) => {
                of_truth(parts.iter().map(|it| self.truth(it)).max().unwrap_or(FALSE))
            }
        }
    }

    fn number(&self, formula: &Formula) -> Option<Number> {
        if let Datum::Number(number) = self.value(formula) { Some(number) } else { None }
    }

    fn truth(&self, formula: &Formula) -> i8 {
        match self.value(formula) {
            Datum::Other(Value::Bool(true)) => TRUE,
            Datum::Other(Value::Bool(false)) => FALSE,
            _ => NULL,
        }
    }
}

/// A tie goes away from zero. An irrational number has none, and is rounded bit by bit.
fn round(number: &Number, places: i32) -> Number {
    let scale = whole(10).pow(places);
    if let Some(fraction) = number.rational() {
        return ((fraction * &scale).round() / scale).into();
    }
    if *number < whole(0).into() {
        return -round(&-number.clone(), places);
    }
    let scaled = number * &Number::from(scale.clone());
    let reaches = |units: &BigInt| scaled > BigRational::new(units * 2 - 1, 2.into()).into();
    let power = |bit: u32| BigInt::from(1) << bit;
    let bits = (0..1024).step_by(8).find(|&bit| !reaches(&power(bit))).unwrap();
    let mut units = BigInt::ZERO;
    for bit in (0..bits).rev() {
        if reaches(&(&units + power(bit))) {
            units += power(bit);
        }
    }
    (BigRational::from_integer(units) / scale).into()
}
