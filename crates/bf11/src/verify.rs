//! Verification: the norm, the value and the label. The steps are those of `docs/schemes/bf11.md`.

use hs_core::{
    Error, Program, Proof, Rejection, SignedDataset, VerifyingKey, implement::Statement,
    progress::Stage,
};
use rayon::prelude::*;

use crate::{
    Bf11, Ideals, NormBounds, Signature, Witness, circuit,
    flint::{Integer, Poly, Z},
    labels::Labels,
};

impl Ideals {
    /// Checks that `‖s‖ ≤ bound`, `s(a) ≡ value (mod p)` and `s(b) ≡ label (mod q)`.
    pub(crate) fn check(&self, s: &Poly, value: &Z, label: &Z, bound: &Z) -> Result<(), Error> {
        // Step 1. Anyone can find a long polynomial with two given residues.
        Rejection::Norm.unless(s.dot(s) <= bound * bound)?;
        // Step 2: it signs this value.
        Rejection::Equation.unless(self.values.has_residue(s, value))?;
        // Step 3: it comes from this program, on this signing of this dataset.
        Rejection::Equation.unless(self.labels.has_residue(s, label))
    }

    fn unpack(&self, signature: &Signature, bound: &Z) -> Result<Poly, Error> {
        signature.unpack(self.ring, bound.bits())
    }
}

pub(crate) fn check_proof(
    statement: &Statement<'_>,
    (key, program, NormBounds(bounds)): &(VerifyingKey<Bf11>, Program, NormBounds),
    proof: &Proof<Bf11>,
) -> Result<(), Error> {
    let &Statement { dataset, result, .. } = statement;
    let (ideals, Witness(signatures)) = (key.material(), proof.witness());
    Rejection::Shape.unless(signatures.len() == result.len())?;
    let labels = Labels::new(ideals, key.fingerprint(), dataset, proof.certificate());
    // `f(α₀, α₁, …)` for each output.
    let output_labels = circuit::run(&labels, program, ideals.ring, "verifying")?;
    for (i, signature) in signatures.iter().enumerate() {
        let s = ideals.unpack(signature, &bounds[i])?;
        ideals.check(&s, &Z::from_big(&result[i]), &output_labels[i], &bounds[i])?;
    }
    Ok(())
}

pub(crate) fn check_signatures(
    key: &VerifyingKey<Bf11>,
    signed: &SignedDataset<Bf11>,
) -> Result<(), Error> {
    let ideals = key.material();
    ideals.check_modulus(key.info())?;
    let labels = Labels::new(ideals, key.fingerprint(), signed.id(), signed.certificate());
    let bound = ideals.ring.fresh_bound().into();
    let stage = Stage::start("checking signatures", signed.values().len() as u64);
    let entries = signed.signatures().par_iter().zip(signed.values()).enumerate();
    let first_fault = entries.find_map_first(|(slot, (signature, &value))| {
        stage.advance(1);
        let s = ideals.unpack(signature, &bound);
        s.and_then(|s| ideals.check(&s, &value.into(), &labels.at(slot), &bound)).err()
    });
    first_fault.map_or(Ok(()), Err)
}
