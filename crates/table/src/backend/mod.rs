//! Every scheme behind one object-safe trait, so that a file can choose among them.
//!
//! A scheme holds a table in one of two ways. One for `typed` tables signs the whole table and proves
//! queries. Any other signs it value by value and proves programs. Callers pass only objects of the
//! backend's own scheme and key.

#[cfg(feature = "full")]
mod keys;
mod typed;
#[cfg(feature = "full")]
mod values;

use std::io::Read;

use hs_core::Description;

#[cfg(feature = "full")]
pub use self::keys::Keyed;
pub use self::typed::Typed;
#[cfg(feature = "full")]
pub use self::typed::refusal;
#[cfg(feature = "full")]
pub use self::values::ByValue;
use crate::answer::Privacy;
use crate::error::Result;
use crate::manifest::Manifest;
use crate::plan::Work;
use crate::proof::Proof;
use crate::stored::Key;

/// A scheme, and the way in which it holds a table.
pub struct Adapter<S, Way>(pub S, pub Way);

/// A part that a proof is about.
#[derive(Clone)]
pub struct ProofPart<'a> {
    /// The place of its table.
    pub table: usize,
    /// Its signer's verifying key.
    pub key: &'a Key,
    /// What the scheme has signed it as, if the proof is honest.
    pub name: Vec<u8>,
    pub schema: Option<hs_query::Schema>,
}

/// The part of a backend that a verifier needs.
pub trait Verifier: Send + Sync {
    fn privacy(&self) -> Privacy;
    fn read_verifying_key(&self, file: &mut dyn Read) -> Result<Key>;
    fn read_proof(&self, file: &mut dyn Read) -> Result<Proof>;
    /// Checks that the proof's certificate with this `index` is the signer's for `part`.
    fn authenticate(&self, proof: &Proof, index: usize, part: &ProofPart) -> Result<()>;
    /// Checks that the proof's outcome is that of `work` on its `parts`.
    fn check(&self, proof: &Proof, parts: &[ProofPart], work: &Work) -> Result<()>;
}

#[cfg(feature = "full")]
pub trait Backend: Verifier + Keyed {
    fn read_signed(&self, file: &mut dyn Read) -> Result<crate::SignedTable>;
    /// The manifest and the fingerprint of a typed table in today's format, without its cells.
    fn skim_signed(&self, _file: &mut dyn Read) -> Result<(Manifest, hs_core::Fingerprint)> {
        Err(crate::CannotFollow::Untyped.into())
    }
    fn sign(
        &self,
        key: &Key,
        manifest: Manifest,
        cells: &hs_query::Table,
        rng: &mut dyn hs_core::rng::CryptoRng,
    ) -> Result<crate::SignedTable>;
    /// There is an evaluation key for each part. A worker gets no proof.
    fn prove(
        &self,
        keys: &[&Key],
        tables: &crate::tables::Tables,
        plan: &crate::plan::Plan,
        rng: &mut dyn hs_core::rng::CryptoRng,
    ) -> Result<Option<Proof>>;
    /// The certificate of a typed table in CBOR, for the machines that do not hold it.
    fn certificate(&self, _signed: &crate::SignedTable) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
    /// The cells of a typed table.
    fn cells<'a>(&self, _signed: &'a crate::SignedTable) -> Option<&'a hs_query::Table> {
        None
    }
    /// The bits in the largest magnitude that a key for this table must admit.
    fn value_bits(&self, signed: &crate::SignedTable) -> Result<u32>;
}

/// What this build has of a scheme.
#[cfg(feature = "full")]
pub type Chosen = dyn Backend;
#[cfg(not(feature = "full"))]
pub type Chosen = dyn Verifier;

/// The backend for a file of `scheme`. It is the scheme's usual one, unless the file is about a
/// table that is signed `by_value`.
#[cfg(feature = "full")]
pub fn choose(scheme: &str, by_value: bool) -> Result<&'static Chosen> {
    let preset = crate::Preset::of_scheme(scheme)?;
    Ok(if by_value { &*preset.by_value } else { preset.backend() })
}

#[cfg(not(feature = "full"))]
pub fn choose(scheme: &str, _by_value: bool) -> Result<&'static Chosen> {
    use hs_core::Verifiable;
    use hs_sumcheck::Sumcheck;

    static ONLY: std::sync::LazyLock<Adapter<Sumcheck, Typed>> =
        std::sync::LazyLock::new(|| Adapter(Sumcheck::default(), Typed));
    if scheme != Sumcheck::SCHEME {
        let known = vec![Sumcheck::SCHEME.to_owned()];
        return Err(crate::Error::UnknownScheme { name: scheme.to_owned(), known });
    }
    Ok(&*ONLY)
}

/// The backend that holds this table under `scheme`.
pub fn of(scheme: &str, table: &Manifest) -> Result<&'static Chosen> {
    choose(scheme, table.schema.is_none())
}

fn privacy(scheme: &Description) -> Privacy {
    match scheme {
        Description { hiding: true, .. } => Privacy::Hiding,
        Description { succinct: true, .. } => Privacy::Testable,
        _ => Privacy::Public,
    }
}
