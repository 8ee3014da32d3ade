//! Flags that several commands share.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hs_core::envelope::kind;

use crate::atomic::Output;
use crate::function::Function;
use crate::input::{self, Source, describe_kind};
use crate::protocol::Question;
use crate::table::{Column, Options, Purpose, Request, Selector, Table};

pub const FUNCTION_HELP: &str = "sum, mean, variance, stdev, pvariance, pstdev, weighted-sum, \
    weighted-mean, covariance, correlation, or a polynomial such as \"x[0]*x[1] + 3*sum(x^2)\"";

#[derive(clap::Args)]
pub struct TableFlags {
    /// A column by name or by number from 1; repeat for several. A one-column file needs none
    #[arg(long = "column", value_name = "COLUMN")]
    pub columns: Vec<Selector>,
    /// Leave out rows where a chosen cell is empty or NA. Their number is signed
    #[arg(long)]
    pub skip_missing: bool,
    #[command(flatten, next_help_heading = "Reading the table")]
    pub options: Options,
}

impl TableFlags {
    pub fn any_given(&self) -> bool {
        !self.columns.is_empty() || self.skip_missing || self.options != Options::default()
    }

    pub fn read(&self, path: &Path) -> Result<Table> {
        let purpose = Purpose::Data { skip_missing: self.skip_missing };
        input::read_table(
            path,
            &Request { columns: &self.columns, options: &self.options, purpose },
        )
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

    pub fn read(&self, options: &Options) -> Result<Option<Column>> {
        let Some(path) = &self.weights else { return Ok(None) };
        let columns = self.weights_column.as_slice();
        let request = Request { columns, options, purpose: Purpose::Weights };
        Ok(input::read_table(path, &request)?.columns.pop())
    }

    /// Reads the weights with the flags of the table at `data`. Another file has its own lines and
    /// its own places.
    pub fn read_beside(&self, data: &Path, table: &TableFlags) -> Result<Option<Column>> {
        let place = |path: &Path| fs::canonicalize(path).ok();
        if self.path().and_then(place).is_some_and(|weights| Some(weights) == place(data)) {
            return self.read(&table.options);
        }
        self.read(&Options { skip_lines: Vec::new(), round: None, ..table.options.clone() })
    }
}

#[derive(clap::Args)]
pub struct QuestionFlags {
    #[arg(long, help = FUNCTION_HELP, allow_hyphen_values = true)]
    function: String,
    /// A signed column by name or by number from 1, if there is a choice; repeat for x, y and z
    #[arg(long = "column", value_name = "COLUMN")]
    columns: Vec<Selector>,
    #[command(flatten)]
    pub weights: WeightFlags,
    #[command(flatten, next_help_heading = "Reading the weights")]
    options: Options,
}

impl QuestionFlags {
    pub fn read(&self) -> Result<Question> {
        ensure!(
            self.weights.path().is_some() || self.options == Options::default(),
            "flags such as --skip-lines and --round say how to read --weights, which is not given; \
             they cannot change a signed dataset"
        );
        Ok(Question {
            function: Function::parse(&self.function)?,
            columns: self.columns.clone(),
            weights: self.weights.read(&self.options)?,
        })
    }
}

/// Opens `--out`, unless writing there would destroy a key or one of the command's inputs.
pub fn open_output<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Output> {
    if path.is_file() {
        if let Ok(Source { header, name, .. }) = Source::open(path) {
            let keys = [kind::SIGNING_KEY, kind::EVALUATION_KEY, kind::VERIFYING_KEY];
            let is_key = keys.contains(&header.kind.as_str());
            ensure!(!is_key, "{name} is {}; choose another --out", describe_kind(&header.kind));
        }
        let target = fs::canonicalize(path)?;
        let is_input = inputs.into_iter().flat_map(fs::canonicalize).any(|input| input == target);
        ensure!(!is_input, "{} is also an input; choose another --out", path.display());
    }
    Output::open(path)
}
