//! A question that has met a table: its programs, and the way from their outputs to the answer.

use std::fmt;

use hs_core::wire::Integer;
use hs_core::{Fingerprint, Program, envelope};
use hs_reader::Column;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use serde::{Deserialize, Serialize};

use super::parse::Function;
use super::statistic::total;
use crate::claim::Claim;
use crate::error::{Error, Result};
use crate::exact::Value;
use crate::limits;
use crate::list::AtMost;

pub struct Plan {
    /// The sums, shared out in order.
    pub programs: Vec<Program>,
    pub finish: Finish,
}

/// All that the answer needs beside the programs' outputs. Its size ignores the row count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredFinish", try_from = "StoredFinish")]
pub struct Finish {
    pub function: Function,
    /// The names of the columns read, in the function's order.
    pub columns: Vec<String>,
    pub weights: Option<Weights>,
    pub rows: usize,
    /// What each output is multiplied by.
    pub factors: Vec<BigRational>,
    pub divisor: BigRational,
}

impl Finish {
    /// The answer, from the outputs of all the programs in order.
    pub fn answer(&self, outputs: &[BigInt]) -> Result<Figure> {
        if outputs.len() != self.factors.len() {
            return Err(hs_core::Error::from(hs_core::Rejection::ResultCount).into());
        }
        let sums: Vec<_> = self.factors.iter().zip(outputs).map(|(f, output)| f * output).collect();
        self.conclude(&sums)
    }

    pub(super) fn conclude(&self, sums: &[BigRational]) -> Result<Figure> {
        Ok(Figure {
            value: self.function.statistic.finish(sums, self.rows, &self.divisor)?,
            function: self.function.name().to_owned(),
            columns: self.columns.clone(),
            weights: self.weights.clone(),
            nulls: 0,
            revealed: Some(Vec::new()),
        })
    }

    pub fn claim(&self) -> Claim {
        Claim::Function {
            function: self.function.name().to_owned(),
            columns: self.columns.clone(),
            weights: self.weights.as_ref().map(|weights| weights.digest),
        }
    }
}

/// A function's value, and what it was taken of. It prints as `mean(grade) = 82.875`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// The exact result.
    pub value: Value,
    /// The function's name or text.
    pub function: String,
    /// The columns that it read, in its order.
    pub columns: Vec<String>,
    /// The weights that it read. They decide the result as much as the data does.
    pub weights: Option<Weights>,
    /// The rows that it left out for a NULL in one of those columns.
    pub nulls: usize,
    /// Under a scheme that hides the data, all that the proof shows beyond this and the manifest.
    pub revealed: Option<Vec<String>>,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Figure { value, function, .. } = self;
        let columns = self.columns.join(", ");
        match function.contains(['(', '[']) {
            true => write!(f, "{function} on {columns} = {value}")?,
            false => write!(f, "{function}({columns}) = {value}")?,
        }
        f.write_str(if value.is_rounded() { " (rounded)" } else { "" })
    }
}

/// What tells one list of weights from another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Weights {
    /// How many there are.
    pub count: usize,
    /// How many are zero, and so leave their row out.
    pub zeros: usize,
    /// Their sum.
    pub sum: BigRational,
    /// The BLAKE3 hash of `["hs weights", scale, [scaled weights]]` in CBOR.
    pub digest: Fingerprint,
}

impl Weights {
    pub(crate) fn of(column: &Column) -> Weights {
        Weights {
            count: column.values.len(),
            zeros: column.values.iter().filter(|weight| **weight == 0).count(),
            sum: total(column),
            digest: envelope::digest(&("hs weights", column.scale, &column.values)).into(),
        }
    }
}

type Arguments = AtMost<String, 3>;
type Fraction = (Integer, Integer);
type StoredWeights = (usize, Fraction, Fingerprint);
type StoredFinish =
    (String, Arguments, Option<StoredWeights>, usize, AtMost<Fraction, { limits::SUMS }>, Fraction);

impl From<Finish> for StoredFinish {
    fn from(Finish { function, columns, weights, rows, factors, divisor }: Finish) -> StoredFinish {
        let store = |number: BigRational| {
            let (numerator, denominator) = number.into_raw();
            (Integer(numerator), Integer(denominator))
        };
        let weights = weights.map(|it| (it.zeros, store(it.sum), it.digest));
        let factors = AtMost(factors.into_iter().map(store).collect());
        (function.name().to_owned(), AtMost(columns), weights, rows, factors, store(divisor))
    }
}

impl TryFrom<StoredFinish> for Finish {
    type Error = Error;

    fn try_from(stored: StoredFinish) -> Result<Finish> {
        let (function, AtMost(columns), weights, rows, AtMost(factors), divisor) = stored;
        let damaged = || Error::Undefined("its fractions do not fit its function".into());
        let load = |(Integer(numerator), Integer(denominator)): Fraction| {
            let fits = numerator.bits().max(denominator.bits()) <= limits::CONSTANT_BITS;
            let is_sound = fits && denominator.is_positive();
            is_sound.then(|| BigRational::new(numerator, denominator)).ok_or_else(damaged)
        };
        let weights = match weights {
            Some((zeros, sum, digest)) => {
                Some(Weights { count: rows, zeros, sum: load(sum)?, digest })
            }
            None => None,
        };
        let (function, divisor): (Function, _) = (function.parse()?, load(divisor)?);
        if divisor.is_zero() || factors.len() != function.sums.len() {
            return Err(damaged());
        }
        let factors = factors.into_iter().map(load).collect::<Result<_>>()?;
        Ok(Finish { function, columns, weights, rows, factors, divisor })
    }
}
