//! `hs prepare`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hs_table::{AnyFile, Error, VerifyingKey, kind};
use hs_text::units;

use super::flags::QuestionFlags;
use super::show;
use crate::input::Input;
use crate::output::Output;
use crate::terminal::print_fields;

const EXAMPLES: &str = "\
Example:
  hs prepare mean.proof --key keys/verifying.key --function mean --out mean.prepared
  hs verify mean.proof --prepared mean.prepared --dataset grades-2026

The file serves every dataset with the same rows, columns and scales. Guard it as you do the
verifying key: whoever can alter it can have any result accepted.";

/// Save the work of verifying one function or query, so that `hs verify` needs no key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Prepare {
    /// A proof or a signed dataset, for the table's shape alone
    like: PathBuf,
    /// The verifying key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Where to write the prepared verifier, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Prepare {
    pub fn run(self) -> Result<()> {
        let question = self.question.read()?;
        let key = Input::open_kind(&self.key, kind::VERIFYING_KEY)?;
        let inputs = self.question.paths().chain([self.like.as_path(), &self.key]);
        let output = Output::open(&self.out, inputs)?;
        let like = Input::open(&self.like)?;
        let (name, found) = (like.name.clone(), kind::describe(&like.source.header().kind));
        let manifest = match like.read()? {
            AnyFile::SignedTable(signed) => signed.manifest().clone(),
            AnyFile::Proof(proof) if proof.datasets().len() > 1 => {
                return Err(Error::PreparedForSeveral).context(name);
            }
            AnyFile::Proof(proof) => proof.manifest().clone(),
            _ => bail!("{name} is {found}, and this needs a proof or a signed dataset"),
        };
        let key: VerifyingKey = key.read()?;
        show::warn(key.scheme(), key.info());
        let prepared = key.prepare(&manifest, &question)?;

        let is_stream = output.is_stream();
        output.write(|to| Ok(prepared.write(to)?))?;
        let mut fields = vec![("checks", prepared.question().to_string())];
        fields.extend(show::prepared_fields(&prepared));
        fields.push(("size", units::bytes(prepared.encoded_len())));
        if is_stream { Ok(()) } else { print_fields(fields) }
    }
}
