//! `hs verify`

use std::path::PathBuf;

use anyhow::{Result, bail};
use hs_core::envelope::kind;
use hs_core::{Fingerprint, Scheme, VerifyingKey};
use serde_json::json;

use super::flags::QuestionFlags;
use super::show;
use crate::contents::Contents;
use crate::files::{TABLE_PROOF, TableProof};
use crate::input::Source;
use crate::presets::{self, Task};
use crate::protocol::{self, Expected, Invalid, Question};
use crate::terminal::{print_fields, print_json};

const EXAMPLES: &str = "\
Examples:
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean --count 8 --json

If several versions were signed under one name, the server chooses among them unless --count or
--fingerprint pins one. Exit codes: 0 valid, 1 not valid, 2 anything else.";

/// Check a proof, and print the result that it proves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// What `hs eval` wrote, or - for standard input
    proof: PathBuf,
    /// The verifying key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The name under which the dataset was signed
    #[arg(long, value_name = "NAME")]
    dataset: String,
    /// Accept only a version with this many rows
    #[arg(long, value_name = "ROWS")]
    count: Option<usize>,
    /// Accept only the version for which `hs sign` printed this fingerprint
    #[arg(long, value_name = "HEX", value_parser = parse_fingerprint)]
    fingerprint: Option<Fingerprint>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: QuestionFlags,
}

fn parse_fingerprint(text: &str) -> Result<Fingerprint, &'static str> {
    text.trim().parse().map_err(|_| "a fingerprint is 64 hexadecimal digits")
}

struct Opened<'a> {
    flags: &'a Verify,
    question: &'a Question,
    key: Source,
    proof: Source,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let question = self.question.read()?;
        let outcome = self.check(&question);
        if self.json
            && let Err(error) = &outcome
            && let Some(Invalid(reason)) = error.downcast_ref()
        {
            let (dataset, function) = (&self.dataset, question.function.name());
            let verdict = json!({ "valid": false, "dataset": dataset, "function": function, "reason": reason });
            print_json(&verdict)?;
        }
        outcome
    }

    fn check(&self, question: &Question) -> Result<()> {
        let key = Source::open_kind(&self.key, kind::VERIFYING_KEY)?;
        let proof = Source::open_kind(&self.proof, TABLE_PROOF)?;
        if let Some(mismatch) = proof.mismatch(&key) {
            // A damaged header looks like another key, until the checksum is read.
            Contents::read(proof)?;
            Contents::read(key)?;
            bail!(Invalid(mismatch));
        }
        presets::run(&key.header.scheme.clone(), Opened { flags: self, question, key, proof })
    }
}

impl Task for Opened<'_> {
    type Output = ();

    fn run<S: Scheme>(self, scheme: &S) -> Result<()> {
        let Opened { flags, question, key, proof } = self;
        let proof: TableProof<S> = proof.read()?;
        let key: VerifyingKey<S> = key.read()?;
        show::warn(S::NAME, key.info());
        let expected = Expected {
            dataset: &flags.dataset,
            count: flags.count,
            fingerprint: flags.fingerprint,
        };
        let answer = protocol::verify(scheme, &key, &proof, &expected, question)?;

        let (manifest, security) = (&proof.manifest, key.info().security());
        let (preset, exact) =
            (format!("{}/{}", S::NAME, key.info().preset()), answer.value.fraction());
        if flags.json {
            let mut result = json!({
                "valid": true,
                "function": question.function.name(),
                "arguments": answer.columns,
                "value": answer.value.padded(),
                "scheme": S::NAME,
                "preset": key.info().preset(),
            });
            if let Some(exact) = exact {
                result["exact"] = exact.into();
            }
            let result = show::merged(result, show::security_json(security));
            return print_json(&show::merged(
                result,
                show::dataset_json(manifest, proof.fingerprint()),
            ));
        }
        let mut fields = vec![("valid", answer.sentence(&question.function))];
        fields.extend(exact.map(|exact| ("exact", exact)));
        fields.extend(show::dataset_fields(manifest, proof.fingerprint()));
        fields.push(("scheme", format!("{preset}, {security}")));
        print_fields(fields)
    }
}
