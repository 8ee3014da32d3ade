//! The keywords that would have avoided an error.

use hs_core::Error as SchemeError;
use hs_schemes::FOR_TABLES;
use hs_table::{
    CannotFollow, Error, Gap, Invalid, KeyInfo, KeySize, Limits, Misfit, Preset, Remedy,
};

use crate::failure::{Failure, LimitError};
use crate::reading::column_literal;

/// The error, and what to do about it.
pub fn explain(error: &Error) -> String {
    match advice(error) {
        Some(advice) => format!("{error}; {advice}"),
        None => error.to_string(),
    }
}

/// As `error` itself, but if `key` is too small it says which key would serve. `fit` gives the
/// limits that the step needs.
pub fn for_key(
    error: Error,
    scheme: &str,
    key: &KeyInfo,
    fit: impl FnOnce(&Preset) -> Result<Limits, Error>,
) -> Failure {
    let advice = match Remedy::of(&error, scheme, key, fit) {
        Some(Remedy::LargerKey(size)) => {
            let keywords = size.given().map(|(name, value)| format!("{name}={value}"));
            let keywords = keywords.collect::<Vec<_>>().join(", ");
            let opt_in = if key.security().bits() == 0 { ", insecure=True" } else { "" };
            format!("make keys with keygen(\"{scheme}/{}\", {keywords}{opt_in})", key.preset())
        }
        Some(Remedy::OtherScheme(preset)) => {
            format!("no key of {preset} serves this, so give keygen another scheme")
        }
        None => return error.into(),
    };
    Failure::new(LimitError::new_err, format!("{error}; {advice}"))
}

fn advice(error: &Error) -> Option<String> {
    let advice = match error {
        Error::Scheme(error) => return scheme_advice(error),
        Error::Invalid(Invalid::Manifest(cause)) => return advice(cause),
        Error::NeedsTables(_) => {
            return Some(format!("make keys with keygen(\"{}\")", FOR_TABLES[0]));
        }
        Error::Invalid(Invalid::SignedAgain(_)) => {
            "if you mean that signing, get its fingerprint from the signer and give fingerprint="
        }
        Error::Invalid(Invalid::Unexpected { .. }) => {
            "give dataset= a list of all the tables that your query reads"
        }
        Error::Invalid(Invalid::OtherTable { .. }) => {
            "to say whose datasets make which table, give sources="
        }
        Error::NoKey { .. } => "give a list with the key of each signer",
        Error::NoSource { .. } => "add it to them, or leave the table out",
        Error::Parts(Gap::Missing { .. } | Gap::Absent { .. }) => "give that signed table too",
        Error::Parts(Gap::Schemas(..)) => "have each signer sign by one schema=",
        Error::Unconfirmed { .. } => {
            "ask whoever should have signed that data for their key's fingerprint, and give it as \
             trust=. Do not take it from this file or from its sender"
        }
        Error::SameDataset([first, second]) if first == second => {
            "give each dataset once, or with sources= if several signers use its name"
        }
        Error::SameDataset(_) => "leave one out, or sign it under another name",
        Error::FunctionOfSeveral => "give only that one, or ask with query=",
        Error::NameTaken(_) => {
            "to add these rows to it give after= its newest part, or else give dataset= a new \
             name, or again=True for a signing that verifies only with its fingerprint="
        }
        Error::PlaceTaken { .. } => {
            "give after= the newest part, or dataset= a new name in its place, or again=True for a \
             signing that verifies only with its fingerprint="
        }
        Error::Followed(_) => "keep the parts that you have, or give dataset= a new name",
        Error::CannotFollow(why) => following_advice(why)?,
        Error::Misfit { column, why: Misfit::Places(places), .. } => {
            return Some(format!(
                "mend it, or give round={{{}: {places}}}",
                column_literal(column)
            ));
        }
        Error::Misfit { line, .. } => {
            return Some(format!(
                "mend it, or leave the line out with skip_lines=[{line}], or sign every part again \
                 by a schema= that allows it"
            ));
        }
        Error::Record { .. } => "set HS_STATE to a folder that can be written, and keep it",
        Error::SameName(_) => "leave out bundle=True, or rename one and sign under a new name",
        Error::AbsentScheme(_) => "the Python package does not have it",
        Error::Columns { signed, .. } if signed.is_empty() => {
            "sign some with numbers=, under a new name"
        }
        Error::Columns { needed, signed, .. } if signed.len() < *needed => {
            "sign the columns together, under a new name"
        }
        Error::Columns { .. } => "choose with columns=",
        Error::TooWide { .. } => {
            "lower the degree, sign with narrower ranges=, or sign under a new name with round="
        }
        Error::Limit(why) if why.ends_with("may have NULLs") => {
            "for weights, x[3] or a sum inside a sum, sign with keep_missing=False or \
             skip_missing=True"
        }
        Error::NotUnique { .. } => {
            "mend the table, or leave the column out of unique=, or the schema's keys"
        }
        Error::WeightsMissing(_) => "give weights=",
        Error::WeightsUnused(_) => "leave out weights=",
        _ => return None,
    };
    Some(advice.into())
}

fn following_advice(why: &CannotFollow) -> Option<&'static str> {
    Some(match why {
        CannotFollow::Key { .. } => {
            "give the key that signed it, or start a dataset of this key's own without after="
        }
        CannotFollow::Dataset(_) => "leave out dataset=, or give after= another part",
        CannotFollow::Schema => "leave out schema=, as a dataset keeps its first one",
        CannotFollow::InBatch => "give after= the last of them",
        CannotFollow::Untyped => "sign its rows again with keys of the default scheme",
        CannotFollow::Version1 => "sign its rows again, and give after= that signing",
        CannotFollow::Full => "give dataset= a new name, in place of after=",
        _ => return None,
    })
}

fn scheme_advice(error: &SchemeError) -> Option<String> {
    Some(match error {
        SchemeError::Unattainable { limit, .. } | SchemeError::KeyTooLarge { limit, .. } => {
            format!("see {}=", KeySize::name_of(*limit)?)
        }
        SchemeError::Insecure(_) => "give insecure=True to use them all the same".into(),
        SchemeError::Unsupported { .. } => "the command `hs schemes` says what each can do".into(),
        _ => return None,
    })
}
