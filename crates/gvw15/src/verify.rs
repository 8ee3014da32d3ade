//! Verification: `A·U + y·G = V` with `U` short, or for a column `A·u + y·t = V·G⁻¹(t)`.
//! The steps are those of "Verification" in `docs/schemes/gvw15.md`.

use hs_core::implement::Statement;
use hs_core::{BigInt, DatasetId, Error, Proof, Rejection, SignedDataset};
use hs_core::{VerifyingKey, progress::Stage};
use rayon::prelude::*;

use crate::certificate::{Binding, Certificate, Labels};
use crate::keys::Anchor;
use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::prepared::{Mode, Precomputed, targets};
use crate::trapdoor::PublicMatrix;
use crate::{Gvw15, Parameters};

/// Checks the certificate, and hands `work` the matrix `A` that the dataset was signed under.
pub(crate) fn dataset_matrix<T>(
    key: &VerifyingKey<Gvw15>,
    dataset: &DatasetId,
    certificate: &Certificate,
    work: impl FnOnce(&PublicMatrix) -> Result<T, Error>,
) -> Result<T, Error> {
    match &key.material().anchor {
        Anchor::Salted(a) => {
            Rejection::Certificate.unless(matches!(certificate.0, Binding::Salted(_)))?;
            work(a)
        }
        Anchor::Amortised(certifier) => {
            let packed = certifier.check(key.fingerprint(), dataset, certificate)?;
            work(&PublicMatrix::new(key.material().parameters(), packed)?)
        }
    }
}

/// `A·u + x·base`, if `u` has the shape that `base` calls for and is within `bound`.
fn open(
    parameters: &Parameters,
    a: &PublicMatrix,
    (u, bound): (&Packed, f64),
    (x, base): (i64, &Matrix),
) -> Result<Matrix, Error> {
    // Step 3: the shape, and the one valid encoding.
    let u = u.unpack(parameters.ring(), parameters.height(), base.columns)?;
    // Step 4. Without the bound, linear algebra would open any `V` to any value.
    Rejection::Norm.unless(u.is_short(bound))?;
    Ok(a.hash(parameters.ring(), &u, x, base))
}

fn residue(y: &BigInt, q: u64) -> i64 {
    i64::try_from(y % q).expect("a remainder is below the modulus")
}

/// The left side of each output's equation: `A·U + y·G`, or for a column `A·u + y·t`.
fn open_outputs(
    Precomputed { parameters, column, .. }: &Precomputed,
    a: &PublicMatrix,
    witness: &[Packed],
    result: &[BigInt],
) -> Result<Vec<Matrix>, Error> {
    let base = column.clone().unwrap_or_else(|| parameters.gadget(1));
    let bound = parameters.shape().proof_bound();
    let open_one =
        |(u, y)| open(parameters, a, (u, bound), (residue(y, parameters.modulus()), &base));
    // Collected in order, so that the reason for a rejection does not depend on the threads.
    let opened: Vec<_> = witness.par_iter().zip(result).map(open_one).collect();
    opened.into_iter().collect()
}

pub(crate) fn check_proof(
    statement: &Statement<'_>,
    precomputed: &Precomputed,
    proof: &Proof<Gvw15>,
) -> Result<(), Error> {
    let Precomputed { parameters, column, mode: Mode::Salted { key, plan } } = precomputed else {
        return check_amortised(statement, precomputed, proof);
    };
    let &Statement { dataset, result, .. } = statement;
    let (certificate, witness) = (proof.certificate(), &proof.witness().0);
    // Step 1.
    Rejection::Shape.unless(witness.len() == result.len())?;
    // Steps 2 to 4.
    let opened = dataset_matrix(key, dataset, certificate, |a| {
        open_outputs(precomputed, a, witness, result)
    })?;
    // Step 5. The labels are what ties the proof to this dataset.
    let labels = Labels::of(key.fingerprint(), dataset, certificate);
    Rejection::Equation.unless(opened == targets(parameters, plan, column.as_ref(), &labels)?)
}

/// The same steps in the amortised mode, which needs neither the key nor the program.
fn check_amortised(
    statement: &Statement<'_>,
    precomputed: &Precomputed,
    proof: &Proof<Gvw15>,
) -> Result<(), Error> {
    let Mode::Amortised { certifier, targets } = &precomputed.mode else {
        return Err(Rejection::Certificate.into());
    };
    let witness = &proof.witness().0;
    // Step 1.
    Rejection::Shape.unless(witness.len() == statement.result.len())?;
    // Step 2. Here the certified `A` is what ties the proof to this dataset.
    let certified = certifier.check(statement.key, statement.dataset, proof.certificate())?;
    let a = PublicMatrix::new(&precomputed.parameters, certified)?;
    // Steps 3 to 5.
    Rejection::Equation
        .unless(open_outputs(precomputed, &a, witness, statement.result)? == *targets)
}

/// Checks each signature against the bound for fresh ones, on which the noise estimate rests.
pub(crate) fn check_signatures(
    key: &VerifyingKey<Gvw15>,
    signed: &SignedDataset<Gvw15>,
) -> Result<(), Error> {
    let parameters = key.material().parameters();
    let labels = Labels::of(key.fingerprint(), signed.id(), signed.certificate());
    let (g, bound) = (parameters.gadget(1), parameters.shape().norm_bound(1));
    dataset_matrix(key, signed.id(), signed.certificate(), |a| {
        let progress = Stage::start("checking signatures", signed.values().len() as u64);
        let check = |(slot, (signature, &x)): (usize, (&crate::Signature, &i64))| {
            let opened = open(parameters, a, (&signature.0, bound), (x, &g))?;
            progress.advance(1);
            Rejection::Equation.unless(opened == labels.get(parameters, slot))
        };
        let signatures = signed.signatures().par_iter().zip(signed.values()).enumerate();
        signatures.map(check).find_first(Result::is_err).unwrap_or(Ok(()))
    })
}
