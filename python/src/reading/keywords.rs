//! The keywords of `sign` that say what to read, and how.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use hs_reader::{Limits, Missing, Options, Request, Selector};
use hs_table::SharedSchema;
use pyo3::prelude::*;

use crate::failure::{Failure, Result};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    columns: Option<Vec<String>>,
    numbers: Vec<String>,
    categories: Vec<String>,
    public_categories: Vec<String>,
    booleans: Vec<String>,
    dates: Vec<String>,
    skip_missing: bool,
    keep_missing: bool,
    missing: Vec<String>,
    literals: Vec<String>,
    round: Option<u32>,
    round_columns: Vec<(String, u32)>,
    sheet: Option<String>,
    encoding: Option<String>,
    delimiter: Option<String>,
    quote: Option<String>,
    escape: Option<char>,
    decimal: Option<String>,
    header: Option<bool>,
    row_names: bool,
    skip_lines: Vec<String>,
    percent: Option<String>,
    empty_rows: Option<String>,
    keep_totals: bool,
    short_rows: bool,
    date_formats: Vec<String>,
}

impl Keywords {
    pub fn request(self, limits: Limits) -> Result<Request> {
        let mut request = Request::all();
        request.limits = limits;
        request.columns = selectors(&self.numbers);
        request.categories = selectors(&self.categories);
        request.public_categories = selectors(&self.public_categories);
        request.booleans = selectors(&self.booleans);
        request.dates = selectors(&self.dates);
        request.only = self.columns.as_deref().map(selectors);
        request.missing = match (self.skip_missing, self.keep_missing) {
            (true, _) => Missing::Skip,
            (_, true) => Missing::Keep,
            _ => Missing::Stop,
        };
        request.options = self.options()?;
        Ok(request)
    }

    /// The keywords that choose or type columns are not read: the schema does that.
    pub fn request_by(self, schema: &SharedSchema, limits: Limits) -> Result<Request> {
        let mut request =
            if self.skip_missing { schema.request_skipping() } else { schema.request() };
        request.limits = limits;
        request.options = self.options()?;
        Ok(request)
    }

    fn options(self) -> Result<Options> {
        let mut options = Options::default();
        options.missing_values = self.missing;
        options.literals = self.literals;
        options.round = self.round;
        let rounded = self.round_columns.iter();
        options.round_columns = rounded.map(|(name, places)| ((&**name).into(), *places)).collect();
        options.sheet = self.sheet;
        options.encoding = self.encoding.map(|it| parsed("encoding", &it)).transpose()?;
        options.delimiter = self.delimiter.map(|it| parsed("delimiter", &it)).transpose()?;
        options.quote = chosen("quote", self.quote)?;
        let escape = self.escape.map(u8::try_from).transpose();
        options.escape = escape.map_err(|_| Failure::argument("escape= is an ASCII character"))?;
        options.decimal = chosen("decimal", self.decimal)?;
        options.header = self.header == Some(true);
        options.no_header = self.header == Some(false);
        options.row_names = self.row_names;
        let lines = self.skip_lines.iter().map(|lines| parsed("skip_lines", lines));
        options.skip_lines = lines.collect::<Result<_>>()?;
        options.percent = chosen("percent", self.percent)?;
        options.empty_rows = chosen("empty_rows", self.empty_rows)?;
        options.keep_totals = self.keep_totals;
        options.short_rows = self.short_rows;
        options.date_formats = self.date_formats;
        Ok(options)
    }
}

fn selectors(columns: &[String]) -> Vec<Selector> {
    columns.iter().map(|column| column.as_str().into()).collect()
}

fn parsed<T: FromStr<Err: Display>>(keyword: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| Failure::argument(format!("{keyword}=: {error}")))
}

/// One of the words that the flag of the same name takes.
fn chosen<T: ValueEnum>(keyword: &str, word: Option<String>) -> Result<Option<T>> {
    word.map(|word| T::from_str(&word, true)).transpose().map_err(|_| {
        let words = T::value_variants().iter().filter_map(T::to_possible_value);
        let words: Vec<_> = words.map(|word| format!("\"{}\"", word.get_name())).collect();
        Failure::argument(format!("{keyword}= is {}", words.join(" or ")))
    })
}
