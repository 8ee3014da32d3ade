//! Evaluation: the `U` side of a program, on fresh signatures or on those of an earlier proof.

use hs_core::program::{Builder, Gate};
use hs_core::{BigInt, DatasetId, Error, EvaluationKey, Program, Proof};
use hs_core::{Rejection, Scheme, SignedDataset, VerifyingKey};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::certificate::{Labels, column_target};
use crate::circuit::{Machine, Plan, Sides, Wire, gate_degrees};
use crate::keys::admit;
use crate::packed::Packed;
use crate::verify::dataset_matrix;
use crate::{Gvw15, Parameters};

/// For each output, its signature `U`, or in a column proof `U·G⁻¹(t)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Witness(pub(crate) Vec<Packed>);

pub(crate) fn prove(
    key: &EvaluationKey<Gvw15>,
    signed: &SignedDataset<Gvw15>,
    program: &Program,
) -> Result<Witness, Error> {
    let (parameters, ring) = (key.material(), key.material().ring());
    let plan = admit(parameters, key.info(), program)?;
    let labels = Labels::of(key.fingerprint(), signed.id(), signed.certificate());
    let label = labels.for_run(parameters, &plan);
    let t = column_target(parameters, key.fingerprint());
    let outputs = Machine::run(parameters, &plan, Sides::U, t.as_ref(), |slot, sides| {
        let u = (signed.signatures()[slot].0.unpack(ring, parameters.height(), parameters.width()))
            .map_err(|_| Error::Malformed(format!("signature {slot} does not fit the key")))?;
        let x = ring.modulus().centre(signed.values()[slot].into());
        Ok(Wire { x, u: Some(u), v: sides.v.then(|| label(slot)) })
    })?;
    witness(parameters, outputs)
}

/// Packs the outputs, unless one is too long to verify.
fn witness(parameters: &Parameters, outputs: Vec<Wire>) -> Result<Witness, Error> {
    let (shape, ring) = (parameters.shape(), parameters.ring());
    let packed = outputs.into_par_iter().map(|wire| {
        let u = wire.u.unwrap_or_else(|| ring.zeros(shape.height(), shape.proof_columns()));
        Rejection::Norm.unless(u.is_short(shape.proof_bound()))?;
        Ok(Packed::new(ring, &u))
    });
    packed.collect::<Result<_, Error>>().map(Witness)
}

/// The program that feeds the outputs of `first` to `second`: output `i` becomes its slot `i`.
///
/// # Errors
///
/// If `second` reads more values than `first` has outputs, or the whole is not a valid program.
pub fn compose(first: &Program, second: &Program) -> Result<Program, Error> {
    let (needed, length) = (second.inputs(), first.outputs().len());
    if needed > length {
        return Err(Error::DatasetTooShort { needed, length });
    }
    let mut builder = Builder::new();
    let mut outputs = Vec::new();
    for (hop, program) in [first, second].into_iter().enumerate() {
        let mut wires = Vec::with_capacity(program.gates().len());
        for gate in program.gates() {
            wires.push(match *gate {
                Gate::Input(slot) if hop == 0 => builder.input(slot),
                Gate::Input(slot) => outputs[slot],
                Gate::Linear { ref terms, constant } => {
                    builder.linear(terms.iter().map(|&(c, at)| (c, wires[at])), constant)
                }
                Gate::Product(left, right) => builder.mul(wires[left], wires[right]),
            });
        }
        outputs = program.outputs().iter().map(|&at| wires[at]).collect();
    }
    builder.build(outputs)
}

impl Gvw15 {
    /// Runs `second` on the proved `result` of `first`, without the data or its signatures.
    ///
    /// The proof is checked first. The new one verifies for [`compose`]`(first, second)`, and can be
    /// evaluated further in turn. `examples/two_hops.rs` shows all parties.
    ///
    /// # Errors
    ///
    /// If the key has column proofs, the proof is not valid, `second` reads a constant output of
    /// `first`, or the composed program is over the key's limits.
    pub fn eval_further(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        first: &Program,
        result: &[BigInt],
        proof: &Proof<Self>,
        second: &Program,
    ) -> Result<(Vec<BigInt>, Proof<Self>), Error> {
        let (parameters, range) = (key.material().parameters(), key.info().limits().range());
        if parameters.column_proofs() {
            let reason = "a column proof cannot be evaluated further; use ring-128-matrix".into();
            return Err(Error::Unsupported { scheme: Self::NAME, reason });
        }
        self.prepare(key, &compose(first, second)?)?;
        let degrees = gate_degrees(first, |_| 1);
        let degree = |slot: usize| degrees[first.outputs()[slot]];
        if second.slots().iter().any(|&slot| degree(slot) == 0) {
            let reason = "it reads a constant output of the first program";
            return Err(Error::InvalidProgram(reason.into()));
        }
        let plan = Plan::new(parameters.shape(), second, &range, degree);
        plan.check_memory(parameters.shape())?;
        self.verify(key, dataset, first, result, proof)?;
        let values: Vec<i64> = (result.iter().map(i64::try_from).collect::<Result<_, _>>())
            .map_err(|_| Error::InvalidProgram("a result to go on from is over 64 bits".into()))?;

        let (ring, g) = (parameters.ring(), parameters.gadget(1));
        let outputs = dataset_matrix(key, dataset, proof.certificate(), |a| {
            Machine::run(parameters, &plan, Sides::U, None, |slot, sides| {
                let u = proof.witness().0[slot].unpack(
                    ring,
                    parameters.height(),
                    parameters.width(),
                )?;
                let x = ring.modulus().centre(values[slot].into());
                Ok(Wire { x, v: sides.v.then(|| a.hash(ring, &u, x, &g)), u: Some(u) })
            })
        })?;
        let witness = witness(parameters, outputs)?;
        let proof = Proof::from_parts(key.fingerprint(), proof.certificate().clone(), witness);
        Ok((second.evaluate(&values)?, proof))
    }
}
