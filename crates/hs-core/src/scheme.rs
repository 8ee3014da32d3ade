//! The trait.

use std::{fmt::Debug, ops::RangeInclusive};

use num_bigint::BigInt;
use zeroize::ZeroizeOnDrop;

use crate::{
    DatasetId, Description, Error, EvaluationKey, Keys, Limits, OpenDataset, Prepared, Program,
    Proof, Rejection, Security, SignedDataset, SigningKey, VerifyingKey,
    abilities::lacks,
    dataset::check_reach,
    envelope,
    implement::{Abilities, Admitted, KeyMaterial, Part, Signing, Statement},
    keys::check_same_key,
    rng::{CryptoRng, Seed},
};

/// A homomorphic signature scheme. A value of the type is one preset.
///
/// The preset matters only to key generation. Keys carry their parameters, so any preset of a
/// scheme works with any of its keys.
///
/// **To use a scheme**, call [`keygen`](Self::keygen), [`sign`](Self::sign), [`eval`](Self::eval)
/// and [`verify`](Self::verify), or [`prepare`](Self::prepare) once and
/// [`verify_prepared`](Self::verify_prepared) for each dataset.
///
/// **To implement one**, write the methods marked *Hook*. The provided methods make the checks
/// that every scheme needs and then call the hooks; leave them as they are. A hook may be handed
/// anything that decodes, and must answer inconsistent material with an error, never a panic.
/// What only some schemes can do is in the traits that [`Abilities`] lists.
pub trait Scheme: Clone + Debug + Send + Sync + 'static {
    /// The name in files, tables and flags.
    const NAME: &'static str;
    /// The optional traits that it implements.
    const ABILITIES: Abilities<Self> = Abilities::NONE;

    /// The scheme's part of a [`SigningKey`].
    type Signing: Part + ZeroizeOnDrop;
    /// The scheme's part of an [`EvaluationKey`].
    type Evaluation: Part;
    /// The scheme's part of a [`VerifyingKey`].
    type Verifying: Part;
    /// What is fresh in each signing of a dataset, such as a salt or a certified dataset key.
    /// It travels in every proof.
    type Certificate: Part + Clone;
    /// The signature on one value.
    type Signature: Part + Clone;
    /// What evaluation adds to the certificate to make a [`Proof`].
    type Witness: Part + Clone;
    /// The scheme's part of a [`Prepared`].
    type Precomputed: Send + Sync + 'static;

    /// What this preset computes, and what its security rests on.
    fn describe(&self) -> Description;

    /// The limits of the smallest key that serves `program` on values in `range`. A scheme
    /// overrides this if its width, its degree or its noise budget follows from the program.
    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        Ok(Limits::for_program(program, range))
    }

    /// Refuses the limits for which [`keygen`](Self::keygen) has no key, without generating one.
    /// It does not ask for the opt-in to insecure parameters.
    fn check_limits(&self, limits: &Limits) -> Result<(), Error> {
        limits.validate()?;
        self.check_parameters(limits)
    }

    /// Generates the three keys, or refuses and names the limit in the way.
    fn keygen<R>(&self, limits: &Limits, rng: &mut R) -> Result<Keys<Self>, Error>
    where
        R: CryptoRng + ?Sized,
    {
        let check_opt_in = |security: &Security| match security {
            Security::Insecure(why) if !limits.allows_insecure() => {
                Err(Error::Insecure(why.clone()))
            }
            _ => Ok(()),
        };
        crate::cpu::check()?;
        limits.validate()?;
        let description = self.describe();
        check_opt_in(&description.security)?;
        // Keys of two sizes must not share a trapdoor, even from one state of `rng`: the larger
        // would publish the point that the smaller withholds.
        let limits_digest = envelope::digest(limits);
        let context = [Self::NAME.as_bytes(), description.preset.as_bytes(), &limits_digest];
        let seed = Seed::fresh("hs 1 key generation", rng, &context);
        let material = self.generate(limits, &seed)?;
        check_opt_in(&material.security)?;
        Ok(Keys::new(description, limits, material, &seed))
    }

    /// Signs `values` as the dataset `name`.
    ///
    /// Signing twice under one name is safe: both versions verify, their signatures do not mix,
    /// and [`Proof::fingerprint`] tells them apart.
    fn sign<R>(
        &self,
        key: &SigningKey<Self>,
        name: &[u8],
        values: &[i64],
        rng: &mut R,
    ) -> Result<SignedDataset<Self>, Error>
    where
        R: CryptoRng + ?Sized,
    {
        if values.is_empty() {
            return Err(Error::EmptyDataset);
        }
        key.info().limits().check_values(values)?;
        let id = DatasetId::new(name, values.len());
        let signing = Signing::new(key, id.clone(), values, rng);
        let (certificate, signatures) = self.sign_values(key, &signing, values)?;
        SignedDataset::from_parts(key.fingerprint(), id, values.to_vec(), certificate, signatures)
    }

    /// Starts a dataset that is signed value by value, if [`Description::open_ended`] says so.
    /// Returns the signer's handle, and the empty dataset for the server to
    /// [`push`](SignedDataset::push) onto. Verifiers ask for [`DatasetId::open_ended`].
    ///
    /// There are no values yet to hash into the dataset key, so here `rng` must not repeat:
    /// two handles opened under one name with the same random bytes sign each slot twice.
    fn open_dataset<R>(
        &self,
        key: &SigningKey<Self>,
        name: &[u8],
        rng: &mut R,
    ) -> Result<(OpenDataset<Self>, SignedDataset<Self>), Error>
    where
        R: CryptoRng + ?Sized,
    {
        let sign_slot =
            Self::ABILITIES.sign_slot.ok_or_else(|| lacks::<Self>("open-ended datasets"))?;
        let id = DatasetId::open_ended(name);
        let signing = Signing::new(key, id.clone(), &[], rng);
        let (certificate, none) = self.sign_values(key, &signing, &[])?;
        let empty = SignedDataset::from_parts(key.fingerprint(), id, vec![], certificate, none)?;
        let (key, fingerprint) = (key.clone(), empty.fingerprint());
        Ok((OpenDataset { sign_slot, key, signing, fingerprint, next_slot: 0 }, empty))
    }

    /// Checks on receipt that `signed` is the dataset `dataset`, with every signature valid.
    fn check_dataset(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        signed: &SignedDataset<Self>,
    ) -> Result<(), Error> {
        check_same_key(key.fingerprint(), signed.key_fingerprint())?;
        Rejection::Dataset.unless(signed.id() == dataset)?;
        // With no signature to check, only a signed certificate could tell a real dataset.
        match dataset.length() {
            Some(0) => return Err(Error::EmptyDataset),
            None => Rejection::Dataset.unless(Self::ABILITIES.sign_slot.is_some())?,
            Some(_) => {}
        }
        key.info().limits().check_values(signed.values())?;
        self.check_signatures(key, signed, Admitted(()))
    }

    /// Runs `program` on the dataset. Returns its exact outputs and their proof.
    fn eval(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<(Vec<BigInt>, Proof<Self>), Error> {
        check_same_key(key.fingerprint(), signed.key_fingerprint())?;
        key.info().limits().check_values(signed.values())?;
        check_reach(program, signed.values().len())?;
        key.info().admit(program)?;
        let witness = self.prove(key, signed, program)?;
        let proof = Proof::from_parts(key.fingerprint(), signed.certificate().clone(), witness);
        Ok((program.evaluate(signed.values())?, proof))
    }

    /// Checks that `result` is what `program` gives on the signed dataset `dataset`.
    fn verify(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        program: &Program,
        result: &[BigInt],
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        self.verify_prepared(&self.prepare(key, program)?, dataset, result, proof)
    }

    /// Does the part of verification that depends only on the key and the program.
    /// The outcome can be saved; see [`Prepared`].
    fn prepare(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Prepared<Self>, Error> {
        Prepared::new(self, key, program)
    }

    /// Does the rest of [`verify`](Self::verify).
    fn verify_prepared(
        &self,
        prepared: &Prepared<Self>,
        dataset: &DatasetId,
        result: &[BigInt],
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        prepared.verify(self, dataset, result, proof)
    }

    /// Checks cheaply that the signer vouched for `dataset`. **It does not verify any result.**
    ///
    /// Call it before building a program for a length that came with the proof. A scheme whose
    /// certificate is only a salt can check no more than that the length is within the key's limit.
    fn authenticate(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        check_same_key(key.fingerprint(), proof.key_fingerprint())?;
        let max_values = key.info().limits().max_values();
        Rejection::Certificate.unless(dataset.length().is_none_or(|n| n <= max_values))?;
        match Self::ABILITIES.check_certificate {
            Some(check) => check(key, dataset, proof, Admitted(())),
            None => Ok(()),
        }
    }

    /// *Hook.* Derives parameters from `limits`, and keys from `seed` alone.
    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error>;

    /// *Hook.* Makes the refusals of [`generate`](Self::generate), without its work.
    fn check_parameters(&self, limits: &Limits) -> Result<(), Error>;

    /// *Hook.* Certifies the dataset and signs each value, all of which are within the limits.
    /// `values` is empty only when an open-ended dataset starts.
    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Self::Certificate, Vec<Self::Signature>), Error>;

    /// *Hook.* Checks the certificate and every signature against the dataset's own identity.
    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error>;

    /// *Hook.* Derives the witness, or refuses a program over the scheme's own limits. The dataset
    /// has every slot that the program reads.
    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Self::Witness, Error>;

    /// *Hook.* Precomputes for `program`, or refuses one over the scheme's own limits.
    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error>;

    /// *Hook.* Checks the whole proof, its certificate included.
    fn check_proof(
        &self,
        statement: &Statement<'_>,
        precomputed: &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error>;
}
