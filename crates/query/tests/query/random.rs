//! Seeded tables and queries. Values are few, so that there are ties, and span several digits.

use hs_core::rng::{Rng, seeded};
use hs_query::{
    Aggregate, BigRational, Cells, Column, Comparison, Direction, Expression, Formula, Function,
    Kind, PairStatistic, Predicate, Select, Statistic, Table, Value,
};

/// The columns of numbers come first.
const NUMBERS: usize = 4;
/// The last two, which format version 1 lacks.
const BOOLEAN: usize = 7;
const TEXT: usize = 8;
const LABELS: [&str; 3] = ["b", "d", "f"];
/// On both sides of each carry between digits, for a column that starts at −3.
const STEPS: [i64; 8] = [-3, 0, 12, 13, 14, 252, 253, 300];
const WIDE: [i64; 4] = [i64::MIN, -1, 0, i64::MAX];

pub struct Random {
    rng: Box<dyn Rng>,
    /// Whether it keeps to format version 1.
    is_old: bool,
    /// The query so far.
    select: Select,
}

/// So many seeds, times the number in `HS_MORE_SEEDS`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HS_MORE_SEEDS").map_or(1, |times| times.parse().unwrap())
}

pub fn case(seed: u64) -> (Table, Select) {
    let mut random = Random::new(seed);
    (random.table(), random.select())
}

/// As [`case`], for format version 1: the outputs are the keys, some aggregates and some claims.
pub fn old_case(seed: u64) -> (Table, Select) {
    let mut random = Random { is_old: true, ..Random::new(seed) };
    (random.table(), random.old_select())
}

fn ratio(top: i64, bottom: i64) -> BigRational {
    BigRational::new(top.into(), bottom.into())
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { rng: Box::new(seeded(seed)), is_old: false, select: Select::default() }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn several<T>(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| one(self)).collect()
    }

    fn table(&mut self) -> Table {
        let rows = self.pick(&[1, 2, 3, 5, 8, 13]);
        let labels = Kind::Category(LABELS.map(String::from).into());
        let columns: [(_, &[i64]); TEXT + 1] = [
            (Kind::Number(0), &[0, 1, 2]),
            (Kind::Number(1), &[-15, -5, 0, 10, 20]),
            (Kind::Number(0), &STEPS),
            (Kind::Number(0), &WIDE),
            (labels, &[0, 1, 2]),
            (Kind::Date, &[-1, 0, 1, 20]),
            (Kind::Timestamp, &[0, 1, 86_400]),
            (Kind::Boolean, &[0, 1]),
            (Kind::Text, &[0, 1, 2]),
        ];
        let columns = columns.map(|(kind, values)| {
            let mut column = Column::new("c", kind, values[0]..=values[values.len() - 1]);
            column.nullable = self.below(2) == 0;
            column.calendar &= !self.is_old;
            let mut cell = |_| (!column.nullable || self.below(4) > 0).then(|| self.pick(values));
            let cells: Cells = (0..rows).map(&mut cell).collect();
            if column.kind != Kind::Text {
                return (column, cells);
            }
            (Column { max: 0, ..column }, cells.labelled(LABELS.map(String::from).into()))
        });
        let count = if self.is_old { BOOLEAN } else { TEXT + 1 };
        Table::new(columns[..count].into()).unwrap()
    }

    /// Any column, and rarely the one of 16 digits, which is slow to check.
    fn column(&mut self) -> usize {
        match self.below(20) {
            0 => 3,
            1..6 if !self.is_old => self.pick(&[BOOLEAN, TEXT, TEXT]),
            _ => self.pick(&[0, 0, 1, 2, 2, 4, 5, 6]),
        }
    }

    fn ordered_column(&mut self) -> usize {
        self.column().min(BOOLEAN)
    }

    /// On, between or beyond the cells of a column.
    fn constant(&mut self, column: usize) -> Value {
        let half_days = |count: i64| Value::Timestamp(count * 43_200_000_000);
        match column {
            _ if self.below(15) == 0 => Value::Null,
            0 | 1 => Value::Number(ratio(self.pick(&[-8, -6, -2, 0, 1, 4, 8, 9]), 4)),
            2 => Value::Number(ratio(self.pick(&STEPS) + self.pick(&[-1, 0, 0, 1]), 1)),
            3 => Value::Number(ratio(self.pick(&WIDE), 1)),
            BOOLEAN => Value::Bool(self.below(2) == 0),
            4 | TEXT => Value::Label(self.pick(&["a", "b", "c", "d", "f", "g"]).into()),
            _ => self.pick(&[Value::Date(0), Value::Date(1), half_days(-1), half_days(2)]),
        }
    }

    fn comparison(&mut self, column: usize) -> Comparison {
        use Comparison::*;
        let all = [Equal, NotEqual, Less, AtMost, Greater, AtLeast];
        self.pick(if column == TEXT { &all[..2] } else { &all })
    }

    fn predicate(&mut self, depth: usize) -> Predicate {
        let column = self.column();
        match self.below(if depth == 0 { 4 } else { 8 }) {
            0 => Predicate::IsNull(column),
            1..4 => Predicate::Compare(column, self.comparison(column), self.constant(column)),
            4 | 5 => Predicate::Not(self.predicate(depth - 1).into()),
            6 => Predicate::All(self.several(2, |it| it.predicate(depth - 1))),
            _ => Predicate::Any(self.several(3, |it| it.predicate(depth - 1))),
        }
    }

    fn filter(&mut self) -> Option<Predicate> {
        (self.below(3) == 0).then(|| self.predicate(2))
    }

    fn expression(&mut self, depth: usize) -> Expression {
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 if self.below(4) == 0 => Expression::Null,
            0 => Expression::Constant(ratio(self.pick(&[-3, 0, 1, 2]), self.pick(&[1, 3]))),
            1..5 => Expression::Column(self.below(NUMBERS)),
            5 => Expression::Sum(self.several(3, |it| it.expression(depth - 1))),
            6 => Expression::Product(self.several(2, |it| it.expression(depth - 1))),
            _ => {
                let branches = self.several(2, |it| (it.predicate(0), it.expression(depth - 1)));
                Expression::Case(branches, self.expression(depth - 1).into())
            }
        }
    }

    /// A function of sums. Its value is a square root only if it `may_be_root`.
    fn statistic(&mut self, may_be_root: bool) -> Function {
        use {PairStatistic::*, Statistic::*};
        let of_one = [Count, Sum, Sum, Avg, VarSamp, VarPop, StddevSamp, StddevPop];
        let of_two = [CovarSamp, CovarPop, RegrSlope, RegrIntercept, RegrR2, Corr];
        let (of_one, of_two) = match may_be_root {
            true => (&of_one[..], &of_two[..]),
            false => (&of_one[..6], &of_two[..5]),
        };
        match self.below(10) {
            0 => Function::CountRows,
            1 => Function::Of(Count, Expression::Column(self.column())),
            2..6 => Function::Of(self.pick(of_one), self.expression(2)),
            _ => Function::OfPairs(self.pick(of_two), self.expression(1), self.expression(0)),
        }
    }

    fn quantile(&mut self, column: usize) -> Function {
        Function::Quantile(column, ratio(self.pick(&[0, 1, 3, 4, 6]), 6))
    }

    fn aggregate(&mut self, function: Function) -> Formula {
        let filter = self.filter();
        self.select.aggregates.push(Aggregate { function, filter });
        Formula::Aggregate(self.select.aggregates.len() - 1)
    }

    fn of_sums(&mut self, may_be_root: bool) -> Formula {
        let function = self.statistic(may_be_root);
        self.aggregate(function)
    }

    fn ranked(&mut self, column: usize) -> Formula {
        let function =
            if self.below(2) == 0 { Function::Median(column) } else { self.quantile(column) };
        self.aggregate(function)
    }

    /// A key or an order statistic, with its column.
    fn cell(&mut self) -> (Formula, usize) {
        let (key, column) = (self.below(3), self.ordered_column());
        match self.select.group_by.get(key) {
            Some(&column) => (Formula::Key(key), column),
            None => (self.ranked(column), column),
        }
    }

    fn fraction(&mut self, depth: usize) -> Formula {
        match self.below(if depth == 0 { 5 } else { 11 }) {
            0 => Formula::Constant(self.constant(0)),
            1 | 2 => self.of_sums(false),
            3 | 4 => match self.cell() {
                (cell, ..NUMBERS) => cell,
                _ => self.ranked(1),
            },
            5 => Formula::Sum(self.several(3, |it| it.fraction(depth - 1))),
            6 => Formula::Product(self.several(2, |it| it.fraction(depth - 1))),
            7 => Formula::Reciprocal(self.fraction(depth - 1).into()),
            _ => Formula::Round(self.number(depth - 1).into(), self.pick(&[-2, -1, 0, 0, 0, 1, 3])),
        }
    }

    fn root(&mut self, depth: usize) -> Formula {
        use {PairStatistic::Corr, Statistic::*};
        let function = match self.below(if depth == 0 { 4 } else { 7 }) {
            // The roots of 9/4 and 25/4 are ties for `round`.
            0 => return Formula::Constant(Value::Root(ratio(self.pick(&[-25, -8, 0, 3, 9]), 4))),
            1 | 2 => Function::Of(self.pick(&[StddevPop, StddevSamp]), self.expression(0)),
            3 => Function::OfPairs(Corr, self.expression(0), self.expression(0)),
            4 => return Formula::Reciprocal(self.root(depth - 1).into()),
            5 => return Formula::Product(vec![self.root(depth - 1), self.root(0)]),
            _ => return Formula::Product(vec![self.root(depth - 1), self.fraction(0)]),
        };
        self.aggregate(function)
    }

    /// What can be rounded, or compared with a fraction.
    fn number(&mut self, depth: usize) -> Formula {
        match self.below(6) {
            0 => self.root(depth),
            1 => Formula::Sum(vec![self.root(1), self.fraction(0)]),
            2 => {
                let sum = Formula::Sum(vec![self.fraction(0), self.root(0)]);
                Formula::Product(vec![sum, Formula::Constant(self.constant(0))])
            }
            _ => self.fraction(depth),
        }
    }

    fn compared(&mut self, mut sides: [Formula; 2], column: usize) -> Formula {
        sides.rotate_left(self.below(2));
        let [left, right] = sides;
        Formula::Compare(left.into(), self.comparison(column), right.into())
    }

    fn claim(&mut self, depth: usize) -> Formula {
        let (sides, column) = match self.below(if depth == 0 { 7 } else { 12 }) {
            0 | 1 => ([self.number(1), self.fraction(0)], 0),
            2 => ([self.root(0), self.root(1)], 0),
            3..6 => match self.cell() {
                (cell, BOOLEAN) if self.below(2) == 0 => return cell,
                (cell, column) => ([cell, Formula::Constant(self.constant(column))], column),
            },
            6 => return Formula::IsNull(self.output(0).into()),
            7 => return Formula::Not(self.claim(depth - 1).into()),
            8 => ([self.claim(0), self.claim(0)], BOOLEAN),
            9 => return Formula::All(self.several(3, |it| it.claim(depth - 1))),
            _ => return Formula::Any(self.several(3, |it| it.claim(depth - 1))),
        };
        self.compared(sides, column)
    }

    fn output(&mut self, depth: usize) -> Formula {
        match self.below(8) {
            0 => self.root(depth),
            1 => self.cell().0,
            2..5 => self.claim(depth),
            _ => self.fraction(depth),
        }
    }

    fn select(&mut self) -> Select {
        self.select.filter = self.filter();
        self.select.group_by = self.several(2, Self::column);
        for key in 0..self.select.group_by.len() {
            if self.below(4) > 0 {
                self.select.outputs.push(Formula::Key(key));
            }
        }
        for _ in 0..=self.below(2) {
            let output = self.output(2);
            self.select.outputs.push(output);
        }
        self.select.having = (self.below(4) == 0).then(|| self.claim(1));
        if !self.select.group_by.is_empty() || self.below(4) == 0 {
            self.select.limit = self.pick(&[None, None, None, Some(0), Some(1), Some(2), Some(3)]);
            self.select.offset = self.pick(&[0, 0, 0, 1, 2]);
            let keys = self.several(2, Self::sort_key);
            self.select.order_by = keys.into_iter().flatten().collect();
        }
        self.select.clone()
    }

    /// There is none where it would take a proof to order hidden text.
    fn sort_key(&mut self) -> Option<(Formula, Direction)> {
        let direction =
            Direction { descending: self.below(2) == 0, nulls_first: self.below(2) == 0 };
        let is_printed = self.below(2) == 0;
        let key = match is_printed {
            true => Formula::Output(self.below(self.select.outputs.len())),
            false => self.output(1),
        };
        let cuts = self.select.limit.is_some() || self.select.offset > 0;
        let is_text = column_behind(&self.select, &key) == Some(TEXT);
        (!is_text || (is_printed && !cuts)).then_some((key, direction))
    }

    fn old_side(&mut self, depth: usize, may_be_root: bool) -> Formula {
        match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => Formula::Constant(self.constant(0)),
            1 | 2 => self.of_sums(may_be_root),
            3 => Formula::Sum(self.several(2, |it| it.old_side(depth - 1, false))),
            4 => Formula::Product(self.several(2, |it| it.old_side(depth - 1, may_be_root))),
            _ => Formula::Reciprocal(self.old_side(depth - 1, may_be_root).into()),
        }
    }

    fn old_claim(&mut self) -> Formula {
        let column = self.column();
        let (function, column) = match self.below(6) {
            0 | 1 => (self.quantile(column), column),
            // Only this hides whether a number is zero: the variance of `y`, which often is.
            2 => {
                let [y, x] = [0, 2].map(Expression::Column);
                (Function::OfPairs(PairStatistic::RegrR2, y, x), 0)
            }
            _ => {
                let sides = [self.old_side(1, true), self.old_side(0, true)];
                return self.compared(sides, 0);
            }
        };
        let sides = [self.aggregate(function), Formula::Constant(self.constant(column))];
        self.compared(sides, column)
    }

    fn old_select(&mut self) -> Select {
        let (filter, group_by) = (self.filter(), self.several(2, Self::column));
        let mut outputs: Vec<_> = (0..group_by.len()).map(Formula::Key).collect();
        outputs.extend(self.several(3, |it| match (it.below(5), it.column()) {
            (0 | 1, column) => it.ranked(column),
            _ => it.of_sums(true),
        }));
        outputs.extend(self.several(2, Self::old_claim));
        Select { filter, group_by, outputs, ..self.select.clone() }
    }
}

/// The column whose cell a formula gives, if it is a key or an order statistic.
pub fn column_behind(select: &Select, formula: &Formula) -> Option<usize> {
    match *formula {
        Formula::Key(key) => Some(select.group_by[key]),
        Formula::Aggregate(index) => match select.aggregates[index].function {
            Function::Quantile(column, _) | Function::Median(column) => Some(column),
            _ => None,
        },
        Formula::Output(index) => column_behind(select, &select.outputs[index]),
        _ => None,
    }
}
