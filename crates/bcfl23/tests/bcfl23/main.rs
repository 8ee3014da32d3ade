//! BCFL23 through its public interface.

use hs_bcfl23::{Bcfl23, Preset};

hs_harness::conformance!(default, Bcfl23::default());
hs_harness::conformance!(square, Bcfl23::new(Preset::Square));
hs_harness::conformance!(powers, Bcfl23::new(Preset::Powers));
