//! Where `--out` leads, and what it must not destroy.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hs_table::disk::{Sink, key_at};
use hs_table::kind;
use same_file::Handle;

use crate::input::is_standard;
use crate::progress;

/// It is opened before the work starts, so that a bad path fails at once.
pub struct Output {
    name: PathBuf,
    sink: Sink,
}

impl Output {
    /// Opens `path`, unless writing there would destroy a key or one of the command's `inputs`.
    pub fn open<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Output> {
        if !is_standard(path)
            && let Some(key) = key_at(path)
        {
            bail!("{} is {}; choose another --out", path.display(), kind::describe(key));
        }
        if let Some(target) = identity(path, Handle::stdout) {
            let mut inputs = inputs.into_iter().filter_map(|input| identity(input, Handle::stdin));
            let is_input = inputs.any(|input| input == target);
            ensure!(!is_input, "{} is also an input; choose another --out", path.display());
        }
        let sink = open_sink(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Output { name: path.to_owned(), sink })
    }

    /// Whether the bytes may be going to standard output, where nothing else may then be printed.
    pub fn is_stream(&self) -> bool {
        self.sink.is_stream()
    }

    pub fn write(mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let written =
            progress::write_metered(&mut self.sink, write).and_then(|()| Ok(self.sink.commit()?));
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

fn open_sink(path: &Path) -> Result<Sink> {
    if !is_standard(path) {
        return Ok(Sink::open(path, false)?);
    }
    ensure!(!io::stdout().is_terminal(), "standard output is a terminal, and the file is binary");
    Ok(Sink::stream(io::stdout()))
}
