//! The named functions: the sums that each needs, and how the verifier finishes it from them.

use hs_reader::Column;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use crate::error::{Error, Result};
use crate::exact::{Value, power_of_ten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Sum,
    Mean,
    Variance,
    Stdev,
    PopulationVariance,
    PopulationStdev,
    WeightedSum,
    WeightedMean,
    Covariance,
    Correlation,
}

use Statistic::*;

pub const NAMES: [(&str, Statistic); 10] = [
    ("sum", Sum),
    ("mean", Mean),
    ("variance", Variance),
    ("stdev", Stdev),
    ("pvariance", PopulationVariance),
    ("pstdev", PopulationStdev),
    ("weighted-sum", WeightedSum),
    ("weighted-mean", WeightedMean),
    ("covariance", Covariance),
    ("correlation", Correlation),
];

pub fn total(column: &Column) -> BigRational {
    let total: i128 = column.values.iter().copied().map(i128::from).sum();
    BigRational::new(total.into(), power_of_ten(column.scale))
}

fn defined_if(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Undefined(otherwise.into())) }
}

impl Statistic {
    /// The sums to prove, in the order that [`Statistic::finish`] takes them.
    pub fn sums(self) -> &'static [&'static str] {
        match self {
            Sum | Mean => &["sum(x)"],
            Variance | Stdev | PopulationVariance | PopulationStdev => &["sum(x)", "sum(x^2)"],
            WeightedSum | WeightedMean => &["sum(w*x)"],
            Covariance => &["sum(x)", "sum(y)", "sum(x*y)"],
            Correlation => &["sum(x)", "sum(y)", "sum(x*y)", "sum(x^2)", "sum(y^2)"],
        }
    }

    /// What the statistic divides by, which is known before any sum is.
    pub fn divisor(self, rows: usize, weights: Option<&Column>) -> Result<BigRational> {
        let n = BigInt::from(rows);
        let divisor: BigRational = match (self, weights) {
            (Mean, _) => n.into(),
            (Variance | Stdev | Covariance | Correlation, _) => (&n * (&n - 1u8)).into(),
            (PopulationVariance | PopulationStdev, _) => (&n * &n).into(),
            (WeightedMean, Some(weights)) => {
                let total = total(weights);
                defined_if(!total.is_zero(), "the weights add up to zero, so they give no mean")?;
                total
            }
            _ => BigInt::from(1).into(),
        };
        defined_if(!divisor.is_zero(), "this statistic needs at least two rows")?;
        Ok(divisor)
    }

    pub fn finish(self, sums: &[BigRational], rows: usize, divisor: &BigRational) -> Result<Value> {
        // n·Σab − Σa·Σb, which is n² times the population covariance of a and b.
        let spread =
            |a: usize, b: usize, ab: usize| &sums[ab] * BigInt::from(rows) - &sums[a] * &sums[b];
        let own_spread = |a, squares| {
            let spread = spread(a, a, squares);
            defined_if(
                !spread.is_negative(),
                "no data has these sums: their variance is negative",
            )?;
            Ok::<_, Error>(spread)
        };
        Ok(match self {
            Sum | Mean | WeightedSum | WeightedMean => (&sums[0] / divisor).into(),
            Variance | PopulationVariance => (own_spread(0, 1)? / divisor).into(),
            Stdev | PopulationStdev => Value::root(own_spread(0, 1)? / divisor),
            Covariance => (spread(0, 1, 2) / divisor).into(),
            Correlation => {
                let radicand = own_spread(0, 3)? * own_spread(1, 4)?;
                defined_if(
                    !radicand.is_zero(),
                    "a column is constant, so there is no correlation",
                )?;
                Value::over_root(&spread(0, 1, 2), &radicand)
            }
        })
    }
}
