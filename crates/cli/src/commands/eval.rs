//! `hs eval`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hs_table::disk::KEY_FILES;
use hs_table::{Bundle, Error, EvaluationKey, Question, Server, Sources, VerifyingKey, kind, rng};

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
  hs eval pay.signed --key keys/evaluation.key --query-file pay.sql --bundle --out pay.hs
  hs eval north.signed south.signed --key north/evaluation.key --key south/evaluation.key \\
      --sources clinics.toml --query-file rate.sql --out rate.proof";

/// Compute a function or a query on signed datasets, with a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// What `hs sign` wrote for each table or part, in any order, or - for standard input
    #[arg(required = true)]
    signed: Vec<PathBuf>,
    /// The evaluation key; repeat for each signer
    #[arg(long = "key", value_name = "FILE", required = true)]
    keys: Vec<PathBuf>,
    /// A TOML file that says whose datasets make which table
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
    /// For --bundle, or for a sumcheck key of format version 1, if --key does not hold it [default:
    /// that in --sources, or the one beside --key]
    #[arg(long, value_name = "FILE")]
    verifying_key: Option<PathBuf>,
    /// Where to write the proof, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the question and the verifying keys into the file too, so that it is all there is to send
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
        let keys = self.keys.iter().map(|path| Input::open_kind(path, kind::EVALUATION_KEY));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let sources = signed::read_sources(self.sources.as_deref())?;
        let files = signed::open(&self.signed)?;
        let question = self.question.read()?;
        if let Question::Function(call) = &question {
            // Decoding a million signatures takes seconds.
            let mut rows = files.iter().filter_map(|file| file.source.claimed_rows());
            rows.try_for_each(|rows| call.function().check_size(rows))?;
        }
        let inputs =
            self.signed.iter().chain(&self.keys).chain(&self.sources).map(PathBuf::as_path);
        let output = Output::open(&self.out, self.question.paths().chain(inputs))?;
        let is_stream = output.is_stream();
        ensure!(
            !(self.json && is_stream),
            "--json takes standard output, so --out must name a file"
        );

        let tables = signed::read(files)?;
        let tables: Vec<_> = tables.iter().collect();
        let (mut evaluation, mut verifying) = (Vec::new(), Vec::new());
        for (key, path) in keys.into_iter().zip(&self.keys) {
            let (key, other) = self.completed(key.read()?, path, sources.as_ref())?;
            evaluation.push(key);
            verifying.extend(other);
        }
        let key = &evaluation[0];
        show::warn(key.scheme(), key.info());
        let server =
            Server { sources: sources.as_ref().map(|it| &it.expected), ..Server::of(&tables) };
        let proved = server.eval(&evaluation, &question, &mut rng::system());
        let (proof, answer) = proved.map_err(|error| match error {
            Error::WrongKey(_) | Error::NoKey { .. } | Error::NoSource { .. } => {
                signed::blame(error, key.key_fingerprint(), &self.signed, &tables)
            }
            _ => limits::advise(error, key.scheme(), key.info(), |preset| {
                preset.limits_for_signed(&tables, &question)
            }),
        })?;

        output.write(|to| match self.bundle {
            true => Ok(Bundle::new(proof.clone(), question.clone(), &verifying)?.write(to)?),
            false => Ok(proof.write(to)?),
        })?;
        // All that the verifier will learn.
        let mut fields = answer::caveats(&answer, proof.datasets().len());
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
        signed::print_notes(&question, &server)
    }

    /// The key with all its checks, and its verifying key if that is needed and at hand.
    fn completed(
        &self,
        key: EvaluationKey,
        path: &Path,
        sources: Option<&Sources>,
    ) -> Result<(EvaluationKey, Option<VerifyingKey>)> {
        let (held, is_lacking) = (key.verifying_key()?, key.lacks_verifying_key()?);
        if held.is_some() || !(is_lacking || self.bundle) {
            ensure!(
                self.verifying_key.is_none(),
                "this key needs no other; leave out --verifying-key"
            );
            return Ok((key, held));
        }
        let mut listed = sources.iter().flat_map(|it| it.keys.iter().zip(&it.key_files));
        let listed = listed.find(|(it, _)| it.key_fingerprint() == key.key_fingerprint());
        let beside = Some(path.with_file_name(KEY_FILES[2])).filter(|path| {
            Input::open(path).is_ok_and(|file| file.source.header().key == key.key_fingerprint())
        });
        let Some(path) = listed.map(|it| it.1).or(self.verifying_key.as_ref()).cloned().or(beside)
        else {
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
