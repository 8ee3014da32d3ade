//! The opening of BCFL23.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Checked,
    curve::{G1, G2, equation, scalar},
    layers::{cut, dimensions, pairs},
    lhs::Opening,
    require,
};

pub fn verify(case: &Case) -> Checked {
    let key = case.key.field("checking")?;
    let (n, mut width) = dimensions(case.limits)?;
    if key.field("preset")?.text()? == "square" {
        width = n;
    }
    require(case.claim.program.outputs.len() <= width, "limits")?;
    let (gamma, fixed) = (key.field("gamma")?, key.field("fixed")?);
    let (linear, quadratic) = (key.field("linear")?, key.field("quadratic")?);
    let [eta_alpha, eta_beta, eta_gamma, a, b] = [0, 1, 2, 3, 4].map(|i| fixed.g2_at(i));
    let (eta_alpha, eta_beta, eta_gamma, a, b) = (eta_alpha?, eta_beta?, eta_gamma?, a?, b?);

    let layers = cut(&case.claim.program, width);
    let (last, pairs) = (layers.len() - 1, pairs(&layers));
    let (lefts, rights): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();

    let Opening { commitment, g1, g2 } = Opening::authenticated(case)?;
    let count = 3 * (last - 1) + 2 * rights.len() + pairs.len() + last;
    require(commitment.len() == 1 && g1.len() == count && g2.len() == lefts.len(), "length")?;
    let mut points = g1.into_iter();
    let mut next = || points.next().expect("the points were counted");
    let (one1, one2) = (G1::generator(), G2::generator());

    // `x[h]` is `X_h`, and `y[h − 1]` is `Y_h`.
    let (mut x, mut y) = (commitment, vec![]);
    for _ in 1..last {
        let (y_h, x_h, pi) = (next(), next(), next());
        equation(&[(y_h, a)], &[(pi, one2), (x_h, eta_alpha)], "bcfl23 5")?;
        x.push(x_h);
        y.push(y_h);
    }
    let result = case.claim.result.iter().enumerate();
    y.push(result.map(|(k, y_k)| Ok(gamma.g1_at(k)? * scalar(y_k))).sum::<Checked<G1>>()?);

    let x_hat: BTreeMap<_, _> = lefts.into_iter().zip(g2).collect();
    for (&g, &x_hat_g) in &x_hat {
        equation(&[(x[g], one2)], &[(one1, x_hat_g)], "bcfl23 1")?;
    }
    let mut x_beta = BTreeMap::new();
    for h in rights {
        let (x_beta_h, pi) = (next(), next());
        equation(&[(x[h], b)], &[(pi, one2), (x_beta_h, eta_beta)], "bcfl23 2")?;
        x_beta.insert(h, x_beta_h);
    }
    let z: BTreeMap<_, _> = pairs.into_iter().map(|pair| (pair, next())).collect();
    for ((g, h), &z_gh) in &z {
        equation(&[(z_gh, one2)], &[(x_beta[h], x_hat[g])], "bcfl23 3")?;
    }
    for (layer, y_h) in layers[1..].iter().zip(y) {
        // One pairing for each monomial, in place of the sums `Φ`, `Γ` and `Θ`.
        let mut left = Vec::new();
        for (k, wire) in layer.iter().enumerate() {
            for (monomial, c) in &wire.0 {
                let (p, q) = match monomial[..] {
                    [] => (gamma.g1_at(k)?, eta_gamma),
                    [(g, i)] => (x[g], linear.g2_at(k * n + i)?),
                    [(g, i), (h, j), ..] => (z[&(g, h)], quadratic.g2_at((k * n + i) * n + j)?),
                };
                left.push((p * scalar(c), q));
            }
        }
        equation(&left, &[(next(), one2), (y_h, eta_gamma)], "bcfl23 4")?;
    }
    Ok(())
}
