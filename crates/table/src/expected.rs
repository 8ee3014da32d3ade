//! The datasets that a verifier asks about.

use hs_core::Fingerprint;
use hs_core::envelope::Header;

use crate::error::{Invalid, Result};
use crate::manifest::{Manifest, NameUse, check_distinct};
use crate::proof::Proof;

/// The datasets that a verifier will accept. A query need not read them all.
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
    datasets: Vec<Dataset>,
}

#[derive(Clone, Debug)]
struct Dataset {
    name: String,
    count: Option<usize>,
    fingerprint: Option<Fingerprint>,
}

impl Expected {
    /// The table that was signed under this name. A signing that says that it is
    /// [not the first](NameUse::Again) is refused.
    pub fn dataset(name: impl Into<String>) -> Expected {
        Expected { datasets: Vec::new() }.and(name)
    }

    /// One more dataset, under the same key. The pins that follow are for this one.
    #[must_use]
    pub fn and(mut self, name: impl Into<String>) -> Expected {
        self.datasets.push(Dataset { name: name.into(), count: None, fingerprint: None });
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

    /// Whether this leaves a server no other data to choose than that of the verified `manifest`.
    pub fn pins(&self, manifest: &Manifest) -> bool {
        let has_fingerprint = self.find(manifest).is_some_and(|it| it.fingerprint.is_some());
        has_fingerprint || manifest.name_use == Some(NameUse::First)
    }

    fn last(&mut self) -> &mut Dataset {
        self.datasets.last_mut().expect("there is a dataset from the start")
    }

    fn find(&self, manifest: &Manifest) -> Option<&Dataset> {
        self.datasets.iter().find(|dataset| dataset.name == manifest.dataset)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.datasets.iter().map(|dataset| dataset.name.as_str())
    }

    pub(crate) fn is_several(&self) -> bool {
        self.datasets.len() > 1
    }

    /// The datasets that `proof` is not about.
    pub(crate) fn absent_from(&self, proof: &Proof) -> Vec<&str> {
        let is_held = |name: &str| proof.manifests().iter().any(|table| table.dataset == name);
        self.names().filter(|name| !is_held(name)).collect()
    }

    /// Checks that `proof` names this `key`, and that each of its tables is another of these datasets.
    pub(crate) fn check(&self, proof: &Proof, key: &Header) -> Result<()> {
        check_distinct(self.names())?;
        proof.0.check_key(key).map_err(Invalid::Key)?;
        let tables = proof.manifests();
        for (index, (table, &signing)) in tables.iter().zip(proof.fingerprints()).enumerate() {
            let Some(dataset) = self.find(table) else {
                return Err(self.unexpected(table, tables.len()).into());
            };
            if tables[..index].iter().any(|earlier| earlier.dataset == table.dataset) {
                return Err(Invalid::Repeated(table.dataset.clone()).into());
            }
            dataset.check_pins(table, signing).map_err(|reason| match self.is_several() {
                true => Invalid::In { dataset: table.dataset.clone(), reason: reason.into() },
                false => reason,
            })?;
            if dataset.fingerprint.is_none() && table.name_use == Some(NameUse::Again) {
                return Err(Invalid::SignedAgain(table.dataset.clone()).into());
            }
        }
        Ok(())
    }

    /// The verdict on a proof about so many `tables`, of which this one was not asked for.
    fn unexpected(&self, table: &Manifest, tables: usize) -> Invalid {
        let found = table.dataset.clone();
        match (&self.datasets[..], tables) {
            ([only], 1) => Invalid::Dataset { found, expected: only.name.clone() },
            _ => Invalid::Unexpected { found, expected: self.names().map(String::from).collect() },
        }
    }
}

impl Dataset {
    fn check_pins(&self, table: &Manifest, signing: Fingerprint) -> Result<(), Invalid> {
        if let Some(expected) = self.count.filter(|&count| count != table.rows) {
            return Err(Invalid::Count { found: table.rows, expected });
        }
        if let Some(expected) = self.fingerprint.filter(|&pinned| pinned != signing) {
            return Err(Invalid::Version { found: signing, expected });
        }
        Ok(())
    }
}
