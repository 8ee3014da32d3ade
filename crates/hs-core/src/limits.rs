//! What a key is asked to serve.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::{Error, Program};

/// The name of one limit, for errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::max_values`].
    Values,
    /// [`Limits::range`].
    Range,
    /// [`Limits::degree`].
    Degree,
    /// [`Limits::width`].
    Width,
    /// [`Limits::outputs`].
    Outputs,
    /// [`Limits::max_coefficient`].
    Coefficient,
    /// [`Limits::noise_bits`].
    Noise,
}

impl Limit {
    /// Refuses, naming this limit, if `needed` is over `allowed`.
    pub fn check(self, needed: u64, allowed: u64) -> Result<(), Error> {
        if needed > allowed {
            return Err(Error::OverLimit { limit: self, needed, allowed });
        }
        Ok(())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Values => "the number of values",
            Self::Range => "the value range",
            Self::Degree => "the degree",
            Self::Width => "the width",
            Self::Outputs => "the number of outputs",
            Self::Coefficient => "the largest coefficient",
            Self::Noise => "noise bits",
        })
    }
}

/// The limits chosen at key generation.
///
/// Every scheme enforces the number of values, their range and the largest coefficient. A scheme
/// ignores those of the others that its keys do not depend on.
///
/// ```
/// let limits = hs_core::Limits::new(100, -1000..=1000).with_degree(3).with_outputs(1);
/// assert_eq!(limits.magnitude(), 1000);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Limits {
    max_values: usize,
    min: i64,
    max: i64,
    degree: u32,
    width: Option<usize>,
    outputs: usize,
    max_coefficient: Option<u64>,
    noise_bits: Option<u32>,
    #[serde(skip)]
    allow_insecure: bool,
}

impl Limits {
    /// The most bytes of keys that a built-in scheme generates.
    pub const MAX_KEY_BYTES: u64 = 3_000_000_000;

    /// At most `max_values` values in `range`, and two outputs of degree 2: enough for a variance.
    pub fn new(max_values: usize, range: RangeInclusive<i64>) -> Self {
        Self {
            max_values,
            min: *range.start(),
            max: *range.end(),
            degree: 2,
            width: None,
            outputs: 2,
            max_coefficient: None,
            noise_bits: None,
            allow_insecure: false,
        }
    }

    /// The length, degree, outputs and largest coefficient of `program`, for values in `range`.
    /// [`Scheme::limits_for`](crate::Scheme::limits_for) adds what only the scheme knows.
    pub fn for_program(program: &Program, range: RangeInclusive<i64>) -> Self {
        Self::new(program.inputs(), range)
            .with_degree(program.degree())
            .with_outputs(program.outputs().len())
            .with_max_coefficient(program.max_coefficient())
    }

    /// Sets [`max_values`](Self::max_values).
    #[must_use]
    pub fn with_max_values(self, max_values: usize) -> Self {
        Self { max_values, ..self }
    }

    /// Sets [`degree`](Self::degree).
    #[must_use]
    pub fn with_degree(self, degree: u32) -> Self {
        Self { degree, ..self }
    }

    /// Sets [`width`](Self::width).
    #[must_use]
    pub fn with_width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Sets [`outputs`](Self::outputs).
    #[must_use]
    pub fn with_outputs(self, outputs: usize) -> Self {
        Self { outputs, ..self }
    }

    /// Sets [`max_coefficient`](Self::max_coefficient).
    #[must_use]
    pub fn with_max_coefficient(self, magnitude: u64) -> Self {
        Self { max_coefficient: Some(magnitude), ..self }
    }

    /// Sets [`noise_bits`](Self::noise_bits).
    #[must_use]
    pub fn with_noise_bits(self, bits: u32) -> Self {
        Self { noise_bits: Some(bits), ..self }
    }

    /// Lets key generation use parameters that have no security. It is not stored with the key.
    #[must_use]
    pub fn allow_insecure(self) -> Self {
        Self { allow_insecure: true, ..self }
    }

    /// The most values in one dataset.
    pub fn max_values(&self) -> usize {
        self.max_values
    }

    /// The values that can be signed.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.min..=self.max
    }

    /// The largest absolute value in the range.
    pub fn magnitude(&self) -> u64 {
        self.min.unsigned_abs().max(self.max.unsigned_abs())
    }

    /// The highest degree of a program.
    pub fn degree(&self) -> u32 {
        self.degree
    }

    /// The most wires in one layer of a circuit. It is never below the number of outputs.
    pub fn width(&self) -> usize {
        self.width.unwrap_or(0).max(self.outputs)
    }

    /// The most outputs of a program.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The largest absolute value of a constant in a program. Without it, any constant is taken
    /// that the scheme's modulus and noise budget leave room for.
    pub fn max_coefficient(&self) -> Option<u64> {
        self.max_coefficient
    }

    /// The base-2 logarithm of the factor by which a program may amplify the noise of a lattice
    /// signature. Without it, the scheme derives a budget from the other limits.
    pub fn noise_bits(&self) -> Option<u32> {
        self.noise_bits
    }

    pub(crate) fn allows_insecure(&self) -> bool {
        self.allow_insecure
    }

    /// The limits as a key keeps them.
    pub(crate) fn stored(&self) -> Self {
        Self { allow_insecure: false, ..self.clone() }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let refuse =
            |limit, reason: &str| Err(Error::Unattainable { limit, reason: reason.into() });
        if self.min >= self.max {
            return refuse(Limit::Range, "it must hold at least two values");
        }
        let zero = [
            (Limit::Values, self.max_values == 0),
            (Limit::Degree, self.degree == 0),
            (Limit::Outputs, self.outputs == 0),
            (Limit::Coefficient, self.max_coefficient == Some(0)),
        ];
        match zero.into_iter().find(|&(_, is_zero)| is_zero) {
            Some((limit, _)) => refuse(limit, "it must be at least 1"),
            None => Ok(()),
        }
    }

    pub(crate) fn check_length(&self, length: usize) -> Result<(), Error> {
        Limit::Values.check(length as u64, self.max_values as u64)
    }

    pub(crate) fn check_value(&self, slot: usize, value: i64) -> Result<(), Error> {
        if !self.range().contains(&value) {
            return Err(Error::ValueOutOfRange { slot, value, min: self.min, max: self.max });
        }
        Ok(())
    }

    pub(crate) fn check_values(&self, values: &[i64]) -> Result<(), Error> {
        self.check_length(values.len())?;
        values.iter().enumerate().try_for_each(|(slot, &value)| self.check_value(slot, value))
    }
}
