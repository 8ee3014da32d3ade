//! Finding the column that a user means.
//!
//! ```
//! use hs_text::names::Selector;
//!
//! let names = ["id", "Net  pay"];
//! assert_eq!(Selector::from("net pay").find(&names), Ok(1));
//! assert_eq!(Selector::from("1").find(&names), Ok(0));
//! ```

use unicode_normalization::UnicodeNormalization;

use crate::{counted, quoted, quoted_list};

/// Why no one column is meant. Columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields mean")]
pub enum Error {
    #[error(
        "there is no column {wanted}, only {}: {}",
        counted(names.len(), "column"),
        quoted_list(names.iter().map(String::as_str))
    )]
    NoSuchColumn { wanted: String, names: Vec<String> },
    #[error(
        "columns {first} and {second} are both named {}; give the column's number",
        quoted(name)
    )]
    SameName { name: String, first: usize, second: usize },
    #[error(
        "{} is the name of column {named} and the number of another; \
         write number:{named} or number:{number}",
        quoted(name)
    )]
    NameOrNumber { name: String, named: usize, number: usize },
    #[error("column {} is chosen twice", quoted(name))]
    ChosenTwice { name: String },
}

/// A name without its letter case, its spacing or its way of composing accents.
pub fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

/// The indices of the names that are spelled as `wanted`, or else of those that fold to it.
pub fn matching(wanted: &str, names: &[&str]) -> Vec<usize> {
    let indices = 0..names.len();
    let exact: Vec<_> = indices.clone().filter(|&index| names[index] == wanted).collect();
    if !exact.is_empty() {
        return exact;
    }
    let wanted = folded(wanted);
    indices.filter(|&index| folded(names[index]) == wanted).collect()
}

/// A column's name or its number from 1. Where a name is itself a number, `name:2` and
/// `number:2` say which is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    name: Option<String>,
    number: Option<usize>,
}

impl From<&str> for Selector {
    fn from(text: &str) -> Selector {
        if let Some(name) = text.strip_prefix("name:") {
            return Selector { name: Some(name.to_owned()), number: None };
        }
        match text.strip_prefix("number:").and_then(|number| number.parse().ok()) {
            Some(number) => Selector { name: None, number: Some(number) },
            None => Selector { name: Some(text.to_owned()), number: text.trim().parse().ok() },
        }
    }
}

impl Selector {
    /// The column's number, if a table of this width has it.
    pub fn number(&self, width: usize) -> Option<usize> {
        self.number.filter(|number| (1..=width).contains(number))
    }

    /// The indices of the columns with this name.
    pub fn matches(&self, names: &[&str]) -> Vec<usize> {
        self.name.as_ref().map_or(Vec::new(), |wanted| matching(wanted, names))
    }

    /// The index of the one column meant.
    pub fn find(&self, names: &[&str]) -> Result<usize, Error> {
        let name = self.name.clone().unwrap_or_default();
        match (self.matches(names).as_slice(), self.number(names.len())) {
            (&[], Some(number)) => Ok(number - 1),
            (&[index], None) => Ok(index),
            (&[index], Some(number)) if index + 1 == number => Ok(index),
            (&[index, ..], Some(number)) => {
                Err(Error::NameOrNumber { name, named: index + 1, number })
            }
            (&[first, second, ..], None) => {
                Err(Error::SameName { name, first: first + 1, second: second + 1 })
            }
            (&[], None) => Err(Error::NoSuchColumn {
                wanted: self.number.map_or(quoted(&name), |number| number.to_string()),
                names: names.iter().map(|&name| name.to_owned()).collect(),
            }),
        }
    }
}

/// The indices of the columns meant, in the order given.
pub fn find_all<'a>(
    selectors: impl IntoIterator<Item = &'a Selector>,
    names: &[&str],
) -> Result<Vec<usize>, Error> {
    let mut indices = Vec::new();
    for selector in selectors {
        let index = selector.find(names)?;
        if indices.contains(&index) {
            return Err(Error::ChosenTwice { name: names[index].to_owned() });
        }
        indices.push(index);
    }
    Ok(indices)
}
