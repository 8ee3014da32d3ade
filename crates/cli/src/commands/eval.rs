//! `hs eval`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hs_table::{Error, EvaluationKey, Question, SignedTable, kind};

use super::flags::QuestionFlags;
use super::{answer, limits, show};
use crate::input::Input;
use crate::key_folder::FILES;
use crate::output::Output;
use crate::terminal::{message, print_fields, print_fields_aside};

const EXAMPLES: &str = "\
Examples:
  hs eval grades.signed --key keys/evaluation.key --function mean --out mean.proof
  hs eval grades.signed --key keys/evaluation.key --function weighted-mean --weights credits.csv \\
      --out weighted.proof
  hs eval survey.signed --key keys/evaluation.key --function 'sum(x*y) / n' --column height \\
      --column weight --out product.proof
  hs eval pay.signed --key keys/evaluation.key --out teams.proof \\
      --query 'SELECT team, count(*), median(pay) FROM t GROUP BY team'";

/// Compute a function or a query on a signed dataset, with a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// What `hs sign` wrote, or - for standard input
    signed: PathBuf,
    /// The evaluation key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// For a sumcheck key of format version 1, which holds none [default: the one beside --key]
    #[arg(long, value_name = "FILE")]
    verifying_key: Option<PathBuf>,
    /// Where to write the proof, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let key = Input::open_kind(&self.key, kind::EVALUATION_KEY)?;
        let signed = Input::open_kind(&self.signed, kind::SIGNED_TABLE)?;
        let question = self.question.read()?;
        if let (Question::Function(call), Some(rows)) = (&question, signed.source.claimed_rows()) {
            // Decoding a million signatures takes seconds.
            call.function().check_size(rows)?;
        }
        let inputs = self.question.paths().chain([self.signed.as_path(), &self.key]);
        let output = Output::open(&self.out, inputs)?;
        let signed_name = signed.name.clone();
        let (signed, key): (SignedTable, EvaluationKey) = (signed.read()?, key.read()?);
        show::warn(key.scheme(), key.info());
        let key = self.completed(key)?;
        let (proof, answer) = key.eval(&signed, &question).map_err(|error| match error {
            Error::WrongKey(_) => anyhow::Error::from(error).context(signed_name),
            _ => limits::advise(error, key.scheme(), key.info(), |preset| {
                signed.limits_for(preset, &question)
            }),
        })?;

        let is_stream = output.is_stream();
        output.write(|to| Ok(proof.write(to)?))?;
        // All that the verifier will learn.
        let fields =
            [answer::caveats(&answer), show::dataset_fields(proof.manifest(), proof.fingerprint())]
                .concat();
        if is_stream {
            answer.to_string().lines().for_each(message);
            print_fields_aside(fields);
        } else {
            answer::print(&answer)?;
            print_fields(fields)?;
        }
        signed.notes(&question)?.iter().for_each(|note| message(format_args!("note: {note}")));
        Ok(())
    }

    /// The key with its verifying key, against which it and the proof are checked.
    fn completed(&self, key: EvaluationKey) -> Result<EvaluationKey> {
        if !key.lacks_verifying_key()? {
            ensure!(
                self.verifying_key.is_none(),
                "this key needs no other; leave out --verifying-key"
            );
            return Ok(key);
        }
        let beside = Some(self.key.with_file_name(FILES[2])).filter(|path| {
            Input::open(path).is_ok_and(|file| file.source.header().key == key.key_fingerprint())
        });
        let Some(path) = self.verifying_key.clone().or(beside) else {
            message(
                "warning: an evaluation key of format version 1 cannot be checked in full, and an \
                 altered one may not hide the data; give --verifying-key",
            );
            return Ok(key);
        };
        let verifying = Input::open_kind(&path, kind::VERIFYING_KEY)?.read()?;
        key.with_verifying_key(&verifying).context(path.display().to_string())
    }
}
