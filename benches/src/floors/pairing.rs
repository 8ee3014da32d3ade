//! The floors of CFT22, BCFL23 and the two baselines.

use hs_harness::measure::{Case, Floor, Operation};

pub(super) fn state(_case: &Case, _operation: Operation, _floor: &mut Floor<'_>) {}
