//! Rows that sum up other rows, which would be signed as data if nobody noticed.

use anyhow::{Error, Result, anyhow};

use super::Column;
use super::rows::Row;
use crate::terminal::quoted;

/// Labels that mark a total in whichever cell they stand.
const TOTALS: [&str; 19] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "grand total",
    "totale",
    "totales",
    "totaal",
    "totalt",
    "total général",
    "gesamt",
    "insgesamt",
    "summe",
    "gesamtsumme",
    "итого",
    "всего",
    "合计",
    "合計",
    "总计",
];
/// Labels that are also ordinary values, and count only at the start of a row.
const SUMMARIES: [&str; 12] = [
    "sum",
    "suma",
    "somme",
    "mean",
    "average",
    "avg",
    "median",
    "overall",
    "mittelwert",
    "durchschnitt",
    "moyenne",
    "promedio",
];

fn doubt(line: usize, column: &str, reason: &str) -> Error {
    anyhow!(
        "line {line}, column {column}: this looks like a totals row ({reason}); leave it out with \
         --skip-lines {line}, or give --keep-totals if it is data"
    )
}

/// The label's words, without the colon or the stars that often dress it.
fn bare(cell: &str) -> String {
    cell.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// Stops at a row that calls itself a total.
pub fn check_label(row: &Row, column: &str) -> Result<()> {
    let filled = row.cells().filter(|cell| !cell.is_empty()).enumerate();
    for (place, cell) in filled.filter(|(_, c)| c.len() < 40 && c.contains(char::is_alphabetic)) {
        let label = bare(cell);
        // "Total 2024" and "North total" count where the row has the gaps of a total.
        let has_word = || label.split(' ').any(|word| TOTALS.contains(&word));
        let leads =
            SUMMARIES.contains(&label.as_str()) || (row.filled() < row.width() && has_word());
        if TOTALS.contains(&label.as_str()) || (place == 0 && leads) {
            return Err(doubt(row.line, &quoted(column), &format!("it says {}", quoted(cell))));
        }
    }
    Ok(())
}

/// Stops at a last or first value that is the sum of the others. Among three values chance would
/// explain that, so the row must then also have gaps that its neighbour lacks.
pub fn check_sums(column: &Column, lines: &[usize], filled: &[usize]) -> Result<()> {
    let values = &column.values;
    let Some(last) = values.len().checked_sub(1).filter(|last| *last >= 2) else { return Ok(()) };
    let all: i128 = values.iter().copied().map(i128::from).sum();
    let enough = values.iter().filter(|value| **value != 0).count() > 3;
    for (row, neighbour) in [(last, last - 1), (0, 1)] {
        let is_sum = values[row] != 0 && 2 * i128::from(values[row]) == all;
        if is_sum && (enough || filled[row] < filled[neighbour]) {
            let reason = "its value is the sum of all the others";
            return Err(doubt(lines[row], &quoted(&column.name), reason));
        }
    }
    Ok(())
}
