//! An object of any scheme, beside what can be shown of it.

use std::any::Any;
use std::fmt;
use std::io::Write;
use std::sync::Arc;

use hs_core::envelope::Header;
use hs_core::{Encoding, Fingerprint, KeyInfo};

use crate::claim::Claim;
use crate::error::{Mismatch, Result};
use crate::manifest::{Heading, Manifest};

/// [`Encoding`] without the type.
trait Object: Any + Send + Sync {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error>;
    fn length(&self) -> u64;
}

impl<T: Encoding + Send + Sync + 'static> Object for T {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        self.write_to(writer)
    }

    fn length(&self) -> u64 {
        self.encoded_len()
    }
}

#[derive(Clone)]
pub struct Stored<About> {
    pub header: Header,
    pub about: About,
    object: Arc<dyn Object>,
}

pub type Key = Stored<KeyInfo>;
/// A signed table or a proof.
pub type Dataset = Stored<Signing>;

/// What a signed table or a proof shows.
#[derive(Clone, Debug)]
pub struct Signing {
    pub manifest: Manifest,
    pub fingerprint: Fingerprint,
    pub claim: Option<Claim>,
}

/// What a prepared verifier shows.
#[derive(Clone, Debug)]
pub struct Preparation {
    pub key: KeyInfo,
    pub columns: Vec<Heading>,
    pub rows: usize,
    pub question: Claim,
}

impl<About> Stored<About> {
    pub fn new(
        header: Header,
        about: About,
        object: impl Encoding + Send + Sync + 'static,
    ) -> Self {
        Stored { header, about, object: Arc::new(object) }
    }

    /// The object, whose type follows from its header.
    pub fn get<T: 'static>(&self) -> &T {
        self.get_if().expect("the scheme and the kind have been checked")
    }

    pub fn get_if<T: 'static>(&self) -> Option<&T> {
        let object: &dyn Any = &*self.object;
        object.downcast_ref()
    }

    pub fn write(&self, mut writer: impl Write) -> Result<()> {
        Ok(self.object.write(&mut writer)?)
    }

    pub fn length(&self) -> u64 {
        self.object.length()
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

impl<About: fmt::Debug> fmt::Debug for Stored<About> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = f.debug_struct("Stored");
        shown.field("header", &self.header).field("about", &self.about).finish_non_exhaustive()
    }
}
