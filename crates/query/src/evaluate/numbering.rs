//! Numbering the distinct keys of some rows, in ascending order.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::vector::{Lane, NONE, Vector};

/// Up to this many possible keys, or a few for each row, a key finds its number in an array.
const DENSE: u64 = 1 << 16;

/// The rows of one frame.
pub(super) struct Keyed {
    /// Whether each takes part.
    pub on: Vec<bool>,
    pub key: Vec<Vector>,
}

/// The number of each row's key, or [`NONE`], side by side, and how many keys there are.
pub(super) fn numbered(sides: &[Keyed]) -> (Vec<Vec<u32>>, usize) {
    let rows: Vec<Vec<usize>> =
        sides.iter().map(|side| (0..side.on.len()).filter(|&row| side.on[row]).collect()).collect();
    let (mut codes, mut size) = (vec![0; rows.iter().map(Vec::len).sum()], 1u64);
    for part in 0..sides[0].key.len() {
        let values =
            sides.iter().zip(&rows).map(|(side, rows)| side.key[part].taken(rows.iter().copied()));
        let (own, span) = coded(values.collect());
        if size.checked_mul(span).is_none() {
            size = compress(&mut codes, size);
        }
        codes.iter_mut().zip(own).for_each(|(code, own)| *code = *code * span + own);
        size *= span;
    }
    let count = compress(&mut codes, size) as usize;

    let mut codes = codes.into_iter();
    let mut number =
        |&on: &bool| if on { codes.next().map_or(NONE, |code| code as u32) } else { NONE };
    (sides.iter().map(|side| side.on.iter().map(&mut number).collect()).collect(), count)
}

/// Codes that are ordered as all these values are, and a bound on them of at most 32 bits.
pub(super) fn coded(vectors: Vec<Vector>) -> (Vec<u64>, u64) {
    let vectors: Vec<_> = vectors.into_iter().map(Vector::shrunk).collect();
    if vectors.iter().all(|vector| matches!(vector, Vector::Short(_))) {
        let values: Vec<_> =
            vectors.iter().flat_map(|vector| i64::of(vector).into_owned()).collect();
        let least = values.iter().min().copied().unwrap_or(0);
        let mut codes: Vec<_> = values.iter().map(|value| value.abs_diff(least)).collect();
        let span = codes.iter().max().map_or(1, |most| most.saturating_add(1));
        let span = if span > u32::MAX.into() { compress(&mut codes, span) } else { span };
        return (codes, span);
    }

    // Each list is ranked once, however many rows have its entries.
    let listed = |vector: Vector| match vector {
        Vector::Coded(codes, list) => (codes, list),
        _ => ((0..vector.rows() as u32).collect(), BigInt::of(&vector).into_owned().into()),
    };
    let (lists, zero): (Vec<_>, _) = (vectors.into_iter().map(listed).collect(), BigInt::ZERO);
    let entries = lists.iter().flat_map(|(_, list)| list.iter()).chain([&zero]);
    let mut ranks = BTreeMap::from_iter(entries.map(|entry| (entry, 0)));
    ranks.values_mut().zip(0..).for_each(|(rank, place)| *rank = place);
    let mut all = Vec::new();
    for (codes, list) in &lists {
        let own: Vec<u64> = list.iter().map(|entry| ranks[entry]).collect();
        all.extend(
            codes
                .iter()
                .map(|&code| own.get(code as usize).copied().unwrap_or_else(|| ranks[&zero])),
        );
    }
    (all, ranks.len() as u64)
}

/// Replaces each code, which is at most `size`, by its rank. Returns how many differ.
fn compress(codes: &mut [u64], size: u64) -> u64 {
    if size > DENSE.max(8 * codes.len() as u64) {
        let mut sorted = codes.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        codes.iter_mut().for_each(|code| *code = sorted.partition_point(|it| it < code) as u64);
        return sorted.len() as u64;
    }
    let (mut ranks, mut count) = (vec![0u32; size as usize], 0);
    codes.iter().for_each(|&code| ranks[code as usize] = 1);
    for rank in &mut ranks {
        count += std::mem::replace(rank, count);
    }
    codes.iter_mut().for_each(|code| *code = ranks[*code as usize].into());
    count.into()
}
