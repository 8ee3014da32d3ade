//! `hs sign`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use hs_table::{NameRecord, Naming, Preset, Range, SignOptions, SigningKey, kind, rng};
use hs_text::quoted_list;

use super::flags::TableFlags;
use super::{limits, show};
use crate::input::Input;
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
  seq 100 | hs sign - --key keys/signing.key --dataset hundred --out hundred.signed

Under --all a column holds numbers, booleans or dates if all its cells do, and otherwise hidden
labels, as codes such as 02110 do. A Parquet or Arrow file keeps its own types and NULLs. Check the
types that are printed.

The signed file holds the chosen columns in the clear. Labels, dates, NULLs, --range and --unique
need a key that serves queries, as the default one does.

A key signs a name once. hs records each name in your state directory, or in HS_STATE.";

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
    dataset: String,
    /// Sign a name that this key has signed with other data. Verifiers then need --fingerprint
    #[arg(long)]
    again: bool,
    /// Where to write the signed dataset, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A column's public range, in place of its type's 32 or 64 bits. A narrow one is faster
    #[arg(long = "range", value_name = "COLUMN=LO..HI")]
    ranges: Vec<Range>,
    /// A chosen column that has no NULL and no value twice, which is checked and signed. A join on
    /// it is faster; repeat for several
    #[arg(long, value_name = "COLUMN")]
    unique: Vec<String>,
    #[command(flatten)]
    table: TableFlags,
}

impl Sign {
    pub fn run(self) -> Result<()> {
        let key = Input::open_kind(&self.key, kind::SIGNING_KEY)?;
        check_private(&self.key)?;
        let output = Output::open(&self.out, [self.data.as_path(), &self.key])?;
        let preset = Preset::of_scheme(&key.source.header().scheme).context(key.name.clone())?;
        let table = self.table.read(&self.data, preset.reading_limits())?;
        let key: SigningKey = key.read()?;
        show::warn(key.scheme(), key.info());
        let record = (!self.again).then(NameRecord::of_user).transpose()?;
        let naming = record.as_ref().map_or(Naming::Again, Naming::Once);
        let (mut ranges, mut unique) = (self.ranges, self.unique);
        for column in ranges.iter_mut().map(|range| &mut range.column).chain(&mut unique) {
            *column = self.table.name_of(column, &table);
        }
        let options = SignOptions { ranges: &ranges, unique: &unique, naming, signed_at: None };
        let signed =
            key.sign_with(&self.dataset, &table, options, &mut rng::system()).map_err(|error| {
                let fit = |preset: &Preset| Ok(preset.widened(key.info().limits(), &table));
                limits::advise(error, key.scheme(), key.info(), fit)
            })?;

        let is_stream = output.is_stream();
        output.write(|to| Ok(signed.write(to)?))?;
        let labelled = table.columns.iter().filter(|it| it.has_public_labels);
        let labelled = quoted_list(labelled.map(|column| column.name.as_str()));
        if !labelled.is_empty() {
            message(format_args!("note: every proof makes public all the labels of {labelled}"));
        }
        let mut fields = show::dataset_fields(signed.manifest(), signed.fingerprint());
        let (first, last) = (table.lines[0], table.lines[table.rows() - 1]);
        fields.insert(2, ("lines", format!("{first} to {last}")));
        if is_stream {
            print_fields_aside(fields);
            return Ok(());
        }
        print_fields(fields)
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
