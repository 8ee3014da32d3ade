//! Putting a pair's three keys into a folder, which at no moment holds keys of two pairs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use atomic_write_file::AtomicWriteFile;

use crate::signer::Keys;

/// The names of a pair's keys in their folder.
pub const KEY_FILES: [&str; 3] = ["signing.key", "evaluation.key", "verifying.key"];

/// Keys have this prefix only while their folder is locked, so any found there were abandoned.
const STAGED: &str = ".hs-key-";

/// Writes one file's bytes.
pub type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> crate::Result<()>;

/// A folder for a pair's keys. Open it before they are generated, so that a bad path fails at once.
#[derive(Debug)]
pub struct KeyFolder<'a> {
    folder: &'a Path,
    /// For each of [`KEY_FILES`], a file with no name yet, and the hidden name that it gets first.
    drafts: Vec<(AtomicWriteFile, PathBuf)>,
}

impl<'a> KeyFolder<'a> {
    /// Refuses a folder where something is in a key's place. If that is a file, which may be
    /// replaced, the error's kind is [`ErrorKind::AlreadyExists`].
    pub fn check(folder: &Path, replace: bool) -> io::Result<()> {
        for path in KEY_FILES.map(|name| folder.join(name)) {
            let shown = path.display();
            if path.is_dir() {
                return Err(io::Error::new(
                    ErrorKind::IsADirectory,
                    format!("{shown} is a folder"),
                ));
            }
            if !replace && path.symlink_metadata().is_ok() {
                return Err(io::Error::new(ErrorKind::AlreadyExists, format!("{shown} exists")));
            }
        }
        Ok(())
    }

    /// Starts the three files. The folder need not exist yet.
    pub fn open(folder: &'a Path) -> io::Result<KeyFolder<'a>> {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        let writer = format!("{}-{}", std::process::id(), OPENED.fetch_add(1, Ordering::Relaxed));
        // The files start in the nearest folder that exists, so that a failure leaves no new one.
        let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let mut drafts = Vec::new();
        for name in KEY_FILES {
            let staged = nearest.join(format!("{STAGED}{writer}-{name}"));
            drafts.push((super::draft(&staged, name == KEY_FILES[0])?, staged));
        }
        Ok(KeyFolder { folder, drafts })
    }

    /// Writes the keys, in place of old ones if they may be replaced. Returns their sizes.
    ///
    /// `write` puts the contents into each file, through whatever buffer or meter it likes.
    pub fn install<E: From<io::Error>>(
        mut self,
        keys: &Keys,
        replace: bool,
        write: impl Fn(&mut dyn Write, Contents) -> Result<(), E>,
    ) -> Result<[u64; 3], E> {
        let mut fill = |index: usize, contents: Contents| -> Result<u64, E> {
            let draft = &mut self.drafts[index].0;
            write(draft, contents)?;
            Ok(draft.stream_position()?)
        };
        let sizes = [
            fill(0, &|to| keys.signing.write(to))?,
            fill(1, &|to| keys.evaluation.write(to))?,
            fill(2, &|to| keys.verifying.write(to))?,
        ];
        self.put_in_place(replace)?;
        Ok(sizes)
    }

    fn put_in_place(self, replace: bool) -> io::Result<()> {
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
        let targets = KEY_FILES.map(|name| self.folder.join(name));
        let old: Vec<_> = targets.iter().filter(|path| path.symlink_metadata().is_ok()).collect();
        if !replace && !old.is_empty() {
            return Err(io::Error::other("other keys have appeared there meanwhile"));
        }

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
        Ok(())
    }
}
