//! Programs within a function class.

use hs_core::{
    Error, FunctionClass, Program,
    program::{Builder, Wire},
    rng::{Rng, Stream},
};

/// Programs on three values, the richest first. Each reads every value, and in no symmetric way.
pub(super) fn standard(class: FunctionClass) -> Result<Vec<Program>, Error> {
    let build = |outputs: fn(&mut Builder, [Wire; 3], Wire) -> [Wire; 2]| {
        let mut b = Builder::new();
        let x = [0, 1, 2].map(|slot| b.input(slot));
        let weighted = b.linear([(1, x[0]), (-2, x[1]), (3, x[2])], 1);
        let outputs = outputs(&mut b, x, weighted);
        b.build(outputs)
    };
    let linear = build(|b, x, weighted| [weighted, b.sum(x)])?;
    let quadratic = build(|b, x, weighted| {
        let (squares, sum) = (x.map(|x| b.mul(x, x)), b.sum(x));
        let product = b.mul(weighted, sum);
        [b.sum(squares), b.add(product, weighted)]
    })?;
    let cubic = build(|b, x, weighted| {
        let product = b.mul(x[0], x[1]);
        let inner = b.add(product, x[2]);
        let cube = b.mul(inner, x[0]);
        [b.add(cube, weighted), b.sub(inner, x[1])]
    })?;
    Ok(match class {
        FunctionClass::Polynomials | FunctionClass::Circuits | FunctionClass::Any => {
            vec![cubic, quadratic, linear]
        }
        FunctionClass::PowerSums => vec![quadratic, linear],
        _ => vec![linear],
    })
}

/// The program for extreme values: a variance, or a sum if that is all that the class has.
pub(super) fn simple(class: FunctionClass, n: usize) -> Result<Program, Error> {
    match class {
        FunctionClass::Linear => Program::weighted_sum(&vec![1; n]),
        _ => Program::variance(n),
    }
}

pub(super) fn below(rng: &mut Stream, bound: usize) -> usize {
    (rng.next_u64() % bound as u64) as usize
}

fn small(rng: &mut Stream) -> i64 {
    below(rng, 7) as i64 - 3
}

/// A random program on `n` values with one to three outputs, of degree at most `degree`.
pub(super) fn random(class: FunctionClass, n: usize, degree: u32, rng: &mut Stream) -> Program {
    loop {
        let mut b = Builder::new();
        let mut wires: Vec<_> = (0..n).map(|slot| (b.input(slot), 1)).collect();
        if class == FunctionClass::PowerSums {
            wires = power_sums(&mut b, &wires, degree, rng);
        }
        for _ in 0..8 {
            // The last wire is picked more often, which makes the circuit deep.
            let mut pick = || wires[below(rng, wires.len() + 2).min(wires.len() - 1)];
            let [(u, p), (v, q), (w, r)] = [pick(), pick(), pick()];
            wires.push(if p + q <= degree && below(rng, 2) == 0 {
                (b.mul(u, v), p + q)
            } else {
                let terms = [u, v, w].map(|wire| (small(rng), wire));
                (b.linear(terms, small(rng)), p.max(q).max(r))
            });
        }
        let mut outputs = vec![wires[wires.len() - 1].0];
        outputs.extend((0..below(rng, 3)).map(|_| wires[below(rng, wires.len())].0));
        if let Ok(program) = b.build(outputs) {
            return program;
        }
    }
}

/// The sum of each power under one random weight vector.
fn power_sums(
    b: &mut Builder,
    x: &[(Wire, u32)],
    degree: u32,
    rng: &mut Stream,
) -> Vec<(Wire, u32)> {
    let weights: Vec<_> = x.iter().map(|_| small(rng)).collect();
    let mut sum = |power| {
        let terms: Vec<_> =
            weights.iter().zip(x).map(|(&c, &(x, _))| (c, b.pow(x, power))).collect();
        (b.linear(terms, 0), power)
    };
    (1..=degree).map(&mut sum).collect()
}
