//! `hs sign`

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::NonEmptyStringValueParser;
use hs_core::envelope::kind;
use hs_core::{Encoding, Scheme, SigningKey};

use super::flags::{TableFlags, open_output};
use super::show;
use crate::input::Source;
use crate::presets::{self, Task};
use crate::protocol;
use crate::terminal::print_fields;

const EXAMPLES: &str = "\
Examples:
  hs sign grades.csv --key keys/signing.key --dataset grades-2026 --column grade --out grades.signed
  hs sign survey.csv --key keys/signing.key --dataset survey --column height --column weight \\
      --skip-missing --out survey.signed
  seq 100 | hs sign - --key keys/signing.key --dataset hundred --out hundred.signed

The signed file holds the chosen columns in the clear.";

/// Sign columns of a table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sign {
    /// A CSV or TSV file, or - for standard input
    data: PathBuf,
    /// The signing key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The name that verifiers will ask for
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    dataset: String,
    /// Where to write the signed dataset, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    table: TableFlags,
}

impl Sign {
    pub fn run(self) -> Result<()> {
        let key = Source::open_kind(&self.key, kind::SIGNING_KEY)?;
        presets::run(&key.header.scheme.clone(), (self, key))
    }
}

impl Task for (Sign, Source) {
    type Output = ();

    fn run<S: Scheme>(self, scheme: &S) -> Result<()> {
        let (flags, key) = self;
        let table = flags.table.read(&flags.data)?;
        let output = open_output(&flags.out, [flags.data.as_path()])?;
        let key: SigningKey<S> = key.read()?;
        show::warn(S::NAME, key.info());
        let signed = protocol::sign(scheme, &key, &flags.dataset, &table)?;

        let is_stream = output.is_stream();
        output.write(|to| Ok(signed.write_to(to)?))?;
        let mut fields = show::dataset_fields(&signed.manifest, signed.dataset.fingerprint());
        let (first, last) = (table.lines[0], table.lines[table.rows() - 1]);
        fields.insert(2, ("lines", format!("{first} to {last}")));
        if is_stream { Ok(()) } else { print_fields(fields) }
    }
}
