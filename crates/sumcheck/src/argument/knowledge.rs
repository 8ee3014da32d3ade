//! What only the server knows: the tables, and the groups of its query.

use std::{collections::HashMap, sync::OnceLock};

use hs_core::BigInt;
use hs_curve::{Scalar, reduce};
use hs_query::{
    Table, label_number,
    plan::{Group, Plan, Solution},
};

#[derive(Clone, Default)]
pub(crate) struct Knowledge<'a> {
    pub tables: Vec<&'a Table>,
    /// Each group with the numbers of its key, by ascending numbers, NULL first.
    pub groups: Vec<(Vec<Option<BigInt>>, Group)>,
    /// The group behind each row of the answer.
    pub shown: Vec<usize>,
    /// For each table and column, the number of each hidden label.
    labels: Vec<Vec<OnceLock<Vec<Scalar>>>>,
    /// For each table and column, the largest magnitude of a cell.
    largest: Vec<Vec<OnceLock<u64>>>,
    by_key: OnceLock<HashMap<Vec<Option<i64>>, usize>>,
}

/// Which group a row of a frame stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    /// All groups, by their keys.
    All,
    /// Those of the answer, in its order.
    Shown,
}

impl<'a> Knowledge<'a> {
    /// That of a server which has no groups to speak of.
    pub fn of_tables(tables: Vec<&'a Table>) -> Self {
        let widths = tables.iter().map(|table| table.schema().columns().len());
        let labels = widths.clone().map(|width| vec![OnceLock::new(); width]).collect();
        let largest = widths.map(|width| vec![OnceLock::new(); width]).collect();
        Self { labels, largest, tables, ..Self::default() }
    }

    pub fn new(plan: &Plan, table: &'a Table, solution: Solution) -> Self {
        let numbered = |(index, group): (usize, Group)| {
            let number = |key: usize| group.key[key].map(|_| plan.key_number(table, &group, key));
            ((0..group.key.len()).map(number).collect::<Vec<_>>(), group, index)
        };
        let mut groups: Vec<_> = solution.groups.into_iter().enumerate().map(numbered).collect();
        groups.sort_by(|a, b| a.0.cmp(&b.0));

        let mut moved = vec![0; groups.len()];
        groups.iter().enumerate().for_each(|(place, group)| moved[group.2] = place);
        Self {
            shown: solution.shown.iter().map(|&index| moved[index]).collect(),
            groups: groups.into_iter().map(|(numbers, group, _)| (numbers, group)).collect(),
            ..Self::of_tables(vec![table])
        }
    }

    /// There is none only for a row of a false answer.
    pub fn listed(&self, listing: Listing, row: usize) -> Option<&(Vec<Option<BigInt>>, Group)> {
        self.groups.get(if listing == Listing::All { row } else { *self.shown.get(row)? })
    }

    /// The group with these cells as its key.
    pub fn group_of(&self, key: &[Option<i64>]) -> Option<&Group> {
        let keys = || self.groups.iter().map(|group| group.1.key.clone()).zip(0..).collect();
        self.by_key.get_or_init(keys).get(key).map(|&index| &self.groups[index].1)
    }

    /// The largest magnitude of a cell in a column.
    pub fn largest(&self, table: usize, column: usize) -> u64 {
        let cells = self.tables[table].cells(column).values().iter();
        *self.largest[table][column]
            .get_or_init(|| cells.map(|cell| cell.unsigned_abs()).fold(0, u64::max))
    }

    /// The number of each label in a column of hidden text.
    pub fn label_numbers(&self, table: usize, column: usize) -> &[Scalar] {
        // Not in parallel: a thread that waited here could be handed a task that waits for it.
        self.labels[table][column].get_or_init(|| {
            let labels = self.tables[table].cells(column).labels().iter();
            labels.map(|label| reduce(&label_number(label))).collect()
        })
    }
}
