//! Tests that span the schemes.

mod examples;
mod forgeries;
mod formats;
mod keys;
mod presets;
mod saved;
mod table_formats;
