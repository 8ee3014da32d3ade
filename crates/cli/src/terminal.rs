//! Everything that the command prints. Text from files passes through here and stays text.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use anyhow::{Context, Result};
use comfy_table::{Table, presets};
use hs_text::{is_unsafe, safe};

/// Writes one line to standard error. If that is closed there is nobody left to tell.
pub fn message(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", safe(&text.to_string()));
}

/// Writes bytes that the command itself made to standard output.
pub fn print_raw(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).context("cannot write to standard output")
}

/// Writes lines of a result to standard output.
pub fn print_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<()> {
    print_raw(lines.into_iter().map(|line| safe(line) + "\n").collect::<String>().as_bytes())
}

/// Writes rows in aligned columns.
pub fn print_table(rows: &[Vec<String>]) -> Result<()> {
    print_raw(aligned(rows).as_bytes())
}

fn aligned(rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| safe(cell))));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Labelled values.
pub type Fields = Vec<(&'static str, String)>;

/// Several values under one label.
pub fn listed(label: &'static str, values: impl IntoIterator<Item = String>) -> Fields {
    [label].into_iter().chain(std::iter::repeat("")).zip(values).collect()
}

fn field_rows(fields: Fields) -> Vec<Vec<String>> {
    fields.into_iter().map(|(label, value)| vec![label.to_owned(), value]).collect()
}

/// Writes labelled values, one to a line.
pub fn print_fields(fields: Fields) -> Result<()> {
    print_table(&field_rows(fields))
}

/// Writes them to standard error, when a file is taking standard output.
pub fn print_fields_aside(fields: Fields) {
    aligned(&field_rows(fields)).lines().for_each(message);
}

/// Writes JSON on one line, escaping also the controls that JSON would let through.
pub fn print_json(value: &serde_json::Value) -> Result<()> {
    let mut text = String::new();
    for c in value.to_string().chars() {
        if is_unsafe(c) {
            write!(text, "\\u{:04x}", u32::from(c))?;
        } else {
            text.push(c);
        }
    }
    print_raw((text + "\n").as_bytes())
}
