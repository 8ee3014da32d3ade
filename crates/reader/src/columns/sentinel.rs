//! Values such as -9999, which instruments and surveys write where they have none.

use crate::number::Decimal;
use crate::table::Column;

/// The first row whose run of nines is over three times the size of every other value, or, from
/// -999 on, of another sign. `suspects` has each run's row, and the run as it is written.
pub fn find(column: &Column, suspects: &[(usize, Decimal)]) -> Option<(usize, Decimal)> {
    suspects.first()?;
    let mut rest = suspects.iter().peekable();
    let others = column.present_rows().filter(|row| rest.next_if(|it| it.0 == *row).is_none());
    let spans = others.map(|row| (column.values[row], column.values[row]));
    let (low, high) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let reach = low.unsigned_abs().max(high.unsigned_abs());
    let is_far = |(row, written): &&(usize, Decimal)| {
        let value = column.values[*row];
        value.unsigned_abs() / 3 > reach || (value < 0 && low >= 0 && written.nines() > 2)
    };
    suspects.iter().find(is_far).copied()
}
