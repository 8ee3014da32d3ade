//! Randomness: generators for callers, and the seeds from which schemes derive all of theirs.

use std::{convert::Infallible, fmt};

pub use rand_core::{self, CryptoRng, Rng};
use rand_core::{TryCryptoRng, TryRng};
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// The operating system's generator. It panics if the system has none.
#[cfg(feature = "system-rng")]
pub fn system() -> impl CryptoRng {
    rand_core::UnwrapErr(getrandom::SysRng)
}

/// A reproducible generator for tests and benchmarks. **Keys made from it are not secret.**
pub fn seeded(seed: u64) -> Stream {
    Seed::derive("hs 1 seeded generator", &[&seed.to_le_bytes()]).stream("", 0)
}

/// 256 bits from which any number of independent [`Stream`]s follow.
///
/// Give each parallel job its own stream, and the output is the same at any thread count.
#[derive(Clone, ZeroizeOnDrop)]
pub struct Seed([u8; 32]);

impl Seed {
    /// Hashes `parts`, each after its length, under a domain-separating `context`.
    /// The seed is as secret as the parts, so this also expands public values.
    pub fn derive(context: &str, parts: &[&[u8]]) -> Self {
        Self(hash(context, parts))
    }

    /// The stream with this label and number.
    pub fn stream(&self, label: &str, index: u64) -> Stream {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(&self.0));
        hasher.update(&index.to_le_bytes()).update(label.as_bytes());
        Stream { source: hasher.finalize_xof(), buffer: [0; BUFFER], used: BUFFER }
    }

    /// The first `N` bytes of stream 0 with this label.
    pub fn bytes<const N: usize>(&self, label: &str) -> [u8; N] {
        let mut bytes = [0; N];
        self.stream(label, 0).source.fill(&mut bytes);
        bytes
    }

    /// A seed from fresh bytes of `rng` and from `parts`.
    pub(crate) fn fresh<R: CryptoRng + ?Sized>(
        context: &str,
        rng: &mut R,
        parts: &[&[u8]],
    ) -> Self {
        let mut fresh = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *fresh);
        Self::derive(context, &[&[&fresh[..]], parts].concat())
    }
}

/// BLAKE3 in key derivation mode over `parts`, each after its length as 8 little-endian bytes.
pub fn hash(context: &str, parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key(context));
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

/// Sixteen BLAKE3 blocks, the most that it computes side by side.
const BUFFER: usize = 1024;

/// A cryptographic generator: the extendable output of keyed BLAKE3. The bytes do not depend on
/// how they are asked for. It is fastest when asked for many at once.
#[derive(ZeroizeOnDrop)]
pub struct Stream {
    source: blake3::OutputReader,
    buffer: [u8; BUFFER],
    used: usize,
}

impl Stream {
    #[inline]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        if let Some(bytes) = self.buffer[self.used..].first_chunk() {
            self.used += N;
            return *bytes;
        }
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    fn fill(&mut self, out: &mut [u8]) {
        let (buffered, rest) = out.split_at_mut(out.len().min(BUFFER - self.used));
        buffered.copy_from_slice(&self.buffer[self.used..][..buffered.len()]);
        self.used += buffered.len();
        let (whole, tail) = rest.split_at_mut(rest.len() / BUFFER * BUFFER);
        self.source.fill(whole);
        if !tail.is_empty() {
            self.source.fill(&mut self.buffer);
            tail.copy_from_slice(&self.buffer[..tail.len()]);
            self.used = tail.len();
        }
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(self.take()))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(self.take()))
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.fill(out);
        Ok(())
    }
}

impl TryCryptoRng for Stream {}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seed").finish_non_exhaustive()
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_do_not_depend_on_how_they_are_drawn() {
        let mut whole = vec![0; 9000];
        seeded(1).source.fill(&mut whole);
        let (mut stream, mut pieces) = (seeded(1), Vec::new());
        for length in [0, 1, 1010, 3, 2500, 1024, 7, 2048] {
            let mut piece = vec![0; length];
            stream.fill_bytes(&mut piece);
            pieces.extend(piece);
            pieces.extend(stream.next_u64().to_le_bytes());
        }
        assert_eq!(pieces, whole[..pieces.len()]);
    }

    #[test]
    fn labels_indices_and_part_boundaries_separate_streams() {
        let seed = Seed::derive("test", &[b"ab", b"c"]);
        let first = seed.stream("a", 0).next_u64();
        assert_ne!(first, seed.stream("a", 1).next_u64());
        assert_ne!(first, seed.stream("b", 0).next_u64());
        assert_ne!(first, Seed::derive("test", &[b"a", b"bc"]).stream("a", 0).next_u64());
    }
}
