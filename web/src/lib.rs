//! The verifier of bundles, for WebAssembly. `package/index.ts` is its only caller, and
//! `package/types.ts` describes the JSON that passes between them.

mod refusal;
mod verified;

use hs_table::{Bundle, Error, Expected, Fingerprint, Source, VerifyingKey, parse_time};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::refusal::{Code, Refusal};
use crate::verified::Verified;

/// Checks a bundle, and gives `{"Ok": verified}` or `{"Err": refusal}`. The reader trusts the
/// `signers` and the verifying `key`, and asks for the `signings` of tables, and for none that
/// ends `not_before` a time.
#[wasm_bindgen]
pub fn check(
    bundle: &[u8],
    signers: Vec<String>,
    key: Option<Vec<u8>>,
    signings: Vec<String>,
    not_before: Option<String>,
) -> String {
    let outcome = verify(bundle, &signers, key.as_deref(), &signings, not_before.as_deref());
    serde_json::to_string(&outcome).expect("every member has a name")
}

fn verify(
    bundle: &[u8],
    signers: &[String],
    key: Option<&[u8]>,
    signings: &[String],
    not_before: Option<&str>,
) -> Result<Verified, Refusal> {
    let source = Source::new(bundle).map_err(Refusal::of_header)?;
    let bundle = Bundle::try_from(source).map_err(Refusal::of_body)?;

    let mut trusted = fingerprints(signers)?;
    if let Some(key) = key {
        trusted.push(VerifyingKey::read(key).map_err(Refusal::of_key)?.key_fingerprint());
    }
    let signings = fingerprints(signings)?;
    let not_before = not_before.map(parse_time).transpose();
    let not_before = not_before.map_err(|error| Refusal::new(Code::BadTime, error))?;
    let expected = pinned(&bundle, &signings).not_before(not_before);
    let answer = bundle.verify(&trusted, &expected, bundle.question());
    let answer = answer.map_err(|error| Refusal::of_check(error, &bundle, &trusted))?;

    // A fingerprint that pinned no table has checked nothing.
    let datasets = bundle.proof().datasets();
    if !signings.iter().all(|signing| datasets.iter().any(|it| it.fingerprint == *signing)) {
        let message = "the bundle is not about the table whose fingerprint was given";
        return Err(Refusal::new(Code::OtherSigning, message));
    }
    Ok(Verified::new(answer, &bundle, &expected))
}

fn fingerprints(texts: &[String]) -> Result<Vec<Fingerprint>, Refusal> {
    let refuse = |error| Refusal::new(Code::BadFingerprint, Error::Scheme(error));
    texts.iter().map(|text| text.parse().map_err(refuse)).collect()
}

/// The bundle's own datasets, each pinned if its fingerprint is among the `signings`.
fn pinned(bundle: &Bundle, signings: &[Fingerprint]) -> Expected {
    let (mut expected, datasets) = (bundle.datasets(), bundle.proof().datasets());
    for (wanted, dataset) in expected.wanted_mut().iter_mut().zip(datasets) {
        wanted.fingerprint = Some(dataset.fingerprint).filter(|it| signings.contains(it));
    }
    expected
}
