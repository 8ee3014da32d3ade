//! The verifier's side. The steps are those of BFKW09 in `docs/schemes/pairing.md`.

use hs_core::{
    Error, Program, Proof, Rejection, SignedDataset, envelope, implement::Statement, rng::Seed,
    wire::Integer,
};
use hs_curve::{
    G1Projective, G2Affine, PairingCheck, Scalar, Weight, msm_vartime, reduce, signed, traits::*,
};
use rayon::prelude::*;

use crate::{
    Bfkw09,
    keys::PublicKey,
    labels::{BASE, Labels},
    linear::{self, Form},
};

/// All that verification needs of the key and the program.
#[derive(Debug)]
pub struct Precomputed {
    key: PublicKey,
    /// The slots that the program reads.
    slots: Vec<usize>,
    outputs: Vec<Form>,
}

impl Precomputed {
    pub(crate) fn new(key: &PublicKey, program: &Program) -> Result<Self, Error> {
        Ok(Self { key: *key, slots: program.slots().to_vec(), outputs: linear::forms(program)? })
    }

    pub(crate) fn check_proof(
        &self,
        statement: &Statement<'_>,
        proof: &Proof<Bfkw09>,
    ) -> Result<(), Error> {
        // Step 1: a point of the subgroup for each output. It comes before the labels, which cost more.
        let witness = proof.witness();
        Rejection::Shape.unless(witness.len() == self.outputs.len())?;
        let sums = witness.par_iter().map(|sum| sum.decode()).collect::<Result<Vec<_>, _>>()?;

        // Step 2. The coefficients that join the outputs depend on all that a forger chooses.
        let labels = Labels::new(statement.key, statement.dataset, proof.certificate());
        let result: Vec<_> = statement.result.iter().cloned().map(Integer).collect();
        let claimed = envelope::digest(&(result, witness));
        let parts = [&labels.identifier[..], statement.program.as_bytes(), &claimed];
        let mut check = PairingCheck::new(&Seed::derive("hs 2 bfkw09 proof check", &parts));

        let labels = labels.all(&self.slots);
        for ((form, y), sum) in self.outputs.iter().zip(statement.result).zip(sums) {
            let value = reduce(y) - form.constant;
            check.equation(equation(&self.key, sum.into(), form.combine(&labels), value));
        }
        Rejection::Equation.unless(check.holds())
    }
}

/// Checks all signatures as one combination, with a 128-bit weight for each that is hashed from
/// the whole dataset.
pub(crate) fn check_signatures(
    key: &PublicKey,
    dataset: &SignedDataset<Bfkw09>,
) -> Result<(), Error> {
    // A random combination would miss a component of small order too often.
    let signatures: Vec<_> = dataset.signatures().iter().map(|signature| signature.0).collect();
    Rejection::Element.unless(signatures.par_iter().all(|point| point.is_torsion_free().into()))?;

    let labels = Labels::new(dataset.key_fingerprint(), dataset.id(), dataset.certificate());
    let contents = envelope::digest(&(dataset.values(), dataset.signatures()));
    let seed = Seed::derive("hs 2 bfkw09 dataset check", &[&labels.identifier, &contents]);
    let mut stream = seed.stream("weights", 0);
    let weights: Vec<_> = signatures.iter().map(|_| Weight::challenge(&mut stream)).collect();

    let label = msm_vartime(&labels.all(&Vec::from_iter(0..weights.len())), &weights);
    let value = weights.iter().zip(dataset.values()).map(|(&c, &x)| Scalar::from(c) * signed(x));
    let mut check = PairingCheck::new(&seed);
    check.equation(equation(key, msm_vartime(&signatures, &weights), label, value.sum()));
    Rejection::Equation.unless(check.holds())
}

/// The terms of `e(σ, [1]₂) = e(label + value·U, [s]₂)`.
fn equation(
    key: &PublicKey,
    signature: G1Projective,
    label: G1Projective,
    value: Scalar,
) -> [(G1Projective, G2Affine); 2] {
    let message = label + msm_vartime(&[*BASE], &[value.into()]);
    [(-signature, G2Affine::generator()), (message, key.0.0)]
}
