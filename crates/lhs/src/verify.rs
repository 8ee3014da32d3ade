//! The verifier's equations.

use hs_core::{Error, Proof, Rejection, Scheme, envelope, implement::Statement, rng::Seed};
use hs_curve::{G1Affine, G1Projective, G2Affine, PairingCheck, traits::*};

use crate::{Certificate, PublicKey, keys::certified_message};

/// A public key and one dataset's decoded certificate.
#[derive(Debug)]
pub struct DatasetVerifier<'a> {
    certificate: &'a Certificate,
    z: G2Affine,
    signature: G1Affine,
    bls: G2Affine,
    v: G2Affine,
    w: Vec<G2Affine>,
}

impl PublicKey {
    /// Decodes the certificate's points. Its signature is not yet checked.
    pub fn for_dataset<'a>(
        &self,
        certificate: &'a Certificate,
    ) -> Result<DatasetVerifier<'a>, Error> {
        let z = certificate.z.decode()?;
        // With `Z` the identity, a tag would not enter its own equation.
        Rejection::Certificate.unless(!bool::from(z.is_identity()))?;
        Ok(DatasetVerifier {
            certificate,
            z,
            signature: certificate.bls.decode()?,
            bls: self.0.get(0)?,
            v: self.0.get(1)?,
            w: (2..self.0.len()).map(|index| self.0.get(index)).collect::<Result<_, _>>()?,
        })
    }
}

impl DatasetVerifier<'_> {
    /// Adds `e(Λ, Z) = e(label, V) + Σ e(M_l, W_l)`, where `label` is `Σ c_i·H_i`.
    pub fn require_signed(
        &self,
        check: &mut PairingCheck,
        tag: G1Projective,
        label: G1Projective,
        message: &[G1Projective],
    ) -> Result<(), Error> {
        Rejection::Shape.unless(message.len() == self.w.len())?;
        let message = message.iter().copied().zip(self.w.iter().copied());
        check.equation([(-tag, self.z), (label, self.v)].into_iter().chain(message));
        Ok(())
    }

    /// Adds the BLS equation that ties `Z` to the dataset with this digest.
    pub fn require_certified(&self, check: &mut PairingCheck, dataset: &[u8; 32]) {
        let message = certified_message(dataset, &self.certificate.z);
        check.equation([(-self.signature.to_curve(), G2Affine::generator()), (message, self.bls)]);
    }

    /// Checks the certificate alone.
    pub fn check_certificate(&self, dataset: &[u8; 32]) -> Result<(), Error> {
        // A single equation draws no coefficient.
        let mut check = PairingCheck::new(&Seed::derive("", &[]));
        self.require_certified(&mut check, dataset);
        Rejection::Certificate.unless(check.holds())
    }

    /// Verifies a proof in one multi-pairing: the certificate, and all that `equations` adds.
    /// The coefficients are hashed from the key, the dataset, the program, the result and the proof.
    pub fn verify<S: Scheme<Certificate = Certificate>>(
        &self,
        statement: &Statement<'_, S>,
        proof: &Proof<S>,
        equations: impl FnOnce(&mut PairingCheck) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let dataset = statement.dataset.digest(S::NAME, statement.key.fingerprint());
        let result: Vec<_> = statement.result.iter().cloned().map(hs_core::wire::Integer).collect();
        let claim = envelope::digest(&(result, self.certificate, proof.witness()));
        let program = statement.program.digest();
        let seed = Seed::derive("hs 1 pairing check", &[&dataset, program.as_bytes(), &claim]);

        let mut check = PairingCheck::new(&seed);
        equations(&mut check)?;
        self.require_certified(&mut check, &dataset);
        self.conclude(check, &dataset)
    }

    /// Runs the check. Only a failure pays for a second one, which names the cause.
    pub(crate) fn conclude(&self, check: PairingCheck, dataset: &[u8; 32]) -> Result<(), Error> {
        if check.holds() {
            return Ok(());
        }
        self.check_certificate(dataset)?;
        Err(Rejection::Equation.into())
    }
}
