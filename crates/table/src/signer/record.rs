//! The names that keys have signed, so that none stands for two tables.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use hs_core::rng::hash;
use hs_core::{Fingerprint, envelope};
use hs_reader::{Column, Kind};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::place::Place;

/// A folder that records each signed name with a digest of its data.
///
/// It has one file for each key, name and part, so a dataset cannot fork. Both the file's name and
/// its contents are hashed with a secret of the signing key, so the folder lets nobody else test a
/// guess of either.
#[derive(Clone, Debug)]
pub struct NameRecord {
    folder: PathBuf,
}

impl NameRecord {
    /// The record in this folder, which is made when it is first needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> NameRecord {
        NameRecord { folder: folder.into() }
    }

    /// The record that `hs` keeps: in `HS_STATE`, or else under the user's state directory.
    pub fn of_user() -> Result<NameRecord> {
        if let Some(folder) = std::env::var_os("HS_STATE").filter(|folder| !folder.is_empty()) {
            return Ok(NameRecord::in_folder(folder));
        }
        let user = etcetera::choose_base_strategy().map_err(|cause| Error::Record {
            folder: "~".into(),
            cause: io::Error::other(cause),
        })?;
        Ok(NameRecord::in_folder(user.state_dir().unwrap_or(user.data_dir()).join("hs")))
    }

    /// Records these signings, or none if other data has the name and the place of one. Of two
    /// signers who race for a name with different data, one gets an error.
    pub fn keep(&self, receipts: &[Receipt]) -> Result<()> {
        for receipt in receipts {
            if self.latest(receipt)?.is_some_and(|latest| latest < receipt.seconds) {
                return Err(Error::Followed(receipt.dataset.clone()));
            }
        }
        for receipt in receipts {
            let write = || {
                let mut file = tempfile::NamedTempFile::new_in(self.names())?;
                write!(file, "{} {}", receipt.data, receipt.seconds)?;
                file.as_file().sync_all()?;
                Ok(file.persist_noclobber(self.path(receipt.name))?)
            };
            if let Err(cause) = write()
                && self.first_signed(receipt)?.is_none()
            {
                return Err(self.fault(cause));
            }
        }
        Ok(())
    }

    /// The latest time that this signing may state, if later parts have been signed. With a later
    /// one, a server could leave those out of an answer that seems recent.
    pub(super) fn latest(&self, receipt: &Receipt) -> Result<Option<i64>> {
        Ok(self.first_signed(receipt)?.filter(|_| self.path(receipt.next).exists()))
    }

    /// When this data was first signed at this place, if it was. Other data there is an error.
    fn first_signed(&self, receipt: &Receipt) -> Result<Option<i64>> {
        fs::create_dir_all(self.names()).map_err(|cause| self.fault(cause))?;
        let Receipt { dataset, index, data, .. } = receipt.clone();
        let kept = match fs::read_to_string(self.path(receipt.name)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            kept => kept.map_err(|cause| self.fault(cause))?,
        };
        match kept.strip_prefix(&format!("{data} ")).and_then(|seconds| seconds.parse().ok()) {
            Some(seconds) => Ok(Some(seconds)),
            None if index == 0 => Err(Error::NameTaken(dataset)),
            None => Err(Error::PlaceTaken { dataset, index }),
        }
    }

    fn names(&self) -> PathBuf {
        self.folder.join("names")
    }

    fn path(&self, name: Fingerprint) -> PathBuf {
        self.names().join(name.to_string())
    }

    fn fault(&self, cause: io::Error) -> Error {
        Error::Record { folder: self.folder.clone(), cause }
    }
}

/// What a [`NameRecord`] keeps of one signing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    dataset: String,
    index: usize,
    name: Fingerprint,
    /// The name of the part that would be signed after it, or after its batch.
    next: Fingerprint,
    data: Fingerprint,
    /// The time of signing, since 1970.
    pub(super) seconds: i64,
}

impl Receipt {
    /// `columns` are those of the manifest, as they were read.
    pub(super) fn of(secret: &[u8; 32], manifest: &Manifest, columns: &[&Column]) -> Receipt {
        let keyed = |context, data: &[u8]| Fingerprint::from(hash(context, &[secret, data]));
        let (dataset, Place { index, batch, .. }) = (manifest.dataset.clone(), manifest.place);
        let name = |index| match index {
            0 => keyed("hs 2 recorded name", dataset.as_bytes()),
            _ => keyed("hs 2 recorded part", &envelope::digest(&(&dataset, index))),
        };
        // Fingerprints and a batch's salt are new in every signing, so the same data would differ.
        let cells = digest(manifest, columns);
        let data = match batch {
            None => keyed("hs 2 recorded data", &cells),
            Some(batch) => keyed("hs 2 recorded batch", &envelope::digest(&(cells, batch.last))),
        };
        let (next, name) = (name(batch.map_or(index, |batch| batch.last) + 1), name(index));
        let seconds = manifest.signed_at.map_or(0, jiff::Timestamp::as_second);
        Receipt { dataset, index, name, next, data, seconds }
    }
}

/// A digest of all that an answer can depend on. The way the file was saved and the declared ranges
/// are no part of it.
fn digest(manifest: &Manifest, read: &[&Column]) -> [u8; 32] {
    let piece = |values: &[i64]| {
        let bytes: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
        hash("hs 2 recorded cells", &[bytes.as_flattened()])
    };
    let column = |(name, Column { scale, kind, nulls, values, .. }): (&str, &&Column)| {
        let pieces: Vec<_> = values.chunks(1 << 16).map(piece).collect();
        envelope::digest(&(name, scale, kind, nulls, pieces))
    };
    let mut columns: Vec<_> = manifest.column_names().into_iter().zip(read).map(column).collect();
    // Only a column of numbers is ever chosen by its place. Publishing a column's labels moves it.
    let last_number = read.iter().rposition(|column| column.kind == Kind::Number);
    columns[last_number.map_or(0, |place| place + 1)..].sort_unstable();
    envelope::digest(&columns)
}
