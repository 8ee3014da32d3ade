//! Where `--out` leads, and what it must not destroy.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use hs_table::kind;
use same_file::Handle;

use crate::input::{Input, is_standard};
use crate::progress;

/// It is opened before the work starts, so that a bad path fails at once.
pub struct Output {
    name: PathBuf,
    sink: Sink,
}

enum Sink {
    /// It appears whole or not at all.
    File(AtomicWriteFile),
    /// Standard output, a pipe, a device or a descriptor, which cannot be replaced.
    Stream(Box<dyn Write>),
}

impl Output {
    /// Opens `path`, unless writing there would destroy a key or one of the command's `inputs`.
    pub fn open<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Output> {
        if !is_standard(path)
            && path.is_file()
            && let Ok(existing) = Input::open(path)
        {
            let found = existing.source.header().kind.as_str();
            let is_key =
                [kind::SIGNING_KEY, kind::EVALUATION_KEY, kind::VERIFYING_KEY].contains(&found);
            ensure!(
                !is_key,
                "{} is {}; choose another --out",
                existing.name,
                kind::describe(found)
            );
        }
        if let Some(target) = identity(path, Handle::stdout) {
            let mut inputs = inputs.into_iter().filter_map(|input| identity(input, Handle::stdin));
            let is_input = inputs.any(|input| input == target);
            ensure!(!is_input, "{} is also an input; choose another --out", path.display());
        }
        let sink = Sink::open(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Output { name: path.to_owned(), sink })
    }

    /// Whether the bytes may be going to standard output, where nothing else may then be printed.
    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    pub fn write(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let written = match self.sink {
            Sink::Stream(to) => progress::write_metered(to, write),
            Sink::File(mut file) => {
                progress::write_metered(&mut file, write).and_then(|()| Ok(file.commit()?))
            }
        };
        written.with_context(|| format!("cannot write {}", self.name.display()))
    }
}

/// The regular file behind a path, or behind `-`, whatever its name.
fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if is_standard(path) {
        standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|it| it.is_file()))
    } else {
        // Opening a named pipe would wait for a writer.
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

impl Sink {
    fn open(path: &Path) -> Result<Sink> {
        if is_standard(path) {
            let is_terminal = io::stdout().is_terminal();
            ensure!(!is_terminal, "standard output is a terminal, and the file is binary");
            return Ok(Sink::Stream(Box::new(io::stdout())));
        }
        let is_special = fs::metadata(path).is_ok_and(|existing| !existing.is_file());
        Ok(match destination(path)?.filter(|_| !is_special) {
            Some(target) => Sink::File(AtomicWriteFile::open(target)?),
            None => Sink::Stream(Box::new(File::options().append(true).open(path)?)),
        })
    }
}

/// The end of a chain of links, which need not exist yet. A chain through an open descriptor, as
/// from `/dev/stdout`, has none: the shell has chosen whether that file is emptied.
fn destination(path: &Path) -> Result<Option<PathBuf>> {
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
    bail!("its symbolic links form a loop")
}
