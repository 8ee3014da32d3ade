//! What to read from a table.

use hs_text::names::{Selector, find_all};

use crate::columns::Type;
use crate::error::Error;
use crate::limits::{Limit, Limits};
use crate::options::Options;

/// What to read from a table. The default reads the numbers of a one-column file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Whether to read every column, in the file's order. One that is in none of the lists below
    /// holds numbers, booleans or dates if all its cells do, and otherwise hidden labels.
    pub all: bool,
    /// Narrows [`all`](Self::all) to these columns in this order, and then any others that the
    /// lists below name.
    pub only: Option<Vec<Selector>>,
    /// The columns of numbers.
    pub columns: Vec<Selector>,
    /// The columns of labels, which stay hidden.
    pub categories: Vec<Selector>,
    /// The columns of labels that the signer publishes.
    pub public_categories: Vec<Selector>,
    /// The columns of dates, or of dates with times.
    pub dates: Vec<Selector>,
    /// The columns of `true` and `false`.
    pub booleans: Vec<Selector>,
    /// What a missing cell in one of these columns does.
    pub missing: Missing,
    /// The columns in which a missing cell is NULL, whatever [`missing`](Self::missing) says.
    pub nullable: Vec<Selector>,
    /// Whether the table may have no rows, as a part of a larger one may. It cannot where
    /// [`all`](Self::all) has types to infer from text.
    pub may_be_empty: bool,
    /// What the file leaves open.
    pub options: Options,
    /// How large the file may be.
    pub limits: Limits,
}

/// What a missing cell does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// It is an error.
    #[default]
    Stop,
    /// Its row is left out, and counted in [`Table::skipped`](crate::Table::skipped).
    Skip,
    /// It is NULL, and listed in [`Column::nulls`](crate::Column::nulls).
    Keep,
}

impl Request {
    /// A request for these columns of numbers, with everything else at its default.
    pub fn numbers(columns: impl IntoIterator<Item = impl Into<Selector>>) -> Request {
        Request { columns: columns.into_iter().map(Into::into).collect(), ..Request::default() }
    }

    /// A request for every column, with its type inferred and missing cells as NULL.
    pub fn all() -> Request {
        Request { all: true, missing: Missing::Keep, ..Request::default() }
    }

    /// Every column asked for by its type. Unless all are read, that is the order of the result.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> + Clone {
        let Request { columns, categories, public_categories, dates, booleans, .. } = self;
        [columns, categories, public_categories, dates, booleans].into_iter().flatten()
    }

    /// Refuses a request that no table could satisfy.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.selectors().count() > self.limits.columns {
            return Err(Limit::Columns.passed(self.limits.columns, None));
        }
        self.options.check()
    }

    /// As [`check`](Self::check), for a table that is in no workbook.
    pub(crate) fn check_without_sheets(&self) -> Result<(), Error> {
        if self.options.sheet.is_some() { Err(Error::NotAWorkbook) } else { self.check() }
    }

    /// The type of each of the [`selectors`](Self::selectors).
    pub(crate) fn types(&self) -> impl Iterator<Item = Type> {
        let counts = [
            (Type::Numbers, self.columns.len()),
            (Type::HiddenLabels, self.categories.len()),
            (Type::PublicLabels, self.public_categories.len()),
            (Type::Dates, self.dates.len()),
            (Type::Booleans, self.booleans.len()),
        ];
        counts.into_iter().flat_map(|(holds, count)| std::iter::repeat_n(holds, count))
    }

    /// The places of the columns to read among these `names`, if [`only`](Self::only) says.
    pub(crate) fn narrowed(&self, names: &[&str]) -> Result<Option<Vec<usize>>, Error> {
        let Some(only) = self.only.as_ref().filter(|_| self.all) else { return Ok(None) };
        let (mut indices, mut typed) = (find_all(only, names)?, find_all(self.selectors(), names)?);
        typed.retain(|index| !indices.contains(index));
        indices.extend(typed);
        if indices.is_empty() {
            return Err(Error::NoneChosen { names: names.iter().map(|&it| it.into()).collect() });
        }
        Ok(Some(indices))
    }

    /// What a missing cell does in each of the columns with these `names`.
    pub(crate) fn missing_in(&self, names: &[&str]) -> Result<Vec<Missing>, Error> {
        let mut missing = vec![self.missing; names.len()];
        for index in find_all(&self.nullable, names)? {
            missing[index] = Missing::Keep;
        }
        Ok(missing)
    }

    /// Whether some column may be read as labels.
    pub(crate) fn may_have_labels(&self) -> bool {
        self.all || !self.categories.is_empty() || !self.public_categories.is_empty()
    }

    /// Whether no numbers are asked for. Other cells do not show where the data starts.
    pub(crate) fn has_no_numbers(&self) -> bool {
        self.columns.is_empty() && self.selectors().next().is_some()
    }
}
