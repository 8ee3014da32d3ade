//! Replaces files so that none is ever half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Error;

/// Writes `files`, given as relative path and content, into `folder`.
///
/// All are written and synced in a hidden folder first, and only then renamed into place in the
/// order given. A full disk therefore changes nothing, and a kill leaves every file whole.
///
/// # Errors
///
/// A folder or a file cannot be written.
pub fn replace_files(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let failed = |path: &Path, cause| Error::Write { path: path.into(), cause };
    // This also shows, with no files yet, that the folder can be written.
    let staging = fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder));
    let staging = staging.map_err(|cause| failed(folder, cause))?;
    let mut staged = Vec::new();
    for (name, content) in files {
        let target = folder.join(name);
        let file = stage(staging.path(), &target, content).map_err(|e| failed(&target, e))?;
        staged.push((file.into_temp_path(), target));
    }
    staged.into_iter().try_for_each(|(file, target)| {
        file.persist(&target).map_err(|fault| failed(&target, fault.error))
    })
}

/// Does everything that can fail before the rename.
fn stage(staging: &Path, target: &Path, content: &str) -> io::Result<NamedTempFile> {
    if target.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let mut file = tempfile::Builder::new().make_in(staging, |path| File::create_new(path))?;
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(file)
}

/// Removes the files of an earlier report that are not among `files`: those in `subfolder` that
/// start with `signature`. Anyone else's files stay.
pub(crate) fn remove_stale(
    folder: &Path,
    subfolder: &str,
    signature: &str,
    files: &[(String, String)],
) -> Result<(), Error> {
    let is_ours = |path: &Path| {
        let mut start = vec![0; signature.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == signature.as_bytes()
    };
    for entry in fs::read_dir(folder.join(subfolder)).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_current = files.iter().any(|(name, _)| folder.join(name) == path);
        if !is_current && path.is_file() && is_ours(&path) {
            fs::remove_file(&path).map_err(|cause| Error::Write { path, cause })?;
        }
    }
    Ok(())
}
