//! An object of any scheme, beside what can be shown of it.

use std::any::Any;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use hs_core::envelope::Header;
use hs_core::{Encoding, KeyInfo};

use crate::error::{Mismatch, Result};

/// A file's contents, without their type.
pub trait Object: Any + Send + Sync {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error>;
}

/// One of `hs-core`'s own objects.
pub struct Encoded<T>(pub T);

impl<T: Encoding + Send + Sync + 'static> Object for Encoded<T> {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        self.0.write_to(writer)
    }
}

/// A writer that keeps only the number of bytes.
struct Count(u64);

impl Write for Count {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone)]
pub struct Stored<About> {
    pub header: Header,
    pub about: About,
    pub object: Arc<dyn Object>,
}

/// A key, or what `hs-core` has prepared from one.
pub type Key = Stored<KeyInfo>;

impl<About> Stored<About> {
    pub fn new(header: Header, about: About, object: impl Object) -> Self {
        Stored { header, about, object: Arc::new(object) }
    }

    /// The object, whose type follows from its scheme and its kind.
    pub fn get<T: 'static>(&self) -> Result<&T, hs_core::Error> {
        let object: &dyn Any = &*self.object;
        object
            .downcast_ref()
            .ok_or_else(|| malformed("its table is not of the form that is needed"))
    }

    pub fn length(&self) -> u64 {
        let mut count = Count(0);
        self.object.write(&mut count).expect("counting cannot fail");
        count.0
    }

    /// Refuses an object that does not go with `key`.
    pub fn check_key(&self, key: &Header) -> Result<(), Mismatch> {
        let own = &self.header;
        if own.scheme != key.scheme {
            return Err(Mismatch::Scheme { found: own.scheme.clone(), key: key.scheme.clone() });
        }
        if own.key != key.key {
            return Err(Mismatch::Pair { found: own.key, key: key.key });
        }
        Ok(())
    }
}

impl Key {
    /// The key itself.
    pub fn open<T: 'static>(&self) -> Result<&T, hs_core::Error> {
        Ok(&self.get::<Encoded<T>>()?.0)
    }
}

/// Stores any of `hs-core`'s types of key, which share no trait.
macro_rules! stored_key {
    ($scheme:expr, $kind:expr, $key:expr) => {{
        let key = $key;
        let header = hs_core::envelope::Header::new($scheme, $kind, key.fingerprint());
        $crate::stored::Key::new(header, key.info().clone(), $crate::stored::Encoded(key))
    }};
}

impl<About: fmt::Debug> fmt::Debug for Stored<About> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = f.debug_struct("Stored");
        shown.field("header", &self.header).field("about", &self.about).finish_non_exhaustive()
    }
}

pub fn malformed(reason: &str) -> hs_core::Error {
    hs_core::Error::Malformed(reason.into())
}

/// What every kind of file can do, for a wrapper around a [`Stored`]. `$read` decodes a source.
macro_rules! file {
    ($type:ident, $kind:expr, $read:expr) => {
        impl $type {
            /// Reads the file at `path`.
            pub fn open(path: impl AsRef<std::path::Path>) -> $crate::Result<$type> {
                Self::read(std::fs::File::open(path)?)
            }

            /// Reads all of `reader`, under the scheme that it names.
            pub fn read(reader: impl std::io::Read) -> $crate::Result<$type> {
                $crate::Source::new(reader)?.try_into()
            }

            /// Streams the file to `writer`. Buffer the writer if it is a file.
            pub fn write(&self, mut writer: impl std::io::Write) -> $crate::Result<()> {
                Ok(self.0.object.write(&mut writer)?)
            }

            /// The file's bytes.
            pub fn to_bytes(&self) -> Vec<u8> {
                let mut bytes = Vec::new();
                self.write(&mut bytes).expect("writing to memory cannot fail");
                bytes
            }

            /// The file's length.
            pub fn encoded_len(&self) -> u64 {
                self.0.length()
            }

            /// The name of its scheme.
            pub fn scheme(&self) -> &str {
                &self.0.header.scheme
            }

            /// The digest that names its key pair.
            pub fn key_fingerprint(&self) -> $crate::Fingerprint {
                self.0.header.key
            }
        }

        impl TryFrom<$crate::Source<'_>> for $type {
            type Error = $crate::Error;

            fn try_from(source: $crate::Source<'_>) -> $crate::Result<$type> {
                let source = source.expect($kind)?;
                let backend = source.backend()?;
                source.decode(|file| $read(backend, file))
            }
        }
    };
}

pub(crate) use {file, stored_key};
