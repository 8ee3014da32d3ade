//! Dates and times. A field of a column whose calendar is signed is free. Any other takes the
//! divisions of [`crate::calendar`], each of which costs advice on every row.

use num_traits::One;

use super::{
    Compiler,
    quotient::{Quantity, Quotient},
    value::{MISUSED, Typed, number},
};
use crate::{
    Bounds, Error, Field, Input, Wire,
    calendar::EPOCH,
    circuit::{Builder, ONE},
    plan::{Type, whole},
    relation::Op,
    value::{DAY, MICROSECONDS},
};

impl Compiler {
    pub(super) fn of_calendar(
        &mut self,
        frame: usize,
        op: &Op,
        operand: Typed,
    ) -> Result<Typed, Error> {
        if matches!(op, Op::Field(_) | Op::Microseconds)
            && !matches!(operand.kind, Type::Date | Type::Timestamp | Type::Null)
        {
            return Err(Error::BadFormula("it takes for a date what is not"));
        }
        let whole_number = match op {
            Op::Microseconds => return Ok(Typed::of_number(operand.number)),
            Op::Field(field) => return self.field(frame, &operand, *field),
            _ => self.gates(frame).rounded_down(&number(operand)?)?,
        };
        let (kind, number) = match op {
            Op::Timestamp => (Type::Timestamp, whole_number),
            Op::Date => (
                Type::Date,
                Quotient { unit: whole_number.unit * whole(DAY * MICROSECONDS), ..whole_number },
            ),
            Op::MonthStart => {
                let gates = self.gates(frame);
                let months = gates.scale(whole_number.unit.to_integer(), whole_number.top);
                (
                    Type::Number,
                    Quotient { unit: One::one(), top: gates.month_start(months), ..whole_number },
                )
            }
            _ => return Err(MISUSED),
        };
        Ok(Typed { kind, number: number.into() })
    }

    fn field(&mut self, frame: usize, time: &Typed, field: Field) -> Result<Typed, Error> {
        let time = self.exact(frame, time)?;
        let guards = Vec::from_iter(time.needs.iter().copied());
        if let Some((index, column, present)) = self.column_at(frame, time.top)
            && let Some(tick) = column.kind.tick().filter(|&tick| time.unit == whole(tick))
            && Field::signed(column).contains(&field)
            && (present == ONE || time.needs.contains(&present))
        {
            let [lo, hi] =
                field.cycle().unwrap_or([column.min, column.max].map(|it| field.of(it * tick)));
            let bounds =
                if present == ONE { Bounds::new(lo, hi) } else { Bounds::new(lo, hi).or_zero() };
            let top = self.gates(frame).input(Input::Field(index, field).into(), bounds);
            return Ok(Typed::new(Type::Number, One::one(), top, &guards));
        }

        let gates = self.gates(frame);
        let mut count = |seconds: i64| {
            let (by, per) = (&time.unit / whole(seconds * MICROSECONDS)).into_raw();
            let (top, bottom) = (gates.scale(by, time.top), gates.constant(per));
            gates.floor(top, bottom)
        };
        let [days, hours, minutes] = [DAY, 3600, 60].map(&mut count);
        let top = match field {
            Field::Days => days,
            Field::Hour => gates.affine(&[(1, hours), (-24, days)], 0),
            Field::Minute => gates.affine(&[(1, minutes), (-60, hours)], 0),
            Field::Weekday => {
                let from_sunday = gates.affine(&[(1, days)], 4);
                gates.divided(from_sunday, 7)[1]
            }
            Field::Year => gates.civil(days)[0],
            Field::Month => gates.civil(days)[1],
            Field::Day => gates.civil(days)[2],
            Field::DayOfYear => {
                let year = gates.civil(days)[0];
                let january = gates.scale(12, year);
                let first = gates.month_start(january);
                gates.affine(&[(1, days), (-1, first)], 1)
            }
        };
        let top = field.cycle().map_or(top, |[lo, hi]| gates.narrow(top, &Bounds::new(lo, hi)));
        Ok(Typed::new(Type::Number, One::one(), top, &guards))
    }
}

impl Builder<Quantity> {
    fn affine(&mut self, terms: &[(i64, Wire)], constant: i64) -> Wire {
        self.linear(terms.iter().chain([&(constant, ONE)]).map(|&(c, wire)| (c.into(), wire)))
    }

    /// The quotient, rounded down, and the remainder.
    fn divided(&mut self, wire: Wire, by: i64) -> [Wire; 2] {
        let divisor = self.constant(by);
        let quotient = self.floor(wire, divisor);
        let remainder = self.affine(&[(1, wire), (-by, quotient)], 0);
        [quotient, self.narrow(remainder, &Bounds::new(0, by - 1))]
    }

    /// With `n = factor·wire + shift`: `⌊n/by⌋`, and `⌊(n mod by)/factor⌋`.
    fn cut(&mut self, wire: Wire, [factor, shift, by]: [i64; 3]) -> [Wire; 2] {
        let scaled = self.affine(&[(factor, wire)], shift);
        let [quotient, remainder] = self.divided(scaled, by);
        [quotient, self.divided(remainder, factor)[0]]
    }

    fn civil(&mut self, days: Wire) -> [Wire; 3] {
        let [century, in_century] = self.cut(days, [4, 4 * EPOCH + 3, 146_097]);
        let [year, in_year] = self.cut(in_century, [4, 3, 1461]);
        let [month, day] = self.cut(in_year, [5, 2, 153]);
        let is_next_year = self.divided(month, 10)[0];
        [
            self.affine(&[(100, century), (1, year), (1, is_next_year)], 0),
            self.affine(&[(1, month), (-12, is_next_year)], 3),
            self.affine(&[(1, day)], 1),
        ]
    }

    fn month_start(&mut self, months: Wire) -> Wire {
        let from_march = self.affine(&[(1, months)], -2);
        let [year, month] = self.divided(from_march, 12);
        let fifths = self.affine(&[(153, month)], 2);
        let [fourth, hundredth, in_year] =
            [(year, 4), (year, 100), (fifths, 5)].map(|(wire, by)| self.divided(wire, by)[0]);
        let four_hundredth = self.divided(hundredth, 4)[0];
        self.affine(
            &[(365, year), (1, fourth), (-1, hundredth), (1, four_hundredth), (1, in_year)],
            -EPOCH,
        )
    }
}
