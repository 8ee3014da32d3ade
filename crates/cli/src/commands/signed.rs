//! The signed datasets that `hs eval` and `hs explain` are given.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hs_table::{Error, Fingerprint, Question, SignedTable, kind};

use crate::input::{Input, is_standard, shown};
use crate::terminal::message;

/// Reads their headers alone, so that a slip in the last is found before the first is decoded.
pub fn open(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let piped = paths.iter().filter(|path| is_standard(path)).count();
    ensure!(piped <= 1, "standard input holds one file, and - is given {piped} times");
    paths.iter().map(|path| Input::open_kind(path, kind::SIGNED_TABLE)).collect()
}

pub fn read(inputs: Vec<Input>) -> Result<Vec<SignedTable>> {
    inputs.into_iter().map(Input::read).collect()
}

/// If `error` is that a table is not of the pair `key`, names its file.
pub fn blame(
    error: Error,
    key: Fingerprint,
    paths: &[PathBuf],
    signed: &[&SignedTable],
) -> anyhow::Error {
    let stranger = signed.iter().position(|table| table.key_fingerprint() != key);
    match (&error, stranger) {
        (Error::WrongKey(_), Some(index)) => {
            anyhow::Error::from(error).context(shown(&paths[index]))
        }
        _ => error.into(),
    }
}

pub fn print_notes(question: &Question, signed: &[&SignedTable]) -> Result<()> {
    question.notes(signed)?.iter().for_each(|note| message(format_args!("note: {note}")));
    Ok(())
}
