//! From `--function` to the programs that are proved, and from their outputs to the result.

mod exact;
mod expression;
mod lower;
mod statistic;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, bail, ensure};
use hs_core::Program;
use num_bigint::BigInt;
use num_rational::BigRational;

pub use self::exact::Value;
use self::expression::{Expr, Series};
pub use self::statistic::MOST_SUMS;
use self::statistic::{NAMES, Statistic};
use crate::limits;
use crate::manifest::Manifest;
use crate::table::{Column, Selector, find_all};
use crate::terminal::{counted, quoted, quoted_list};

/// A named statistic or a polynomial, before it meets a dataset.
#[derive(Clone, Debug)]
pub struct Function {
    name: String,
    /// A polynomial is finished like [`Statistic::Sum`]: it is its own one sum.
    statistic: Statistic,
    sums: Vec<Expr>,
}

/// A signed column that a function reads.
struct Argument {
    index: usize,
    scale: u32,
}

struct Inputs<'a> {
    rows: usize,
    /// `x`, `y` and `z`, as many as the function reads.
    columns: Vec<Argument>,
    weights: Option<&'a Column>,
}

/// A function of particular signed columns.
pub struct Plan {
    /// The sums, shared out over as few programs as the key's limit on outputs allows.
    pub programs: Vec<Program>,
    /// The names of the columns read, in the function's order.
    pub columns: Vec<String>,
    factors: Vec<BigRational>,
    statistic: Statistic,
    rows: usize,
    divisor: BigRational,
}

impl Function {
    pub fn parse(text: &str) -> Result<Function> {
        let text = text.trim();
        let plain = text.to_ascii_lowercase().replace('_', "-");
        if let Some(&(name, statistic)) = NAMES.iter().find(|(name, _)| *name == plain) {
            let sums =
                statistic.sums().iter().map(|sum| Expr::parse(sum)).collect::<Result<_>>()?;
            return Ok(Function { name: name.to_owned(), statistic, sums });
        }
        if text.len() != 1 && plain.chars().all(|c| c.is_alphabetic() || c == '-') {
            bail!(
                "there is no function {}; use {}, or a polynomial such as \"x[0]*x[1] + 3*sum(x^2)\"",
                quoted(text),
                NAMES.map(|(name, _)| name).join(", ")
            );
        }
        let polynomial = Expr::parse(text).context("cannot read the function")?;
        ensure!(polynomial.degree() > 0, "the function reads no signed value");
        Ok(Function { name: text.to_owned(), statistic: Statistic::Sum, sums: vec![polynomial] })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn reads(&self, series: Series) -> bool {
        self.sums.iter().any(|sum| sum.reads(series))
    }

    /// Counts the operations on this many rows, without writing them out.
    pub fn check_size(&self, rows: usize) -> Result<()> {
        let operations: u64 =
            self.sums.iter().map(|sum| lower::operations(sum, 1, rows as u64)).sum();
        ensure!(
            operations <= limits::OPERATIONS,
            "on {rows} rows the function takes {operations} operations, over the limit of {}",
            limits::OPERATIONS
        );
        Ok(())
    }

    /// Picks the function's columns among the signed ones, and writes out its programs.
    pub fn plan(
        &self,
        manifest: &Manifest,
        selectors: &[Selector],
        weights: Option<&Column>,
        most_outputs: usize,
    ) -> Result<Plan> {
        let rows = manifest.rows;
        let chosen = self.choose_columns(manifest, selectors)?;
        self.check_weights(manifest, weights)?;
        self.check_size(rows)?;
        let divisor = self.statistic.divisor(rows, weights)?;

        let argument = |&index: &usize| Argument { index, scale: manifest.columns[index].scale };
        let inputs = Inputs { rows, columns: chosen.iter().map(argument).collect(), weights };
        let (mut programs, mut factors) = (Vec::new(), Vec::new());
        for sums in self.sums.chunks(most_outputs.max(1)) {
            let (program, more) = lower::lower(sums, &inputs)?;
            programs.push(program);
            factors.extend(more);
        }
        let columns = chosen.iter().map(|&index| manifest.columns[index].name.clone()).collect();
        Ok(Plan { programs, columns, factors, statistic: self.statistic, rows, divisor })
    }

    fn choose_columns(&self, manifest: &Manifest, selectors: &[Selector]) -> Result<Vec<usize>> {
        let needed = (0..3).rfind(|&index| self.reads(Series::Column(index))).map_or(0, |i| i + 1);
        let names = manifest.column_names();
        let chosen = match selectors {
            [] => (0..names.len()).collect(),
            _ => find_all(selectors, &names)?,
        };
        ensure!(
            chosen.len() == needed,
            "{} takes {}, and the dataset has {}; {}",
            quoted(&self.name),
            counted(needed, "column"),
            quoted_list(names.iter().copied()),
            match needed {
                _ if names.len() < needed => "sign the columns together",
                1 => "choose one with --column",
                _ => "give --column for each",
            }
        );
        Ok(chosen)
    }

    fn check_weights(&self, manifest: &Manifest, weights: Option<&Column>) -> Result<()> {
        match (self.reads(Series::Weights), weights) {
            (true, None) => bail!("{} needs --weights", quoted(&self.name)),
            (false, Some(_)) => bail!("{} takes no --weights", quoted(&self.name)),
            (true, Some(weights)) if weights.values.len() != manifest.rows => bail!(
                "--weights gives {} for {}{}",
                counted(weights.values.len(), "weight"),
                counted(manifest.rows, "signed row"),
                if manifest.skipped > 0 { "; rows skipped in signing take no weight" } else { "" }
            ),
            _ => Ok(()),
        }
    }
}

impl Plan {
    /// The result, from the outputs of all the programs in order.
    pub fn finish(&self, outputs: &[BigInt]) -> Result<Value> {
        ensure!(outputs.len() == self.factors.len(), "the function needs another number of sums");
        let sums: Vec<_> = self.factors.iter().zip(outputs).map(|(f, output)| f * output).collect();
        self.statistic.finish(&sums, self.rows, &self.divisor)
    }
}
