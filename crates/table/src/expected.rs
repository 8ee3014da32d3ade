//! The datasets that a verifier asks about.

use std::collections::HashSet;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::chain::{self, Dataset, Gap};
use crate::error::{Error, Invalid, Result};
use crate::manifest::{Manifest, NameUse, check_distinct};
use crate::proof::Proof;

/// The datasets that a verifier will accept. A query need not read every table, but it reads **all
/// the datasets** of a table that it does.
///
/// ```
/// use hs_table::Expected;
///
/// // Each pin is for the dataset that was named last.
/// let expected = Expected::dataset("orders").with_count(1500).and("customers").with_count(150);
/// ```
#[derive(Clone, Debug)]
pub struct Expected {
    /// At least one.
    wanted: Vec<Wanted>,
}

/// A dataset that a verifier will accept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// The name that it was signed under.
    pub dataset: String,
    /// The name in the query of the table that has its rows.
    pub table: String,
    /// Its signer's key. With none, it is any that the verifier gives.
    pub key: Option<Fingerprint>,
    /// Its rows, in all its parts.
    pub count: Option<usize>,
    /// The signing of its last part.
    pub fingerprint: Option<Fingerprint>,
    /// The earliest time at which its last part may have been signed.
    pub not_before: Option<Timestamp>,
}

impl Wanted {
    /// The dataset with this name, which a query calls by that.
    pub fn new(dataset: impl Into<String>) -> Wanted {
        let dataset = dataset.into();
        Wanted {
            table: dataset.clone(),
            dataset,
            key: None,
            count: None,
            fingerprint: None,
            not_before: None,
        }
    }

    pub(crate) fn is(&self, key: Fingerprint, dataset: &str) -> bool {
        self.dataset == dataset && self.key.is_none_or(|own| own == key)
    }

    pub(crate) fn absent(&self) -> Gap {
        Gap::Absent { table: self.table.clone(), dataset: self.dataset.clone(), key: self.key }
    }

    fn check_pins(&self, found: &Dataset) -> Result<(), Invalid> {
        let Manifest { rows, signed_at, .. } = found.manifest;
        if let Some(expected) = self.count.filter(|&count| count != rows) {
            return Err(Invalid::Count { found: rows, expected });
        }
        if let Some(expected) = self.fingerprint.filter(|&pinned| pinned != found.fingerprint) {
            return Err(Invalid::Version { found: found.fingerprint, expected });
        }
        match self.not_before {
            Some(not_before) if signed_at < Some(not_before) => {
                Err(Invalid::Stale { signed_at, not_before })
            }
            _ => Ok(()),
        }
    }
}

/// Reads `2026-12-01`, `2026-12-01T08:00` or `2026-12-01T08:00+01:00`. With no offset it is in UTC.
pub fn parse_time(text: &str) -> Result<Timestamp> {
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?);
    text.parse().or_else(in_utc).map_err(|_| {
        Error::Undefined("a time is written as 2026-12-01 or 2026-12-01T08:00:00Z".into())
    })
}

impl Expected {
    /// The table that was signed under this name. A signing that says that it is
    /// [not the first](NameUse::Again) is refused.
    pub fn dataset(name: impl Into<String>) -> Expected {
        Expected { wanted: vec![Wanted::new(name)] }
    }

    /// These datasets, if there are any.
    pub fn of(wanted: Vec<Wanted>) -> Option<Expected> {
        (!wanted.is_empty()).then_some(Expected { wanted })
    }

    /// One more dataset, under the same key. The pins that follow are for this one.
    #[must_use]
    pub fn and(mut self, name: impl Into<String>) -> Expected {
        self.wanted.push(Wanted::new(name));
        self
    }

    /// Only a table with this many rows. Two signings can have one count, so this pins neither.
    #[must_use]
    pub fn with_count(mut self, rows: impl Into<Option<usize>>) -> Expected {
        self.last().count = rows.into();
        self
    }

    /// Only the signing with this fingerprint.
    #[must_use]
    pub fn with_fingerprint(mut self, fingerprint: impl Into<Option<Fingerprint>>) -> Expected {
        self.last().fingerprint = fingerprint.into();
        self
    }

    /// For **every** dataset so far, only one whose last part was signed at this time or later.
    #[must_use]
    pub fn not_before(mut self, time: impl Into<Option<Timestamp>>) -> Expected {
        let time = time.into();
        self.wanted.iter_mut().for_each(|wanted| wanted.not_before = wanted.not_before.max(time));
        self
    }

    /// The same, for a verifier whose own query names tables that a bundle's sender has put together.
    /// A table keeps the sender's name only if it pools one dataset of each of several signers. Any
    /// other dataset must be read under the name that its signer gave it.
    #[must_use]
    pub fn by_signed_names(mut self) -> Expected {
        for table in self.wanted.chunk_by_mut(|a, b| a.table == b.table) {
            let signers = HashSet::<_>::from_iter(table.iter().map(|wanted| wanted.key));
            if table.len() == 1 || signers.len() < table.len() {
                table.iter_mut().for_each(|wanted| wanted.table.clone_from(&wanted.dataset));
            }
        }
        self
    }

    /// Each dataset.
    pub fn wanted(&self) -> &[Wanted] {
        &self.wanted
    }

    /// The same, to add pins to.
    pub fn wanted_mut(&mut self) -> &mut [Wanted] {
        &mut self.wanted
    }

    /// Whether this leaves a server no other rows to choose than those of the verified `dataset`,
    /// apart from where it stops among parts that are appended.
    pub fn pins(&self, dataset: &Dataset) -> bool {
        let has_fingerprint = self.find(dataset).is_some_and(|it| it.fingerprint.is_some());
        has_fingerprint || dataset.manifest.name_use == Some(NameUse::First)
    }

    fn last(&mut self) -> &mut Wanted {
        self.wanted.last_mut().expect("there is a dataset from the start")
    }

    fn find(&self, found: &Dataset) -> Option<&Wanted> {
        self.wanted.iter().find(|wanted| wanted.is(found.key, &found.manifest.dataset))
    }

    /// The name of each table, once.
    fn tables(&self) -> Vec<&str> {
        let mut tables = Vec::from_iter(self.wanted.iter().map(|wanted| wanted.table.as_str()));
        tables.sort_unstable();
        tables.dedup();
        tables
    }

    pub(crate) fn has_several_tables(&self) -> bool {
        self.tables().len() > 1
    }

    /// The tables that have none of these `datasets`.
    pub(crate) fn absent_from(&self, datasets: &[Dataset]) -> Vec<&str> {
        let mut tables = self.tables();
        tables.retain(|&table| datasets.iter().all(|dataset| dataset.table != table));
        tables
    }

    /// Refuses a list in which one dataset, or one name in a query, could stand for two.
    pub(crate) fn check_distinct(&self) -> Result<()> {
        for (index, wanted) in self.wanted.iter().enumerate() {
            let is_same = |other: &Wanted| {
                other.dataset == wanted.dataset
                    && other.key.zip(wanted.key).is_none_or(|(a, b)| a == b)
            };
            if self.wanted[..index].iter().any(is_same) {
                return Err(Error::SameDataset([wanted.dataset.clone(), wanted.dataset.clone()]));
            }
        }
        check_distinct(self.tables())
    }

    /// Checks that each dataset of `proof` is a whole chain under one of these `keys` and is another
    /// of those wanted, and that its tables lack none.
    pub(crate) fn check(&self, proof: &Proof, keys: &[&Header]) -> Result<()> {
        self.check_distinct()?;
        if let [key] = keys {
            proof.0.check_key(key).map_err(Invalid::Key)?;
        }
        let (datasets, mut met) = (proof.datasets(), Vec::new());
        for found in datasets {
            if !keys.iter().any(|key| key.key == found.key && key.scheme == proof.scheme()) {
                return Err(Invalid::Signer { found: found.key }.into());
            }
            let (wanted, name) = (self.find(found), found.manifest.dataset.clone());
            let wanted = wanted.ok_or_else(|| self.unexpected(found, datasets.len()))?;
            if met.contains(&wanted) {
                return Err(Invalid::Repeated(name).into());
            }
            if wanted.table != found.table {
                let (found, expected) = (found.table.clone(), wanted.table.clone());
                return Err(Invalid::OtherTable { dataset: name, found, expected }.into());
            }
            met.push(wanted);
        }
        let absent = self.absent_from(datasets);
        let is_left_out = |it: &&Wanted| !met.contains(it) && !absent.contains(&it.table.as_str());
        if let Some(wanted) = self.wanted.iter().find(is_left_out) {
            return Err(Invalid::Parts(wanted.absent()).into());
        }
        // Otherwise a query would read only some of a table's datasets.
        if chain::by_table(datasets).count() + absent.len() != self.tables().len() {
            return Err(Invalid::Rejected(hs_core::Rejection::Shape).into());
        }

        let chains = chain::with_signings(&proof.said().chains, &proof.0.about.fingerprints);
        for ((chain, signings), (found, wanted)) in chains.zip(datasets.iter().zip(met)) {
            chain.check(signings).map_err(Invalid::Parts)?;
            let dataset = wanted.dataset.clone();
            wanted.check_pins(found).map_err(|reason| match self.wanted.len() {
                1 => reason,
                _ => Invalid::In { dataset: dataset.clone(), reason: reason.into() },
            })?;
            if wanted.fingerprint.is_none() && found.manifest.name_use == Some(NameUse::Again) {
                return Err(Invalid::SignedAgain(dataset).into());
            }
        }
        Ok(())
    }

    /// The verdict on a proof about so many `datasets`, of which this one was not asked for.
    fn unexpected(&self, dataset: &Dataset, datasets: usize) -> Invalid {
        let found = dataset.manifest.dataset.clone();
        match (&self.wanted[..], datasets) {
            (all, _) if all.iter().any(|it| it.dataset == found) => {
                Invalid::OtherSigner { dataset: found, found: dataset.key }
            }
            ([only], 1) => Invalid::Dataset { found, expected: only.dataset.clone() },
            (all, _) => Invalid::Unexpected {
                found,
                expected: all.iter().map(|it| it.dataset.clone()).collect(),
            },
        }
    }
}
