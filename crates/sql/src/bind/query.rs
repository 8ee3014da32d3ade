//! A whole query: `WITH`, `UNION`, `LIMIT` and `OFFSET`.

use hs_query::{
    Part, Value,
    relation::{Block, Expr, Grouping, Item, Origin, Request},
};
use num_traits::Signed;
use sqlparser::ast::{self, OrderBy, SetExpr, SetOperator, SetQuantifier, Spanned};

use super::{Binder, from::Joined, names::Scope};
use crate::{Error, parse, term::Type};

/// A bound query.
pub(super) struct Rows {
    pub request: Request,
    /// The name and the type of each output.
    pub columns: Vec<(String, Type)>,
}

impl<'a> Binder<'a> {
    pub(super) fn query(
        &mut self,
        source: &'a ast::Query,
        is_outermost: bool,
    ) -> Result<Rows, Error> {
        let query = parse::query(source)?;
        let is_cut = query.limit.is_some() || query.offset.is_some();
        if !is_outermost && (is_cut || query.order_by.is_some()) {
            let what = "ORDER BY or LIMIT inside a subquery (order the outer query, or compare with a subquery's max or min)";
            return Err(Error::clause(what, source));
        }
        if is_outermost {
            self.places.insert(Part::Statement(0), source.span().start);
        }
        let named = self.named.len();
        self.named.extend(query.with.iter().map(|cte| (cte, self.scopes.len())));
        let mut rows = self.nested(source, |it| match query.body {
            SetExpr::Query(inner) if !is_cut && query.order_by.is_none() => {
                it.query(inner, is_outermost)
            }
            body => it.body(body, query.order_by, is_outermost),
        })?;
        self.named.truncate(named);
        if is_cut {
            rows.request.offset = query.offset.map_or(Ok(0), |it| self.count(it))?;
            rows.request.limit = query.limit.map(|it| self.count(it)).transpose()?;
        }
        Ok(rows)
    }

    fn body(
        &mut self,
        body: &'a SetExpr,
        order_by: Option<&'a OrderBy>,
        is_outermost: bool,
    ) -> Result<Rows, Error> {
        let (from, is_distinct) = match body {
            SetExpr::Select(select) => {
                let select = parse::select(select)?;
                let from = self.from(select.from)?;
                return self.select(&select, from, order_by, is_outermost);
            }
            SetExpr::Query(inner) => {
                let rows = self.query(inner, false)?;
                (self.derived(rows)?, false)
            }
            SetExpr::SetOperation { op: SetOperator::Union, set_quantifier, .. } => {
                (self.union(body)?, *set_quantifier != SetQuantifier::All)
            }
            SetExpr::SetOperation { .. } => {
                return Err(Error::clause(
                    "INTERSECT or EXCEPT (write SELECT DISTINCT with EXISTS or NOT EXISTS)",
                    body,
                ));
            }
            _ => return Err(Error::clause("anything but SELECT", body)),
        };
        let all = parse::Select {
            is_distinct,
            outputs: &[],
            from: &[],
            filter: None,
            group_by: Some(&[]),
            having: None,
        };
        self.select(&all, from, order_by, false)
    }

    /// The rows of all branches of a run of `UNION`s, with their repeats.
    fn union(&mut self, whole: &'a SetExpr) -> Result<Joined, Error> {
        let (mut first, mut later, mut is_distinct) = (whole, Vec::new(), false);
        while let SetExpr::SetOperation { left, op: SetOperator::Union, set_quantifier, right } =
            first
        {
            match set_quantifier {
                SetQuantifier::All => {}
                // A later `UNION` drops the repeats of all before it.
                SetQuantifier::None | SetQuantifier::Distinct
                    if later.is_empty() || is_distinct =>
                {
                    is_distinct = true
                }
                SetQuantifier::None | SetQuantifier::Distinct => break,
                _ => return Err(Error::clause("UNION BY NAME", first)),
            }
            later.push(&**right);
            first = left;
        }
        let Rows { request, mut columns } = self.nested(first, |it| it.body(first, None, false))?;
        let mut blocks = vec![request.block];
        for branch in later.into_iter().rev() {
            let rows = self.body(branch, None, false)?;
            let fits = |(own, other): (&(_, Type), &(_, Type))| {
                own.1.is_like(&other.1) || other.1 == Type::Null
            };
            if rows.columns.len() != columns.len() || !columns.iter().zip(&rows.columns).all(fits) {
                return Err(Error::misused(
                    branch,
                    "differs from the first branch of UNION in the number or the types of its columns",
                ));
            }
            columns
                .iter_mut()
                .zip(rows.columns)
                .for_each(|(own, other)| own.1 = own.1.clone().max(other.1));
            blocks.push(rows.request.block);
        }
        self.one_item(blocks, columns)
    }

    /// A constant that counts something.
    fn count(&mut self, source: &'a ast::Expr) -> Result<u64, Error> {
        self.scopes.push(Scope::default());
        let term = self.term(source);
        self.scopes.pop();
        match term?.constant() {
            Some(Value::Number(n)) if n.is_integer() && !n.is_negative() => {
                Ok(n.numer().try_into().unwrap_or(u64::MAX))
            }
            _ => Err(Error::misused(source, "is not a whole number from 0 up")),
        }
    }

    /// The distinct rows of a block that has groups already. The keys of `ORDER BY` must be its outputs.
    pub(super) fn distinct(&mut self, request: Request) -> Result<Option<Request>, Error> {
        let (Request { block, mut order_by, .. }, item, id) = (request, self.item()?, self.item()?);
        let columns =
            |item| Vec::from_iter((0..block.outputs.len()).map(|index| Expr::Column(item, index)));
        for (key, _) in &mut order_by {
            let Some(index) = block.outputs.iter().position(|output| output == key) else {
                return Ok(None);
            };
            *key = Expr::Column(id, index);
        }
        let (grouping, outputs) =
            (Grouping { id, keys: columns(item), ..Grouping::default() }, columns(id));
        let from = vec![Item { id: item, origin: Origin::Blocks(vec![block]), left_on: None }];
        Ok(Some(Request {
            block: Block { from, filter: None, grouping: Some(grouping), outputs },
            order_by,
            ..Request::default()
        }))
    }
}
