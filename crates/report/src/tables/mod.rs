//! The report's tables, each computed from a [`View`](crate::view::View).

pub(crate) mod costs;
pub(crate) mod presets;
pub(crate) mod published;
