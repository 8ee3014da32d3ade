//! Tables in parts. A *part* is some rows with a signing of their own, perhaps under another key.
//! A table's rows are those of its parts, one after another.

use std::{collections::HashSet, ops::Range};

use hs_core::{Error, EvaluationKey, Fingerprint, Rejection};

use crate::{Schema, SignedTable, Table, TableId, TableScheme, limits};

/// A part that a question reads. A list of them goes table by table, and each table has at least one.
#[derive(Debug)]
pub struct TablePart<'a, K> {
    /// The place of its table among the query's schemas.
    pub table: usize,
    /// Its signer's key.
    pub key: &'a K,
    /// What it was signed as.
    pub id: TableId,
}

/// The same, as a server has it.
#[derive(Debug)]
pub struct ServedPart<'a, S: TableScheme> {
    /// What a verifier knows of it too.
    pub part: TablePart<'a, EvaluationKey<S>>,
    /// Its certificate.
    pub certificate: &'a S::TableCertificate,
    /// The rest, unless another machine of the [`Crew`](crate::crew::Crew) holds that.
    pub signed: Option<&'a SignedTable<S>>,
}

impl<'a, S: TableScheme> ServedPart<'a, S> {
    /// A part of this `table` that is at hand.
    pub fn new(table: usize, key: &'a EvaluationKey<S>, signed: &'a SignedTable<S>) -> Self {
        let part = TablePart { table, key, id: signed.id().clone() };
        Self { part, certificate: signed.certificate(), signed: Some(signed) }
    }

    /// Whole tables under one key.
    pub fn wholes(key: &'a EvaluationKey<S>, signed: &[&'a SignedTable<S>]) -> Vec<Self> {
        signed.iter().enumerate().map(|(table, signed)| Self::new(table, key, signed)).collect()
    }
}

/// The schema of each table, from each part's table, key and identity.
pub(crate) fn schemas<'a>(
    parts: impl Iterator<Item = (usize, Fingerprint, &'a TableId)>,
) -> Result<Vec<Schema>, Error> {
    let (parts, mut seen) = (Vec::from_iter(parts), HashSet::new());
    Rejection::Dataset.unless((1..=limits::TABLE_PARTS).contains(&parts.len()))?;
    // Its rows would count twice.
    let is_new = parts.iter().all(|&(table, key, id)| seen.insert((table, key, id.name())));
    Rejection::Dataset.unless(is_new)?;

    let schema = |(table, parts): (usize, &[(usize, _, &TableId)])| {
        Rejection::Dataset.unless(parts[0].0 == table)?;
        let whole = Schema::of_parts(parts.iter().map(|part| part.2.schema()));
        whole.map_err(|_| Rejection::Dataset.into())
    };
    parts.chunk_by(|a, b| a.0 == b.0).enumerate().map(schema).collect()
}

/// The parts of one table that this machine holds. Their rows are its *own* rows, which count from 0.
#[derive(Clone, Debug, Default)]
pub struct Holding<'a> {
    /// None is empty.
    parts: Vec<HeldPart<'a>>,
}

/// A part in a [`Holding`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeldPart<'a> {
    /// Its cells.
    pub table: &'a Table,
    /// The number of its first row in the whole table.
    pub first: usize,
    /// Its own rows.
    pub own: Range<usize>,
}

impl<'a> Holding<'a> {
    /// That of a table whose parts have these numbers of rows, each with its cells if it is at hand.
    pub fn of(parts: impl IntoIterator<Item = (usize, Option<&'a Table>)>) -> Self {
        let (mut holding, mut first) = (Self::default(), 0);
        for (rows, table) in parts {
            if let Some(table) = table.filter(|_| rows > 0) {
                let own = holding.rows()..holding.rows() + rows;
                holding.parts.push(HeldPart { table, first, own });
            }
            first += rows;
        }
        holding
    }

    /// That of a table whose parts are all at hand.
    pub fn all(parts: &[&'a Table]) -> Self {
        Self::of(parts.iter().map(|&part| (part.schema().rows(), Some(part))))
    }

    /// That of each table that these are the parts of.
    pub fn of_served<S: TableScheme>(parts: &[ServedPart<'a, S>]) -> Vec<Self> {
        let sized = |it: &ServedPart<'a, S>| {
            (it.part.id.schema().rows(), it.signed.map(SignedTable::table))
        };
        let tables = parts.chunk_by(|a, b| a.part.table == b.part.table);
        tables.map(|parts| Self::of(parts.iter().map(sized))).collect()
    }

    /// Those of its parts that have rows.
    pub fn parts(&self) -> &[HeldPart<'a>] {
        &self.parts
    }

    /// How many own rows there are.
    pub fn rows(&self) -> usize {
        self.parts.last().map_or(0, |part| part.own.end)
    }

    /// The place among its parts of the one that has this own row.
    pub fn part_with(&self, row: usize) -> usize {
        self.parts.partition_point(|part| part.own.end <= row)
    }

    /// The own row that has this number in the whole table, if there is one.
    pub(crate) fn own_row(&self, number: usize) -> Option<usize> {
        let after = self.parts.partition_point(|part| part.first <= number);
        let part = &self.parts[after.checked_sub(1)?];
        part.own.clone().nth(number - part.first)
    }

    /// Each part that has some of these own `rows`, by its place, with which of its rows they are.
    pub(crate) fn split(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let parts = self.parts.iter().enumerate().skip(self.part_with(rows.start));
        parts.take_while(move |(_, part)| part.own.start < rows.end).map(move |(place, part)| {
            let Range { start, end } = part.own;
            (place, rows.start.max(start) - start..rows.end.min(end) - start)
        })
    }
}
