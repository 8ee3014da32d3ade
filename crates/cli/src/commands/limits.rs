//! The flags for a key's limits: their defaults, and the ones to advise when a key is too small.

use std::fmt;

use anyhow::anyhow;
use clap::value_parser;
use hs_core::{Error as SchemeError, Limit, Limits};
use hs_table::{Error, KeyInfo, Preset, range_of_bits};

#[derive(Default, clap::Args)]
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
    /// `limits`, but for those that a flag other than `--value-bits` gives.
    pub fn over(&self, mut limits: Limits) -> Limits {
        limits = self.max_values.into_iter().fold(limits, Limits::with_max_values);
        limits = self.degree.into_iter().fold(limits, Limits::with_degree);
        limits = self.width.into_iter().fold(limits, Limits::with_width);
        limits = self.outputs.into_iter().fold(limits, Limits::with_outputs);
        limits = self.max_coefficient.into_iter().fold(limits, Limits::with_max_coefficient);
        self.noise_bits.into_iter().fold(limits, Limits::with_noise_bits)
    }

    /// These flags over the preset's defaults, which give way to a high degree.
    pub fn limits(&self, preset: &Preset) -> Limits {
        let (values, bits) = hs_schemes::default_size(preset.scheme(), self.degree.unwrap_or(2));
        let readable = preset.reading_limits();
        let values =
            values.unwrap_or(if preset.is_typed() { readable.rows } else { readable.values });
        let with_bits = |bits| self.over(Limits::new(values, range_of_bits(bits)));
        let check = |limits: &Limits| preset.check_limits(&limits.clone().allow_insecure());
        let usual = with_bits(self.value_bits.unwrap_or(bits));
        match check(&usual) {
            Err(Error::Scheme(SchemeError::Unattainable { limit: Limit::Degree, .. }))
                if self.value_bits.is_none() =>
            {
                (1..bits).rev().map(with_bits).find(|it| check(it).is_ok()).unwrap_or(usual)
            }
            _ => usual,
        }
    }

    /// The flags that give `limits`, leaving out those that say what the defaults do.
    fn of(limits: &Limits) -> LimitFlags {
        LimitFlags {
            max_values: Some(limits.max_values()),
            value_bits: Some(limits.magnitude().ilog2() + 1),
            degree: Some(limits.degree()),
            width: Some(limits.width()).filter(|width| *width > limits.outputs()),
            outputs: Some(limits.outputs()).filter(|outputs| *outputs != 2),
            max_coefficient: limits.max_coefficient(),
            noise_bits: limits.noise_bits(),
        }
    }
}

impl fmt::Display for LimitFlags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = [
            self.degree.map(|degree| format!("--degree {degree}")),
            self.max_values.map(|values| format!("--max-values {values}")),
            self.value_bits.map(|bits| format!("--value-bits {bits}")),
            self.width.map(|width| format!("--width {width}")),
            self.outputs.map(|outputs| format!("--outputs {outputs}")),
            self.max_coefficient.map(|most| format!("--max-coefficient {most}")),
            self.noise_bits.map(|bits| format!("--noise-bits {bits}")),
        ];
        f.write_str(&flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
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
    let limit = match error {
        Error::Scheme(SchemeError::OverLimit { limit, .. }) => limit,
        Error::Scheme(SchemeError::ResultTooWide { .. }) | Error::OutOfRange { .. } => Limit::Range,
        _ => return error.into(),
    };
    let Ok(preset) = format!("{scheme}/{}", key.preset()).parse() else { return error.into() };
    let flags = fit(&preset).ok().map(|limits| {
        let mut flags = LimitFlags::of(&limits);
        // A bound that the key is not short of would only narrow the new one.
        if matches!(limit, Limit::Degree | Limit::Width) && key.limits().max_coefficient().is_none()
        {
            flags.max_coefficient = None;
        }
        flags
    });
    match flags.filter(|flags| preset.check_limits(&flags.limits(&preset).allow_insecure()).is_ok())
    {
        Some(flags) => anyhow!("{error}; generate keys with {flags}"),
        None => anyhow!("{error}; {}", no_key(&preset)),
    }
}

/// For a table or a function that is beyond a preset.
pub fn no_key(preset: &Preset) -> String {
    format!("no key of {preset} serves this, so choose another --scheme from `hs schemes`")
}

/// The limits of `key`, widened to a table of this size.
pub fn widened(key: &Limits, values: usize, bits: u32) -> Limits {
    let flags = LimitFlags { max_values: None, ..LimitFlags::of(key) };
    flags.over(Limits::new(values, range_of_bits(bits)))
}
