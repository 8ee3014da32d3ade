//! A function, before it meets a dataset.

use std::str::FromStr;

use hs_text::quoted;

use super::expression::{Expr, Series};
use super::lower;
use super::statistic::{NAMED, Statistic};
use crate::error::{Error, Result};
use crate::limits;

/// A named statistic such as `variance`, or a polynomial such as `sum(x*y) / n`.
#[derive(Clone, Debug)]
pub struct Function {
    name: String,
    pub(crate) statistic: Statistic,
    pub(crate) sums: Vec<Expr>,
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(text: &str) -> Result<Function> {
        let text = text.trim();
        let plain = text.to_ascii_lowercase().replace('_', "-");
        if let Some(&(name, statistic, sums)) = NAMED.iter().find(|(name, ..)| *name == plain) {
            let sums = sums.iter().map(|sum| Expr::parse(sum)).collect::<Result<_>>()?;
            return Ok(Function { name: name.to_owned(), statistic, sums });
        }
        if text.len() != 1 && plain.chars().all(|c| c.is_alphabetic() || c == '-') {
            return Err(Error::Function(format!(
                "there is no function {}; use {}, or a polynomial such as \"x[0]*x[1] + 3*sum(x^2)\"",
                quoted(text),
                NAMED.map(|(name, ..)| name).join(", ")
            )));
        }
        let polynomial = Expr::parse(text)?;
        if polynomial.degree() == 0 {
            return Err(Error::Function("the function reads no signed value".into()));
        }
        Ok(Function { name: text.to_owned(), statistic: Statistic::SUM, sums: vec![polynomial] })
    }
}

impl Function {
    /// The statistic's name, or the polynomial as it was written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Refuses a function that is too large on this many rows, without writing it out.
    pub fn check_size(&self, rows: usize) -> Result<()> {
        let operations: u64 =
            self.sums.iter().map(|sum| lower::operations(sum, 1, rows as u64)).sum();
        let most = limits::OPERATIONS;
        if operations > most {
            return Err(Error::Limit(format!(
                "on {rows} rows the function takes {operations} operations, over the limit of {most}"
            )));
        }
        Ok(())
    }

    pub(crate) fn reads_weights(&self) -> bool {
        self.sums.iter().any(|sum| sum.reads(Series::Weights))
    }

    /// How many columns it takes.
    pub(crate) fn arity(&self) -> usize {
        let is_read = |&index: &usize| self.sums.iter().any(|sum| sum.reads(Series::Column(index)));
        (0..3).rfind(is_read).map_or(0, |index| index + 1)
    }
}
