//! A dataset as a chain of parts, and a table as one or more datasets.
//!
//! Each part's signature covers its [`Place`], so a whole chain has no part left out, repeated,
//! moved, or taken from another signing. It may still stop early, which the time of its last part shows.

use std::slice;

use hs_core::Fingerprint;
use hs_query::Schema;
use hs_text::quoted;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;
use crate::list::AtMost;
use crate::manifest::{Edits, Manifest, NameUse, time_of};
use crate::place::Place;
use crate::stored::malformed;

/// A dataset that a question reads, with all its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dataset {
    /// The name in the query of the table that has its rows.
    pub table: String,
    /// Its signer's key.
    pub key: Fingerprint,
    /// That of its parts together, with the time and the place of the last.
    pub manifest: Manifest,
    /// The signing of its last part, which vouches for the earlier ones.
    pub fingerprint: Fingerprint,
    /// How many parts it has.
    pub parts: usize,
}

/// Why some parts do not make a table. Parts count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Gap {
    #[error("part {index} of {} is missing", quoted(dataset))]
    Missing { dataset: String, index: usize },
    #[error("part {index} of {} comes twice", quoted(dataset))]
    Repeated { dataset: String, index: usize },
    #[error("part {index} of {} is out of order", quoted(dataset))]
    Moved { dataset: String, index: usize },
    #[error("part {index} of {} was not signed to follow the part before it", quoted(dataset))]
    Forked { dataset: String, index: usize },
    #[error("part {index} of {} has another schema than the first", quoted(dataset))]
    PartSchema { dataset: String, index: usize },
    #[error("{} and {} have different schemas, so they are not one table", quoted(.0), quoted(.1))]
    Schemas(String, String),
    #[error(
        "the table {} lacks the dataset {}{}",
        quoted(table), quoted(dataset), key.map(|key| format!(" of the key {key:.16}…")).unwrap_or_default()
    )]
    Absent { table: String, dataset: String, key: Option<Fingerprint> },
}

/// The parts of a dataset, in order. All have the first one's name and columns.
#[derive(Clone, Debug)]
pub struct Chain {
    pub table: String,
    pub key: Fingerprint,
    pub first: Manifest,
    later: Vec<Later>,
}

/// The rest of a part's manifest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Later(usize, usize, Option<(usize, Option<u32>)>, Option<NameUse>, Option<i64>, Place);

/// What a proof's file has of a chain beside its first manifest.
pub type Links = (String, Fingerprint, AtMost<Later, { limits::PARTS }>);

impl Chain {
    /// That of a dataset with one part, which a query calls by its name.
    pub fn lone(key: Fingerprint, first: Manifest) -> Chain {
        Chain { table: first.dataset.clone(), key, first, later: Vec::new() }
    }

    pub fn of_links(first: Manifest, (table, key, AtMost(later)): Links) -> Result<Chain> {
        if table.len() > limits::NAME_BYTES || (first.schema.is_none() && !later.is_empty()) {
            return Err(malformed("it has a table that nobody could sign").into());
        }
        Ok(Chain { table, key, first, later })
    }

    pub fn links(&self) -> Links {
        (self.table.clone(), self.key, AtMost(self.later.clone()))
    }

    pub fn is_lone(&self, key: Fingerprint) -> bool {
        self.later.is_empty() && self.key == key && self.table == self.first.dataset
    }

    /// Adds a part of its dataset. [`check`](Self::check) says whether it follows.
    #[cfg(feature = "full")]
    pub fn push(&mut self, part: &Manifest) -> Result<(), Gap> {
        if !have_one_schema(&self.first, part) {
            return Err(Gap::PartSchema { dataset: part.dataset.clone(), index: part.place.index });
        }
        let edits = part.edits.map(|edits| (edits.left_out, edits.rounded));
        let seconds = part.signed_at.map(jiff::Timestamp::as_second);
        self.later.push(Later(part.rows, part.skipped, edits, part.name_use, seconds, part.place));
        Ok(())
    }

    pub fn count(&self) -> usize {
        1 + self.later.len()
    }

    /// The manifest of each part.
    pub fn parts(&self) -> impl Iterator<Item = Result<Manifest>> {
        let later =
            self.later.iter().map(|&Later(rows, skipped, edits, name_use, seconds, place)| {
                let edits = edits.map(|(left_out, rounded)| Edits { left_out, rounded });
                let schema = self.first.schema.as_ref().map(|it| it.with_rows(rows)).transpose()?;
                let (signed_at, first) = (seconds.map(time_of).transpose()?, self.first.clone());
                Manifest { rows, skipped, edits, schema, name_use, signed_at, place, ..first }
                    .checked()
            });
        [Ok(self.first.clone())].into_iter().chain(later)
    }

    /// It as one dataset, given the fingerprint of each part.
    pub fn dataset(&self, signings: &[Fingerprint]) -> Result<Dataset> {
        let mut manifest = self.first.clone();
        for part in self.parts().skip(1) {
            manifest = joined(manifest, &part?);
        }
        manifest.schema = schema_of(slice::from_ref(self))?;
        let (table, key, parts) = (self.table.clone(), self.key, self.count());
        Ok(Dataset { table, key, manifest, fingerprint: signings[parts - 1], parts })
    }

    /// Checks that it starts at the start, that each part follows the last, and that it may end.
    pub fn check(&self, signings: &[Fingerprint]) -> Result<(), Gap> {
        let places =
            Vec::from_iter([self.first.place].into_iter().chain(self.later.iter().map(|it| it.5)));
        let (dataset, mut due) = (self.first.dataset.clone(), Place::default());
        for (index, (place, &signing)) in places.iter().zip(signings).enumerate() {
            // A part that is due alone may start a batch.
            if (place.index, place.after, due.batch.and(place.batch))
                == (index, due.after, due.batch)
            {
                due = place.next(signing);
                continue;
            }
            return Err(if place.index < index {
                Gap::Repeated { dataset, index: place.index }
            } else if place.index == index {
                Gap::Forked { dataset, index }
            } else if places.iter().any(|other| other.index == index) {
                Gap::Moved { dataset, index }
            } else {
                Gap::Missing { dataset, index }
            });
        }
        if due.batch.is_some() { Err(Gap::Missing { dataset, index: due.index }) } else { Ok(()) }
    }
}

/// Refuses more parts than a verifier reads. It hashes each part's whole manifest, however short the
/// proof's file has that.
pub fn check_size(chains: &[Chain]) -> Result<()> {
    let parts: usize = chains.iter().map(Chain::count).sum();
    let repeated = |chain: &Chain| match chain.later.len() {
        0 => 0,
        later => later as u64 * chain.first.signed_name().len() as u64,
    };
    let (what, most) = if chains.len() > limits::DATASETS {
        ("datasets", limits::DATASETS as u64)
    } else if parts > limits::PARTS {
        ("parts", limits::PARTS as u64)
    } else if chains.iter().map(repeated).sum::<u64>() > limits::MANIFEST_BYTES {
        ("bytes in the schemas of all parts together", limits::MANIFEST_BYTES)
    } else {
        return Ok(());
    };
    Err(Error::Limit(format!("a proof is about at most {most} {what}")))
}

/// The datasets of each table, which come one after another.
pub fn by_table(datasets: &[Dataset]) -> impl Iterator<Item = &[Dataset]> {
    datasets.chunk_by(|a, b| a.table == b.table)
}

/// Each table as one manifest under its name in the query, given the `datasets` of these `chains`.
/// One that is several parts does not have the default place.
pub fn tables(chains: &[Chain], datasets: &[Dataset]) -> Result<Vec<Manifest>> {
    let mut chains = chains;
    let table = |datasets: &[Dataset]| {
        let own = chains.split_off(..datasets.len()).expect("each dataset has a chain");
        let mut whole =
            Manifest { dataset: datasets[0].table.clone(), ..datasets[0].manifest.clone() };
        for (chain, Dataset { manifest, .. }) in own.iter().zip(datasets).skip(1) {
            if !have_one_schema(&own[0].first, &chain.first) {
                return Err(
                    Gap::Schemas(own[0].first.dataset.clone(), manifest.dataset.clone()).into()
                );
            }
            whole = joined(whole, manifest);
            whole.place.index += 1;
        }
        if whole.rows == 0 {
            return Err(Error::Undefined(format!(
                "no part of {} has a row",
                quoted(&whole.dataset)
            )));
        }
        whole.schema = schema_of(own)?;
        Ok(whole)
    };
    by_table(datasets).map(table).collect()
}

fn have_one_schema(one: &Manifest, other: &Manifest) -> bool {
    one.schema.as_ref().zip(other.schema.as_ref()).is_some_and(|(a, b)| a.has_columns_of(b))
}

/// That of all their parts together, if they are typed.
fn schema_of(chains: &[Chain]) -> Result<Option<Schema>> {
    let schemas = chains.iter().flat_map(Chain::parts).map(|part| Ok(part?.schema));
    let schemas: Option<Vec<_>> = schemas.collect::<Result<_>>()?;
    Ok(schemas.map(|schemas| Schema::of_parts(&schemas)).transpose()?)
}

/// That of the rows of both, with the time and the place of the `later` and the weaker promises, but
/// still with the schema of the `earlier`.
fn joined(earlier: Manifest, later: &Manifest) -> Manifest {
    let rows = earlier.rows.saturating_add(later.rows);
    let edits = earlier.edits.zip(later.edits).map(|(a, b)| Edits {
        left_out: a.left_out.saturating_add(b.left_out),
        rounded: a.rounded.into_iter().chain(b.rounded).min(),
    });
    let uses = [earlier.name_use, later.name_use];
    let weakest = [Some(NameUse::Again), None, Some(NameUse::Unrecorded)]
        .into_iter()
        .find(|it| uses.contains(it));
    let (name_use, skipped) =
        (weakest.unwrap_or(later.name_use), earlier.skipped.saturating_add(later.skipped));
    let Manifest { signed_at, place, .. } = *later;
    Manifest { rows, skipped, edits, name_use, signed_at, place, ..earlier }
}

/// Each of the `chains`, with its share of the fingerprints of all parts.
pub fn with_signings<'a>(
    chains: &'a [Chain],
    mut signings: &'a [Fingerprint],
) -> impl Iterator<Item = (&'a Chain, &'a [Fingerprint])> {
    chains
        .iter()
        .map(move |chain| (chain, signings.split_off(..chain.count()).expect("each part has one")))
}
