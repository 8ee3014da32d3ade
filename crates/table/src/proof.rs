//! A proof about signed tables, and its file. `docs/cddl/cli.cddl` describes it.

use std::io::{Read, Write};
use std::sync::Arc;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use hs_core::implement::Part;

use crate::backend::Chosen;
use crate::error::Result;
use crate::list::AtMost;
use crate::manifest::Manifest;
use crate::plan::Outcome;
use crate::stored::{Object, Stored, file, malformed};
use crate::wording::Wording;
use crate::{kind, limits, v1};

/// An answer about signed tables, with its evidence.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) Stored<About>);

file!(Proof, kind::TABLE_PROOF, |backend: &Chosen, file| backend.read_proof(file));

/// What a proof says, whatever its scheme.
#[derive(Debug)]
pub struct Said {
    /// The tables that it reads, and at least one.
    pub sources: Vec<Manifest>,
    pub outcome: Outcome,
    pub wording: Option<Wording>,
}

#[derive(Clone, Debug)]
pub struct About {
    pub said: Arc<Said>,
    /// The signing of each source.
    pub fingerprints: Vec<Fingerprint>,
    pub witnesses: usize,
}

impl Proof {
    /// The tables that it is about, in the order in which its question reads them. Nothing vouches
    /// for these until the proof has been verified.
    pub fn manifests(&self) -> &[Manifest] {
        &self.said().sources
    }

    /// The fingerprint of the signing of each of its [tables](Self::manifests).
    pub fn fingerprints(&self) -> &[Fingerprint] {
        &self.0.about.fingerprints
    }

    /// The first of its [`manifests`](Self::manifests). A function has no other.
    pub fn manifest(&self) -> &Manifest {
        &self.manifests()[0]
    }

    /// The first of its [`fingerprints`](Self::fingerprints).
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprints()[0]
    }

    /// The question that it says it answers. Format version 1 lets a proof leave that out.
    pub fn wording(&self) -> Option<&Wording> {
        self.said().wording.as_ref()
    }

    pub(crate) fn said(&self) -> &Said {
        &self.0.about.said
    }

    /// The name under which the scheme has signed each table, if the proof is honest.
    pub(crate) fn signed_names(&self) -> Vec<Vec<u8>> {
        self.manifests().iter().map(Manifest::signed_name).collect()
    }
}

/// A proof under a scheme with these types of certificate and of witness.
pub struct ProofFile<C, W> {
    pub header: Header,
    pub said: Arc<Said>,
    /// One for each source. All witnesses share them, so no two are about different signings.
    pub certificates: Vec<C>,
    /// At least one.
    pub witnesses: Vec<W>,
}

type PerSource<T> = AtMost<T, { limits::SOURCES }>;
pub type Body<C, W> =
    (PerSource<Manifest>, Outcome, PerSource<C>, AtMost<W, { limits::SUMS }>, Option<Wording>);

impl<C: Part, W: Part> ProofFile<C, W> {
    /// Reads a file whose tables must be `typed`, or must not. `Old` is its body in version 1.
    pub fn read<Old: v1::Old<Body<C, W>>>(file: impl Read, typed: bool) -> Result<Self> {
        let (header, body) = v1::read::<Old, _>(file)?;
        let (AtMost(sources), outcome, AtMost(certificates), AtMost(witnesses), wording) = body;
        let fault = if sources.is_empty() || sources.len() != certificates.len() {
            "it does not have one certificate for each of its tables"
        } else if sources.iter().any(|source| source.schema.is_some() != typed) {
            "its scheme signs no such table"
        } else if !typed && sources.len() > 1 {
            "its scheme proves nothing about several tables"
        } else if witnesses.is_empty() {
            "it has no witness"
        } else {
            let said = Arc::new(Said { sources, outcome, wording });
            return Ok(ProofFile { header, said, certificates, witnesses });
        };
        Err(malformed(fault).into())
    }

    /// `fingerprints` are those of the signings which its certificates stand for.
    pub fn into_proof(self, fingerprints: Vec<Fingerprint>) -> Proof {
        let (said, witnesses) = (Arc::clone(&self.said), self.witnesses.len());
        let about = About { said, fingerprints, witnesses };
        Proof(Stored::new(self.header.clone(), about, self))
    }
}

impl<C: Part, W: Part> Object for ProofFile<C, W> {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        let Said { sources, outcome, wording } = &*self.said;
        self.header.write(writer, &(sources, outcome, &self.certificates, &self.witnesses, wording))
    }
}
