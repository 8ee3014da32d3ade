//! The labels that a query names.

use std::collections::BTreeSet;

use crate::{Comparison, Expression, Formula, Function, Predicate, Select, Value};

type Mentions<'a> = BTreeSet<(usize, &'a str)>;

impl Select {
    /// Each label that it tests a column's cells for being equal to, with that column.
    pub fn labels(&self) -> BTreeSet<(usize, &str)> {
        let mut found = Mentions::new();
        self.filter.iter().for_each(|test| in_predicate(test, &mut found));
        for aggregate in &self.aggregates {
            aggregate.filter.iter().for_each(|test| in_predicate(test, &mut found));
            match &aggregate.function {
                Function::Of(_, x) => in_expression(x, &mut found),
                Function::OfPairs(_, y, x) => {
                    [y, x].iter().for_each(|it| in_expression(it, &mut found))
                }
                _ => {}
            }
        }
        let sort_keys = self.order_by.iter().map(|key| &key.0);
        for formula in self.outputs.iter().chain(&self.having).chain(sort_keys) {
            self.in_formula(formula, &mut found);
        }
        found
    }

    fn in_formula<'a>(&self, formula: &'a Formula, found: &mut Mentions<'a>) {
        match formula {
            Formula::Compare(left, Comparison::Equal | Comparison::NotEqual, right) => {
                if let (Formula::Constant(Value::Label(label)), other)
                | (other, Formula::Constant(Value::Label(label))) = (&**left, &**right)
                {
                    found.extend(self.column_behind(other).map(|column| (column, label.as_str())));
                }
            }
            Formula::Not(inner) => self.in_formula(inner, found),
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().for_each(|part| self.in_formula(part, found))
            }
            _ => {}
        }
    }
}

fn in_predicate<'a>(predicate: &'a Predicate, found: &mut Mentions<'a>) {
    match predicate {
        Predicate::Compare(
            column,
            Comparison::Equal | Comparison::NotEqual,
            Value::Label(label),
        ) => {
            found.insert((*column, label));
        }
        Predicate::Not(inner) => in_predicate(inner, found),
        Predicate::All(parts) | Predicate::Any(parts) => {
            parts.iter().for_each(|part| in_predicate(part, found))
        }
        _ => {}
    }
}

fn in_expression<'a>(expression: &'a Expression, found: &mut Mentions<'a>) {
    match expression {
        Expression::Sum(parts) | Expression::Product(parts) => {
            parts.iter().for_each(|part| in_expression(part, found))
        }
        Expression::Case(branches, otherwise) => {
            for (test, value) in branches {
                in_predicate(test, found);
                in_expression(value, found);
            }
            in_expression(otherwise, found);
        }
        _ => {}
    }
}
