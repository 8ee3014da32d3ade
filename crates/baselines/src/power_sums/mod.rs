//! The linearly homomorphic signature alone, on each value's powers.

mod plan;
mod sign;
mod sums;

use std::ops::RangeInclusive;

use hs_core::{
    BigInt, DatasetId, Description, Error, EvaluationKey, FunctionClass, Limit, Limits, Program,
    Proof, Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey,
    implement::{KeyMaterial, Signing, Statement},
    program::Interval,
    rng::Seed,
    wire::{Integer, bounded},
};
use hs_curve::{
    Compressed, G1Affine, G1Projective, SECURITY_BITS, Scalar, Weight, msm_vartime, reduce, signed,
    traits::*,
};
use hs_lhs::{Batch, Certificate, PublicKey, SecretKey, Tag, dataset_key};
use serde::{Deserialize, Serialize};

use self::plan::Plan;

/// `power-sums`: [`hs_lhs`] on the message `([x]₁, [x²]₁, …, [x^d]₁)`, with `d` the key's degree.
///
/// One tag for a weight vector `c` proves all the integers `Σ cᵢ·xᵢ^l`. They travel in the proof,
/// which so reveals them, and the verifier finishes the program from them in the clear. It serves
/// a program that is a function of such sums for at most [`MAX_VECTORS`](Self::MAX_VECTORS) weight
/// vectors, such as a mean, a variance or a higher moment, and refuses the rest, such as a
/// covariance. Its keys do not grow with the dataset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PowerSums;

impl PowerSums {
    /// The most weight vectors in one proof. Multiples of one vector count once.
    pub const MAX_VECTORS: usize = 4;

    /// The highest power that a key signs.
    pub const MAX_DEGREE: u32 = 64;
}

/// What the proof says about one weight vector.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sums {
    /// `Σ cᵢ·Λᵢ`.
    tag: Compressed<G1Affine>,
    /// `Σ cᵢ·xᵢ^l` for `l` from 1 to `d`.
    #[serde(deserialize_with = "bounded::<_, _, { PowerSums::MAX_DEGREE as usize }>")]
    sums: Vec<Integer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Witness(
    #[serde(deserialize_with = "bounded::<_, _, { PowerSums::MAX_VECTORS }>")] Vec<Sums>,
);

#[derive(Debug)]
pub struct Precomputed {
    steps: plan::Steps,
    /// For each weight vector, `Σ cᵢ·Hᵢ` and the interval of each sum.
    vectors: Vec<(G1Projective, Vec<Interval>)>,
}

const SECURITY: Security = Security::Bits(SECURITY_BITS);

/// The key's degree. A decoded key may claim any.
fn degree(limits: &Limits) -> Result<u32, Error> {
    if limits.degree() > PowerSums::MAX_DEGREE {
        let reason = format!("power-sums goes up to {}", PowerSums::MAX_DEGREE);
        return Err(Error::Unattainable { limit: Limit::Degree, reason });
    }
    Ok(limits.degree())
}

impl Scheme for PowerSums {
    const NAME: &'static str = "power-sums";

    type Signing = SecretKey;
    type Evaluation = ();
    type Verifying = PublicKey;
    type Certificate = Certificate;
    type Signature = Tag;
    type Witness = Witness;
    type Precomputed = Precomputed;

    fn describe(&self) -> Description {
        let assumption = "generic groups on BLS12-381 and a random oracle";
        let (class, notion) = (FunctionClass::PowerSums, "adaptive unforgeability");
        let mut description = Description::new("default", class, SECURITY, assumption, notion);
        description.amortised = true;
        description.open_ended = true;
        description
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        let highest = Plan::new(program, Self::MAX_DEGREE)?.steps.highest_power();
        Ok(Limits::for_program(program, range).with_degree(highest))
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let degree = degree(limits)?;
        if sums::intervals(&[(0, limits.max_values() as i128)], limits.range(), degree).is_err() {
            let reason =
                "the sum of the values' highest powers could pass the 255-bit modulus".into();
            return Err(Error::Unattainable { limit: Limit::Degree, reason });
        }
        let (secret, public) = SecretKey::generate(seed, degree as usize);
        // Each sum is checked against its own interval, and the result follows from them exactly.
        Ok(KeyMaterial::new(secret, (), public, SECURITY, None))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Certificate, Vec<Tag>), Error> {
        let (secret, z) = (key.material(), dataset_key(signing.seed()));
        let certificate =
            secret.certify(&z, &signing.dataset().digest(Self::NAME, key.fingerprint()));
        Ok((certificate, sign::tags(secret, &z, 0, values)))
    }

    fn sign_slot(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        slot: usize,
        value: i64,
    ) -> Result<Tag, Error> {
        Ok(sign::tags(key.material(), &dataset_key(signing.seed()), slot, &[value])[0])
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &SignedDataset<Self>,
    ) -> Result<(), Error> {
        let batch = Batch::new(dataset);
        let mut sums = vec![Scalar::ZERO; degree(key.info().limits())? as usize];
        for (&weight, &value) in batch.weights().iter().zip(dataset.values()) {
            let (mut term, value) = (Scalar::from(weight), signed(value));
            for sum in &mut sums {
                term *= value;
                *sum += term;
            }
        }
        let label = sums::label(batch.weights(), |slot, &weight| (slot, weight));
        batch.check(key.material(), label, &message(sums))
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        dataset: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        let (limits, tags) = (key.info().limits(), dataset.signatures());
        let degree = degree(limits)?;
        let prove = |vector: &plan::Vector| {
            sums::intervals(vector, limits.range(), degree)?;
            let (tags, weights): (Vec<_>, Vec<_>) =
                vector.iter().map(|&(slot, c)| (tags[slot].0, Weight::from_i128(c))).unzip();
            Ok(Sums {
                tag: msm_vartime(&tags, &weights).to_affine().into(),
                sums: sums::exact(vector, dataset.values(), degree).map(Integer).collect(),
            })
        };
        Plan::new(program, degree)?.vectors.iter().map(prove).collect::<Result<_, _>>().map(Witness)
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Precomputed, Error> {
        let limits = key.info().limits();
        let degree = degree(limits)?;
        let Plan { vectors, steps } = Plan::new(program, degree)?;
        let prepare = |vector: &plan::Vector| {
            let intervals = sums::intervals(vector, limits.range(), degree)?;
            Ok((sums::label(vector, |_, &(slot, c)| (slot, Weight::from_i128(c))), intervals))
        };
        Ok(Precomputed {
            steps,
            vectors: vectors.iter().map(prepare).collect::<Result<_, Error>>()?,
        })
    }

    fn check_proof(
        &self,
        statement: &Statement<'_, Self>,
        Precomputed { steps, vectors }: &Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let Witness(claims) = proof.witness();
        Rejection::Shape.unless(claims.len() == vectors.len())?;
        let lhs = statement.key.material().for_dataset(proof.certificate())?;
        lhs.verify(statement, proof, |check| {
            for (Sums { tag, sums }, (label, intervals)) in claims.iter().zip(vectors) {
                Rejection::Shape.unless(sums.len() == intervals.len())?;
                // The equation fixes a sum only modulo the group order.
                let in_range =
                    intervals.iter().zip(sums).all(|(range, sum)| range.contains(&sum.0));
                Rejection::ResultOutOfRange.unless(in_range)?;
                let message = message(sums.iter().map(|sum| reduce(&sum.0)));
                lhs.require_signed(check, tag.decode()?.to_curve(), *label, &message)?;
            }
            Ok(())
        })?;
        let sum =
            |vector: usize, power: u32| -> &BigInt { &claims[vector].sums[power as usize - 1].0 };
        Rejection::Equation.unless(steps.finish(sum) == statement.result)
    }

    fn check_certificate(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        key.material().authenticate(key, dataset, proof)
    }
}

/// `[sum]₁` for each sum.
fn message(sums: impl IntoIterator<Item = Scalar>) -> Vec<G1Projective> {
    sums.into_iter().map(|sum| msm_vartime(&[G1Affine::generator()], &[sum.into()])).collect()
}
