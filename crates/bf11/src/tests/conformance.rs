//! The common suite, on the rings whose keys are quick to find.

use crate::{Bf11, Preset};

hs_harness::conformance!(n16, Bf11::new(Preset::N16));
hs_harness::conformance!(n32, Bf11::new(Preset::N32));
hs_harness::conformance!(n64, Bf11::new(Preset::N64));
