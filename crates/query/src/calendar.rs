//! The proleptic Gregorian calendar, with a year 0.
//!
//! Years are counted from March, so that a leap day comes last. The formulas are those of Neri and
//! Schneider, "Euclidean affine functions and their application to calendar algorithms" (2023).

use serde::Serialize;

use crate::{
    Column, Kind,
    value::{DAY, MICROSECONDS},
};

/// The days from 1 March of the year 0 to 1970-01-01.
pub(crate) const EPOCH: i64 = 719_468;

/// A whole number that a date or a time has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    /// The year.
    Year,
    /// From 1 to 12.
    Month,
    /// From 1 to 31.
    Day,
    /// From 1 to 366.
    DayOfYear,
    /// From 0 for Sunday to 6.
    Weekday,
    /// The whole days since 1970-01-01.
    Days,
    /// From 0 to 23.
    Hour,
    /// From 0 to 59.
    Minute,
}

impl Field {
    /// Those that are signed with a column, in the order of their strands.
    pub fn signed(column: &Column) -> &'static [Self] {
        use Field::*;
        match column.kind {
            _ if !column.calendar => &[],
            Kind::Date => &[Year, Month, Day, DayOfYear, Weekday],
            _ => &[Year, Month, Day, DayOfYear, Weekday, Days, Hour, Minute],
        }
    }

    /// Its value so many microseconds after 1970 began.
    pub fn of(self, microseconds: i64) -> i64 {
        let seconds = microseconds.div_euclid(MICROSECONDS);
        let days = seconds.div_euclid(DAY);
        match self {
            Self::Year => civil(days)[0],
            Self::Month => civil(days)[1],
            Self::Day => civil(days)[2],
            Self::DayOfYear => days - month_start(12 * civil(days)[0]) + 1,
            Self::Weekday => (days + 4).rem_euclid(7),
            Self::Days => days,
            Self::Hour => seconds.rem_euclid(DAY) / 3600,
            Self::Minute => seconds.rem_euclid(3600) / 60,
        }
    }

    /// Its least and greatest value, unless it grows with the time.
    pub(crate) fn cycle(self) -> Option<[i64; 2]> {
        match self {
            Self::Year | Self::Days => None,
            Self::Month => Some([1, 12]),
            Self::Day => Some([1, 31]),
            Self::DayOfYear => Some([1, 366]),
            Self::Weekday => Some([0, 6]),
            Self::Hour => Some([0, 23]),
            Self::Minute => Some([0, 59]),
        }
    }
}

/// The year, month and day of a day since 1970.
fn civil(days: i64) -> [i64; 3] {
    let quarters = 4 * (days + EPOCH) + 3;
    let (century, in_century) = (quarters.div_euclid(146_097), quarters.rem_euclid(146_097) / 4);
    let (year, in_year) = ((4 * in_century + 3) / 1461, (4 * in_century + 3) % 1461 / 4);
    let (month, day) = ((5 * in_year + 2) / 153, (5 * in_year + 2) % 153 / 5);
    let is_next_year = i64::from(month >= 10);
    [100 * century + year + is_next_year, month + 3 - 12 * is_next_year, day + 1]
}

/// The first day of the month that begins so many `months` after January of the year 0.
pub(crate) fn month_start(months: i64) -> i64 {
    let (year, month) = ((months - 2).div_euclid(12), (months - 2).rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 - EPOCH
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, civil::DateTime};

    use super::*;

    #[test]
    fn each_field_is_that_of_a_library() {
        for seconds in (-70_000_000_000..250_000_000_000).step_by(7_654_321) {
            let time =
                DateTime::constant(1970, 1, 1, 0, 0, 0, 0) + SignedDuration::from_secs(seconds);
            let expected = [
                (Field::Year, time.year()),
                (Field::Month, time.month().into()),
                (Field::Day, time.day().into()),
                (Field::DayOfYear, time.day_of_year()),
                (Field::Weekday, time.weekday().to_sunday_zero_offset().into()),
                (Field::Hour, time.hour().into()),
                (Field::Minute, time.minute().into()),
            ];
            for (field, value) in expected {
                assert_eq!(field.of(seconds * MICROSECONDS), value.into(), "{field:?} of {time}");
            }
        }
    }
}
