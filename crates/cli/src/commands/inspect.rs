//! `hs inspect`

use std::path::PathBuf;

use anyhow::Result;
use hs_table::{AnyFile, KeyInfo, Proof, Wording};
use serde_json::{Value, json};

use super::show;
use crate::input::Input;
use crate::terminal::{Fields, print_fields, print_json};

/// Describe a key, a signed dataset, a proof or a bundle. It shows no secret and verifies nothing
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
        let (header, passed) = (input.source.header().clone(), input.passed.clone());
        let file: AnyFile = input.read()?;
        let (version, bytes) = (header.version, passed.get());

        let (kind, scheme, key) = (header.kind, header.scheme, header.key.to_string());
        let mut about = About {
            json: vec![
                json!({ "kind": kind, "scheme": scheme, "key_fingerprint": key, "format": version, "bytes": bytes }),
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
            AnyFile::Proof(proof) => about.proof(proof),
            AnyFile::Bundle(bundle) => about.proof(bundle.proof()),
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
        about.fields.extend([
            ("key pair", key),
            ("format", version.to_string()),
            ("bytes", bytes.to_string()),
        ]);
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

    fn proof(&mut self, proof: &Proof) {
        self.fields.extend(show::proof_fields(proof));
        self.json.push(show::proof_json(proof));
        proof.wording().into_iter().for_each(|wording| self.question("claims", wording));
    }

    fn question(&mut self, label: &'static str, wording: &Wording) {
        self.fields.push((label, wording.to_string()));
        self.json.push(json!({ wording.noun(): wording.text() }));
        if let Wording::Function { columns, weights, .. } = wording {
            let digest = weights.map(|digest| digest.to_string());
            self.json.push(json!({ "arguments": columns, "weights_digest": digest }));
        }
    }
}
