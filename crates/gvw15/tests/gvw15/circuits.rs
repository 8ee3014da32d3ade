//! Boolean circuits, deep chains, further evaluation and progress.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hs_core::program::{Builder, Wire};
use hs_core::progress::{self, Observer};
use hs_core::rng::seeded;
use hs_core::{BigInt, Error, Keys, Program, Rejection, Scheme, SignedDataset};
use hs_gvw15::boolean::{and, not, or, xor};
use hs_gvw15::{Gvw15, Preset, compose};

fn program(inputs: usize, outputs: impl FnOnce(&mut Builder, &[Wire]) -> Vec<Wire>) -> Program {
    let mut b = Builder::new();
    let x: Vec<_> = (0..inputs).map(|slot| b.input(slot)).collect();
    let outputs = outputs(&mut b, &x);
    b.build(outputs).unwrap()
}

fn sign(
    scheme: Gvw15,
    program: &Program,
    range: RangeInclusive<i64>,
    values: &[i64],
) -> (Keys<Gvw15>, SignedDataset<Gvw15>) {
    let limits = scheme.limits_for(program, range).unwrap().allow_insecure();
    let keys = scheme.keygen(&limits, &mut seeded(1)).unwrap();
    let signed = scheme.sign(&keys.signing, b"data", values, &mut seeded(2)).unwrap();
    (keys, signed)
}

fn proved(program: &Program, range: RangeInclusive<i64>, values: &[i64]) -> Vec<BigInt> {
    let scheme = Gvw15::default();
    let (keys, signed) = sign(scheme, program, range, values);
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, program).unwrap();
    scheme.verify(&keys.verifying, signed.id(), program, &result, &proof).unwrap();
    result
}

#[test]
fn boolean_gates_prove_their_truth_tables() {
    let gates = program(2, |b, x| {
        vec![not(b, x[0]), and(b, x[0], x[1]), or(b, x[0], x[1]), xor(b, x[0], x[1])]
    });
    for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        assert_eq!(proved(&gates, 0..=1, &[a, b]), [1 - a, a & b, a | b, a ^ b].map(BigInt::from));
    }
}

#[test]
fn a_comparison_of_two_bit_numbers_is_proved() {
    let greater = program(4, |b, x| {
        let [high, low] = [(0, 2), (1, 3)].map(|(ours, theirs)| {
            let clear = not(b, x[theirs]);
            and(b, x[ours], clear)
        });
        let differ = xor(b, x[0], x[2]);
        let tied = not(b, differ);
        let by_low = and(b, tied, low);
        vec![b.add(high, by_low)]
    });
    assert_eq!(proved(&greater, 0..=1, &[1, 1, 1, 0]), [1.into()]);
    assert_eq!(proved(&greater, 0..=1, &[0, 1, 1, 0]), [0.into()]);
}

#[test]
fn a_chain_of_eight_products_is_proved_whichever_side_it_grows_on() {
    let chain = program(9, |b, x| {
        let step = |last, i| if i % 2 == 0 { b.mul(last, x[i]) } else { b.mul(x[i], last) };
        vec![(1..9).fold(x[0], step)]
    });
    assert_eq!(proved(&chain, 1..=3, &[3; 9]), [19_683.into()]);
}

#[test]
fn three_hops_give_the_proof_that_one_would() {
    let hops = [
        program(2, |b, x| vec![b.linear([(2, x[0]), (-1, x[1])], 1), b.mul(x[0], x[1])]),
        program(2, |b, y| vec![b.mul(y[0], y[1]), y[0]]),
        program(2, |b, z| vec![b.linear([(1, z[0]), (1000, z[1])], -4)]),
    ];
    let whole = compose(&compose(&hops[0], &hops[1]).unwrap(), &hops[2]).unwrap();
    for scheme in [Gvw15::new(Preset::Toy), Gvw15::new(Preset::Ring128Matrix)] {
        let (keys, signed) = sign(scheme, &whole, -3..=3, &[3, -2]);
        let mut so_far = hops[0].clone();
        let (mut result, mut proof) = scheme.eval(&keys.evaluation, &signed, &so_far).unwrap();
        for hop in &hops[1..] {
            let further =
                scheme.eval_further(&keys.verifying, signed.id(), &so_far, &result, &proof, hop);
            (result, proof) = further.unwrap();
            so_far = compose(&so_far, hop).unwrap();
        }
        assert_eq!(result, [(9 * -6 + 9000 - 4).into()]);
        scheme.verify(&keys.verifying, signed.id(), &whole, &result, &proof).unwrap();
        let direct = scheme.eval(&keys.evaluation, &signed, &whole).unwrap().1;
        assert!(proof.witness() == direct.witness());
    }
}

#[test]
fn further_evaluation_refuses_what_it_cannot_prove() {
    let first = program(2, |b, x| vec![b.add(x[0], x[1]), b.constant(1)]);
    let same = program(1, |_, y| vec![y[0]]);
    let attempt = |scheme: Gvw15, error: i64, second: &Program| {
        let (keys, signed) = sign(scheme, &first, 0..=9, &[3, 4]);
        let (mut result, proof) = scheme.eval(&keys.evaluation, &signed, &first).unwrap();
        result[0] += error;
        scheme.eval_further(&keys.verifying, signed.id(), &first, &result, &proof, second)
    };
    let matrix = Gvw15::new(Preset::Ring128Matrix);
    assert_eq!(attempt(matrix, 0, &same).unwrap().0, [7.into()]);
    assert!(matches!(attempt(matrix, 1, &same), Err(Error::Rejected(Rejection::Equation))));
    assert!(matches!(attempt(Gvw15::default(), 0, &same), Err(Error::Unsupported { .. })));
    let square = program(1, |b, y| vec![b.mul(y[0], y[0])]);
    assert!(matches!(attempt(matrix, 0, &square), Err(Error::OverLimit { .. })));
    let with_constant = program(2, |b, y| vec![b.mul(y[0], y[1])]);
    assert!(matches!(attempt(matrix, 0, &with_constant), Err(Error::InvalidProgram(_))));
    let too_far = program(3, |_, y| vec![y[2]]);
    assert!(matches!(attempt(matrix, 0, &too_far), Err(Error::DatasetTooShort { .. })));
}

#[test]
fn each_stage_reports_all_its_steps() {
    #[derive(Default)]
    struct Tally([AtomicU64; 3]);

    impl Observer for Tally {
        fn start(&self, _name: &str, total: u64) {
            self.0[0].fetch_add(1, Ordering::Relaxed);
            self.0[1].fetch_add(total, Ordering::Relaxed);
        }

        fn advance(&self, steps: u64) {
            self.0[2].fetch_add(steps, Ordering::Relaxed);
        }
    }

    let tally = Arc::new(Tally::default());
    progress::observe(tally.clone(), || proved(&Program::variance(5).unwrap(), 0..=9, &[1; 5]));
    let [stages, total, done] = tally.0.each_ref().map(|count| count.load(Ordering::Relaxed));
    assert_eq!((stages, done), (3, total));
}
