//! The scheme through its public API.

mod circuits;

hs_harness::conformance!(toy, hs_gvw15::Gvw15::toy());
hs_harness::conformance!(ring_128, hs_gvw15::Gvw15::ring_128());
hs_harness::conformance!(ring_128_matrix, hs_gvw15::Gvw15::ring_128_matrix());
hs_harness::conformance!(ring_128_amortised, hs_gvw15::Gvw15::ring_128_amortised());
