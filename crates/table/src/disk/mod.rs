//! Keeping files on a disk: each appears whole or not at all, and a signing key stays private.

mod key_folder;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub use self::key_folder::{Contents, KEY_FILES, KeyFolder};
use crate::kind;
use crate::source::Source;

/// Where a file is being written. A regular file appears only when this is
/// [committed](Self::commit).
pub struct Sink(Target);

enum Target {
    File(AtomicWriteFile),
    /// A pipe, a device or a descriptor, which cannot be replaced.
    Stream(Box<dyn Write>),
}

impl Sink {
    /// Opens `path`, or what it links to. A `secret` file can be read by its owner alone.
    pub fn open(path: &Path, secret: bool) -> io::Result<Sink> {
        let is_special = fs::metadata(path).is_ok_and(|existing| !existing.is_file());
        Ok(match destination(path)?.filter(|_| !is_special) {
            Some(target) => Sink(Target::File(draft(&target, secret)?)),
            None => Sink::stream(File::options().append(true).open(path)?),
        })
    }

    /// One that passes its bytes straight on.
    pub fn stream(to: impl Write + 'static) -> Sink {
        Sink(Target::Stream(Box::new(to)))
    }

    /// Whether its bytes leave as they are written, perhaps to standard output.
    pub fn is_stream(&self) -> bool {
        matches!(self.0, Target::Stream(_))
    }

    /// Puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Target::File(file) => file.commit(),
            Target::Stream(mut stream) => stream.flush(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Target::File(file) => file,
            Target::Stream(stream) => stream,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sink").field("is_stream", &self.is_stream()).finish()
    }
}

/// The [`kind`] of the key that writing to `path` would destroy, if there is one.
pub fn key_at(path: &Path) -> Option<&'static str> {
    // Opening a named pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path).ok())??;
    let source = Source::new(file).ok()?;
    let keys = [kind::SIGNING_KEY, kind::EVALUATION_KEY, kind::VERIFYING_KEY];
    keys.into_iter().find(|key| source.header().kind == *key)
}

/// Whether `path` is a file that others than its owner can read, which a signing key must not be.
pub fn is_shared(path: &Path) -> bool {
    #[cfg(unix)]
    let mode = |file: fs::Metadata| std::os::unix::fs::MetadataExt::mode(&file);
    #[cfg(not(unix))]
    let mode = |_| 0u32;
    path.is_file() && path.metadata().is_ok_and(|file| mode(file) & 0o044 != 0)
}

fn draft(path: &Path, secret: bool) -> io::Result<AtomicWriteFile> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    if secret {
        // Otherwise it would take the mode of a file that it replaces.
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, false);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.open(path)
}

/// The end of a chain of links, which need not exist yet. A chain through an open descriptor, as
/// from `/dev/stdout`, has none: the shell has chosen whether that file is emptied.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    let descriptors = fs::canonicalize("/dev/fd").ok();
    let mut path = path.to_owned();
    for _ in 0..40 {
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        if Some(fs::canonicalize(folder)?) == descriptors {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
