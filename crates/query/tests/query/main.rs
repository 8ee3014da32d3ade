//! `hs-query`, with no cryptography.

mod number;
