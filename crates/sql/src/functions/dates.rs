//! Parts of dates, their differences, and intervals.

use hs_query::{Comparison, Field, Value, relation::Op};

use super::Written;
use crate::{
    constant,
    term::{Term, Type},
};

/// In microseconds.
const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

const UNKNOWN: &str = "has a part of a date that is not served: use year, quarter, month, week, day, hour, minute or second";

/// How long a unit of time is.
#[derive(Clone, Copy)]
enum Unit {
    Months(i64),
    Microseconds(i64),
}

fn unit(name: &str) -> Option<Unit> {
    Some(match &*name.to_lowercase() {
        "decade" | "decades" => Unit::Months(120),
        "year" | "years" | "y" | "yr" | "yrs" => Unit::Months(12),
        "quarter" | "quarters" => Unit::Months(3),
        "month" | "months" | "mon" | "mons" => Unit::Months(1),
        "week" | "weeks" | "w" | "weekofyear" => Unit::Microseconds(7 * DAY),
        "day" | "days" | "d" | "dayofmonth" => Unit::Microseconds(DAY),
        "hour" | "hours" | "h" | "hr" | "hrs" => Unit::Microseconds(3600 * SECOND),
        "minute" | "minutes" | "m" | "min" | "mins" => Unit::Microseconds(60 * SECOND),
        "second" | "seconds" | "s" | "sec" | "secs" => Unit::Microseconds(SECOND),
        "millisecond" | "milliseconds" | "ms" => Unit::Microseconds(1000),
        "microsecond" | "microseconds" | "us" => Unit::Microseconds(1),
        _ => return None,
    })
}

fn field(time: &Term, field: Field) -> Term {
    time.clone().apply(Op::Field(field), Type::Integer)
}

pub(crate) fn days(time: &Term) -> Term {
    field(time, Field::Days)
}

fn microseconds(time: &Term) -> Term {
    time.clone().apply(Op::Microseconds, Type::Integer)
}

/// The months since January of the year 0.
fn months(time: &Term) -> Term {
    field(time, Field::Year) * 12 + field(time, Field::Month) - 1
}

fn month_start(months: Term) -> Term {
    months.apply(Op::MonthStart, Type::Integer)
}

pub(crate) fn date(days: Term) -> Term {
    days.apply(Op::Date, Type::Date)
}

fn timestamp(microseconds: Term) -> Term {
    microseconds.apply(Op::Timestamp, Type::Timestamp)
}

pub(crate) fn day_of(time: &Term) -> Term {
    date(days(time))
}

pub(crate) fn as_timestamp(time: &Term) -> Term {
    timestamp(microseconds(time))
}

/// From 0 for Monday to 6.
fn since_monday(time: &Term) -> Term {
    let weekday = field(time, Field::Weekday);
    weekday.clone() - 1 + Term::case([(weekday.equals(0), 7.into())], 0.into())
}

/// The whole units from the start of the calendar, or of 1970, to `time`.
fn count(unit: Unit, time: &Term) -> Term {
    let hours = || days(time) * 24 + field(time, Field::Hour);
    match unit {
        Unit::Months(length) if length % 12 == 0 => field(time, Field::Year).per(length / 12),
        Unit::Months(length) => {
            field(time, Field::Year) * (12 / length) + (field(time, Field::Month) - 1).per(length)
        }
        Unit::Microseconds(DAY) => days(time),
        Unit::Microseconds(length) if length == 3600 * SECOND => hours(),
        Unit::Microseconds(length) if length == 60 * SECOND => {
            hours() * 60 + field(time, Field::Minute)
        }
        Unit::Microseconds(length) => microseconds(time).per(length),
    }
}

/// `date_part`
pub(crate) fn part(name: &str, time: &Term) -> Written {
    // A week belongs to the year that has its Thursday.
    let thursday = || date(days(time) - since_monday(time) + 3);
    Ok(match (&*name.to_lowercase(), unit(name)) {
        ("dow" | "dayofweek" | "weekday", _) => field(time, Field::Weekday),
        ("isodow", _) => since_monday(time) + 1,
        ("doy" | "dayofyear", _) => field(time, Field::DayOfYear),
        ("isoyear", _) => field(&thursday(), Field::Year),
        ("epoch", _) => microseconds(time) / SECOND,
        (_, Some(Unit::Months(length @ 12..))) => count(Unit::Months(length), time),
        (_, Some(Unit::Months(length))) => (field(time, Field::Month) - 1).per(length) + 1,
        (_, Some(Unit::Microseconds(length))) => match length / SECOND {
            604_800 => (field(&thursday(), Field::DayOfYear) - 1).per(7) + 1,
            86_400 => field(time, Field::Day),
            3600 => field(time, Field::Hour),
            60 => field(time, Field::Minute),
            _ => (microseconds(time)
                - count(Unit::Microseconds(60 * SECOND), time) * (60 * SECOND))
                .per(length),
        },
        (_, None) => return Err(UNKNOWN),
    })
}

/// `date_trunc`
pub(super) fn truncated(name: &str, time: &Term) -> Written {
    let unit = unit(name).ok_or(UNKNOWN)?;
    Ok(timestamp(match unit {
        Unit::Months(1) => (days(time) - field(time, Field::Day) + 1) * DAY,
        Unit::Months(12) => (days(time) - field(time, Field::DayOfYear) + 1) * DAY,
        Unit::Months(length) => month_start(count(unit, time) * length) * DAY,
        Unit::Microseconds(length) if length > DAY => (days(time) - since_monday(time)) * DAY,
        Unit::Microseconds(length) => count(unit, time) * length,
    }))
}

/// `date_diff`: how many starts of a unit lie between two times. Weeks are whole ones.
pub(super) fn difference(name: &str, start: &Term, end: &Term) -> Written {
    Ok(match unit(name).ok_or(UNKNOWN)? {
        Unit::Microseconds(length) if length > DAY => {
            ((days(end) - days(start)) / 7).truncated().typed(Type::Integer)
        }
        unit => count(unit, end) - count(unit, start),
    })
}

/// An interval. Its months are added first.
pub(crate) struct Interval {
    months: Term,
    microseconds: Term,
}

impl Interval {
    /// So many of one unit. Only seconds keep a fraction, as in DuckDB.
    pub fn of(count: Term, name: &str) -> Option<Self> {
        let (unit, none) = (unit(name)?, Term::from(0));
        let count = match (unit, count.number()) {
            (Unit::Microseconds(..=SECOND), _) => count,
            (_, Some(number)) => Value::Number(number.trunc()).into(),
            _ if count.kind == Type::Integer => count,
            _ => count.truncated(),
        };
        Some(match unit {
            Unit::Months(length) => Self { months: count * length, microseconds: none },
            Unit::Microseconds(length) => Self { months: none, microseconds: count * length },
        })
    }

    /// Text such as `1 year 2 days` or `3 days 04:30:00`, with whole numbers.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut words, mut total) = (text.split_whitespace(), None);
        while let Some(word) = words.next() {
            let parts: Vec<_> = match word.find(char::is_alphabetic) {
                Some(unit) => vec![word.split_at(unit)],
                None if word.contains(':')
                    && !word.contains('-')
                    && word.split(':').count() <= 3 =>
                {
                    word.split(':').zip(["hour", "minute", "second"]).collect()
                }
                None => vec![(word, words.next()?)],
            };
            for (count, unit) in parts {
                let more = Self::of(i64::from(count.parse::<i32>().ok()?).into(), unit)?;
                total = Some(match total {
                    Some(Self { months, microseconds }) => Self {
                        months: months + more.months,
                        microseconds: microseconds + more.microseconds,
                    },
                    None => more,
                });
            }
        }
        total
    }

    pub fn times(self, factor: &Term) -> Self {
        let times = |it: Term| if it.integer() == Some(0) { it } else { it * factor };
        Self { months: times(self.months), microseconds: times(self.microseconds) }
    }

    /// A day that the later month lacks becomes its last.
    pub fn after(self, start: &Term) -> Written {
        if let (Some(time), Some(months), Some(rest)) =
            (start.constant(), self.months.integer(), self.microseconds.integer())
            && start.kind.is_date()
        {
            return constant::moved(time, months, rest)
                .map(Term::from)
                .ok_or("is outside the calendar");
        }
        let mut moved = microseconds(start) + self.microseconds;
        if self.months.integer() != Some(0) {
            let month = months(start) + self.months;
            let (same_day, last) = (
                month_start(month.clone()) + field(start, Field::Day) - 1,
                month_start(month + 1) - 1,
            );
            let day = Term::case([(same_day.compared(Comparison::Greater, &last), last)], same_day);
            moved = moved + (day - days(start)) * DAY;
        }
        Ok(timestamp(moved))
    }
}
