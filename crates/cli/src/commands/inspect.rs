//! `hs inspect`

use std::path::PathBuf;

use anyhow::Result;
use hs_table::{AnyFile, Claim, KeyInfo};
use serde_json::{Value, json};

use super::show;
use crate::input::Input;
use crate::terminal::{Fields, print_fields, print_json};

/// Describe a key, a signed dataset or a proof. It shows no secret and verifies nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hs inspect keys/verifying.key\n  hs inspect mean.proof --json"
)]
pub struct Inspect {
    /// The file, or - for standard input
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let input = Input::open(&self.file)?;
        let (header, length) = (input.source.header().clone(), input.length);
        let file: AnyFile = input.read()?;
        let bytes = length.unwrap_or_else(|| file.encoded_len());

        let (kind, scheme, key) = (header.kind, header.scheme, header.key.to_string());
        let mut about = About {
            json: vec![
                json!({ "kind": kind, "scheme": scheme, "key_fingerprint": key, "bytes": bytes }),
            ],
            fields: vec![("kind", kind), ("scheme", scheme.clone())],
        };
        match &file {
            AnyFile::SigningKey(key) => about.key(&scheme, key.info()),
            AnyFile::EvaluationKey(key) => about.key(&scheme, key.info()),
            AnyFile::VerifyingKey(key) => about.key(&scheme, key.info()),
            AnyFile::SignedTable(signed) => {
                about.fields.extend(show::dataset_fields(signed.manifest(), signed.fingerprint()));
                about.json.push(show::dataset_json(signed.manifest(), signed.fingerprint()));
            }
            AnyFile::Proof(proof) => {
                about.fields.extend(show::dataset_fields(proof.manifest(), proof.fingerprint()));
                about.json.push(show::dataset_json(proof.manifest(), proof.fingerprint()));
                proof.claim().into_iter().for_each(|claim| about.question("claims", claim));
            }
            AnyFile::Prepared(prepared) => {
                about.key(&scheme, prepared.info());
                about.question("checks", prepared.question());
                about.fields.extend(show::prepared_fields(prepared));
                about.json.push(show::shape_json(prepared.columns(), prepared.rows()));
            }
            _ => {}
        }
        if self.json {
            return print_json(&show::merged(about.json));
        }
        about.fields.extend([("key pair", key), ("bytes", bytes.to_string())]);
        print_fields(about.fields)
    }
}

/// The same facts in words and in JSON.
struct About {
    fields: Fields,
    json: Vec<Value>,
}

impl About {
    fn key(&mut self, scheme: &str, info: &KeyInfo) {
        self.fields.push(("preset", info.preset().to_owned()));
        self.fields.push(("security", info.security().to_string()));
        self.fields.extend(show::caveat(scheme, info).map(|caveat| ("caveat", caveat)));
        self.fields.push(("limits", show::limits(scheme, info.limits())));
        self.json.push(show::key_json(scheme, info));
        self.json.push(json!({ "limits": show::limits_json(info.limits()) }));
    }

    fn question(&mut self, label: &'static str, claim: &Claim) {
        self.fields.push((label, claim.to_string()));
        self.json.push(json!({ claim.noun(): claim.text() }));
        if let Claim::Function { columns, weights, .. } = claim {
            let digest = weights.map(|digest| digest.to_string());
            self.json.push(json!({ "arguments": columns, "weights_digest": digest }));
        }
    }
}
