//! Tables as people save them, read into exact integers.
//!
//! A signature over a misread number is worse than no signature. Wherever two readings of a file
//! would give different numbers, the reader stops and names the line and the flag that settles it.

mod column;
mod delimiter;
mod layout;
mod number;
mod options;
mod rows;
mod select;
#[cfg(test)]
mod tests;
mod text;
mod totals;

use anyhow::{Result, bail, ensure};
use csv::StringRecord;
use serde::{Deserialize, Serialize};

use self::column::Cells;
use self::layout::Layout;
use self::number::{Mark, Spelling, is_missing, is_number, spelling};
use self::options::Lines;
pub use self::options::Options;
use self::rows::{Row, Rows};
pub use self::select::{Selector, find_all};
use crate::limits;
use crate::terminal::{counted, quoted, quoted_list};

/// What to read from a table.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// None are needed for a one-column file.
    pub columns: &'a [Selector],
    pub options: &'a Options,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Data {
        skip_missing: bool,
    },
    /// Weights line up with signed rows, so none may be missing.
    Weights,
}

/// A column whose cells are `values[i] / 10^scale`, at the smallest scale that holds them all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub scale: u32,
    pub values: Vec<i64>,
}

/// At least one column, all with the same number of rows, which is at least one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Rows left out because a chosen cell was missing.
    pub skipped: usize,
    /// The line on which each row starts.
    pub lines: Vec<usize>,
}

impl Table {
    pub fn parse(bytes: Vec<u8>, request: &Request) -> Result<Table> {
        let most = limits::COLUMNS;
        ensure!(request.columns.len() <= most, "at most {most} columns can be signed together");
        let text = text::decode(bytes)?;
        let declared = delimiter::declared(&text);
        let mut left_out = request.options.skip_lines.clone();
        left_out.extend(declared.map(|_| Lines::FIRST));
        let delimiter = match request.options.delimiter.or(declared) {
            Some(delimiter) => delimiter,
            None => delimiter::detect(&text, &left_out, request)?,
        };
        let text = rows::close_up_quotes(&text, delimiter);
        let (sample, outcome) = Rows::new(&text, delimiter, &left_out).sample();
        outcome?;
        ensure!(!sample.is_empty(), "the file is empty");

        let layout = Layout::detect(&sample, request)?;
        let mut body = Body::new(&layout, request)?;
        let mut rows = Rows::new(&text, delimiter, &left_out);
        while let Some(row) = rows.next()? {
            if row.line >= layout.first_data_line {
                layout.check_width(row, request.options.short_rows)?;
                body.push(row)?;
            }
        }
        body.finish(point_is_usual(&sample, delimiter))
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The bits in the largest magnitude, and at least 1.
    pub fn value_bits(&self) -> u32 {
        let values = self.columns.iter().flat_map(|column| &column.values);
        values.map(|value| value.unsigned_abs()).fold(1, u64::max).ilog2() + 1
    }

    /// All values, one column after another.
    pub fn values(&self) -> Vec<i64> {
        self.columns.iter().flat_map(|column| &column.values).copied().collect()
    }
}

/// Semicolons, or decimal commas in other columns, come from places where `1.234` is over a thousand.
fn point_is_usual(sample: &[Row], delimiter: u8) -> bool {
    let shows = |mark| {
        sample.iter().flat_map(Row::cells).any(|cell| spelling(cell) == Some(Spelling::Only(mark)))
    };
    !shows(Mark::Comma) && (delimiter != b';' || shows(Mark::Point))
}

struct Chosen {
    index: usize,
    name: String,
    texts: StringRecord,
}

/// The chosen cells of the rows read so far.
struct Body<'a> {
    request: &'a Request<'a>,
    chosen: Vec<Chosen>,
    lines: Vec<usize>,
    /// How many cells each row fills.
    filled: Vec<usize>,
    skipped: usize,
}

impl<'a> Body<'a> {
    fn new(layout: &Layout, request: &'a Request<'a>) -> Result<Body<'a>> {
        let names = layout.names();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let indices = match (request.columns, names.len()) {
            ([], 1) => vec![0],
            ([], count) => bail!(
                "the table has {count} columns; choose with {}: {}",
                if request.purpose == Purpose::Weights { "--weights-column" } else { "--column" },
                quoted_list(names)
            ),
            (selectors, _) => find_all(selectors, &names)?,
        };
        let choose = |index: usize| Chosen {
            index,
            name: names[index].to_owned(),
            texts: StringRecord::new(),
        };
        let chosen = indices.into_iter().map(choose).collect();
        Ok(Body { request, chosen, lines: Vec::new(), filled: Vec::new(), skipped: 0 })
    }

    fn push(&mut self, row: &Row) -> Result<()> {
        let (line, read) = (row.line, self.lines.len() + self.skipped);
        ensure!(read < limits::ROWS, "line {line}: a table may have {} rows", limits::ROWS);
        ensure!(
            (self.lines.len() + 1) * self.chosen.len() <= limits::VALUES,
            "line {line}: a dataset may have {} values, counting every column",
            limits::VALUES
        );
        if !self.request.options.keep_totals {
            totals::check_label(row, &self.chosen[0].name)?;
        }
        let mut complete = true;
        for column in &self.chosen {
            let cell = row.cell(column.index);
            if is_number(cell) {
                continue;
            }
            complete = false;
            let problem = match (is_missing(cell), self.request.purpose) {
                (true, Purpose::Data { skip_missing: true }) => continue,
                (true, Purpose::Data { .. }) => "is a missing value; give --skip-missing",
                (true, Purpose::Weights) => "is a missing weight; mend it",
                (false, _) => "is not a number; mend it",
            };
            let if_units =
                if read == 0 && !row.has_number() { ", if this is a row of units," } else { "" };
            bail!(
                "line {line}, column {}: {} {problem} or{if_units} leave the line out with \
                 --skip-lines {line}",
                quoted(&column.name),
                quoted(cell)
            );
        }
        if complete {
            self.chosen.iter_mut().for_each(|to| to.texts.push_field(row.cell(to.index)));
            self.lines.push(line);
            self.filled.push(row.filled());
        } else {
            self.skipped += 1;
        }
        Ok(())
    }

    fn finish(self, point_is_usual: bool) -> Result<Table> {
        let Body { request, chosen, lines, filled, skipped } = self;
        if lines.is_empty() {
            ensure!(
                skipped == 0,
                "no row is left: {} had a missing value",
                counted(skipped, "row")
            );
            bail!("the table has no rows of data");
        }
        let mut columns = Vec::new();
        for Chosen { name, texts, .. } in chosen {
            let cells = Cells { name, texts, lines: &lines };
            let column = cells.into_column(request.options, point_is_usual)?;
            if !request.options.keep_totals {
                totals::check_sums(&column, &lines, &filled)?;
            }
            columns.push(column);
        }
        Ok(Table { columns, skipped, lines })
    }
}
