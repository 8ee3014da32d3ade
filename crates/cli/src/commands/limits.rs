//! The flags for a key's limits, and the ones to advise when a key is too small.

use anyhow::anyhow;
use clap::value_parser;
use hs_table::{Error, KeyInfo, KeySize, Limits, Preset, Remedy};

use crate::advice::flag;

#[derive(clap::Args)]
pub struct LimitFlags {
    /// The most values in a dataset: rows times columns, or rows alone where a key serves queries
    #[arg(long, value_name = "N")]
    pub max_values: Option<usize>,
    /// The bits in a value's magnitude, after decimal scaling: 82.55 is 8255, with 14
    #[arg(long, value_name = "BITS", value_parser = value_parser!(u32).range(1..=64))]
    pub value_bits: Option<u32>,
    /// The highest degree of a function [default: 2]
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(hs_table::limits::DEGREE)))]
    degree: Option<u32>,
    /// The most wires in one layer of a circuit
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The most sums that share a witness; fewer make a smaller key and longer proofs [default: 2]
    #[arg(long, value_name = "N")]
    outputs: Option<usize>,
    /// The largest weight or constant, after decimal scaling
    #[arg(long, value_name = "N")]
    max_coefficient: Option<u64>,
    /// How much a function may amplify a lattice signature's noise, as a power of two
    #[arg(long, value_name = "BITS")]
    noise_bits: Option<u32>,
}

impl LimitFlags {
    pub fn size(&self) -> KeySize {
        let LimitFlags {
            max_values,
            value_bits,
            degree,
            width,
            outputs,
            max_coefficient,
            noise_bits,
        } = *self;
        KeySize { max_values, value_bits, degree, width, outputs, max_coefficient, noise_bits }
    }
}

/// If `error` is a key's being too small, adds flags that `hs keygen` is known to take, or says
/// that there are none. `fit` gives the limits that the step needs under the key's preset.
pub fn advise(
    error: Error,
    scheme: &str,
    key: &KeyInfo,
    fit: impl FnOnce(&Preset) -> Result<Limits, Error>,
) -> anyhow::Error {
    match Remedy::of(&error, scheme, key, fit) {
        Some(Remedy::LargerKey(size)) => {
            let flags = size.given().map(|(name, value)| format!("{} {value}", flag(name)));
            anyhow!("{error}; generate keys with {}", flags.collect::<Vec<_>>().join(" "))
        }
        Some(Remedy::OtherScheme(preset)) => anyhow!("{error}; {}", no_key(&preset)),
        None => error.into(),
    }
}

/// For a table or a function that is beyond a preset.
pub fn no_key(preset: &Preset) -> String {
    format!("no key of {preset} serves this, so choose another --scheme from `hs schemes`")
}
