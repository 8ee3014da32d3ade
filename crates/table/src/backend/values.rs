//! Tables under a [`Scheme`], which signs one column after another and proves programs.

use std::io::{Read, Write};

use hs_core::envelope::Header;
use hs_core::rng::CryptoRng;
use hs_core::{BigInt, DatasetId, Encoding, Rejection, Scheme, SignedDataset, VerifyingKey};

use super::{Adapter, Backend, ProofPart, Verifier};
use crate::answer::Privacy;
use crate::error::{Error, Result};
use crate::list::AtMost;
use crate::manifest::Manifest;
use crate::plan::{Outcome, Plan, Work};
use crate::proof::{Proof, ProofFile, Said};
use crate::signer::SignedTable;
use crate::stored::{Key, Object, malformed, stored_key};
use crate::tables::Tables;
use crate::{kind, limits, v1};

/// Its plans and its proofs are about one table.
pub struct ByValue;

type File<S> = ProofFile<<S as Scheme>::Certificate, <S as Scheme>::Witness>;
type PerValue<T> = AtMost<T, { limits::VALUES }>;

fn identity(manifest: &Manifest) -> DatasetId {
    DatasetId::new(manifest.signed_name(), manifest.values())
}

/// The scheme's own proof that holds witness `index`.
fn part<S: Scheme>(file: &File<S>, index: usize) -> hs_core::Proof<S> {
    let (certificate, witness) = (file.certificates[0].clone(), file.witnesses[index].clone());
    hs_core::Proof::from_parts(file.header.key, certificate, witness)
}

fn proof<S: Scheme>(file: File<S>) -> Result<Proof> {
    let fingerprint = part::<S>(&file, 0).fingerprint();
    file.into_proof(|_, _| fingerprint)
}

/// Has `check` verify each witness with its share of the sums, of which `outputs` has the sizes.
pub fn check_each<S: Scheme>(
    proof: &Proof,
    outputs: &[usize],
    check: impl Fn(usize, &DatasetId, &[BigInt], &hs_core::Proof<S>) -> Result<(), hs_core::Error>,
) -> Result<()> {
    let (file, sums) = (proof.0.get::<File<S>>()?, proof.said().outcome.outputs()?);
    Rejection::ResultCount.unless(file.witnesses.len() == outputs.len())?;
    Rejection::ResultCount.unless(sums.len() == outputs.iter().sum::<usize>())?;
    let (dataset, mut rest) = (identity(proof.manifest()), &sums[..]);
    for (index, &count) in outputs.iter().enumerate() {
        let share = rest.split_off(..count).expect("the sums have been counted");
        check(index, &dataset, share, &part(file, index))?;
    }
    Ok(())
}

impl<S: Scheme> Verifier for Adapter<S, ByValue> {
    fn privacy(&self) -> Privacy {
        super::privacy(&self.0.describe())
    }

    fn read_verifying_key(&self, file: &mut dyn Read) -> Result<Key> {
        Ok(stored_key!(S::NAME, kind::VERIFYING_KEY, VerifyingKey::<S>::read_from(file)?))
    }

    fn read_proof(&self, file: &mut dyn Read) -> Result<Proof> {
        File::<S>::read::<v1::ValuesProof<_, _>>(file, false).and_then(proof::<S>)
    }

    fn authenticate(
        &self,
        proof: &Proof,
        _: usize,
        ProofPart { key, name, .. }: &ProofPart,
    ) -> Result<()> {
        let dataset = DatasetId::new(name, proof.manifest().values());
        Ok(self.0.authenticate(key.open()?, &dataset, &part(proof.0.get::<File<S>>()?, 0))?)
    }

    fn check(&self, proof: &Proof, parts: &[ProofPart], work: &Work) -> Result<()> {
        let programs = work.programs()?;
        let outputs: Vec<_> = programs.iter().map(|program| program.outputs().len()).collect();
        check_each::<S>(proof, &outputs, |index, dataset, sums, part| {
            self.0.verify(parts[0].key.open()?, dataset, &programs[index], sums, part)
        })
    }
}

struct Signed<S: Scheme>(Manifest, SignedDataset<S>);

impl<S: Scheme> Signed<S> {
    fn header(&self) -> Header {
        Header::new(S::NAME, kind::SIGNED_TABLE, self.1.key_fingerprint())
    }

    fn stored(self) -> SignedTable {
        SignedTable::new(self.header(), self.0.clone(), self.1.fingerprint(), self)
    }
}

impl<S: Scheme> Object for Signed<S> {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        let Signed(manifest, dataset) = self;
        let body = (manifest, dataset.values(), dataset.certificate(), dataset.signatures());
        self.header().write(writer, &body)
    }
}

impl<S: Scheme> Backend for Adapter<S, ByValue> {
    fn read_signed(&self, file: &mut dyn Read) -> Result<SignedTable> {
        let (header, (manifest, AtMost(values), certificate, AtMost(signatures))) =
            v1::read::<v1::SignedBody<PerValue<_>, _, PerValue<_>>, _>(file)?;
        if manifest.schema.is_some() {
            return Err(malformed("its scheme signs no such table").into());
        }
        let id = identity(&manifest);
        let dataset = SignedDataset::from_parts(header.key, id, values, certificate, signatures)?;
        Ok(Signed::<S>(manifest, dataset).stored())
    }

    fn sign(
        &self,
        key: &Key,
        manifest: Manifest,
        cells: &hs_query::Table,
        rng: &mut dyn CryptoRng,
    ) -> Result<SignedTable> {
        let columns = (0..manifest.columns.len()).map(|column| cells.cells(column).values());
        let values = columns.collect::<Vec<_>>().concat();
        let dataset = self.0.sign(key.open()?, &manifest.signed_name(), &values, rng)?;
        Ok(Signed(manifest, dataset).stored())
    }

    fn prove(
        &self,
        keys: &[&Key],
        tables: &Tables,
        plan: &Plan,
        _: &mut dyn CryptoRng,
    ) -> Result<Option<Proof>> {
        let signed = tables.parts[0].signed.filter(|_| tables.crew.is_alone());
        let signed =
            signed.ok_or_else(|| Error::NeedsTables("several machines share the proof".into()))?;
        let Signed::<S>(_, dataset) = signed.0.get()?;
        let (mut sums, mut witnesses) = (Vec::new(), Vec::new());
        for program in plan.work.programs()? {
            let (outputs, part) = self.0.eval(keys[0].open()?, dataset, program)?;
            sums.extend(outputs);
            witnesses.push(part.witness().clone());
        }
        let (outcome, wording) = (Outcome::of_outputs(sums), Some(plan.wording()));
        let file = ProofFile {
            header: Header::new(S::NAME, kind::TABLE_PROOF, dataset.key_fingerprint()),
            said: Said { chains: tables.chains.clone(), outcome, wording }.into(),
            certificates: vec![dataset.certificate().clone()],
            witnesses,
        };
        proof::<S>(file).map(Some)
    }

    fn value_bits(&self, signed: &SignedTable) -> Result<u32> {
        let values = signed.0.get::<Signed<S>>()?.1.values().iter();
        Ok(values.map(|value| value.unsigned_abs()).fold(1, u64::max).ilog2() + 1)
    }
}
