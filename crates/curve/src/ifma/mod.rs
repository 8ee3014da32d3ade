//! Kernels that work on eight points at a time, on CPUs with AVX-512 IFMA. They are chosen at run
//! time, and give the same points as the portable code.
#![allow(unsafe_code)]

mod add;
mod decode;
mod field;
mod scalars;

use hs_core::cpu::{self, Level};

pub use add::{Scratch, add_chords};
pub use decode::enter_curve;
pub(crate) use scalars::Scalars;

pub fn is_available() -> bool {
    cpu::level() == Level::Avx512 && is_x86_feature_detected!("avx512ifma")
}

/// Starts loading `value`, of at most 192 bytes, into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    let start = std::ptr::from_ref(value).cast::<i8>();
    for offset in (0..size_of::<T>()).step_by(64).chain([size_of::<T>() - 1]) {
        // SAFETY: every x86-64 CPU has SSE, and a prefetch touches no memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
    }
}
