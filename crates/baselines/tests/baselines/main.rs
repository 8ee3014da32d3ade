//! The baselines through their public interface.

use hs_baselines::{Plain, PowerSums};

hs_harness::conformance!(plain, Plain::default());
hs_harness::conformance!(power_sums, PowerSums::default());
