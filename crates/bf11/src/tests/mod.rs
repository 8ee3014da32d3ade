//! The tests. Most need the inside of keys and signatures.

mod arithmetic;
mod conformance;
mod keys;
mod rejections;
mod shape;

use hs_core::{BigInt, DatasetId, Error, Keys, Limits, Program, Proof, Scheme, SignedDataset, rng};

use crate::{
    Bf11, Signature, Witness,
    flint::{Integer, Poly, Z},
};

const VALUES: [i64; 4] = [7, -200, 0, 255];

/// A key of degree 3, and [`VALUES`] signed under it.
struct Fixture {
    scheme: Bf11,
    keys: Keys<Bf11>,
    signed: SignedDataset<Bf11>,
}

impl Fixture {
    fn new(ring_degree: usize) -> Self {
        Self::with_limits(ring_degree, Limits::new(8, -255..=255).with_degree(3))
    }

    fn with_limits(ring_degree: usize, limits: Limits) -> Self {
        let (scheme, mut rng) = (Bf11 { ring: ring_degree.try_into().unwrap() }, rng::seeded(1));
        let keys = scheme.keygen(&limits.allow_insecure(), &mut rng).unwrap();
        let signed = scheme.sign(&keys.signing, b"data", &VALUES, &mut rng).unwrap();
        Self { scheme, keys, signed }
    }

    fn eval(&self, program: &Program) -> Result<(Vec<BigInt>, Vec<Signature>), Error> {
        let (result, proof) = self.scheme.eval(&self.keys.evaluation, &self.signed, program)?;
        Ok((result, proof.witness().0.clone()))
    }

    fn proof(&self, witness: &[Signature]) -> Proof<Bf11> {
        let salt = self.signed.certificate().clone();
        Proof::from_parts(self.keys.verifying.fingerprint(), salt, Witness(witness.to_vec()))
    }

    fn verify(&self, program: &Program, y: &[BigInt], witness: &[Signature]) -> Result<(), Error> {
        let dataset = DatasetId::new("data", VALUES.len());
        self.scheme.verify(&self.keys.verifying, &dataset, program, y, &self.proof(witness))
    }

    fn unpack(&self, signature: &Signature) -> Poly {
        signature.unpack(self.scheme.ring, 1 << 14).unwrap()
    }

    /// A polynomial of a fresh signature's length with these residues.
    fn with_residues(&self, value: i64, label: i64, seed: u64) -> Poly {
        let bound = self.scheme.ring.fresh_bound().into();
        let trapdoor = self.keys.signing.material();
        trapdoor.sign(&value.into(), &label.into(), &bound, rng::seeded(seed)).unwrap()
    }
}

fn coefficients(s: &Poly) -> Vec<Z> {
    (0..s.degree()).map(|i| s.coefficient(i)).collect()
}

/// Uniform in `[−2^(bits − 1), 2^(bits − 1))`.
fn random_integer(bits: u64, rng: &mut impl rng::Rng) -> Z {
    let limbs: Vec<u64> = (0..bits.div_ceil(64)).map(|_| rng.next_u64()).collect();
    Z::from_limbs(&limbs) % Z::ONE.shifted_left(bits) - Z::ONE.shifted_left(bits - 1)
}

fn random_poly(degree: usize, bits: u64, rng: &mut impl rng::Rng) -> Poly {
    Poly::from_integers((0..degree).map(|_| random_integer(bits, rng)).collect())
}

/// Reads one serde type as another, through CBOR.
fn recode<T: serde::de::DeserializeOwned>(value: &impl serde::Serialize) -> Result<T, String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).map_err(|error| error.to_string())
}
