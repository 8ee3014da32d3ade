//! `hs keygen`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use hs_core::{Error as SchemeError, Limits};
use hs_table::disk::{KEY_FILES, KeyFolder};
use hs_table::{Call, Error, Keys, Preset, Question, range_of_bits};
use hs_text::{counted, units};

use super::flags::{QueryFlags, TableFlags, WeightFlags, dataset_of};
use super::limits::{LimitFlags, no_key};
use super::show;
use crate::progress::write_metered;
use crate::terminal::print_fields;

const EXAMPLES: &str = "\
Examples:
  hs keygen --out keys
  hs keygen --out keys --scheme cft22
  hs keygen --out keys --scheme cft22 --max-values 200 --value-bits 20
  hs keygen --out keys --scheme bcfl23 --like grades.csv --column grade --function variance

Of the schemes, only the default one hides the data from verifiers.
Whoever generates the keys can forge results, so the signer should do it.";

/// Generate a signing key, an evaluation key and a verifying key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Keygen {
    /// The folder for signing.key, evaluation.key and verifying.key
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A scheme or scheme/preset, as `hs schemes` lists them
    #[arg(long, default_value = hs_schemes::DEFAULT)]
    scheme: String,
    /// Allow parameters that have no security
    #[arg(long)]
    insecure: bool,
    /// Replace keys that are already there
    #[arg(long)]
    force: bool,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
    /// Take the limits that fit this table; other limit flags override them
    #[arg(long, value_name = "FILE", help_heading = "Limits from a table")]
    like: Option<PathBuf>,
    /// Fit the limits to this function, in place of mean and variance
    #[arg(long, requires = "like", allow_hyphen_values = true, group = "asked")]
    #[arg(help_heading = "Limits from a table")]
    function: Option<String>,
    #[command(flatten, next_help_heading = "Limits from a table")]
    query: QueryFlags,
    #[command(flatten, next_help_heading = "Limits from a table")]
    weights: WeightFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl Keygen {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.out.as_os_str() != "-",
            "--out names a folder; keys do not go to standard output"
        );
        ensure!(
            self.like.is_some() || !self.table.any_given(),
            "--column and the flags for reading a table need --like FILE"
        );
        ensure!(
            self.function.is_some() || self.weights.path().is_none(),
            "--weights needs --function"
        );
        let query = self.query.read()?;
        ensure!(self.like.is_some() || query.is_none(), "a query needs --like FILE");
        KeyFolder::check(&self.out, self.force).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => anyhow!(
                "{error}; give --force to replace the keys, after which nothing signed with them \
                 can be proved with the new ones"
            ),
            _ => error.into(),
        })?;
        let preset: Preset = self.scheme.parse()?;
        let limits = match &self.like {
            Some(table) => self.limits_like(table, &preset, query)?,
            None => self.limits.size().limits(&preset),
        };
        let limits = if self.insecure { limits.allow_insecure() } else { limits };
        let cannot_write = || format!("cannot write keys to {}", self.out.display());
        let folder = KeyFolder::open(&self.out).with_context(cannot_write)?;
        let keys = Keys::generate(&preset, &limits)?;
        let sizes = folder
            .install(&keys, self.force, |file, contents| {
                write_metered(file, |to| Ok(contents(to)?))
            })
            .with_context(cannot_write)?;

        let info = keys.verifying.info();
        show::warn(preset.scheme(), info);
        let file = |index: usize, holder| {
            let path = self.out.join(KEY_FILES[index]);
            format!("{} ({}), {holder}", path.display(), units::bytes(sizes[index]))
        };
        print_fields(vec![
            ("scheme", preset.to_string()),
            ("security", info.security().to_string()),
            ("limits", show::limits(preset.scheme(), info.limits())),
            ("key pair", keys.verifying.key_fingerprint().to_string()),
            ("signer", file(0, "secret")),
            ("server", file(1, "public")),
            ("verifier", file(2, "public")),
        ])
    }

    fn limits_like(&self, path: &Path, preset: &Preset, query: Option<Question>) -> Result<Limits> {
        let table = self.table.read(path, preset.reading_limits())?;
        let values = preset.values_in(&table);
        let range = range_of_bits(self.limits.value_bits.unwrap_or(table.value_bits()));
        let weights = self.weights.read_beside(path, &self.table)?;
        let call = self.function.as_deref().map(Call::new).transpose()?;
        let fitted = match call.map(|call| call.weighted(weights).into()).or(query) {
            Some(question) => preset.limits_for(dataset_of(path), &table, &question, range),
            None => preset.check_table(&table).map(|()| Limits::new(values, range)),
        };
        let from_table = fitted.as_ref().ok().cloned();
        let limits = fitted.map(|fitted| self.limits.size().over(fitted));
        let is_overridden = limits.as_ref().ok() != from_table.as_ref();
        match limits.and_then(|it| preset.check_limits(&it.clone().allow_insecure()).map(|()| it)) {
            // The scheme would have a limit lowered, but the table needs it as it is.
            Err(Error::Scheme(
                SchemeError::Unattainable { limit, .. } | SchemeError::KeyTooLarge { limit, .. },
            )) if !is_overridden => Err(anyhow!(
                "for a table of {}, {limit} is too high; {}",
                counted(values, "value"),
                no_key(preset)
            )),
            limits => Ok(limits?),
        }
    }
}
