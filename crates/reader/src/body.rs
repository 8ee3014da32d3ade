//! The pass over the rows, which sorts each into data, skipped, left out or a reason to stop.

use hs_text::names::find_all;

use crate::amount::is_amount;
use crate::columns::{self, Cells, Context};
use crate::error::{Error, Fault};
use crate::layout::Layout;
use crate::limits::Limit;
use crate::missing::Markers;
use crate::note::Note;
use crate::request::{Missing, Request};
use crate::row::{Role, Row};
use crate::table::{Kind, Table};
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
    markers: &'a Markers,
    chosen: Vec<Chosen<'a>>,
    /// Everything but the columns.
    table: Table,
    edges: Edges,
    /// The first line and the count of the empty rows since the header, and of those above data.
    empty_rows: Option<(usize, usize)>,
    inner_empty_rows: Option<(usize, usize)>,
}

impl<'a> Body<'a> {
    pub fn new(
        layout: &'a Layout,
        request: &'a Request,
        markers: &'a Markers,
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
        let choose = |(place, index): (usize, usize)| Chosen {
            index,
            name: names[index].clone(),
            cells: columns::for_place(place, request),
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
            empty_rows: None,
            inner_empty_rows: None,
        })
    }

    pub fn push(&mut self, row: &Row) -> Result<(), Error> {
        let is_below_header = row.line >= self.layout.first_data_line;
        match row.role {
            Role::Content if is_below_header => {
                self.check_row(row)?;
                self.push_data(row)?;
            }
            Role::LeftOut if is_below_header || self.is_shaped_like_data(row) => {
                self.table.left_out += 1;
            }
            Role::Empty if is_below_header && row.width() == self.layout.width => {
                self.empty_rows.get_or_insert((row.line, 0)).1 += 1;
            }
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
    fn check_row(&mut self, row: &Row) -> Result<(), Error> {
        let Request { options, limits, categories, .. } = self.request;
        let (line, kept) = (row.line, self.table.rows());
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
        if !categories.is_empty() {
            if row.is_loosely_quoted && row.may_have_escapes {
                return Err(Error::EscapedQuote { line });
            }
            let repeats = |header: &Row| header.width() > 1 && header.text == row.text;
            if self.layout.header.as_ref().is_some_and(repeats) {
                return Err(Error::RepeatedHeader { line });
            }
        }
        if let Some(last_line) = row.swallows_up_to.filter(|_| self.table.notes.is_empty()) {
            self.table.notes.push(Note::QuoteSpansRows { line, last_line });
        }
        Ok(())
    }

    fn push_data(&mut self, row: &Row) -> Result<(), Error> {
        let is_first = self.table.rows() + self.table.skipped == 0;
        let may_be_units = is_first && !row.has_number();
        let error = |column: &Chosen, fault| Error::Cell {
            line: row.line,
            column: column.name.clone(),
            text: row.cell(column.index).to_owned(),
            fault: match fault {
                Fault::NotANumber { .. } => Fault::NotANumber { may_be_units },
                other => other,
            },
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
                (false, _) if is_skipped => column.cells.check(cell),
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
        self.inner_empty_rows = self.empty_rows;
        Ok(())
    }

    /// `point_is_usual` says whether the rest of the table lets `1.234` pass for a fraction.
    pub fn finish(self, point_is_usual: bool) -> Result<Table, Error> {
        let Body { request, layout, mut table, .. } = self;
        match (table.rows(), table.skipped) {
            (0, 0) => return Err(Error::NoRows),
            (0, skipped) => return Err(Error::AllSkipped { skipped }),
            _ => {}
        }
        let options = &request.options;
        let first_may_be_name = layout.header.is_none() && !options.no_header && layout.width == 1;
        for Chosen { name, cells, nulls, .. } in self.chosen {
            let mut context = Context {
                name: &name,
                lines: &table.lines,
                nulls: &nulls,
                point_is_usual,
                first_may_be_name,
                notes: &mut table.notes,
                rounded: &mut table.rounded,
            };
            let mut column = cells.finish(&mut context)?;
            column.nulls = nulls;
            if column.kind == Kind::Number && !options.keep_totals {
                totals::check_sums(&column, &table.lines, &self.edges)?;
            }
            table.columns.push(column);
        }
        // Blank lines at the end of a one-column file are no cause for doubt.
        let empty_rows = if layout.width > 1 { self.empty_rows } else { self.inner_empty_rows };
        if let Some((line, count)) = empty_rows.filter(|_| request.missing == Missing::Keep) {
            table.notes.push(Note::EmptyRows { line, count });
        }
        Ok(table)
    }
}
