//! Programs over four values.

use hs_core::{
    Program,
    program::{Builder, Wire},
    rng::{self, Rng},
};

fn build(outputs: impl FnOnce(&mut Builder, [Wire; 4]) -> Vec<Wire>) -> Option<Program> {
    let mut b = Builder::new();
    let x = std::array::from_fn(|slot| b.input(slot));
    let outputs = outputs(&mut b, x);
    b.build(outputs).ok()
}

pub fn up_to_cubic() -> [Program; 4] {
    let one_value = build(|_, x| vec![x[1]]).unwrap();
    [one_value, linear(), Program::variance(4).unwrap(), cubic()]
}

/// It skips a slot.
pub fn linear() -> Program {
    Program::weighted_sum(&[-6, 4, 0, i64::MAX - 1]).unwrap()
}

/// `(x₀ + 2·x₁ + 1)·(x₂ − x₃)·x₃` and `3·x₃ − 5`.
pub fn cubic() -> Program {
    cubic_with(2)
}

pub fn cubic_with(coefficient: i64) -> Program {
    let program = build(|b, x| {
        let (left, right) = (b.linear([(1, x[0]), (coefficient, x[1])], 1), b.sub(x[2], x[3]));
        let product = b.mul(left, right);
        vec![b.mul(product, x[3]), b.linear([(3, x[3])], -5)]
    });
    program.unwrap()
}

/// `Σ xᵢ³`, whose four squares overflow a layer of two wires.
pub fn third_moment() -> Program {
    let program = build(|b, x| {
        let cubes = x.map(|x| b.pow(x, 3));
        vec![b.sum(cubes)]
    });
    program.unwrap()
}

/// `y ← y² − x₃ + 1`, `depth` times from `x₀ + x₁`.
pub fn deep(depth: usize) -> Program {
    let program = build(|b, x| {
        let mut y = b.add(x[0], x[1]);
        for _ in 0..depth {
            let square = b.mul(y, y);
            y = b.linear([(1, square), (-1, x[3])], 1);
        }
        vec![y]
    });
    program.unwrap()
}

/// Up to twelve gates and two outputs, unless all outputs turn out constant. Small coefficients and
/// repeated operands make terms cancel.
pub fn random(seed: u64, max_degree: u32) -> Option<Program> {
    let mut stream = rng::seeded(seed);
    let mut below = |bound: usize| stream.next_u32() as usize % bound;
    build(|b, x| {
        let mut wires = x.map(|x| (x, 1)).to_vec();
        for _ in 0..5 + below(8) {
            let [(u, du), (v, dv)] =
                [4, wires.len()].map(|recent| wires[wires.len() - 1 - below(recent)]);
            let [c, d, constant] = [(); 3].map(|()| below(5) as i64 - 2);
            wires.push(match below(8) {
                0..4 if du + dv <= max_degree => (b.mul(u, v), du + dv),
                4 => (b.linear([(1, u), (d, v), (-1, u)], constant), du.max(dv)),
                _ => (b.linear([(c, u), (d, v)], constant), du.max(dv)),
            });
        }
        let recent: Vec<_> = wires.iter().rev().map(|wire| wire.0).collect();
        let mut outputs = vec![b.add(recent[0], recent[1])];
        outputs.extend((below(2) == 0).then(|| recent[below(recent.len())]));
        outputs
    })
}

/// `Σ uᵢ·(vᵢ·xᵢ − S + c)^power·T`, plus `T·S`, for random weights and two sums `S` and `T`. Its
/// rows are too many vectors for the first reading of `power-sums`.
pub fn centred(seed: u64, power: u32) -> Program {
    let mut stream = rng::seeded(seed);
    let mut small = || [-2, -1, 1, 3][stream.next_u32() as usize % 4];
    let program = build(|b, x| {
        let weights = x.map(|_| small());
        let (s, t) = (b.linear(weights.into_iter().zip(x), small()), b.sum(x));
        let (v, c) = (small(), b.constant(small()));
        let rows = x.map(|x| {
            let centred = b.linear([(v, x), (-1, s), (1, c)], 0);
            let power = b.pow(centred, power);
            (small(), b.mul(power, t))
        });
        let product = b.mul(t, s);
        let outputs = [b.linear(rows.into_iter().chain([(1, product)]), 5), b.add(x[2], s)];
        outputs[..1 + seed as usize % 2].to_vec()
    });
    program.unwrap()
}
