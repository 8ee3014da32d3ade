//! `hs eval`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hs_table::disk::KEY_FILES;
use hs_table::{Bundle, Error, EvaluationKey, Question, VerifyingKey, kind};

use super::flags::QuestionFlags;
use super::{answer, limits, show, signed};
use crate::input::Input;
use crate::output::Output;
use crate::terminal::{message, print_fields, print_fields_aside, print_json};

const EXAMPLES: &str = "\
Examples:
  hs eval grades.signed --key keys/evaluation.key --function mean --out mean.proof
  hs eval grades.signed --key keys/evaluation.key --function weighted-mean --weights credits.csv \\
      --out weighted.proof
  hs eval survey.signed --key keys/evaluation.key --function 'sum(x*y) / n' --column height \\
      --column weight --out product.proof
  hs eval pay.signed --key keys/evaluation.key --out teams.proof \\
      --query 'SELECT team, count(*), median(pay) FROM t GROUP BY team'
  hs eval orders.signed lineitem.signed --key keys/evaluation.key --query-file q3.sql --out q3.proof
  hs eval pay.signed --key keys/evaluation.key --query-file pay.sql --bundle --out pay.hs";

/// Compute a function or a query on signed datasets, with a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// What `hs sign` wrote for each table, or - for standard input
    #[arg(required = true)]
    signed: Vec<PathBuf>,
    /// The evaluation key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// For --bundle, or for a sumcheck key of format version 1, if --key does not hold it [default:
    /// the one beside --key]
    #[arg(long, value_name = "FILE")]
    verifying_key: Option<PathBuf>,
    /// Where to write the proof, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the question and the verifying key into the file too, so that it is all there is to send
    #[arg(long)]
    bundle: bool,
    /// Print one JSON object, as `hs verify --json` will but for its verdict
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let key = Input::open_kind(&self.key, kind::EVALUATION_KEY)?;
        let files = signed::open(&self.signed)?;
        let question = self.question.read()?;
        if let Question::Function(call) = &question {
            // Decoding a million signatures takes seconds.
            let mut rows = files.iter().filter_map(|file| file.source.claimed_rows());
            rows.try_for_each(|rows| call.function().check_size(rows))?;
        }
        let inputs = self.signed.iter().chain([&self.key]).map(PathBuf::as_path);
        let output = Output::open(&self.out, self.question.paths().chain(inputs))?;
        let is_stream = output.is_stream();
        ensure!(
            !(self.json && is_stream),
            "--json takes standard output, so --out must name a file"
        );

        let (tables, key): (_, EvaluationKey) = (signed::read(files)?, key.read()?);
        let tables: Vec<_> = tables.iter().collect();
        show::warn(key.scheme(), key.info());
        let (key, verifying) = self.completed(key)?;
        let (proof, answer) = key.eval_tables(&tables, &question).map_err(|error| match error {
            Error::WrongKey(_) => {
                signed::blame(error, key.key_fingerprint(), &self.signed, &tables)
            }
            _ => limits::advise(error, key.scheme(), key.info(), |preset| {
                preset.limits_for_signed(&tables, &question)
            }),
        })?;

        output.write(|to| match verifying.filter(|_| self.bundle) {
            Some(key) => Ok(Bundle::new(proof.clone(), question.clone(), key)?.write(to)?),
            None => Ok(proof.write(to)?),
        })?;
        // All that the verifier will learn.
        let mut fields = answer::caveats(&answer, proof.manifests().len());
        fields.extend(show::proof_fields(&proof));
        if self.json {
            print_json(&answer::proved_json(&answer, &proof, key.info())?)?;
        } else if is_stream {
            answer.to_string().lines().for_each(message);
            print_fields_aside(fields);
        } else {
            answer::print(&answer)?;
            print_fields(fields)?;
        }
        signed::print_notes(&question, &tables)
    }

    /// The key with all its checks, and its verifying key if that is needed and at hand.
    fn completed(&self, key: EvaluationKey) -> Result<(EvaluationKey, Option<VerifyingKey>)> {
        let (held, is_lacking) = (key.verifying_key()?, key.lacks_verifying_key()?);
        if held.is_some() || !(is_lacking || self.bundle) {
            ensure!(
                self.verifying_key.is_none(),
                "this key needs no other; leave out --verifying-key"
            );
            return Ok((key, held));
        }
        let beside = Some(self.key.with_file_name(KEY_FILES[2])).filter(|path| {
            Input::open(path).is_ok_and(|file| file.source.header().key == key.key_fingerprint())
        });
        let Some(path) = self.verifying_key.clone().or(beside) else {
            ensure!(!self.bundle, "a bundle holds the verifying key; give --verifying-key");
            message(
                "warning: an evaluation key of format version 1 cannot be checked in full, and an \
                 altered one may not hide the data; give --verifying-key",
            );
            return Ok((key, None));
        };
        let verifying = Input::open_kind(&path, kind::VERIFYING_KEY)?.read()?;
        let key = key.with_verifying_key(&verifying).context(path.display().to_string())?;
        Ok((key, Some(verifying)))
    }
}
