//! The signed tables that a question reads, among those that a server holds.

use hs_core::envelope::Header;

use crate::backend;
use crate::error::{Error, Result};
use crate::manifest::{Manifest, check_distinct};
use crate::plan::{Capacity, Plan};
use crate::question::Question;
use crate::signer::SignedTable;

/// At least one table, all under one key, in the order of their plan.
pub struct Tables<'a>(pub Vec<&'a SignedTable>);

impl<'a> Tables<'a> {
    /// Plans `question` among the `given` tables, for a key with this header and capacity.
    pub fn under(
        key: &Header,
        capacity: &Capacity,
        question: &Question,
        given: &[&'a SignedTable],
    ) -> Result<(Tables<'a>, Plan)> {
        first_of(given)?;
        given.iter().try_for_each(|table| table.0.check_key(key)).map_err(Error::WrongKey)?;
        let all = Tables(given.to_vec());
        check_distinct(all.names())?;
        let plan = Plan::new(question, &all.manifests(), capacity)?;
        Ok((Tables(plan.reads().iter().map(|&index| given[index]).collect()), plan))
    }

    /// As [`under`](Self::under), with no key at hand.
    pub fn read_by(question: &Question, given: &[&'a SignedTable]) -> Result<(Tables<'a>, Plan)> {
        let capacity = Capacity::ample(i64::MIN..=i64::MAX);
        Tables::under(&first_of(given)?.0.header, &capacity, question, given)
    }

    pub fn first(&self) -> &'a SignedTable {
        self.0[0]
    }

    pub fn names(&self) -> Vec<&'a str> {
        self.0.iter().map(|table| table.manifest().dataset.as_str()).collect()
    }

    pub fn manifests(&self) -> Vec<Manifest> {
        self.0.iter().map(|table| table.manifest().clone()).collect()
    }

    /// The cells of each, if they are typed tables.
    pub fn cells(&self) -> Result<Option<Vec<&'a hs_query::Table>>> {
        let backend = backend::of(self.first().scheme(), self.first().manifest())?;
        Ok(self.0.iter().map(|table| backend.cells(table)).collect())
    }
}

/// Refuses an empty list.
pub fn first_of<'a>(given: &[&'a SignedTable]) -> Result<&'a SignedTable> {
    given.first().copied().ok_or_else(|| Error::Undefined("no signed table is given".into()))
}
