//! The question that a file names.

use std::fmt;

use hs_core::Fingerprint;
use hs_text::{quoted, quoted_list};
use serde::{Deserialize, Serialize};

use crate::function::Function;
use crate::list::AtMost;

/// The question that a proof says it answers. **It is the server's word.** It explains why a
/// proof fails, and has no part in accepting one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
#[non_exhaustive]
pub enum Claim {
    /// A function.
    #[non_exhaustive]
    Function {
        /// Its name or text.
        function: String,
        /// The columns that it read, in its order.
        columns: Vec<String>,
        /// The [digest](crate::Weights::digest) of its weights.
        weights: Option<Fingerprint>,
    },
    /// A query's text.
    Query(String),
}

/// A function reads at least one column, so a text with none is a query.
type Stored = (String, AtMost<String, 3>, Option<Fingerprint>);

impl From<Claim> for Stored {
    fn from(claim: Claim) -> Stored {
        match claim {
            Claim::Function { function, columns, weights } => (function, AtMost(columns), weights),
            Claim::Query(sql) => (sql, AtMost(Vec::new()), None),
        }
    }
}

impl From<Stored> for Claim {
    fn from((text, AtMost(columns), weights): Stored) -> Claim {
        match columns[..] {
            [] => Claim::Query(text),
            _ => Claim::Function { function: text, columns, weights },
        }
    }
}

impl Claim {
    /// The function's name or text, or the query's text.
    pub fn text(&self) -> &str {
        let (Claim::Function { function: text, .. } | Claim::Query(text)) = self;
        text
    }

    /// "function" or "query".
    pub fn noun(&self) -> &'static str {
        if matches!(self, Claim::Query(_)) { "query" } else { "function" }
    }

    /// How it differs from what was `asked`, unless both need the same sums.
    pub(crate) fn difference(&self, asked: &Claim) -> Option<String> {
        let (
            Claim::Function { function, columns, weights },
            Claim::Function { function: wanted, columns: chosen, weights: given },
        ) = (self, asked)
        else {
            // Two queries often differ only far from their start.
            let (noun, text) = (self.noun(), self.text().chars().take(2000).collect::<String>());
            return (self != asked)
                .then(|| format!("it says that it is for another {noun}: {text}"));
        };
        let sums = |text: &str| text.parse::<Function>().ok().map(|function| function.sums);
        let list = |names: &[String]| quoted_list(names.iter().map(String::as_str));
        if sums(function)? != sums(wanted)? {
            let (claimed, asked) = (quoted(function), quoted(wanted));
            Some(format!("it says that it is for another function, {claimed}, not {asked}"))
        } else if columns != chosen {
            let (claimed, asked) = (list(columns), list(chosen));
            Some(format!("it says that it is about {claimed}, and the question is about {asked}"))
        } else {
            let (claimed, asked) = weights.zip(*given).filter(|(a, b)| a != b)?;
            Some(format!("it says that it used other weights, with digest {claimed}, not {asked}"))
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Claim::Query(sql) => f.write_str(sql),
            Claim::Function { function, columns, weights } => {
                write!(f, "{function} of {}", columns.join(", "))?;
                weights.iter().try_for_each(|digest| write!(f, ", with weights {digest}"))
            }
        }
    }
}
