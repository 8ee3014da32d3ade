//! The way from a function's proved sums to its value.

use hs_core::Fingerprint;
use hs_core::wire::Integer;
use hs_query::Number;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;
use serde::{Deserialize, Serialize};

use super::parse::Function;
use super::weights::WeightsSummary;
use crate::answer::Figure;
use crate::error::{Error, Result};
use crate::limits;
use crate::list::AtMost;
use crate::wording::Wording;

/// All that the answer needs beside the proved sums. Its size ignores the row count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredFinish", try_from = "StoredFinish")]
pub struct Finish {
    pub function: Function,
    /// The names of the columns read, in the function's order.
    pub columns: Vec<String>,
    pub weights: Option<WeightsSummary>,
    pub rows: usize,
    /// What each output of a program is multiplied by.
    pub factors: Vec<BigRational>,
}

impl Finish {
    /// The answer, from the outputs of all the programs in order.
    pub fn of_outputs(&self, outputs: &[BigInt]) -> Result<Figure> {
        hs_core::Rejection::ResultCount.unless(outputs.len() == self.factors.len())?;
        let sums: Vec<_> = self.factors.iter().zip(outputs).map(|(f, output)| f * output).collect();
        self.of_sums(&sums, self.rows)
    }

    /// The answer, from sums over `counted` of the rows.
    pub fn of_sums(&self, sums: &[BigRational], counted: usize) -> Result<Figure> {
        let value = self.function.statistic.finish(sums, counted, self.weights.as_ref())?;
        Ok(self.figure(value, Some(self.rows - counted)))
    }

    pub(super) fn figure(&self, value: Number, nulls: Option<usize>) -> Figure {
        Figure {
            value,
            function: self.function.name().to_owned(),
            columns: self.columns.clone(),
            weights: self.weights.clone(),
            nulls,
            revealed: Vec::new(),
        }
    }

    pub fn wording(&self) -> Wording {
        Wording::Function {
            function: self.function.name().to_owned(),
            columns: self.columns.clone(),
            weights: self.weights.as_ref().map(|weights| weights.digest),
        }
    }
}

pub type Fraction = (Integer, Integer);
pub type StoredWeights = (usize, Fraction, Fingerprint);
type StoredFinish =
    (String, AtMost<String, 3>, Option<StoredWeights>, usize, AtMost<Fraction, { limits::SUMS }>);

impl From<Finish> for StoredFinish {
    fn from(Finish { function, columns, weights, rows, factors }: Finish) -> StoredFinish {
        let store = |number: BigRational| {
            let (numerator, denominator) = number.into_raw();
            (Integer(numerator), Integer(denominator))
        };
        let weights = weights.map(|it| (it.zeros, store(it.sum), it.digest));
        let factors = AtMost(factors.into_iter().map(store).collect());
        (function.name().to_owned(), AtMost(columns), weights, rows, factors)
    }
}

impl TryFrom<StoredFinish> for Finish {
    type Error = Error;

    fn try_from(stored: StoredFinish) -> Result<Finish> {
        let (function, AtMost(columns), weights, rows, AtMost(factors)) = stored;
        let damaged = || Error::Undefined("its fractions do not fit its function".into());
        let load = |(Integer(numerator), Integer(denominator)): Fraction| {
            let fits = numerator.bits().max(denominator.bits()) <= limits::CONSTANT_BITS;
            let is_sound = fits && denominator.is_positive();
            is_sound.then(|| BigRational::new(numerator, denominator)).ok_or_else(damaged)
        };
        let weights = match weights {
            Some((zeros, sum, digest)) => {
                Some(WeightsSummary { count: rows, zeros, sum: load(sum)?, digest })
            }
            None => None,
        };
        let function: Function = function.parse()?;
        if factors.len() != function.sums.len() {
            return Err(damaged());
        }
        let factors = factors.into_iter().map(load).collect::<Result<_>>()?;
        Ok(Finish { function, columns, weights, rows, factors })
    }
}
