//! A column's cells as integers with one decimal mark and one scale.

use anyhow::{Result, anyhow, bail};
use csv::StringRecord;

use super::Column;
use super::number::{Decimal, Mark, Spelling, spelling};
use super::options::Options;
use crate::limits;
use crate::terminal::quoted;

/// The cells of one column, each known to be a number under some mark.
pub struct Cells<'a> {
    pub name: String,
    pub texts: StringRecord,
    pub lines: &'a [usize],
}

impl Cells<'_> {
    /// `point_is_usual` says whether the rest of the table lets `1.234` pass for a fraction.
    pub fn into_column(self, options: &Options, point_is_usual: bool) -> Result<Column> {
        let mark = match options.decimal {
            Some(mark) => mark,
            None => self.detect_mark(point_is_usual)?,
        };
        let read = |(row, text)| match Decimal::parse(text, mark) {
            Some(number) => Ok(options.round.map_or(number, |places| number.rounded(places))),
            None => Err(anyhow!(
                "{} is not a number with the decimal mark \"{}\"; mend it or check --decimal",
                self.describe(row),
                mark.symbol()
            )),
        };
        let numbers = self.texts.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
        let scale = numbers.iter().map(|number| number.places()).max().unwrap_or(0);
        let finest = numbers.iter().position(|number| number.places() == scale).unwrap_or(0);
        if scale > limits::SCALE {
            let cell = self.describe(finest);
            bail!("{cell} has more than {} decimal places; give --round", limits::SCALE);
        }
        let scaled = |(row, number): (usize, &Decimal)| match number.scaled(scale) {
            Some(value) => Ok(value),
            None if number.rounded(0).scaled(0).is_none() => {
                Err(anyhow!("{} does not fit a 64-bit integer", self.describe(row)))
            }
            None => Err(anyhow!(
                "{} does not fit a 64-bit integer at the {scale} decimal places that line {} \
                 needs; give --round with fewer places",
                self.describe(row),
                self.lines[finest]
            )),
        };
        let values = numbers.iter().enumerate().map(scaled).collect::<Result<_>>()?;
        Ok(Column { name: self.name, scale, values })
    }

    fn describe(&self, row: usize) -> String {
        let (name, text) = (quoted(&self.name), quoted(&self.texts[row]));
        format!("line {}, column {name}: {text}", self.lines[row])
    }

    /// The mark that the column itself shows. `1,234` is read only if another cell uses its
    /// comma in a way that leaves no doubt.
    fn detect_mark(&self, point_is_usual: bool) -> Result<Mark> {
        let spellings: Vec<_> = self.texts.iter().map(spelling).collect();
        let first = |wanted| spellings.iter().position(|spelling| *spelling == Some(wanted));
        let shown = match (first(Spelling::Only(Mark::Point)), first(Spelling::Only(Mark::Comma))) {
            (Some(point), Some(comma)) => bail!(
                "{} has another decimal mark than line {}; mend the file so that one --decimal \
                 fits every cell",
                self.describe(point.max(comma)),
                self.lines[point.min(comma)]
            ),
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            (None, None) => None,
        };
        let cells = || self.texts.iter().zip(&spellings);
        for symbol in [Mark::Point, Mark::Comma] {
            let Some(row) = first(Spelling::Either(symbol)) else { continue };
            let settled = cells().any(|(text, spelling)| {
                matches!(spelling, Some(Spelling::Only(_))) && text.contains(symbol.symbol())
            });
            // 987 beside 1.234 suggests thousands. So does 45 beside 2.500: a writer that pads
            // fractions would have padded both.
            let padded = cells().any(|(text, spelling)| {
                matches!(spelling, Some(Spelling::Either(_))) && text.ends_with('0')
            });
            let grouped = cells().any(|(text, spelling)| {
                *spelling == Some(Spelling::Neutral)
                    && (padded || text.trim_start_matches('-').len() == 3)
            });
            let usual = symbol == Mark::Point && shown.is_none() && point_is_usual && !grouped;
            if !settled && !usual {
                bail!(
                    "{} is ambiguous: its \"{}\" may start a fraction or group thousands; give \
                     --decimal point or --decimal comma",
                    self.describe(row),
                    symbol.symbol()
                );
            }
        }
        Ok(shown.unwrap_or(Mark::Point))
    }
}
