use hs_core::program::{Builder, Gate};
use hs_core::rng::Rng;
use hs_core::{Error, Limit, Program};

use super::*;
use crate::Parameters;
use crate::matrix::Matrix;
use crate::parameters::Shape;
use crate::testing::{WIDE_PRIME, ring, seed, stream, width};
use crate::trapdoor::Trapdoor;

const BOTH: Sides = Sides { u: true, v: true };

/// `A`, and a signed wire for each value.
fn signed(parameters: &Parameters, values: &[i64]) -> (Matrix, Vec<Wire>) {
    let (trapdoor, _, public) = Trapdoor::generate(parameters, &seed(0));
    let wires = (0..).zip(values).map(|(slot, &x)| {
        let v = parameters.ring().uniform(parameters.rank(), parameters.width(), stream(slot));
        let mut target = v.clone();
        parameters.add_gadget(&mut target, -x);
        Wire { x, u: Some(trapdoor.preimage(&target, &seed(slot + 1))), v: Some(v) }
    });
    (public.unpack(parameters).unwrap(), wires.collect())
}

fn run(parameters: &Parameters, plan: &Plan, inputs: &[Wire], t: Option<&Matrix>) -> Vec<Wire> {
    Machine::run(parameters, plan, BOTH, t, |slot, _| Ok(inputs[slot].clone())).unwrap()
}

/// The `V` of each output, gate by gate as the manual defines it.
fn plain_labels(parameters: &Parameters, program: &Program, inputs: &[Wire]) -> Vec<Matrix> {
    let (ring, degrees) = (parameters.ring(), gate_degrees(program, |_| 1));
    let product = |v1: &Matrix, v2: &Matrix| ring.mul(v2, &ring.right(&parameters.decompose(v1)));
    let mut labels: Vec<Matrix> = Vec::new();
    for gate in program.gates() {
        labels.push(match *gate {
            Gate::Input(slot) => inputs[slot].v.clone().unwrap(),
            Gate::Product(a, b) if degrees[a] < degrees[b] => product(&labels[b], &labels[a]),
            Gate::Product(a, b) => product(&labels[a], &labels[b]),
            Gate::Linear { ref terms, constant } => {
                let mut sum = parameters.gadget(constant);
                for &(c, at) in terms {
                    if c.unsigned_abs() <= parameters.shape().direct_limit() {
                        ring.add_scaled(&mut sum, c, &labels[at]);
                    } else {
                        ring.add_scaled(&mut sum, 1, &product(&parameters.gadget(c), &labels[at]));
                    }
                }
                sum
            }
        });
    }
    program.outputs().iter().map(|&at| labels[at].clone()).collect()
}

/// The outputs modulo `q`.
fn plain_values(parameters: &Parameters, program: &Program, inputs: &[Wire]) -> Vec<i64> {
    let (modulus, mut values) = (parameters.ring().modulus(), Vec::new());
    for gate in program.gates() {
        values.push(match *gate {
            Gate::Input(slot) => inputs[slot].x,
            Gate::Product(a, b) => modulus.mul(values[a], values[b]),
            Gate::Linear { ref terms, constant } => (terms.iter())
                .fold(modulus.add(constant, 0), |sum, &(c, at)| {
                    modulus.add(sum, modulus.mul(c, values[at]))
                }),
        });
    }
    program.outputs().iter().map(|&at| values[at]).collect()
}

/// Gates that read recent wires, so that there is sharing, nesting and rescaling.
fn random_program(rng: &mut impl Rng, size: usize) -> Result<Program, Error> {
    let mut b = Builder::new();
    let mut wires: Vec<_> = (0..4).map(|slot| b.input(slot)).collect();
    wires.push(b.constant(-7));
    let mut below = |n: usize| rng.next_u32() as usize % n;
    for _ in 0..size {
        let [x, y] = [2, wires.len()].map(|reach| wires[wires.len() - 1 - below(reach)]);
        let [c, d] = [(); 2].map(|()| [1, 1, -1, 3, 256, 257, -100_000, i64::MIN][below(8)]);
        wires.push(match below(5) {
            0 => b.mul(x, y),
            1 => b.mul(y, x),
            2 => b.linear([(c, x)], d),
            _ => b.linear([(c, x), (d, y)], 0),
        });
    }
    b.build([wires[wires.len() - 1], wires[wires.len() / 2], wires[wires.len() - 1], wires[4]])
}

/// `length` steps, each of which reads the last and an input.
fn chain(length: usize, step: fn(&mut Builder, Handle, Handle) -> Handle) -> Program {
    let mut b = Builder::new();
    let x: Vec<_> = (0..4).map(|slot| b.input(slot)).collect();
    let last = (1..=length).fold(x[0], |last, i| step(&mut b, last, x[i % 4]));
    b.build([last]).unwrap()
}

type Handle = hs_core::program::Wire;

#[test]
fn regrouped_programs_keep_the_equation_and_the_labels_of_plain_ones() {
    let parameters = ring(8, WIDE_PRIME, 5);
    let (ring, mut rng) = (parameters.ring(), stream(9));
    let (a, inputs) = signed(&parameters, &[3, -2, 0, 1]);
    let mut programs: Vec<_> =
        (1..60).filter_map(|size| random_program(&mut rng, size).ok()).collect();
    assert!(programs.len() > 50);
    programs.push(chain(50, |b, last, x| b.mul(x, last)));
    programs.push(chain(300, |b, last, x| b.linear([(-2, last), (1, x)], 5)));

    let t = ring.uniform(1, 1, stream(10));
    for program in programs {
        let plan = Plan::new(parameters.shape(), &program, &(-3..=3), |_| 1);
        let (values, labels) = (
            plain_values(&parameters, &program, &inputs),
            plain_labels(&parameters, &program, &inputs),
        );
        for (t, base) in [(None, parameters.gadget(1)), (Some(&t), t.clone())] {
            for (at, wire) in run(&parameters, &plan, &inputs, t).into_iter().enumerate() {
                let mut v = match t {
                    Some(t) => ring.mul(&labels[at], &ring.right(&parameters.decompose(t))),
                    None => labels[at].clone(),
                };
                let zero = ring.zeros(1, base.columns);
                assert_eq!(
                    (wire.x, wire.v.as_ref().unwrap_or(&zero)),
                    (values[at], &v),
                    "{program:?}"
                );
                ring.add_scaled(&mut v, -wire.x, &base);
                assert_eq!(wire.u.map_or(zero, |u| ring.mul(&a, &ring.right(&u))), v);
            }
        }
    }
}

#[test]
fn measured_noise_is_within_the_estimate_at_depths_1_to_3() {
    let parameters = ring(512, WIDE_PRIME, 3);
    let (shape, range) = (parameters.shape(), -20..=20);
    let (_, inputs) = signed(&parameters, &[20; 4]);
    let t = parameters.ring().uniform(1, 1, stream(11));
    let mut programs = vec![
        (Program::weighted_sum(&[1, -200, 30, 256]).unwrap(), 0.98),
        (Program::weighted_sum(&[1 << 40, -77_777, 3, 999]).unwrap(), 0.02),
        (Program::variance(4).unwrap(), 0.6),
    ];
    for depth in 1..=3 {
        programs.push((chain(depth, |b, last, x| b.mul(last, x)), 0.6));
        programs.push((chain(depth, |b, last, _| b.mul(last, last)), 0.5));
    }
    for (program, tightness) in programs {
        let plan = Plan::new(shape, &program, &range, |_| 1);
        for (t, gain) in [(None, 1.0), (Some(&t), shape.gamma())] {
            let outputs = run(&parameters, &plan, &inputs, t).into_iter();
            let noise =
                outputs.map(|wire| width(wire.u.unwrap().coefficients())).fold(0.0, f64::max);
            let ratio = noise / (plan.noise() * shape.sigma() * gain);
            assert!(0.93 * tightness < ratio && ratio < 1.02, "{ratio} for {program:?}");
        }
    }
}

#[test]
fn digits_do_not_compound_over_a_tree_of_products() {
    // On zeros the noise is all `γ` a level. Digits with a mean would make it grow faster.
    let parameters = ring(512, WIDE_PRIME, 3);
    let (shape, (_, inputs)) = (parameters.shape(), signed(&parameters, &[0]));
    for depth in 1..=3 {
        let plan = Plan::new(shape, &chain(depth, |b, last, _| b.mul(last, last)), &(0..=0), |_| 1);
        assert!((plan.noise() / shape.gamma().powi(depth as i32) - 1.0).abs() < 1e-9);
        let u = run(&parameters, &plan, &inputs, None).remove(0).u.unwrap();
        let ratio = width(u.coefficients()) / (plan.noise() * shape.sigma());
        assert!(0.9 < ratio && ratio < 1.02, "{ratio} at depth {depth}");
    }
}

#[test]
fn a_linear_form_has_its_euclidean_norm_however_it_is_written() {
    let shape = Shape::toy(1);
    let noise = |program: &Program| Plan::new(&shape, program, &(0..=1), |_| 1).noise();
    assert_eq!(noise(&Program::weighted_sum(&[3, -4]).unwrap()), 5.0);
    assert_eq!(noise(&chain(3, |b, last, x| b.add(last, x))), 2.0);
    assert_eq!(noise(&chain(7, |b, last, x| b.add(last, x))), 4.0);
}

#[test]
fn the_budget_is_enforced_to_the_unit() {
    let program = Program::weighted_sum(&[3, -4]).unwrap();
    assert!(Plan::admit(&Shape::toy(5), &program, &(0..=1)).is_ok());
    let refusal = Plan::admit(&Shape::toy(4), &program, &(0..=1));
    assert!(matches!(
        refusal,
        Err(Error::OverLimit { limit: Limit::Noise, needed: 3, allowed: 2 })
    ));
}

#[test]
fn very_long_chains_need_no_deep_recursion_and_few_stored_wires() {
    let shape = Shape::toy(u64::MAX);
    for step in
        [|b: &mut Builder, last, x| b.mul(last, x), |b: &mut Builder, last, x| b.sub(x, last)]
    {
        let plan = Plan::admit(&shape, &chain(100_001, step), &(0..=1)).unwrap();
        assert!(plan.stored.len() < 10_000 && plan.steps() < 300_000);
    }
}

#[test]
fn a_program_that_would_fill_memory_is_refused() {
    let mut b = Builder::new();
    let x: Vec<_> = (0..5).map(|slot| b.input(slot)).collect();
    let shared: Vec<_> = (0..1000).map(|_| b.sum(x.clone())).collect();
    let twice = [b.sum(shared.clone()), b.sum(shared)];
    let many_wires = b.build(twice).unwrap();
    let mut b = Builder::new();
    let x = b.input(0);
    for program in [many_wires, b.build([x; 1000]).unwrap()] {
        let refusal = Plan::admit(&Shape::toy(u64::MAX), &program, &(0..=1));
        assert!(matches!(refusal, Err(Error::InvalidProgram(why)) if why.contains("MB")));
    }
}
