//! `FROM`: its items, the conditions of its joins, and the columns that it gives.

use hs_query::{
    Comparison,
    relation::{Block, Expr, Item, Op, Origin},
};
use hs_text::names::folded;
use sqlparser::ast::{
    self, Cte, Ident, Join, JoinConstraint, JoinOperator, ObjectName, ObjectNamePart, Spanned,
    TableAlias, TableAliasColumnDef, TableFactor, TableWithJoins,
};

use super::{
    Binder,
    names::{self, Named, Scope, find, no_column},
    query::Rows,
};
use crate::{
    Cause, Error,
    term::{Term, Type},
};

#[derive(Default)]
pub(super) struct Joined {
    pub items: Vec<Item>,
    /// What its rows must meet.
    pub conditions: Vec<Expr>,
    pub columns: Vec<Named>,
}

impl Joined {
    fn extend(&mut self, other: Self) {
        self.items.extend(other.items);
        self.conditions.extend(other.conditions);
        self.columns.extend(other.columns);
    }

    fn of(id: usize, origin: Origin, columns: impl IntoIterator<Item = (String, Type)>) -> Self {
        let named = |(index, (name, kind))| Named {
            table: None,
            name,
            term: Term { expr: Expr::Column(id, index), kind },
            is_merged: false,
        };
        let columns = columns.into_iter().enumerate().map(named).collect();
        Self { items: vec![Item { id, origin, left_on: None }], conditions: vec![], columns }
    }
}

/// All of some conditions, unless there are none.
pub(super) fn all(mut conditions: Vec<Expr>) -> Option<Expr> {
    if conditions.len() > 1 { Some(Op::All.of(conditions)) } else { conditions.pop() }
}

impl<'a> Binder<'a> {
    pub(super) fn from(&mut self, from: &'a [TableWithJoins]) -> Result<Joined, Error> {
        let mut all = Joined::default();
        for TableWithJoins { relation, joins } in from {
            let first = self.nested(relation, |it| it.factor(relation))?;
            all.extend(joins.iter().try_fold(first, |left, join| self.join(left, join))?);
        }
        Ok(all)
    }

    fn factor(&mut self, factor: &'a TableFactor) -> Result<Joined, Error> {
        let (mut joined, alias) = match factor {
            TableFactor::Table {
                name,
                alias,
                args: None,
                with_hints,
                version: None,
                with_ordinality: false,
                partitions,
                json_path: None,
                sample: None,
                index_directives,
                inheritance: None,
            } if with_hints.is_empty()
                && partitions.is_empty()
                && index_directives.is_empty()
                && let Some(name) = plain(name) =>
            {
                let mut joined = self.table(name)?;
                joined
                    .columns
                    .iter_mut()
                    .for_each(|column| column.table = Some(folded(&name.value)));
                (joined, alias)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => {
                let rows = self.query(subquery, false)?;
                (self.derived(rows)?, alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias } => {
                (self.from(std::slice::from_ref(table_with_joins))?, alias)
            }
            _ => {
                return Err(Error::not_served(
                    "anything in FROM but a table's name, a subquery or a join",
                    factor,
                ));
            }
        };
        if let Some(alias) = alias {
            self.check_alias(&alias.name)?;
            rename(&mut joined, alias)?;
        }
        Ok(joined)
    }

    fn table(&mut self, name: &Ident) -> Result<Joined, Error> {
        let is_it = |(cte, _): &(&Cte, usize)| folded(&cte.alias.name.value) == folded(&name.value);
        if let Some(index) = self.named.iter().rposition(is_it) {
            let (Cte { alias, query, from: _, materialized: _, closing_paren_token: _ }, scopes) =
                self.named[index];
            // It sees only what stood before it.
            let hidden = (self.named.split_off(index), self.scopes.split_off(scopes));
            let rows = self.query(query, false)?;
            self.named.extend(hidden.0);
            self.scopes.extend(hidden.1);
            let mut joined = self.derived(rows)?;
            return rename(&mut joined, alias).map(|()| joined);
        }

        let (sources, absent) = (self.catalogue.sources, self.catalogue.absent);
        let names: Vec<_> =
            sources.iter().map(|source| source.name).chain(absent.iter().copied()).collect();
        let only = (names.len() == 1 && folded(&name.value) == "t").then_some(0);
        let Some(index) = find(name, names.iter().copied(), "names more than one table")?.or(only)
        else {
            let tables = names.into_iter().map(String::from).collect();
            return Err(Error::at(
                name.span.start,
                Cause::NoTable { name: name.value.clone(), tables },
            ));
        };
        let source = sources
            .get(index)
            .ok_or_else(|| Error::at(name.span.start, Cause::Absent(names[index].into())))?;
        let read = &mut self.bound.sources;
        let table = read.iter().position(|&it| it == index).unwrap_or_else(|| {
            read.push(index);
            read.len() - 1
        });
        let columns =
            source.schema.columns().iter().map(|column| (column.name.clone(), Type::of(column)));
        Ok(Joined::of(self.item()?, Origin::Table(table), columns))
    }

    /// A subquery in `FROM`. One that only joins and filters becomes part of the query around it.
    pub(super) fn derived(&mut self, Rows { request, columns }: Rows) -> Result<Joined, Error> {
        let block = request.block;
        if block.grouping.is_some() || block.from.is_empty() {
            return self.one_item(vec![block], columns);
        }
        let named = |((name, kind), expr)| Named {
            table: None,
            name,
            term: Term { expr, kind },
            is_merged: false,
        };
        let columns = columns.into_iter().zip(block.outputs).map(named).collect();
        Ok(Joined { items: block.from, conditions: Vec::from_iter(block.filter), columns })
    }

    pub(super) fn one_item(
        &mut self,
        blocks: Vec<Block>,
        columns: Vec<(String, Type)>,
    ) -> Result<Joined, Error> {
        Ok(Joined::of(self.item()?, Origin::Blocks(blocks), columns))
    }

    /// The side of an outer join that may lack a row: one item, whose columns are then NULL.
    fn lacking(&mut self, mut side: Joined) -> Result<Joined, Error> {
        let own = side.items[0].id;
        if side.items.len() == 1
            && side
                .columns
                .iter()
                .all(|it| matches!(it.term.expr, Expr::Column(item, _) if item == own))
        {
            return Ok(side);
        }
        let id = self.item()?;
        let moved = |(index, column): (usize, &mut Named)| {
            std::mem::replace(&mut column.term.expr, Expr::Column(id, index))
        };
        let outputs = side.columns.iter_mut().enumerate().map(moved).collect();
        let block =
            Block { from: side.items, filter: all(side.conditions), grouping: None, outputs };
        Ok(Joined { columns: side.columns, ..Joined::of(id, Origin::Blocks(vec![block]), []) })
    }

    fn join(&mut self, left: Joined, join: &'a Join) -> Result<Joined, Error> {
        use JoinOperator as Kind;
        let Join { relation, global: false, join_operator } = join else {
            return Err(Error::not_served("GLOBAL", join));
        };
        let (constraint, lacking) = match join_operator {
            Kind::Join(JoinConstraint::None)
            | Kind::Inner(JoinConstraint::None)
            | Kind::Left(JoinConstraint::None) => {
                return Err(Error::misused(join, "needs ON or USING"));
            }
            Kind::Join(it) | Kind::Inner(it) | Kind::CrossJoin(it) => (it, None),
            Kind::Left(it) | Kind::LeftOuter(it) => (it, Some(1)),
            Kind::Right(it) | Kind::RightOuter(it) => (it, Some(0)),
            Kind::FullOuter(_) => {
                return Err(Error::not_served(
                    "FULL JOIN (write a LEFT JOIN, and UNION ALL the other side's rows with NOT EXISTS)",
                    join,
                ));
            }
            _ => {
                return Err(Error::not_served(
                    "this kind of join (write EXISTS or NOT EXISTS for SEMI or ANTI)",
                    join,
                ));
            }
        };
        let mut sides = [left, self.nested(relation, |it| it.factor(relation))?];
        if let Some(side) = lacking {
            sides[side] = self.lacking(std::mem::take(&mut sides[side]))?;
        }

        let [left, right] = sides.each_mut().map(|side| std::mem::take(&mut side.columns));
        let (columns, conditions) =
            self.constrained(join, constraint, [left, right], lacking == Some(0))?;
        if lacking == Some(0) {
            sides.reverse();
        }
        let [mut kept, mut other] = sides;
        other.conditions.extend(conditions);
        if lacking.is_some() {
            other.items[0].left_on = Some(Op::All.of(std::mem::take(&mut other.conditions)));
        }
        kept.extend(other);
        Ok(Joined { columns, ..kept })
    }

    /// The columns of a join, and its conditions. `USING` merges two columns into that of the left
    /// side, or of the right if it `keeps_right`.
    fn constrained(
        &mut self,
        join: &Join,
        constraint: &'a JoinConstraint,
        [mut left, mut right]: [Vec<Named>; 2],
        keeps_right: bool,
    ) -> Result<(Vec<Named>, Vec<Expr>), Error> {
        let names: Vec<Ident> = match constraint {
            JoinConstraint::None => vec![],
            JoinConstraint::On(test) => {
                self.scopes.push(Scope { columns: [left, right].concat(), ..Scope::default() });
                let test = self.condition(test)?;
                return Ok((self.scopes.pop().unwrap_or_default().columns, vec![test.expr]));
            }
            JoinConstraint::Using(names)
                if let Some(names) = names.iter().map(|it| plain(it).cloned()).collect() =>
            {
                names
            }
            JoinConstraint::Natural => {
                let has = |side: &[Named], name: &str| {
                    side.iter().any(|it| !it.is_merged && folded(&it.name) == folded(name))
                };
                let shared = left.iter().filter(|it| !it.is_merged && has(&right, &it.name));
                let shared: Vec<_> =
                    shared.map(|it| Ident::with_span(join.span(), &it.name)).collect();
                Some(shared)
                    .filter(|it| !it.is_empty())
                    .ok_or_else(|| Error::misused(join, "has no column to join on"))?
            }
            _ => return Err(Error::not_served("this form of USING", join)),
        };
        let mut conditions = Vec::new();
        for name in names {
            let index = |side: &[Named]| {
                names::column(side, None, &name)?.ok_or_else(|| no_column(&name, side))
            };
            let (own, other) = (index(&left)?, index(&right)?);
            let terms = [self.copy(&left[own].term)?, self.copy(&right[other].term)?];
            let term = terms[usize::from(keeps_right)].clone();
            conditions
                .push(self.compare(&ast::Expr::Identifier(name), terms, Comparison::Equal)?.expr);
            (left[own].is_merged, right[other].is_merged) = (true, true);
            left.insert(
                own,
                Named { table: None, name: left[own].name.clone(), term, is_merged: false },
            );
        }
        Ok(([left, right].concat(), conditions))
    }
}

fn plain(name: &ObjectName) -> Option<&Ident> {
    if let [ObjectNamePart::Identifier(name)] = &name.0[..] { Some(name) } else { None }
}

fn rename(joined: &mut Joined, alias: &TableAlias) -> Result<(), Error> {
    let TableAlias { explicit: _, name, columns, at: None } = alias else {
        return Err(Error::not_served("AT", alias));
    };
    joined.columns.retain(|column| !column.is_merged);
    if columns.len() > joined.columns.len() {
        return Err(Error::misused(alias, "names more columns than there are"));
    }
    joined.columns.iter_mut().for_each(|column| column.table = Some(folded(&name.value)));
    for (column, new) in joined.columns.iter_mut().zip(columns) {
        let TableAliasColumnDef { name, data_type: None } = new else {
            return Err(Error::not_served("a type in an alias", alias));
        };
        column.name.clone_from(&name.value);
    }
    Ok(())
}
