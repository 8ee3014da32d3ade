//! Reading every column, where the last cell may be the one that decides a type.
//!
//! The cells wait as text. At the end each column in turn gets its type, is read just as if that
//! had been asked for, and gives up its text. So the text and the values are never both held whole.

mod infer;
mod waiting;

use hs_text::names::find_all;

pub use self::infer::is_typed;
use self::waiting::Waiting;
use crate::chosen::{Chosen, Context};
use crate::columns::Type;
use crate::error::Error;
use crate::limits::Limit;
use crate::request::Missing;
use crate::row::Row;
use crate::table::Table;
use crate::totals::Edges;

/// The cells of all columns, in the rows read so far.
pub struct All<'a> {
    context: Context<'a>,
    /// The index and the type of each column that the request names.
    declared: Vec<(usize, Type)>,
    /// What a missing cell does in each column that the first rows show.
    missing: Vec<Missing>,
    /// Each column that is read, after its place in the file.
    columns: Vec<(usize, Waiting)>,
    lines: Vec<usize>,
}

impl<'a> All<'a> {
    /// For the columns at the `read` places among these `names`.
    pub fn new(context: Context<'a>, names: &[&str], read: &[usize]) -> Result<All<'a>, Error> {
        let indices = find_all(context.request.selectors(), names)?;
        let declared = indices.into_iter().zip(context.request.types()).collect();
        let missing = context.request.missing_in(names)?;
        let mut all = All { context, declared, missing, columns: Vec::new(), lines: Vec::new() };
        read.iter().try_for_each(|&index| all.add(index, None))?;
        Ok(all)
    }

    /// How many columns are read once `row` is. A last column without a name may have its first
    /// cell far below the rows that were sampled.
    pub fn width_with(&self, row: &Row) -> usize {
        match self.context.request.only {
            Some(_) => self.columns.len(),
            None => self.columns.len().max(row.used_width()),
        }
    }

    fn add(&mut self, index: usize, line: Option<usize>) -> Result<(), Error> {
        let most = self.context.request.limits.columns;
        if self.columns.len() >= most {
            return Err(Limit::Columns.passed(most, line));
        }
        self.columns.push((index, Waiting::blank(self.lines.len())));
        Ok(())
    }

    pub fn push(&mut self, row: &Row) -> Result<(), Error> {
        for index in self.columns.len()..self.width_with(row) {
            self.add(index, Some(row.line))?;
        }
        for (index, column) in &mut self.columns {
            column.push(row.cell(*index));
        }
        self.lines.push(row.line);
        Ok(())
    }

    pub fn finish(self, edges: Edges) -> Result<Table, Error> {
        if self.lines.is_empty() {
            return Err(Error::NoRows);
        }
        let typed = self.columns.iter().map(|(at, cells)| Ok((*at, self.type_of(*at, cells)?)));
        let typed = typed.collect::<Result<Vec<_>, Error>>()?;
        self.context.rounding.check(&typed)?;
        let chosen = typed
            .into_iter()
            .map(|(at, holds)| Chosen::new(self.context, at, holds, self.missing_in(at)));
        let chosen: Vec<_> = chosen.collect();
        let skipped = self.skipped_rows(&chosen)?;

        let mut table = Table::new(Vec::new());
        let rows = self.lines.iter().zip(&skipped);
        table.lines = rows.clone().filter(|(_, skipped)| !**skipped).map(|(at, _)| *at).collect();
        table.skipped = self.lines.len() - table.rows();
        if table.rows() == 0 {
            return Err(Error::AllSkipped { skipped: table.skipped });
        }
        // Once rows are skipped, none of the others has a gap.
        let edges = if table.skipped > 0 { Edges::default() } else { edges };
        for (mut column, (_, waiting)) in chosen.into_iter().zip(self.columns) {
            for (cell, (&line, &is_skipped)) in waiting.cells().zip(rows.clone()) {
                column.push(cell, line, is_skipped)?;
            }
            drop(waiting);
            column.finish(&mut table, &edges)?;
        }
        Ok(table)
    }

    fn missing_in(&self, index: usize) -> Missing {
        self.missing.get(index).copied().unwrap_or(self.context.request.missing)
    }

    fn type_of(&self, index: usize, cells: &Waiting) -> Result<Type, Error> {
        let Context { layout, request, markers, .. } = self.context;
        match self.declared.iter().find(|(declared, _)| *declared == index) {
            Some(&(_, holds)) => Ok(holds),
            None => infer::type_of(cells, &request.options, markers).map_err(|(stray, fault)| {
                fault.at(self.lines[stray.row], &layout.name(index), stray.text)
            }),
        }
    }

    /// Whether each row is left out. That waits for the types, as `NA` may be data among labels.
    fn skipped_rows(&self, chosen: &[Chosen]) -> Result<Vec<bool>, Error> {
        let mut skipped = vec![false; self.lines.len()];
        if self.context.request.missing == Missing::Skip {
            for (column, (_, waiting)) in chosen.iter().zip(&self.columns) {
                for (row, cell) in waiting.cells().enumerate() {
                    skipped[row] |= column.skips_row(cell, self.lines[row])?;
                }
            }
        }
        Ok(skipped)
    }
}
