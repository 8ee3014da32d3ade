//! Seeded tables and queries.

mod grammar;
mod queries;
mod statistics;
mod tables;

use hs_core::rng::{Rng, seeded};

pub struct Random(Box<dyn Rng>);

/// So many seeds, times the number in `HS_MORE_SEEDS`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HS_MORE_SEEDS").map_or(1, |times| times.parse().unwrap())
}

/// A query, and what tells which of its rows may tie.
pub struct Asked {
    pub sql: String,
    /// For DuckDB: the query without its cut. Each row starts with a rank, which ties share.
    pub ranked: String,
    /// Its `LIMIT` and `OFFSET`.
    pub cut: &'static str,
}

const CUTS: &[&str] = &["", "", "", "LIMIT 1", "LIMIT 2", "LIMIT 3 OFFSET 1", "OFFSET 2"];

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Box::new(seeded(seed)))
    }

    fn below(&mut self, bound: u64) -> i64 {
        (self.0.next_u64() % bound) as i64
    }

    fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }
}
