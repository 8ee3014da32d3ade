//! A file of which only the start has been read.

use std::fmt;
use std::io::{BufReader, Cursor, Read};

use hs_core::envelope::Header;

use crate::backend::{self, Chosen};
use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::{kind, limits, v1};

/// Every header fits in this many bytes, with the manifest of any table that has no schema.
const HEAD_BYTES: u64 = 32 << 10;

/// A key, a signed table or a proof, before its body is decoded. Large keys take seconds to
/// decode, so a program can look at its files first.
pub struct Source<'a> {
    header: Header,
    /// The manifest of a table that is signed value by value. The checksum is not yet read.
    by_value: Option<Manifest>,
    file: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    /// Reads the header.
    pub fn new(mut reader: impl Read + 'a) -> Result<Source<'a>> {
        let mut head = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let mut body = &head[..];
        let header = Header::read(&mut body)?;
        let by_value = first_manifest(&header, body).filter(|manifest| manifest.schema.is_none());
        Ok(Source { header, by_value, file: Box::new(Cursor::new(head).chain(reader)) })
    }

    /// The file's version, scheme, kind and key pair.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Refuses a file of another [`kind`].
    pub fn expect(self, kind: &'static str) -> Result<Source<'a>> {
        if self.header.kind != kind {
            return Err(Error::WrongKind { found: self.header.kind, expected: kind });
        }
        Ok(self)
    }

    /// The rows that a table signed value by value claims. It serves only to refuse early.
    pub fn claimed_rows(&self) -> Option<usize> {
        self.by_value.as_ref().map(|manifest| manifest.rows)
    }

    /// The most bytes that are read of such a file.
    pub fn most_bytes(&self) -> u64 {
        match self.header.kind.as_str() {
            kind::TABLE_PROOF if self.by_value.is_some() => limits::PROOF_BYTES,
            hs_core::envelope::kind::PROOF => limits::PROOF_BYTES,
            _ => limits::FILE_BYTES,
        }
    }

    pub(crate) fn backend(&self) -> Result<&'static Chosen> {
        backend::choose(&self.header.scheme, self.by_value.is_some())
    }

    /// Hands the whole file to `decode`, within the limit for its kind.
    pub(crate) fn decode<T>(self, decode: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let most = self.most_bytes();
        let mut capped = self.file.take(most + 1);
        let decoded = decode(&mut BufReader::with_capacity(1 << 16, &mut capped));
        if capped.limit() == 0 {
            let what = kind::describe(&self.header.kind);
            return Err(Error::Limit(format!("it is over the limit of {most} bytes for {what}")));
        }
        decoded
    }
}

/// The manifest with which `body` starts, after the byte that opens each list around it.
fn first_manifest(header: &Header, body: &[u8]) -> Option<Manifest> {
    match (header.kind.as_str(), header.version) {
        (kind::SIGNED_TABLE | kind::TABLE_PROOF, 1) => v1::first_manifest(body),
        (kind::SIGNED_TABLE, _) => ciborium::from_reader(body.get(1..)?).ok(),
        (kind::TABLE_PROOF, _) => ciborium::from_reader(body.get(2..)?).ok(),
        _ => None,
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("header", &self.header).finish_non_exhaustive()
    }
}
