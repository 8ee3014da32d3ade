//! Calls of aggregate functions.

use hs_query::{Aggregate, BigRational, Expression, Function, PairStatistic, Statistic, Value};
use num_traits::{One, Signed, Zero};
use sqlparser::ast::{
    self, DuplicateTreatment, Expr, FunctionArg, FunctionArgExpr, FunctionArgumentList,
    FunctionArguments,
};

use crate::{Error, node::Node, parse::absent, rows::Scope};

/// What a function's name stands for.
enum Named {
    Of(Statistic),
    OfPairs(PairStatistic),
    Extreme(BigRational),
    Quantile,
    Median,
}

fn named(name: &str) -> Option<Named> {
    Some(match name {
        "count" => Named::Of(Statistic::Count),
        "sum" => Named::Of(Statistic::Sum),
        "avg" | "mean" => Named::Of(Statistic::Avg),
        "var_samp" | "variance" => Named::Of(Statistic::VarSamp),
        "var_pop" => Named::Of(Statistic::VarPop),
        "stddev_samp" | "stddev" => Named::Of(Statistic::StddevSamp),
        "stddev_pop" => Named::Of(Statistic::StddevPop),
        "covar_samp" => Named::OfPairs(PairStatistic::CovarSamp),
        "covar_pop" => Named::OfPairs(PairStatistic::CovarPop),
        "corr" => Named::OfPairs(PairStatistic::Corr),
        "regr_slope" => Named::OfPairs(PairStatistic::RegrSlope),
        "regr_intercept" => Named::OfPairs(PairStatistic::RegrIntercept),
        "regr_r2" => Named::OfPairs(PairStatistic::RegrR2),
        "min" => Named::Extreme(Zero::zero()),
        "max" => Named::Extreme(One::one()),
        "quantile_disc" => Named::Quantile,
        "median" => Named::Median,
        _ => return None,
    })
}

impl Scope<'_> {
    pub fn aggregate(&self, source: &Expr, call: &ast::Function) -> Result<Aggregate, Error> {
        let ast::Function {
            name,
            uses_odbc_syntax,
            parameters,
            args,
            within_group,
            filter,
            null_treatment,
            over,
        } = call;
        let refuse = |what| Error::not_served(what, source);
        absent([
            (over.is_some(), "a window"),
            (!within_group.is_empty(), "WITHIN GROUP"),
            (null_treatment.is_some(), "IGNORE NULLS or RESPECT NULLS"),
            (
                *uses_odbc_syntax || !matches!(parameters, FunctionArguments::None),
                "this form of call",
            ),
        ])
        .map_err(refuse)?;
        let named =
            named(&name.to_string().to_lowercase()).ok_or_else(|| refuse("this function"))?;
        let FunctionArguments::List(FunctionArgumentList { duplicate_treatment, args, clauses }) =
            args
        else {
            return Err(refuse("this form of call"));
        };
        absent([
            (*duplicate_treatment == Some(DuplicateTreatment::Distinct), "DISTINCT"),
            (!clauses.is_empty(), "a clause among an aggregate's arguments"),
        ])
        .map_err(refuse)?;

        let function = match (&named, &args[..]) {
            (
                Named::Of(Statistic::Count),
                [] | [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)],
            ) => Function::CountRows,
            _ => {
                let nodes = args.iter().map(|argument| match argument {
                    FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Node::of(expr),
                    _ => Err(refuse("a named argument, or * outside count,")),
                });
                self.function(source, named, &nodes.collect::<Result<Vec<_>, _>>()?)?
            }
        };
        let filter = filter.as_deref().map(|test| self.predicate(&Node::of(test)?)).transpose()?;
        Ok(Aggregate { function, filter })
    }

    fn function(&self, source: &Expr, named: Named, arguments: &[Node]) -> Result<Function, Error> {
        let ranked = |node: &Node| match self.column(node)? {
            Some(column) => self.stepped(column, node.source),
            None => Err(Error::not_served("an order statistic of anything but a column", source)),
        };
        Ok(match (named, arguments) {
            (Named::Of(statistic), [x]) => match (statistic, self.column(x)?) {
                (Statistic::Count, Some(column)) => {
                    Function::Of(statistic, Expression::Column(column))
                }
                _ => Function::Of(statistic, self.expression(x)?),
            },
            (Named::OfPairs(statistic), [y, x]) => {
                Function::OfPairs(statistic, self.expression(y)?, self.expression(x)?)
            }
            (Named::Extreme(share), [x]) => Function::Quantile(ranked(x)?, share),
            (Named::Median, [x]) => Function::Median(ranked(x)?),
            (Named::Quantile, [x, share]) => match share.constant() {
                Some(Value::Number(share)) if !share.is_negative() && *share <= One::one() => {
                    Function::Quantile(ranked(x)?, share.clone())
                }
                _ => return Err(Error::misused(share.source, "is not a constant from 0 to 1")),
            },
            (Named::OfPairs(_) | Named::Quantile, _) => {
                return Err(Error::misused(source, "needs two arguments"));
            }
            _ => return Err(Error::misused(source, "needs one argument")),
        })
    }
}
