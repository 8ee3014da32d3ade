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

#[cfg(test)]
mod tests {
    /// `benches/secrecy` draws the same numbers in Python, and has the same test.
    #[test]
    fn the_sequences_never_change() {
        for (label, first, checksum) in [
            ("values", [196, 224, 143, 231], 638_027_474_481),
            ("weights", [241, 207, 128, 113], 635_105_542_603),
        ] {
            let values = super::seeded(label, 100_000, &(0..=255));
            assert_eq!(values[..4], first);
            assert_eq!(
                (1..).zip(values).map(|(place, value)| place * value).sum::<i64>(),
                checksum
            );
        }
    }
}
