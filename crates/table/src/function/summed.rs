//! A function as a query, for one whose sums are polynomials in the cells of a single row.
//!
//! A proof is about the exact query built here, so these rules are part of the file format.

use hs_query::{Expression, Function, Predicate, Query, Schema, Select, Statistic as Aggregated};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::call::Call;
use super::expression::{Expr, Series};
use super::finish::Finish;
use super::statistic::Statistic;
use crate::answer::Figure;
use crate::error::{Error, Result};
use crate::manifest::Manifest;

impl Call {
    /// The query whose one output is the function's value, if there is one.
    pub(crate) fn as_query(
        &self,
        manifest: &Manifest,
        schema: &Schema,
    ) -> Result<Option<(Select, Finish)>> {
        let Some((select, finish)) = self.summed(manifest, schema)? else { return Ok(None) };
        // The first sums are those of `x` and of `y`.
        let argument = |index: usize| match &select.aggregates[index].function {
            Function::Of(_, term) => term.clone(),
            _ => unreachable!("it is a sum"),
        };
        let function = match self.function().statistic {
            Statistic::Of(statistic) => Function::Of(statistic, argument(0)),
            Statistic::OfPairs(statistic) => Function::OfPairs(statistic, argument(1), argument(0)),
            Statistic::WeightedMean => return Ok(None),
        };
        Ok(Some((Select { aggregates: vec![function.into()], ..select }, finish)))
    }

    /// The query of the function's sums, if there is one. A row with a NULL in a chosen column
    /// counts in none of them.
    pub(crate) fn summed(
        &self,
        manifest: &Manifest,
        schema: &Schema,
    ) -> Result<Option<(Select, Finish)>> {
        let (function, chosen) = (self.function(), self.choose_columns(manifest)?);
        self.check()?;
        let aggregate = |sum: &Expr| match sum {
            Expr::Sum(term) => Some(Function::Of(Aggregated::Sum, of_row(term, &chosen)?)),
            _ => None,
        };
        let Some(sums) = function.sums.iter().map(aggregate).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let nullable = chosen.iter().filter(|&&column| schema.columns()[column].nullable);
        let present: Vec<_> =
            nullable.map(|&column| Predicate::Not(Predicate::IsNull(column).into())).collect();
        let select = Select {
            filter: (!present.is_empty()).then_some(Predicate::All(present)),
            aggregates: sums.into_iter().map(Into::into).collect(),
            ..Select::default()
        };
        Ok(Some((select, self.finish(manifest, &chosen))))
    }
}

fn of_row(term: &Expr, chosen: &[usize]) -> Option<Expression> {
    let each =
        |parts: &[Expr]| parts.iter().map(|part| of_row(part, chosen)).collect::<Option<_>>();
    Some(match term {
        Expr::Number(number) => Expression::Constant(number.clone()),
        Expr::Cell(Series::Column(index), None) => Expression::Column(chosen[*index]),
        Expr::Add(parts) => Expression::Sum(each(parts)?),
        Expr::Multiply(parts) => Expression::Product(each(parts)?),
        Expr::Negate(inner) => Expression::Product(vec![
            Expression::Constant(-BigRational::one()),
            of_row(inner, chosen)?,
        ]),
        Expr::Invert(inner) => match &**inner {
            Expr::Number(number) if !number.is_zero() => Expression::Constant(number.recip()),
            _ => return None,
        },
        // The limit on the degree bounds the copies, so long as they have one.
        Expr::Power(base, exponent) if term.degree() > 0 => {
            Expression::Product(vec![of_row(base, chosen)?; *exponent as usize])
        }
        _ => return None,
    })
}

impl Finish {
    /// The answer, from that of the query that [`Call::as_query`] made. That `may_skip_rows` if it has
    /// a filter.
    pub fn of_answer(
        &self,
        query: &Query,
        answer: &hs_query::Answer,
        may_skip_rows: bool,
    ) -> Result<Figure> {
        let value = query.rows(answer)?.first().and_then(|row| row[0].number());
        let cause = match self.function.statistic {
            statistic if !may_skip_rows => statistic.undefined(self.rows),
            Statistic::OfPairs(_) => {
                "there are not two rows without a NULL, or a column is constant"
            }
            _ => "too many rows have a NULL in a column that is read",
        };
        let value = value.ok_or_else(|| Error::Undefined(cause.into()))?;
        Ok(self.figure(value, (!may_skip_rows).then_some(0)))
    }
}
