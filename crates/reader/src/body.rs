//! The pass over the rows, which sorts each into data, skipped, left out or a reason to stop.

use hs_text::names::find_all;

use crate::amount::is_amount;
use crate::columns::{self, Cells};
use crate::error::{Error, Fault};
use crate::layout::Layout;
use crate::limits::Limit;
use crate::missing::Markers;
use crate::options::EmptyRows;
use crate::request::{Missing, Request};
use crate::row::{Role, Row};
use crate::table::{Column, Kind, Table};
use crate::text::has_bad_byte;
use crate::totals::{self, Edges};

struct Chosen<'a> {
    index: usize,
    name: String,
    cells: Box<dyn Cells + 'a>,
    nulls: Vec<usize>,
    /// Of the row in hand.
    is_missing: bool,
}

/// The chosen cells of the rows read so far.
pub struct Body<'a> {
    layout: &'a Layout,
    request: &'a Request,
    markers: &'a Markers<'a>,
    chosen: Vec<Chosen<'a>>,
    /// Everything but the columns.
    table: Table,
    edges: Edges,
    /// The first empty row that may be one of NULLs.
    empty_line: Option<usize>,
}

impl<'a> Body<'a> {
    pub fn new(
        layout: &'a Layout,
        request: &'a Request,
        markers: &'a Markers<'a>,
        point_is_usual: bool,
    ) -> Result<Self, Error> {
        let names = layout.names();
        let mut indices =
            find_all(request.selectors(), &names.iter().map(String::as_str).collect::<Vec<_>>())?;
        if indices.is_empty() {
            let first = usize::from(request.options.row_names && names.len() == 2);
            if names.len() > first + 1 {
                return Err(Error::NoneChosen { names });
            }
            indices.push(first);
        }
        if let Some(name) = indices.iter().map(|at| &names[*at]).find(|name| has_bad_byte(name)) {
            let line = layout.header.as_ref().map_or(1, |header| header.line);
            return Err(Fault::Undecodable.at(line, name, name));
        }
        let choose = |(place, index): (usize, usize)| Chosen {
            index,
            name: names[index].clone(),
            cells: columns::for_place(place, request, point_is_usual),
            nulls: Vec::new(),
            is_missing: false,
        };
        Ok(Body {
            layout,
            request,
            markers,
            chosen: indices.into_iter().enumerate().map(choose).collect(),
            table: Table::new(Vec::new()),
            edges: Edges::default(),
            empty_line: None,
        })
    }

    pub fn push(&mut self, row: &Row) -> Result<(), Error> {
        let (line, options) = (row.line, &self.request.options);
        if let Some(last_line) = row.swallows_up_to.filter(|_| options.quote.is_none()) {
            return Err(Error::QuoteSpansRows { line, last_line });
        }
        let is_below_header = line >= self.layout.first_data_line;
        let may_be_data = is_below_header && row.width() == self.layout.width;
        match row.role {
            Role::Content if is_below_header => self.push_data(row)?,
            Role::LeftOut if is_below_header || self.is_shaped_like_data(row) => {
                self.table.left_out += 1;
            }
            Role::Empty if may_be_data && !options.leaves_out(line) => match options.empty_rows {
                Some(EmptyRows::Keep) => self.push_data(row)?,
                None if self.request.missing == Missing::Keep => {
                    self.empty_line.get_or_insert(line);
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    /// For a row above the data, which is more often a title. Leaving out the header together with
    /// the first rows must not hide those rows from the count.
    fn is_shaped_like_data(&self, row: &Row) -> bool {
        let is_value = |column: &Chosen| is_amount(row.cell(column.index));
        let fits = row.width() >= self.layout.width;
        match self.layout.header {
            Some(_) => fits && self.chosen.iter().any(is_value),
            None => fits || self.chosen.iter().any(is_value),
        }
    }

    /// The checks on a row as a whole.
    fn check_row(&self, row: &Row) -> Result<(), Error> {
        let Request { options, limits, categories, public_categories, .. } = self.request;
        let (line, kept) = (row.line, self.table.rows());
        if let Some(line) = self.empty_line {
            return Err(Error::EmptyRow { line });
        }
        self.layout.check_width(row, options.short_rows)?;
        if kept + self.table.skipped >= limits.rows {
            return Err(Limit::Rows.passed(limits.rows, Some(line)));
        }
        if (kept + 1) * self.chosen.len() > limits.values {
            return Err(Limit::Values.passed(limits.values, Some(line)));
        }
        if !options.keep_totals {
            totals::check_label(row, &self.chosen[0].name)?;
        }
        // A number would show these two faults by being none, but any text passes for a label.
        if !(categories.is_empty() && public_categories.is_empty()) {
            if row.is_loosely_quoted && row.may_have_escapes {
                return Err(Error::EscapedQuote { line });
            }
            let repeats = |header: &Row| header.width() > 1 && header.text == row.text;
            if self.layout.header.as_ref().is_some_and(repeats) {
                return Err(Error::RepeatedHeader { line });
            }
        }
        Ok(())
    }

    fn push_data(&mut self, row: &Row) -> Result<(), Error> {
        self.check_row(row)?;
        let is_first = self.table.rows() + self.table.skipped == 0;
        let may_be_units = is_first && !row.has_number();
        let error = |column: &Chosen, fault| {
            let cell = row.cell(column.index);
            let fault = match fault {
                _ if has_bad_byte(cell) => Fault::Undecodable,
                Fault::NotANumber { .. } => {
                    let column = self.layout.looks(column.index, self.markers);
                    Fault::NotANumber { may_be_units, column }
                }
                other => other,
            };
            fault.at(row.line, &column.name, cell)
        };
        for column in &mut self.chosen {
            let is_missing = column.cells.is_missing(row.cell(column.index), self.markers);
            column.is_missing = is_missing.map_err(|fault| error(column, fault))?;
        }
        let is_skipped = self.request.missing == Missing::Skip
            && self.chosen.iter().any(|column| column.is_missing);
        for column in &mut self.chosen {
            let cell = row.cell(column.index);
            let outcome = match (column.is_missing, self.request.missing) {
                (false, _) if is_skipped => column.cells.check(cell, row.line),
                (false, _) => column.cells.push(cell, row.line),
                (true, Missing::Stop) => Err(Fault::Missing { may_be_units }),
                (true, Missing::Skip) => Ok(()),
                (true, Missing::Keep) => {
                    column.nulls.push(self.table.rows());
                    column.cells.push_null();
                    Ok(())
                }
            };
            outcome.map_err(|fault| error(column, fault))?;
        }
        if is_skipped {
            self.table.skipped += 1;
        } else {
            self.table.lines.push(row.line);
            self.edges.push(row);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Table, Error> {
        let Body { request, layout, mut table, .. } = self;
        // Blank lines at the end of a one-column file are no cause for doubt.
        if let Some(line) = self.empty_line.filter(|_| layout.width > 1) {
            return Err(Error::EmptyRow { line });
        }
        match (table.rows(), table.skipped) {
            (0, 0) => return Err(Error::NoRows),
            (0, skipped) => return Err(Error::AllSkipped { skipped }),
            _ => {}
        }
        for Chosen { name, cells, nulls, .. } in self.chosen {
            let allows_nulls = request.missing == Missing::Keep;
            let mut column = Column { nulls, allows_nulls, ..Column::new(name, 0, Vec::new()) };
            cells.finish(&mut column, &mut table)?;
            if column.kind == Kind::Number && !request.options.keep_totals {
                totals::check_sums(&column, &table.lines, &self.edges)?;
            }
            table.columns.push(column);
        }
        Ok(table)
    }
}
