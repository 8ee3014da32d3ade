//! The verifier's side. The steps are those of CFT22 in `docs/schemes/pairing.md`.

use hs_core::{Error, Limits, Program};
use hs_curve::{
    Checked, G1Affine, G1Projective, G2Affine, G2Projective, PairingCheck, PublicScalar, Scalar,
    Weight, msm_vartime, normalize, traits::*,
};
use hs_fc::Opening;
use serde::{Deserialize, Serialize};

use crate::{expand::expand, keys::CheckingKey, parameters::Parameters};

/// All that the equations need of the key and the program.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Plan {
    /// The key's degree `d`, which is the number of points in a commitment.
    key_degree: usize,
    /// The program's coefficients, committed degree by degree: for `δ` from 1 to its degree `D`,
    /// `F_δ = Σ_{k,p} f_{k,δ,p}·[β_k·α^(N+1−p)]₂`.
    coefficients: Vec<Checked<G2Affine>>,
    /// For each output `k`, its constant term `f_k(0)` and the point `[β_k·α]₁` that its claimed
    /// value multiplies.
    outputs: Vec<(PublicScalar, Checked<G1Affine>)>,
    /// `[α^N]₂`. Paired with `[β_k·α]₁` it reaches the exponent that the key withholds in G1.
    top: Checked<G2Affine>,
}

impl Plan {
    pub(crate) fn new(
        key: &CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(limits)?;
        key.monomials.check_len(parameters.outputs * parameters.positions)?;

        let mut coefficients = vec![G2Projective::identity(); program.degree() as usize];
        let mut outputs = Vec::new();
        for (k, by_degree) in expand(parameters, program)?.iter().enumerate() {
            for (sum, part) in coefficients.iter_mut().zip(&by_degree[1..]) {
                *sum += part.combine(&key.monomials, k * parameters.positions)?;
            }
            let constant = by_degree[0].iter().map(|(_, c)| c).sum();
            outputs.push((PublicScalar(constant), Checked(key.claims.get(k)?)));
        }
        Ok(Self {
            key_degree: parameters.degree,
            coefficients: normalize(&coefficients).into_iter().map(Checked).collect(),
            outputs,
            top: Checked(key.top.get(0)?),
        })
    }

    /// Refuses a saved plan whose degrees would index outside a proof of its own shape.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=self.key_degree).contains(&self.degree()) {
            return Err(Error::Malformed("the saved program's degree does not fit its key".into()));
        }
        Ok(())
    }

    /// The program's degree `D`.
    fn degree(&self) -> usize {
        self.coefficients.len()
    }

    pub(crate) fn shape(&self) -> [usize; 3] {
        [self.key_degree, self.degree(), self.degree() - 1]
    }

    pub(crate) fn add_equations(
        &self,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        let (g1, g2) = (G1Projective::generator(), G2Affine::generator());
        // The commitment is `T₁, S₁, S₂, …`, and the opening in G1 is `T₂, …, T_D, π`.
        let (first_tensor, strided) = (commitment[0], &commitment[1..]);
        let (&cross_terms, higher_tensors) = opening.g1.split_last().expect("the shape has a π");
        let tensors = [&[first_tensor], higher_tensors].concat();

        for ((&s, &s_twin), pair) in strided.iter().zip(&opening.g2).zip(tensors.windows(2)) {
            // Step 1: `Ŝ_l` is the signed `S_l` in G2.
            check.equation([(s, g2), (-g1, s_twin)]);
            // Step 2: `T_{l+1}` is `T_l` with one more factor of `x`.
            let (lower, higher) = (pair[0], pair[1]);
            check.equation([(higher, g2), (-lower, s_twin)]);
        }

        // Step 3: pairing the tensors with the coefficients puts `y_k − f_k(0)` at the withheld
        // power `β_k·α^(N+1)`. `π` can cancel every other power, and not that one.
        let (bases, values): (Vec<_>, Vec<_>) = (self.outputs.iter().zip(result))
            .map(|((constant, base), y)| (base.0, Weight::from(y - constant.0)))
            .unzip();
        let claimed = msm_vartime(&bases, &values);
        let evaluated = tensors.into_iter().zip(self.coefficients.iter().map(|f| f.0));
        check.equation(evaluated.chain([(-cross_terms, g2), (-claimed, self.top.0)]));
    }
}
