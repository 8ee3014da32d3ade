//! A table's identity, a table with its signatures, and a proof about one.

use std::{
    fmt,
    io::{Read, Write},
};

use hs_core::{
    Encoding, Error, Fingerprint, Rejection,
    envelope::{Header, digest},
    rng::hash,
    wire::{Bytes, bounded},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Schema, Table, TableScheme, TableVerifier, limits};

/// The kinds of envelope that this crate defines.
pub mod kind {
    /// A [`SignedTable`](crate::SignedTable).
    pub const SIGNED_TABLE: &str = "signed-typed-table";
    /// A [`TableProof`](crate::TableProof).
    pub const TABLE_PROOF: &str = "typed-table-proof";
}

/// The table that a verifier asks about: a name and a schema, both authenticated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableId {
    name: Bytes,
    schema: Schema,
}

impl TableId {
    /// The table with this schema that was signed under `name`.
    pub fn new(name: impl AsRef<[u8]>, schema: &Schema) -> Self {
        Self { name: Bytes(name.as_ref().to_vec()), schema: schema.clone() }
    }

    /// The name.
    pub fn name(&self) -> &[u8] {
        &self.name.0
    }

    /// The schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Binds the scheme, the key, the name and the schema in one digest, for a scheme to certify.
    /// It has a domain of its own, so no [`DatasetId`](hs_core::DatasetId) has the same.
    pub fn digest(&self, scheme: &str, key: Fingerprint) -> [u8; 32] {
        hash("hs 1 table", &[scheme.as_bytes(), key.as_bytes(), self.name(), &digest(&self.schema)])
    }
}

/// What tells the signing with this certificate from any other.
pub fn signing_fingerprint<S: TableVerifier>(
    key: Fingerprint,
    of: &S::TableCertificate,
) -> Fingerprint {
    hash("hs 1 table signing fingerprint", &[key.as_bytes(), &digest(of)]).into()
}

/// What the server holds: the table in the clear, a certificate, and the scheme's own state.
/// **For a hiding scheme, all of it is as secret as the table.**
pub struct SignedTable<S: TableScheme> {
    key: Fingerprint,
    id: TableId,
    table: Table,
    certificate: S::TableCertificate,
    state: S::TableState,
}

impl<S: TableScheme> SignedTable<S> {
    /// Joins parts that were stored apart. [`TableScheme::check_table`] checks them.
    pub fn from_parts(
        key: Fingerprint,
        name: impl AsRef<[u8]>,
        table: Table,
        certificate: S::TableCertificate,
        state: S::TableState,
    ) -> Self {
        Self { key, id: TableId::new(name, table.schema()), table, certificate, state }
    }

    /// The fingerprint of the key that signed it.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.key
    }

    /// Tells this signing from any other under the same name. Its proofs have the same one.
    pub fn fingerprint(&self) -> Fingerprint {
        signing_fingerprint::<S>(self.key, &self.certificate)
    }

    /// The identity that it claims.
    pub fn id(&self) -> &TableId {
        &self.id
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The part that travels in every proof.
    pub fn certificate(&self) -> &S::TableCertificate {
        &self.certificate
    }

    /// The part that only the server sees.
    pub fn state(&self) -> &S::TableState {
        &self.state
    }
}

impl<S: TableScheme> Encoding for SignedTable<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let body = (&self.id.name, &self.table, &self.certificate, &self.state);
        Header::new(S::NAME, kind::SIGNED_TABLE, self.key).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, kind::SIGNED_TABLE)?;
        let (Bytes(name), table, certificate, state) = header.read_body(reader)?;
        Ok(Self::from_parts(header.key, name, table, certificate, state))
    }
}

impl<S: TableScheme> Clone for SignedTable<S> {
    fn clone(&self) -> Self {
        let (table, certificate) = (self.table.clone(), self.certificate.clone());
        Self::from_parts(self.key, self.id.name(), table, certificate, self.state.clone())
    }
}

impl<S: TableScheme> fmt::Debug for SignedTable<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignedTable")
            .field("scheme", &S::NAME)
            .field("id", &self.id)
            .field("fingerprint", &self.fingerprint())
            .finish_non_exhaustive()
    }
}

/// Evidence for the result of a query or a program on signed tables. The result and the tables'
/// identities travel beside it.
pub struct TableProof<S: TableVerifier> {
    key: Fingerprint,
    question: Fingerprint,
    /// One for each part of each table.
    certificates: Vec<S::TableCertificate>,
    /// At least one.
    witnesses: Vec<S::TableWitness>,
}

impl<S: TableVerifier> TableProof<S> {
    /// Joins parts that were stored apart. Nothing is checked until verification.
    pub fn from_parts(
        key: Fingerprint,
        question: Fingerprint,
        certificate: S::TableCertificate,
        witness: S::TableWitness,
    ) -> Self {
        Self { key, question, certificates: vec![certificate], witnesses: vec![witness] }
    }

    /// The same for several tables. It refuses an empty list.
    pub fn of_tables(
        key: Fingerprint,
        question: Fingerprint,
        certificates: Vec<S::TableCertificate>,
        witnesses: Vec<S::TableWitness>,
    ) -> Result<Self, Error> {
        Rejection::Shape.unless(!certificates.is_empty() && !witnesses.is_empty())?;
        Ok(Self { key, question, certificates, witnesses })
    }

    /// The fingerprint of the key that it claims for its first part.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.key
    }

    /// The digest of the query or the program that it claims to answer.
    pub fn question(&self) -> Fingerprint {
        self.question
    }

    /// The [`fingerprint`](SignedTable::fingerprint) of the signing of its first table.
    pub fn fingerprint(&self) -> Fingerprint {
        signing_fingerprint::<S>(self.key, self.certificate())
    }

    /// That of each part, if one key signed them all.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        self.certificates.iter().map(|it| signing_fingerprint::<S>(self.key, it)).collect()
    }

    /// The certificate of its first table.
    pub fn certificate(&self) -> &S::TableCertificate {
        &self.certificates[0]
    }

    /// That of each part.
    pub fn certificates(&self) -> &[S::TableCertificate] {
        &self.certificates
    }

    /// The first of its [`witnesses`](Self::witnesses).
    pub fn witness(&self) -> &S::TableWitness {
        &self.witnesses[0]
    }

    /// What evaluation derived: one for all parts, or one for each.
    pub fn witnesses(&self) -> &[S::TableWitness] {
        &self.witnesses
    }

    /// What [`authenticate_table`](TableVerifier::authenticate_table) checks of one of its tables.
    ///
    /// # Panics
    ///
    /// It has no certificate with this index.
    #[must_use]
    pub fn about(&self, table: usize) -> Self {
        let witness = self.witnesses.get(table).unwrap_or(self.witness());
        Self::from_parts(self.key, self.question, self.certificates[table].clone(), witness.clone())
    }
}

/// The first certificate and witness, and any others.
#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "C: DeserializeOwned, W: DeserializeOwned"))]
struct Stored<C, W>(
    Fingerprint,
    C,
    W,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "bounded::<_, _, { limits::TABLE_PARTS }>")]
    Vec<(C, Option<W>)>,
);

impl<S: TableVerifier> Encoding for TableProof<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let others = self.certificates.iter().enumerate().skip(1);
        let others = others.map(|(table, certificate)| (certificate, self.witnesses.get(table)));
        let body = Stored(self.question, self.certificate(), self.witness(), others.collect());
        Header::new(S::SCHEME, kind::TABLE_PROOF, self.key).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::SCHEME, kind::TABLE_PROOF)?;
        let Stored(question, certificate, witness, others) = header.read_body(reader)?;
        let mut proof = Self::from_parts(header.key, question, certificate, witness);
        for (certificate, witness) in others {
            Rejection::Shape
                .unless(witness.is_none() || proof.witnesses.len() == proof.certificates.len())?;
            proof.certificates.push(certificate);
            proof.witnesses.extend(witness);
        }
        Ok(proof)
    }
}

impl<S: TableVerifier> Clone for TableProof<S> {
    fn clone(&self) -> Self {
        Self { certificates: self.certificates.clone(), witnesses: self.witnesses.clone(), ..*self }
    }
}

impl<S: TableVerifier> fmt::Debug for TableProof<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableProof")
            .field("scheme", &S::SCHEME)
            .field("fingerprint", &self.fingerprint())
            .finish_non_exhaustive()
    }
}
