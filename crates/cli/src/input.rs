//! Opening the files that a command reads.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use hs_reader::{Limit, Request, Table};
use hs_table::{Source, kind};

use crate::progress::Meter;
use crate::reading::{self, Purpose};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn shown(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

type Metered = Meter<Box<dyn Read>>;

/// A file or standard input under a progress bar, and its length if that is known.
fn open(path: &Path) -> Result<(Metered, Option<u64>)> {
    if is_standard(path) {
        return Ok((Meter::new(Box::new(io::stdin()), "reading", None), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder; name a file in it");
    let length = metadata.is_file().then_some(metadata.len());
    Ok((Meter::new(Box::new(file), "reading", length), length))
}

fn check_length(length: Option<u64>, what: &str, limit: u64) -> Result<()> {
    let fits = length.is_none_or(|length| length <= limit);
    ensure!(fits, "it is over the limit of {limit} bytes for {what}");
    Ok(())
}

pub fn read_table(path: &Path, request: &Request, purpose: Purpose) -> Result<Table> {
    let start = || {
        let (mut reader, length) = open(path)?;
        check_length(length, "a table", request.limits.bytes).map_err(|error| {
            anyhow!(reading::with_larger(&error, Limit::Bytes, request.limits.bytes, purpose))
        })?;
        let mut head = Vec::new();
        reader.by_ref().take(512).read_to_end(&mut head)?;
        if let Ok(source) = Source::new(&head[..]) {
            bail!("it is {}, not a table", kind::describe(&source.header().kind));
        }
        Ok(io::Cursor::new(head).chain(reader))
    };
    reading::read(start().with_context(|| shown(path))?, &shown(path), request, purpose)
}

/// Hands a file, or standard input, to `read`.
pub fn read_with<T>(path: &Path, read: impl FnOnce(Metered) -> hs_table::Result<T>) -> Result<T> {
    open(path).and_then(|(file, _)| Ok(read(file)?)).with_context(|| shown(path))
}

/// The text of a query, in UTF-8 or with a byte order mark.
pub fn read_query(path: &Path) -> Result<String> {
    const MOST_BYTES: u64 = 1 << 20;
    let read = || {
        let mut bytes = Vec::new();
        open(path)?.0.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        check_length(Some(bytes.len() as u64), "a query", MOST_BYTES)?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_damaged && !text.contains('\0'),
            "it is not UTF-8 text; save the query as that"
        );
        Ok(text.into_owned())
    };
    read().with_context(|| shown(path))
}

/// A key, a signed dataset or a proof, of which only the header has been read.
pub struct Input {
    pub source: Source<'static>,
    pub name: String,
    /// In bytes, unless the file is a pipe.
    length: Option<u64>,
    /// The bytes that have been read so far.
    pub passed: Rc<Cell<u64>>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Input> {
        let (reader, length) = open(path).with_context(|| shown(path))?;
        let passed = reader.passed();
        let source = Source::new(reader).with_context(|| shown(path))?;
        Ok(Input { source, name: shown(path), length, passed })
    }

    pub fn open_kind(path: &Path, kind: &'static str) -> Result<Input> {
        Input::open(path)?.expect(kind)
    }

    pub fn expect(self, kind: &'static str) -> Result<Input> {
        let is_wrong = format!("{} is the wrong kind of file", self.name);
        Ok(Input { source: self.source.expect(kind).context(is_wrong)?, ..self })
    }

    /// Decodes the file as it streams in.
    pub fn read<T: TryFrom<Source<'static>, Error = hs_table::Error>>(self) -> Result<T> {
        let Input { source, name, length, .. } = self;
        let found = &source.header().kind;
        check_length(length, &kind::describe(found), source.most_bytes())
            .and_then(|()| Ok(source.try_into()?))
            .context(name)
    }
}
