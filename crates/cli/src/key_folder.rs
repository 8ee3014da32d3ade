//! Putting a pair's three keys into a folder, which at no moment holds keys of two pairs.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;
use hs_table::Keys;

use crate::progress::write_metered;

pub const FILES: [&str; 3] = ["signing.key", "evaluation.key", "verifying.key"];

/// Keys have this prefix only while their folder is locked, so any found there were abandoned.
const STAGED: &str = ".hs-key-";

/// It is opened before the keys are generated, so that a bad path fails at once.
pub struct KeyFolder<'a> {
    folder: &'a Path,
    /// For each of [`FILES`], a file with no name yet, and the hidden name that it gets first.
    drafts: Vec<(AtomicWriteFile, PathBuf)>,
}

impl<'a> KeyFolder<'a> {
    pub fn open(folder: &'a Path) -> Result<KeyFolder<'a>> {
        // The files start in the nearest folder that exists, so that a failure leaves no new one.
        let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let mut drafts = Vec::new();
        for name in FILES {
            let staged = nearest.join(format!("{STAGED}{}-{name}", std::process::id()));
            let mut options = AtomicWriteFile::options();
            #[cfg(unix)]
            if name == FILES[0] {
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            }
            drafts.push((options.open(&staged)?, staged));
        }
        Ok(KeyFolder { folder, drafts })
    }

    /// Writes the keys, in place of old ones if they may be replaced. Returns their sizes.
    pub fn install(mut self, keys: &Keys, replace: bool) -> Result<[u64; 3]> {
        let mut fill = |index: usize, write: &dyn Fn(&mut dyn Write) -> hs_table::Result<()>| {
            let draft = &mut self.drafts[index].0;
            write_metered(&mut *draft, |to| Ok(write(to)?))?;
            anyhow::Ok(draft.stream_position()?)
        };
        let sizes = [
            fill(0, &|to| keys.signing.write(to))?,
            fill(1, &|to| keys.evaluation.write(to))?,
            fill(2, &|to| keys.verifying.write(to))?,
        ];

        fs::create_dir_all(self.folder)?;
        // Runs take turns, except where a folder cannot be locked, as on Windows.
        let lock = File::open(self.folder).and_then(|folder| folder.lock().map(|()| folder));
        if lock.is_ok() {
            for entry in fs::read_dir(self.folder)?.flatten() {
                if entry.file_name().to_string_lossy().starts_with(STAGED) {
                    fs::remove_file(entry.path())?;
                }
            }
        }
        let targets = FILES.map(|name| self.folder.join(name));
        let old: Vec<_> = targets.iter().filter(|path| path.symlink_metadata().is_ok()).collect();
        ensure!(replace || old.is_empty(), "other keys have appeared there meanwhile");

        // Nothing old goes until all that is new is on the disk. The secret is named last.
        let mut staged = Vec::new();
        for (draft, path) in self.drafts.into_iter().rev() {
            draft.commit()?;
            staged.push(tempfile::TempPath::try_from_path(path)?);
        }
        old.into_iter().rev().try_for_each(fs::remove_file)?;
        for (staged, target) in staged.into_iter().rev().zip(&targets) {
            staged.persist_noclobber(target)?;
        }
        // Not every system can make the new names durable, and the files are whole either way.
        let _ = lock.and_then(|folder| folder.sync_all());
        Ok(sizes)
    }
}
