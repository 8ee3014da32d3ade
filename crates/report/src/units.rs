//! Numbers as the report prints them, with three significant digits.
//!
//! These call [`hs_text::units`]. The check of the public API cannot follow a re-export from
//! another crate, and would take one for a removal.

pub use hs_text::units::{count, threads};

/// A duration given in nanoseconds.
pub fn duration(ns: f64) -> String {
    hs_text::units::duration(ns)
}

/// A length in bytes, with decimal prefixes.
pub fn bytes(bytes: u64) -> String {
    hs_text::units::bytes(bytes)
}

/// A ratio or any other plain number. From 100 up, it is rounded to a whole number.
pub fn number(value: f64) -> String {
    hs_text::units::number(value)
}
