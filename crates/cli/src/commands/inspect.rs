//! `hs inspect`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::show;
use crate::contents::Contents;
use crate::input::Source;
use crate::terminal::{print_fields, print_json};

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
        let source = Source::open(&self.file)?;
        let header = source.header.clone();
        let (contents, bytes) = Contents::read(source)?;
        let mut fields = vec![("kind", header.kind.clone()), ("scheme", header.scheme.clone())];
        let details = match contents {
            Contents::Key(info) => {
                let caveat = show::caveat(&header.scheme, &info);
                fields.push(("preset", info.preset().to_owned()));
                fields.push(("security", info.security().to_string()));
                fields.extend(caveat.clone().map(|caveat| ("caveat", caveat)));
                fields.push(("limits", show::limits(info.limits())));
                let key = json!({
                    "preset": info.preset(),
                    "caveat": caveat,
                    "limits": show::limits_json(info.limits()),
                });
                show::merged(key, show::security_json(info.security()))
            }
            Contents::Table(manifest, signing) => {
                fields.extend(show::dataset_fields(&manifest, signing));
                show::dataset_json(&manifest, signing)
            }
            Contents::LibraryObject => json!({}),
        };
        if self.json {
            let (kind, scheme, key) = (header.kind, header.scheme, header.key.to_string());
            let common =
                json!({ "kind": kind, "scheme": scheme, "key_fingerprint": key, "bytes": bytes });
            return print_json(&show::merged(common, details));
        }
        fields.extend([("key pair", header.key.to_string()), ("bytes", bytes.to_string())]);
        print_fields(fields)
    }
}
