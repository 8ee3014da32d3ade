//! `hs sign`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use hs_table::{
    Error, Fingerprint, NameRecord, Naming, Place, Preset, Previous, SharedSchema, SignOptions,
    SigningKey, kind, rng,
};
use hs_text::quoted_list;

use super::flags::{DeclaredFlags, TYPING_FLAGS, TableFlags};
use super::{limits, show};
use crate::input::{self, Input, is_standard, shown};
use crate::output::Output;
use crate::terminal::{message, print_fields, print_fields_aside};

const EXAMPLES: &str = "\
Examples:
  hs sign orders.csv --key keys/signing.key --dataset orders --all --unique id --out orders.signed
  hs sign grades.csv --key keys/signing.key --dataset grades-2026 --column grade --out grades.signed
  hs sign survey.csv --key keys/signing.key --dataset survey --column height --column weight \\
      --skip-missing --out survey.signed
  hs sign pay.csv --key keys/signing.key --dataset pay --column pay --category team --date hired \\
      --range pay=0..500000 --out pay.signed
  hs sign trips.parquet --key keys/signing.key --dataset trips --all --round km=3 --out trips.signed
  hs sign books.xlsx --key keys/signing.key --dataset books --sheet 2026 --all --out books.signed
  hs sign north.csv --key keys/signing.key --dataset north --schema visits.toml --out north.signed
  hs sign tuesday.csv --key keys/signing.key --after monday.signed --out tuesday.signed
  seq 100 | hs sign - --key keys/signing.key --dataset hundred --out hundred.signed

Under --all a column holds numbers, booleans or dates if all its cells do, and otherwise hidden
labels, as codes such as 02110 do. A Parquet or Arrow file keeps its own types and NULLs. Check the
types that are printed.

The signed file holds the chosen columns in the clear. Labels, dates, NULLs, --range and --unique
need a key that serves queries, as the default one does.

A key signs a name once, and one part after each part. hs records that in your state directory, or
in HS_STATE.";

/// Sign columns of a table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sign {
    /// A CSV, TSV, Parquet, Arrow, xlsx or ods file, also under gzip or zstd; - is standard input
    data: PathBuf,
    /// The signing key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The name that verifiers will ask for
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    #[arg(required_unless_present = "after")]
    dataset: Option<String>,
    /// Sign a name that this key has signed with other data. Verifiers then need --fingerprint
    #[arg(long)]
    again: bool,
    /// Where to write the signed dataset, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Take the columns and their types from this file, as `hs schema` writes it
    #[arg(long, value_name = "FILE", conflicts_with_all = TYPING_FLAGS)]
    schema: Option<PathBuf>,
    /// These rows follow that part, under its name and schema. It is the signed file, or its
    /// `hs inspect --json`
    #[arg(long, value_name = "PART", conflicts_with_all = TYPING_FLAGS)]
    after: Option<PathBuf>,
    #[command(flatten)]
    declared: DeclaredFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl Sign {
    pub fn run(self) -> Result<()> {
        let inputs = [&self.data, &self.key].into_iter().chain(&self.schema).chain(&self.after);
        let piped = inputs.clone().filter(|path| is_standard(path)).count();
        ensure!(piped <= 1, "standard input holds one file, and - is given {piped} times");
        let key = Input::open_kind(&self.key, kind::SIGNING_KEY)?;
        check_private(&self.key)?;
        let output = Output::open(&self.out, inputs.map(PathBuf::as_path))?;
        let preset = Preset::of_scheme(&key.source.header().scheme).context(key.name.clone())?;

        let (dataset, schema, place) = self.destination(key.source.header().key)?;
        let table = match &schema {
            Some(schema) => self.table.read_by(schema, &self.data, preset.reading_limits())?,
            None => self.table.read(&self.data, preset.reading_limits())?,
        };
        let key: SigningKey = key.read()?;
        show::warn(key.scheme(), key.info());
        let record = (!self.again).then(NameRecord::of_user).transpose()?;
        let (ranges, unique) = self.declared.of(&table, &self.table);
        let options = SignOptions {
            ranges: &ranges,
            unique: &unique,
            schema: schema.as_ref(),
            place,
            naming: record.as_ref().map_or(Naming::Again, Naming::Once),
            signed_at: None,
        };
        let signed = key.sign_with(&dataset, &table, options, &mut rng::system());
        let signed = signed.map_err(|error| match error {
            Error::Misfit { .. } | Error::NotUnique { .. } => {
                anyhow::Error::from(error).context(shown(&self.data))
            }
            _ => {
                let fit = |preset: &Preset| Ok(preset.widened(key.info().limits(), &table));
                limits::advise(error, key.scheme(), key.info(), fit)
            }
        })?;

        let is_stream = output.is_stream();
        output.write(|to| Ok(signed.write(to)?))?;
        let labelled = table.columns.iter().filter(|it| it.has_public_labels);
        let labelled = quoted_list(labelled.map(|column| column.name.as_str()));
        if !labelled.is_empty() {
            message(format_args!("note: every proof makes public all the labels of {labelled}"));
        }
        let mut fields = show::dataset_fields(signed.manifest(), signed.fingerprint());
        if let Some((first, last)) = table.lines.first().zip(table.lines.last()) {
            fields.insert(2, ("lines", format!("{first} to {last}")));
        }
        if is_stream {
            print_fields_aside(fields);
            return Ok(());
        }
        print_fields(fields)
    }

    /// The name, any schema and the place under which the key pair `key` signs the rows.
    fn destination(&self, key: Fingerprint) -> Result<(String, Option<SharedSchema>, Place)> {
        let schema = self.schema.as_ref().map(|path| input::read_with(path, SharedSchema::read));
        let schema = schema.transpose()?;
        let Some(path) = &self.after else {
            let dataset = self.dataset.clone().context("give --dataset or --after")?;
            return Ok((dataset, schema, Place::default()));
        };
        let previous = input::read_with(path, |file| {
            let previous = Previous::read(file)?;
            previous.check_key(key)?;
            previous.check(self.dataset.as_deref(), schema.as_ref())?;
            Ok(previous)
        })?;
        let place = previous.next_place();
        Ok((previous.dataset, Some(previous.schema), place))
    }
}

fn check_private(key: &Path) -> Result<()> {
    ensure!(
        !hs_table::disk::is_shared(key),
        "others can read the signing key {}, and could sign in your name; `chmod 600` it, or \
         pass it through a pipe with --key -",
        key.display()
    );
    Ok(())
}
