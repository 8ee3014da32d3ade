//! `homsig._native`, which converts between Python's values and those of `hs-table`.
//!
//! The interface that users see, with its defaults and its documentation, is in `homsig/`.
//! `homsig/_native.pyi` has the types of what is here.

mod advice;
mod answer;
mod facts;
mod failure;
mod file;
mod keygen;
mod machine;
mod parts;
mod prove;
mod question;
mod reading;
mod schema;
mod sign;
mod sources;
mod verify;
mod work;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the command `hs`, and returns its exit code. `python` with `start` runs it again.
#[pyfunction]
fn hs(py: Python<'_>, python: OsString, start: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    hs_cli::started_by(python, start);
    let code = py.detach(|| hs_cli::run(arguments));
    // An `ExitCode` shows its number only by comparison.
    [0, 1].into_iter().find(|&number| code == ExitCode::from(number)).unwrap_or(2)
}

/// The text on one line, with what a terminal or a browser would obey spelled out.
#[pyfunction]
fn safe(text: &str) -> String {
    hs_text::safe(text)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("PanicException", module.py().get_type::<pyo3::panic::PanicException>())?;
    module.add_class::<file::File>()?;
    module.add_class::<machine::Machine>()?;
    module.add_function(wrap_pyfunction!(sources::load_sources, module)?)?;
    module.add_function(wrap_pyfunction!(schema::widen_schemas, module)?)?;
    module.add_function(wrap_pyfunction!(sign::keep_receipts, module)?)?;
    module.add_function(wrap_pyfunction!(file::load, module)?)?;
    module.add_function(wrap_pyfunction!(file::from_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(keygen::keygen, module)?)?;
    module.add_function(wrap_pyfunction!(keygen::save_keys, module)?)?;
    module.add_function(wrap_pyfunction!(schema::schema_of, module)?)?;
    module.add_function(wrap_pyfunction!(schema::parse_schema, module)?)?;
    module.add_function(wrap_pyfunction!(schema::load_schema, module)?)?;
    module.add_function(wrap_pyfunction!(schema::save_schema, module)?)?;
    module.add_function(wrap_pyfunction!(parts::follow, module)?)?;
    module.add_function(wrap_pyfunction!(parts::places, module)?)?;
    module.add_function(wrap_pyfunction!(sign::sign, module)?)?;
    module.add_function(wrap_pyfunction!(prove::prove, module)?)?;
    module.add_function(wrap_pyfunction!(verify::verify, module)?)?;
    module.add_function(wrap_pyfunction!(hs, module)?)?;
    module.add_function(wrap_pyfunction!(safe, module)?)
}
