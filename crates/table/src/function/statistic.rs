//! The named functions. Each is a few sums, and the aggregate of SQL that finishes them.

use hs_query::{Number, PairStatistic, Statistic as Aggregate, Sums};
use num_rational::BigRational;
use num_traits::Zero;

use super::weights::WeightsSummary;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// From Σx, and Σx² if it follows.
    Of(Aggregate),
    /// From Σx, Σy and Σxy, and Σx² and Σy² if they follow.
    OfPairs(PairStatistic),
    /// Its one sum, over that of the weights.
    WeightedMean,
}

use Statistic::{Of, OfPairs, WeightedMean};

const SQUARES: &[&str] = &["sum(x)", "sum(x^2)"];

/// Each name with its sums, in the order in which they are proved.
pub const NAMED: [(&str, Statistic, &[&str]); 10] = [
    ("sum", Statistic::SUM, &["sum(x)"]),
    ("mean", Of(Aggregate::Avg), &["sum(x)"]),
    ("variance", Of(Aggregate::VarSamp), SQUARES),
    ("stdev", Of(Aggregate::StddevSamp), SQUARES),
    ("pvariance", Of(Aggregate::VarPop), SQUARES),
    ("pstdev", Of(Aggregate::StddevPop), SQUARES),
    ("weighted-sum", Statistic::SUM, &["sum(w*x)"]),
    ("weighted-mean", WeightedMean, &["sum(w*x)"]),
    ("covariance", OfPairs(PairStatistic::CovarSamp), &["sum(x)", "sum(y)", "sum(x*y)"]),
    (
        "correlation",
        OfPairs(PairStatistic::Corr),
        &["sum(x)", "sum(y)", "sum(x*y)", "sum(x^2)", "sum(y^2)"],
    ),
];

impl Statistic {
    /// The value is the one sum itself, as that of a polynomial is.
    pub const SUM: Statistic = Of(Aggregate::Sum);

    pub fn finish(
        self,
        sums: &[BigRational],
        count: usize,
        weights: Option<&WeightsSummary>,
    ) -> Result<Number> {
        let sum = |index: usize| sums.get(index).cloned().unwrap_or_default();
        let value = match self {
            Of(aggregate) => {
                aggregate.of(&Sums { count, x: sum(0), xx: sum(1), ..Sums::default() })
            }
            OfPairs(aggregate) => aggregate.of(&Sums {
                count,
                x: sum(0),
                y: sum(1),
                xy: sum(2),
                xx: sum(3),
                yy: sum(4),
            }),
            WeightedMean => {
                let total = weights.map(|weights| &weights.sum).filter(|total| !total.is_zero());
                total.map(|total| (sum(0) / total).into())
            }
        };
        value.ok_or_else(|| Error::Undefined(self.undefined(count).into()))
    }

    /// Why it has no value on so many rows.
    pub fn undefined(self, count: usize) -> &'static str {
        match self {
            WeightedMean => "the weights add up to zero, so they give no mean",
            _ if count < 2 => "this statistic needs at least two rows",
            OfPairs(_) => "a column is constant, so there is no correlation",
            Of(_) => "no data has these sums: their variance is negative",
        }
    }
}
