//! `sumcheck`, for programs on a dataset.

use hs_core::{Limits, Program, program::Builder};
use hs_sumcheck::Sumcheck;

use crate::{Signer, VALUES, programs};

/// The first checks to refuse a proof with one element altered, beside those of every scheme.
pub const CHECKS: [&str; 5] = ["scalar", "challenge", "constraints", "pads", "opening"];

/// Three blocks of the largest size, the last of them nearly empty.
pub const LONG: usize = 2 * 16_384 + 3;

/// The product of the first two slots, less the others.
pub fn sparse(slots: &[usize]) -> Program {
    let mut b = Builder::new();
    let x: Vec<_> = slots.iter().map(|&slot| b.input(slot)).collect();
    let (product, others) = (b.mul(x[0], x[1]), b.sum(x[2..].iter().copied()));
    let output = b.sub(product, others);
    b.build([output]).unwrap()
}

#[test]
fn accepts() {
    // Blocks have four places, so the third moment's eight products take two.
    let signer = Signer::new(Sumcheck::default(), 4, 2);
    signer.accepts(&programs::up_to_cubic());
    signer.accepts(&[programs::deep(1), programs::deep(4), programs::third_moment()]);
    signer.accepts_random(0..16, 12);
}

#[test]
fn accepts_a_dataset_that_is_shorter_than_a_block() {
    let limits = Limits::new(20, -20..=20);
    let signer = Signer::of(Sumcheck::default(), &limits, &[7, -3, 0, 12, 5]);
    signer.accepts(&[programs::linear(), Program::variance(5).unwrap()]);

    // With more products than values, a row fills several positions.
    let signer = Signer::of(Sumcheck::default(), &limits.with_width(40), &VALUES);
    signer.accepts(&[programs::third_moment(), programs::centred(1, 4)]);

    let one_value = Signer::of(Sumcheck::default(), &Limits::new(1, 0..=9).with_outputs(1), &[7]);
    one_value.accepts(&[Program::weighted_sum(&[3]).unwrap(), Program::variance(1).unwrap()]);
}

#[test]
fn rejects() {
    let checks = [&CHECKS[..], &["open-ended", "rows"]].concat();
    Signer::new(Sumcheck::default(), 4, 2).rejects_altered(&programs::cubic(), &checks);
}

#[test]
fn accepts_several_blocks() {
    let values: Vec<i64> = (0..LONG as i64).map(|row| row * row % 19).collect();
    let signer = Signer::of(Sumcheck::default(), &Limits::new(LONG, 0..=20), &values);
    signer.accepts(&[sparse(&[1, 16_383, 16_384, LONG - 1])]);
}
