//! The linearly homomorphic signature alone, on each value's powers.

mod centred;
mod local;
mod sign;
mod steps;
mod sums;

use std::ops::RangeInclusive;

use hs_core::{
    DatasetId, Description, Error, EvaluationKey, FunctionClass, Limit, Limits, Program, Proof,
    Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey,
    implement::{
        Abilities, Admitted, Certifying, Compact, KeyMaterial, OpenEnded, Saved, Signing, Statement,
    },
    program::Interval,
    rng::Seed,
    wire::{Integer, bounded},
};
use hs_curve::{
    Checked, Compressed, G1Affine, G1Projective, SECURITY_BITS, Scalar, Weight, msm_vartime,
    reduce, signed, traits::*,
};
use hs_lhs::{Batch, Certificate, PublicKey, SecretKey, Tag, dataset_key};
use serde::{Deserialize, Serialize};

use self::steps::{Plan, Refusal, Steps, Vector};

/// `power-sums`: [`hs_lhs`] on the message `([x]₁, [x²]₁, …, [x^d]₁)`, with `d` the key's degree.
/// **It is our own unreviewed construction.**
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
    pub const MAX_VECTORS: usize = steps::MAX_VECTORS;

    /// The highest power that a key signs.
    pub const MAX_DEGREE: u32 = steps::MAX_DEGREE;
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

/// All that verification needs of the key and the program.
#[derive(Debug, Serialize, Deserialize)]
pub struct Precomputed {
    /// The signer's key for the LHS.
    lhs: PublicKey,
    /// One entry for each weight vector.
    vectors: Vec<Expected>,
    steps: Steps,
}

/// What the verifier knows of one weight vector `c`.
#[derive(Debug, Serialize, Deserialize)]
struct Expected {
    /// `Σ cᵢ·Hᵢ`.
    label: Checked<G1Affine>,
    /// Where each `Σ cᵢ·xᵢ^l` lies, for any data in the key's range.
    intervals: Vec<Interval>,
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

/// Reads `program` as a function of sums of powers up to `degree`. The second reading is tried only
/// where the first needs too many vectors, so no program has two plans.
fn plan(program: &Program, degree: u32) -> Result<Plan, Error> {
    let plan = match local::read(program) {
        Err(Refusal::Vectors) => centred::read(program)?,
        first => first?,
    };
    Limit::Degree.check(plan.steps.highest_power().into(), degree.into())?;
    Ok(plan)
}

impl Scheme for PowerSums {
    const NAME: &'static str = steps::NAME;
    const ABILITIES: Abilities<Self> = Abilities::NONE.open_ended().compact().certifying();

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
        description.unreviewed = true;
        description.caveat = Some("our own unreviewed construction".into());
        description
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        let highest = plan(program, Self::MAX_DEGREE)?.steps.highest_power();
        Ok(Limits::for_program(program, range).with_degree(highest))
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        let degree = degree(limits)?;
        if sums::intervals(&[(0, limits.max_values() as i128)], limits.range(), degree).is_err() {
            let reason =
                "the sum of the values' highest powers could pass the 255-bit modulus".into();
            return Err(Error::Unattainable { limit: Limit::Degree, reason });
        }
        Ok(())
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        self.check_parameters(limits)?;
        let (secret, public) = SecretKey::generate(seed, limits.degree() as usize);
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

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &SignedDataset<Self>,
        _: Admitted,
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
        let prove = |vector: &Vector| {
            sums::intervals(vector, limits.range(), degree)?;
            let (tags, weights): (Vec<_>, Vec<_>) =
                vector.iter().map(|&(slot, c)| (tags[slot].0, Weight::from_i128(c))).unzip();
            Ok(Sums {
                tag: msm_vartime(&tags, &weights).to_affine().into(),
                sums: sums::exact(vector, dataset.values(), degree).map(Integer).collect(),
            })
        };
        plan(program, degree)?.vectors.iter().map(prove).collect::<Result<_, _>>().map(Witness)
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Precomputed, Error> {
        let limits = key.info().limits();
        let degree = degree(limits)?;
        let Plan { vectors, steps } = plan(program, degree)?;
        let prepare = |vector: &Vector| {
            let intervals = sums::intervals(vector, limits.range(), degree)?;
            let label = sums::label(vector, |_, &(slot, c)| (slot, Weight::from_i128(c)));
            Ok(Expected { label: Checked(label.to_affine()), intervals })
        };
        let vectors = vectors.iter().map(prepare).collect::<Result<_, Error>>()?;
        Ok(Precomputed { lhs: key.material().clone(), vectors, steps })
    }

    /// The steps are those of `power-sums` in `docs/schemes/pairing.md`.
    fn check_proof(
        &self,
        statement: &Statement<'_>,
        Precomputed { lhs, vectors, steps }: &Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let Witness(entries) = proof.witness();
        Rejection::Shape.unless(entries.len() == vectors.len())?;
        let lhs = lhs.for_dataset(proof.certificate())?;
        lhs.verify(statement, proof, |check| {
            for (Sums { tag, sums }, Expected { label, intervals }) in entries.iter().zip(vectors) {
                // Step 1: each sum is in its interval. Step 2 fixes it only modulo the group order.
                Rejection::Shape.unless(sums.len() == intervals.len())?;
                let in_range =
                    intervals.iter().zip(sums).all(|(range, sum)| range.contains(&sum.0));
                Rejection::ResultOutOfRange.unless(in_range)?;
                // Step 2: the tag signs these sums under this vector's weights.
                let message = message(sums.iter().map(|sum| reduce(&sum.0)));
                lhs.require_signed(check, tag.decode()?.to_curve(), label.0.into(), &message)?;
            }
            Ok(())
        })?;

        // Step 3: the proved sums give the result.
        let sum = |vector: usize, power: u32| {
            Some(&entries.get(vector)?.sums.get(power.checked_sub(1)? as usize)?.0)
        };
        let outputs = (steps.finish(sum))
            .ok_or_else(|| Error::Malformed("the saved steps are not those of a program".into()))?;
        Rejection::Equation.unless(outputs == statement.result)
    }
}

impl OpenEnded for PowerSums {
    fn sign_slot(
        key: &SigningKey<Self>,
        signing: &Signing,
        slot: usize,
        value: i64,
    ) -> Result<Tag, Error> {
        Ok(sign::tags(key.material(), &dataset_key(signing.seed()), slot, &[value])[0])
    }
}

impl Compact for PowerSums {
    fn save(precomputed: &Precomputed) -> Option<Saved> {
        Some(Saved::new(precomputed))
    }

    fn load(saved: &Saved) -> Result<Precomputed, Error> {
        saved.open()
    }
}

impl Certifying for PowerSums {
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let dataset = dataset.digest(Self::NAME, key.fingerprint());
        key.material().for_dataset(proof.certificate())?.check_certificate(&dataset)
    }
}

/// `[sum]₁` for each sum.
fn message(sums: impl IntoIterator<Item = Scalar>) -> Vec<G1Projective> {
    sums.into_iter().map(|sum| msm_vartime(&[G1Affine::generator()], &[sum.into()])).collect()
}
