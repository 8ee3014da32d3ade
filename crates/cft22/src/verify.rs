//! The verifier's side.

use hs_core::{Error, Limits, Program};
use hs_curve::{
    G1Affine, G1Projective, G2Affine, G2Projective, PairingCheck, Scalar, Weight, msm_vartime,
    normalize, traits::*,
};
use hs_fc::Opening;

use crate::{expand::expand, keys::CheckingKey, parameters::Parameters};

/// All that the equations need of the key and the program.
#[derive(Debug)]
pub struct Plan {
    /// `d`.
    key_degree: usize,
    /// `F₁…F_D`.
    f: Vec<G2Affine>,
    /// `f_k(0)`.
    constants: Vec<Scalar>,
    /// `[β_k·α]₁`.
    claims: Vec<G1Affine>,
    /// `[α^N]₂`.
    top: G2Affine,
}

impl Plan {
    pub(crate) fn new(
        key: &CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(limits)?;
        key.monomials.check_len(parameters.outputs * parameters.positions)?;
        let outputs = expand(parameters, program)?;

        let mut f = vec![G2Projective::identity(); program.degree() as usize];
        for (k, polynomial) in outputs.iter().enumerate() {
            for (sum, part) in f.iter_mut().zip(&polynomial[1..]) {
                *sum += part.combine(&key.monomials, k * parameters.positions)?;
            }
        }
        Ok(Self {
            key_degree: parameters.degree,
            f: normalize(&f),
            constants: outputs.iter().map(|f| f[0].iter().map(|(_, c)| c).sum()).collect(),
            claims: (0..outputs.len()).map(|k| key.claims.get(k)).collect::<Result<_, _>>()?,
            top: key.top.get(0)?,
        })
    }

    pub(crate) fn shape(&self) -> [usize; 3] {
        [self.key_degree, self.f.len(), self.f.len() - 1]
    }

    pub(crate) fn require_opens(
        &self,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        let (g1, g2) = (G1Projective::generator(), G2Affine::generator());
        let (higher, pi) = (&opening.g1[..self.f.len() - 1], opening.g1[self.f.len() - 1]);
        let t = [&commitment[..1], higher].concat();

        for (l, &twin) in (1..).zip(&opening.g2) {
            check.equation([(commitment[l], g2), (-g1, twin)]);
            check.equation([(t[l], g2), (-t[l - 1], twin)]);
        }

        let shifted: Vec<_> =
            result.iter().zip(&self.constants).map(|(y, c)| Weight::from(y - c)).collect();
        let claim = msm_vartime(&self.claims, &shifted);
        let left = t.into_iter().zip(self.f.iter().copied());
        check.equation(left.chain([(-pi, g2), (-claim, self.top)]));
    }
}
