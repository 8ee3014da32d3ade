//! The limits of a new key: their defaults, and those to advise when a key is too small.

use hs_core::{Error as SchemeError, KeyInfo, Limit, Limits};
use hs_reader::Table;

use crate::error::{Error, Result};
use crate::preset::{Preset, range_of_bits};

/// The limits that a user gives for a new key. The others are the preset's defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySize {
    /// The most values in a dataset: rows times columns, or rows alone where a key serves queries.
    pub max_values: Option<usize>,
    /// The bits in a value's magnitude, after decimal scaling.
    pub value_bits: Option<u32>,
    /// The highest degree of a function.
    pub degree: Option<u32>,
    /// The most wires in one layer of a circuit.
    pub width: Option<usize>,
    /// The most sums that share a witness.
    pub outputs: Option<usize>,
    /// The largest weight or constant, after decimal scaling.
    pub max_coefficient: Option<u64>,
    /// How much a function may amplify a lattice signature's noise, as a power of two.
    pub noise_bits: Option<u32>,
}

impl KeySize {
    /// `limits`, but for those that are given here. The range of values stays as it is.
    pub fn over(&self, mut limits: Limits) -> Limits {
        limits = self.max_values.into_iter().fold(limits, Limits::with_max_values);
        limits = self.degree.into_iter().fold(limits, Limits::with_degree);
        limits = self.width.into_iter().fold(limits, Limits::with_width);
        limits = self.outputs.into_iter().fold(limits, Limits::with_outputs);
        limits = self.max_coefficient.into_iter().fold(limits, Limits::with_max_coefficient);
        self.noise_bits.into_iter().fold(limits, Limits::with_noise_bits)
    }

    /// These over the preset's defaults, which give way to a high degree.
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

    /// Each limit that is given, under the name of its field.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let all = [
            ("degree", self.degree.map(u64::from)),
            ("max_values", self.max_values.map(|values| values as u64)),
            ("value_bits", self.value_bits.map(u64::from)),
            ("width", self.width.map(|width| width as u64)),
            ("outputs", self.outputs.map(|outputs| outputs as u64)),
            ("max_coefficient", self.max_coefficient),
            ("noise_bits", self.noise_bits.map(u64::from)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// The name of the field that sets `limit`.
    pub fn name_of(limit: Limit) -> Option<&'static str> {
        Some(match limit {
            Limit::Values => "max_values",
            Limit::Range => "value_bits",
            Limit::Degree => "degree",
            Limit::Width => "width",
            Limit::Outputs => "outputs",
            Limit::Coefficient => "max_coefficient",
            Limit::Noise => "noise_bits",
            _ => return None,
        })
    }

    /// What gives `limits`, leaving out those that say what the defaults do.
    fn of(limits: &Limits) -> KeySize {
        KeySize {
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

/// What helps when a key is too small.
#[derive(Clone, Debug)]
pub enum Remedy {
    /// A key of this size, which the same preset is known to generate.
    LargerKey(KeySize),
    /// This preset has no key that is large enough.
    OtherScheme(Preset),
}

impl Remedy {
    /// The remedy, if `error` is that a key of `scheme` is too small. `fit` gives the limits that
    /// the step needs under the key's preset.
    pub fn of(
        error: &Error,
        scheme: &str,
        key: &KeyInfo,
        fit: impl FnOnce(&Preset) -> Result<Limits>,
    ) -> Option<Remedy> {
        let limit = match error {
            Error::Scheme(SchemeError::OverLimit { limit, .. }) => *limit,
            Error::Scheme(SchemeError::ResultTooWide { .. }) | Error::OutOfRange { .. } => {
                Limit::Range
            }
            _ => return None,
        };
        let preset: Preset = format!("{scheme}/{}", key.preset()).parse().ok()?;
        let Ok(needed) = fit(&preset) else { return Some(Remedy::OtherScheme(preset)) };
        let mut size = KeySize::of(&needed);
        // A bound that the key is not short of would only narrow the new one.
        if matches!(limit, Limit::Degree | Limit::Width) && key.limits().max_coefficient().is_none()
        {
            size.max_coefficient = None;
        }
        Some(match preset.check_limits(&size.limits(&preset).allow_insecure()) {
            Ok(()) => Remedy::LargerKey(size),
            Err(_) => Remedy::OtherScheme(preset),
        })
    }
}

impl Preset {
    /// The limits of `key`, widened to sign `table`.
    pub fn widened(&self, key: &Limits, table: &Table) -> Limits {
        let size = KeySize { max_values: None, ..KeySize::of(key) };
        size.over(Limits::new(self.values_in(table), range_of_bits(table.value_bits())))
    }
}
