//! Seeded tests of the public API.

mod estimate;
mod fft;
mod packing;
mod samplers;

use chacha20::ChaCha20Rng;
use rand_core::SeedableRng;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}
