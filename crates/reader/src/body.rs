//! The pass over the rows, which sorts each into data, skipped, left out or a reason to stop.

use hs_text::names::find_all;

use crate::all::All;
use crate::amount::is_amount;
use crate::chosen::{Chosen, Context};
use crate::columns::Type;
use crate::error::{Error, Fault};
use crate::layout::Layout;
use crate::limits::Limit;
use crate::missing::Markers;
use crate::options::EmptyRows;
use crate::request::{Missing, Request};
use crate::row::{Role, Row};
use crate::table::Table;
use crate::text::has_bad_byte;
use crate::totals::{self, Edges};

/// Where the cells go.
enum Columns<'a> {
    Chosen(Vec<Chosen<'a>>),
    All(All<'a>),
}

/// The chosen cells of the rows read so far.
pub struct Body<'a> {
    layout: &'a Layout,
    request: &'a Request,
    markers: &'a Markers<'a>,
    /// The places in the file of the columns that are read, and the name of the first.
    indices: Vec<usize>,
    first_name: String,
    columns: Columns<'a>,
    /// Rows of data, skipped ones included.
    rows: usize,
    /// Everything but the columns.
    table: Table,
    edges: Edges,
    /// The first empty row that may be one of NULLs.
    empty_line: Option<usize>,
}

impl<'a> Body<'a> {
    pub fn new(context: Context<'a>) -> Result<Self, Error> {
        let Context { layout, request, markers, rounding, .. } = context;
        let owned = layout.names();
        let names: Vec<_> = owned.iter().map(String::as_str).collect();
        let mut indices = find_all(request.selectors(), &names)?;
        if request.all {
            indices = request.narrowed(&names)?.unwrap_or_else(|| (0..names.len()).collect());
        } else if indices.is_empty() {
            let first = usize::from(request.options.row_names && names.len() == 2);
            if names.len() > first + 1 {
                return Err(Error::NoneChosen { names: owned });
            }
            indices.push(first);
        }
        if let Some(name) = indices.iter().map(|at| names[*at]).find(|name| has_bad_byte(name)) {
            let line = layout.header.as_ref().map_or(1, |header| header.line);
            return Err(Fault::Undecodable.at(line, name, name));
        }
        let columns = if request.all {
            Columns::All(All::new(context, &names, &indices)?)
        } else {
            // The column of a one-column file, which needs no choosing, holds numbers.
            let types = request.types().chain([Type::Numbers]);
            let typed: Vec<_> = indices.iter().copied().zip(types).collect();
            rounding.check(&typed)?;
            let missing = request.missing_in(&names)?;
            let chosen =
                typed.into_iter().map(|(at, holds)| Chosen::new(context, at, holds, missing[at]));
            Columns::Chosen(chosen.collect())
        };
        Ok(Body {
            layout,
            request,
            markers,
            first_name: layout.name(indices[0]),
            indices,
            columns,
            rows: 0,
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
        let is_value = |&index: &usize| is_amount(row.cell(index));
        let fits = row.width() >= self.layout.width;
        match self.layout.header {
            Some(_) => fits && self.indices.iter().any(is_value),
            None => fits || self.indices.iter().any(is_value),
        }
    }

    /// The checks on a row as a whole.
    fn check_row(&self, row: &Row) -> Result<(), Error> {
        let Request { options, limits, .. } = self.request;
        let (line, kept) = (row.line, self.rows - self.table.skipped);
        if let Some(line) = self.empty_line {
            return Err(Error::EmptyRow { line });
        }
        self.layout.check_width(row, options.short_rows)?;
        if self.rows >= limits.rows {
            return Err(Limit::Rows.passed(limits.rows, Some(line)));
        }
        let width = match &self.columns {
            Columns::Chosen(chosen) => chosen.len(),
            Columns::All(all) => all.width_with(row),
        };
        if (kept + 1) * width > limits.values {
            return Err(Limit::Values.passed(limits.values, Some(line)));
        }
        if !options.keep_totals {
            totals::check_label(row, &self.first_name)?;
        }
        // Among labels, `#REF!` would pass for one.
        for (index, fault) in &row.failed_formulas {
            let takes_any = self.request.all && self.request.only.is_none();
            let is_chosen = takes_any || self.indices.contains(index);
            if is_chosen && !self.markers.has_word(row.cell(*index)) {
                return Err(fault.clone().at(line, &self.layout.name(*index), row.cell(*index)));
            }
        }
        // A number would show these two faults by being none, but any text passes for a label.
        if self.request.may_have_labels() {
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
        self.rows += 1;
        let chosen = match &mut self.columns {
            Columns::Chosen(chosen) => chosen,
            Columns::All(all) => {
                self.edges.push(row);
                return all.push(row);
            }
        };
        let mut is_skipped = false;
        if self.request.missing == Missing::Skip {
            for column in chosen.iter() {
                is_skipped |= column.skips_row(row.cell(column.index), row.line)?;
            }
        }
        for column in chosen {
            column.push(row.cell(column.index), row.line, is_skipped)?;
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
        let Body { layout, request, mut table, edges, .. } = self;
        // Blank lines at the end of a one-column file are no cause for doubt.
        if let Some(line) = self.empty_line.filter(|_| layout.width > 1) {
            return Err(Error::EmptyRow { line });
        }
        let chosen = match self.columns {
            Columns::Chosen(chosen) => chosen,
            Columns::All(all) => {
                return Ok(Table { left_out: table.left_out, ..all.finish(edges)? });
            }
        };
        table.check_has_rows(request)?;
        for column in chosen {
            column.finish(&mut table, &edges)?;
        }
        Ok(table)
    }
}
