//! The BLS12-381 kernels.

use super::Kernels;

pub(super) fn run(_kernels: &mut Kernels) {}
