//! The report's tables, each computed from a [`View`](crate::view::View).

pub(crate) mod costs;
pub(crate) mod levels;
pub(crate) mod linear;
pub(crate) mod presets;
pub(crate) mod published;
pub(crate) mod tpch;

/// The steps from nothing to one verified result.
pub(crate) const ONE_PASS: [&str; 4] = ["keygen", "sign", "eval", "verify"];
