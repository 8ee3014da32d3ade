//! A function with its columns and its weights.

use hs_reader::{Column, Selector, Table, find_all};
use hs_text::{quoted, quoted_list};

use super::lower::{self, Argument, Inputs};
use super::parse::Function;
use super::plan::{Answer, Claim, Finish, Plan, Weights};
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::Manifest;

/// What the server computes and the verifier asks for.
#[derive(Clone, Debug)]
pub struct Question {
    function: Function,
    columns: Vec<Selector>,
    weights: Option<Column>,
}

impl From<Function> for Question {
    fn from(function: Function) -> Question {
        Question { function, columns: Vec::new(), weights: None }
    }
}

impl Question {
    /// A [`Function`] of all the signed columns, in order.
    pub fn new(function: &str) -> Result<Question> {
        Ok(function.parse::<Function>()?.into())
    }

    /// Chooses the function's `x`, `y` and `z` among the signed columns.
    #[must_use]
    pub fn on(self, columns: impl IntoIterator<Item = impl Into<Selector>>) -> Question {
        Question { columns: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Gives the function's `w`: a public weight for each signed row.
    #[must_use]
    pub fn weighted(self, weights: impl Into<Option<Column>>) -> Question {
        Question { weights: weights.into(), ..self }
    }

    /// The function.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The answer on a table in the clear, with no scheme and no proof.
    pub fn answer(&self, table: &Table) -> Result<Answer> {
        let plan = self.plan(&Manifest::new("", table)?, limits::SUMS)?;
        plan.finish.answer(&plan.programs[0].evaluate(&table.values())?)
    }

    /// Refuses what no table could make right.
    pub(crate) fn check(&self) -> Result<()> {
        let name = self.function.name().to_owned();
        match (self.function.reads_weights(), &self.weights) {
            (true, None) => Err(Error::WeightsMissing(name)),
            (false, Some(_)) => Err(Error::WeightsUnused(name)),
            (_, Some(weights)) if weights.scale > limits::SCALE || !weights.nulls.is_empty() => {
                let most = limits::SCALE;
                Err(Error::Limit(format!("every weight must be a number of at most {most} places")))
            }
            _ => Ok(()),
        }
    }

    /// Writes the function out for this table, in programs of at most `most_outputs` sums.
    pub(crate) fn plan(&self, manifest: &Manifest, most_outputs: usize) -> Result<Plan> {
        let Question { function, weights, .. } = self;
        let (rows, skipped, weights) = (manifest.rows, manifest.skipped, weights.as_ref());
        let chosen = self.choose_columns(manifest)?;
        self.check()?;
        if let Some(weights) = weights.map(|it| it.values.len()).filter(|count| *count != rows) {
            return Err(Error::WeightCount { weights, rows, skipped });
        }
        function.check_size(rows)?;
        let divisor = function.statistic.divisor(rows, weights)?;

        let argument = |&index: &usize| Argument { index, scale: manifest.columns[index].scale };
        let inputs = Inputs { rows, columns: chosen.iter().map(argument).collect(), weights };
        let (mut programs, mut factors) = (Vec::new(), Vec::new());
        for sums in function.sums.chunks(most_outputs.max(1)) {
            let (program, more) = lower::lower(sums, &inputs)?;
            programs.push(program);
            factors.extend(more);
        }
        let finish = Finish {
            function: function.clone(),
            columns: chosen.iter().map(|&index| manifest.columns[index].name.clone()).collect(),
            weights: weights.map(Weights::of),
            rows,
            factors,
            divisor,
        };
        Ok(Plan { programs, finish })
    }

    fn choose_columns(&self, manifest: &Manifest) -> Result<Vec<usize>> {
        let (names, needed) = (manifest.column_names(), self.function.arity());
        let chosen = match self.columns[..] {
            [] => (0..names.len()).collect(),
            _ => find_all(&self.columns, &names)?,
        };
        if chosen.len() != needed {
            let function = self.function.name().to_owned();
            let signed = names.into_iter().map(str::to_owned).collect();
            return Err(Error::Columns { function, needed, signed });
        }
        Ok(chosen)
    }
}

impl Claim {
    /// The question that the server says it answered, unless that took weights.
    pub(crate) fn question(&self) -> Option<Question> {
        let columns = self.columns.iter().map(|name| Selector::from(&*format!("name:{name}")));
        Some(Question::new(&self.function).ok()?.on(columns)).filter(|_| self.weights.is_none())
    }

    /// How the claim differs from what was asked, if it needs other sums.
    pub(crate) fn difference(&self, asked: &Finish) -> Option<String> {
        let list = |names: &[String]| quoted_list(names.iter().map(String::as_str));
        let digest = asked.weights.as_ref().map(|weights| weights.digest);
        if self.function.parse::<Function>().ok()?.sums != asked.function.sums {
            let (claimed, asked) = (quoted(&self.function), quoted(asked.function.name()));
            Some(format!("it says that it is for another function, {claimed}, not {asked}"))
        } else if self.columns != asked.columns {
            let (claimed, asked) = (list(&self.columns), list(&asked.columns));
            Some(format!("it says that it is about {claimed}, and the question is about {asked}"))
        } else {
            let (claimed, asked) = self.weights.zip(digest).filter(|(a, b)| a != b)?;
            Some(format!("it says that it used other weights, with digest {claimed}, not {asked}"))
        }
    }
}
