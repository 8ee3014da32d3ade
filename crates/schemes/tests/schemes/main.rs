//! Tests that span the schemes.

mod forgeries;
mod formats;
mod keys;
