//! Why there is no answer.

use hs_table::{Bundle, Error, Fingerprint, Invalid, VerifyingKey};
use serde::Serialize;

/// `package/error.ts` says what each means.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Invalid,
    Damaged,
    OtherSigner,
    SignerLeftOut,
    OtherSigning,
    Stale,
    Unconfirmed,
    SignedAgain,
    NotABundle,
    Unsupported,
    BadKey,
    BadFingerprint,
    BadTime,
}

#[derive(Serialize)]
pub struct Refusal {
    code: Code,
    message: String,
    /// That of a file which was given in place of another.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    /// For each key in question, enough of its fingerprint to tell signers apart, and too little to trust.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    key_starts: Vec<String>,
}

impl Refusal {
    pub fn new(code: Code, message: impl ToString) -> Refusal {
        Refusal { code, message: message.to_string(), kind: None, key_starts: vec![] }
    }

    /// For a file whose first bytes cannot be read.
    pub fn of_header(error: Error) -> Refusal {
        match error {
            Error::Scheme(hs_core::Error::NewerFormat { .. }) => {
                Refusal::new(Code::Unsupported, error)
            }
            _ => Refusal::new(Code::NotABundle, error),
        }
    }

    /// For a file of `hs` that cannot be read as a bundle.
    pub fn of_body(error: Error) -> Refusal {
        let code = match error {
            Error::WrongKind { .. } => Code::NotABundle,
            Error::UnknownScheme { .. } => Code::Unsupported,
            _ => Code::Damaged,
        };
        Refusal::of_file(code, error)
    }

    pub fn of_key(error: Error) -> Refusal {
        Refusal::of_file(Code::BadKey, error)
    }

    fn of_file(code: Code, error: Error) -> Refusal {
        match &error {
            Error::WrongKind { found, .. } => {
                Refusal { kind: Some(found.clone()), ..Refusal::new(code, &error) }
            }
            Error::UnknownScheme { name, .. } => Refusal::new(
                code,
                format_args!("its scheme is {name:?}, and this verifier has only sumcheck"),
            ),
            _ => Refusal::new(code, error),
        }
    }

    /// For a bundle that was read, and did not pass.
    pub fn of_check(error: Error, bundle: &Bundle, trusted: &[Fingerprint]) -> Refusal {
        let keys = bundle.keys().iter().map(VerifyingKey::key_fingerprint);
        let strangers = Vec::from_iter(keys.filter(|key| !trusted.contains(key)));
        // The library's own words for these would give a whole fingerprint away.
        let (code, message, keys) = match &error {
            Error::Unconfirmed { .. } => {
                (Code::Unconfirmed, "no signer is trusted, so nothing was checked", strangers)
            }
            // A reader who is giving one fingerprint after another has given no wrong one yet.
            Error::Invalid(Invalid::Signer { .. })
                if trusted
                    .iter()
                    .all(|it| bundle.keys().iter().any(|key| key.key_fingerprint() == *it)) =>
            {
                (
                    Code::Unconfirmed,
                    "not every signer is trusted, so nothing was checked",
                    strangers,
                )
            }
            Error::Invalid(Invalid::Signer { .. }) => (
                Code::OtherSigner,
                "the bundle has a key that is not that of a trusted signer",
                strangers,
            ),
            Error::Invalid(Invalid::SignerLeftOut(key)) => {
                (Code::SignerLeftOut, "the bundle has no rows of a trusted signer", vec![*key])
            }
            Error::Invalid(Invalid::SignedAgain(_)) => {
                return Refusal::new(Code::SignedAgain, error);
            }
            Error::Invalid(reason) if is_stale(reason) => return Refusal::new(Code::Stale, error),
            // The question is the sender's, so one that fits no table is the bundle's fault too.
            _ => return Refusal::new(Code::Invalid, error),
        };
        let key_starts = keys.iter().map(|key| format!("{key:.8}")).collect();
        Refusal { key_starts, ..Refusal::new(code, message) }
    }
}

fn is_stale(reason: &Invalid) -> bool {
    match reason {
        Invalid::In { reason, .. } => is_stale(reason),
        _ => matches!(reason, Invalid::Stale { .. }),
    }
}
