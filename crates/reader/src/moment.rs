//! One cell as a date, or as a date with a time.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::error::Fault;

/// In microseconds.
pub const SECOND: i64 = 1_000_000;
/// In microseconds.
pub const DAY: i64 = 86_400 * SECOND;
/// In a format, a fraction of a second that a cell need not have.
pub const FRACTION: &str = "%.f";

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Since 1970-01-01 00:00:00, in UTC if there is an offset.
    pub microseconds: i64,
    pub has_time: bool,
    /// Whether a fraction of a second is written, even if it is 0.
    pub has_fraction: bool,
    pub has_offset: bool,
}

/// A way to write dates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// `2024-03-01`, `2024-03-01 14:30` or `2024-03-01T14:30:00+01:00`.
    Iso,
    /// As for `strptime`.
    Format(String),
}

/// What a cell says, before it is checked.
struct Fields {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
    names_zone: bool,
    has_fraction: bool,
}

impl Form {
    /// The moment, or nothing if the cell has another form.
    pub fn read(&self, cell: &str) -> Result<Option<Moment>, Fault> {
        let Some(Fields { date, time, offset, names_zone, has_fraction }) = self.fields(cell)
        else {
            return Ok(None);
        };
        let clock = time.unwrap_or(Time::midnight());
        if clock.nanosecond() != 0 {
            return Err(Fault::FractionOfSecond);
        }
        if clock.second() == 59 && self.has_sixtieth_second(cell) {
            return Err(Fault::SixtiethSecond);
        }
        // A zone's rules change, and some of its hours come twice.
        if names_zone && offset.is_none() {
            return Err(Fault::NamedZone);
        }
        let local = date.duration_since(Date::constant(1970, 1, 1)).as_secs()
            + clock.duration_since(Time::midnight()).as_secs();
        let seconds = local - offset.map_or(0, |offset| i64::from(offset.seconds()));
        Ok(Some(Moment {
            microseconds: seconds * SECOND + i64::from(clock.subsec_nanosecond() / 1000),
            has_fraction,
            has_time: time.is_some() || offset.is_some(),
            has_offset: offset.is_some(),
        }))
    }

    pub fn fits(&self, cell: &str) -> bool {
        self.fields(cell).is_some()
    }

    fn fields(&self, cell: &str) -> Option<Fields> {
        let Form::Format(format) = self else {
            let pieces = Pieces::parse(cell).ok()?;
            let (date, time, offset) = (pieces.date(), pieces.time(), pieces.to_numeric_offset());
            let names_zone = pieces.time_zone_annotation().is_some();
            let has_fraction = time.is_some() && cell.contains(['.', ',']);
            return Some(Fields { date, time, offset, names_zone, has_fraction });
        };
        let parsed = strtime::parse(format, cell).ok()?;
        let (date, time) = (parsed.to_date().ok()?, parsed.to_time().ok()?);
        // jiff's `%Y` also takes the 24 of `1/3/24`, for the year 24.
        let mut figures = cell.split(|c: char| !c.is_ascii_digit());
        if date.year() < 1000 && !figures.any(|it| it.len() == 4 && it.parse() == Ok(date.year())) {
            return None;
        }
        let names_zone = parsed.iana_time_zone().is_some();
        Some(Fields {
            date,
            time: parsed.hour().map(|_| time),
            offset: parsed.offset(),
            names_zone,
            has_fraction: parsed.subsec_nanosecond().is_some(),
        })
    }

    /// jiff reads second 60 as 59. A `60` is the second if changing it changes the second.
    fn has_sixtieth_second(&self, cell: &str) -> bool {
        cell.match_indices("60").any(|(at, _)| {
            let changed = format!("{}58{}", &cell[..at], &cell[at + 2..]);
            self.fields(&changed).and_then(|it| it.time).is_some_and(|time| time.second() == 58)
        })
    }
}

/// Whether a date that is written in this format can be read back.
pub fn is_readable(format: &str) -> bool {
    let mut sample = strtime::BrokenDownTime::from(Date::constant(2001, 11, 23).at(10, 30, 45, 0));
    sample.set_offset(Some(Offset::UTC));
    sample.to_string(format).is_ok_and(|cell| Form::Format(format.into()).fits(&cell))
}

/// ISO 8601 if the cell is in it, or else each usual form that fits the cell.
pub fn usual_forms(cell: &str) -> Vec<Form> {
    if Form::Iso.fits(cell) {
        return vec![Form::Iso];
    }
    let in_figures = ["%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d"];
    let in_figures = in_figures.iter().flat_map(|it| ["/", ".", "-"].map(|by| it.replace('/', by)));
    let with_names = ["%d %b %Y", "%d-%b-%Y", "%d/%b/%Y", "%b %d, %Y", "%b %d %Y", "%d-%b-%y"];
    let with_names = with_names.iter().flat_map(|it| ["%b", "%B"].map(|by| it.replace("%b", by)));
    let times = ["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S%.f %p", " %H:%M:%S%.f %z"];
    let formats =
        in_figures.chain(with_names).flat_map(|date| times.map(|time| date.clone() + time));
    formats.map(Form::Format).filter(|form| form.fits(cell)).collect()
}

/// Why a cell that fits no form is no date.
pub fn why_not(cell: &str) -> Fault {
    let (time, last_word) = cell.rsplit_once(' ').unwrap_or_default();
    let is_zone = last_word.starts_with(char::is_uppercase) && last_word.len() > 2;
    if is_zone && time.contains(':') && !usual_forms(time).is_empty() {
        Fault::NamedZone
    } else {
        Fault::NotADate
    }
}
