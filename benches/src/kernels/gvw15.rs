//! GVW15's arithmetic and its preimage sampler.

use super::Kernels;

pub(super) fn run(_kernels: &mut Kernels) {}
