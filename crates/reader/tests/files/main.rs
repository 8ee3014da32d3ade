//! Parquet, Arrow, workbooks and compressed files. The command's tests have files from real writers.
#![cfg(feature = "files")]

mod damage;
mod sheets;
mod sizes;
mod typed;
mod write;

use hs_reader::{Error, Fault, Request, Table};

#[track_caller]
fn read(file: &[u8], request: &Request) -> Table {
    hs_reader::read_any(file, request).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn error(file: &[u8], request: &Request) -> Error {
    hs_reader::read_any(file, request).expect_err("the table was read")
}

/// The line, the text and the fault of the cell that stops the reader.
#[track_caller]
fn fault(file: &[u8], request: &Request) -> (usize, String, Fault) {
    match error(file, request) {
        Error::Cell { line, text, fault, .. } => (line, text, fault),
        other => panic!("{other}"),
    }
}

/// Every column, as the file and as this CSV text give it.
#[track_caller]
fn same_as_csv(file: &[u8], csv: &str, request: &Request) {
    assert_eq!(read(file, request).columns, read(csv.as_bytes(), request).columns);
}

fn all_with(change: impl FnOnce(&mut hs_reader::Options)) -> Request {
    let mut request = Request::all();
    change(&mut request.options);
    request
}
