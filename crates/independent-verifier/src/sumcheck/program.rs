//! "A program".

use bls12_381::Scalar;
use num_bigint::BigInt;

use super::{
    Layout,
    ending::{Ending, Opening},
    eq, log, powers,
    replay::Replay,
};
use crate::{
    Checked, Gate, Program,
    curve::{G1, scalar},
};

/// `columns` has each column that the program reads, ascending, with its strand.
pub fn argue(
    replay: &mut Replay,
    layout: Layout,
    program: &Program,
    result: &[BigInt],
    columns: &[(usize, usize)],
) -> Checked<Ending> {
    let n = layout.rows;
    let p = program.gates.iter().filter(|gate| matches!(gate, Gate::Product(..))).count();
    let m = layout.key_variables.min(log(n.max(p)));
    let zero = Scalar::zero();

    // Step 1.
    replay.commit()?;
    let product_blocks: Vec<G1> =
        (0..p.div_ceil(1 << m)).map(|_| replay.read_point()).collect::<Checked<_>>()?;

    // Step 2.
    let (mut operands, mut r1) = ([zero; 3], Vec::new());
    if p > 0 {
        let zeta: Vec<_> = (0..log(p)).map(|_| replay.draw()).collect();
        let sigma;
        (sigma, r1) = replay.sumcheck(zero, 3, log(p))?;
        operands = [replay.hide()?, replay.hide()?, replay.hide()?];
        let [l, q, o] = operands;
        let epsilon: Scalar = (0..p).map(|i| eq(i, &zeta) * eq(i, &r1)).sum();
        replay.constrain(epsilon * l, q, sigma + epsilon * o);
    }

    // Step 3.
    let nu = replay.draw();
    let affine = Affine::new(program, &r1, nu);
    let outputs: Scalar = powers(nu).skip(3).zip(result).map(|(w, y)| w * scalar(y)).sum();
    let [l, q, o] = operands;
    let claim = l + nu * q + nu * nu * o + replay.constant(outputs - affine.constant);
    let (sigma, mut r2) = replay.sumcheck(claim, 2, log(n.max(p)))?;
    let chi: Vec<_> = columns.iter().map(|_| replay.hide()).collect::<Checked<_>>()?;
    let o = if p > 0 { replay.hide()? } else { zero };

    let position = |slot: usize| (slot % n) << (m - layout.variables());
    let mut sum = zero;
    for (&(column, _), chi) in columns.iter().zip(&chi) {
        let inputs = affine.inputs.iter().filter(|(slot, _)| slot / n == column);
        let alpha: Scalar = inputs.map(|&(slot, weight)| weight * eq(position(slot), &r2)).sum();
        sum += alpha * chi;
    }
    let beta: Scalar = affine.products.iter().enumerate().map(|(i, w)| w * eq(i, &r2)).sum();
    replay.is_zero(sum + beta * o - sigma);

    // Step 4.
    let mu: Vec<_> = powers(replay.draw()).take(columns.len() + 1).collect();
    let block = r2.split_off(m);
    let products: G1 = product_blocks.iter().enumerate().map(|(j, o)| o * eq(j, &block)).sum();
    let strands = columns.iter().zip(&mu).map(|(&(_, strand), &weight)| (strand, weight)).collect();
    let opening = Opening {
        signing: 0,
        place: r2,
        offset: products * mu[columns.len()],
        value: chi.iter().chain([&o]).zip(&mu).map(|(value, weight)| value * weight).sum(),
    };
    Ok(Ending::single(strands, block, opening))
}

/// The sum of step 3, as a function of the inputs and the products.
struct Affine {
    /// `κ`.
    constant: Scalar,
    /// Each slot with its `α`.
    inputs: Vec<(usize, Scalar)>,
    /// `β`.
    products: Vec<Scalar>,
}

impl Affine {
    fn new(program: &Program, r1: &[Scalar], nu: Scalar) -> Self {
        let gates = || program.gates.iter().enumerate();
        let products = || {
            gates().filter_map(|(own, gate)| match gate {
                Gate::Product(left, right) => Some([*left, *right, own]),
                _ => None,
            })
        };
        let mut weights = vec![Scalar::zero(); program.gates.len()];
        for (i, wires) in products().enumerate() {
            for (wire, power) in wires.into_iter().zip(powers(nu)) {
                weights[wire] += eq(i, r1) * power;
            }
        }
        for (&output, power) in program.outputs.iter().zip(powers(nu).skip(3)) {
            weights[output] += power;
        }

        let (mut kappa, mut inputs) = (Scalar::zero(), Vec::new());
        for (own, gate) in gates().rev() {
            let weight = weights[own];
            match gate {
                Gate::Input(slot) => inputs.push((*slot, weight)),
                Gate::Linear { terms, constant } => {
                    kappa += weight * scalar(&(*constant).into());
                    for &(coefficient, operand) in terms {
                        weights[operand] += weight * scalar(&coefficient.into());
                    }
                }
                Gate::Product(..) => {}
            }
        }
        let products = products().map(|[_, _, own]| weights[own]).collect();
        Self { constant: kappa, inputs, products }
    }
}
