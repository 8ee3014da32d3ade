//! The commitment's key. Tables count positions from 0, so index `q` is position `p = q + 1`.

use hs_core::{Error, Limits, progress::Stage, rng::Seed};
use hs_curve::{FixedBase, G1Affine, G2Affine, PointTable, Scalar, SecretScalar, traits::*};
use hs_fc::{Setup, geometric_runs as runs};
use serde::{Deserialize, Serialize};

use crate::{Preset, parameters::Parameters};

#[derive(Debug, Serialize, Deserialize)]
pub struct OpeningKey {
    /// `[α^p]₁` for `1 ≤ p ≤ N`.
    pub(crate) powers: PointTable<G1Affine>,
    /// For each `1 ≤ l < d`, `[α^(i·n^l)]₂` for `i < n`.
    pub(crate) twins: PointTable<G2Affine>,
    /// For each output, `[β_k·α^j]₁` for `2 ≤ j ≤ 2N`, never `j = N + 1`.
    pub(crate) cross: PointTable<G1Affine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckingKey {
    /// For each output, `[β_k·α^(N+1−p)]₂` for `1 ≤ p ≤ N`.
    pub(crate) monomials: PointTable<G2Affine>,
    /// `[β_k·α]₁` for each output.
    pub(crate) claims: PointTable<G1Affine>,
    /// The one point `[α^N]₂`, which pairs with `claims`.
    pub(crate) top: PointTable<G2Affine>,
}

pub(crate) fn setup(limits: &Limits, seed: &Seed) -> Result<Setup<Preset>, Error> {
    let parameters = Parameters::new(limits)?;
    let Parameters { slots: n, degree: d, outputs: m, positions } = parameters;
    let alpha = SecretScalar::derive(seed, "cft22 alpha", 0);
    let betas: Vec<_> = (0..m).map(|k| SecretScalar::derive(seed, "cft22 beta", k)).collect();
    let power = |exponent: usize| alpha.pow_vartime([exponent as u64]);
    let strided =
        |l: usize, i: usize| (power(i * parameters.stride(l)), power(parameters.stride(l)));

    let count = positions + m * (parameters.cross_terms() + 1) + d * n;
    let g1 = FixedBase::generator(count).reporting(Stage::start("keys in G1", count as u64));
    let mut bases = vec![runs(&g1, 1, n, |_, i| (power(i + 1), *alpha))];
    bases.extend((1..d).map(|l| runs(&g1, 1, n, |_, i| strided(l, i))));
    let powers = runs(&g1, 1, positions, |_, q| (power(q + 1), *alpha));
    // Two runs per output: from j = 2 and from j = N + 2.
    let cross = runs(&g1, 2 * m, positions - 1, |run, i| {
        (*betas[run / 2] * power(2 + run % 2 * positions + i), *alpha)
    });
    let claims = runs(&g1, m, 1, |k, _| (*betas[k] * *alpha, Scalar::ONE));
    drop(g1);

    let count = m * positions + (d - 1) * n + 1;
    let g2 = FixedBase::generator(count).reporting(Stage::start("keys in G2", count as u64));
    let twins = runs(&g2, d - 1, n, |l, i| strided(l + 1, i));
    let down = alpha.inverse();
    let monomials = runs(&g2, m, positions, |k, q| (*betas[k] * power(positions - q), *down));
    let top = runs(&g2, 1, 1, |_, _| (power(positions), Scalar::ONE));

    let opening = OpeningKey { powers, twins, cross };
    Ok(Setup { bases, opening, checking: CheckingKey { monomials, claims, top } })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_withheld_power_is_in_no_table_and_its_neighbours_are() {
        let seed = Seed::derive("test", &[]);
        for (n, d) in [(2, 1), (3, 2), (2, 3)] {
            let key = setup(&Limits::new(n, 0..=1).with_degree(d), &seed).unwrap();
            let tables = [&key.opening.powers, &key.opening.cross, &key.checking.claims];
            let published: Vec<_> =
                key.bases.iter().chain(tables).flat_map(|table| table.points().unwrap()).collect();

            let (alpha, top) = (SecretScalar::derive(&seed, "cft22 alpha", 0), n.pow(d) as u64);
            for (k, j) in (0..2).flat_map(|k| (1..=2 * top).map(move |j| (k, j))) {
                let exponent =
                    *SecretScalar::derive(&seed, "cft22 beta", k) * alpha.pow_vartime([j]);
                let point = (G1Affine::generator() * exponent).to_affine();
                assert_eq!(published.contains(&point), j != top + 1, "n = {n}, d = {d}, j = {j}");
            }
        }
    }
}
