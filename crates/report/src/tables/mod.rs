//! The report's tables, each computed from a [`View`](crate::view::View).

pub(crate) mod presets;
pub(crate) mod sizes;
pub(crate) mod times;
