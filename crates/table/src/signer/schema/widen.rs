//! One schema for tables that were each typed by their own cells.

use hs_query::{Cells, Column, Kind, Schema};
use hs_text::quoted;

use super::{SharedSchema, bad};
use crate::error::Result;

impl SharedSchema {
    /// The schema that holds the tables of both. They must have the same columns, in any order.
    pub fn widened(&self, other: &SharedSchema) -> Result<SharedSchema> {
        let (own, theirs) = (self.0.columns(), other.0.columns());
        let partner = |column: &Column, among: &'_ [Column]| {
            let found = among.iter().find(|it| it.name == column.name).cloned();
            found.ok_or_else(|| {
                bad(format!("only some of the tables have the column {}", quoted(&column.name)))
            })
        };
        theirs.iter().try_for_each(|column| partner(column, own).map(drop))?;
        let widen = |column: &Column| {
            let why =
                || format!("the tables differ in what the column {} holds", quoted(&column.name));
            widened(column, &partner(column, theirs)?).ok_or_else(|| bad(why()))
        };
        SharedSchema::new(
            &Schema::new(own.iter().map(widen).collect::<Result<_>>()?, 1).map_err(bad)?,
        )
    }
}

fn widened(one: &Column, other: &Column) -> Option<Column> {
    let kind = match (&one.kind, &other.kind) {
        (Kind::Number(a), Kind::Number(b)) => Kind::Number(*a.max(b)),
        (Kind::Category(a), Kind::Category(b)) => {
            let mut labels = [&a[..], b].concat();
            labels.sort_unstable();
            labels.dedup();
            Kind::Category(labels)
        }
        (a, b) if a == b => a.clone(),
        (a, b) => if a.tick()? < b.tick()? { a } else { b }.clone(),
    };
    let mut column = Column::covering(&one.name, kind, &Cells::from(Vec::new()));
    (column.nullable, column.unique) = (one.nullable || other.nullable, one.unique && other.unique);
    if matches!(column.kind, Kind::Number(_)) || column.kind.tick().is_some() {
        let [a, b] = [one, other].map(|it| range_as(it, &column.kind));
        (column.min, column.max) = (a[0].min(b[0]), a[1].max(b[1]));
    }
    Some(column)
}

/// The ends of a column's range in the units of a `finer` kind, as far as 64 bits go.
fn range_as(column: &Column, finer: &Kind) -> [i64; 2] {
    let factor = match (&column.kind, finer) {
        (Kind::Number(own), Kind::Number(places)) => 10i64.saturating_pow(places - own),
        _ => column.kind.tick().zip(finer.tick()).map_or(1, |(own, finer)| own / finer),
    };
    [column.min, column.max].map(|end| end.saturating_mul(factor))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schema(columns: &[&str]) -> SharedSchema {
        let column = |(name, rest)| format!("[[column]]\nname = '{name}'\ntype = {rest}\n");
        ["a", "b", "c"].into_iter().zip(columns).map(column).collect::<String>().parse().unwrap()
    }

    #[test]
    fn the_wider_type_the_labels_of_both_and_any_null() {
        let one = schema(&["'number'\nmin = -2\nmax = 9", "'category'\nlabels = ['x']", "'date'"]);
        let other = schema(&[
            "'number'\nplaces = 1\nmin = 0\nmax = 9.5\nnullable = true",
            "'category'\nlabels = ['w', 'x']",
            "'timestamp'",
        ]);
        let both = schema(&[
            "'number'\nplaces = 1\nmin = -2\nmax = 9.5\nnullable = true",
            "'category'\nlabels = ['w', 'x']",
            "'timestamp'",
        ]);
        assert_eq!(
            [one.widened(&other).unwrap(), other.widened(&one).unwrap()],
            [both.clone(), both]
        );
    }

    #[test]
    fn other_columns_are_named() {
        let refusal =
            |other: &[&str]| schema(&["'text'"]).widened(&schema(other)).unwrap_err().to_string();
        assert!(refusal(&["'date'"]).contains("what the column \"a\" holds"));
        assert!(refusal(&["'text'", "'date'"]).contains("have the column \"b\""));
    }
}
