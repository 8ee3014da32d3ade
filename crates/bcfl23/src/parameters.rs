//! The sizes that follow from the limits, and the naming of ratios.

use hs_core::{Error, Limit, Limits};
use hs_fc::check_key_size;
use serde::{Deserialize, Serialize};

use crate::{Preset, v1};

/// The preset that a key says it is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StoredPreset {
    Default,
    Square,
    /// See [`v1`].
    Powers,
}

impl From<Preset> for StoredPreset {
    fn from(preset: Preset) -> Self {
        match preset {
            Preset::Default => Self::Default,
            Preset::Square => Self::Square,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    /// `n`, the length of the bases `α` and `β`: the most values, and at least `ℓ`.
    pub slots: usize,
    /// `ℓ`, the most wires in a layer.
    pub width: usize,
    /// Whether ratios are named as [`v1`] says.
    pub powers: bool,
}

impl Parameters {
    pub fn new(preset: StoredPreset, limits: &Limits) -> Result<Self, Error> {
        let slots = limits.max_values().max(limits.width());
        let width = if preset == StoredPreset::Square { slots } else { limits.width() };
        let powers = preset == StoredPreset::Powers;

        let (n, l) = (slots as f64, width as f64);
        let ratios = if powers { 2.0 * n - 1.0 } else { n * (n - 1.0) + 1.0 };
        let blame = if limits.width() > limits.max_values() { Limit::Width } else { Limit::Values };
        check_key_size(l * ratios * ratios + n * n, l * (n * n + n), slots, 1, blame)?;
        Ok(Self { slots, width, powers })
    }

    /// How many distinct values `α_to/α_from` takes.
    pub fn ratios(&self) -> usize {
        if self.powers { v1::ratios(self.slots) } else { self.slots * (self.slots - 1) + 1 }
    }

    /// The name of `α_to/α_from`, and likewise of `β_to/β_from`.
    #[inline]
    pub fn ratio(&self, from: usize, to: usize) -> usize {
        match self.powers {
            true => v1::ratio(self.slots, from, to),
            false if from == to => 0,
            false => 1 + from * (self.slots - 1) + to - usize::from(to > from),
        }
    }

    /// The position of the pair of ratios `(1, 1)`, whose cross term the key withholds.
    pub fn withheld(&self) -> usize {
        self.ratio(0, 0) * self.ratios() + self.ratio(0, 0)
    }

    /// The cross terms that the key holds for each `γ_k`.
    pub fn cross_terms(&self) -> usize {
        self.ratios() * self.ratios() - 1
    }
}
