//! What a tool needs to know of the schemes beyond their descriptions.

use hs_baselines::{Plain, PowerSums};
use hs_bcfl23::Bcfl23;
use hs_cft22::Cft22;
use hs_core::Scheme;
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
        _ => (Some(100), 16),
    }
}
