//! The type that a column's cells show.
//!
//! A type is taken if every cell that is not missing is spelled as it. Whatever that type then
//! leaves in doubt, such as the order of day and month, stops the reader as in a declared column.

use super::waiting::Waiting;
use crate::amount::is_amount;
use crate::columns::{Type, is_boolean};
use crate::error::{Fault, Values};
use crate::missing::Markers;
use crate::moment::{self, Form};
use crate::number::split_sign;
use crate::options::Options;
use crate::text::has_bad_byte;

/// Strays are few if they are at most one cell in this many,
const ONE_IN: usize = 10;
/// or if they are under half of the cells and have at most this many spellings, as `absent` has.
const SPELLINGS: usize = 3;

/// A cell that is not missing, and its row from 0.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub row: usize,
    pub text: &'a str,
}

/// How many of a column's cells are of some type.
enum Share<'a> {
    All,
    /// All but a few strays, of which this is the first.
    NearlyAll(Cell<'a>),
    Fewer,
}

/// The column's type, or the cell that keeps it from having the type of nearly all the others.
pub fn type_of<'a>(
    column: &'a Waiting,
    options: &Options,
    markers: &Markers,
) -> Result<Type, (Cell<'a>, Fault)> {
    let cells = column.cells().enumerate().map(|(row, text)| Cell { row, text });
    let present = cells.filter(|cell| !markers.has_word(cell.text));
    if present.clone().next().is_none() {
        let has_labels = column.cells().any(|cell| !cell.is_empty() && options.is_literal(cell));
        return Ok(if has_labels { Type::HiddenLabels } else { Type::Nulls });
    }

    let mut dates = Dates::new(options);
    for (holds, among) in [
        (Type::Numbers, Values::Numbers),
        (Type::Booleans, Values::Booleans),
        (Type::Dates, Values::Dates),
    ] {
        let fits = |text: &str| match among {
            Values::Numbers => is_amount(text) && !is_code(text),
            Values::Booleans => is_boolean(text),
            Values::Dates => dates.fit(text),
        };
        let stray = match share(present.clone(), column.rows(), fits) {
            Share::All => return Ok(holds),
            Share::NearlyAll(stray) => stray,
            Share::Fewer => continue,
        };
        let is_numbers = among == Values::Numbers;
        let fault = if is_numbers && are_codes(present.map(|cell| cell.text)) {
            return Ok(Type::HiddenLabels);
        } else if is_numbers && has_leading_zero(stray.text) && is_amount(stray.text) {
            Fault::MayBeCode
        } else if has_bad_byte(stray.text) {
            Fault::Undecodable
        } else {
            Fault::Stray { among }
        };
        return Err((stray, fault));
    }
    Ok(Type::HiddenLabels)
}

/// There are at most `rows` cells. So a column of text is known for one after a tenth of them.
fn share<'a>(
    cells: impl Iterator<Item = Cell<'a>>,
    rows: usize,
    mut fits: impl FnMut(&str) -> bool,
) -> Share<'a> {
    let (mut seen, mut strays, mut first, mut spellings) = (0, 0, None, Vec::new());
    let are_few = |strays: usize, spellings: usize, cells: usize| {
        strays * ONE_IN <= cells || (spellings <= SPELLINGS && 2 * strays < cells)
    };
    for cell in cells {
        seen += 1;
        let is_known_stray = spellings.contains(&cell.text);
        if !is_known_stray && fits(cell.text) {
            continue;
        }
        strays += 1;
        first.get_or_insert(cell);
        if !is_known_stray && spellings.len() <= SPELLINGS {
            spellings.push(cell.text);
        }
        if !are_few(strays, spellings.len(), rows) {
            return Share::Fewer;
        }
    }
    match first {
        None => Share::All,
        Some(stray) if are_few(strays, spellings.len(), seen) => Share::NearlyAll(stray),
        Some(_) => Share::Fewer,
    }
}

/// Whether the cell is a number, a boolean or a date in a usual form.
pub fn is_typed(cell: &str) -> bool {
    is_amount(cell) || is_boolean(cell) || Dates::new(&Options::default()).fit(cell)
}

fn is_whole(text: &str) -> bool {
    let (_, digits) = split_sign(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_leading_zero(text: &str) -> bool {
    matches!(split_sign(text).1.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Whether a number would lose something of the cell: a leading zero, or digits past 64 bits.
fn is_code(text: &str) -> bool {
    let is_too_long = || is_whole(text) && text.replace('−', "-").parse::<i64>().is_err();
    has_leading_zero(text) || (text.len() > 18 && is_too_long())
}

/// One `02110` shows that whole numbers are codes. Among fractions it may be a slip.
fn are_codes<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    cells.clone().any(|text| is_whole(text) && is_code(text))
        && !cells.any(|text| is_amount(text) && !is_whole(text))
}

/// The forms of dates that a column has shown so far. Trying every usual form on each cell is slow.
struct Dates(Vec<Form>);

impl Dates {
    fn new(options: &Options) -> Dates {
        let given = options.date_formats.iter().cloned().map(Form::Format);
        Dates(given.chain([Form::Iso]).collect())
    }

    fn fit(&mut self, text: &str) -> bool {
        // ISO 8601 would take the code 01020304 for a day of the year 102.
        if is_whole(text) || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return false;
        }
        if self.0.iter().any(|form| form.fits(text)) {
            return true;
        }
        let found = if has_figures_of_date(text) { moment::usual_forms(text) } else { Vec::new() };
        let fits = !found.is_empty();
        self.0.extend(found);
        fits
    }
}

/// Whether the first two runs of digits are as long as a day, a month or a year.
fn has_figures_of_date(text: &str) -> bool {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.take(2).filter(|run| matches!(run.len(), 1 | 2 | 4)).count() == 2
}
