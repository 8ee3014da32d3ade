//! Seeded tables and queries. Values are few, so that there are ties, and span several digits.

use hs_core::rng::{Rng, seeded};
use hs_query::{
    Aggregate, BigRational, Cells, Column, Comparison, Expression, Formula, Function, Kind,
    PairStatistic, Predicate, PrivateClaim, Select, Statistic, Table, Value,
};

/// The columns of numbers come first.
const NUMBERS: usize = 4;
const COLUMNS: usize = 7;
const LABELS: [&str; 3] = ["b", "d", "f"];
/// On both sides of each carry between digits, for a column that starts at −3.
const STEPS: [i64; 8] = [-3, 0, 12, 13, 14, 252, 253, 300];
const WIDE: [i64; 4] = [i64::MIN, -1, 0, i64::MAX];

pub struct Random(Box<dyn Rng>);

fn ratio(top: i64, bottom: i64) -> BigRational {
    BigRational::new(top.into(), bottom.into())
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Box::new(seeded(seed)))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn several<T>(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| one(self)).collect()
    }

    pub fn table(&mut self) -> Table {
        let rows = self.pick(&[1, 2, 3, 5, 8, 13]);
        let labels = Kind::Category(LABELS.map(String::from).into());
        let columns: [(_, &[i64]); COLUMNS] = [
            (Kind::Number(0), &[0, 1, 2]),
            (Kind::Number(1), &[-15, -5, 0, 10, 20]),
            (Kind::Number(0), &STEPS),
            (Kind::Number(0), &WIDE),
            (labels, &[0, 1, 2]),
            (Kind::Date, &[-1, 0, 1, 20]),
            (Kind::Timestamp, &[0, 1, 86_400]),
        ];
        let columns = columns.map(|(kind, values)| {
            let mut column = Column::new("c", kind, values[0]..=values[values.len() - 1]);
            column.nullable = self.below(2) == 0;
            let mut cell = |_| (!column.nullable || self.below(4) > 0).then(|| self.pick(values));
            let cells: Cells = (0..rows).map(&mut cell).collect();
            (column, cells)
        });
        Table::new(columns.into()).unwrap()
    }

    /// Any column, and rarely the one of 16 digits, which is slow to check.
    fn column(&mut self) -> usize {
        if self.below(20) == 0 { 3 } else { self.pick(&[0, 0, 1, 2, 2, 4, 5, 6]) }
    }

    /// On, between or beyond the cells of a column.
    fn constant(&mut self, column: usize) -> Value {
        let half_days = |count: i64| Value::Timestamp(count * 43_200_000_000);
        match column {
            _ if self.below(15) == 0 => Value::Null,
            0 | 1 => Value::Number(ratio(self.pick(&[-8, -6, -2, 0, 1, 4, 8, 9]), 4)),
            2 => Value::Number(ratio(self.pick(&STEPS) + self.pick(&[-1, 0, 0, 1]), 1)),
            3 => Value::Number(ratio(self.pick(&WIDE), 1)),
            4 => Value::Label(self.pick(&["a", "b", "c", "d", "f", "g"]).into()),
            _ => self.pick(&[Value::Date(0), Value::Date(1), half_days(-1), half_days(2)]),
        }
    }

    fn comparison(&mut self) -> Comparison {
        use Comparison::*;
        self.pick(&[Equal, NotEqual, Less, AtMost, Greater, AtLeast])
    }

    fn predicate(&mut self, depth: usize) -> Predicate {
        let column = self.column();
        match self.below(if depth == 0 { 4 } else { 8 }) {
            0 => Predicate::IsNull(column),
            1..4 => Predicate::Compare(column, self.comparison(), self.constant(column)),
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

    fn aggregate(&mut self) -> Aggregate {
        let column = self.column();
        let function = match self.below(5) {
            0 => self.quantile(column),
            1 => Function::Median(column),
            _ => self.statistic(true),
        };
        Aggregate { function, filter: self.filter() }
    }

    fn formula(&mut self, depth: usize, may_be_root: bool) -> Formula {
        match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => Formula::Constant(self.constant(0)),
            1 | 2 => {
                let function = self.statistic(may_be_root);
                Formula::Aggregate(Aggregate { function, filter: self.filter() }.into())
            }
            3 => Formula::Sum(self.several(2, |it| it.formula(depth - 1, false))),
            4 => Formula::Product(self.several(2, |it| it.formula(depth - 1, may_be_root))),
            _ => Formula::Reciprocal(self.formula(depth - 1, may_be_root).into()),
        }
    }

    fn claim(&mut self) -> PrivateClaim {
        let (column, comparison) = (self.column(), self.comparison());
        let (form, quantile) = (self.below(6), self.quantile(column));
        let mut against_constant = |function, column| {
            let aggregate = Aggregate { function, filter: self.filter() };
            [Formula::Aggregate(aggregate.into()), Formula::Constant(self.constant(column))]
        };
        let mut sides = match form {
            0 | 1 => against_constant(quantile, column),
            // Only this hides whether a number is zero: the variance of `y`, which often is.
            2 => {
                let [y, x] = [0, 2].map(Expression::Column);
                against_constant(Function::OfPairs(PairStatistic::RegrR2, y, x), 0)
            }
            _ => [self.formula(1, true), self.formula(0, true)],
        };
        sides.rotate_left(self.below(2));
        let [left, right] = sides;
        PrivateClaim { left, comparison, right }
    }

    pub fn select(&mut self) -> Select {
        Select {
            filter: self.filter(),
            group_by: self.several(2, Self::column),
            aggregates: self.several(3, Self::aggregate),
            claims: self.several(2, Self::claim),
            context: Vec::new(),
        }
    }
}
