//! Signing, evaluation and verification.

use hs_core::{
    DatasetId, Description, Error, EvaluationKey, Limits, Program, Proof, Rejection, Scheme,
    SignedDataset, SigningKey, VerifyingKey,
    implement::{
        Abilities, Admitted, Certifying, Compact, KeyMaterial, OpenEnded, Saved, Signing, Statement,
    },
    progress::Stage,
    rng::Seed,
};
use hs_curve::{
    Checked, Compressed, G1Affine, G1Projective, G2Affine, Point, Scalar, SecretScalar, Weight,
    msm_vartime, normalize, reduce, signed, traits::*,
};
use hs_lhs::{Batch, Certificate, PublicKey, Tag, dataset_key};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Commitment, Opening,
    keys::{self, Server, Signer, Verifier},
};

/// The homomorphic signature scheme that the commitment `C` makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FcScheme<C>(C);

impl<C: Commitment> FcScheme<C> {
    /// The scheme for this preset of the commitment.
    pub const fn new(preset: C) -> Self {
        Self(preset)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Witness {
    /// `Λ`, summed over the slots that the program reads.
    tag: Compressed<G1Affine>,
    /// The `L` points `Σ xᵢ·B_{l,i}` over the same slots: the message that `tag` signs.
    commitment: Vec<Compressed<G1Affine>>,
    /// The opening's points in G1, in the order that the commitment defines.
    g1: Vec<Compressed<G1Affine>>,
    /// The opening's points in G2.
    g2: Vec<Compressed<G2Affine>>,
}

/// All that verification needs of the key and the program. It does not grow with the dataset.
#[derive(Debug)]
pub struct Precomputed<P> {
    /// The signer's key for the LHS.
    lhs: PublicKey,
    /// `Σ H_i` over the slots that the program reads.
    label: G1Projective,
    /// The commitment's own precomputation.
    plan: P,
}

impl<C: Commitment> Scheme for FcScheme<C> {
    const NAME: &'static str = C::NAME;
    const ABILITIES: Abilities<Self> = Abilities::NONE.open_ended().compact().certifying();

    type Signing = Signer;
    type Evaluation = Server<C::OpeningKey>;
    type Verifying = Verifier<C::CheckingKey>;
    type Certificate = Certificate;
    type Signature = Tag;
    type Witness = Witness;
    type Precomputed = Precomputed<C::Plan>;

    fn describe(&self) -> Description {
        let mut description = self.0.describe();
        description.amortised = true;
        description.open_ended = true;
        description
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        self.0.check_parameters(limits)
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let (signer, server, verifier) = keys::generate(&self.0, limits, seed)?;
        let (security, modulus) = (self.0.describe().security, hs_curve::modulus());
        Ok(KeyMaterial::new(signer, server, verifier, security, Some(modulus)))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Certificate, Vec<Tag>), Error> {
        let (signer, z) = (key.material(), dataset_key(signing.seed()));
        signer.check_lengths(key.info().limits())?;
        let dataset = signing.dataset().digest(Self::NAME, key.fingerprint());
        let stage = Stage::start("signing", values.len() as u64);
        let tags = values.par_iter().enumerate().map(|(slot, &value)| {
            stage.advance(1);
            tag(signer, &z, slot, value)
        });
        let (certificate, tags) = rayon::join(
            || signer.lhs.certify(&z, &dataset),
            || tags.collect::<Result<Vec<_>, _>>(),
        );
        Ok((certificate, normalize(&tags?).into_iter().map(Tag).collect()))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let (key, batch) = (key.material(), Batch::new(dataset));
        let label = key.labels.combine_vartime(batch.weights(), |slot, &weight| (slot, weight))?;
        let message = key.bases.commit(batch.weights(), |slot, &weight| {
            (slot, (Scalar::from(weight) * signed(dataset.values()[slot])).into())
        })?;
        batch.check(&key.lhs, label, &message)
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        dataset: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        let (server, slots, values) = (key.material(), program.slots(), dataset.values());
        server.bases.check_lengths(key.info().limits())?;
        let mut x = vec![Scalar::ZERO; program.inputs()];
        slots.iter().for_each(|&slot| x[slot] = signed(values[slot]));
        let opening = C::open(&server.opening, key.info().limits(), program, &x)?;

        let commitment = server.bases.commit(slots, |_, &slot| (slot, values[slot].into()))?;
        let tag: G1Projective = slots
            .iter()
            .fold(G1Projective::identity(), |sum, &slot| sum + dataset.signatures()[slot].0);
        let compress =
            |points| normalize::<G1Affine>(points).into_iter().map(Compressed::from).collect();
        Ok(Witness {
            tag: tag.to_affine().into(),
            commitment: compress(&commitment),
            g1: compress(&opening.g1),
            g2: opening.g2.into_iter().map(Compressed::from).collect(),
        })
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error> {
        let verifier = key.material();
        verifier.check_lengths(key.info().limits())?;
        let plan = C::plan(&verifier.checking, key.info().limits(), program)?;
        let label =
            verifier.labels.combine_vartime(program.slots(), |_, &slot| (slot, 1.into()))?;
        Ok(Precomputed { lhs: verifier.lhs.clone(), label, plan })
    }

    /// The steps are those of "From a commitment to a signature" in `docs/schemes/pairing.md`.
    fn check_proof(
        &self,
        statement: &Statement<'_>,
        Precomputed { lhs, label, plan }: &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let witness = proof.witness();
        // Step 1: the lengths. It comes before any decoding, so that a long proof costs nothing.
        let shape = [witness.commitment.len(), witness.g1.len(), witness.g2.len()];
        Rejection::Shape.unless(shape == C::shape(plan))?;

        // Every point is checked to be in its subgroup as it is decoded.
        let lhs = lhs.for_dataset(proof.certificate())?;
        let tag = witness.tag.decode()?.to_curve();
        let commitment = decode(&witness.commitment, G1Projective::from)?;
        let opening = Opening {
            g1: decode(&witness.g1, G1Projective::from)?,
            g2: decode(&witness.g2, G2Affine::from)?,
        };
        let result: Vec<_> = statement.result.iter().map(reduce).collect();
        lhs.verify(statement, proof, |check| {
            // Step 2: the signer's tags add up to a signature on this commitment.
            lhs.require_signed(check, tag, *label, &commitment)?;
            // Step 3: the commitment opens to the result.
            C::add_equations(plan, &commitment, &opening, &result, check);
            Ok(())
        })
    }
}

impl<C: Commitment> OpenEnded for FcScheme<C> {
    fn sign_slot(
        key: &SigningKey<Self>,
        signing: &Signing,
        slot: usize,
        value: i64,
    ) -> Result<Tag, Error> {
        Ok(Tag(tag(key.material(), &dataset_key(signing.seed()), slot, value)?.to_affine()))
    }
}

impl<C: Commitment> Compact for FcScheme<C> {
    fn save(Precomputed { lhs, label, plan }: &Self::Precomputed) -> Option<Saved> {
        Some(Saved::new(&(lhs, Checked(label.to_affine()), Saved::new(plan))))
    }

    fn load(saved: &Saved) -> Result<Self::Precomputed, Error> {
        let (lhs, Checked(label), plan): (_, Checked<G1Affine>, Saved) = saved.open()?;
        let plan = plan.open()?;
        C::check_plan(&plan)?;
        Ok(Precomputed { lhs, label: label.into(), plan })
    }
}

impl<C: Commitment> Certifying for FcScheme<C> {
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let dataset = dataset.digest(Self::NAME, key.fingerprint());
        key.material().lhs.for_dataset(proof.certificate())?.check_certificate(&dataset)
    }
}

/// `Λ_i = z·(v·H_i + x·Σ w_l·B_{l,i})`. Its time depends on the value, which is not secret.
fn tag(signer: &Signer, z: &SecretScalar, slot: usize, value: i64) -> Result<G1Projective, Error> {
    let message = msm_vartime(&[signer.bases.get(slot)?], &[Weight::from(value)]);
    Ok((message + signer.labels.get(slot)?) * **z)
}

/// Decodes points, each with its subgroup check.
fn decode<P: Point, T: Send>(points: &[Compressed<P>], form: fn(P) -> T) -> Result<Vec<T>, Error> {
    points.par_iter().map(|point| point.decode().map(form)).collect()
}
