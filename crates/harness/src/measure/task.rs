//! A workload of either kind.

use super::family::Family;
use super::settings::Suite;
use super::table_family::TableFamily;

#[derive(Debug)]
pub(super) enum Task {
    Programs(Family),
    Tables(TableFamily),
}

impl Task {
    pub fn name(&self) -> &str {
        match self {
            Self::Programs(family) => &family.name,
            Self::Tables(family) => &family.name,
        }
    }

    /// Whether it runs on one thread only, unless `HS_BENCH_THREADS` says otherwise.
    pub fn is_serial(&self) -> bool {
        matches!(self, Self::Tables(family) if family.is_serial)
    }

    /// The cases of every preset that can run it.
    pub fn plan(&self) -> &[(Suite, usize)] {
        match self {
            Self::Programs(family) => &family.plan,
            Self::Tables(family) => &family.plan,
        }
    }
}
