//! A file of which only the header has been read.

use std::fmt;
use std::io::{BufReader, Cursor, Read};

use hs_core::envelope::Header;

use crate::error::{Error, Mangling, Result};
use crate::manifest::Manifest;
use crate::{kind, limits};

/// Every header fits in this many bytes, with a manifest after it.
const HEAD_BYTES: u64 = 32 << 10;

/// In CBOR, this plus its length opens a short array.
const ARRAY: u8 = 0x80;

/// A key, a signed table or a proof, before its body is decoded. Large keys take seconds to
/// decode, so a program can look at its files first.
pub struct Source<'a> {
    header: Header,
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    /// Reads the header.
    pub fn new(mut reader: impl Read + 'a) -> Result<Source<'a>> {
        let mut head = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        match Header::read(&head[..]) {
            Ok(header) => Ok(Source { header, head, rest: Box::new(reader) }),
            Err(error) => Err(mangling(&head).map_or(error.into(), Error::Mangled)),
        }
    }

    /// The file's scheme, kind and key pair.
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

    /// The rows that a table signed value by value claims. The checksum is not yet read, so this
    /// serves only to refuse early.
    pub fn claimed_rows(&self) -> Option<usize> {
        // One byte opens the body's array, and the manifest is its first item.
        let manifest: Manifest = ciborium::from_reader(self.body().get(1..)?).ok()?;
        manifest.schema.is_none().then_some(manifest.rows)
    }

    /// The most bytes that are read of such a file.
    pub fn most_bytes(&self) -> u64 {
        match self.header.kind.as_str() {
            kind::TABLE_PROOF if self.is_typed() => limits::FILE_BYTES,
            kind::TABLE_PROOF | hs_core::envelope::kind::PROOF => limits::PROOF_BYTES,
            _ => limits::FILE_BYTES,
        }
    }

    /// Whether a signed table or a proof starts with a manifest of six items, the last its schema.
    pub(crate) fn is_typed(&self) -> bool {
        self.body().get(1) == Some(&(ARRAY + 6))
    }

    /// Whether a prepared verifier has the five items of one that holds the key.
    pub(crate) fn is_whole(&self) -> bool {
        self.body().first() == Some(&(ARRAY + 5))
    }

    fn body(&self) -> &[u8] {
        let mut body = &self.head[..];
        Header::read(&mut body).expect("it has been read before");
        body
    }

    /// Hands the whole file to `decode`, within the limit for its kind.
    pub(crate) fn decode<T>(self, decode: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let most = self.most_bytes();
        let mut capped = Cursor::new(self.head).chain(self.rest).take(most + 1);
        let decoded = decode(&mut BufReader::with_capacity(1 << 16, &mut capped));
        if capped.limit() == 0 {
            let what = kind::describe(&self.header.kind);
            return Err(Error::Limit(format!("it is over the limit of {most} bytes for {what}")));
        }
        decoded
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("header", &self.header).finish_non_exhaustive()
    }
}

/// Every file starts with the byte 0x87 and `bhs`, which each way of making text of it leaves in
/// a form of its own.
fn mangling(head: &[u8]) -> Option<Mangling> {
    let start = &head[..head.len().min(16)];
    let find = |text: &[u8], mark: &[u8]| text.windows(mark.len()).position(|part| part == mark);
    // Text may itself have been saved as UTF-16, or under a line such as -----BEGIN.
    let ascii: Vec<u8> = head.iter().take(256).copied().filter(u8::is_ascii_graphic).collect();
    let armour = ascii.strip_prefix(b"-----").and_then(|rest| find(rest, b"-----"));
    let text = &ascii[armour.map_or(0, |end| end + 10)..];
    if text.starts_with(b"h2Joc") {
        Some(Mangling::Base64)
    } else if text.starts_with(b"87626873") {
        Some(Mangling::Hexadecimal)
    } else if find(start, b"b\0h\0s\0").is_some() {
        Some(Mangling::Utf16)
    } else {
        find(start, b"bhs\x01").filter(|at| *at != 1).map(|_| Mangling::Utf8)
    }
}
