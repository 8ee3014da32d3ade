//! Replaces files so that none is ever half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Writes `files`, given as relative path and content, into `folder` in the order given.
///
/// Each replaces its predecessor in one step, so a full disk or a kill leaves every file whole.
/// With no files, it only checks that the folder can be written.
///
/// # Errors
///
/// A folder or a file cannot be written.
pub fn replace_files(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let probe = begin(&folder.join(".probe")).and_then(AtomicWriteFile::discard);
    probe.map_err(|cause| Error::Write { path: folder.into(), cause })?;
    files.iter().try_for_each(|(name, content)| {
        let path = folder.join(name);
        replace(&path, content).map_err(|cause| Error::Write { path, cause })
    })
}

fn begin(path: &Path) -> io::Result<AtomicWriteFile> {
    // The final rename would fail on this too, but leave its temporary file behind.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    AtomicWriteFile::open(path)
}

fn replace(path: &Path, content: &str) -> io::Result<()> {
    let mut file = begin(path)?;
    file.write_all(content.as_bytes())?;
    file.commit()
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
