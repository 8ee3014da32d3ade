//! Reads tables, as people save them, into exact typed columns.
//!
//! A signature over a misread number is worse than no signature. Wherever two readings of a file
//! would give different values, the reader stops with an [`Error`] that names the line, and one of
//! the [`Options`] settles it.
//!
//! ```
//! use hs_reader::{Kind, Request};
//!
//! let file = "Payroll\n\nteam;pay\nsales;1.250,50 €\nlab;980 €\n";
//! let mut request = Request::numbers(["pay"]);
//! request.categories = vec!["team".into()];
//! let table = hs_reader::read(file.as_bytes(), &request)?;
//!
//! let [pay, team] = &table.columns[..] else { unreachable!() };
//! assert_eq!((pay.scale, &pay.values[..]), (1, &[12505, 9800][..]));
//! assert_eq!(team.kind, Kind::Category(vec!["lab".into(), "sales".into()]));
//! assert_eq!(team.values, [1, 0]);
//! # Ok::<(), hs_reader::Error>(())
//! ```
//!
//! The file is read once, as a stream, and only the chosen cells are kept. [`Request::all`]
//! reads every column, and infers its type.
//!
//! | feature | function | reads |
//! |---|---|---|
//! | | [`read`] | CSV and its kin |
//! | `arrow` | `read_arrow` | Arrow record batches, which keep their types and NULLs |
//! | `files` | `read_file`, `read_any` | CSV, Parquet, Arrow, xlsx and ods, also under gzip or zstd |
#![forbid(unsafe_code)]

mod all;
mod amount;
mod body;
mod chosen;
mod columns;
mod delimiter;
mod error;
#[cfg(feature = "files")]
mod files;
mod header;
mod layout;
mod limits;
mod missing;
mod moment;
mod number;
mod options;
mod request;
mod rounding;
mod row;
mod rows;
#[cfg(feature = "files")]
mod sheet;
mod table;
mod text;
mod totals;
#[cfg(feature = "arrow")]
mod typed;

use std::io::Read;

pub use hs_text::names::{Selector, find_all};

use crate::body::Body;
use crate::chosen::Context;
pub use crate::columns::labels::label_of;
pub use crate::error::{Error, Fault, Looks, Values};
#[cfg(feature = "files")]
pub use crate::files::{read_any, read_file};
use crate::layout::Layout;
pub use crate::limits::{Limit, Limits, MAX_LABEL_BYTES, MAX_LABELS, MAX_ROW_BYTES, MAX_SCALE};
use crate::missing::Markers;
pub use crate::number::Mark;
pub use crate::options::{Delimiter, EmptyRows, Encoding, Lines, Options, Percent, Quote};
pub use crate::request::{Missing, Request};
use crate::rounding::Rounding;
use crate::row::Row;
use crate::rows::{Dialect, Rows};
pub use crate::table::{Column, Kind, Table};
use crate::text::Text;
#[cfg(feature = "arrow")]
pub use crate::typed::read_arrow;

/// Reads the columns that `request` asks for from CSV text.
pub fn read(input: impl Read, request: &Request) -> Result<Table, Error> {
    request.check_without_sheets()?;
    let mut text = Text::new(input, request);
    if text.ahead(0)?.lines().next().is_some_and(|line| line.contains('\0')) {
        return Err(Error::NotText);
    }
    let dialect = delimiter::dialect(&mut text, request)?;
    let sample = Rows::new(&mut text, &dialect).sample()?;
    if let Some(error) = sample.cut_short_by {
        return Err(error);
    }
    if sample.rows.is_empty() {
        return Err(Error::Empty);
    }
    read_rows(&mut text, &dialect, &sample.rows, request)
        .map_err(|error| delimiter::blame_spaces(error, &sample.rows, request))
}

/// Works out the header from the sample, and then goes through the whole text.
fn read_rows(
    text: &mut Text,
    dialect: &Dialect,
    sample: &[Row],
    request: &Request,
) -> Result<Table, Error> {
    let markers = Markers::new(&request.options)?;
    let layout = Layout::detect(sample, request, &markers)?;
    let rounding = Rounding::new(&request.options, &layout.names())?;
    let mut body = Body::new(Context {
        layout: &layout,
        request,
        markers: &markers,
        rounding: &rounding,
        point_is_usual: delimiter::point_is_usual(sample, Some(dialect.delimiter)),
        sure_points: &[],
    })?;
    let mut rows = Rows::last_pass(text, dialect);
    while let Some(row) = rows.next()? {
        body.push(row)?;
    }
    body.finish()
}
