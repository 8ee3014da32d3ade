//! BFKW09.

use num_bigint::BigInt;

use crate::{
    Checked, Gate, Program,
    curve::{G2, equation, hash_to_g1, scalar},
    file::Item,
    polynomial::Polynomial,
    require,
};

const BASE_TAG: &str = "HS-V01-BFKW09-BASE-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
const LABEL_TAG: &str = "HS-V01-BFKW09-LABEL-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";

pub fn verify(
    key: Item,
    [salt, witness]: [Item; 2],
    dataset: &[u8; 32],
    program: &Program,
    result: &[BigInt],
) -> Checked {
    let (key, salt) = (key.g2()?, salt.array::<32>()?);
    require(key != G2::identity(), "key point")?;
    require(program.degree() == 1, "limits")?;
    let sigmas = witness.list(Item::g1)?;
    require(sigmas.len() == result.len(), "length")?;

    let outputs = program.run(|gate, values: &mut [Polynomial<usize>]| match gate {
        Gate::Input(slot) => Polynomial::variable(*slot),
        Gate::Linear { terms, constant } => Polynomial::linear(terms, *constant, values),
        Gate::Product(left, right) => values[*left].times(&values[*right]),
    });
    for ((output, y), sigma) in outputs.iter().zip(result).zip(sigmas) {
        let (k, weights) = output.split();
        let mut message = hash_to_g1(&[], BASE_TAG) * scalar(&(y - k));
        for (monomial, c) in &weights.0 {
            let slot = (monomial[0] as u64).to_be_bytes();
            message += hash_to_g1(&[&dataset[..], salt, &slot].concat(), LABEL_TAG) * scalar(c);
        }
        equation(&[(sigma, G2::generator())], &[(message, key)], "bfkw09")?;
    }
    Ok(())
}
