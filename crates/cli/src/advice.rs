//! The flags that would have avoided an error.

use hs_core::Error as SchemeError;
use hs_schemes::{Absent, FOR_TABLES};
use hs_table::{CannotFollow, Error, Gap, Invalid, KeySize, Misfit, kind};

use crate::reading::rounding;

/// The error with its causes, and what to do about it.
pub fn explain(error: &anyhow::Error) -> String {
    match error.downcast_ref().and_then(advice) {
        Some(advice) => format!("{error:#}; {advice}"),
        None => format!("{error:#}"),
    }
}

pub fn how_to_get(Absent { feature, .. }: &Absent) -> String {
    format!("install hs again with `cargo install --path crates/cli --features {feature}`")
}

/// The message for a scheme that this build lacks.
pub fn absent(scheme: &Absent) -> String {
    explain(&Error::AbsentScheme(*scheme).into())
}

fn advice(error: &Error) -> Option<String> {
    Some(match error {
        Error::Scheme(error) => return scheme_advice(error),
        Error::Invalid(Invalid::Manifest(cause)) => return advice(cause),
        Error::Invalid(Invalid::SignedAgain(_)) => {
            "if you mean that signing, get its fingerprint from the signer and give --fingerprint"
                .into()
        }
        Error::Invalid(Invalid::Unexpected { .. }) => {
            "give --dataset for each table that your query reads".into()
        }
        Error::Invalid(Invalid::OtherTable { .. }) => {
            "to say whose datasets make which table, give --sources".into()
        }
        Error::NoKey { .. } => "give --key for each signer".into(),
        Error::NoSource { .. } => "add it to them, or leave the file out".into(),
        Error::Parts(Gap::Missing { .. } | Gap::Absent { .. }) => "give its signed file too".into(),
        Error::Parts(Gap::Schemas(..)) => "have each signer sign by one --schema".into(),
        Error::Unconfirmed { .. } => {
            "ask whoever should have signed that data for their key's fingerprint, and give it as \
             --trust. Do not take it from this file or from its sender"
                .into()
        }
        Error::SameDataset([first, second]) if first == second => {
            "give each dataset once, or with --sources if several signers use its name".into()
        }
        Error::SameDataset(_) => "leave one out, or sign it under another name".into(),
        Error::FunctionOfSeveral => "give only that one, or ask with --query".into(),
        Error::PreparedForSeveral => "verify with --key and the query".into(),
        Error::NameTaken(_) => {
            "to add these rows to it give --after with its newest part, or else choose a new \
             --dataset, or give --again for a signing that verifies only with its --fingerprint"
                .into()
        }
        Error::PlaceTaken { .. } => {
            "give --after the newest part, or sign under a new --dataset without --after, or give \
             --again for a signing that verifies only with its --fingerprint"
                .into()
        }
        Error::CannotFollow(why) => following_advice(why)?,
        Error::Misfit { column, why: Misfit::Places(places), .. } => {
            format!("mend it, or give {}", rounding(column, *places))
        }
        Error::Misfit { line, .. } => format!(
            "mend it, or leave the line out with --skip-lines {line}, or sign every part again by \
             a --schema that allows it"
        ),
        Error::Record { .. } => "set HS_STATE to a folder that can be written, and keep it".into(),
        Error::SameName(_) => {
            "verify a bare proof with --key, or rename one and sign under a new name".into()
        }
        Error::AbsentScheme(absent) => how_to_get(absent),
        Error::WrongKind { found, expected: kind::VERIFYING_KEY }
            if found == kind::TABLE_PREPARED =>
        {
            "give it as --prepared".into()
        }
        Error::Columns { signed, .. } if signed.is_empty() => {
            "sign some with --column, under a new name".into()
        }
        Error::Columns { needed, signed, .. } if signed.len() < *needed => {
            "sign the columns together, under a new name".into()
        }
        Error::Columns { needed: 1, .. } => "choose one with --column".into(),
        Error::Columns { .. } => "give --column for each".into(),
        Error::NeedsTables(_) => format!("generate keys with --scheme {}", FOR_TABLES[0]),
        Error::TooWide { .. } => {
            "lower the degree, sign with a narrower --range, or sign under a new name with --round"
                .into()
        }
        Error::Limit(why) if why.ends_with("may have NULLs") => {
            "for weights, x[3] or a sum inside a sum, sign with --skip-missing in place of \
             --keep-missing, or beside --all"
                .into()
        }
        Error::NotUnique { .. } => {
            "mend the table, or leave out that --unique, or the schema's unique".into()
        }
        Error::WeightsMissing(_) => "give --weights".into(),
        Error::WeightsUnused(_) => "leave out --weights".into(),
        _ => return None,
    })
}

fn following_advice(why: &CannotFollow) -> Option<String> {
    Some(match why {
        CannotFollow::Key { .. } => {
            "give the --key that signed it, or start a dataset of this key's own without --after"
                .into()
        }
        CannotFollow::Dataset(_) => "leave out --dataset, or give --after another part".into(),
        CannotFollow::Schema => "leave out --schema, as a dataset keeps its first one".into(),
        CannotFollow::InBatch => "give --after the last of them".into(),
        CannotFollow::Untyped => {
            format!("sign its rows again with keys from --scheme {}", FOR_TABLES[0])
        }
        CannotFollow::Version1 => "sign its rows again, and give --after that signing".into(),
        CannotFollow::Full => "sign these rows under a new --dataset, without --after".into(),
        _ => return None,
    })
}

fn scheme_advice(error: &SchemeError) -> Option<String> {
    Some(match error {
        SchemeError::Unattainable { limit, .. } | SchemeError::KeyTooLarge { limit, .. } => {
            format!("see {}", flag(KeySize::name_of(*limit)?))
        }
        SchemeError::Insecure(_) => "give --insecure to use them all the same".into(),
        SchemeError::Unsupported { .. } => "`hs schemes` says what each can do".into(),
        _ => return None,
    })
}

/// The flag for a field of [`KeySize`].
pub fn flag(field: &str) -> String {
    format!("--{}", field.replace('_', "-"))
}
