//! What the unit tests share.

pub use hs_core::rng::seeded as stream;
