//! The scheme's name, its presets, and what it says of itself.

use std::{fmt, str::FromStr};

use hs_core::{Description, Error, FunctionClass, Security, implement::find_preset};
use hs_curve::SECURITY_BITS;

pub(crate) const NAME: &str = "sumcheck";

/// The scheme. Its keys follow [`max_values`](hs_core::Limits::max_values). They serve any program, and
/// [`width`](hs_core::Limits::width) is the number of products up to which proofs are shortest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sumcheck(Preset);

/// The parameter sets of [`Sumcheck`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `default`, on BLS12-381.
    #[default]
    Default,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[Self::Default];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("default")
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_preset(NAME, Self::ALL, name)
    }
}

impl Sumcheck {
    /// The scheme for this preset.
    pub const fn new(preset: Preset) -> Self {
        Self(preset)
    }

    pub(crate) fn about(self) -> Description {
        let mut description = Description::new(
            self.0.to_string(),
            FunctionClass::Any,
            Security::Bits(SECURITY_BITS),
            "generic groups on BLS12-381 and a random oracle",
            "adaptive unforgeability; zero knowledge towards verifiers",
        );
        description.hiding = true;
        description.unreviewed = true;
        description.caveat = Some("our own unreviewed composition".into());
        description
    }
}

/// With the prover, this follows from being a `Scheme`.
#[cfg(not(feature = "prover"))]
impl hs_core::Verifiable for Sumcheck {
    const SCHEME: &'static str = NAME;

    type Key = crate::keys::Verifier;

    fn description(&self) -> Description {
        self.about()
    }
}
