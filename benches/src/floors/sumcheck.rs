//! The floors of `sumcheck` on a program, counted from its equations.

use hs_core::program::Gate;
use hs_harness::measure::{Case, Floor, Operation};

use super::pairing::primitives::Counts;
use super::pairing::primitives::Group::{G1, G2};

/// The bits of a scalar's magnitude.
const FULL: f64 = 254.0;

pub(super) fn state(case: &Case, operation: Operation, floor: &mut Floor<'_>) {
    let log = |count: f64| count.max(1.0).log2().ceil();
    let gates = case.program.gates();
    let n = case.values.len() as f64;
    let p = gates.iter().filter(|gate| matches!(gate, Gate::Product(..))).count() as f64;
    let operands: f64 = gates.iter().map(|gate| gate.operands().count() as f64).sum();
    let mean = case.values.iter().map(|&x| x as f64).sum::<f64>() / n;
    let bits = (2.0 * mean).max(2.0).log2();

    // The benchmark's keys fit their programs, so `O` has the key's variables.
    let variables = log(n.max(p)).min(14.0);
    let (places, opened) = (variables.exp2(), n.max(p).min(variables.exp2()));
    let (blocks, advice) = ((n / places).ceil(), (p / places).ceil());
    let secrets = 2.0 * log(n.max(p)) + 2.0 + if p > 0.0 { 3.0 * log(p) + 4.0 } else { 0.0 };
    let chunks = (secrets / 64.0).ceil();
    // `eq` at the first point, and its multiples by ν and ν².
    let coefficients = 3.0 * p;

    let counts = &mut Counts(floor);
    match operation {
        Operation::Keygen => {
            counts.fixed_base(G1, 2.0 * places);
            counts.multiplications(G1, variables + 1.0);
            counts.multiplications(G2, variables + blocks + 3.0);
            counts.hashes(65.0);
        }
        Operation::Sign => {
            counts.certificate();
            counts.hashes(1.0);
            counts.multiplications(G1, 3.0 * blocks);
            counts.scalar_products(n.min(places));
            counts.word_products(4.0 * n);
        }
        Operation::Eval => {
            (0..2).for_each(|_| counts.table_msm(G1, secrets + chunks, FULL));
            for _ in 0..advice as usize {
                counts.table_msm(G1, p / advice, 2.0 * bits);
            }
            for k in 1..=variables as i32 {
                counts.table_msm(G1, (opened / f64::from(k).exp2()).ceil(), FULL);
            }
            counts.multiplications(G1, advice + variables);
            // Lanes make the rounds' own products too cheap to price as blst's.
            counts.scalar_products(p + coefficients + 2.0 * opened);
        }
        Operation::Prepare => counts.word_products(operands),
        _ => {
            counts.scalar_products(coefficients + 2.0 * p + n);
            counts.table_msm(G1, secrets.min(64.0) + 1.0 + 2.0 * chunks, FULL);
            counts.msm(G1, advice + variables + 2.0, FULL);
            counts.msm(G2, blocks - 1.0, FULL);
            counts.hashes(1.0);
            // Each τ, h, [1]₂, the BLS key, Z, V and the sum of the W.
            let points = 2.0 * chunks + advice + variables + 5.0;
            counts.joined_check([points, 1.0], variables + 6.0, [5.0, 5.0]);
        }
    }
    // There n is the depth, and nothing is a power of it.
    if case.workload != "deep" {
        floor.grows_as(1.0);
    }
}
