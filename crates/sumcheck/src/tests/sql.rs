//! A server that lies about the groups of a query.

use std::sync::LazyLock;

use hs_core::BigInt;
use hs_query::{
    Answer, BigRational, Cells, Column, Kind, Query, Table, Value,
    plan::{Fate, Group},
};
use hs_sql::Statement;

use super::forge::{Lie, broken};
use crate::argument::{knowledge::Knowledge, shape::FrameId, shape_of};

/// The frames of a query that hides some groups.
pub const TABLE: FrameId = 1;
pub const ANSWER: FrameId = 2;
pub const GROUPS: FrameId = 3;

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

/// What a server claims about a table, and what it makes its advice from.
pub struct Story {
    query: Query,
    pub rows: Vec<Vec<Value>>,
    pub knowledge: Knowledge<'static>,
}

impl Story {
    /// The true one about [`STAFF`].
    pub fn of(sql: &str) -> Self {
        Self::on(&STAFF, sql)
    }

    pub fn on(table: &'static Table, sql: &str) -> Self {
        let query = Statement::compile(sql, "t", table.schema()).unwrap().query().clone();
        let rows = query.rows(&query.evaluate(table).unwrap()).unwrap();
        let knowledge = Knowledge::new(query.plan(), table, query.solve(table, &rows).unwrap());
        Self { query, rows, knowledge }
    }

    pub fn place(&self, name: &str) -> usize {
        let key = [NAMES.iter().position(|known| *known == name).map(|rank| rank as i64)];
        self.knowledge.groups.iter().position(|group| group.1.key == key).unwrap()
    }

    pub fn group(&mut self, name: &str) -> &mut Group {
        let place = self.place(name);
        &mut self.knowledge.groups[place].1
    }

    /// For a query of `name, sum(pay)`: these groups are shown, and those have another fate.
    pub fn showing(mut self, shown: &[&str], others: &[(&str, Fate)]) -> Self {
        others.iter().for_each(|&(name, fate)| self.group(name).fate = fate);
        shown.iter().for_each(|name| self.group(name).fate = Fate::Shown);
        self.knowledge.shown = shown.iter().map(|name| self.place(name)).collect();
        let sum = |group: &Group| Value::Number(BigInt::clone(&group.sums[1]).into());
        self.rows = shown.iter().map(|name| vec![label(name), sum(self.group(name))]).collect();
        self
    }

    /// The numbers of the hints of one frame.
    pub fn hints(&self, frame: FrameId) -> Vec<usize> {
        let shape = shape_of(self.query.plan(), &self.rows);
        (0..shape.hints.len())
            .filter(|&it| shape.frame_of(shape.hints[it].0.start) == frame)
            .collect()
    }

    pub fn broken(&self, lies: &[Lie]) -> Vec<&'static str> {
        let rows = self.query.rows(&Answer::new(&self.rows)).expect("the lie has a sound shape");
        broken(shape_of(self.query.plan(), &rows), &self.knowledge, lies)
    }
}
