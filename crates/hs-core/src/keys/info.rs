//! What keys say about themselves.

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Fingerprint, Limit, Limits, Program, Security, program::Interval, wire::Integer,
};

/// What all three keys say about themselves. None of it is secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyInfo {
    pub(super) preset: String,
    pub(super) limits: Limits,
    pub(super) security: Security,
    pub(super) modulus: Option<Integer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) evaluation: Option<Fingerprint>,
}

impl KeyInfo {
    /// The name of the preset that generated the key.
    pub fn preset(&self) -> &str {
        &self.preset
    }

    /// What the key serves.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The security estimated when the key was generated, and at most [`Security::MAX_BITS`]
    /// whatever the file says.
    pub fn security(&self) -> &Security {
        match self.security {
            Security::Bits(bits) if bits > Security::MAX_BITS => {
                const { &Security::Bits(Security::MAX_BITS) }
            }
            _ => &self.security,
        }
    }

    /// The number modulo which the scheme's equations fix a result, unless they fix it exactly.
    pub fn modulus(&self) -> Option<&BigInt> {
        self.modulus.as_ref().map(|modulus| &modulus.0)
    }

    /// The digest of the scheme's part of the evaluation key, where the fingerprint covers that:
    /// under a [`hiding`](crate::Description::hiding) scheme, but for keys of format version 1.
    pub fn evaluation_digest(&self) -> Option<Fingerprint> {
        self.evaluation
    }

    /// Refuses decoded limits that no key generation would have taken.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.limits.validate().map_err(|error| Error::Malformed(error.to_string()))
    }

    /// Checks `program` against the common limits, and returns the interval of each output.
    pub(crate) fn admit(&self, program: &Program) -> Result<Vec<Interval>, Error> {
        self.limits.check_length(program.inputs())?;
        if let Some(allowed) = self.limits.max_coefficient() {
            Limit::Coefficient.check(program.max_coefficient(), allowed)?;
        }
        let intervals = program.intervals(self.limits.range())?;
        if let Some(modulus) = self.modulus() {
            intervals.iter().try_for_each(|interval| interval.check_below(modulus))?;
        }
        Ok(intervals)
    }
}
