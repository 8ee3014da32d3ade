//! Finding the column that a user means.

use hs_text::quoted;
use unicode_normalization::UnicodeNormalization;

use crate::error::Error;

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

/// A name without its letter case, its spacing or its way of composing accents.
fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

impl Selector {
    /// The column's number, if a table of this width has it.
    pub(crate) fn number(&self, width: usize) -> Option<usize> {
        self.number.filter(|number| (1..=width).contains(number))
    }

    /// The columns with this name: those spelled exactly so, or else those that fold to it.
    pub(crate) fn matches(&self, names: &[&str]) -> Vec<usize> {
        let Some(wanted) = &self.name else { return Vec::new() };
        let find = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&index| same(names[index])).collect()
        };
        let exact = find(&|name| name == wanted);
        let wanted = folded(wanted);
        if exact.is_empty() { find(&|name| folded(name) == wanted) } else { exact }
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
