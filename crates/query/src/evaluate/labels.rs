//! Hidden text as numbers, and back.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use num_bigint::BigInt;
use rayon::prelude::*;

use super::Solution;
use crate::{Error, Holding, crew::joined, label_number};

/// The labels of one column, part after part.
#[derive(Clone)]
pub(super) struct Numbered {
    /// The number of each.
    pub numbers: Arc<Vec<BigInt>>,
    /// Where those of each part start.
    pub starts: Vec<u32>,
}

impl Numbered {
    pub fn of(table: &Holding<'_>, column: usize) -> Self {
        let (mut numbers, mut starts) = (Vec::new(), Vec::new());
        for part in table.parts() {
            starts.push(numbers.len() as u32);
            let labels = part.table.cells(column).labels();
            numbers.par_extend(labels.par_iter().map(|label| label_number(label)));
        }
        Self { numbers: numbers.into(), starts }
    }
}

impl Solution<'_> {
    /// The labels that have the `wanted` numbers. All machines call it together.
    pub(super) fn dictionary(
        &self,
        mut wanted: HashSet<BigInt>,
    ) -> Result<HashMap<BigInt, String>, Error> {
        if wanted.is_empty() {
            return Ok(HashMap::new());
        }
        let mut found = Vec::from_iter(self.plan.hashed.iter().cloned());
        for (&(table, column), Numbered { numbers, .. }) in &self.labels {
            let parts = self.tables[table].parts().iter();
            let labels = parts.flat_map(|part| part.table.cells(column).labels());
            let own = labels.zip(numbers.iter()).filter(|(_, number)| wanted.remove(number));
            found.extend(own.map(|(label, _)| label.clone()));
        }
        let found = self.crew.merged(found, joined)?;
        Ok(found.into_iter().map(|label| (label_number(&label), label)).collect())
    }
}
