//! What a preset says about itself.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The estimated security of a parameter set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Security {
    /// The best known attack takes about `2^bits` steps.
    Bits(u32),
    /// There is no security, for this reason.
    Insecure(String),
}

impl Security {
    /// The most that any key has. Keys, datasets and programs are named by 256-bit digests, and
    /// `2^128` steps find two with the same name.
    pub const MAX_BITS: u32 = 128;

    /// The estimated bits, or 0 if insecure.
    pub fn bits(&self) -> u32 {
        match self {
            Self::Bits(bits) => *bits,
            Self::Insecure(_) => 0,
        }
    }
}

impl fmt::Display for Security {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bits(bits) => write!(f, "{bits} bits"),
            Self::Insecure(reason) => write!(f, "INSECURE: {reason}"),
        }
    }
}

/// The programs that a scheme serves, given a key with high enough limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FunctionClass {
    /// Programs of degree 1.
    Linear,
    /// Functions of a few weighted power sums `Σ cᵢ·xᵢ^l`.
    PowerSums,
    /// Polynomials up to the key's degree.
    Polynomials,
    /// Circuits within the key's width or noise budget.
    Circuits,
    /// Every program.
    Any,
}

impl fmt::Display for FunctionClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Linear => "linear functions",
            Self::PowerSums => "functions of a few weighted power sums",
            Self::Polynomials => "polynomials of bounded degree",
            Self::Circuits => "bounded circuits",
            Self::Any => "any program",
        })
    }
}

/// A preset's account of itself. Make one with [`Description::new`], then set the features it has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The preset's name within its scheme, such as `default`.
    pub preset: String,
    /// What it computes.
    pub class: FunctionClass,
    /// The least security of any key that it generates.
    pub security: Security,
    /// The hardness assumption.
    pub assumption: String,
    /// The security notion, such as adaptive or selective unforgeability.
    pub notion: String,
    /// Whether a proof stays short as the dataset grows.
    pub succinct: bool,
    /// Whether, after `prepare`, verifying for any dataset costs far less than the program.
    pub amortised: bool,
    /// Whether it signs open-ended datasets value by value.
    pub open_ended: bool,
    /// Whether an evaluated signature can be the input of a further evaluation.
    pub composable: bool,
    /// Whether its assumption is believed to hold against a quantum computer.
    pub post_quantum: bool,
    /// Whether a proof tells a verifier nothing about the data beyond the result. The server sees
    /// the data either way.
    pub hiding: bool,
    /// Whether it is a construction that nobody has reviewed. The `caveat` then says so in words.
    pub unreviewed: bool,
    /// A warning to show wherever the preset is named, such as "our own unreviewed variant".
    pub caveat: Option<String>,
}

impl Description {
    /// The description of a succinct scheme with no other feature and no caveat.
    pub fn new(
        preset: impl Into<String>,
        class: FunctionClass,
        security: Security,
        assumption: impl Into<String>,
        notion: impl Into<String>,
    ) -> Self {
        Self {
            preset: preset.into(),
            class,
            security,
            assumption: assumption.into(),
            notion: notion.into(),
            succinct: true,
            amortised: false,
            open_ended: false,
            composable: false,
            post_quantum: false,
            hiding: false,
            unreviewed: false,
            caveat: None,
        }
    }
}
