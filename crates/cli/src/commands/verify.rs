//! `hs verify`

use std::path::PathBuf;

use anyhow::{Context, Result};
use hs_table::{
    Answer, Error, Expected, Fingerprint, KeyInfo, Prepared, Proof, VerifyingKey, kind,
};
use serde_json::json;

use super::flags::QuestionFlags;
use super::{answer, show};
use crate::input::Input;
use crate::terminal::{message, print_fields, print_fields_aside, print_json};

const EXAMPLES: &str = "\
Examples:
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean --count 8 --json
  hs verify mean.proof --prepared mean.prepared --dataset grades-2026
  hs verify teams.proof --key keys/verifying.key --dataset pay --query-file teams.sql --csv

Exit codes: 0 valid, 1 not valid, 2 anything else.";

/// Check a proof, and print the result that it proves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// What `hs eval` wrote, or - for standard input
    proof: PathBuf,
    /// The verifying key
    #[arg(long, value_name = "FILE", required_unless_present = "prepared")]
    key: Option<PathBuf>,
    /// What `hs prepare` wrote, in place of the key and the question
    #[arg(long, value_name = "FILE", group = "asked")]
    #[arg(conflicts_with_all = ["key", "columns", "weights", "ReadFlags"])]
    prepared: Option<PathBuf>,
    /// The name under which the dataset was signed
    #[arg(long, value_name = "NAME")]
    dataset: String,
    /// Accept only a table with this many rows
    #[arg(long, value_name = "ROWS")]
    count: Option<usize>,
    /// Accept only the signing for which `hs sign` printed this fingerprint. One made with --again
    /// needs it
    #[arg(long, value_name = "HEX", value_parser = parse_fingerprint)]
    fingerprint: Option<Fingerprint>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the result as CSV, and the rest on standard error
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    question: QuestionFlags,
}

fn parse_fingerprint(text: &str) -> Result<Fingerprint, &'static str> {
    text.trim().parse().map_err(|_| "a fingerprint is 64 hexadecimal digits")
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let expected = Expected::dataset(&self.dataset)
            .with_count(self.count)
            .with_fingerprint(self.fingerprint);
        let open_proof = || Input::open_kind(&self.proof, kind::TABLE_PROOF)?.read::<Proof>();
        if let Some(prepared) = &self.prepared {
            let prepared: Prepared = Input::open_kind(prepared, kind::TABLE_PREPARED)?.read()?;
            let proof = open_proof()?;
            show::warn(prepared.scheme(), prepared.info());
            let outcome = prepared.verify(&proof, &expected);
            let asked = (prepared.question().noun(), prepared.question().text());
            return self.report(outcome, asked, &expected, &proof, prepared.info());
        }
        let question = self.question.read()?;
        let key = Input::open_kind(self.key.as_ref().context("give --key")?, kind::VERIFYING_KEY)?;
        let (proof, key) = (open_proof()?, key.read::<VerifyingKey>()?);
        show::warn(key.scheme(), key.info());
        let outcome = key.verify(&proof, &expected, &question);
        self.report(outcome, (question.noun(), question.text()), &expected, &proof, key.info())
    }

    fn report(
        &self,
        outcome: Result<Answer, Error>,
        (noun, asked): (&str, &str),
        expected: &Expected,
        proof: &Proof,
        key: &KeyInfo,
    ) -> Result<()> {
        if let (true, Err(Error::Invalid(reason))) = (self.json, &outcome) {
            let (dataset, reason) = (&self.dataset, reason.to_string());
            print_json(
                &json!({ "valid": false, "dataset": dataset, noun: asked, "reason": reason }),
            )?;
        }
        let (answer, manifest) = (outcome?, proof.manifest());
        let unpinned = if expected.pins(manifest) { Vec::new() } else { self.unpinned() };
        if !unpinned.is_empty() {
            message(
                "warning: this signing does not say that its name was used once, so the server may \
                 have chosen among several; pin it with the signer's --fingerprint",
            );
        }
        if self.json {
            let verdict = json!({ "valid": true, "unpinned": unpinned });
            return print_json(&show::merged([
                verdict,
                serde_json::to_value(&answer)?,
                show::key_json(proof.scheme(), key),
                show::dataset_json(manifest, proof.fingerprint()),
            ]));
        }
        let mut fields = answer::verdict(&answer);
        fields.extend(answer::caveats(&answer));
        fields.extend(show::dataset_fields(manifest, proof.fingerprint()));
        fields.push(("scheme", format!("{}/{}, {}", proof.scheme(), key.preset(), key.security())));
        fields.extend(show::caveat(proof.scheme(), key).map(|caveat| ("caveat", caveat)));
        if self.csv {
            print_fields_aside(fields);
            return answer::print_csv(&answer);
        }
        if answer.rows().is_some() {
            answer::print(&answer)?;
        }
        print_fields(fields)
    }

    /// What a server can choose if a name stands for several tables.
    fn unpinned(&self) -> Vec<&'static str> {
        let names_columns = self.prepared.is_some() || self.question.names_columns();
        if names_columns { vec!["version"] } else { vec!["column", "version"] }
    }
}
