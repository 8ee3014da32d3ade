//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::progress;

/// Keys have this prefix only while their folder is locked, so any found there were abandoned.
const STAGED_KEY: &str = ".hs-key-";

/// Who may read a file, before the umask.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Owner = 0o600,
    Anyone = 0o666,
}

/// A file without a name, of which a kill or a full disk leaves nothing.
pub struct Draft {
    file: File,
    #[cfg_attr(not(unix), expect(dead_code))]
    access: Access,
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Draft {
    /// Starts a file on the file system of `folder`.
    pub fn new(folder: &Path, access: Access) -> io::Result<Draft> {
        Ok(Draft { file: tempfile::tempfile_in(folder)?, access })
    }

    /// Writes the contents, and returns their length.
    pub fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<u64> {
        progress::write_metered(&mut self.file, write)?;
        Ok(self.file.stream_position()?)
    }

    /// The finished contents on the disk, under a hidden name in `folder`.
    fn stage(mut self, folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(self.access as u32));
        let mut staged = builder.prefix(prefix).tempfile_in(folder)?;
        self.file.rewind()?;
        io::copy(&mut self.file, staged.as_file_mut())?;
        staged.as_file().sync_all()?;
        Ok(staged)
    }

    /// Names the file, in place of any other, whose permissions it takes.
    pub fn replace(mut self, target: &Path) -> io::Result<()> {
        let old = fs::metadata(target).ok();
        if old.is_some() {
            self.access = Access::Owner;
        }
        let staged = self.stage(folder_of(target), ".hs-")?;
        if let Some(old) = old {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.persist(target)?;
        sync_folder(folder_of(target));
        Ok(())
    }
}

/// Makes new names durable. Not every system can, and the files are whole either way.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Puts one pair's keys into a folder, which at no moment holds keys of two pairs.
pub fn install_keys(folder: &Path, keys: [(&str, Draft); 3], replace: bool) -> Result<()> {
    fs::create_dir_all(folder)?;
    // Runs take turns. Where a folder cannot be locked, as on Windows, no key is overwritten.
    let lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
    if lock.is_ok() {
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(STAGED_KEY) {
                fs::remove_file(entry.path())?;
            }
        }
    }
    let targets = keys.each_ref().map(|(name, _)| folder.join(name));
    let old: Vec<_> = targets.iter().filter(|path| path.symlink_metadata().is_ok()).collect();
    ensure!(replace || old.is_empty(), "other keys have appeared there meanwhile");

    // Nothing old goes until all that is new is on the disk. The secret is the last to be staged.
    let staged = keys.into_iter().rev().map(|(_, draft)| draft.stage(folder, STAGED_KEY));
    let staged = staged.collect::<io::Result<Vec<_>>>()?;
    old.into_iter().rev().try_for_each(fs::remove_file)?;
    for (staged, target) in staged.into_iter().rev().zip(&targets) {
        staged.persist_noclobber(target)?;
    }
    sync_folder(folder);
    sync_folder(folder_of(folder));
    Ok(())
}
