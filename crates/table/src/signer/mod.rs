//! What the signer does.

mod convert;
mod previous;
mod range;
mod record;
mod schema;

use std::sync::{Mutex, PoisonError};

use hs_core::envelope::Header;
use hs_core::rng::{self, CryptoRng};
use hs_core::{Fingerprint, KeyInfo, Limit, Limits};
use hs_reader::{Kind, Table};
use jiff::Timestamp;

pub use self::convert::describe;
use self::convert::describe_with;
pub use self::previous::{CannotFollow, Previous};
pub use self::range::Range;
pub use self::record::{NameRecord, Receipt};
pub use self::schema::{ColumnDescription, Misfit, SharedSchema, from_toml, read_text};
use crate::backend::Chosen;
use crate::error::{Error, Result};
use crate::kind;
use crate::manifest::{Manifest, NameUse, time_of};
use crate::place::Place;
use crate::preset::Preset;
use crate::server::EvaluationKey;
use crate::stored::{Key, Object, Stored, file};
use crate::verifier::VerifyingKey;

/// A key pair's three keys. Whoever generates them can forge results, so the signer should.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Keys {
    /// For the signer alone.
    pub signing: SigningKey,
    /// For the server.
    pub evaluation: EvaluationKey,
    /// For verifiers.
    pub verifying: VerifyingKey,
}

impl Keys {
    /// Puts three keys together again, if they are of one pair.
    pub fn new(
        signing: SigningKey,
        evaluation: EvaluationKey,
        verifying: VerifyingKey,
    ) -> Result<Keys> {
        for public in [&evaluation.0, &verifying.0] {
            public.check_key(&signing.0.header).map_err(Error::WrongKey)?;
        }
        Ok(Keys { signing, evaluation, verifying })
    }

    /// Generates keys from the system's randomness, or names the limit in the way.
    pub fn generate(preset: &Preset, limits: &Limits) -> Result<Keys> {
        Keys::generate_with(preset, limits, &mut rng::system())
    }

    /// As [`generate`](Self::generate), from `rng`. Whoever knows its state knows the keys.
    pub fn generate_with(
        preset: &Preset,
        limits: &Limits,
        rng: &mut dyn CryptoRng,
    ) -> Result<Keys> {
        let [signing, evaluation, verifying] = preset.backend().keygen(limits, rng)?;
        Ok(Keys {
            signing: SigningKey(signing),
            evaluation: EvaluationKey(evaluation),
            verifying: VerifyingKey(verifying),
        })
    }
}

/// How a table is signed.
#[derive(Clone, Copy, Debug, Default)]
pub struct SignOptions<'a> {
    /// Public ranges for some columns of a typed table. That of any other is that of its type.
    pub ranges: &'a [Range],
    /// The names of the columns of a typed table that are keys. The signer checks that each has no
    /// NULL and no value twice, and signs that. A join on a key is faster.
    pub unique: &'a [String],
    /// The columns to sign and their types, in place of those that the cells show. It has its own
    /// ranges and keys. Read the table with its [`request`](SharedSchema::request).
    pub schema: Option<&'a SharedSchema>,
    /// Where the rows stand among the parts of their dataset. [`SigningKey::append`] sets it.
    pub place: Place,
    /// What the signing says of its name.
    pub naming: Naming<'a>,
    /// The time of signing that it states, in place of the clock's.
    pub signed_at: Option<Timestamp>,
}

/// How the signer keeps a name from standing for two tables.
#[derive(Clone, Copy, Debug, Default)]
pub enum Naming<'a> {
    /// The caller sees to it, and the signing promises nothing.
    #[default]
    Unrecorded,
    /// Other data under a name in this record is refused, so the name alone pins the table.
    Once(&'a NameRecord),
    /// The same, where the record is on another machine. The receipt is put here, and **the signing
    /// must go to nobody until [`NameRecord::keep`] has taken that**.
    Elsewhere(&'a Mutex<Option<Receipt>>),
    /// The name is used again, and the signing verifies only when pinned by its fingerprint.
    Again,
}

/// The signer's secret key.
#[derive(Clone, Debug)]
pub struct SigningKey(Key);

file!(SigningKey, kind::SIGNING_KEY, |backend: &Chosen, file| {
    backend.read_signing_key(file).map(SigningKey)
});

impl SigningKey {
    /// Its preset, limits and security.
    pub fn info(&self) -> &KeyInfo {
        &self.0.about
    }

    /// Signs `table` under the name `dataset`.
    ///
    /// If other data is signed under that name too, a server can choose between the two.
    /// [`Naming`] prevents that.
    pub fn sign(&self, dataset: &str, table: &Table) -> Result<SignedTable> {
        self.sign_within(dataset, table, &[])
    }

    /// As [`sign`](Self::sign), with these [ranges](SignOptions::ranges).
    pub fn sign_within(
        &self,
        dataset: &str,
        table: &Table,
        ranges: &[Range],
    ) -> Result<SignedTable> {
        let options = SignOptions { ranges, ..SignOptions::default() };
        self.sign_with(dataset, table, options, &mut rng::system())
    }

    /// As [`sign`](Self::sign), with these options and this generator.
    pub fn sign_with(
        &self,
        dataset: &str,
        table: &Table,
        options: SignOptions,
        rng: &mut dyn CryptoRng,
    ) -> Result<SignedTable> {
        let preset = Preset::of_scheme(self.scheme())?;
        let (mut manifest, cells) = describe_with(dataset, table, options, preset.is_typed())?;
        self.check_fit(preset, table)?;
        let now = options.signed_at.unwrap_or_else(Timestamp::now);
        manifest.signed_at = Timestamp::from_second(now.as_second()).ok();
        let mut manifest = Manifest { place: options.place, ..manifest }.checked()?;
        let receipt = || -> Result<Receipt> {
            let columns = match options.schema {
                Some(schema) => schema.find(table)?,
                None => table.columns.iter().collect(),
            };
            Ok(Receipt::of(&preset.backend().secret(&self.0)?, &manifest, &columns))
        };
        let (name_use, mut receipt) = match options.naming {
            Naming::Unrecorded => (NameUse::Unrecorded, None),
            Naming::Again => (NameUse::Again, None),
            Naming::Once(_) | Naming::Elsewhere(_) => (NameUse::First, Some(receipt()?)),
        };
        if let (Naming::Once(record), Some(receipt)) = (options.naming, &mut receipt)
            && let Some(latest) = record.latest(receipt)?
        {
            receipt.seconds = receipt.seconds.min(latest);
            manifest.signed_at = Some(time_of(receipt.seconds)?);
        }
        manifest.name_use = Some(name_use);
        let signed = preset.backend().sign(&self.0, manifest, &cells, rng)?;
        // A failure so far leaves the name free, and no signing leaves here before it is recorded.
        match (options.naming, receipt) {
            (Naming::Once(record), Some(receipt)) => record.keep(&[receipt])?,
            (Naming::Elsewhere(slot), receipt) => {
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = receipt
            }
            _ => {}
        }
        Ok(signed)
    }

    /// Signs `table` as the part after `previous`, under its name and by its schema.
    ///
    /// If other rows are signed after it too, a server can choose between the two. [`Naming`]
    /// prevents that.
    ///
    /// ```
    /// use hs_table::{Keys, Limits, Naming, Previous, reader};
    ///
    /// let keys = Keys::generate(&"sumcheck".parse()?, &Limits::new(2, 0..=1000))?;
    /// let monday = reader::read("rain\n1.5\n".as_bytes(), &reader::Request::default())?;
    /// let first = keys.signing.sign("weather", &monday)?;
    ///
    /// let previous = Previous::try_from(&first)?;
    /// let tuesday = reader::read("rain\n4\n".as_bytes(), &previous.schema.request())?;
    /// let second = keys.signing.append(&previous, &tuesday, Naming::Unrecorded)?;
    /// assert_eq!(second.manifest().place.after, Some(first.fingerprint()));
    /// # Ok::<(), hs_table::Error>(())
    /// ```
    pub fn append(
        &self,
        previous: &Previous,
        table: &Table,
        naming: Naming,
    ) -> Result<SignedTable> {
        previous.check_key(self.key_fingerprint())?;
        let (schema, place) = (Some(&previous.schema), previous.next_place());
        let options = SignOptions { schema, place, naming, ..SignOptions::default() };
        self.sign_with(&previous.dataset, table, options, &mut rng::system())
    }

    /// Refuses a table that is too large for this key, or has a number outside its range.
    fn check_fit(&self, preset: &Preset, table: &Table) -> Result<()> {
        let limits = self.info().limits();
        Limit::Values.check(preset.values_in(table) as u64, limits.max_values() as u64)?;
        let (min, max) = limits.range().into_inner();
        for column in table.columns.iter().filter(|column| column.kind == Kind::Number) {
            let mut cells = column.values.iter().zip(&table.lines);
            if let Some((&value, &line)) = cells.find(|(value, _)| !(min..=max).contains(*value)) {
                let (column, scale) = (column.name.clone(), column.scale);
                return Err(Error::OutOfRange { line, column, scale, value, min, max });
            }
        }
        Ok(())
    }
}

/// A table with its signatures, for the server. It holds the values in the clear.
#[derive(Clone, Debug)]
pub struct SignedTable(pub(crate) Stored<(Manifest, Fingerprint)>);

file!(SignedTable, kind::SIGNED_TABLE, |backend: &Chosen, file| backend.read_signed(file));

impl SignedTable {
    pub(crate) fn new(
        header: Header,
        manifest: Manifest,
        fingerprint: Fingerprint,
        contents: impl Object,
    ) -> SignedTable {
        SignedTable(Stored::new(header, (manifest, fingerprint), contents))
    }

    /// What was signed, apart from the values.
    pub fn manifest(&self) -> &Manifest {
        &self.0.about.0
    }

    /// What tells this signing from any other.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.about.1
    }
}
