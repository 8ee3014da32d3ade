//! Signing a table, proving a function of it and checking the proof, apart from any file.

use std::fmt;

use anyhow::{Result, bail, ensure};
use hs_core::{Error, EvaluationKey, Fingerprint, Scheme, SigningKey, VerifyingKey, rng};

use crate::files::{SignedTable, TableProof};
use crate::function::{Function, Plan, Value};
use crate::manifest::Manifest;
use crate::table::{Column, Selector, Table};
use crate::terminal::quoted;

/// The one failure that exits with 1: a well-formed proof that does not show what was asked.
#[derive(Debug)]
pub struct Invalid(pub String);

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the proof is not valid: {}", self.0)
    }
}

impl std::error::Error for Invalid {}

/// What the server computes and the verifier asks for.
pub struct Question {
    pub function: Function,
    pub columns: Vec<Selector>,
    pub weights: Option<Column>,
}

impl Question {
    pub fn plan(&self, manifest: &Manifest, most_outputs: usize) -> Result<Plan> {
        self.function.plan(manifest, &self.columns, self.weights.as_ref(), most_outputs)
    }
}

/// The dataset that a verifier will accept.
pub struct Expected<'a> {
    pub dataset: &'a str,
    pub count: Option<usize>,
    pub fingerprint: Option<Fingerprint>,
}

pub struct Answer {
    pub value: Value,
    /// The columns that the function read.
    pub columns: Vec<String>,
}

impl Answer {
    /// `mean(grade) = 82.875`
    pub fn sentence(&self, function: &Function) -> String {
        let (name, columns) = (function.name(), self.columns.join(", "));
        match name.contains(['(', '[']) {
            true => format!("{name} on {columns} = {}", self.value),
            false => format!("{name}({columns}) = {}", self.value),
        }
    }
}

pub fn sign<S: Scheme>(
    scheme: &S,
    key: &SigningKey<S>,
    dataset: &str,
    table: &Table,
) -> Result<SignedTable<S>> {
    let manifest = Manifest::new(dataset, table)?;
    match scheme.sign(key, manifest.id().name(), &table.values(), &mut rng::system()) {
        Ok(dataset) => Ok(SignedTable { manifest, dataset }),
        Err(Error::ValueOutOfRange { slot, value, min, max }) => {
            let column = &table.columns[slot / table.rows()];
            bail!(
                "line {}, column {}: scaled by 10^{} the value is {value}, outside the key's range \
                 of {min} to {max}; generate keys with --value-bits {} or with --like",
                table.lines[slot % table.rows()],
                quoted(&column.name),
                column.scale,
                table.value_bits()
            )
        }
        Err(error) => Err(error.into()),
    }
}

pub fn eval<S: Scheme>(
    scheme: &S,
    key: &EvaluationKey<S>,
    signed: &SignedTable<S>,
    question: &Question,
) -> Result<(TableProof<S>, Answer)> {
    let plan = question.plan(&signed.manifest, key.info().limits().outputs())?;
    let (mut sums, mut proofs) = (Vec::new(), Vec::new());
    for program in &plan.programs {
        let (outputs, proof) = scheme.eval(key, &signed.dataset, program)?;
        sums.extend(outputs);
        proofs.push(proof);
    }
    let answer = Answer { value: plan.finish(&sums)?, columns: plan.columns };
    Ok((TableProof { manifest: signed.manifest.clone(), sums, proofs }, answer))
}

pub fn verify<S: Scheme>(
    scheme: &S,
    key: &VerifyingKey<S>,
    proof: &TableProof<S>,
    expected: &Expected,
    question: &Question,
) -> Result<Answer> {
    let manifest = &proof.manifest;
    check_pins(manifest, proof.fingerprint(), expected)?;
    let id = manifest.id();
    // The row count came with the proof. Nothing grows with it until the signer vouches for it.
    scheme.authenticate(key, &id, &proof.proofs[0]).map_err(verdict)?;

    let plan = question.plan(manifest, key.info().limits().outputs())?;
    let outputs: usize = plan.programs.iter().map(|program| program.outputs().len()).sum();
    ensure!(
        proof.proofs.len() == plan.programs.len() && proof.sums.len() == outputs,
        Invalid(format!("it is for another function than {}", quoted(question.function.name())))
    );
    let mut sums = &proof.sums[..];
    for (program, part) in plan.programs.iter().zip(&proof.proofs) {
        let (result, rest) = sums.split_at(program.outputs().len());
        scheme.verify(key, &id, program, result, part).map_err(verdict)?;
        sums = rest;
    }
    Ok(Answer { value: plan.finish(&proof.sums)?, columns: plan.columns })
}

fn check_pins(manifest: &Manifest, signing: Fingerprint, expected: &Expected) -> Result<()> {
    let (found, wanted) = (quoted(&manifest.dataset), quoted(expected.dataset));
    ensure!(
        manifest.dataset == expected.dataset,
        Invalid(format!("it is about the dataset {found}, not {wanted}"))
    );
    if let Some(count) = expected.count.filter(|count| *count != manifest.rows) {
        bail!(Invalid(format!("its row count is {}, not {count}", manifest.rows)));
    }
    if let Some(wanted) = expected.fingerprint.filter(|wanted| *wanted != signing) {
        bail!(Invalid(format!("it is about the version with fingerprint {signing}, not {wanted}")));
    }
    Ok(())
}

/// Tells a proof that fails from a question that the key cannot answer.
fn verdict(error: Error) -> anyhow::Error {
    match error {
        Error::Rejected(rejection) => Invalid(rejection.to_string()).into(),
        Error::WrongKey { .. } => Invalid(error.to_string()).into(),
        _ => error.into(),
    }
}
