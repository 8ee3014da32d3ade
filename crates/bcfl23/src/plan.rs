//! What the verifier works out once for a program.

use hs_core::{Error, Limits, Program};
use hs_curve::{Checked, G1Affine, G2Affine};
use hs_fc::circuit::{Circuit, CircuitPlan, Source};
use serde::{Deserialize, Serialize};

use crate::{keys::CheckingKey, parameters::Parameters};

/// All that the equations need of the key and the program.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Plan {
    /// For each layer, its `Φ`, `Γ` and `Θ`.
    pub(crate) layers: CircuitPlan,
    /// `[γ_k]₁` for each output `k`, with which the verifier commits to the result.
    pub(crate) output_bases: Vec<Checked<G1Affine>>,
    /// `[η_α]₂`, which guards a commitment in the basis `α`.
    pub(crate) eta_alpha: Checked<G2Affine>,
    /// `[η_β]₂`, which guards one in the basis `β`.
    pub(crate) eta_beta: Checked<G2Affine>,
    /// `[η_γ]₂`, which guards one in the basis `γ`.
    pub(crate) eta_gamma: Checked<G2Affine>,
    /// `A = [Σ η_α·α_k/γ_k]₂`, which moves a commitment from `γ` to `α`.
    pub(crate) gamma_to_alpha: Checked<G2Affine>,
    /// `B = [Σ η_β·βᵢ/αᵢ]₂`, which moves one from `α` to `β`.
    pub(crate) alpha_to_beta: Checked<G2Affine>,
}

impl Plan {
    pub(crate) fn new(
        key: &CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(key.preset, limits)?;
        let Parameters { slots: n, width, .. } = parameters;
        key.quadratic.check_len(width * n * n)?;
        let monomials = |k, source| match source {
            Source::Linear(_) => (&key.linear, k * n),
            Source::Quadratic(..) => (&key.quadratic, k * n * n),
        };
        let output_bases = (0..program.outputs().len()).map(|k| key.gamma.get(k).map(Checked));
        let fixed = |index| key.fixed.get(index).map(Checked);
        Ok(Self {
            layers: CircuitPlan::new(&Circuit::new(program, n, width)?, monomials, &key.gamma)?,
            output_bases: output_bases.collect::<Result<_, _>>()?,
            eta_alpha: fixed(0)?,
            eta_beta: fixed(1)?,
            eta_gamma: fixed(2)?,
            gamma_to_alpha: fixed(3)?,
            alpha_to_beta: fixed(4)?,
        })
    }
}
