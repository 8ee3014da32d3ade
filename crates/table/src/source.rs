//! A file of which only the header has been read.

use std::fmt;
use std::io::{BufReader, Cursor, Read};

use hs_core::envelope::Header;

use crate::error::{Error, Mangling, Result};
use crate::kind;
use crate::manifest::Manifest;

/// Every header fits in this many bytes, with a manifest after it.
const HEAD_BYTES: u64 = 32 << 10;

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

    /// The rows that a signed table claims. The checksum is not yet read, so this serves only to
    /// refuse early.
    pub fn claimed_rows(&self) -> Option<usize> {
        let mut body = &self.head[..];
        Header::read(&mut body).ok()?;
        // One byte opens the body's array, and the manifest is its first item.
        ciborium::from_reader(body.get(1..)?).ok().map(|manifest: Manifest| manifest.rows)
    }

    /// Hands the whole file to `decode`, within the limit for its kind.
    pub(crate) fn decode<T>(self, decode: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let most = kind::most_bytes(&self.header.kind);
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
