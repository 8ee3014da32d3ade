//! What a tool needs to know of the schemes beyond their descriptions.

use hs_baselines::{Plain, PowerSums};
use hs_bcfl23::Bcfl23;
use hs_bfkw09::Bfkw09;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{Error, Scheme};
use hs_sumcheck::Sumcheck;

/// A scheme that this build lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Absent {
    /// The scheme's name.
    pub scheme: &'static str,
    /// The Cargo feature that adds it.
    pub feature: &'static str,
    /// Why that feature is off by default.
    pub needs: &'static str,
}

/// The schemes whose features are off.
pub const ABSENT: &[Absent] = match cfg!(feature = "bf11") {
    true => &[],
    false => &[Absent { scheme: "bf11", feature: "bf11", needs: "FLINT" }],
};

/// A preset whose stored keys work, and of which no new key is made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Retired {
    /// The answer to a request for a new key. It names the scheme to take.
    pub refusal: Error,
    /// The warning to show wherever a stored key is named.
    pub caveat: &'static str,
}

/// What to say of the preset that has these names, if it is retired.
pub fn retired(scheme: &str, preset: &str) -> Option<Retired> {
    if (scheme, preset) != (Bcfl23::NAME, "powers") {
        return None;
    }
    let refusal = preset.parse::<hs_bcfl23::Preset>().err()?;
    Some(Retired { refusal, caveat: "our own unreviewed variant" })
}

/// How many values, of how many bits, a key of this degree serves when nobody says. Where keys grow
/// with these, they are small enough that generation takes moments. `None` is as many as you have.
pub fn default_size(scheme: &str, degree: u32) -> (Option<usize>, u32) {
    match scheme {
        Plain::NAME | PowerSums::NAME | Sumcheck::NAME => (None, 64),
        Cft22::NAME => {
            // The key has a few points for each of the `values^degree` monomials.
            let fits = |values: &usize| values.checked_pow(degree).is_some_and(|n| n <= 40_000);
            ((1..=200).rfind(fits), 64)
        }
        Bcfl23::NAME => (Some(16), 64),
        Bfl26::NAME => (Some(200), 64),
        // Its keys do not grow. But only this bounds the hashing that a false length in a proof causes.
        Bfkw09::NAME => (Some(100_000), 64),
        _ => (Some(100), 16),
    }
}
