//! A workbook's sheet, read as the CSV file that it would be saved as.
//!
//! Each cell is spelled out, and the rows then go through the rules for text. A row's number stands
//! for its line.

mod cell;
mod grid;
mod ods;
mod xlsx;

use hs_text::names::matching;

use self::grid::Grid;
pub use self::ods::Ods;
pub use self::xlsx::Xlsx;
use crate::body::Body;
use crate::chosen::Context;
use crate::delimiter::point_is_usual;
use crate::error::Error;
use crate::layout::Layout;
use crate::limits::MAX_ROW_BYTES;
use crate::missing::Markers;
use crate::request::Request;
use crate::rounding::Rounding;
use crate::row::Role;
use crate::rows::SAMPLE_ROWS;
use crate::table::Table;

pub trait Workbook {
    /// The name of each sheet, and whether it has anything in a cell.
    fn sheets(&mut self) -> Result<Vec<(String, bool)>, Error>;

    /// Adds the cells of one of the [`sheets`](Self::sheets), in the order of reading.
    fn fill(&mut self, sheet: usize, grid: &mut Grid) -> Result<(), Error>;
}

pub fn read(mut workbook: impl Workbook, request: &Request) -> Result<Table, Error> {
    let sheet = choose(&workbook.sheets()?, request.options.sheet.as_deref())?;
    let mut grid = Grid::new(request);
    workbook.fill(sheet, &mut grid)?;
    drop(workbook);

    let (mut sample, mut bytes) = (Vec::new(), 0);
    let mut rows = grid.rows();
    while sample.len() < SAMPLE_ROWS && bytes < 4 * MAX_ROW_BYTES {
        let Some(row) = rows.next() else { break };
        if row.role == Role::Content {
            bytes += row.text.len() + row.width();
            sample.push(row.clone());
        }
    }
    if sample.is_empty() {
        return Err(Error::NoRows);
    }
    let markers = Markers::new(&request.options)?;
    let layout = Layout::detect(&sample, request, &markers)?;
    let rounding = Rounding::new(&request.options, &layout.names())?;
    let sure_points = grid.sure_points();
    let mut body = Body::new(Context {
        layout: &layout,
        request,
        markers: &markers,
        rounding: &rounding,
        point_is_usual: point_is_usual(&sample, None),
        sure_points: &sure_points,
    })?;
    let mut rows = grid.rows();
    while let Some(row) = rows.next() {
        body.push(row)?;
    }
    body.finish()
}

fn choose(sheets: &[(String, bool)], wanted: Option<&str>) -> Result<usize, Error> {
    let names: Vec<_> = sheets.iter().map(|(name, _)| name.as_str()).collect();
    if let Some(wanted) = wanted {
        return match matching(wanted, &names)[..] {
            [only] => Ok(only),
            _ => Err(Error::NoSuchSheet {
                wanted: wanted.to_owned(),
                names: names.into_iter().map(str::to_owned).collect(),
            }),
        };
    }
    let filled: Vec<_> = (0..sheets.len()).filter(|&index| sheets[index].1).collect();
    match filled[..] {
        [] => Err(Error::Empty),
        [only] => Ok(only),
        _ => {
            Err(Error::SeveralSheets { names: filled.iter().map(|&at| names[at].into()).collect() })
        }
    }
}
