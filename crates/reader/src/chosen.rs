//! One column of a known type, from its first cell to the finished [`Column`].

use crate::columns::{Cells, Notation, Type};
use crate::error::{Error, Fault};
use crate::layout::Layout;
use crate::missing::Markers;
use crate::number::Mark;
use crate::request::{Missing, Request};
use crate::rounding::Rounding;
use crate::table::{Column, Kind, Table};
use crate::text::has_bad_byte;
use crate::totals::{self, Edges};

/// What is known of a table before its data is read.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub layout: &'a Layout,
    pub request: &'a Request,
    pub markers: &'a Markers<'a>,
    pub rounding: &'a Rounding,
    /// Whether the rest of the table lets `1.234` pass for a fraction.
    pub point_is_usual: bool,
    /// For each column of a sheet, whether every point in its numbers is known to start a fraction.
    pub sure_points: &'a [bool],
}

pub struct Chosen<'a> {
    context: Context<'a>,
    /// Its place in the file, from 0.
    pub index: usize,
    cells: Box<dyn Cells + 'a>,
    missing: Missing,
    nulls: Vec<usize>,
    rows: usize,
}

impl<'a> Chosen<'a> {
    pub fn new(context: Context<'a>, index: usize, holds: Type, missing: Missing) -> Chosen<'a> {
        let options = &context.request.options;
        let is_sure = context.sure_points.get(index) == Some(&true);
        let notation = Notation {
            mark: options.decimal.or(is_sure.then_some(Mark::Point)),
            point_is_usual: context.point_is_usual,
            round: context.rounding.places(index),
        };
        let cells = holds.cells(options, notation);
        Chosen { context, index, cells, missing, nulls: Vec::new(), rows: 0 }
    }

    /// Whether this cell has its row left out.
    pub fn skips_row(&self, cell: &str, line: usize) -> Result<bool, Error> {
        Ok(self.missing == Missing::Skip && self.is_missing(cell, line)?)
    }

    fn is_missing(&self, cell: &str, line: usize) -> Result<bool, Error> {
        let is_missing = self.cells.is_missing(cell, self.context.markers);
        is_missing.map_err(|fault| self.error(fault, cell, line))
    }

    /// Takes a cell, of a row that is kept or that [`Missing::Skip`] leaves out.
    pub fn push(&mut self, cell: &str, line: usize, is_skipped: bool) -> Result<(), Error> {
        let outcome = match (self.is_missing(cell, line)?, self.missing) {
            (false, _) if is_skipped => self.cells.check(cell, line),
            (false, _) => self.cells.push(cell, line),
            (true, Missing::Stop) => {
                Err(Fault::Missing { may_be_units: self.context.layout.may_be_units(line) })
            }
            (true, Missing::Skip) => Ok(()),
            (true, Missing::Keep) if is_skipped => Ok(()),
            (true, Missing::Keep) => {
                self.nulls.push(self.rows);
                self.cells.push_null();
                Ok(())
            }
        };
        self.rows += usize::from(!is_skipped);
        outcome.map_err(|fault| self.error(fault, cell, line))
    }

    fn error(&self, fault: Fault, cell: &str, line: usize) -> Error {
        let Context { layout, markers, .. } = self.context;
        let fault = match fault {
            _ if has_bad_byte(cell) => Fault::Undecodable,
            Fault::NotANumber { .. } => Fault::NotANumber {
                may_be_units: layout.may_be_units(line),
                column: layout.looks(self.index, markers),
            },
            other => other,
        };
        fault.at(line, &layout.name(self.index), cell)
    }

    /// Adds the column to `table`, which has all its lines.
    pub fn finish(self, table: &mut Table, edges: &Edges) -> Result<(), Error> {
        let Context { layout, request, .. } = self.context;
        let mut column = Column::new(layout.name(self.index), 0, Vec::new());
        column.nulls = self.nulls;
        column.allows_nulls = self.missing == Missing::Keep;
        self.cells.finish(&mut column, table)?;
        if column.kind == Kind::Number && !request.options.keep_totals {
            totals::check_sums(&column, &table.lines, edges)?;
        }
        table.columns.push(column);
        Ok(())
    }
}
