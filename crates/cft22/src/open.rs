//! The server's side.

use hs_core::{Error, Limits, Program};
use hs_curve::{G1Projective, Scalar, Weight, traits::*};
use hs_fc::{Coefficients, Opening, commit};
use rayon::prelude::*;

use crate::{expand::expand, keys::OpeningKey, parameters::Parameters};

/// `T₂…T_D` and `π` in G1, and `Ŝ₁…Ŝ_{D−1}` in G2.
pub(crate) fn open(
    key: &OpeningKey,
    limits: &Limits,
    program: &Program,
    x: &[Scalar],
) -> Result<Opening, Error> {
    let parameters = Parameters::new(limits)?;
    key.cross.check_len(parameters.outputs * parameters.cross_terms())?;
    let (outputs, tensors) = rayon::join(
        || expand(parameters, program),
        || tensor_powers(parameters, x, parameters.degree.min(program.degree() as usize)),
    );
    let outputs = outputs?;

    let mut opening = Opening::default();
    for (l, tensor) in tensors[1..].iter().enumerate() {
        let start = l * parameters.slots;
        let twin = key.twins.combine_vartime(x, |i, &x| (start + i, Weight::from(x)))?;
        opening.g2.push(twin.to_affine());
        opening.g1.push(commit(&key.powers, tensor)?);
    }

    // Entry `N − 1 − p + p'` of `sums` multiplies `β_k·α^(N+1−p+p')`.
    let (mut pi, withheld) = (G1Projective::identity(), parameters.positions - 1);
    for (k, polynomial) in outputs.iter().enumerate() {
        let parts = polynomial[1..].iter().zip(&tensors).filter(|(f, _)| f.size() > 0);
        let terms = parts.clone().map(|(f, z)| f.size().min(2) * z.len()).sum();
        let mut sums = Coefficients::new(2 * withheld + 1, terms);
        parts.for_each(|(f, z)| sums.add_correlation(f, z, withheld));
        pi += sums.finish().combine_except(&key.cross, k * parameters.cross_terms(), withheld)?;
    }
    opening.g1.push(pi);
    Ok(opening)
}

/// `z¹…z^D`, each up to its last position that can be non-zero.
fn tensor_powers(parameters: Parameters, x: &[Scalar], degree: usize) -> Vec<Vec<Scalar>> {
    let mut tensors = vec![x.to_vec()];
    for l in 1..degree {
        let (lower, stride) = (&tensors[l - 1], parameters.stride(l));
        let mut next = vec![Scalar::ZERO; (x.len() - 1) * stride + lower.len()];
        let rows = next.par_chunks_mut(stride).zip(x).with_min_len(1 + 4096 / stride);
        rows.for_each(|(row, x)| row.iter_mut().zip(lower).for_each(|(out, z)| *out = x * z));
        tensors.push(next);
    }
    tensors
}
