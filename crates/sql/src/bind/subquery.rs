//! Subqueries in expressions. `EXISTS`, `IN`, `ANY` and `ALL` all become counts of rows.

use hs_query::{
    Comparison,
    relation::{Aggregate, Block, Expr, Grouping, Item, Measure, Origin},
};
use sqlparser::ast;

use super::{Binder, from::all};
use crate::{
    Error,
    term::{Term, Type},
};

const COUNT: Aggregate =
    Aggregate { measure: Measure::CountRows, arguments: vec![], filter: None, distinct: false };

impl<'a> Binder<'a> {
    /// A subquery of one column, and the type of that.
    fn one_column(
        &mut self,
        source: &ast::Expr,
        query: &'a ast::Query,
    ) -> Result<(Block, Type), Error> {
        let rows = self.query(query, false)?;
        match &rows.columns[..] {
            [(_, kind)] => Ok((rows.request.block, kind.clone())),
            _ => Err(Error::misused(source, "has a subquery with more than one column")),
        }
    }

    pub(super) fn scalar(
        &mut self,
        source: &ast::Expr,
        query: &'a ast::Query,
    ) -> Result<Term, Error> {
        let (block, kind) = self.one_column(source, query)?;
        Ok(Term { expr: Expr::Subquery(block.into()), kind })
    }

    pub(super) fn exists(&mut self, query: &'a ast::Query) -> Result<Term, Error> {
        let block = Block { outputs: vec![], ..self.query(query, false)?.request.block };
        let block = self.ungrouped(block)?;
        self.has_row(&block, None)
    }

    /// Whether `subject` compares so with any row. If it does with none, that is NULL where one of
    /// the comparisons is.
    pub(super) fn any_row(
        &mut self,
        source: &ast::Expr,
        subject: &'a ast::Expr,
        comparison: Comparison,
        query: &'a ast::Query,
    ) -> Result<Term, Error> {
        let (subject, (block, kind)) = (self.term(subject)?, self.one_column(source, query)?);
        if let Some(Grouping { having: None, keys, .. }) = &block.grouping
            && keys.is_empty()
        {
            return self.compare(
                source,
                [subject, Term { expr: Expr::Subquery(block.into()), kind }],
                comparison,
            );
        }
        self.charge(2 * (block.size() + subject.expr.size()))?;
        let subject = self.beside(source, subject, &kind)?;
        let of_group =
            if comparison == Comparison::Equal { has_group(&block, &subject) } else { None };

        let block = self.ungrouped(block)?;
        let value = Term { expr: block.outputs[0].clone(), kind };
        let test = self.compare(source, [subject.clone(), value.clone()], comparison)?;
        let found = of_group.map_or_else(|| self.has_row(&block, Some(test)), Ok)?;
        let unknown = [
            self.has_row(&block, Some(value.is_null()))?,
            Term::all([subject.is_null(), self.has_row(&block, None)?]),
        ];
        Ok(Term::any([found, Term::all([Term::null(), Term::any(unknown)])]))
    }

    /// A block with the same rows but for repeats, and no groups.
    fn ungrouped(&mut self, mut block: Block) -> Result<Block, Error> {
        let Some(Grouping { id, keys, aggregates, having }) = &block.grouping else {
            return Ok(block);
        };
        if !keys.is_empty()
            && having.is_none()
            && (aggregates.is_empty() || block.outputs.is_empty())
        {
            let mut key = |part: &Expr| match part {
                Expr::Column(item, index) if item == id => Some(keys[*index].clone()),
                _ => None,
            };
            block.outputs.iter_mut().for_each(|output| output.replace(&mut key));
            return Ok(Block { grouping: None, ..block });
        }
        let id = self.item()?;
        let outputs = (0..block.outputs.len()).map(|index| Expr::Column(id, index)).collect();
        Ok(Block {
            from: vec![Item { id, origin: Origin::Blocks(vec![block]), left_on: None }],
            outputs,
            ..Block::default()
        })
    }

    /// Whether a block with no groups has a row that passes a `test`.
    fn has_row(&mut self, block: &Block, test: Option<Term>) -> Result<Term, Error> {
        self.charge(block.size())?;
        let id = self.item()?;
        let block = Block {
            from: block.from.clone(),
            filter: all(block.filter.iter().cloned().chain(test.map(|it| it.expr)).collect()),
            grouping: Some(Grouping { id, aggregates: vec![COUNT], ..Grouping::default() }),
            outputs: vec![is_some(id, 0).expr],
        };
        Ok(Term { expr: Expr::Subquery(block.into()), kind: Type::Truth })
    }
}

/// Whether a count is not 0.
fn is_some(groups: usize, count: usize) -> Term {
    Term { expr: Expr::Column(groups, count), kind: Type::Integer }
        .compared(Comparison::NotEqual, 0)
}

/// `subject IN (SELECT k … GROUP BY k HAVING …)` needs only the group of the subject, which spares a
/// frame of all groups.
fn has_group(block: &Block, subject: &Term) -> Option<Term> {
    let Grouping { id, keys, aggregates, having: Some(having) } = block.grouping.as_ref()? else {
        return None;
    };
    let ([key], true) = (&keys[..], block.outputs == [Expr::Column(*id, 0)]) else { return None };
    // The count takes the place of the key.
    let mut having = having.clone();
    having.replace(&mut |part| (*part == Expr::Column(*id, 0)).then(|| subject.expr.clone()));
    let kept = Term { expr: having, kind: Type::Truth }.is_true();
    let is_own = subject.equals(Term { expr: key.clone(), kind: subject.kind.clone() });
    let block = Block {
        from: block.from.clone(),
        filter: all(block.filter.iter().cloned().chain([is_own.expr]).collect()),
        grouping: Some(Grouping {
            id: *id,
            aggregates: [&[COUNT], &aggregates[..]].concat(),
            ..Grouping::default()
        }),
        outputs: vec![Term::all([is_some(*id, 0), kept]).expr],
    };
    Some(Term { expr: Expr::Subquery(block.into()), kind: Type::Truth })
}
