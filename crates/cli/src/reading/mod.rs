//! Reading a table at the command line: the flags, and the advice that names them.

mod advice;
mod flags;
#[cfg(test)]
mod tests;

use std::io::Read;

use anyhow::{Result, anyhow, ensure};
use hs_reader::{Kind, Request, Table};

pub use self::advice::{Purpose, rounding, with_larger};
pub use self::flags::ReadFlags;
use crate::terminal;

/// Reads the file called `name`, and prints the reader's notes.
pub fn read(input: impl Read, name: &str, request: &Request, purpose: Purpose) -> Result<Table> {
    let table = read_quietly(input, request, purpose).map_err(|e| e.context(name.to_owned()))?;
    for note in &table.notes {
        terminal::message(format_args!("note: {name}: {note}"));
    }
    Ok(table)
}

fn read_quietly(input: impl Read, request: &Request, purpose: Purpose) -> Result<Table> {
    const UNUSED: &str = "--date-format says how to read a column of dates, and none is chosen";
    let needs_dates = !request.options.date_formats.is_empty() && purpose != Purpose::Weights;
    ensure!(!needs_dates || request.all || !request.dates.is_empty(), UNUSED);

    let advised = |error| anyhow!(advice::with_error(&error, request, purpose));
    let table = hs_reader::read_any(input, request).map_err(advised)?;
    let is_dates = |kind: &Kind| matches!(kind, Kind::Date | Kind::DateTime | Kind::FineDateTime);
    let has_dates = table.columns.iter().any(|column| is_dates(&column.kind));
    ensure!(!needs_dates || has_dates, "{UNUSED} or found; name it with --date");
    Ok(table)
}
