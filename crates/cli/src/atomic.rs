//! Files that appear whole or not at all.
//!
//! On Linux a file is written without a name (`O_TMPFILE`) and linked once it is on the disk, so
//! even a kill leaves no part of it. Elsewhere it is a hidden temporary file until then.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::progress::Meter;

/// Who may read a file, before the umask.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Owner = 0o600,
    Anyone = 0o666,
}

/// A file that is not at its place yet.
pub struct Draft {
    file: File,
    /// Its temporary name, if it has one.
    path: Option<TempPath>,
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".hs-");
    builder
}

/// Temporary files and folders default to private, which only a secret should be.
fn temporary_with_mode(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = temporary();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes new names durable. Not every system can, and the files are whole either way.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

impl Draft {
    /// Starts a file on the file system of `folder`.
    pub fn new(folder: &Path, access: Access) -> io::Result<Draft> {
        if let Ok(file) = system::create_unnamed(folder, access as u32) {
            return Ok(Draft { file, path: None });
        }
        let (file, path) = temporary_with_mode(access as u32).tempfile_in(folder)?.into_parts();
        Ok(Draft { file, path: Some(path) })
    }

    /// Writes the contents through to the disk, and returns their length.
    pub fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<u64> {
        stream(&mut self.file, write)?;
        self.file.sync_all()?;
        Ok(self.file.metadata()?.len())
    }

    /// Names the file, and fails if that name is taken.
    fn create(self, target: &Path) -> io::Result<()> {
        match self.path {
            Some(path) => Ok(path.persist_noclobber(target)?),
            None => system::link(&self.file, target),
        }
    }

    /// Names the file, in place of any other.
    fn replace(self, target: &Path) -> io::Result<()> {
        let path = match self.path {
            Some(path) => path,
            None if system::link(&self.file, target).is_ok() => return Ok(()),
            None => temporary()
                .make_in(folder_of(target), |path| system::link(&self.file, path))?
                .into_temp_path(),
        };
        Ok(path.persist(target)?)
    }
}

fn stream(to: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, Meter::new(to, "writing", None));
    write(&mut buffered)?;
    Ok(buffered.flush()?)
}

/// Where one output goes. It is opened before the work starts, so that a bad path fails at once.
pub struct Output {
    target: PathBuf,
    sink: Sink,
}

enum Sink {
    File(Draft),
    /// Standard output, a pipe or a device, which cannot be replaced.
    Stream(Box<dyn Write>),
}

impl Output {
    pub fn open(path: &Path) -> Result<Output> {
        // A link is followed, not replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let open = || -> Result<Sink> {
            if path == Path::new("-") {
                let terminal = io::IsTerminal::is_terminal(&io::stdout());
                ensure!(!terminal, "standard output is a terminal, and the file is binary");
                return Ok(Sink::Stream(Box::new(io::stdout())));
            }
            let existing = fs::metadata(path).ok();
            if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                return Ok(Sink::Stream(Box::new(File::options().write(true).open(path)?)));
            }
            let draft = Draft::new(folder_of(&target), Access::Anyone)?;
            if let Some(existing) = existing {
                draft.file.set_permissions(existing.permissions())?;
            }
            Ok(Sink::File(draft))
        };
        let sink = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Output { target, sink })
    }

    /// Whether the bytes may be going to standard output, where nothing else may then be printed.
    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    pub fn write(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Output { target, sink } = self;
        let written = match sink {
            Sink::Stream(to) => stream(to, write),
            Sink::File(mut draft) => draft.fill(write).and_then(|_| {
                draft.replace(&target)?;
                sync_folder(folder_of(&target));
                Ok(())
            }),
        };
        written.with_context(|| format!("cannot write {}", target.display()))
    }
}

/// The nearest folder at or above `folder` that exists, where drafts for it can be written.
pub fn nearest_folder(folder: &Path) -> &Path {
    folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))
}

/// Puts files that belong together into a folder. At no moment does it hold old and new ones.
///
/// A folder that is new, or holds nothing else, changes in one step. In any other the old files
/// move aside before the first new one appears, and move back if that fails.
pub fn install_set(folder: &Path, files: Vec<(&str, Draft)>, replace: bool) -> Result<()> {
    let folder = &fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let parent = folder_of(folder);
    fs::create_dir_all(parent)?;
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    let exists = folder.exists();
    let staging = if exists && !(replace && can_swap(folder, &names)) {
        None
    } else {
        temporary_with_mode(0o777).tempdir_in(parent).ok()
    };
    let beside = staging.is_some();
    let staging = staging.map_or_else(|| temporary().tempdir_in(folder), Ok)?;
    if beside && exists {
        fs::set_permissions(&staging, fs::metadata(folder)?.permissions())?;
    }
    for (name, draft) in files {
        draft.create(&staging.path().join(name))?;
    }
    if !exists {
        fs::rename(&staging, folder)?;
    } else if !beside || system::swap(staging.path(), folder).is_err() {
        move_in(staging.path(), folder, &names, replace)?;
    }
    // A kill leaves the staging folder behind, so nothing slow happens while it exists.
    drop(staging);
    sync_folder(folder);
    sync_folder(parent);
    Ok(())
}

/// Whether another folder can take this one's place without anything else being lost.
fn can_swap(folder: &Path, names: &[&str]) -> bool {
    let is_ours = |entry: io::Result<fs::DirEntry>| {
        entry.is_ok_and(|entry| names.iter().any(|name| entry.file_name() == *name))
    };
    fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_ours))
        && std::env::current_dir().is_ok_and(|current| current != folder)
        && system::same_mount_and_owner(folder, folder_of(folder))
}

fn move_in(staging: &Path, folder: &Path, names: &[&str], replace: bool) -> Result<()> {
    let old = names.iter().filter(|name| folder.join(name).symlink_metadata().is_ok());
    let mut moves: Vec<_> =
        old.map(|name| (folder.join(name), staging.join(format!("old-{name}")))).collect();
    ensure!(replace || moves.is_empty(), "other keys have appeared there meanwhile");
    moves.extend(names.iter().map(|name| (staging.join(name), folder.join(name))));
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            for (from, to) in moves[..done].iter().rev() {
                let _ = fs::rename(to, from);
            }
            return Err(error.into());
        }
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod system {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};

    use super::{File, Path, fs, io};

    fn descriptor_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create_unnamed(folder: &Path, mode: u32) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode))?);
        // Without /proc the file could never be linked.
        fs::metadata(descriptor_path(&file))?;
        Ok(file)
    }

    pub fn link(file: &File, target: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, descriptor_path(file), CWD, target, AtFlags::SYMLINK_FOLLOW)?)
    }

    pub fn swap(one: &Path, other: &Path) -> io::Result<()> {
        Ok(rustix::fs::renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
    }

    pub fn same_mount_and_owner(one: &Path, other: &Path) -> bool {
        let identity = |path| fs::metadata(path).map(|it| (it.dev(), it.uid(), it.gid())).ok();
        identity(one) == identity(other)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{File, Path, io};

    pub fn create_unnamed(_: &Path, _: u32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn swap(_: &Path, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn same_mount_and_owner(_: &Path, _: &Path) -> bool {
        false
    }
}
