//! A key, a signed table, a proof or a bundle, and its way to and from a disk.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use hs_core::progress::Stage;
use hs_table::disk::{self, Contents, Sink};
use hs_table::{
    AnyFile, Bundle, EvaluationKey, Proof, SignedTable, SigningKey, Source, VerifyingKey, kind,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::facts::Facts;
use crate::failure::{Failure, Result};
use crate::work::{self, Draw};

/// Cloning one copies no large part of it.
#[derive(Clone)]
pub enum Object {
    SigningKey(SigningKey),
    EvaluationKey(EvaluationKey),
    VerifyingKey(VerifyingKey),
    SignedTable(SignedTable),
    Proof(Proof),
    Bundle(Box<Bundle>),
}

/// Applies one expression to an [`Object`] of any kind. They have the same methods and no trait.
macro_rules! with_any {
    ($object:expr, $it:ident => $then:expr) => {
        match $object {
            Object::SigningKey($it) => $then,
            Object::EvaluationKey($it) => $then,
            Object::VerifyingKey($it) => $then,
            Object::SignedTable($it) => $then,
            Object::Proof($it) => $then,
            Object::Bundle($it) => $then,
        }
    };
}

/// What a [`File`] holds, if that is of this variant.
macro_rules! held {
    ($file:expr, $variant:ident) => {
        match &$file.0 {
            $crate::file::Object::$variant(held) => Ok(held.clone()),
            _ => Err($crate::failure::Failure::argument("the file is of the wrong kind")),
        }
    };
}

pub(crate) use held;

#[pyclass(frozen, from_py_object, module = "homsig._native")]
#[derive(Clone)]
pub struct File(pub Object);

#[pymethods]
impl File {
    fn facts(&self) -> Facts {
        let (scheme, key) = with_any!(&self.0, it => (it.scheme(), it.key_fingerprint()));
        Facts::of(&self.0, scheme, key)
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let object = self.0.clone();
        work::run(py, None, move || Ok(with_any!(object, it => it.to_bytes())))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, draw: Draw) -> PyResult<()> {
        let object = self.0.clone();
        work::run(py, draw, move || {
            let is_secret = matches!(object, Object::SigningKey(_));
            save(&path, is_secret, &|to| with_any!(&object, it => it.write(to)))
        })
    }
}

/// Writes a file whole or not at all, and never in place of a key.
pub fn save(path: &Path, is_secret: bool, contents: Contents) -> Result<()> {
    let cannot = format!("cannot write {}", path.display());
    replace(path, is_secret, contents).map_err(|failure| failure.about(cannot))
}

fn replace(path: &Path, is_secret: bool, contents: Contents) -> Result<()> {
    if let Some(key) = disk::key_at(path) {
        let key = kind::describe(key);
        return Err(Failure::file(format!(
            "it is {key}, which would be lost; choose another path"
        )));
    }
    let mut sink = Sink::open(path, is_secret)?;
    write_metered(&mut sink, contents)?;
    Ok(sink.commit()?)
}

pub fn write_metered(to: &mut dyn Write, contents: Contents) -> Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, Meter(to, Stage::start("writing", 0)));
    contents(&mut buffered)?;
    Ok(buffered.flush()?)
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, draw: Draw) -> PyResult<File> {
    work::run(py, draw, move || open(&path).map_err(|failure| failure.about(path.display())))
}

#[pyfunction]
pub fn from_bytes(py: Python<'_>, bytes: PyBackedBytes, draw: Draw) -> PyResult<File> {
    work::run(py, draw, move || decode(start(&bytes[..], bytes.len() as u64)?))
}

pub fn open(path: &Path) -> Result<File> {
    let file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    let source = start(file, length)?;
    if source.header().kind == kind::SIGNING_KEY && disk::is_shared(path) {
        return Err(Failure::file(
            "others can read this signing key, and could sign in your name; `chmod 600` it",
        ));
    }
    decode(source)
}

/// Reads the header of a file of this `length`, which is 0 for a pipe.
fn start<'a>(file: impl Read + 'a, length: u64) -> Result<Source<'a>> {
    let source =
        Source::new(Meter(file, Stage::start("reading", length))).map_err(Failure::file)?;
    let (most, what) = (source.most_bytes(), kind::describe(&source.header().kind));
    if length > most {
        return Err(Failure::file(format!("it is over the limit of {most} bytes for {what}")));
    }
    Ok(source)
}

fn decode(source: Source) -> Result<File> {
    let what = kind::describe(&source.header().kind);
    Ok(File(match AnyFile::try_from(source).map_err(Failure::file)? {
        AnyFile::SigningKey(key) => Object::SigningKey(key),
        AnyFile::EvaluationKey(key) => Object::EvaluationKey(key),
        AnyFile::VerifyingKey(key) => Object::VerifyingKey(key),
        AnyFile::SignedTable(table) => Object::SignedTable(table),
        AnyFile::Proof(proof) => Object::Proof(proof),
        AnyFile::Bundle(bundle) => Object::Bundle(Box::new(bundle)),
        _ => return Err(Failure::file(format!("it is {what}, which homsig does not use"))),
    }))
}

/// A reader or a writer that reports its bytes as progress, and so stops when it is abandoned.
pub struct Meter<T>(pub T, pub Stage);

impl<R: Read> Read for Meter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1.advance(bytes as u64))
    }
}

impl<W: Write> Write for Meter<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.0.write(buffer).inspect(|&bytes| self.1.advance(bytes as u64))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
