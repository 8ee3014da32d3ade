//! A column's exact numbers, on their way to integers at one scale.

use super::sentinel;
use crate::amount::Amount;
use crate::error::Fault;
use crate::limits::MAX_SCALE;
use crate::number::{Decimal, Mark};
use crate::options::Options;
use crate::table::{Column, Table};

/// Every number of this many digits fits 64 bits.
const SAFE_DIGITS: u32 = 18;

pub struct Figures {
    round: Option<u32>,
    /// The runs of nines that the user says are data.
    literals: Vec<Decimal>,
    /// Each number's digits and how many of them follow its point, or zeros if they do not fit.
    digits: Vec<i64>,
    places: Vec<u8>,
    written_places: u32,
    whole_digits: u32,
    /// The first row with the most decimal places, and its number.
    finest: (usize, Decimal),
    /// The first row whose digits do not fit, and the first whose whole part does not.
    too_long: Option<(usize, Decimal)>,
    too_large: Option<(usize, Decimal)>,
    /// The runs of nines, as they are written.
    suspects: Vec<(usize, Decimal)>,
}

/// The number that keeps a column from being read.
pub struct Misfit {
    pub row: usize,
    #[cfg_attr(not(feature = "arrow"), expect(dead_code, reason = "text is quoted as it is"))]
    pub number: Decimal,
    pub fault: Fault,
}

impl Figures {
    /// The user may spell a literal with the column's `mark`, or with a point.
    pub fn new(options: &Options, mark: Mark, round: Option<u32>) -> Figures {
        let readings =
            |word: &String| [mark, Mark::Point].map(|it| Amount::of(word.trim()).value(it));
        Figures {
            round,
            literals: options.literals.iter().flat_map(readings).flatten().collect(),
            digits: Vec::new(),
            places: Vec::new(),
            written_places: 0,
            whole_digits: 0,
            finest: (0, Decimal::new(0, 0)),
            too_long: None,
            too_large: None,
            suspects: Vec::new(),
        }
    }

    /// Takes a number that is written with this many places, trailing zeros included.
    pub fn push(&mut self, number: Decimal, written_places: u32) {
        self.note_nines(number);
        self.keep(number, written_places);
    }

    /// As [`push`](Self::push), for a hundredth of the number.
    pub fn push_percentage(&mut self, number: Decimal, written_places: u32) {
        self.note_nines(number);
        self.keep(number.percent(), written_places + 2);
    }

    fn note_nines(&mut self, written: Decimal) {
        if written.nines() > 1 && !self.literals.contains(&written) {
            self.suspects.push((self.digits.len(), written));
        }
    }

    fn keep(&mut self, number: Decimal, written_places: u32) {
        let row = self.digits.len();
        let number = self.round.map_or(number, |places| number.rounded(places));
        self.written_places = self.written_places.max(written_places);
        self.whole_digits = self.whole_digits.max(number.whole_digits());
        if number.places() > self.finest.1.places() {
            self.finest = (row, number);
        }
        let fitted = number.scaled(number.places()).zip(u8::try_from(number.places()).ok());
        if fitted.is_none() {
            self.too_long.get_or_insert((row, number));
            if number.rounded(0).scaled(0).is_none() {
                self.too_large.get_or_insert((row, number));
            }
        }
        let (digits, places) = fitted.unwrap_or_default();
        self.digits.push(digits);
        self.places.push(places);
    }

    /// Fills in the scale and the values of a column that has its NULLs.
    pub fn finish(mut self, column: &mut Column, table: &mut Table) -> Result<(), Misfit> {
        let misfit = |(row, number), fault| Err(Misfit { row, number, fault });
        let (scale, fitting) =
            (self.finest.1.places(), SAFE_DIGITS.saturating_sub(self.whole_digits));
        // No rounding mends this one, so it comes first.
        if let Some(found) = self.too_large {
            return misfit(found, Fault::TooLarge);
        }
        if scale > MAX_SCALE {
            return misfit(self.finest, Fault::TooFine { fitting });
        }
        let other_line = table.lines.get(self.finest.0).copied().unwrap_or(0);
        let overflow = Fault::TooLargeAtScale { scale, other_line, fitting };
        if let Some(found) = self.too_long {
            return misfit(found, overflow);
        }
        for (row, (digits, &places)) in self.digits.iter_mut().zip(&self.places).enumerate() {
            let factor = 10i64.checked_pow(scale - u32::from(places));
            match factor.and_then(|factor| digits.checked_mul(factor)) {
                Some(value) => *digits = value,
                None if *digits == 0 => {}
                None => {
                    let number = Decimal::new((*digits).into(), -i32::from(places));
                    return misfit((row, number), overflow);
                }
            }
        }

        let most_places = self.round.unwrap_or(MAX_SCALE);
        column.written_places = self.written_places.min(most_places).max(scale);
        (column.scale, column.values) = (scale, self.digits);
        table.rounded = table.rounded.into_iter().chain(self.round).min();
        match sentinel::find(column, &self.suspects) {
            Some(found) => misfit(found, Fault::MayBeMissing),
            None => Ok(()),
        }
    }
}
