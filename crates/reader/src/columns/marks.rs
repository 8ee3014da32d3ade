//! The decimal mark that a column shows.

use crate::error::Fault;
use crate::number::{Mark, Spelling};

/// What the cells so far say about the mark. The arrays are indexed by [`Mark`].
#[derive(Default)]
pub struct Evidence {
    /// The first row that is a number under this mark only.
    only: [Option<usize>; 2],
    /// The first row in which this symbol may start a fraction or group thousands.
    either: [Option<usize>; 2],
    /// Whether some cell uses this symbol in a way that leaves no doubt.
    settled: [bool; 2],
    /// A doubtful cell such as `2.500`.
    has_padded: bool,
    has_whole: bool,
    has_three_digit_whole: bool,
}

const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];

impl Evidence {
    pub fn add(&mut self, row: usize, figure: &str, spelling: Spelling) {
        match spelling {
            Spelling::Neutral => {
                self.has_whole = true;
                self.has_three_digit_whole |= figure.trim_start_matches('-').len() == 3;
            }
            Spelling::Only(mark) => {
                self.only[mark as usize].get_or_insert(row);
                for symbol in MARKS {
                    let settled = &mut self.settled[symbol as usize];
                    *settled = *settled || figure.bytes().any(|b| char::from(b) == symbol.symbol());
                }
            }
            Spelling::Either(symbol) => {
                self.either[symbol as usize].get_or_insert(row);
                self.has_padded |= figure.ends_with('0');
            }
        }
    }

    /// The mark, or the row that leaves it open. `1,234` is read only if another cell uses its
    /// comma in a way that leaves no doubt.
    pub fn mark(&self, point_is_usual: bool, lines: &[usize]) -> Result<Mark, (usize, Fault)> {
        let shown = match self.only {
            [Some(point), Some(comma)] => {
                let other_line = lines[point.min(comma)];
                return Err((point.max(comma), Fault::MixedMarks { other_line }));
            }
            [Some(_), None] => Some(Mark::Point),
            [None, Some(_)] => Some(Mark::Comma),
            [None, None] => None,
        };
        // 987 beside 1.234 suggests thousands. So does 45 beside 2.500: a writer that pads
        // fractions would have padded both.
        let grouped = self.has_three_digit_whole || (self.has_whole && self.has_padded);
        for mark in MARKS {
            let Some(row) = self.either[mark as usize] else { continue };
            let usual = mark == Mark::Point && shown.is_none() && point_is_usual && !grouped;
            if !self.settled[mark as usize] && !usual {
                return Err((row, Fault::AmbiguousMark { mark }));
            }
        }
        Ok(shown.unwrap_or(Mark::Point))
    }
}
