//! One cell as a date, or as a date with a time.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::error::Fault;

/// In seconds.
pub const DAY: i64 = 86_400;

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Since 1970-01-01 00:00:00, in UTC if there is an offset.
    pub seconds: i64,
    pub has_time: bool,
    pub has_offset: bool,
}

impl Moment {
    fn new(date: Date, time: Option<Time>, offset: Option<Offset>) -> Result<Moment, Fault> {
        let clock = time.unwrap_or(Time::midnight());
        if clock.subsec_nanosecond() != 0 {
            return Err(Fault::FractionOfSecond);
        }
        let local = date.duration_since(Date::constant(1970, 1, 1)).as_secs()
            + clock.duration_since(Time::midnight()).as_secs();
        Ok(Moment {
            seconds: local - offset.map_or(0, |offset| i64::from(offset.seconds())),
            has_time: time.is_some() || offset.is_some(),
            has_offset: offset.is_some(),
        })
    }

    /// Reads `2024-03-01`, `2024-03-01 14:30` or `2024-03-01T14:30:00+01:00`.
    pub fn from_iso(cell: &str) -> Result<Moment, Fault> {
        let Ok(pieces) = Pieces::parse(cell) else { return Err(why_not_iso(cell)) };
        Moment::new(pieces.date(), pieces.time(), pieces.to_numeric_offset())
    }

    pub fn from_format(cell: &str, format: &str) -> Result<Moment, Fault> {
        let fields = || {
            let parsed = strtime::parse(format, cell).ok()?;
            // `%Y` also takes the 24 of `1/3/24`, for the year 24.
            let date =
                parsed.to_date().ok().filter(|date| date.year() >= 100 || cell.contains("00"))?;
            let time = parsed.to_time().ok()?;
            Some((date, parsed.hour().map(|_| time), parsed.offset()))
        };
        let (date, time, offset) =
            fields().ok_or_else(|| Fault::NotInDateFormat { format: format.to_owned() })?;
        Moment::new(date, time, offset)
    }
}

/// Whether a date that is written in this format can be read back.
pub fn is_readable(format: &str) -> bool {
    let mut sample = strtime::BrokenDownTime::from(Date::constant(2001, 11, 23).at(10, 30, 45, 0));
    sample.set_offset(Some(Offset::UTC));
    sample.to_string(format).is_ok_and(|cell| Moment::from_format(&cell, format).is_ok())
}

/// Finds the formats to suggest. None is ever used unasked: that 25/03 has its day first says
/// nothing sure about 04/03 in another row.
fn why_not_iso(cell: &str) -> Fault {
    let fitting = |dates: &[&str]| {
        let times = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];
        let formats = dates.iter().flat_map(|date| {
            ["/", ".", "-", " "]
                .into_iter()
                .flat_map(move |separator| times.map(|time| date.replace('/', separator) + time))
        });
        formats.into_iter().find(|format| Moment::from_format(cell, format).is_ok())
    };
    match (fitting(&["%d/%m/%Y", "%d/%m/%y"]), fitting(&["%m/%d/%Y", "%m/%d/%y"])) {
        (Some(day_first), Some(month_first)) => Fault::DayOrMonth { day_first, month_first },
        (day_first, month_first) => {
            let others = ["%Y/%m/%d", "%d/%b/%Y", "%d/%b/%y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"];
            Fault::NotIsoDate { fitting: day_first.or(month_first).or_else(|| fitting(&others)) }
        }
    }
}
