//! Rows that sum up other rows, which would be signed as data if nobody noticed.

use hs_text::quoted;

use crate::error::Error;
use crate::row::Row;
use crate::table::Column;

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

/// Whether the label is one of the lower-case words, in any case.
fn is_among(words: &[&str], label: &str) -> bool {
    if label.is_ascii() {
        words.iter().any(|word| word.eq_ignore_ascii_case(label))
    } else {
        words.contains(&label.to_lowercase().as_str())
    }
}

/// Stops at a row that calls itself a total.
pub fn check_label(row: &Row, column: &str) -> Result<(), Error> {
    for (place, cell) in row.cells().filter(|cell| !cell.is_empty()).enumerate() {
        let is_first = place == 0;
        let is_figure = cell.as_bytes()[0].is_ascii_digit();
        if !(3..40).contains(&cell.len()) || (is_figure && !is_first) {
            continue;
        }
        // Without the colon or the stars that often dress it.
        let label = cell.trim_matches(|c: char| !c.is_alphanumeric());
        // "Total 2024" and "North total" count where the row has the gaps of a total.
        let leads = || {
            let has_word = label.split(' ').any(|word| is_among(&TOTALS, word));
            is_among(&SUMMARIES, label) || (has_word && row.filled() < row.width())
        };
        if is_among(&TOTALS, label) || (is_first && leads()) {
            let reason = format!("it says {}", quoted(cell));
            return Err(Error::Totals { line: row.line, column: column.to_owned(), reason });
        }
    }
    Ok(())
}

/// How many cells the first two and the last two rows fill.
#[derive(Default)]
pub struct Edges {
    rows: usize,
    first: [usize; 2],
    last: [usize; 2],
}

impl Edges {
    pub fn push(&mut self, row: &Row) {
        let filled = row.filled();
        if let Some(slot) = self.first.get_mut(self.rows) {
            *slot = filled;
        }
        self.last = [filled, self.last[0]];
        self.rows += 1;
    }
}

/// Stops at a last or first value that is the sum of the others. Among three values chance would
/// explain that, so the row must then also have gaps that its neighbour lacks.
pub fn check_sums(column: &Column, lines: &[usize], edges: &Edges) -> Result<(), Error> {
    let values = &column.values;
    let Some(last) = values.len().checked_sub(1).filter(|last| *last >= 2) else { return Ok(()) };
    let all: i128 = values.iter().copied().map(i128::from).sum();
    let enough = values.iter().filter(|value| **value != 0).count() > 3;
    for (row, [filled, beside]) in [(last, edges.last), (0, edges.first)] {
        let is_sum = values[row] != 0 && 2 * i128::from(values[row]) == all;
        if is_sum && (enough || filled < beside) {
            let reason = "its value is the sum of all the others".to_owned();
            return Err(Error::Totals { line: lines[row], column: column.name.clone(), reason });
        }
    }
    Ok(())
}
