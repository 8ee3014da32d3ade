//! `hs verify`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hs_table::{
    Answer, Bundle, Error, Expected, Fingerprint, KeyInfo, Prepared, Proof, VerifyingKey, kind,
};
use hs_text::quoted;
use serde_json::json;

use super::datasets::{DatasetFlags, NO_FINGERPRINT};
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
  hs verify q3.proof --key keys/verifying.key --dataset orders --dataset lineitem --query-file q3.sql
  hs verify pay.hs --trust FINGERPRINT

Exit codes: 0 valid, 1 not valid, 2 anything else.";

/// Check a proof or a bundle, and print the result that it proves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("asked", |group| group.required(false)))]
pub struct Verify {
    /// What `hs eval` wrote, or - for standard input
    proof: PathBuf,
    /// The verifying key
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// For a bundle: the fingerprint of a signer's key, as the signer gave it to you; repeat for
    /// several
    #[arg(long, value_name = "FINGERPRINT", conflicts_with = "prepared")]
    #[arg(value_parser = |text: &str| text.trim().parse::<Fingerprint>().or(Err(NO_FINGERPRINT)))]
    trust: Vec<Fingerprint>,
    /// What `hs prepare` wrote, in place of the key and the question
    #[arg(long, value_name = "FILE", group = "asked")]
    #[arg(conflicts_with_all = ["key", "columns", "weights", "ReadFlags"])]
    prepared: Option<PathBuf>,
    #[command(flatten)]
    datasets: DatasetFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the result as CSV, and the rest on standard error
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Verify {
    pub fn run(mut self) -> Result<()> {
        let file = Input::open(&self.proof)?;
        if file.source.header().kind != kind::BUNDLE {
            return self.check_proof(&file.expect(kind::TABLE_PROOF)?.read()?);
        }
        let bundle: Bundle = file.read()?;
        self.datasets.default_to(bundle.proof());
        match self.prepared {
            Some(_) => self.check_proof(bundle.proof()),
            None => self.check_bundle(&bundle),
        }
    }

    fn check_proof(&self, proof: &Proof) -> Result<()> {
        ensure!(
            self.trust.is_empty(),
            "--trust is for a bundle, and this is a bare proof; give --key in its place, with \
             --dataset and the question"
        );
        let expected = self.datasets.expected()?;
        if let Some(prepared) = &self.prepared {
            let prepared: Prepared = Input::open_kind(prepared, kind::TABLE_PREPARED)?.read()?;
            show::warn(prepared.scheme(), prepared.info());
            let outcome = prepared.verify(proof, &expected);
            let asked = (prepared.question().noun(), prepared.question().text());
            return self.report(outcome, asked, &expected, proof, prepared.info());
        }
        let question = self.question.read()?;
        let key = self.key()?.context("give --key, or --prepared")?;
        show::warn(key.scheme(), key.info());
        let outcome = key.verify(proof, &expected, &question);
        self.report(outcome, (question.noun(), question.text()), &expected, proof, key.info())
    }

    fn check_bundle(&self, bundle: &Bundle) -> Result<()> {
        let (expected, asked) = (self.datasets.expected()?, self.question.read_if_given()?);
        let question = asked.as_ref().unwrap_or(bundle.question());
        let mut trusted = self.trust.clone();
        trusted.extend(self.key()?.map(|key| key.key_fingerprint()));
        let (outcome, key) = (bundle.verify(&trusted, &expected, question), &bundle.keys()[0]);
        show::warn(key.scheme(), key.info());
        let asked = (question.noun(), question.text());
        self.report(outcome, asked, &expected, bundle.proof(), key.info())
    }

    fn key(&self) -> Result<Option<VerifyingKey>> {
        let read = |path: &PathBuf| Input::open_kind(path, kind::VERIFYING_KEY)?.read();
        self.key.as_ref().map(read).transpose()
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
            let (dataset, reason) = (self.datasets.first(), reason.to_string());
            print_json(
                &json!({ "valid": false, "dataset": dataset, noun: asked, "reason": reason }),
            )?;
        }
        let answer = outcome?;
        let unpinned: Vec<_> = proof.manifests().iter().filter(|it| !expected.pins(it)).collect();
        unpinned.iter().for_each(|table| self.warn_unpinned(&table.dataset));
        if self.json {
            let choices = if unpinned.is_empty() { Vec::new() } else { self.unpinned() };
            let verdict = json!({ "valid": true, "unpinned": choices });
            return print_json(&show::merged([verdict, answer::proved_json(&answer, proof, key)?]));
        }
        let mut fields = answer::verdict(&answer);
        fields.extend(answer::caveats(&answer, proof.manifests().len()));
        fields.extend(show::proof_fields(proof));
        if !self.trust.is_empty() {
            fields.push(("key pair", proof.key_fingerprint().to_string()));
        }
        fields.push(("scheme", format!("{}/{}, {}", proof.scheme(), key.preset(), key.security())));
        fields.extend(show::caveat(proof.scheme(), key).map(|caveat| ("caveat", caveat)));
        if self.csv {
            print_fields_aside(fields);
            return answer::print_csv(&answer);
        }
        if answer.value().is_none() {
            answer::print(&answer)?;
        }
        print_fields(fields)
    }

    fn warn_unpinned(&self, dataset: &str) {
        let signing = match self.datasets.is_several() {
            true => format!("the signing of {}", quoted(dataset)),
            false => "this signing".into(),
        };
        message(format_args!(
            "warning: {signing} does not say that its name was used once, so the server may have \
             chosen among several; pin it with the signer's --fingerprint"
        ));
    }

    /// What a server can choose if a name stands for several tables.
    fn unpinned(&self) -> Vec<&'static str> {
        let names_columns = self.prepared.is_some() || self.question.names_columns();
        if names_columns { vec!["version"] } else { vec!["column", "version"] }
    }
}
