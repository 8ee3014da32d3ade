//! The signed datasets that `hs eval` and `hs explain` are given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hs_table::{Error, Fingerprint, Question, Server, SignedTable, Sources, kind};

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

pub fn read_sources(path: Option<&Path>) -> Result<Option<Sources>> {
    path.map(|path| Sources::open(path).with_context(|| shown(path))).transpose()
}

/// If `error` is that a table is of no key or source that was given, names its file. `first` is the first key.
pub fn blame(
    error: Error,
    first: Fingerprint,
    paths: &[PathBuf],
    signed: &[&SignedTable],
) -> anyhow::Error {
    let is_meant = |table: &&SignedTable| match &error {
        Error::WrongKey(_) => table.key_fingerprint() != first,
        Error::NoKey { dataset, key } | Error::NoSource { dataset, key } => {
            (&table.manifest().dataset, table.key_fingerprint()) == (dataset, *key)
        }
        _ => false,
    };
    match signed.iter().position(is_meant) {
        Some(index) => anyhow::Error::from(error).context(shown(&paths[index])),
        None => error.into(),
    }
}

pub fn print_notes(question: &Question, server: &Server) -> Result<()> {
    server.notes(question)?.iter().for_each(|note| message(format_args!("note: {note}")));
    Ok(())
}
