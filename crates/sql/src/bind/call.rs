//! Calls of functions and of aggregates.

use hs_query::{
    BigRational, Comparison, PairStatistic, Part, Statistic, limits,
    relation::{self, Aggregate, Measure, items_of, only},
};
use num_traits::{One, Signed, Zero};
use sqlparser::ast::{self, Expr, Spanned};

use super::Binder;
use crate::{
    Error,
    error::over_limit,
    functions,
    parse::{self, Call},
    term::{Term, Type},
};

/// What an aggregate's name stands for.
enum Named {
    Is(Measure),
    /// Its second argument is its share.
    Quantile(fn(BigRational) -> Measure),
    /// It compares how many rows have this outcome with 0.
    Counting(bool, Option<Comparison>),
}

fn named(name: &str) -> Option<Named> {
    let (of, of_pairs) = (|it| Named::Is(Measure::Of(it)), |it| Named::Is(Measure::OfPairs(it)));
    Some(match name {
        "count" => of(Statistic::Count),
        "sum" => of(Statistic::Sum),
        "avg" | "mean" => of(Statistic::Avg),
        "var_samp" | "variance" => of(Statistic::VarSamp),
        "var_pop" => of(Statistic::VarPop),
        "stddev_samp" | "stddev" => of(Statistic::StddevSamp),
        "stddev_pop" => of(Statistic::StddevPop),
        "covar_samp" => of_pairs(PairStatistic::CovarSamp),
        "covar_pop" => of_pairs(PairStatistic::CovarPop),
        "corr" => of_pairs(PairStatistic::Corr),
        "regr_slope" => of_pairs(PairStatistic::RegrSlope),
        "regr_intercept" => of_pairs(PairStatistic::RegrIntercept),
        "regr_r2" => of_pairs(PairStatistic::RegrR2),
        "min" => Named::Is(Measure::Quantile(Zero::zero())),
        "max" => Named::Is(Measure::Quantile(One::one())),
        "median" => Named::Is(Measure::Median),
        "quantile_disc" | "quantile" => Named::Quantile(Measure::Quantile),
        "quantile_cont" => Named::Quantile(Measure::Interpolated),
        "bool_and" => Named::Counting(false, Some(Comparison::Equal)),
        "bool_or" => Named::Counting(true, Some(Comparison::NotEqual)),
        "count_if" | "countif" => Named::Counting(true, None),
        _ => return None,
    })
}

impl<'a> Binder<'a> {
    pub(super) fn call(
        &mut self,
        source: &'a Expr,
        call: &'a ast::Function,
    ) -> Result<Term, Error> {
        let call = parse::call(source, call)?;
        if call.name == "count" && matches!(call.arguments[..], [] | [None]) {
            return self.aggregate(source, &call, Measure::CountRows, vec![], Type::Integer);
        }
        let arguments: Option<Vec<_>> = call.arguments.iter().copied().collect();
        let arguments = arguments.ok_or_else(|| Error::not_served("* outside count", source))?;
        match named(&call.name) {
            Some(named) => {
                // Inside an aggregate, a name is a column before it is an alias.
                let keys = self.scope().keys.take();
                let term = self.of_arguments(source, &call, named, &arguments);
                self.scope().keys = keys;
                term
            }
            None if functions::find(&call.name).is_some()
                && (call.is_distinct || call.filter.is_some()) =>
            {
                Err(Error::misused(source, "takes no DISTINCT and no FILTER"))
            }
            None => self.function(source, &call.name, &arguments),
        }
    }

    pub(super) fn function(
        &mut self,
        source: &Expr,
        name: &str,
        arguments: &[&'a Expr],
    ) -> Result<Term, Error> {
        let unknown = || match name {
            "strftime" => Error::not_served(
                "strftime (write date_trunc('month', d), or year(d) and month(d))",
                source,
            ),
            _ => Error::not_served("this function", source),
        };
        let (signature, write) = functions::find(name).ok_or_else(unknown)?;
        let letters = functions::letters(signature, arguments.len());
        let letters =
            letters.ok_or_else(|| Error::misused(source, "has the wrong number of arguments"))?;
        let mut terms = Vec::new();
        for (&letter, &argument) in letters.iter().zip(arguments) {
            let term = match letter {
                'n' => self.expecting(argument, &Type::Integer)?,
                'b' => self.condition(argument)?,
                'd' => self.expecting(argument, &Type::Timestamp)?,
                't' => self.public_text(argument)?,
                _ => self.term(argument)?,
            };
            terms.push(match letter {
                'i' | 's' if term == Term::null() => return Ok(term),
                'i' if term.integer().is_none() => {
                    return Err(Error::misused(argument, "is not a whole constant"));
                }
                's' if term.text().is_none() => {
                    return Err(Error::misused(argument, "is not text in quotes"));
                }
                _ => term,
            });
        }
        let alike = letters.iter().position(|&letter| letter == 'a').unwrap_or(terms.len());
        self.unify(source, &mut terms[alike..])?;
        // A function may compare each argument with every other.
        self.charge(
            terms.iter().map(|term| term.expr.size()).sum::<usize>().saturating_mul(terms.len()),
        )?;
        let term = write(name, &terms).map_err(|fault| Error::misused(source, fault))?;
        self.charge(term.expr.size()).map(|()| term)
    }

    pub(super) fn public_text(&mut self, source: &'a Expr) -> Result<Term, Error> {
        match self.expecting(source, &Type::Label)? {
            Term { kind: Type::Text(column), .. } => {
                Err(Error::at(source.span().start, hs_query::Error::HiddenText(column.to_string())))
            }
            term => Ok(term),
        }
    }

    fn of_arguments(
        &mut self,
        source: &'a Expr,
        call: &Call<'a>,
        named: Named,
        arguments: &[&'a Expr],
    ) -> Result<Term, Error> {
        let (measure, x) = match (named, arguments) {
            (Named::Counting(outcome, comparison), [x]) => {
                let test = self.of_rows(x, Self::condition)?;
                let counted = if outcome { test } else { !test }.counted();
                let count = self.aggregate(
                    source,
                    call,
                    Measure::Of(Statistic::Sum),
                    vec![counted],
                    Type::Integer,
                )?;
                return Ok(
                    comparison.map_or(count.clone(), |comparison| count.compared(comparison, 0))
                );
            }
            (Named::Is(measure @ Measure::OfPairs(_)), [y, x]) => {
                let terms = vec![self.summed(y)?, self.summed(x)?];
                return self.aggregate(source, call, measure, terms, Type::Float);
            }
            (Named::Quantile(measure), [x, share]) => match self.term(share)?.number() {
                Some(share) if !share.is_negative() && *share <= One::one() => {
                    (measure(share.clone()), x)
                }
                _ => return Err(Error::misused(*share, "is not a constant from 0 to 1")),
            },
            (Named::Is(Measure::OfPairs(_)) | Named::Quantile(_), _) => {
                return Err(Error::misused(source, "needs two arguments"));
            }
            (Named::Is(measure), [x]) => (measure, x),
            _ => return Err(Error::misused(source, "needs one argument")),
        };
        let term = match measure {
            Measure::Of(statistic) if statistic != Statistic::Count => self.summed(x)?,
            _ => self.of_rows(x, Self::term)?,
        };
        let kind = match (&measure, &term.kind) {
            (Measure::Of(Statistic::Count), _) => Type::Integer,
            (Measure::Of(Statistic::Sum), kind) => kind.clone(),
            (_, Type::Text(column)) => {
                return Err(Error::at(
                    source.span().start,
                    hs_query::Error::HiddenOrder(column.to_string()),
                ));
            }
            (Measure::Of(_), _) | (Measure::Median | Measure::Interpolated(_), Type::Integer) => {
                Type::Float
            }
            (Measure::Median | Measure::Interpolated(_), Type::Date) => Type::Timestamp,
            (_, kind) => kind.clone(),
        };
        self.aggregate(source, call, measure, vec![term], kind)
    }

    fn summed(&mut self, source: &'a Expr) -> Result<Term, Error> {
        match self.of_rows(source, Self::term)? {
            test @ Term { kind: Type::Truth, .. } => Ok(test.counted()),
            term => self.expect(source, term, &Type::Integer),
        }
    }

    /// Adds an aggregate to the innermost `SELECT`, unless that has it.
    fn aggregate(
        &mut self,
        source: &Expr,
        call: &Call<'a>,
        measure: Measure,
        arguments: Vec<Term>,
        kind: Type,
    ) -> Result<Term, Error> {
        let groups = self
            .scope()
            .groups
            .ok_or_else(|| Error::misused(source, "is an aggregate, which cannot stand here"))?;
        let distinct = match &measure {
            Measure::Of(_) => call.is_distinct,
            Measure::Quantile(share) if share.is_integer() => false,
            _ if call.is_distinct => {
                return Err(Error::not_served(
                    "DISTINCT in this aggregate (take it of a subquery with SELECT DISTINCT)",
                    source,
                ));
            }
            _ => false,
        };
        let keys = self.scope().keys.take();
        let filter = call
            .filter
            .map(|test| self.of_rows(test, Self::condition))
            .transpose()?
            .map(|it| it.expr);
        self.scope().keys = keys;
        let aggregate = Aggregate {
            measure,
            arguments: arguments.into_iter().map(|it| it.expr).collect(),
            filter,
            distinct,
        };

        // SQL would give it to the query around this one.
        let (read, scope) = (items_of(aggregate.expressions()), self.scope());
        if read != 0
            && read & (items_of(scope.columns.iter().map(|it| &it.term.expr)) | only(groups)) == 0
        {
            return Err(Error::not_served(
                "in a subquery, an aggregate of the outer query's columns alone",
                source,
            ));
        }
        let index = scope
            .aggregates
            .iter()
            .position(|it| *it == aggregate)
            .unwrap_or(scope.aggregates.len());
        if index == limits::AGGREGATES {
            return Err(over_limit("aggregates", index).into());
        }
        scope.aggregates.extend((index == scope.aggregates.len()).then_some(aggregate));
        self.place(Part::Aggregate(index), source);
        Ok(Term { expr: relation::Expr::Column(groups, index), kind })
    }
}
