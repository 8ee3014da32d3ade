//! Boneh and Freeman's "Homomorphic Signatures for Polynomial Functions" (BF11).
//!
//! **Every preset is insecure**: lattice reduction on the public key alone forges proofs. The
//! scheme is here for comparison, as the first one for polynomials.
//!
//! ```
//! use hs_bf11::{Bf11, Preset};
//! use hs_core::{DatasetId, Limits, Program, Scheme, rng};
//!
//! let scheme = Bf11::new(Preset::N64);
//! let limits = Limits::new(3, 0..=255).allow_insecure();
//! let keys = scheme.keygen(&limits, &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"readings", &[1, 2, 3], &mut rng::system())?;
//!
//! let program = Program::variance(3)?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//! assert_eq!(result, [14.into(), 36.into()]);
//! scheme.verify(&keys.verifying, &DatasetId::new("readings", 3), &program, &result, &proof)?;
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! # Equations
//!
//! In `R = Z[X]/(X^N + 1)`, the public key is two prime ideals `(p, X − a)` and `(q, X − b)`, and
//! the secret key is a short generator of each. Slot `i` has a hashed label `αᵢ ∈ Z_q`.
//!
//! - **Sign** `xᵢ` with a Gaussian `sᵢ ∈ R` such that `sᵢ(a) ≡ xᵢ (mod p)` and `sᵢ(b) ≡ αᵢ (mod q)`.
//! - **Evaluate** `f` as `s = f(s₀, s₁, …)` in `R`.
//! - **Verify** that `s(a) ≡ y (mod p)`, that `s(b) ≡ f(α₀, α₁, …) (mod q)`, and that `‖s‖` is
//!   within the bound from running `f` on norms.
//!
//! # Deviations
//!
//! The paper is at <https://doi.org/10.1007/978-3-642-20465-4_10>, and `SECURITY.md` says what has
//! been checked against it. The ring instance, the sampler, the bounds and the parameters are this
//! project's own. Labels are salted,
//! and the verifier runs the program on them, so any circuit up to the key's degree is served.
//!
//! Everything is variable-time, and the temporaries inside FLINT are not wiped. Proofs do not hide
//! the data. FLINT, GMP and MPFR are under the LGPL and are linked statically.

mod circuit;
mod coset;
mod eval;
mod flint;
mod ideal;
mod keys;
mod labels;
mod norms;
mod params;
mod sampler;
mod search;
mod sign;
mod signature;
#[cfg(test)]
mod tests;
mod verify;
mod witness;

use hs_core::{
    Description, Error, EvaluationKey, FunctionClass, Limit, Limits, Program, Proof, Scheme,
    Security, SignedDataset, SigningKey, VerifyingKey,
    implement::{Admitted, KeyMaterial, Signing, Statement},
    rng::Seed,
};
pub use params::Preset;

use crate::{
    flint::Integer,
    keys::{Ideals, Trapdoor},
    labels::Salt,
    norms::{MAX_DEGREE, NormBounds},
    params::Ring,
    signature::Signature,
    witness::{MAX_OUTPUTS, Witness},
};

const NAME: &str = "bf11";

/// The scheme at one ring degree. **It is insecure at every degree.**
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bf11 {
    ring: Ring,
}

impl Bf11 {
    /// The scheme for this preset.
    pub const fn new(preset: Preset) -> Self {
        Self { ring: Ring::of(preset) }
    }
}

impl Scheme for Bf11 {
    const NAME: &'static str = NAME;

    type Signing = Trapdoor;
    type Evaluation = Ring;
    type Verifying = Ideals;
    type Certificate = Salt;
    type Signature = Signature;
    type Witness = Witness;
    type Precomputed = (VerifyingKey<Self>, Program, NormBounds);

    fn describe(&self) -> Description {
        Description::new(
            format!("n{}", self.ring.degree()),
            FunctionClass::Polynomials,
            Security::Insecure("lattice reduction on the public key forges proofs".into()),
            "short vectors in ideal lattices, which are easy to find at these sizes",
            "adaptive unforgeability in the random oracle model, void at these sizes",
        )
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        if limits.degree() > MAX_DEGREE {
            let reason = format!("{NAME} serves degrees up to {MAX_DEGREE}");
            return Err(Error::Unattainable { limit: Limit::Degree, reason });
        }
        if limits.outputs() > MAX_OUTPUTS {
            let reason = format!("{NAME} serves up to {MAX_OUTPUTS} outputs");
            return Err(Error::Unattainable { limit: Limit::Outputs, reason });
        }
        Ok(())
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        self.check_parameters(limits)?;
        let trapdoor = Trapdoor::generate(self.ring, seed);
        let ideals = trapdoor.ideals.clone();
        let p = ideals.values.prime().to_big();
        Ok(KeyMaterial::new(trapdoor, self.ring, ideals, self.describe().security, Some(p)))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Salt, Vec<Signature>), Error> {
        sign::sign_values(key, signing, values)
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        verify::check_signatures(key, signed)
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        eval::prove(key, signed, program)
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error> {
        key.material().check_modulus(key.info())?;
        let bounds = NormBounds::new(key.material().ring, key.info().limits(), program)?;
        Ok((key.clone(), program.clone(), bounds))
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        precomputed: &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        verify::check_proof(statement, precomputed, proof)
    }
}
