//! Flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use hs_reader::{Column, Missing, Options, Request, Selector, Table};
use hs_table::Question;

use crate::input;
use crate::reading::{Purpose, ReadFlags};

pub const FUNCTION_HELP: &str = "sum, mean, variance, stdev, pvariance, pstdev, weighted-sum, \
    weighted-mean, covariance, correlation, or a polynomial such as \"x[0]*x[1] + 3*sum(x^2)\"";

#[derive(clap::Args)]
pub struct TableFlags {
    /// A column by name or by number from 1; repeat for several. A one-column file needs none
    #[arg(long = "column", value_name = "COLUMN")]
    columns: Vec<Selector>,
    /// Leave out rows where a chosen cell is empty or NA. Their number is signed
    #[arg(long)]
    skip_missing: bool,
    #[command(flatten, next_help_heading = "Reading the table")]
    reading: ReadFlags,
}

impl TableFlags {
    pub fn any_given(&self) -> bool {
        !self.columns.is_empty() || self.skip_missing || self.reading != ReadFlags::default()
    }

    pub fn read(&self, path: &Path) -> Result<Table> {
        let mut request = Request::numbers(self.columns.clone());
        request.missing = if self.skip_missing { Missing::Skip } else { Missing::Stop };
        request.options = self.reading.options();
        input::read_table(path, &request, Purpose::Data)
    }
}

#[derive(clap::Args)]
pub struct WeightFlags {
    /// A table with a public weight for each signed row
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The column of weights, if that table has several
    #[arg(long, value_name = "COLUMN", requires = "weights")]
    weights_column: Option<Selector>,
}

impl WeightFlags {
    pub fn path(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    fn read(&self, options: Options) -> Result<Option<Column>> {
        let Some(path) = &self.weights else { return Ok(None) };
        let mut request = Request::numbers(self.weights_column.clone());
        request.options = options;
        Ok(input::read_table(path, &request, Purpose::Weights)?.columns.pop())
    }

    /// Reads the weights with the flags of the table at `data`. Another file has its own lines and
    /// its own places.
    pub fn read_beside(&self, data: &Path, table: &TableFlags) -> Result<Option<Column>> {
        let mut options = table.reading.options();
        let place = |path: &Path| path.canonicalize().ok();
        if self.path().and_then(place).is_none_or(|weights| Some(weights) != place(data)) {
            options.skip_lines.clear();
            options.missing_values.clear();
            (options.round, options.row_names) = Default::default();
        }
        self.read(options)
    }
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("asked").required(true)))]
pub struct QuestionFlags {
    #[arg(long, help = FUNCTION_HELP, allow_hyphen_values = true, group = "asked")]
    function: Option<String>,
    /// A signed column by name or by number from 1, if there is a choice; repeat for x, y and z
    #[arg(long = "column", value_name = "COLUMN")]
    columns: Vec<Selector>,
    #[command(flatten)]
    weights: WeightFlags,
    #[command(flatten, next_help_heading = "Reading the weights")]
    reading: ReadFlags,
}

impl QuestionFlags {
    /// The files that the question is read from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.weights.path().into_iter()
    }

    pub fn names_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    pub fn read(&self) -> Result<Question> {
        ensure!(
            self.weights.path().is_some() || self.reading == ReadFlags::default(),
            "flags such as --skip-lines and --round say how to read --weights, which is not given; \
             they cannot change a signed dataset"
        );
        let question = Question::new(self.function.as_ref().context("give --function")?)?;
        Ok(question.on(self.columns.clone()).weighted(self.weights.read(self.reading.options())?))
    }
}
