//! The verifier's equations. The steps are those of the LHS in `docs/schemes/pairing.md`.

use hs_core::{
    BigInt, Error, Fingerprint, Proof, Rejection, Scheme, envelope, implement::Statement,
    rng::Seed, wire::Integer,
};
use hs_curve::{G1Affine, G1Projective, G2Affine, PairingCheck, Weight, msm_vartime, traits::*};
use serde::Serialize;

use crate::{Certificate, PublicKey, keys::certified_message};

/// A public key and one dataset's decoded certificate.
#[derive(Debug)]
pub struct DatasetVerifier<'a> {
    /// The certificate as it was sent, since its bytes are hashed.
    certificate: &'a Certificate,
    /// The dataset's public key, `Z = [1/z]₂`.
    z: G2Affine,
    /// `σ`, the signer's BLS signature on the dataset's digest and `Z`.
    signature: G1Affine,
    /// `K`, the signer's BLS public key.
    bls: G2Affine,
    /// `V = [v]₂`, which pairs with the labels.
    v: G2Affine,
    /// Each `W_l = [w_l]₂`, which pairs with point `l` of the message.
    w: Vec<G2Affine>,
}

impl PublicKey {
    /// Decodes the certificate's points. Its signature is not yet checked.
    pub fn for_dataset<'a>(
        &self,
        certificate: &'a Certificate,
    ) -> Result<DatasetVerifier<'a>, Error> {
        let z = certificate.z.decode()?;
        // Step 1. With `Z` the identity, a tag would not enter its own equation.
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
    /// Step 3. Adds `e(Λ, Z) = e(label, V) + Σ e(M_l, W_l)`, where `label` is `Σ c_i·H_i`.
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

    /// Adds `e(Λ, Z) = e(M, V) + e(row, Σ L_j·W_j)`, for tags `z·(v·M + w_j·H_s)` on a grid that
    /// were summed with the weights `c_s·L_j`. `row` is `Σ c_s·H_s`, and `columns` are the `L_j`.
    pub fn require_grid(
        &self,
        check: &mut PairingCheck,
        tag: G1Projective,
        message: G1Projective,
        row: G1Projective,
        columns: &[Weight],
    ) -> Result<(), Error> {
        let keys = self.w.get(..columns.len()).ok_or(Rejection::Shape)?;
        let column = msm_vartime(keys, columns).to_affine();
        check.equation([(-tag, self.z), (message, self.v), (row, column)]);
        Ok(())
    }

    /// Step 2. Adds `e(σ, [1]₂) = e(C, K)`, which ties `Z` to the dataset with this digest.
    pub fn require_certified(&self, check: &mut PairingCheck, dataset: &[u8; 32]) {
        let message = certified_message(dataset, &self.certificate.z);
        check.equation([(-self.signature.to_curve(), G2Affine::generator()), (message, self.bls)]);
    }

    /// Checks that equation alone.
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
        statement: &Statement<'_>,
        proof: &Proof<S>,
        equations: impl FnOnce(&mut PairingCheck) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let dataset = statement.dataset.digest(S::NAME, statement.key);
        let seed = challenge(
            &dataset,
            statement.program,
            statement.result,
            self.certificate,
            proof.witness(),
        );
        let mut check = PairingCheck::new(&seed);
        equations(&mut check)?;
        self.require_certified(&mut check, &dataset);
        self.conclude(check, &dataset)
    }

    /// Runs the check. Only a failure pays for a second one, which names the cause.
    pub fn conclude(&self, check: PairingCheck, dataset: &[u8; 32]) -> Result<(), Error> {
        if check.holds() {
            return Ok(());
        }
        self.check_certificate(dataset)?;
        Err(Rejection::Equation.into())
    }
}

/// The seed of the coefficients. A forger who could learn them before fixing any one of these could
/// make two false equations cancel.
fn challenge(
    dataset: &[u8; 32],
    program: Fingerprint,
    result: &[BigInt],
    certificate: &Certificate,
    witness: &impl Serialize,
) -> Seed {
    let result: Vec<_> = result.iter().cloned().map(Integer).collect();
    let claim = envelope::digest(&(result, certificate, witness));
    Seed::derive("hs 1 pairing check", &[dataset, program.as_bytes(), &claim])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SecretKey, dataset_key};

    fn certified() -> (PublicKey, Certificate) {
        let seed = Seed::derive("test", &[]);
        let (secret, public) = SecretKey::generate(&seed, 1);
        let certificate = secret.certify(&dataset_key(&seed), &[0; 32]);
        (public, certificate)
    }

    #[test]
    fn the_coefficients_depend_on_everything() {
        let (_, certificate) = certified();
        let other = Certificate { bls: G1Affine::generator().into(), ..certificate.clone() };
        let [p, q] = [1, 2].map(|n| hs_core::Program::variance(n).unwrap().digest());
        let seeds = [
            challenge(&[0; 32], p, &[0.into()], &certificate, &0),
            challenge(&[1; 32], p, &[0.into()], &certificate, &0),
            challenge(&[0; 32], q, &[0.into()], &certificate, &0),
            challenge(&[0; 32], p, &[1.into()], &certificate, &0),
            challenge(&[0; 32], p, &[0.into()], &other, &0),
            challenge(&[0; 32], p, &[0.into()], &certificate, &1),
        ];
        assert_eq!(
            std::collections::HashSet::from(seeds.map(|seed| seed.bytes::<32>(""))).len(),
            6
        );
    }

    #[test]
    fn the_identity_is_no_dataset_key_and_a_message_has_the_keys_width() {
        let (public, certificate) = certified();
        let identity = Certificate { z: G2Affine::identity().into(), ..certificate.clone() };
        assert!(matches!(
            public.for_dataset(&identity),
            Err(Error::Rejected(Rejection::Certificate))
        ));

        let (verifier, p) = (public.for_dataset(&certificate).unwrap(), G1Projective::generator());
        let mut check = PairingCheck::new(&Seed::derive("test", &[]));
        let accepted = [0, 1, 2]
            .map(|width| verifier.require_signed(&mut check, p, p, &vec![p; width]).is_ok());
        assert_eq!(accepted, [false, true, false]);
    }
}
