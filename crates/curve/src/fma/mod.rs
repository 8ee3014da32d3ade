//! Kernels that work on sixteen field elements at a time in doubles, on CPUs with AVX2 and FMA.
//! They are chosen at run time, and give the same bytes as the portable code.
#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop)] // Iterator adaptors would not inherit the target features.

mod limbs;
mod points;
mod reals;
mod scalars;

use hs_core::cpu::{self, Level};
pub(crate) use points::{Scratch, add_chords, enter_curve, serves};
pub(crate) use scalars::Scalars;

pub(crate) fn is_available() -> bool {
    cpu::level() >= Level::Avx2
}
