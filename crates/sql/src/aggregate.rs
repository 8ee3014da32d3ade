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

/// The arguments of a plain call, with `None` for `*`. Its `FILTER` is the caller's to read.
pub(crate) fn arguments<'a>(
    source: &Expr,
    call: &'a ast::Function,
) -> Result<Vec<Option<Node<'a>>>, Error> {
    let ast::Function {
        name: _,
        uses_odbc_syntax,
        parameters,
        args,
        within_group,
        filter: _,
        null_treatment,
        over,
    } = call;
    let refuse = |what| Error::not_served(what, source);
    absent([
        (over.is_some(), "a window"),
        (!within_group.is_empty(), "WITHIN GROUP"),
        (null_treatment.is_some(), "IGNORE NULLS or RESPECT NULLS"),
        (*uses_odbc_syntax || !matches!(parameters, FunctionArguments::None), "this form of call"),
    ])
    .map_err(refuse)?;
    let FunctionArguments::List(FunctionArgumentList { duplicate_treatment, args, clauses }) = args
    else {
        return Err(refuse("this form of call"));
    };
    absent([
        (*duplicate_treatment == Some(DuplicateTreatment::Distinct), "DISTINCT"),
        (!clauses.is_empty(), "a clause among an aggregate's arguments"),
    ])
    .map_err(refuse)?;
    let argument = |argument: &'a FunctionArg| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Node::of(expr).map(Some),
        FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Ok(None),
        _ => Err(refuse(NAMED)),
    };
    args.iter().map(argument).collect()
}

const NAMED: &str = "a named argument, or * outside count,";

impl Scope<'_> {
    pub fn aggregate(&self, source: &Expr, call: &ast::Function) -> Result<Aggregate, Error> {
        let refuse = |what| Error::not_served(what, source);
        let named = named(&call.name.to_string().to_lowercase());
        let named = named.ok_or_else(|| {
            refuse(if call.over.is_some() { "a window" } else { "this function" })
        })?;
        let arguments = arguments(source, call)?;
        let function = match (&named, &arguments[..]) {
            (Named::Of(Statistic::Count), [] | [None]) => Function::CountRows,
            _ => {
                let nodes: Option<Vec<_>> = arguments.into_iter().collect();
                self.function(source, named, &nodes.ok_or_else(|| refuse(NAMED))?)?
            }
        };
        let filter = call.filter.as_deref().map(|test| self.predicate(&Node::of(test)?));
        Ok(Aggregate { function, filter: filter.transpose()? })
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
