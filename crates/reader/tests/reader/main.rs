//! The library as a program uses it. The command's tests cover each option beside its advice.

mod all;
mod dates;
mod dialects;
mod sound;
mod stream;
mod types;

use hs_reader::{Error, Fault, Request, Table};

#[track_caller]
fn read(text: &str, request: &Request) -> Table {
    hs_reader::read(text.as_bytes(), request).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn error(text: &str, request: &Request) -> Error {
    hs_reader::read(text.as_bytes(), request).expect_err("the table was read")
}

/// The line and the fault of the cell that stops the reader.
#[track_caller]
fn fault(text: &str, request: &Request) -> (usize, Fault) {
    match error(text, request) {
        Error::Cell { line, fault, .. } => (line, fault),
        other => panic!("{other}"),
    }
}
