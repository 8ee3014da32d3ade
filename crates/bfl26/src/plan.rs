//! What the verifier works out once for a program.

use hs_core::{Error, Limits, Program};
use hs_curve::{Checked, G1Affine, G2Affine};
use hs_fc::circuit::{Circuit, CircuitPlan};
use serde::{Deserialize, Serialize};

use crate::{keys::CheckingKey, parameters::Parameters};

/// All that the equations need of the key and the program.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Plan {
    /// For each layer, its `Φ`, `Γ` and `Θ`.
    pub(crate) layers: CircuitPlan,
    /// `[β^(k+1)]₁` for each output `k`, with which the verifier commits to the result.
    pub(crate) output_bases: Vec<Checked<G1Affine>>,
    /// `[γ_p]₂` and `[δ_p]₂`, which tie an `S` to its `X`.
    pub(crate) to_spaced: [Checked<G2Affine>; 2],
    /// `[γ_e]₂` and `[δ_e]₂`, which tie an `X` to its `Y`.
    pub(crate) to_input: [Checked<G2Affine>; 2],
    /// `[α^(N+1)]₂`. Paired with a `Y`, it reaches the powers that the key withholds in G1.
    pub(crate) middle: Checked<G2Affine>,
    /// `[α^(2N+1)]₂`, the highest power that the key has.
    pub(crate) top: Checked<G2Affine>,
}

impl Plan {
    pub(crate) fn new(
        key: &CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(limits)?;
        key.check_lengths(parameters)?;
        let circuit = Circuit::new(program, parameters.slots, parameters.width)?;
        // Linear and quadratic terms share one table, since they pair with different points.
        let monomials = |k, _| (&key.monomials, k * parameters.positions);
        let outputs = key.outputs.select(&Vec::from_iter(0..program.outputs().len()))?;
        let fixed: Vec<_> = key.fixed.points()?.into_iter().map(Checked).collect();
        Ok(Self {
            layers: CircuitPlan::new(&circuit, monomials, &key.outputs)?,
            output_bases: outputs.into_iter().map(Checked).collect(),
            to_spaced: [fixed[0], fixed[1]],
            to_input: [fixed[2], fixed[3]],
            middle: fixed[4],
            top: fixed[5],
        })
    }
}
