//! `hs schema`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use hs_reader::Limits;
use hs_table::SharedSchema;
use hs_text::quoted_list;

use super::flags::{DeclaredFlags, TableFlags};
use super::show;
use crate::input::{is_standard, shown};
use crate::output::Output;
use crate::terminal::{message, print_fields, print_lines};

const EXAMPLES: &str = "\
Examples:
  hs schema visits.csv --all --public-category ward --range age=0..120 --out visits.toml
  hs sign north.csv --key keys/signing.key --dataset north --schema visits.toml --out north.signed

The file is TOML, and can be edited. It tells no more of the table than a proof about it would: the
columns' names, types, decimal places and ranges, and the labels of each --public-category.";

/// Write the columns and types of a table, so that several signers can sign by them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Schema {
    /// A table that is like those to be signed, as for `hs sign`
    data: PathBuf,
    /// Where to write the schema, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    declared: DeclaredFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl Schema {
    pub fn run(self) -> Result<()> {
        let is_on_screen = is_standard(&self.out) && io::stdout().is_terminal();
        let open = || Output::open(&self.out, [self.data.as_path()]);
        let output = (!is_on_screen).then(open).transpose()?;
        let table = self.table.read(&self.data, Limits::LARGE)?;
        let (ranges, unique) = self.declared.of(&table, &self.table);
        let schema = SharedSchema::of(&table, &ranges, &unique).context(shown(&self.data))?;

        let labelled = table.columns.iter().filter(|column| column.has_public_labels);
        let labelled = quoted_list(labelled.map(|column| column.name.as_str()));
        if !labelled.is_empty() {
            message(format_args!(
                "note: the schema lists the labels of {labelled}; add any others that a signer has"
            ));
        }
        let text = schema.to_string();
        let Some(output) = output else { return print_lines(text.lines()) };
        let is_stream = output.is_stream();
        output.write(|to| Ok(to.write_all(text.as_bytes())?))?;
        if is_stream {
            return Ok(());
        }
        let mut fields = show::schema_fields(schema.schema());
        fields.retain(|(label, _)| *label != "count");
        print_fields(fields)
    }
}
