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

    /// The cases of every preset that can run it.
    pub fn plan(&self) -> &[(Suite, usize)] {
        match self {
            Self::Programs(family) => &family.plan,
            Self::Tables(family) => &family.plan,
        }
    }
}
