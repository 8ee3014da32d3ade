//! What a name stands for: a column of the nearest `FROM` that has it, or else an alias.

use hs_query::relation::{Aggregate, Expr};
use hs_text::names::{folded, matching};
use sqlparser::ast::{self, Ident};

use super::Binder;
use crate::{Cause, Error, term::Term};

const SEVERAL_COLUMNS: &str = "names more than one column";

/// A column of `FROM`.
#[derive(Clone)]
pub(super) struct Named {
    /// What may stand before its name, folded.
    pub table: Option<String>,
    pub name: String,
    pub term: Term,
    /// Whether `USING` has merged it, so that only its table's name reaches it.
    pub is_merged: bool,
}

/// One output of a `SELECT`. It is bound when it is first needed, which may be in `WHERE`.
pub(super) struct Output<'a> {
    pub name: String,
    pub is_alias: bool,
    /// There is none while it is being bound, or for a column of `*`.
    pub source: Option<&'a ast::Expr>,
    pub term: Option<Term>,
}

/// What the expressions of one `SELECT` can name.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub columns: Vec<Named>,
    pub outputs: Vec<Output<'a>>,
    /// The item of its groups. Until all is bound, its columns are just the `aggregates`.
    pub groups: Option<usize>,
    pub aggregates: Vec<Aggregate>,
    /// In `HAVING` and `ORDER BY`, its keys. An alias goes before any other column there.
    pub keys: Option<Vec<Expr>>,
    pub is_outermost: bool,
}

/// The index of the one of `names` that `wanted` means. Matching several is the fault `if_several`.
pub(super) fn find<'n>(
    wanted: &Ident,
    names: impl Iterator<Item = &'n str>,
    if_several: &'static str,
) -> Result<Option<usize>, Error> {
    let found = matching(&wanted.value, &Vec::from_iter(names));
    if found.len() > 1 {
        let cause = Cause::Misused { part: wanted.value.clone(), fault: if_several };
        return Err(Error::at(wanted.span.start, cause));
    }
    Ok(found.first().copied())
}

/// The index of the one of `columns` that has this name.
pub(super) fn column(
    columns: &[Named],
    table: Option<&Ident>,
    name: &Ident,
) -> Result<Option<usize>, Error> {
    let table = table.map(|it| folded(&it.value));
    let is_reached = |it: &usize| {
        if table.is_some() { columns[*it].table == table } else { !columns[*it].is_merged }
    };
    let reached: Vec<_> = (0..columns.len()).filter(is_reached).collect();
    // Between tables, the case of its letters does not choose a column.
    let alike = reached
        .iter()
        .map(|&it| &columns[it])
        .filter(|it| it.name.eq_ignore_ascii_case(&name.value));
    if !alike.map(|it| &it.table).collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]) {
        let fault = "names a column of more than one table: put the table's name before it";
        return Err(Error::at(name.span.start, Cause::Misused { part: name.value.clone(), fault }));
    }
    Ok(find(name, reached.iter().map(|&it| &*columns[it].name), SEVERAL_COLUMNS)?
        .map(|index| reached[index]))
}

pub(super) fn no_column<'n>(name: &Ident, columns: impl IntoIterator<Item = &'n Named>) -> Error {
    let columns = columns.into_iter().map(|it| it.name.clone()).collect();
    Error::at(name.span.start, Cause::NoColumn { name: name.value.clone(), columns })
}

impl Scope<'_> {
    /// The output that has this alias, unless that is being bound.
    pub fn alias(&self, name: &Ident) -> Result<Option<usize>, Error> {
        let is_alias = |it: &usize| matches!(&self.outputs[*it], Output { is_alias: true, source, term, .. } if source.is_some() || term.is_some());
        let aliased: Vec<_> = (0..self.outputs.len()).filter(is_alias).collect();
        Ok(find(name, aliased.iter().map(|&it| &*self.outputs[it].name), SEVERAL_COLUMNS)?
            .map(|index| aliased[index]))
    }
}

impl<'a> Binder<'a> {
    pub(super) fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("an expression stands in a SELECT")
    }

    pub(super) fn name(
        &mut self,
        source: &ast::Expr,
        table: Option<&Ident>,
        name: &Ident,
    ) -> Result<Term, Error> {
        for (level, scope) in self.scopes.iter().enumerate().rev() {
            let column = column(&scope.columns, table, name)?.map(|index| &scope.columns[index]);
            let yields = column.is_none_or(|it| {
                scope.keys.as_ref().is_some_and(|keys| !keys.contains(&it.term.expr))
            });
            if let Some(index) = if table.is_none() && yields { scope.alias(name)? } else { None } {
                return match scope.outputs[index].term.clone() {
                    _ if level + 1 == self.scopes.len() => self.output(index),
                    Some(term) => self.copy(&term),
                    None => Err(Error::not_served(
                        "in a subquery, a later alias (write its expression)",
                        source,
                    )),
                };
            }
            if let Some(term) = column.map(|it| it.term.clone()) {
                return self.charge(term.expr.size()).map(|()| term);
            }
        }
        let table = table.map(|it| folded(&it.value));
        let columns = self.scopes.iter().rev().flat_map(|scope| &scope.columns);
        let reached: Vec<_> = columns.filter(|it| table.is_none() || it.table == table).collect();
        match table {
            Some(_) if reached.is_empty() => {
                Err(Error::misused(source, "is not in a table that FROM names"))
            }
            _ => Err(no_column(name, reached)),
        }
    }

    /// An output of the innermost `SELECT`.
    pub(super) fn output(&mut self, index: usize) -> Result<Term, Error> {
        let output = &mut self.scope().outputs[index];
        if let Some(source) = output.source.filter(|_| output.term.is_none()) {
            output.source = None;
            let term = self.term(source)?;
            if term.expr.depth() > hs_query::limits::NESTING {
                return Err(Error::at(ast::Spanned::span(source).start, crate::tokens::too_deep()));
            }
            let output = &mut self.scope().outputs[index];
            (output.source, output.term) = (Some(source), Some(term));
        }
        let term = self.scope().outputs[index]
            .term
            .clone()
            .expect("no name reaches an output while it is bound");
        self.charge(term.expr.size()).map(|()| term)
    }
}
