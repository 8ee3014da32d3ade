//! The trait.

use std::{fmt::Debug, ops::RangeInclusive};

use num_bigint::BigInt;
use zeroize::ZeroizeOnDrop;

use crate::{
    DatasetId, Description, Error, EvaluationKey, Keys, Limits, OpenDataset, Prepared, Program,
    Proof, Rejection, Security, SignedDataset, SigningKey, VerifyingKey,
    dataset::check_reach,
    envelope,
    implement::{Claim, KeyMaterial, Part, Saved, Signing, Statement},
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
pub trait Scheme: Clone + Debug + Send + Sync + 'static {
    /// The name in files, tables and flags.
    const NAME: &'static str;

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
        Ok(Keys::new(description.preset, limits, material, &seed))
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
    ) -> Result<(OpenDataset<'_, Self>, SignedDataset<Self>), Error>
    where
        R: CryptoRng + ?Sized,
    {
        if !self.describe().open_ended {
            return Err(no_open_datasets::<Self>());
        }
        let id = DatasetId::open_ended(name);
        let signing = Signing::new(key, id.clone(), &[], rng);
        let (certificate, none) = self.sign_values(key, &signing, &[])?;
        let empty = SignedDataset::from_parts(key.fingerprint(), id, vec![], certificate, none)?;
        let (key, fingerprint) = (key.clone(), empty.fingerprint());
        Ok((OpenDataset { scheme: self, key, signing, fingerprint, next_slot: 0 }, empty))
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
            None => Rejection::Dataset.unless(self.describe().open_ended)?,
            Some(_) => {}
        }
        key.info().limits().check_values(signed.values())?;
        self.check_signatures(key, signed)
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
        self.check_certificate(key, dataset, proof)
    }

    /// *Hook.* Derives parameters from `limits`, and keys from `seed` alone.
    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error>;

    /// *Hook*, for schemes whose [`generate`](Self::generate) can refuse. Makes the same refusals.
    fn check_parameters(&self, _limits: &Limits) -> Result<(), Error> {
        Ok(())
    }

    /// *Hook.* Certifies the dataset and signs each value, all of which are within the limits.
    /// `values` is empty only when an open-ended dataset starts.
    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Self::Certificate, Vec<Self::Signature>), Error>;

    /// *Hook*, for open-ended datasets only. Signs one value at a slot that `signing` has not used.
    fn sign_slot(
        &self,
        _key: &SigningKey<Self>,
        _signing: &Signing,
        _slot: usize,
        _value: i64,
    ) -> Result<Self::Signature, Error> {
        Err(no_open_datasets::<Self>())
    }

    /// *Hook.* Checks the certificate and every signature against the dataset's own identity.
    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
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
        statement: &Statement<'_, Self>,
        precomputed: &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error>;

    /// *Hook*, for schemes whose certificate is a signature. Checks that signature alone.
    fn check_certificate(
        &self,
        _key: &VerifyingKey<Self>,
        _dataset: &DatasetId,
        _proof: &Proof<Self>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// *Hook*, for schemes that can verify from `precomputed` with neither the key nor the program.
    /// Such a scheme also writes [`load_precomputed`](Self::load_precomputed) and
    /// [`check_claim`](Self::check_claim). With `None`, a saved [`Prepared`] holds those two.
    fn save_precomputed(_precomputed: &Self::Precomputed) -> Option<Saved> {
        None
    }

    /// *Hook.* Reads what [`save_precomputed`](Self::save_precomputed) wrote, so that it would
    /// write the same again.
    fn load_precomputed(_saved: &Saved) -> Result<Self::Precomputed, Error> {
        Err(no_compact_form::<Self>())
    }

    /// *Hook.* Makes every check of [`check_proof`](Self::check_proof), from a loaded `precomputed`.
    fn check_claim(
        &self,
        _claim: &Claim<'_>,
        _precomputed: &Self::Precomputed,
        _proof: &Proof<Self>,
    ) -> Result<(), Error> {
        Err(no_compact_form::<Self>())
    }
}

fn no_compact_form<S: Scheme>() -> Error {
    let reason = "it cannot verify without the key and the program".into();
    Error::Unsupported { scheme: S::NAME, reason }
}

fn no_open_datasets<S: Scheme>() -> Error {
    Error::Unsupported { scheme: S::NAME, reason: "it has no open-ended datasets".into() }
}
