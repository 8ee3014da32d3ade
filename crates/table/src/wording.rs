//! A question as a file words it.

use std::fmt;

use hs_core::Fingerprint;
use hs_core::wire::bounded;
use hs_text::{quoted, quoted_list};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::function::{Call, Function, Weights};
use crate::question::Question;
use crate::stored::malformed;

/// A question as a file words it. In a proof **it is the server's word**: it explains why the
/// proof fails, and which text it is bound to. The answer follows from the verifier's own question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Wording {
    /// A function.
    #[non_exhaustive]
    Function {
        /// Its name or text.
        function: String,
        /// The columns that it read, in its order.
        #[serde(deserialize_with = "bounded::<_, _, 3>")]
        columns: Vec<String>,
        /// The [digest](crate::WeightsSummary::digest) of its weights.
        weights: Option<Fingerprint>,
    },
    /// A query's text.
    Query(String),
    /// A query's text, in a proof that is bound to its spelling as those of format version 1 are.
    SpelledQuery(String),
}

impl Wording {
    /// The function's name or text, or the query's text.
    pub fn text(&self) -> &str {
        match self {
            Wording::Function { function: text, .. }
            | Wording::Query(text)
            | Wording::SpelledQuery(text) => text,
        }
    }

    /// "function" or "query".
    pub fn noun(&self) -> &'static str {
        if matches!(self, Wording::Function { .. }) { "function" } else { "query" }
    }

    /// The question itself, without any weights.
    pub(crate) fn question(&self) -> Result<Question> {
        let Wording::Function { function, columns, .. } = self else {
            return Question::query(self.text());
        };
        let columns: Vec<_> = columns.iter().map(|name| format!("name:{name}")).collect();
        Ok(Call::new(function)?.on(columns.iter().map(String::as_str)).into())
    }

    /// The question itself, for a file that holds its `weights` beside it.
    pub(crate) fn question_with(&self, weights: Option<Weights>) -> Result<Question> {
        match (self.question()?, weights) {
            (Question::Function(call), Some(Weights { scale, values })) => {
                Ok(call.with_weights(scale, values).into())
            }
            (_, Some(_)) => Err(malformed("its query has weights").into()),
            (question, None) => Ok(question),
        }
    }

    /// How it differs from what was `asked`, if it does. A proof that `shows_sums` serves any
    /// function of those.
    pub(crate) fn difference(&self, asked: &Wording, shows_sums: bool) -> Option<String> {
        let (
            Wording::Function { function, columns, weights },
            Wording::Function { function: wanted, columns: chosen, weights: given },
        ) = (self, asked)
        else {
            // Two queries often differ only far from their start.
            let (noun, text) = (self.noun(), self.text().chars().take(2000).collect::<String>());
            let differs = (noun, self.text()) != (asked.noun(), asked.text());
            return differs.then(|| format!("it says that it is for another {noun}: {text}"));
        };
        let sums = |text: &str| text.parse::<Function>().ok().map(|function| function.sums);
        let list = |names: &[String]| quoted_list(names.iter().map(String::as_str));
        if sums(function)? != sums(wanted)? || (!shows_sums && function != wanted) {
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

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Wording::Function { function, columns, weights } = self else {
            return f.write_str(self.text());
        };
        write!(f, "{function} of {}", columns.join(", "))?;
        weights.iter().try_for_each(|digest| write!(f, ", with weights {digest}"))
    }
}
