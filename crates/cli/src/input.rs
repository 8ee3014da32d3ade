//! Opening the files that a command reads, within their limits.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hs_core::Encoding;
use hs_core::envelope::{Header, kind};

use crate::files::{SIGNED_TABLE, TABLE_PROOF};
use crate::limits;
use crate::manifest::Manifest;
use crate::progress::Meter;
use crate::table::{Request, Table};
use crate::terminal::quoted;

/// Every header fits in this many bytes, with a manifest after it.
const HEAD_BYTES: u64 = 32 << 10;

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn shown(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// A file or standard input, and its length if that is known.
fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder; name a file in it");
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}

fn over_limit(what: &str, limit: u64) -> String {
    format!("it is over the limit of {limit} bytes for {what}")
}

/// Fails, where [`Read::take`] would pretend that the stream ends.
struct Capped<R> {
    inner: R,
    left: u64,
    complaint: String,
}

impl<R: Read> Capped<R> {
    fn new(inner: R, length: Option<u64>, what: &str, limit: u64) -> Result<Capped<R>> {
        ensure!(length.is_none_or(|length| length <= limit), over_limit(what, limit));
        Ok(Capped { inner, left: limit, complaint: over_limit(what, limit) })
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.left.checked_sub(count as u64);
        self.left = left.ok_or_else(|| io::Error::other(self.complaint.clone()))?;
        Ok(count)
    }
}

pub fn read_table(path: &Path, request: &Request) -> Result<Table> {
    let read = || {
        let (reader, length) = open(path)?;
        let mut reader = Capped::new(reader, length, "a table", limits::TABLE_BYTES)?;
        let mut bytes = Vec::with_capacity(length.unwrap_or(0) as usize);
        reader.read_to_end(&mut bytes)?;
        if let Ok(header) = Header::read(&bytes[..]) {
            bail!("it is {}, not a table", describe_kind(&header.kind));
        }
        Table::parse(bytes, request)
    };
    read().with_context(|| shown(path))
}

/// "a signing key"
pub fn describe_kind(name: &str) -> String {
    match name {
        kind::SIGNING_KEY => "a signing key".into(),
        kind::EVALUATION_KEY => "an evaluation key".into(),
        kind::VERIFYING_KEY => "a verifying key".into(),
        SIGNED_TABLE => "a signed dataset".into(),
        TABLE_PROOF => "a proof".into(),
        other => format!("a library object of the kind {}", quoted(other)),
    }
}

/// A key, a signed dataset or a proof, of which only the header has been read.
pub struct Source {
    pub header: Header,
    pub name: String,
    /// In bytes, unless the file is a pipe.
    pub length: Option<u64>,
    head: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Source> {
        let read = || -> Result<Source> {
            let (mut reader, length) = open(path)?;
            let mut head = Vec::new();
            reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
            let header = Header::read(&head[..])?;
            Ok(Source { header, name: shown(path), length, head, rest: reader })
        };
        read().with_context(|| shown(path))
    }

    pub fn open_kind(path: &Path, kind: &str) -> Result<Source> {
        let source = Source::open(path)?;
        ensure!(
            source.header.kind == kind,
            "{} is the wrong kind of file: it is {}, and this needs {}",
            source.name,
            describe_kind(&source.header.kind),
            describe_kind(kind)
        );
        Ok(source)
    }

    /// Why this file does not go with `key`, if it does not.
    pub fn mismatch(&self, key: &Source) -> Option<String> {
        let (own, keys) = (&self.header, &key.header);
        let (what, own, keys) = if own.scheme != keys.scheme {
            ("scheme", quoted(&own.scheme), quoted(&keys.scheme))
        } else if own.key != keys.key {
            ("key pair", format!("{:.16}", own.key), format!("{:.16}", keys.key))
        } else {
            return None;
        };
        Some(format!("wrong {what}: {} was made with {own}, but {} is {keys}", self.name, key.name))
    }

    /// The rows that a signed table claims. The checksum is not yet read, so this serves only to
    /// refuse early.
    pub fn claimed_rows(&self) -> Option<usize> {
        let mut body = &self.head[..];
        Header::read(&mut body).ok()?;
        // One byte opens the body's array, and the manifest is its first item.
        ciborium::from_reader(body.get(1..)?).ok().map(|manifest: Manifest| manifest.rows)
    }

    /// Decodes the file as it streams in.
    pub fn read<T: Encoding>(self) -> Result<T> {
        let Source { header, name, length, head, rest } = self;
        let reader = Cursor::new(head).chain(rest);
        let limit = match header.kind.as_str() {
            TABLE_PROOF | kind::PROOF => limits::PROOF_BYTES,
            SIGNED_TABLE => limits::SIGNED_BYTES,
            _ => limits::KEY_BYTES,
        };
        let read = || -> Result<T> {
            let reader = Capped::new(reader, length, &describe_kind(&header.kind), limit)?;
            let reader = Meter::new(reader, "reading", length);
            Ok(T::read_from(BufReader::with_capacity(1 << 16, reader))?)
        };
        read().context(name)
    }
}
