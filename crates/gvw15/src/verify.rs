//! Verification: `A·U + y·G = V` with `U` short, or for a column `A·u + y·t = V·G⁻¹(t)`.

use std::borrow::Cow;

use hs_core::implement::Statement;
use hs_core::{BigInt, DatasetId, Error, Program, Proof, Rejection, SignedDataset};
use hs_core::{VerifyingKey, progress::Stage};
use rayon::prelude::*;

use crate::certificate::{Binding, Certificate, Labels, column_target};
use crate::circuit::{Machine, Plan, Sides, Wire};
use crate::evaluate::admit;
use crate::keys::Anchor;
use crate::matrix::{Matrix, Packed};
use crate::trapdoor::PublicMatrix;
use crate::{Gvw15, Parameters};

/// The program's plan and, in the amortised mode, the `V` of each output.
#[derive(Debug)]
pub struct Precomputed {
    plan: Plan,
    t: Option<Matrix>,
    fixed_targets: Option<Vec<Matrix>>,
}

impl Precomputed {
    pub(crate) fn new(key: &VerifyingKey<Gvw15>, program: &Program) -> Result<Self, Error> {
        let parameters = key.material().parameters();
        let plan = admit(parameters, key.info(), program)?;
        let t = column_target(parameters, key.fingerprint());
        let mut precomputed = Self { plan, t, fixed_targets: None };
        if let Anchor::Amortised(_) = key.material().anchor {
            let labels = Labels::fixed(key.fingerprint());
            precomputed.fixed_targets = Some(precomputed.targets(parameters, &labels)?);
        }
        Ok(precomputed)
    }

    /// `V`, or `V·G⁻¹(t)`, for each output.
    fn targets(&self, parameters: &Parameters, labels: &Labels) -> Result<Vec<Matrix>, Error> {
        let outputs =
            Machine::run(parameters, &self.plan, Sides::V, self.t.as_ref(), |slot, _| {
                Ok(Wire { v: Some(labels.get(parameters, slot)), ..Wire::default() })
            })?;
        let zero =
            || parameters.ring().zeros(parameters.rank(), parameters.shape().proof_columns());
        Ok(outputs.into_iter().map(|wire| wire.v.unwrap_or_else(zero)).collect())
    }
}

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
    let u = u.unpack(parameters.ring(), parameters.height(), base.columns)?;
    Rejection::Norm.unless(u.is_short(bound))?;
    Ok(a.hash(parameters.ring(), &u, x, base))
}

fn residue(y: &BigInt, q: u64) -> i64 {
    i64::try_from(y % q).expect("a remainder is below the modulus")
}

pub(crate) fn check_proof(
    statement: &Statement<'_, Gvw15>,
    precomputed: &Precomputed,
    proof: &Proof<Gvw15>,
) -> Result<(), Error> {
    let &Statement { key, dataset, result, .. } = statement;
    let (parameters, witness) = (key.material().parameters(), &proof.witness().0);
    Rejection::Shape.unless(witness.len() == result.len())?;
    let base = precomputed.t.clone().unwrap_or_else(|| parameters.gadget(1));
    let bound = parameters.shape().proof_bound();
    let opened = dataset_matrix(key, dataset, proof.certificate(), |a| {
        let claims = witness.par_iter().zip(result);
        // Collected in order, so that the reason for a rejection does not depend on the threads.
        let opened: Vec<_> = claims
            .map(|(u, y)| {
                open(parameters, a, (u, bound), (residue(y, parameters.modulus()), &base))
            })
            .collect();
        opened.into_iter().collect::<Result<Vec<_>, _>>()
    })?;
    let targets = match &precomputed.fixed_targets {
        Some(targets) => Cow::Borrowed(targets),
        None => {
            let labels = Labels::of(key.fingerprint(), dataset, proof.certificate());
            Cow::Owned(precomputed.targets(parameters, &labels)?)
        }
    };
    Rejection::Equation.unless(opened == *targets)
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
