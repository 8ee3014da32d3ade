use std::fmt;

use rand_core::CryptoRng;
use zeroize::Zeroize;

/// Long enough for the widest SIMD paths of BLAKE3 and ChaCha.
const BUFFER_LEN: usize = 2048;

/// Random bits for the samplers, drawn from a cryptographic generator in bulk and wiped on drop.
pub struct Coins<R> {
    rng: R,
    buffer: [u8; BUFFER_LEN],
    used: usize,
}

impl<R: CryptoRng> Coins<R> {
    /// Wraps a generator, or a mutable reference to one.
    pub fn new(rng: R) -> Self {
        Self { rng, buffer: [0; BUFFER_LEN], used: BUFFER_LEN }
    }

    /// A uniform integer of `BYTES` bytes.
    #[inline(always)]
    pub(crate) fn word<const BYTES: usize>(&mut self) -> u64 {
        let mut start = self.used;
        if start > BUFFER_LEN - BYTES {
            self.refill();
            start = 0;
        }
        self.used = start + BYTES;
        let mut word = [0; 8];
        word[..BYTES].copy_from_slice(&self.buffer[start..start + BYTES]);
        u64::from_le_bytes(word)
    }

    #[cold]
    fn refill(&mut self) {
        self.rng.fill_bytes(&mut self.buffer);
    }

    /// True with probability exactly `p`, however small: the digits of a uniform real are drawn
    /// until they differ from those of `p`.
    pub(crate) fn bernoulli(&mut self, mut p: f64) -> bool {
        while p > 0.0 {
            p *= 65536.0;
            let (digit, drawn) = (p as u32, self.word::<2>() as u32);
            if drawn != digit {
                return drawn < digit;
            }
            p -= f64::from(digit);
        }
        false
    }
}

impl<R> Drop for Coins<R> {
    fn drop(&mut self) {
        self.buffer.zeroize();
    }
}

impl<R> fmt::Debug for Coins<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coins").finish_non_exhaustive()
    }
}
