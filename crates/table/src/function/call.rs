//! A function with its columns and its weights.

use hs_core::Program;
use hs_text::names::{Selector, find_all};
use hs_text::quoted;

use super::finish::Finish;
use super::lower::{self, Argument, Inputs};
use super::parse::Function;
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::Manifest;

/// A [`Function`] with its columns and its weights.
#[derive(Clone, Debug)]
pub struct Call {
    function: Function,
    columns: Vec<Selector>,
    pub(crate) weights: Option<Weights>,
    /// Whether one of the weights is NULL.
    has_gap: bool,
}

impl From<Function> for Call {
    fn from(function: Function) -> Call {
        Call { function, columns: Vec::new(), weights: None, has_gap: false }
    }
}

impl Call {
    /// A [`Function`] of all the signed columns of numbers, in order.
    pub fn new(function: &str) -> Result<Call> {
        Ok(function.parse::<Function>()?.into())
    }

    /// Chooses the function's `x`, `y` and `z` among the signed columns.
    #[must_use]
    pub fn on(self, columns: impl IntoIterator<Item = impl Into<Selector>>) -> Call {
        Call { columns: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Gives the function's `w`: for each signed row, the public weight `values[row] / 10^scale`.
    #[must_use]
    pub fn with_weights(self, scale: u32, values: Vec<i64>) -> Call {
        Call { weights: Some(Weights { scale, values }), has_gap: false, ..self }
    }

    /// As [`with_weights`](Self::with_weights), from a column that has been read.
    #[cfg(feature = "full")]
    #[must_use]
    pub fn weighted(self, weights: impl Into<Option<hs_reader::Column>>) -> Call {
        match weights.into() {
            Some(hs_reader::Column { scale, values, nulls, .. }) => {
                Call { has_gap: !nulls.is_empty(), ..self.with_weights(scale, values) }
            }
            None => Call { weights: None, ..self },
        }
    }

    /// The function.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Refuses what no table could make right.
    pub(crate) fn check(&self) -> Result<()> {
        let name = self.function.name().to_owned();
        match (self.function.reads_weights(), &self.weights) {
            (true, None) => Err(Error::WeightsMissing(name)),
            (false, Some(_)) => Err(Error::WeightsUnused(name)),
            (_, Some(weights)) if weights.scale > limits::SCALE || self.has_gap => {
                let most = limits::SCALE;
                Err(Error::Limit(format!("every weight must be a number of at most {most} places")))
            }
            _ => Ok(()),
        }
    }

    /// Writes the function out for this table, in programs of at most `most_outputs` sums.
    pub(crate) fn lowered(
        &self,
        manifest: &Manifest,
        most_outputs: usize,
    ) -> Result<(Vec<Program>, Finish)> {
        let Call { function, weights, .. } = self;
        let (rows, skipped, weights) = (manifest.rows, manifest.skipped, weights.as_ref());
        let chosen = self.choose_columns(manifest)?;
        self.check()?;
        if let Some(weights) = weights.map(|it| it.values.len()).filter(|count| *count != rows) {
            return Err(Error::WeightCount { weights, rows, skipped });
        }
        function.check_size(rows)?;

        let argument = |&index: &usize| Argument { index, scale: manifest.columns[index].scale };
        let inputs = Inputs { rows, columns: chosen.iter().map(argument).collect(), weights };
        let (mut programs, mut factors) = (Vec::new(), Vec::new());
        for sums in function.sums.chunks(most_outputs.max(1)) {
            let (program, more) = lower::lower(sums, &inputs)?;
            programs.push(program);
            factors.extend(more);
        }
        Ok((programs, Finish { factors, ..self.finish(manifest, &chosen) }))
    }

    pub(super) fn finish(&self, manifest: &Manifest, chosen: &[usize]) -> Finish {
        Finish {
            function: self.function.clone(),
            columns: chosen.iter().map(|&index| manifest.columns[index].name.clone()).collect(),
            weights: self.weights.as_ref().map(Weights::summary),
            rows: manifest.rows,
            factors: Vec::new(),
        }
    }

    pub(super) fn choose_columns(&self, manifest: &Manifest) -> Result<Vec<usize>> {
        let (names, needed) = (manifest.column_names(), self.function.arity());
        let chosen = match self.columns[..] {
            [] => (0..names.len()).filter(|&index| manifest.holds_numbers(index)).collect(),
            _ => find_all(&self.columns, &names)?,
        };
        if let Some(&other) = chosen.iter().find(|&&index| !manifest.holds_numbers(index)) {
            let name = quoted(names[other]);
            return Err(Error::Undefined(format!(
                "a function reads numbers, and {name} holds none"
            )));
        }
        if chosen.len() != needed {
            let function = self.function.name().to_owned();
            let numbers = (0..names.len()).filter(|&index| manifest.holds_numbers(index));
            let signed = numbers.map(|index| names[index].to_owned()).collect();
            return Err(Error::Columns { function, needed, signed });
        }
        Ok(chosen)
    }
}
