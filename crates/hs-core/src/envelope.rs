//! The CBOR envelope around every object:
//!
//! ```text
//! ["hs", format version, scheme, kind, key fingerprint, body, checksum]
//! ```
//!
//! An object has one valid encoding: a reader writes what it decoded again, into a hash, and
//! refuses any difference. The checksum finds damage, not forgery. Most callers need only
//! [`Encoding`]; [`Header`] looks at a file of unknown kind, or wraps an application's own bodies.

use std::io::{self, BufWriter, Read, Write};

use serde::{
    Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{Error, Fingerprint, rng::hash, wire::ByteArray};

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 2;

/// No body is read past this size.
pub const MAX_BODY_BYTES: u64 = 4_000_000_000;

/// The kinds of object that this crate defines.
pub mod kind {
    /// A [`SigningKey`](crate::SigningKey).
    pub const SIGNING_KEY: &str = "signing-key";
    /// An [`EvaluationKey`](crate::EvaluationKey).
    pub const EVALUATION_KEY: &str = "evaluation-key";
    /// A [`VerifyingKey`](crate::VerifyingKey).
    pub const VERIFYING_KEY: &str = "verifying-key";
    /// A [`SignedDataset`](crate::SignedDataset).
    pub const SIGNED_DATASET: &str = "signed-dataset";
    /// A [`SignedValue`](crate::SignedValue).
    pub const SIGNED_VALUE: &str = "signed-value";
    /// A [`Proof`](crate::Proof).
    pub const PROOF: &str = "proof";
    /// A [`Prepared`](crate::Prepared).
    pub const PREPARED: &str = "prepared";
    /// A [`Program`](crate::Program). It belongs to no scheme.
    pub const PROGRAM: &str = "program";
    /// A program's outputs, as a `Vec<BigInt>`. They belong to no scheme.
    pub const RESULT: &str = "result";
}

/// The head of an array of seven, then the text `hs`.
const MAGIC: [u8; 4] = [0x87, 0x62, b'h', b's'];
const MAX_HEADER_BYTES: u64 = 512;
const MAX_NESTING: usize = 32;

/// An object that can be written and read back.
pub trait Encoding: Sized {
    /// Streams the object to `writer`, with no second copy in memory.
    fn write_to(&self, writer: impl Write) -> Result<(), Error>;

    /// Reads one object, which must be all that `reader` holds. Buffer the reader if it is a file.
    fn read_from(reader: impl Read) -> Result<Self, Error>;

    /// The encoding. That of a signing key is secret, and the caller's to wipe.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect(INFALLIBLE);
        bytes
    }

    /// Decodes exactly these bytes.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read_from(bytes)
    }

    /// The length of the encoding.
    fn encoded_len(&self) -> u64 {
        let mut sink = Hashed::new(io::sink());
        self.write_to(&mut sink).expect(INFALLIBLE);
        sink.hasher.count()
    }
}

const INFALLIBLE: &str = "a scheme's parts serialise to memory without error";

/// What an envelope says of its body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The format version, which says how to read the body.
    pub version: u64,
    /// The scheme's name.
    pub scheme: String,
    /// The kind of object, one of [`kind`] or an application's own.
    pub kind: String,
    /// The fingerprint of the key that the object belongs to.
    pub key: Fingerprint,
}

impl Header {
    /// A header for the current format version.
    pub fn new(scheme: &str, kind: &str, key: Fingerprint) -> Self {
        Self { version: FORMAT_VERSION, scheme: scheme.into(), kind: kind.into(), key }
    }

    /// Reads a header and leaves `reader` at the body.
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        crate::cpu::check()?;
        let mut reader = Hashed::new(reader.take(MAX_HEADER_BYTES));
        let mut magic = Vec::new();
        reader.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        match magic[..] {
            [] => return Err(malformed("it is empty")),
            // A later version may have an array of another length.
            [0x82..=0x97, ref text @ ..] if *text == MAGIC[1..] => {}
            _ => return Err(malformed("it is not an hs file")),
        }
        let version: u64 = decode(&mut reader)?;
        if version > FORMAT_VERSION {
            return Err(Error::NewerFormat { found: version, supported: FORMAT_VERSION });
        }
        if version == 0 {
            return Err(malformed("there is no format version 0"));
        }
        let header = Self {
            version,
            scheme: decode(&mut reader)?,
            kind: decode(&mut reader)?,
            key: decode(&mut reader)?,
        };
        if blake3::hash(&header.encode()) != reader.hasher.finalize() {
            return Err(malformed("its header is not in the one valid encoding"));
        }
        Ok(header)
    }

    /// Refuses a header of another kind or scheme.
    pub fn expect(&self, scheme: &str, kind: &str) -> Result<(), Error> {
        if self.kind != kind {
            return Err(Error::WrongKind { expected: kind.into(), found: self.kind.clone() });
        }
        if self.scheme != scheme {
            return Err(Error::WrongScheme { expected: scheme.into(), found: self.scheme.clone() });
        }
        Ok(())
    }

    /// Reads the rest of the envelope that this header began, to the end of `reader`.
    pub fn read_body<T: Serialize + DeserializeOwned>(
        &self,
        reader: impl Read,
    ) -> Result<T, Error> {
        let (body, read) = self.read_checksummed(reader)?;
        if digest(&body) != read {
            return Err(malformed("it is not in the one valid encoding"));
        }
        Ok(body)
    }

    /// Passes over the rest of an envelope of any kind, and checks only that it is undamaged.
    pub fn skip_body(&self, reader: impl Read) -> Result<(), Error> {
        self.skim_body::<IgnoredAny>(reader).map(drop)
    }

    /// As [`skip_body`](Self::skip_body), but it returns what `T` takes of the body. `T` may pass
    /// over parts with [`IgnoredAny`], so another encoding of the same body is not refused.
    pub fn skim_body<T: DeserializeOwned>(&self, reader: impl Read) -> Result<T, Error> {
        self.read_checksummed(reader).map(|(body, _)| body)
    }

    /// The body, and the digest of its bytes.
    fn read_checksummed<T: DeserializeOwned>(
        &self,
        mut reader: impl Read,
    ) -> Result<(T, [u8; 32]), Error> {
        let mut hashed = Hashed::new(reader.by_ref().take(MAX_BODY_BYTES));
        let body = decode(&mut hashed).map_err(|error| match hashed.inner.limit() {
            0 => malformed(&format!("it is over the limit of {MAX_BODY_BYTES} bytes")),
            _ => error,
        })?;
        let read: [u8; 32] = hashed.hasher.finalize().into();

        let (checksum, mut rest) = (self.checksum(&read), Vec::new());
        reader.take(checksum.len() as u64 + 1).read_to_end(&mut rest)?;
        if rest.len() < checksum.len() {
            return Err(malformed(TRUNCATED));
        }
        if !rest.starts_with(&checksum) {
            return Err(malformed("its checksum does not match"));
        }
        if rest.len() > checksum.len() {
            return Err(malformed("there are bytes after its end"));
        }
        Ok((body, read))
    }

    /// Writes a whole envelope: this header, `body` and the checksum.
    pub fn write<T: Serialize>(&self, mut writer: impl Write, body: &T) -> Result<(), Error> {
        writer.write_all(&self.encode())?;
        let digest = encode_hashed(body, &mut writer)?;
        writer.write_all(&self.checksum(&digest))?;
        Ok(writer.flush()?)
    }

    fn encode(&self) -> Vec<u8> {
        let parts = [to_vec(&self.version), to_vec(&self.scheme), to_vec(&self.kind)];
        [&MAGIC[..], &parts.concat(), &to_vec(&self.key)].concat()
    }

    /// The encoded checksum of an envelope whose body has this digest.
    fn checksum(&self, body: &[u8; 32]) -> Vec<u8> {
        let full = hash("hs 1 checksum", &[&self.encode(), body]);
        to_vec(&ByteArray::<16>(std::array::from_fn(|i| full[i])))
    }
}

/// Reads an envelope of a known scheme and kind. Returns its key fingerprint and its body.
pub(crate) fn read<T: Serialize + DeserializeOwned>(
    mut reader: impl Read,
    scheme: &str,
    kind: &str,
) -> Result<(Fingerprint, T), Error> {
    let header = Header::read(&mut reader)?;
    header.expect(scheme, kind)?;
    Ok((header.key, header.read_body(reader)?))
}

/// Writes an object that belongs to no scheme and no key: an empty name and a zero fingerprint.
pub(crate) fn write_keyless<T: Serialize>(
    writer: impl Write,
    kind: &str,
    body: &T,
) -> Result<(), Error> {
    Header::new("", kind, [0; 32].into()).write(writer, body)
}

/// Reads what [`write_keyless`] wrote.
pub(crate) fn read_keyless<T: Serialize + DeserializeOwned>(
    reader: impl Read,
    kind: &str,
) -> Result<T, Error> {
    let (key, body) = read(reader, "", kind)?;
    if key != [0; 32].into() {
        return Err(malformed("it names a key, and this kind has none"));
    }
    Ok(body)
}

/// The BLAKE3 hash of the CBOR encoding of `value`.
pub fn digest<T: Serialize>(value: &T) -> [u8; 32] {
    encode_hashed(value, io::sink()).expect(INFALLIBLE)
}

const TRUNCATED: &str = "it ends too early";

fn malformed(reason: &str) -> Error {
    Error::Malformed(reason.into())
}

pub(crate) fn to_vec<T: Serialize>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect(INFALLIBLE);
    bytes
}

fn encode_hashed<T: Serialize>(value: &T, writer: impl Write) -> Result<[u8; 32], Error> {
    let mut buffered = BufWriter::new(Hashed::new(writer));
    ciborium::into_writer(value, &mut buffered).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => Error::Io(error),
        ciborium::ser::Error::Value(reason) => Error::Malformed(reason),
    })?;
    Ok(buffered.into_inner().map_err(io::IntoInnerError::into_error)?.hasher.finalize().into())
}

pub(crate) fn decode<T: DeserializeOwned>(reader: impl Read) -> Result<T, Error> {
    use ciborium::de::Error as Cbor;
    ciborium::de::from_reader_with_recursion_limit(reader, MAX_NESTING).map_err(|error| match error
    {
        Cbor::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => malformed(TRUNCATED),
        Cbor::Io(error) => Error::Io(error),
        Cbor::Syntax(_) => malformed("it is not valid CBOR"),
        Cbor::RecursionLimitExceeded => malformed("it is nested too deeply"),
        // The reason may quote the file.
        Cbor::Semantic(_, reason) => Error::Malformed(
            reason
                .chars()
                .take(200)
                .map(|c| if matches!(c, ' '..='~') { c } else { '?' })
                .collect(),
        ),
    })
}

/// A reader or writer that hashes what passes through it.
struct Hashed<T> {
    inner: T,
    hasher: blake3::Hasher,
}

impl<T> Hashed<T> {
    fn new(inner: T) -> Self {
        Self { inner, hasher: blake3::Hasher::new() }
    }
}

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.hasher.update(&buffer[..count]);
        Ok(count)
    }
}

impl<W: Write> Write for Hashed<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(buffer)?;
        self.hasher.update(&buffer[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
