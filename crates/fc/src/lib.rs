//! A homomorphic signature from an additive functional commitment and [`hs_lhs`].
//!
//! A commitment to `x` is `L` points `Σ xᵢ·B_{l,i}`, and can be opened to a program's outputs.
//!
//! - **KeyGen**: the commitment's key, and an LHS key for messages of `L` points.
//! - **Sign** `x` at slot `i`: sign the commitment `x·B_{·,i}` with the LHS. It follows from `x`
//!   and `i`, so only the tag is stored.
//! - **Eval**: over the slots that the program reads, add the commitments and the tags, and open
//!   the sum, in which every other slot is zero.
//! - **Verify**: the LHS with weight 1 on exactly those slots, and the opening. The slots and the
//!   shape of the proof come from the program, never from the proof.
//!
//! [`FcScheme`] is that construction for any [`Commitment`]. The rest of this crate is what the
//! commitments share: the layers of a [`circuit`], and the correlation of a program's coefficients
//! with products of the values, which gives an opening its scalars:
//!
//! ```
//! use hs_curve::signed;
//! use hs_fc::Coefficients;
//!
//! let mut f = Coefficients::new(2, 1);
//! f.add(1, signed(10));
//! let mut out = Coefficients::new(3, 2);
//! out.add_correlation(&f.finish(), &[signed(3), signed(4)], 1);
//! assert_eq!(out.finish().iter().collect::<Vec<_>>(), [(0, signed(30)), (1, signed(40))]);
//! ```
#![forbid(unsafe_code)]

pub mod circuit;
mod coefficients;
mod commitment;
mod convolution;
mod keys;
mod ntt;
mod scheme;
mod tables;

pub use coefficients::Coefficients;
pub use commitment::{Commitment, Opening, Setup, check_key_size};
pub use scheme::FcScheme;
pub use tables::{commit, geometric_runs, in_subgroup, tabulate};
