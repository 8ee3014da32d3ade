//! The flags by which a verifier names and pins its datasets.

use anyhow::{Context, Result, bail, ensure};
use hs_table::{Expected, Fingerprint, Timestamp, Wanted, parse_time};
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
    /// Accept only datasets whose last part was signed at this time or later, such as 2026-12-01 or
    /// 2026-12-01T08:00:00Z. A time with no offset is in UTC
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    not_before: Option<Timestamp>,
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
    /// The datasets that the flags name, or else those `listed` elsewhere, with the flags' pins.
    pub fn expected(&self, listed: Option<Expected>) -> Result<Expected> {
        let named = Expected::of(self.names.iter().map(Wanted::new).collect());
        let mut expected =
            named.or(listed).context("give --dataset, the name under which the data was signed")?;
        set_pins("--count", &self.counts, &mut expected, |wanted| &mut wanted.count)?;
        set_pins("--fingerprint", &self.fingerprints, &mut expected, |wanted| {
            &mut wanted.fingerprint
        })?;
        Ok(expected.not_before(self.not_before))
    }
}

/// Gives each value of `flag` to its dataset. A pin that went to none would check nothing.
fn set_pins<T: Copy>(
    flag: &str,
    pins: &[Pin<T>],
    expected: &mut Expected,
    field: fn(&mut Wanted) -> &mut Option<T>,
) -> Result<()> {
    for Pin { dataset, value } in pins {
        let is_meant =
            |wanted: &&mut Wanted| dataset.as_ref().is_none_or(|name| wanted.dataset == *name);
        match (&mut Vec::from_iter(expected.wanted_mut().iter_mut().filter(is_meant))[..], dataset)
        {
            ([wanted], _) => {
                let earlier = field(wanted).replace(*value);
                ensure!(earlier.is_none(), "{flag} is given twice for {}", quoted(&wanted.dataset));
            }
            (_, None) => bail!("there are several datasets, so write {flag} NAME=VALUE"),
            ([], Some(name)) => bail!("{flag} names {}, which no --dataset does", quoted(name)),
            (_, Some(name)) => {
                bail!("several datasets are named {}, so pin one in --sources", quoted(name))
            }
        }
    }
    Ok(())
}
