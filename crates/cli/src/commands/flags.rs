//! Flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use hs_reader::{Column, Missing, Options, Request, Selector, Table};
use hs_table::{Call, Question, Range, SharedSchema};

use crate::input;
use crate::reading::{Purpose, ReadFlags};

pub const FUNCTION_HELP: &str = "sum, mean, variance, stdev, pvariance, pstdev, weighted-sum, \
    weighted-mean, covariance, correlation, or a polynomial such as \"x[0]*x[1] + 3*sum(x^2)\"";

#[derive(clap::Args)]
pub struct TableFlags {
    /// Every column, with its type inferred and NULLs allowed. A column's own flag overrides its
    /// type
    #[arg(long)]
    all: bool,
    /// A column of numbers, by name or by number from 1; repeat for several. A one-column file
    /// needs none
    #[arg(long = "column", value_name = "COLUMN")]
    columns: Vec<Selector>,
    /// A column of labels, which stay hidden unless an answer has them; repeat for several
    #[arg(long = "category", value_name = "COLUMN")]
    categories: Vec<Selector>,
    /// A column of labels that every proof makes public. They are faster, and can be ordered
    #[arg(long = "public-category", value_name = "COLUMN")]
    public_categories: Vec<Selector>,
    /// A column of true and false; repeat for several
    #[arg(long = "boolean", value_name = "COLUMN")]
    booleans: Vec<Selector>,
    /// A column of dates, or of dates with times; repeat for several
    #[arg(long = "date", value_name = "COLUMN")]
    dates: Vec<Selector>,
    /// Leave out rows where a chosen cell is empty or NA. Their number is signed
    #[arg(long)]
    skip_missing: bool,
    /// A chosen cell that is empty or NA is NULL
    #[arg(long, conflicts_with = "skip_missing")]
    keep_missing: bool,
    #[command(flatten, next_help_heading = "Reading the table")]
    reading: ReadFlags,
}

impl TableFlags {
    pub fn any_given(&self) -> bool {
        let says_how =
            self.skip_missing || self.keep_missing || self.reading != ReadFlags::default();
        says_how || self.all || self.chosen().selectors().next().is_some()
    }

    /// The name in `table`, which these flags read, of the column that the user calls `given`: by
    /// its name, as the flag that chose it does, or under `--all` by its number.
    fn name_of(&self, given: &str, table: &Table) -> String {
        let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
        let selector = Selector::from(given);
        let index = match self.all {
            true => selector.find(&names).ok(),
            false => self.chosen().selectors().position(|chosen| *chosen == selector),
        };
        index.map_or(given, |index| names[index]).to_owned()
    }

    fn chosen(&self) -> Request {
        let mut request = Request::numbers(self.columns.clone());
        request.all = self.all;
        request.categories = self.categories.clone();
        request.public_categories = self.public_categories.clone();
        request.dates = self.dates.clone();
        request.booleans = self.booleans.clone();
        request
    }

    pub fn read(&self, path: &Path, limits: hs_reader::Limits) -> Result<Table> {
        let mut request = self.chosen();
        request.missing = match (self.skip_missing, self.keep_missing || self.all) {
            (true, _) => Missing::Skip,
            (_, true) => Missing::Keep,
            _ => Missing::Stop,
        };
        request.options = self.reading.options();
        request.limits = limits;
        input::read_table(path, &request, Purpose::Data)
    }

    /// Reads the columns that `schema` has.
    pub fn read_by(
        &self,
        schema: &SharedSchema,
        path: &Path,
        limits: hs_reader::Limits,
    ) -> Result<Table> {
        let mut request =
            if self.skip_missing { schema.request_skipping() } else { schema.request() };
        request.options = self.reading.options();
        request.limits = limits;
        input::read_table(path, &request, Purpose::Part)
    }
}

/// The flags of [`TableFlags`] and [`DeclaredFlags`] whose place a schema takes.
pub const TYPING_FLAGS: [&str; 9] = [
    "all",
    "columns",
    "categories",
    "public_categories",
    "booleans",
    "dates",
    "keep_missing",
    "ranges",
    "unique",
];

/// What a signer declares of the chosen columns.
#[derive(clap::Args)]
pub struct DeclaredFlags {
    /// A column's public range, in place of its type's 32 or 64 bits. A narrow one is faster
    #[arg(long = "range", value_name = "COLUMN=LO..HI")]
    ranges: Vec<Range>,
    /// A chosen column that has no NULL and no value twice, which is checked and signed. A join on
    /// it is faster; repeat for several
    #[arg(long, value_name = "COLUMN")]
    unique: Vec<String>,
}

impl DeclaredFlags {
    /// The ranges and the keys, by the names in the `table` that `flags` have read.
    pub fn of(self, table: &Table, flags: &TableFlags) -> (Vec<Range>, Vec<String>) {
        let DeclaredFlags { mut ranges, mut unique } = self;
        for column in ranges.iter_mut().map(|range| &mut range.column).chain(&mut unique) {
            *column = flags.name_of(column, table);
        }
        (ranges, unique)
    }
}

/// What a query may call the table in a file that is not being signed, beside `t`.
pub fn dataset_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or("t")
}

#[derive(clap::Args)]
pub struct QueryFlags {
    /// A query, such as "SELECT team, avg(pay) FROM t WHERE age >= 30 GROUP BY team"
    #[arg(long, value_name = "SQL", group = "asked")]
    #[arg(allow_hyphen_values = true)]
    query: Option<String>,
    /// A file that holds the query, or several with ; between them
    #[arg(long, value_name = "FILE", group = "asked")]
    query_file: Option<PathBuf>,
}

impl QueryFlags {
    pub fn read(&self) -> Result<Option<Question>> {
        let from_file = self.query_file.as_deref().map(input::read_query).transpose()?;
        let sql = from_file.as_ref().or(self.query.as_ref());
        Ok(sql.map(|sql| Question::query(sql)).transpose()?)
    }
}

#[derive(clap::Args)]
pub struct WeightFlags {
    /// A table with a public weight for each signed row
    #[arg(long, value_name = "FILE", conflicts_with_all = ["query", "query_file"])]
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

    /// Reads the weights with the flags of the table at `data`. Another file has its own sheets,
    /// lines and places.
    pub fn read_beside(&self, data: &Path, table: &TableFlags) -> Result<Option<Column>> {
        let mut options = table.reading.options();
        let place = |path: &Path| path.canonicalize().ok();
        if self.path().and_then(place).is_none_or(|weights| Some(weights) != place(data)) {
            options.skip_lines.clear();
            options.missing_values.clear();
            options.round_columns.clear();
            (options.round, options.row_names, options.sheet) = Default::default();
        }
        self.read(options)
    }
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("asked").required(true)))]
pub struct QuestionFlags {
    #[arg(long, help = FUNCTION_HELP, allow_hyphen_values = true, group = "asked")]
    function: Option<String>,
    #[command(flatten)]
    query: QueryFlags,
    /// A signed column by name or by number from 1, if there is a choice; repeat for x, y and z
    #[arg(long = "column", value_name = "COLUMN", conflicts_with_all = ["query", "query_file"])]
    columns: Vec<Selector>,
    #[command(flatten)]
    weights: WeightFlags,
    #[command(flatten, next_help_heading = "Reading the weights")]
    reading: ReadFlags,
}

impl QuestionFlags {
    /// The files that the question is read from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.weights.path().into_iter().chain(self.query.query_file.as_deref())
    }

    pub fn names_columns(&self) -> bool {
        !self.columns.is_empty() || self.function.is_none()
    }

    pub fn read(&self) -> Result<Question> {
        self.read_if_given()?.context("give --function or --query")
    }

    pub fn read_if_given(&self) -> Result<Option<Question>> {
        ensure!(
            self.weights.path().is_some() || self.reading == ReadFlags::default(),
            "flags such as --skip-lines and --round say how to read --weights, which is not given; \
             they cannot change a signed dataset"
        );
        let Some(function) = &self.function else {
            let is_bare = self.columns.is_empty() && self.weights.path().is_none();
            ensure!(is_bare, "--column and --weights go with --function");
            return self.query.read();
        };
        let call = Call::new(function)?.on(self.columns.clone());
        Ok(Some(call.weighted(self.weights.read(self.reading.options())?).into()))
    }
}
