//! The scheme through its public API.

mod circuits;

use hs_gvw15::{Gvw15, Preset};

hs_harness::conformance!(toy, Gvw15::new(Preset::Toy));
hs_harness::conformance!(ring_128, Gvw15::default());
hs_harness::conformance!(ring_128_matrix, Gvw15::new(Preset::Ring128Matrix));
hs_harness::conformance!(ring_128_amortised, Gvw15::new(Preset::Ring128Amortised));
