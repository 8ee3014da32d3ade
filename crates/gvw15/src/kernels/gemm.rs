//! Products of plain row-major matrices, in doubles or, where the entries allow, in 16-bit integers.
//!
//! 1. Copy the right factor into panels, strips of columns narrow enough to stay in cache.
//! 2. Give each task a band of rows of the left factor.
//! 3. Sum each band against each panel in tiles whose accumulators stay in registers.
//!
//! It takes the schoolbook number of multiplications, a vector at a time. The blocking is that of
//! Goto and van de Geijn, "Anatomy of High-Performance Matrix Multiplication" (2008).
//!
//! Each entry of a product is summed in index order, whatever the tile, so that even inexact
//! products are the same on every instruction set.

use hs_lattice::round;
use rayon::prelude::*;

use super::lanes::Lanes;
use super::simd::kernel;
use super::{Modulus, Simd, Words, extremes};

/// An integer product is exact while every sum stays below `2^EXACT_BITS`.
pub(crate) const EXACT_BITS: u32 = 51;

/// Words in a row of a panel, which is a strip of the right factor that stays in cache.
const PANEL: usize = 32;
/// Rows of the left factor that one task takes.
const BAND: usize = 16;
const TILE_VECTORS: usize = 4;

/// The sums for one band and one panel.
type Block = [[i64; PANEL]; BAND];

/// What a word holds.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// One entry, as a double.
    Real,
    /// Two columns of two rows of the right factor, 16 bits an entry; on the left, two
    /// neighbours in a row, twice; in a product, two 32-bit sums.
    Shorts,
}

impl Format {
    /// Entries that a word covers, along a row or along a column.
    fn span(self) -> usize {
        if self == Self::Real { 1 } else { 2 }
    }
}

/// `left·right mod q`, centred, for a `right` of `columns` columns.
///
/// # Panics
///
/// If a sum could reach `2^EXACT_BITS`. Valid parameters rule that out for centred entries.
pub(crate) fn integer_product(
    modulus: &Modulus,
    left: &[i64],
    right: &[i64],
    columns: usize,
    product: &mut [i64],
) {
    let (simd, inner) = (modulus.simd, right.len() / columns);
    let [a, b] = [left, right].map(|entries| {
        let [least, greatest] = extremes(simd, entries);
        u128::from(least.unsigned_abs().max(greatest.unsigned_abs()))
    });
    let largest_sum = (a * b).saturating_mul(inner as u128);
    assert!(largest_sum >> EXACT_BITS == 0, "the product would be inexact");
    // Small entries fit four to a word, which multiplies several times as many at once.
    let short = (a | b) >> 15 == 0 && largest_sum >> 31 == 0;
    let format = if short { Format::Shorts } else { Format::Real };

    let reduce_by = Some(modulus.q).filter(|&q| largest_sum > q as u128 / 2);

    // Step 1.
    let (depth, width) = (inner.div_ceil(format.span()), PANEL * format.span());
    let mut panels = Words::zeros(columns.div_ceil(width) * depth * PANEL);
    panels.par_chunks_mut(depth * PANEL).enumerate().for_each(|(index, panel)| {
        pack_panel(simd, format, &right[index * width..], columns, panel);
    });
    // Step 2.
    let bands = product.par_chunks_mut(BAND * columns).zip(left.par_chunks(BAND * inner));
    bands.for_each(|(product, left)| {
        let mut band = vec![0; BAND * depth];
        pack_band(simd, format, left, inner, &mut band);
        // Step 3.
        for (index, panel) in panels.chunks(depth * PANEL).enumerate() {
            let block = multiply(simd, format, &band, panel);
            let span = index * width..columns.min((index + 1) * width);
            for (row, sums) in product.chunks_mut(columns).zip(&block) {
                read_sums(simd, format, reduce_by, sums, &mut row[span.clone()]);
            }
        }
    });
}

/// `lower·right`, for a square `lower` that is zero above its diagonal.
pub(crate) fn lower_triangular_product(
    simd: Simd,
    lower: &[f64],
    right: &[f64],
    columns: usize,
    product: &mut [f64],
) {
    let inner = right.len() / columns;
    let copy_bits = |to: &mut [i64], from: &[f64]| {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = from.to_bits() as i64);
    };
    let mut panels = Words::zeros(columns.div_ceil(PANEL) * inner * PANEL);
    for (index, panel) in panels.chunks_mut(inner * PANEL).enumerate() {
        for (to, row) in panel.chunks_mut(PANEL).zip(right.chunks(columns)) {
            copy_bits(to, &row[index * PANEL..]);
        }
    }
    let bands = product.chunks_mut(BAND * columns).zip(lower.chunks(BAND * inner));
    for (number, (product, rows)) in bands.enumerate() {
        let depth = inner.min((number + 1) * BAND);
        let mut band = vec![0; BAND * depth];
        band.chunks_mut(depth).zip(rows.chunks(inner)).for_each(|(to, row)| copy_bits(to, row));
        for (index, panel) in panels.chunks(inner * PANEL).enumerate() {
            let block = multiply(simd, Format::Real, &band, &panel[..depth * PANEL]);
            for (row, sums) in product.chunks_mut(columns).zip(&block) {
                for (entry, &sum) in row[index * PANEL..].iter_mut().zip(sums) {
                    *entry = f64::from_bits(sum as u64);
                }
            }
        }
    }
}

#[inline(always)]
fn pair(low: i64, high: i64) -> i64 {
    (low & 0xffff) | (high & 0xffff) << 16
}

kernel! {
    /// `entries` starts at the panel's first column, in a matrix of `columns` columns.
    fn pack_panel(_lanes: L, format: Format, entries: &[i64], columns: usize, panel: &mut [i64]) {
        let remaining = (entries.len() - 1) % columns + 1;
        let width = remaining.min(PANEL * format.span());
        for (words, rows) in panel.chunks_mut(PANEL).zip(entries.chunks(columns * format.span())) {
            if format == Format::Real {
                for (word, &entry) in words.iter_mut().zip(&rows[..width]) {
                    *word = (entry as f64).to_bits() as i64;
                }
                continue;
            }
            let mut pairs = [0; 2 * PANEL];
            let second = rows.get(columns..columns + width).unwrap_or(&[0; 2 * PANEL]);
            for ((both, &low), &high) in pairs.iter_mut().zip(&rows[..width]).zip(second) {
                *both = pair(low, high) as u32;
            }
            for (word, &[low, high]) in words.iter_mut().zip(pairs.as_chunks().0) {
                *word = i64::from(low) | i64::from(high) << 32;
            }
        }
    }
}

kernel! {
    fn pack_band(_lanes: L, format: Format, rows: &[i64], inner: usize, band: &mut [i64]) {
        for (words, row) in band.chunks_mut(band.len() / BAND).zip(rows.chunks(inner)) {
            if format == Format::Real {
                for (word, &entry) in words.iter_mut().zip(row) {
                    *word = (entry as f64).to_bits() as i64;
                }
                continue;
            }
            let (pairs, odd) = row.as_chunks();
            for (word, &[low, high]) in words.iter_mut().zip(pairs) {
                *word = pair(low, high) | pair(low, high) << 32;
            }
            if let &[low] = odd {
                words[pairs.len()] = pair(low, 0) | pair(low, 0) << 32;
            }
        }
    }
}

kernel! {
    fn read_sums(_lanes: L, format: Format, q: Option<i64>, sums: &[i64; PANEL], row: &mut [i64]) {
        if format == Format::Real {
            for (entry, &sum) in row.iter_mut().zip(sums) {
                *entry = round(f64::from_bits(sum as u64));
            }
        } else {
            let mut halves = [[0; 2]; PANEL];
            for (halves, &sum) in halves.iter_mut().zip(sums) {
                *halves = [sum as i32, (sum >> 32) as i32];
            }
            for (entry, &half) in row.iter_mut().zip(halves.as_flattened()) {
                *entry = half.into();
            }
        }
        let Some(q) = q else { return };
        let inverse = 1.0 / q as f64;
        for entry in row {
            // The quotient may be one off where it is nearly a half.
            let rest = *entry - q * round(*entry as f64 * inverse);
            *entry = rest - q * (i64::from(rest > q / 2) - i64::from(rest < -(q / 2)));
        }
    }
}

kernel! {
    fn multiply(lanes: L, format: Format, band: &[i64], panel: &[i64]) -> Block {
        match format {
            Format::Real => tiles::<L, true>(lanes, band, panel),
            Format::Shorts => tiles::<L, false>(lanes, band, panel),
        }
    }
}

#[inline(always)]
fn tiles<L: Lanes, const REAL: bool>(lanes: L, band: &[i64], panel: &[i64]) -> Block {
    const MOST_ROWS: usize = 4;
    let (mut block, panel) = ([[0; PANEL]; BAND], panel.as_chunks::<PANEL>().0);
    for top in (0..BAND).step_by(L::TILE_ROWS) {
        let mut rows = [&band[..panel.len()]; MOST_ROWS];
        for (offset, row) in rows[..L::TILE_ROWS].iter_mut().enumerate() {
            *row = &band[(top + offset) * panel.len()..][..panel.len()];
        }
        for first in (0..PANEL).step_by(TILE_VECTORS * L::WIDTH) {
            let mut tile = [[lanes.splat(0); TILE_VECTORS]; MOST_ROWS];
            for (step, words) in panel.iter().enumerate() {
                let words = &words[first..first + TILE_VECTORS * L::WIDTH];
                for (sums, row) in tile[..L::TILE_ROWS].iter_mut().zip(rows) {
                    let a = lanes.splat(row[step]);
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        let b = lanes.load(&words[vector * L::WIDTH..]);
                        *sum = if REAL {
                            lanes.mul_add_reals(*sum, a, b)
                        } else {
                            lanes.mul_add_shorts(*sum, a, b)
                        };
                    }
                }
            }
            for (offset, sums) in tile[..L::TILE_ROWS].iter().enumerate() {
                for (vector, &sum) in sums.iter().enumerate() {
                    lanes.store(&mut block[top + offset][first + vector * L::WIDTH..], sum);
                }
            }
        }
    }
    block
}
