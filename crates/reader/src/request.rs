//! What to read from a table.

use hs_text::names::Selector;

use crate::limits::Limits;
use crate::options::Options;

/// What to read from a table. The default reads the numbers of a one-column file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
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

    /// Every column asked for, in the order of the result.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> + Clone {
        let Request { columns, categories, public_categories, dates, booleans, .. } = self;
        [columns, categories, public_categories, dates, booleans].into_iter().flatten()
    }

    /// Whether no numbers are asked for. Other cells do not show where the data starts.
    pub(crate) fn has_no_numbers(&self) -> bool {
        self.columns.is_empty() && self.selectors().next().is_some()
    }
}
