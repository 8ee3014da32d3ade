//! The opening of BFL26.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Checked,
    curve::{G1, G2, equation, scalar},
    layers::{cut, dimensions, pairs},
    lhs::Opening,
    require,
};

pub fn verify(case: &Case) -> Checked {
    let (n, width) = dimensions(case.limits)?;
    require(case.claim.program.outputs.len() <= width, "limits")?;
    let key = case.key.field("checking")?;
    let (outputs, monomials) = (key.field("outputs")?, key.field("monomials")?);
    let fixed = |index| key.field("fixed")?.g2_at(index);
    let (gamma_p, delta_p, gamma_e, delta_e) = (fixed(0)?, fixed(1)?, fixed(2)?, fixed(3)?);
    let (middle, top) = (fixed(4)?, fixed(5)?);

    let layers = cut(&case.claim.program, width);
    let (d, pairs) = (layers.len() - 1, pairs(&layers));
    let lefts: BTreeSet<_> = pairs.iter().map(|&(g, _)| g).collect();

    let Opening { commitment: mut x, g1, g2 } = Opening::authenticated(case)?;
    let lengths = [1, 4 * (d - 1) + 2 * lefts.len() + pairs.len() + d, lefts.len()];
    require([x.len(), g1.len(), g2.len()] == lengths, "length")?;
    let mut g1 = g1.into_iter();
    let mut next = || g1.next().expect("the lengths are right");
    let one = G2::generator();

    // `x[h]` is `X_h`, and `y[h − 1]` is `Y_h`.
    let mut y = Vec::new();
    for _ in 1..d {
        let [y_h, d_h, x_h, pi] = [next(), next(), next(), next()];
        equation(&[(y_h, top)], &[(d_h, one)], "bfl26 5")?;
        equation(&[(pi, one)], &[(x_h, gamma_e), (y_h, delta_e)], "bfl26 6")?;
        x.push(x_h);
        y.push(y_h);
    }
    let mut last = G1::identity();
    for (k, y_k) in case.claim.result.iter().enumerate() {
        last += outputs.g1_at(k)? * scalar(y_k);
    }
    y.push(last);

    let s_hat: BTreeMap<_, _> = lefts.into_iter().zip(g2).collect();
    for (&g, &s_hat_g) in &s_hat {
        let [s_g, pi] = [next(), next()];
        equation(&[(pi, one)], &[(s_g, gamma_p), (x[g], delta_p)], "bfl26 1")?;
        equation(&[(s_g, one)], &[(G1::generator(), s_hat_g)], "bfl26 2")?;
    }
    let mut z = BTreeMap::new();
    for (g, h) in pairs {
        let z_gh = *z.entry((g, h)).or_insert(next());
        equation(&[(z_gh, one)], &[(x[h], s_hat[&g])], "bfl26 3")?;
    }
    for (layer, y_h) in layers[1..].iter().zip(y) {
        // One pairing for each monomial, in place of the sums `Φ` and `Γ`.
        let (mut left, mut theta) = (Vec::new(), G1::identity());
        for (k, wire) in layer.iter().enumerate() {
            let at = |position: usize| monomials.g2_at(k * n * n + position);
            for (monomial, c) in &wire.0 {
                match monomial[..] {
                    [] => theta += outputs.g1_at(k)? * scalar(c),
                    [(g, i)] => left.push((x[g] * scalar(c), at(i)?)),
                    [(g, i), (h, j), ..] => left.push((z[&(g, h)] * scalar(c), at(i * n + j)?)),
                }
            }
        }
        equation(&left, &[(next(), one), (y_h - theta, middle)], "bfl26 4")?;
    }
    Ok(())
}
