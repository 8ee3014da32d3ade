//! Finding the column that a `--column` means.

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::terminal::{counted, quoted, quoted_list};

/// A column's name or its number from 1. Where a name is itself a number, `name:2` and
/// `number:2` say which is meant.
#[derive(Clone, Debug)]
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
    pub fn number(&self, width: usize) -> Option<usize> {
        self.number.filter(|number| (1..=width).contains(number))
    }

    /// The columns with this name: those spelled exactly so, or else those that fold to it.
    pub fn matches(&self, names: &[&str]) -> Vec<usize> {
        let Some(wanted) = &self.name else { return Vec::new() };
        let find = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&index| same(names[index])).collect()
        };
        let exact = find(&|name| name == wanted);
        let wanted = folded(wanted);
        if exact.is_empty() { find(&|name| folded(name) == wanted) } else { exact }
    }

    /// The index of the one column meant.
    pub fn find(&self, names: &[&str]) -> Result<usize> {
        let shown = quoted(self.name.as_deref().unwrap_or_default());
        match (self.matches(names).as_slice(), self.number(names.len())) {
            (&[], Some(number)) => Ok(number - 1),
            (&[index], None) => Ok(index),
            (&[index], Some(number)) if index + 1 == number => Ok(index),
            (&[index, ..], Some(number)) => bail!(
                "{shown} is the name of column {} and the number of another; \
                 write number:{} or number:{number}",
                index + 1,
                index + 1
            ),
            (&[first, second, ..], None) => bail!(
                "columns {} and {} are both named {shown}; give the column's number",
                first + 1,
                second + 1
            ),
            (&[], None) => bail!(
                "there is no column {}, only {}: {}",
                self.number.map_or(shown, |number| number.to_string()),
                counted(names.len(), "column"),
                quoted_list(names.iter().copied())
            ),
        }
    }
}

/// The indices of the columns meant, in the order given.
pub fn find_all(selectors: &[Selector], names: &[&str]) -> Result<Vec<usize>> {
    let mut indices = Vec::new();
    for selector in selectors {
        let index = selector.find(names)?;
        ensure!(!indices.contains(&index), "column {} is chosen twice", quoted(names[index]));
        indices.push(index);
    }
    Ok(indices)
}
