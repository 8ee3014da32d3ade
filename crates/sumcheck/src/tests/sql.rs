//! A server that lies about the frames of a query.

use std::sync::LazyLock;

use hs_core::BigInt;
use hs_query::{
    Answer, BigRational, Cells, Column, Kind, Query, Table, Value, Wire, label_number,
    plan::{Cut, Fate, Quantity, Solution, Vector},
};
use hs_sql::{Source, Statement};

use super::forge::{Lie, broken};
use crate::argument::{knowledge::Knowledge, shape::FrameId, shape_of};

/// The shape's frames, for a query of one table that hides some groups.
pub const TABLE: FrameId = 1;
pub const HIDDEN: FrameId = 2;
pub const ANSWER: FrameId = 3;
/// The plan's frame of those groups.
const GROUPS: usize = 1;

const NAMES: [&str; 5] = ["Ann", "Bo", "Cy", "Di", "Ed"];
/// The sums are 60, 120, 5, 121 and 3.
const PAY: [&[i64]; 5] = [&[10, 20, 30], &[50, 70], &[5], &[41, 40, 40], &[1, 2]];

/// The hidden text `name`, and `pay`.
pub static STAFF: LazyLock<Table> = LazyLock::new(|| {
    let names = (0..).zip(PAY).flat_map(|(name, pay)| pay.iter().map(move |_| name));
    let names = Cells::from(Vec::from_iter(names)).labelled(NAMES.map(String::from).into());
    let pay = Column::new("pay", Kind::Number(0), 0..=255);
    Table::new(vec![(Column::new("name", Kind::Text, 0..=0), names), (pay, PAY.concat().into())])
        .unwrap()
});

/// The same names, in 240 rows.
pub static CROWD: LazyLock<Table> = LazyLock::new(|| {
    let names = Cells::from(Vec::from_iter((0..240).map(|row| row % 5)));
    Table::new(vec![(
        Column::new("name", Kind::Text, 0..=0),
        names.labelled(NAMES.map(String::from).into()),
    )])
    .unwrap()
});

pub fn number(value: i64) -> Value {
    Value::Number(BigRational::from_integer(value.into()))
}

pub fn label(name: &str) -> Value {
    Value::Label(name.into())
}

/// No rate is that of the seller 7, and the last sale has no seller.
pub static TRADE: LazyLock<[Table; 2]> = LazyLock::new(|| {
    let column = |name, cells: Cells| {
        (
            Column {
                nullable: cells.missing().is_some(),
                ..Column::new(name, Kind::Number(0), 0..=63)
            },
            cells,
        )
    };
    let sellers = [Some(1), Some(1), Some(2), Some(3), Some(7), None].into_iter().collect();
    let (id, ids) = column("id", vec![1, 2, 3, 4].into());
    let sales =
        vec![column("seller", sellers), column("amount", vec![10, 20, 9, 8, 40, 50].into())];
    let rates = vec![(Column { unique: true, ..id }, ids), column("rate", vec![2, 3, 5, 9].into())];
    [sales, rates].map(|columns| Table::new(columns).unwrap())
});

/// What a server claims about some tables, and what it makes its advice from.
pub struct Story {
    query: &'static Query,
    pub rows: Vec<Vec<Value>>,
    pub solution: Solution<'static>,
}

impl Story {
    /// The true one about [`STAFF`].
    pub fn of(sql: &str) -> Self {
        Self::on(&[&STAFF], sql)
    }

    /// The true one about `sales(seller, amount)` and `rates(id, rate)`.
    pub fn joined(sql: &str) -> Self {
        Self::on(&TRADE.each_ref(), sql)
    }

    pub fn on(tables: &[&'static Table], sql: &str) -> Self {
        let named = ["sales", "rates"].into_iter().zip(tables);
        let sources =
            Vec::from_iter(named.map(|(name, table)| Source { name, schema: table.schema() }));
        let statement = Statement::bind(sql, &sources).unwrap();
        let tables = Vec::from_iter(statement.sources().iter().map(|&source| tables[source]));
        let query = Box::leak(Box::new(statement.query().clone()));
        let results = query.results(&query.evaluate_tables(&tables).unwrap()).unwrap();
        Self { solution: query.solve(&tables, &results).unwrap(), query, rows: results.concat() }
    }

    pub fn cut(&mut self) -> &mut Cut {
        &mut self.solution.cuts[0]
    }

    /// Those of one of the plan's frames that are of some kind.
    pub fn inputs(&self, frame: usize, is_wanted: impl Fn(&Quantity) -> bool) -> Vec<Wire> {
        self.query.plan().frames[frame]
            .inputs()
            .filter(|it| is_wanted(it.1))
            .map(|it| it.0)
            .collect()
    }

    pub fn set(&mut self, frame: usize, wire: Wire, row: usize, value: impl Into<BigInt>) {
        let vector = self.solution.frames[frame].inputs.get_mut(&wire).unwrap();
        let mut values = Vec::from_iter((0..vector.rows()).map(|row| vector.get(row)));
        values[row] = value.into();
        *vector = Vector::Big(values);
    }

    pub fn set_sum(&mut self, group: usize, term: usize, value: i64) {
        self.set(GROUPS, self.inputs(GROUPS, |it| *it == Quantity::Sum(term))[0], group, value);
    }

    /// Gives a frame these of its rows. One that it does not have is all zeros.
    pub fn relist(&mut self, frame: usize, rows: &[usize]) {
        let solved = &mut self.solution.frames[frame];
        solved.rows = rows.len();
        solved.inputs.values_mut().for_each(|it| *it = it.taken(rows.iter().copied()));
        for (link, found) in self.query.plan().links.iter().zip(&mut self.solution.found) {
            if let Some(found) = found.as_mut().filter(|_| link.from.frame == frame) {
                *found = rows.iter().map(|&row| found[row]).collect();
            }
        }
        if self.query.plan().endings[0].frame == frame {
            let Cut { fates, shown, .. } = self.cut();
            *fates = rows.iter().map(|&row| fates.get(row).copied().unwrap_or_default()).collect();
            *shown = shown.iter().filter_map(|row| rows.iter().position(|it| it == row)).collect();
        }
    }

    /// For a query of one total: every sum is what the advice so far gives, and the answer is `total`.
    pub fn claim_sums(&mut self, total: i64) {
        let frame = self.query.plan().endings[0].frame;
        let groups = self.query.plan().frames[frame].groups().unwrap();
        for (wire, input) in self.query.plan().frames[frame].inputs() {
            let &Quantity::Sum(term) = input else { continue };
            let source = &groups.sources[0];
            let columns = self.solution.columns(source.frame, &[source.on, groups.terms[term].1]);
            let sum: BigInt =
                (0..columns[0].rows()).map(|row| columns[0].get(row) * columns[1].get(row)).sum();
            self.set(frame, wire, 0, sum);
        }
        self.rows[0][0] = number(total);
    }

    /// The wire of the groups' key.
    pub fn key(&self) -> Wire {
        self.inputs(GROUPS, |it| *it == Quantity::Key(0))[0]
    }

    pub fn place(&self, name: &str) -> usize {
        let keys = &self.solution.frames[GROUPS].inputs[&self.key()];
        (0..keys.rows()).position(|row| keys.get(row) == label_number(name)).unwrap()
    }

    /// For a query of `name, sum(pay)`: these groups are shown, and those have another fate.
    pub fn showing(mut self, shown: &[&str], others: &[(&str, Fate)]) -> Self {
        for (name, fate) in
            others.iter().copied().chain(shown.iter().map(|&name| (name, Fate::Shown)))
        {
            let place = self.place(name);
            self.cut().fates[place] = fate;
        }
        self.cut().shown = shown.iter().map(|name| self.place(name)).collect();
        let sums = &self.solution.frames[GROUPS].inputs
            [&self.inputs(GROUPS, |it| *it == Quantity::Sum(1))[0]];
        let row = |name: &&str| vec![label(name), Value::Number(sums.get(self.place(name)).into())];
        self.rows = shown.iter().map(row).collect();
        self
    }

    /// The numbers of the hints of one of the shape's frames.
    pub fn hints(&self, frame: FrameId) -> Vec<usize> {
        let shape = shape_of(self.query.plan(), std::slice::from_ref(&self.rows));
        (0..shape.hints.len())
            .filter(|&it| shape.frame_of(shape.hints[it].0.start) == frame)
            .collect()
    }

    pub fn broken(&self, lies: &[Lie]) -> Vec<&'static str> {
        let results =
            self.query.results(&Answer::new(&self.rows)).expect("the lie has a sound shape");
        broken(
            shape_of(self.query.plan(), &results),
            &Knowledge::new(&self.solution).unwrap(),
            lies,
        )
    }
}
