//! Replaces files so that none is ever half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::Error;
use crate::plot::SIGNATURE;

const STAGING_PREFIX: &str = ".hs-report-staging-";

/// Writes `files`, given as relative path and content, into `folder`.
///
/// All are written and synced in a hidden folder first, and only then renamed into place in the
/// order given. A full disk therefore changes nothing, and a kill leaves every file whole. The
/// next call removes a hidden folder that a kill left behind.
///
/// # Errors
///
/// A folder or a file cannot be written.
pub fn replace_files(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let failed = |path: &Path| {
        let path = path.to_path_buf();
        |cause| Error::Write { path, cause }
    };
    fs::create_dir_all(folder).map_err(failed(folder))?;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
            fs::remove_dir_all(entry.path()).map_err(failed(&entry.path()))?;
        }
    }

    let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder);
    let staging = staging.map_err(failed(folder))?;
    let mut moves = Vec::new();
    for (i, (name, content)) in files.iter().enumerate() {
        let (staged, target) = (staging.path().join(i.to_string()), folder.join(name));
        stage(&staged, &target, content).map_err(failed(&target))?;
        moves.push((staged, target));
    }
    moves.iter().try_for_each(|(staged, target)| fs::rename(staged, target).map_err(failed(target)))
}

/// Does everything that can fail before the rename.
fn stage(staged: &Path, target: &Path, content: &str) -> io::Result<()> {
    if target.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let mut file = File::create(staged)?;
    file.write_all(content.as_bytes())?;
    file.sync_all()?;
    target.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Removes the plots of an earlier report that are not among `files`. Anyone else's files stay.
pub(crate) fn remove_stale_plots(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let is_ours = |path: &Path| {
        let mut start = [0; SIGNATURE.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == SIGNATURE.as_bytes()
    };
    for entry in fs::read_dir(folder.join("plots")).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_current = files.iter().any(|(name, _)| folder.join(name) == path);
        if !is_current && path.is_file() && is_ours(&path) {
            fs::remove_file(&path).map_err(|cause| Error::Write { path, cause })?;
        }
    }
    Ok(())
}
