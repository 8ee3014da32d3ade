//! The seeded numbers that workloads run on.

use std::ops::RangeInclusive;

use hs_core::rng::{Rng, Seed};

/// The first `count` numbers of one fixed sequence, reduced into `range`. A range of up to 256
/// values takes one byte for each, and a wider one eight.
pub(crate) fn seeded(label: &str, count: usize, range: &RangeInclusive<i64>) -> Vec<i64> {
    let mut stream =
        Seed::derive("hs 1 benchmark workload", &[label.as_bytes()]).stream("bytes", 0);
    let span = range.end().abs_diff(*range.start()).saturating_add(1);
    let draw = |_| {
        let mut bytes = [0; 8];
        stream.fill_bytes(&mut bytes[..if span <= 256 { 1 } else { 8 }]);
        range.start().wrapping_add_unsigned(u64::from_le_bytes(bytes) % span)
    };
    (0..count).map(draw).collect()
}
