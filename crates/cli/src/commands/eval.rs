//! `hs eval`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use hs_core::envelope::kind;
use hs_core::{Encoding, EvaluationKey, Scheme};

use super::flags::{QuestionFlags, open_output};
use super::show;
use crate::contents::Contents;
use crate::files::{SIGNED_TABLE, SignedTable};
use crate::input::Source;
use crate::presets::{self, Task};
use crate::terminal::print_lines;
use crate::{limits, protocol};

const EXAMPLES: &str = "\
Examples:
  hs eval grades.signed --key keys/evaluation.key --function mean --out mean.proof
  hs eval grades.signed --key keys/evaluation.key --function weighted-mean --weights credits.csv \\
      --out weighted.proof
  hs eval survey.signed --key keys/evaluation.key --function 'sum(x*y) / n' --column height \\
      --column weight --out product.proof";

/// Compute a function of a signed dataset, with a proof
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// What `hs sign` wrote, or - for standard input
    signed: PathBuf,
    /// The evaluation key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Where to write the proof, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    question: QuestionFlags,
}

struct Opened {
    flags: Eval,
    key: Source,
    signed: Source,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let key = Source::open_kind(&self.key, kind::EVALUATION_KEY)?;
        let signed = Source::open_kind(&self.signed, SIGNED_TABLE)?;
        if let Some(mismatch) = signed.mismatch(&key) {
            // A damaged header looks like another key, until the checksum is read.
            Contents::read(signed)?;
            bail!(mismatch);
        }
        presets::run(&key.header.scheme.clone(), Opened { flags: self, key, signed })
    }
}

impl Task for Opened {
    type Output = ();

    fn run<S: Scheme>(self, scheme: &S) -> Result<()> {
        let Opened { flags, key, signed } = self;
        let question = flags.question.read()?;
        // Decoding a million signatures takes seconds.
        signed.claimed_rows().map_or(Ok(()), |rows| question.function.check_size(rows))?;
        let inputs = flags.question.weights.path().into_iter().chain([flags.signed.as_path()]);
        let output = open_output(&flags.out, inputs)?;
        let signed: SignedTable<S> = signed.read()?;
        let key: EvaluationKey<S> = key.read()?;
        show::warn(S::NAME, key.info());
        let (proof, answer) = protocol::eval(scheme, &key, &signed, &question)?;

        let (bytes, most) = (proof.encoded_len(), limits::PROOF_BYTES);
        ensure!(bytes <= most, "the proof has {bytes} bytes, and `hs verify` reads at most {most}");
        let is_stream = output.is_stream();
        output.write(|to| Ok(proof.write_to(to)?))?;
        if is_stream { Ok(()) } else { print_lines([&*answer.sentence(&question.function)]) }
    }
}
