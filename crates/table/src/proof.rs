//! A proof about signed tables, and its file. `docs/cddl/cli.cddl` describes it.

use std::io::{Read, Write};
use std::sync::Arc;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use hs_core::implement::Part;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::backend::Chosen;
use crate::chain::{self, Chain, Dataset, Links};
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
    /// The datasets that it reads, table by table, and at least one.
    pub chains: Vec<Chain>,
    pub outcome: Outcome,
    pub wording: Option<Wording>,
}

#[derive(Clone, Debug)]
pub struct About {
    pub said: Arc<Said>,
    /// The signing of each part.
    pub fingerprints: Vec<Fingerprint>,
    /// One for each chain.
    pub datasets: Vec<Dataset>,
    pub witnesses: usize,
}

impl Proof {
    /// The datasets that it is about, table by table in the order in which its question reads them.
    /// Nothing vouches for these until the proof has been verified.
    pub fn datasets(&self) -> &[Dataset] {
        &self.0.about.datasets
    }

    /// The manifest of the first of its [`datasets`](Self::datasets).
    pub fn manifest(&self) -> &Manifest {
        &self.datasets()[0].manifest
    }

    /// The fingerprint of that one.
    pub fn fingerprint(&self) -> Fingerprint {
        self.datasets()[0].fingerprint
    }

    /// The earliest time at which the last part of one of its datasets was signed. **Parts that
    /// were signed later may be left out.** Format version 1 has no such time.
    pub fn as_of(&self) -> Option<Timestamp> {
        self.datasets().iter().map(|dataset| dataset.manifest.signed_at).min().flatten()
    }

    /// The question that it says it answers. Format version 1 lets a proof leave that out.
    pub fn wording(&self) -> Option<&Wording> {
        self.said().wording.as_ref()
    }

    pub(crate) fn said(&self) -> &Said {
        &self.0.about.said
    }
}

/// A proof under a scheme with these types of certificate and of witness.
pub struct ProofFile<C, W> {
    pub header: Header,
    pub said: Arc<Said>,
    /// One for each part. All witnesses share them, so no two are about different signings.
    pub certificates: Vec<C>,
    /// At least one.
    pub witnesses: Vec<W>,
}

type PerDataset<T> = AtMost<T, { limits::DATASETS }>;
type PerPart<T> = AtMost<T, { limits::PARTS }>;

/// The first manifest of each dataset, the outcome, the certificates, the witnesses, the question,
/// and the rest of each dataset unless all are [lone](Chain::lone) under the header's key.
#[derive(Serialize, Deserialize)]
pub struct Body<C, W>(
    PerDataset<Manifest>,
    Outcome,
    PerPart<C>,
    PerPart<W>,
    Option<Wording>,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<PerDataset<Links>>,
);

impl<C, W> Body<C, W> {
    /// That of a proof about one part.
    pub fn lone(
        (manifest, certificate): (Manifest, C),
        outcome: Outcome,
        witnesses: Vec<W>,
        wording: Option<Wording>,
    ) -> Self {
        Body(
            AtMost(vec![manifest]),
            outcome,
            AtMost(vec![certificate]),
            AtMost(witnesses),
            wording,
            None,
        )
    }
}

impl<C: Part, W: Part> ProofFile<C, W> {
    /// Reads a file whose tables must be `typed`, or must not. `Old` is its body in version 1.
    pub fn read<Old: v1::Old<Body<C, W>>>(file: impl Read, typed: bool) -> Result<Self> {
        let (header, body) = v1::read::<Old, _>(file)?;
        let Body(AtMost(firsts), outcome, AtMost(certificates), AtMost(witnesses), wording, links) =
            body;
        let chains = chains(header.key, firsts, links.map(|links| links.0))?;
        chain::check_size(&chains)?;
        let parts: usize = chains.iter().map(Chain::count).sum();
        let fault = if chains.is_empty() || parts != certificates.len() {
            "it does not have one certificate for each of its tables"
        } else if chains.iter().any(|chain| chain.first.schema.is_some() != typed) {
            "its scheme signs no such table"
        } else if !typed && chains.len() > 1 {
            "its scheme proves nothing about several tables"
        } else if chains[0].key != header.key {
            "its first table is under another key than it names"
        } else if witnesses.is_empty() {
            "it has no witness"
        } else if witnesses.len() > parts.max(limits::SUMS) {
            "it has too many witnesses"
        } else {
            let said = Arc::new(Said { chains, outcome, wording });
            return Ok(ProofFile { header, said, certificates, witnesses });
        };
        Err(malformed(fault).into())
    }

    /// `fingerprint` gives that of the signing which a key and a certificate stand for.
    pub fn into_proof(self, fingerprint: impl Fn(Fingerprint, &C) -> Fingerprint) -> Result<Proof> {
        let (said, witnesses) = (Arc::clone(&self.said), self.witnesses.len());
        let keys = said.chains.iter().flat_map(|chain| vec![chain.key; chain.count()]);
        let fingerprints =
            Vec::from_iter(keys.zip(&self.certificates).map(|(key, it)| fingerprint(key, it)));
        let datasets =
            chain::with_signings(&said.chains, &fingerprints).map(|(it, own)| it.dataset(own));
        let datasets = datasets.collect::<Result<_>>()?;
        let about = About { said, fingerprints, datasets, witnesses };
        Ok(Proof(Stored::new(self.header.clone(), about, self)))
    }
}

fn chains(
    key: Fingerprint,
    firsts: Vec<Manifest>,
    links: Option<Vec<Links>>,
) -> Result<Vec<Chain>> {
    let Some(links) = links else {
        return Ok(firsts.into_iter().map(|first| Chain::lone(key, first)).collect());
    };
    if links.len() != firsts.len() {
        return Err(malformed("it does not list the parts of each of its datasets").into());
    }
    let chains = firsts.into_iter().zip(links).map(|(first, links)| Chain::of_links(first, links));
    let chains = chains.collect::<Result<Vec<_>>>()?;
    if chains.iter().all(|chain| chain.is_lone(key)) {
        return Err(malformed("it is not in its shortest form").into());
    }
    Ok(chains)
}

impl<C: Part, W: Part> Object for ProofFile<C, W> {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        let Said { chains, outcome, wording } = &*self.said;
        let are_lone = chains.iter().all(|chain| chain.is_lone(self.header.key));
        let body = Body(
            AtMost(chains.iter().map(|chain| chain.first.clone()).collect()),
            outcome.clone(),
            AtMost(self.certificates.iter().collect()),
            AtMost(self.witnesses.iter().collect()),
            wording.clone(),
            (!are_lone).then(|| AtMost(chains.iter().map(Chain::links).collect())),
        );
        self.header.write(writer, &body)
    }
}
