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
use super::{answer, show, signed};
use crate::input::Input;
use crate::terminal::{message, print_fields, print_fields_aside, print_json};

const EXAMPLES: &str = "\
Examples:
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean --count 8 --json
  hs verify mean.proof --prepared mean.prepared --dataset grades-2026
  hs verify teams.proof --key keys/verifying.key --dataset pay --query-file teams.sql --csv
  hs verify q3.proof --key keys/verifying.key --dataset orders --dataset lineitem --query-file q3.sql
  hs verify rate.proof --sources clinics.toml --query-file rate.sql --not-before 2026-12-01
  hs verify pay.hs --trust FINGERPRINT

Exit codes: 0 valid, 1 not valid, 2 anything else.";

/// Check a proof or a bundle, and print the result that it proves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("asked", |group| group.required(false)))]
pub struct Verify {
    /// What `hs eval` wrote, or - for standard input
    proof: PathBuf,
    /// The verifying key. For a bundle, repeat it for each signer
    #[arg(long, value_name = "FILE")]
    key: Vec<PathBuf>,
    /// A TOML file that says whose datasets make which table, in place of --key and --dataset
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key", "trust", "prepared", "names"])]
    sources: Option<PathBuf>,
    /// For a bundle: the fingerprint of a signer's key, as the signer gave it to you; repeat for
    /// each signer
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
    pub fn run(self) -> Result<()> {
        let file = Input::open(&self.proof)?;
        if file.source.header().kind != kind::BUNDLE {
            return self.check_proof(&file.expect(kind::TABLE_PROOF)?.read()?, None);
        }
        let bundle: Bundle = file.read()?;
        match self.prepared.is_some() || self.sources.is_some() {
            true => self.check_proof(bundle.proof(), Some(&bundle)),
            false => self.check_bundle(&bundle),
        }
    }

    /// Checks a proof with the verifier's own keys, though it may have come in a `bundle`.
    fn check_proof(&self, proof: &Proof, bundle: Option<&Bundle>) -> Result<()> {
        ensure!(
            self.trust.is_empty(),
            "--trust is for a bundle, and this is a bare proof; give --key in its place, with \
             --dataset and the question"
        );
        let sources = signed::read_sources(self.sources.as_deref())?;
        let (listed, keys) = sources.map(|sources| (sources.expected, sources.keys)).unzip();
        let expected = self
            .datasets
            .expected(listed.or_else(|| Some(bundle?.datasets().by_signed_names())))?;
        if let Some(prepared) = &self.prepared {
            let prepared: Prepared = Input::open_kind(prepared, kind::TABLE_PREPARED)?.read()?;
            show::warn(prepared.scheme(), prepared.info());
            let outcome = prepared.verify(proof, &expected);
            let asked = (prepared.question().noun(), prepared.question().text());
            return self.report(outcome, asked, &expected, proof, prepared.info());
        }
        let question = match bundle {
            Some(bundle) => {
                self.question.read_if_given()?.unwrap_or_else(|| bundle.question().clone())
            }
            None => self.question.read()?,
        };
        ensure!(
            self.key.len() <= 1,
            "with several signers, give --sources in place of --key and --dataset"
        );
        let keys = keys.map_or_else(|| self.keys(), Ok)?;
        let key = keys.iter().find(|key| key.key_fingerprint() == proof.key_fingerprint());
        let key = key.or(keys.first()).context("give --key, or --prepared")?;
        show::warn(key.scheme(), key.info());
        let outcome = expected.verify(&keys, proof, &question);
        self.report(outcome, (question.noun(), question.text()), &expected, proof, key.info())
    }

    fn check_bundle(&self, bundle: &Bundle) -> Result<()> {
        let (mut expected, asked) =
            (self.datasets.expected(Some(bundle.datasets()))?, self.question.read_if_given()?);
        if asked.is_some() {
            expected = expected.by_signed_names();
        }
        let question = asked.unwrap_or_else(|| bundle.question().clone());
        let mut trusted = self.trust.clone();
        trusted.extend(self.keys()?.iter().map(VerifyingKey::key_fingerprint));
        let (outcome, key) = (bundle.verify(&trusted, &expected, &question), &bundle.keys()[0]);
        show::warn(key.scheme(), key.info());
        if outcome.is_ok() && expected.wanted().iter().any(|it| it.table != it.dataset) {
            message(
                "warning: the sender chose which datasets make each table, so read them, or give --sources",
            );
        }
        let asked = (question.noun(), question.text());
        self.report(outcome, asked, &expected, bundle.proof(), key.info())
    }

    fn keys(&self) -> Result<Vec<VerifyingKey>> {
        self.key.iter().map(|path| Input::open_kind(path, kind::VERIFYING_KEY)?.read()).collect()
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
            let (dataset, reason) = (&expected.wanted()[0].dataset, reason.to_string());
            print_json(
                &json!({ "valid": false, "dataset": dataset, noun: asked, "reason": reason }),
            )?;
        }
        let answer = outcome?;
        let unpinned: Vec<_> = proof.datasets().iter().filter(|it| !expected.pins(it)).collect();
        unpinned.iter().for_each(|it| warn_unpinned(&it.manifest.dataset, expected));
        if self.json {
            let choices = if unpinned.is_empty() { Vec::new() } else { self.unpinned() };
            let verdict = json!({ "valid": true, "unpinned": choices });
            return print_json(&show::merged([verdict, answer::proved_json(&answer, proof, key)?]));
        }
        let mut fields = answer::verdict(&answer);
        fields.extend(answer::caveats(&answer, proof.datasets().len()));
        fields.extend(show::proof_fields(proof));
        if let [_] = self.trust[..] {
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

    /// What a server can choose if a name stands for several tables.
    fn unpinned(&self) -> Vec<&'static str> {
        let names_columns = self.prepared.is_some() || self.question.names_columns();
        if names_columns { vec!["version"] } else { vec!["column", "version"] }
    }
}

fn warn_unpinned(dataset: &str, expected: &Expected) {
    let signing = match expected.wanted() {
        [_] => "this signing".into(),
        _ => format!("the signing of {}", quoted(dataset)),
    };
    message(format_args!(
        "warning: {signing} does not say that its name was used once, so the server may have \
         chosen among several; pin it with the signer's --fingerprint"
    ));
}
