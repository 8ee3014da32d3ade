//! The opening of CFT22.

use crate::{
    Case, Checked, Gate,
    curve::{G1, G2, equation, scalar},
    lhs::Opening,
    polynomial::Polynomial,
    require,
};

pub fn verify(case: &Case) -> Checked {
    let (program, key) = (&case.claim.program, case.key.field("checking")?);
    let (n, d): (usize, usize) = (case.limits.number("max-values")?, case.limits.number("degree")?);
    let degree = program.degree();
    require(degree <= d && program.outputs.len() <= case.limits.number("outputs")?, "limits")?;
    let positions = n.checked_pow(d as u32).ok_or("limits")?;

    let Opening { commitment, g1, g2: s_hat } = Opening::authenticated(case)?;
    require(commitment.len() == d && g1.len() == degree && s_hat.len() == degree - 1, "length")?;
    // `t[δ − 1]` is `T_δ`, and `commitment[l]` is `S_l`.
    let (t, pi) = ([&commitment[..1], &g1[..degree - 1]].concat(), g1[degree - 1]);

    let (one1, one2) = (G1::generator(), G2::generator());
    for l in 1..degree {
        equation(&[(commitment[l], one2)], &[(one1, s_hat[l - 1])], "cft22 twin")?;
        equation(&[(t[l], one2)], &[(t[l - 1], s_hat[l - 1])], "cft22 tensor")?;
    }

    let outputs = program.run(|gate, values: &mut [Polynomial<usize>]| match gate {
        Gate::Input(slot) => Polynomial::variable(*slot),
        Gate::Linear { terms, constant } => Polynomial::linear(terms, *constant, values),
        Gate::Product(left, right) => values[*left].times(&values[*right]),
    });
    let (mut f, mut claimed) = (vec![G2::identity(); degree], G1::identity());
    for (k, (output, y)) in outputs.iter().zip(&case.claim.result).enumerate() {
        let (constant, rest) = output.split();
        claimed += key.field("claims")?.g1_at(k)? * scalar(&(y - constant));
        for (slots, c) in &rest.0 {
            let p = 1 + slots.iter().rev().fold(0, |high, slot| high * n + slot);
            f[slots.len() - 1] += key.field("monomials")?.g2_at(k * positions + p - 1)? * scalar(c);
        }
    }
    let left: Vec<_> = t.into_iter().zip(f).collect();
    equation(&left, &[(pi, one2), (claimed, key.field("top")?.g2_at(0)?)], "cft22 opening")
}
