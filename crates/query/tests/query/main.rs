//! `hs-query`, with no cryptography.

mod evaluate;
mod ideal;
mod number;
mod plain;
mod random;
mod reduction;
mod shape;
