//! The project's two benchmarks: `compare` measures the schemes, and `kernels` sets each tuned
//! kernel beside the library call that it replaces.
//!
//! ```
//! assert!(hs_benches::root().join("benches/Cargo.toml").exists());
//! ```

use std::path::Path;

mod floors;
pub mod kernels;
pub mod suites;

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in the workspace")
}
