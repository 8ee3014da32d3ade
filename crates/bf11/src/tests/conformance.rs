//! The common suite, on the rings whose keys are quick to find.

use crate::Bf11;

hs_harness::conformance!(n16, Bf11::new(16).unwrap());
hs_harness::conformance!(n32, Bf11::new(32).unwrap());
hs_harness::conformance!(n64, Bf11::new(64).unwrap());
