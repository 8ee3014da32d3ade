//! Boolean gates on signed bits, for keys with the value range `0..=1`.
//!
//! Each is written so that interval arithmetic keeps its output in `[0, 1]`. The usual
//! `a + b − 2ab` for XOR would not, and would use up the noise budget much sooner.
//!
//! ```
//! use hs_core::program::Builder;
//! use hs_gvw15::boolean::{and, or, xor};
//!
//! // A full adder.
//! let mut b = Builder::new();
//! let [x, y, z] = [0, 1, 2].map(|slot| b.input(slot));
//! let odd = xor(&mut b, x, y);
//! let (both, carried) = (and(&mut b, x, y), and(&mut b, odd, z));
//! let outputs = [xor(&mut b, odd, z), or(&mut b, both, carried)];
//! assert_eq!(b.build(outputs)?.evaluate(&[1, 0, 1])?, [0.into(), 1.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```

use hs_core::program::{Builder, Wire};

/// `1 − a`.
pub fn not(builder: &mut Builder, a: Wire) -> Wire {
    builder.linear([(-1, a)], 1)
}

/// `a·b`.
pub fn and(builder: &mut Builder, a: Wire, b: Wire) -> Wire {
    builder.mul(a, b)
}

/// `1 − (1 − a)·(1 − b)`.
pub fn or(builder: &mut Builder, a: Wire, b: Wire) -> Wire {
    let (a, b) = (not(builder, a), not(builder, b));
    let neither = and(builder, a, b);
    not(builder, neither)
}

/// `(a − b)²`.
pub fn xor(builder: &mut Builder, a: Wire, b: Wire) -> Wire {
    let difference = builder.sub(a, b);
    builder.mul(difference, difference)
}
