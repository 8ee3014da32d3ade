//! The scheme through its public API.

mod circuits;
