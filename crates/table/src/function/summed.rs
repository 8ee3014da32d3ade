//! A function as a query, for one whose sums are polynomials in the cells of a single row.
//!
//! A proof is about the exact query built here, so these rules are part of the file format.

use hs_query::{Expression, Predicate, Query, Schema, Select, Statistic as Aggregated};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::call::Call;
use super::expression::{Expr, Series};
use super::finish::Finish;
use super::statistic::Statistic;
use crate::answer::Figure;
use crate::error::{Error, Result};
use crate::manifest::Manifest;

impl Call {
    /// The query of the function's sums and then of their row count, if there is one. A row with a
    /// NULL in a chosen column counts in none of them.
    pub(crate) fn summed(
        &self,
        manifest: &Manifest,
        schema: &Schema,
    ) -> Result<Option<(Query, Finish)>> {
        let (function, chosen) = (self.function(), self.choose_columns(manifest)?);
        self.check()?;
        let aggregate = |sum: &Expr| match sum {
            Expr::Sum(term) => {
                Some(hs_query::Function::Of(Aggregated::Sum, of_row(term, &chosen)?))
            }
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
            aggregates: sums
                .into_iter()
                .chain([hs_query::Function::CountRows])
                .map(Into::into)
                .collect(),
            ..Select::default()
        };
        // What is past a query's limits may still be within a program's.
        Ok(Query::compile(schema, &select)
            .ok()
            .map(|query| (query, self.finish(manifest, &chosen))))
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
    /// The answer, from that of the query that [`Call::summed`] made.
    pub fn of_groups(&self, query: &Query, groups: &hs_query::Answer) -> Result<Figure> {
        let number = |value: &hs_query::Value| match value {
            hs_query::Value::Number(number) => Ok(number.clone()),
            _ => Err(Error::Undefined("every row has a NULL in a column that is read".into())),
        };
        let aggregates = &query.rows(groups)?[0].aggregates;
        let mut sums = aggregates.iter().map(number).collect::<Result<Vec<_>>>()?;
        let count = sums.pop().and_then(|count| count.to_usize()).expect("the count is in range");
        let shown: &[usize] = if self.function.statistic == Statistic::SUM { &[0] } else { &[] };
        Ok(Figure { revealed: query.revealed(shown), ..self.of_sums(&sums, count)? })
    }
}
