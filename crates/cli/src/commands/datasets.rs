//! The flags by which a verifier names and pins its datasets.

use anyhow::{Result, bail, ensure};
use hs_table::{Expected, Fingerprint, Proof};
use hs_text::quoted;

#[derive(clap::Args)]
pub struct DatasetFlags {
    /// The name under which the dataset was signed; repeat for each table of a query. A bundle
    /// needs none
    #[arg(long = "dataset", value_name = "NAME")]
    names: Vec<String>,
    /// Accept only a table with this many rows. Among several datasets, write NAME=ROWS
    #[arg(long = "count", value_name = "[NAME=]ROWS", value_parser = parse_count)]
    counts: Vec<Pin<usize>>,
    /// Accept only the signing for which `hs sign` printed this fingerprint. One made with --again
    /// needs it. Among several datasets, write NAME=HEX
    #[arg(long = "fingerprint", value_name = "[NAME=]HEX", value_parser = parse_fingerprint)]
    fingerprints: Vec<Pin<Fingerprint>>,
}

#[derive(Clone)]
struct Pin<T> {
    dataset: Option<String>,
    value: T,
}

/// A name may have `=` in it, and a value has none.
fn parse_pin<T: std::str::FromStr>(text: &str) -> Option<Pin<T>> {
    let (dataset, value) = match text.rsplit_once('=') {
        Some((dataset, value)) => (Some(dataset.to_owned()), value),
        None => (None, text),
    };
    Some(Pin { dataset, value: value.trim().parse().ok()? })
}

fn parse_count(text: &str) -> Result<Pin<usize>, &'static str> {
    parse_pin(text).ok_or("a count is a whole number of rows")
}

pub const NO_FINGERPRINT: &str = "a fingerprint is 64 hexadecimal digits";

fn parse_fingerprint(text: &str) -> Result<Pin<Fingerprint>, &'static str> {
    parse_pin(text).ok_or(NO_FINGERPRINT)
}

impl DatasetFlags {
    /// Takes the names in a bundle's `proof`, unless the verifier gave some.
    pub fn default_to(&mut self, proof: &Proof) {
        if self.names.is_empty() {
            self.names = proof.manifests().iter().map(|table| table.dataset.clone()).collect();
        }
    }

    /// There is one once [`expected`](Self::expected) has succeeded.
    pub fn first(&self) -> &str {
        &self.names[0]
    }

    pub fn is_several(&self) -> bool {
        self.names.len() > 1
    }

    pub fn expected(&self) -> Result<Expected> {
        ensure!(!self.names.is_empty(), "give --dataset, the name under which the data was signed");
        let counts = self.for_each_name("--count", &self.counts)?;
        let fingerprints = self.for_each_name("--fingerprint", &self.fingerprints)?;
        let mut expected = Expected::dataset(self.first());
        for (index, name) in self.names.iter().enumerate() {
            if index > 0 {
                expected = expected.and(name);
            }
            expected = expected.with_count(counts[index]).with_fingerprint(fingerprints[index]);
        }
        Ok(expected)
    }

    /// The value of `flag` for each dataset. A pin that went to none would check nothing.
    fn for_each_name<T: Copy>(&self, flag: &str, pins: &[Pin<T>]) -> Result<Vec<Option<T>>> {
        let mut values = vec![None; self.names.len()];
        for Pin { dataset, value } in pins {
            let name = match dataset {
                Some(name) => name,
                None if self.is_several() => {
                    bail!("there are several datasets, so write {flag} NAME=VALUE")
                }
                None => self.first(),
            };
            let Some(index) = self.names.iter().position(|known| known == name) else {
                bail!("{flag} names {}, which no --dataset does", quoted(name));
            };
            let earlier = values[index].replace(*value);
            ensure!(earlier.is_none(), "{flag} is given twice for {}", quoted(name));
        }
        Ok(values)
    }
}
