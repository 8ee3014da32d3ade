//! The lattice kernels that GVW15 and BF11 share.

use super::Kernels;

pub(super) fn run(_kernels: &mut Kernels) {}
