//! What every type of column does.

use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::note::Note;
use crate::table::Column;

/// A column while its cells come in.
pub trait Cells {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault>;

    /// Checks a cell of a row that is skipped, where a bad one still shows a misread table.
    fn check(&self, cell: &str) -> Result<(), Fault>;

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault>;

    fn push_null(&mut self);

    /// Settles what only the whole column shows. The caller fills in the NULLs.
    fn finish(self: Box<Self>, context: &mut Context) -> Result<Column, Error>;
}

/// The table around a column that is being finished.
pub struct Context<'a> {
    pub name: &'a str,
    pub lines: &'a [usize],
    pub nulls: &'a [usize],
    /// Whether the rest of the table lets `1.234` pass for a fraction.
    pub point_is_usual: bool,
    /// Whether this is the only column, and that it has no header is a guess.
    pub first_may_be_name: bool,
    pub notes: &'a mut Vec<Note>,
    pub rounded: &'a mut Option<u32>,
}

impl Context<'_> {
    /// The rows that are not NULL.
    pub fn present_rows(&self) -> impl Iterator<Item = usize> + Clone {
        let mut nulls = self.nulls.iter().peekable();
        (0..self.lines.len()).filter(move |row| nulls.next_if_eq(&row).is_none())
    }
}
