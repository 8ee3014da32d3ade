//! Why there is no answer.

use hs_table::{Bundle, Error, Invalid};
use serde::Serialize;

/// `package/error.ts` says what each means.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Invalid,
    Damaged,
    OtherSigner,
    OtherSigning,
    Unconfirmed,
    SignedAgain,
    NotABundle,
    Unsupported,
    BadKey,
    BadFingerprint,
}

#[derive(Serialize)]
pub struct Refusal {
    code: Code,
    message: String,
    /// That of a file which was given in place of another.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    /// Enough of the fingerprint of the bundle's key to tell signers apart, and too little to trust.
    #[serde(skip_serializing_if = "Option::is_none")]
    key_start: Option<String>,
}

impl Refusal {
    pub fn new(code: Code, message: impl ToString) -> Refusal {
        Refusal { code, message: message.to_string(), kind: None, key_start: None }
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
    pub fn of_check(error: Error, bundle: &Bundle) -> Refusal {
        // The library's own words for these two would give the whole fingerprint away.
        let (code, message) = match error {
            Error::Unconfirmed { .. } => {
                (Code::Unconfirmed, "no signer is trusted, so nothing was checked")
            }
            Error::Invalid(Invalid::Signer { .. }) => {
                (Code::OtherSigner, "the bundle's key is not that of a trusted signer")
            }
            Error::Invalid(Invalid::SignedAgain(_)) => {
                return Refusal::new(Code::SignedAgain, error);
            }
            // The question is the sender's, so one that fits no table is the bundle's fault too.
            _ => return Refusal::new(Code::Invalid, error),
        };
        let key_start = Some(format!("{:.8}", bundle.key_fingerprint()));
        Refusal { key_start, ..Refusal::new(code, message) }
    }
}
