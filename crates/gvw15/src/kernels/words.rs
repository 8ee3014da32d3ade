//! Buffers for the kernels.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use zeroize::Zeroize;

/// Extra words, so that a start on a cache line can always be found.
const SLACK: usize = 7;

/// The allocator hands buffers of this many words back to the system, and touching fresh pages
/// costs about as much as transforming them. So each thread keeps its last few for reuse.
const SPARE_FROM: usize = 1 << 13;
const SPARE_WORDS: usize = 1 << 22;

thread_local! {
    static SPARE: RefCell<Vec<Vec<i64>>> = const { RefCell::new(Vec::new()) };
}

/// Words that start on a cache line, so that no vector straddles two.
pub struct Words {
    buffer: Vec<i64>,
    start: usize,
    len: usize,
}

impl Words {
    /// A buffer of `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let mut words = Self::scratch(len);
        words.fill(0);
        words
    }

    /// A buffer that the caller must overwrite: it holds whatever its last user left.
    pub(crate) fn scratch(len: usize) -> Self {
        let needed = len + SLACK;
        let spare = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            let fits = |buffer: &Vec<i64>| (needed..needed + needed / 2).contains(&buffer.len());
            spare.iter().rposition(fits).map(|at| spare.remove(at))
        });
        let buffer = spare.ok().flatten().unwrap_or_else(|| vec![0; needed]);
        Self { start: buffer.as_ptr().align_offset(64).min(SLACK), buffer, len }
    }

    /// The pieces, one after another.
    pub fn concat(pieces: &[&[i64]]) -> Self {
        let mut words = Self::scratch(pieces.iter().map(|piece| piece.len()).sum());
        let mut rest = &mut words[..];
        for piece in pieces {
            let front;
            (front, rest) = rest.split_at_mut(piece.len());
            front.copy_from_slice(piece);
        }
        words
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        if !(SPARE_FROM..SPARE_WORDS).contains(&self.buffer.len()) {
            return;
        }
        // A thread that is ending has no list any more, and the buffer is freed as usual.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            spare.push(std::mem::take(&mut self.buffer));
            while spare.iter().map(Vec::len).sum::<usize>() > SPARE_WORDS {
                spare.remove(0);
            }
        });
    }
}

impl Deref for Words {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.buffer[self.start..][..self.len]
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.buffer[self.start..][..self.len]
    }
}

impl Clone for Words {
    fn clone(&self) -> Self {
        Self::concat(&[self])
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Words {}

impl std::fmt::Debug for Words {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Words").field("len", &self.len).finish_non_exhaustive()
    }
}

impl Zeroize for Words {
    fn zeroize(&mut self) {
        self.fill(0);
        zeroize::optimization_barrier(&**self);
    }
}
