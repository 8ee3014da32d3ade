//! The floors of GVW15.

use hs_harness::measure::{Case, Floor, Operation};

pub(super) fn state(_case: &Case, _operation: Operation, _floor: &mut Floor<'_>) {}
