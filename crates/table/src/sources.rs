//! A sources file, which says whose datasets make which table.

use std::fs::File;
use std::path::{Path, PathBuf};

use hs_text::quoted;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::expected::{Expected, Wanted, parse_time};
use crate::limits;
use crate::signer::{from_toml, read_text};
use crate::verifier::VerifyingKey;

/// Whose datasets make which table. Sources with one `table` are its parts.
///
/// ```toml
/// [[source]]
/// table = "visits"                # by default, the dataset's name
/// key = "north/verifying.key"     # from the folder of this file
/// dataset = "north-2026"
/// not-before = 2026-12-01         # optional, as are count and fingerprint
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sources {
    /// The datasets, for [`Expected::verify`] and for a [`Server`](crate::Server).
    pub expected: Expected,
    /// The key of each signer.
    pub keys: Vec<VerifyingKey>,
    /// The files that those were read from.
    pub key_files: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    #[serde(default)]
    source: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    table: Option<String>,
    key: PathBuf,
    dataset: String,
    count: Option<usize>,
    fingerprint: Option<String>,
    not_before: Option<toml::Value>,
}

impl Sources {
    /// Reads the file at `path`, and the keys that it names.
    pub fn open(path: impl AsRef<Path>) -> Result<Sources> {
        let path = path.as_ref();
        let text =
            read_text(File::open(path)?)?.ok_or_else(|| bad("it is not TOML text in UTF-8"))?;
        let Listed { source: entries } = from_toml(&text).map_err(bad)?;
        if entries.len() > limits::DATASETS {
            return Err(bad(format!("it has more than {} sources", limits::DATASETS)));
        }
        let (mut wanted, mut keys, mut key_files) = (Vec::new(), Vec::new(), Vec::new());
        for entry in entries {
            let (file, dataset) =
                (path.with_file_name("").join(&entry.key), quoted(&entry.dataset));
            let key = VerifyingKey::open(&file).map_err(|error| {
                bad(format!("the key of {dataset}, {}: {error}", file.display()))
            })?;
            wanted.push(
                entry
                    .wanted(&key)
                    .map_err(|error| bad(format!("the source {dataset}: {error}")))?,
            );
            if !key_files.contains(&file) {
                keys.push(key);
                key_files.push(file);
            }
        }
        let expected = Expected::of(wanted).ok_or_else(|| bad("it has no [[source]]"))?;
        expected.check_distinct().map_err(bad)?;
        Ok(Sources { expected, keys, key_files })
    }
}

impl Entry {
    fn wanted(self, key: &VerifyingKey) -> Result<Wanted> {
        let table = self.table.unwrap_or_else(|| self.dataset.clone());
        if table.is_empty() || table.len() > limits::NAME_BYTES {
            return Err(bad(format!("a table's name has 1 to {} bytes", limits::NAME_BYTES)));
        }
        let time = |value: toml::Value| match value {
            toml::Value::String(text) => parse_time(&text),
            other => parse_time(&other.as_datetime().map(ToString::to_string).unwrap_or_default()),
        };
        let fingerprint = |text: String| {
            text.trim().parse().map_err(|_| bad("a fingerprint is 64 hexadecimal digits"))
        };
        Ok(Wanted {
            table,
            dataset: self.dataset,
            key: Some(key.key_fingerprint()),
            count: self.count,
            fingerprint: self.fingerprint.map(fingerprint).transpose()?,
            not_before: self.not_before.map(time).transpose()?,
        })
    }
}

fn bad(why: impl ToString) -> Error {
    Error::Sources(why.to_string())
}
