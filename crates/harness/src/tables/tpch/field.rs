//! From the generator's rows to the columns that one query reads.

use std::{collections::BTreeSet, ops::RangeInclusive};

use hs_query::{Cells, Column, Kind, limits};

/// A column, and how to find its cell in a row of the generator.
pub(super) enum Field<Row> {
    Integer(Column, fn(&Row) -> i64),
    /// One of the specification's sets of labels, which ascend.
    Label(&'static str, Vec<String>, fn(&Row) -> String),
    Text(&'static str, fn(&Row) -> String),
}

impl<Row> Field<Row> {
    pub fn key(name: &str, range: RangeInclusive<i64>, cell: fn(&Row) -> i64) -> Self {
        Self::Integer(Column { unique: true, ..Column::new(name, Kind::Number(0), range) }, cell)
    }

    pub fn whole(name: &str, range: RangeInclusive<i64>, cell: fn(&Row) -> i64) -> Self {
        Self::Integer(Column::new(name, Kind::Number(0), range), cell)
    }

    pub fn hundredths(name: &str, range: RangeInclusive<i64>, cell: fn(&Row) -> i64) -> Self {
        Self::Integer(Column::new(name, Kind::Number(2), range), cell)
    }

    pub fn date(name: &str, range: RangeInclusive<i64>, cell: fn(&Row) -> i64) -> Self {
        Self::Integer(Column::new(name, Kind::Date, range), cell)
    }

    pub fn label(name: &'static str, labels: &[impl ToString], cell: fn(&Row) -> String) -> Self {
        let mut labels: Vec<_> = labels.iter().map(ToString::to_string).collect();
        labels.sort_unstable();
        Self::Label(name, labels, cell)
    }

    fn name(&self) -> &str {
        match self {
            Self::Integer(column, _) => &column.name,
            Self::Label(name, ..) | Self::Text(name, _) => name,
        }
    }
}

/// What one query needs of the tables.
pub(super) struct Reader {
    pub sql: &'static str,
    /// The free text to make public, if it has few enough labels.
    pub public: &'static [&'static str],
}

impl Reader {
    /// Those of `fields` that the query names. If there is none, no row is generated.
    pub fn columns<Row>(
        &self,
        rows: impl Iterator<Item = Row>,
        fields: impl IntoIterator<Item = Field<Row>>,
    ) -> Vec<(Column, Cells)> {
        let is_read = |field: &Field<Row>| words(self.sql).any(|word| word == field.name());
        let mut columns: Vec<_> = fields.into_iter().filter(is_read).map(Growing::new).collect();
        if !columns.is_empty() {
            rows.for_each(|row| columns.iter_mut().for_each(|column| column.push(&row)));
        }
        columns.into_iter().map(|column| column.finish(self.public)).collect()
    }
}

pub(super) fn words(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// A column while its rows are generated.
struct Growing<Row> {
    field: Field<Row>,
    integers: Vec<i64>,
    /// Free text has no ranks until all of it is known.
    texts: Vec<String>,
}

impl<Row> Growing<Row> {
    fn new(field: Field<Row>) -> Self {
        Self { field, integers: Vec::new(), texts: Vec::new() }
    }

    fn push(&mut self, row: &Row) {
        match &self.field {
            Field::Integer(_, cell) => self.integers.push(cell(row)),
            Field::Label(_, labels, cell) => self.integers.push(rank(labels, &cell(row))),
            Field::Text(_, cell) => self.texts.push(cell(row)),
        }
    }

    fn finish(mut self, public: &[&str]) -> (Column, Cells) {
        self.integers.shrink_to_fit();
        match self.field {
            Field::Integer(column, _) => (column, self.integers.into()),
            Field::Label(name, labels, _) => (category(name, labels), self.integers.into()),
            Field::Text(name, _) => {
                let distinct: BTreeSet<_> = self.texts.iter().collect();
                let labels: Vec<_> = distinct.into_iter().cloned().collect();
                let ranks: Vec<_> = self.texts.iter().map(|text| rank(&labels, text)).collect();
                if public.contains(&name) && labels.len() <= limits::LABELS {
                    (category(name, labels), ranks.into())
                } else {
                    (Column::new(name, Kind::Text, 0..=0), Cells::from(ranks).labelled(labels))
                }
            }
        }
    }
}

fn rank(labels: &[String], label: &String) -> i64 {
    labels.binary_search(label).expect("TPC-H has no other label") as i64
}

fn category(name: &str, labels: Vec<String>) -> Column {
    let last = labels.len() as i64 - 1;
    Column::new(name, Kind::Category(labels), 0..=last)
}
