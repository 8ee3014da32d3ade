//! `hs keygen`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use hs_core::{Encoding, Keys, Limits, Scheme, rng};

use super::flags::{TableFlags, WeightFlags};
use super::show;
use crate::atomic::{self, Access, Draft};
use crate::function::{Function, MOST_SUMS};
use crate::limits;
use crate::manifest::Manifest;
use crate::presets::{self, Task};
use crate::protocol::Question;
use crate::table::Table;
use crate::terminal::print_fields;

const FILES: [&str; 3] = ["signing.key", "evaluation.key", "verifying.key"];

const EXAMPLES: &str = "\
Examples:
  hs keygen --out keys
  hs keygen --out keys --scheme cft22 --max-values 200 --value-bits 20
  hs keygen --out keys --scheme gvw15 --like grades.csv --column grade --function variance

Whoever generates the keys can forge results, so the signer should do it.";

/// Generate a signing key, an evaluation key and a verifying key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Keygen {
    /// The folder for signing.key, evaluation.key and verifying.key
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A scheme or scheme/preset, as `hs schemes` lists them
    #[arg(long, default_value = "power-sums")]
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
    #[arg(long, requires = "like", allow_hyphen_values = true)]
    #[arg(help_heading = "Limits from a table")]
    function: Option<String>,
    #[command(flatten, next_help_heading = "Limits from a table")]
    weights: WeightFlags,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(clap::Args)]
struct LimitFlags {
    /// The most values in a dataset: rows times columns
    #[arg(long, value_name = "N")]
    max_values: Option<usize>,
    /// The bits in a value's magnitude, after decimal scaling: 82.55 is 8255, with 14
    #[arg(long, value_name = "BITS", value_parser = value_parser!(u32).range(1..=64))]
    value_bits: Option<u32>,
    /// The highest degree of a function [default: 2]
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(limits::DEGREE)))]
    degree: Option<u32>,
    /// The most wires in one layer of a circuit (bcfl23)
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The most sums that share a witness; fewer make a smaller key and longer proofs [default: 2]
    #[arg(long, value_name = "N")]
    outputs: Option<usize>,
    /// The largest weight or constant, after decimal scaling
    #[arg(long, value_name = "N")]
    max_coefficient: Option<u64>,
    /// How much a function may amplify a signature's noise, as a power of two (gvw15)
    #[arg(long, value_name = "BITS")]
    noise_bits: Option<u32>,
}

/// The values whose magnitude has at most this many bits.
fn range(bits: u32) -> RangeInclusive<i64> {
    match i64::try_from((1u128 << bits) - 1) {
        Ok(most) => -most..=most,
        Err(_) => i64::MIN..=i64::MAX,
    }
}

/// The number of values and their bits when no flag gives them. Where keys grow with these, they
/// are small enough that generation takes moments.
fn default_size(scheme: &str) -> (usize, u32) {
    match scheme {
        "plain" | "power-sums" => (limits::VALUES, 64),
        "cft22" => (200, 64),
        "bcfl23" => (16, 64),
        _ => (100, 16),
    }
}

/// The limits of the smallest key that answers `question` about `table`.
pub fn fitted_limits<S: Scheme>(
    scheme: &S,
    table: &Table,
    question: &Question,
    value_bits: u32,
) -> Result<Limits> {
    let manifest = Manifest::new("", table)?;
    let plan = question.plan(&manifest, MOST_SUMS)?;
    Ok(scheme.limits_for(&plan.programs[0], range(value_bits))?.with_max_values(manifest.values()))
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
        for path in FILES.map(|name| self.out.join(name)) {
            ensure!(!path.is_dir(), "{} is a folder", path.display());
            ensure!(
                self.force || path.symlink_metadata().is_err(),
                "{} exists; give --force to replace the keys, after which nothing signed with \
                 them can be proved with the new ones",
                path.display()
            );
        }
        presets::run(&self.scheme, &self)
    }

    fn limits<S: Scheme>(&self, scheme: &S) -> Result<Limits> {
        let flags = &self.limits;
        let table = self.like.as_ref().map(|path| self.table.read(path)).transpose()?;
        let (values, bits) = match &table {
            Some(table) => (table.rows() * table.columns.len(), table.value_bits()),
            None => default_size(S::NAME),
        };
        let bits = flags.value_bits.unwrap_or(bits);
        let mut limits = Limits::new(values, range(bits));
        if let (Some(table), Some(path), Some(function)) = (&table, &self.like, &self.function) {
            let function = Function::parse(function)?;
            let weights = self.weights.read_beside(path, &self.table)?;
            let question = Question { function, columns: Vec::new(), weights };
            limits = fitted_limits(scheme, table, &question, bits)?;
        }
        limits = flags.max_values.into_iter().fold(limits, Limits::with_max_values);
        limits = flags.degree.into_iter().fold(limits, Limits::with_degree);
        limits = flags.width.into_iter().fold(limits, Limits::with_width);
        limits = flags.outputs.into_iter().fold(limits, Limits::with_outputs);
        limits = flags.max_coefficient.into_iter().fold(limits, Limits::with_max_coefficient);
        limits = flags.noise_bits.into_iter().fold(limits, Limits::with_noise_bits);
        Ok(if self.insecure { limits.allow_insecure() } else { limits })
    }

    fn drafts(&self) -> Result<[Draft; 3]> {
        let draft = |access| Draft::new(atomic::nearest_folder(&self.out), access);
        Ok([draft(Access::Owner)?, draft(Access::Anyone)?, draft(Access::Anyone)?])
    }

    /// Writes all three keys before any gets its name. Returns their sizes.
    fn write<S: Scheme>(&self, keys: &Keys<S>, mut drafts: [Draft; 3]) -> Result<[u64; 3]> {
        let sizes = [
            drafts[0].fill(|to| Ok(keys.signing.write_to(to)?))?,
            drafts[1].fill(|to| Ok(keys.evaluation.write_to(to)?))?,
            drafts[2].fill(|to| Ok(keys.verifying.write_to(to)?))?,
        ];
        atomic::install_set(&self.out, FILES.into_iter().zip(drafts).collect(), self.force)?;
        Ok(sizes)
    }
}

impl Task for &Keygen {
    type Output = ();

    fn run<S: Scheme>(self, scheme: &S) -> Result<()> {
        let limits = self.limits(scheme)?;
        let cannot_write = || format!("cannot write keys to {}", self.out.display());
        let drafts = self.drafts().with_context(cannot_write)?;
        let keys = scheme.keygen(&limits, &mut rng::system())?;
        let sizes = self.write(&keys, drafts).with_context(cannot_write)?;

        let info = keys.verifying.info();
        show::warn(S::NAME, info);
        let file = |index: usize, holder| {
            let path = self.out.join(FILES[index]);
            format!("{} ({}), {holder}", path.display(), show::bytes(sizes[index]))
        };
        print_fields(vec![
            ("scheme", format!("{}/{}", S::NAME, info.preset())),
            ("security", info.security().to_string()),
            ("limits", show::limits(info.limits())),
            ("key pair", keys.verifying.fingerprint().to_string()),
            ("signer", file(0, "secret")),
            ("server", file(1, "public")),
            ("verifier", file(2, "public")),
        ])
    }
}
