//! Provers that cheat about a program. Each forgery passes every check but one.

use std::{cell::Cell, collections::HashSet};

use hs_core::{Limits, Program, Scheme, program::Builder, rng::seeded, wire::ByteArray};
use hs_curve::{G1Affine, Scalar, traits::*};

use super::{
    cases::{BLOCK, LARGE, ProgramCase, SCHEME, SMALL},
    cheat::{Case, Cheat, Cheater},
};
use crate::{
    certificate::{Certificate, Subject},
    dataset::SignedBlock,
    multilinear::{dot, powers},
    transcript::{Context, Transcript},
    witness::{SCALAR_BYTES, Witness, decode_scalar, encode_scalars, scalar_at},
};

const VALUES: [i64; 5] = [2, -3, 5, 7, 0];

fn false_variance() -> ProgramCase {
    let mut case = ProgramCase::variance(&VALUES);
    case.result[0] += 1;
    case
}

/// `x_first·x_last + x_first` on a dataset of `rows` values.
fn ends(rows: usize) -> ProgramCase {
    let mut b = Builder::new();
    let (first, last) = (b.input(0), b.input(rows.min(BLOCK + 1) - 1));
    let product = b.mul(first, last);
    let sum = b.add(product, first);
    let values: Vec<_> = (0..rows as i64).map(|i| i % 997 + 1).collect();
    ProgramCase::new(&LARGE, &values, b.build([sum]).unwrap())
}

#[test]
fn honest_proofs_pass_whatever_the_shape() {
    // More products than values, than a block, and values that overflow a machine integer.
    for (rows, products, base) in [(1, 0, 3), (1, 1, 3), (3, 9, 1), (2, 150, 1), (33, 20, 900)] {
        let mut b = Builder::new();
        let x = b.input(rows - 1);
        let top = (0..products).fold(b.linear([(-2, x)], 1), |wire, _| b.mul(wire, x));
        let case = ProgramCase::new(&SMALL, &vec![base; rows], b.build([top]).unwrap());
        assert_eq!(case.outcome(), [""; 0], "{rows} rows, {products} products");
    }
    // The smallest key has no variables at all.
    let keys = SCHEME.keygen(&Limits::new(1, 0..=9).with_outputs(1), &mut seeded(1)).unwrap();
    let case = ProgramCase::new(Box::leak(Box::new(keys)), &[3], Program::variance(1).unwrap());
    assert_eq!(case.outcome(), [""; 0]);

    for rows in [3, BLOCK, 2 * BLOCK + 1] {
        assert_eq!(ends(rows).outcome(), [""; 0], "{rows} rows");
    }
}

#[test]
fn a_wrong_product_a_wrong_operand_and_a_wrong_output_each_break_one_constraint() {
    // 2·2 = 5, with the output to match.
    let product = ProgramCase { alter_products: |[_, _, out]| out[0] = 5, ..false_variance() };
    // 1·5 = 5, which is a true product of other operands.
    let operands = |[left, right, out]: &mut [Vec<i64>; 3]| (left[0], right[0], out[0]) = (1, 5, 5);
    let operands = ProgramCase { alter_products: operands, ..false_variance() };
    for (case, constraint) in [(product, 0), (operands, 1), (false_variance(), 1)] {
        assert_eq!(case.argue(Cheat::none()).0.violated(), [constraint]);
        assert_eq!(case.outcome(), ["constraints"]);
    }
}

#[test]
fn other_data_under_the_old_commitment_does_not_open() {
    let case = ProgramCase::variance(&VALUES).altered(|values, _| values[1] = 3);
    assert_eq!(case.outcome(), ["opening"]);
}

#[test]
fn a_new_commitment_under_the_old_tag_is_not_signed() {
    let case = ProgramCase::variance(&VALUES).altered(|values, signatures| {
        values[1] = 3;
        let block = signatures[0].as_mut().unwrap();
        let blind = decode_scalar(&block.blind.0).unwrap();
        let commitment = SMALL.evaluation.material().commitment.commit(3, values, blind);
        block.commitment = commitment.unwrap().to_affine().into();
    });
    assert_eq!(case.outcome(), ["signature"]);
}

#[test]
fn a_block_can_be_neither_left_out_nor_moved() {
    let left_out = ends(2 * BLOCK).altered(|values, signatures| {
        values[BLOCK..].fill(0);
        let (nothing, blind) = (G1Affine::identity().into(), ByteArray([0; 32]));
        signatures[BLOCK] =
            Some(Box::new(SignedBlock { commitment: nothing, tag: nothing, blind }));
    });
    assert_eq!(left_out.outcome(), ["signature"]);

    let swapped = ends(2 * BLOCK).altered(|values, signatures| {
        values.rotate_left(BLOCK);
        signatures.rotate_left(BLOCK);
    });
    assert_eq!(swapped.outcome(), ["signature"]);

    let shortened = ends(2 * BLOCK + 1).altered(|values, signatures| {
        values.pop();
        signatures.pop();
    });
    assert_eq!(shortened.outcome(), ["certificate"]);
}

#[test]
fn a_datasets_certificate_is_no_tables() {
    let (case, key) = (ProgramCase::variance(&VALUES), &SMALL.verifying);
    let digest = case.signed.id().digest("sumcheck", key.fingerprint());
    let check = |subject| case.signed.certificate().check(&key.material().lhs, subject).is_ok();
    assert_eq!([Subject::Dataset(digest), Subject::Table(digest)].map(check), [true, false]);
    assert!(SCHEME.check_dataset(key, case.signed.id(), &case.signed).is_ok());
}

/// By how much the constraints' equation will be off under `e`: `e²·Σ λ^i·(a·b − c)`.
fn excess(cheater: &Cheater<'_>, e: Scalar) -> Scalar {
    let (lambda, errors) = (cheater.prover.transcript.clone().challenge(), cheater.errors());
    e.square() * dot(&errors, &Vec::from_iter(powers(lambda).skip(1).take(errors.len())))
}

#[test]
fn a_prover_that_knows_e_in_advance_is_caught_by_the_transcript_alone() {
    let case = false_variance();
    // The challenge as it would be if `t₁`, `t₀` and `D` were not absorbed.
    let mut transcript = case.argue(Cheat::none()).0.prover.transcript;
    let [_lambda, too_early] = [(); 2].map(|()| transcript.challenge());

    for e in [Scalar::ZERO, Scalar::from(7), too_early] {
        let (cheater, claim) = case.argue(Cheat::none());
        let (excess, mut prover) = (excess(&cheater, e), cheater.prover);
        // `t₀` takes up the excess, and the spare's response stays true.
        prover.pads.last_mut().unwrap().mask += excess;
        let blind = prover.announce(&claim).unwrap();
        prover.pads.last_mut().unwrap().mask -= excess;
        assert_eq!(case.failures(&prover.respond(claim, &blind, e).unwrap()), ["challenge"]);
    }
}

#[test]
fn a_round_cannot_be_fitted_to_a_challenge_drawn_before_it() {
    let mut case = ProgramCase::new(&SMALL, &VALUES, Program::weighted_sum(&[1; 5]).unwrap());
    case.result[0] += 1;
    // The claim is too large by ν³, and so is the first round's value at 0. The forger bends the
    // value at 2 so that the polynomial is the true one at the challenge that it foresees.
    let (nu, foreseen) = (Cell::new(Scalar::ZERO), Cell::new(Scalar::ZERO));
    let hide = |index, value: Scalar, transcript: &Transcript| {
        let r = foreseen.get();
        match index {
            0 => foreseen.set(transcript.clone().challenge()),
            1 => return value - nu.get().cube() * (r - Scalar::from(2)) * r.invert().unwrap(),
            _ => {}
        }
        value
    };
    let challenge = |index, challenge, _: &Transcript| {
        if index == 0 {
            nu.set(challenge);
        }
        if index == 1 { foreseen.get() } else { challenge }
    };
    let (cheater, claim) =
        case.argue(Cheat { hide: Box::new(hide), challenge: Box::new(challenge) });
    assert_eq!(cheater.violated(), [0; 0]);
    assert!(case.failures(&cheater.prover.finish(claim).unwrap()).contains(&"constraints"));
}

fn add_to_response(witness: &mut Witness, index: usize, amount: Scalar) {
    let changed = encode_scalars(&[scalar_at(&witness.responses, index).unwrap() + amount]);
    witness.responses.0[index * SCALAR_BYTES..][..SCALAR_BYTES].copy_from_slice(&changed.0);
}

#[test]
fn a_response_chosen_after_e_does_not_open_its_chunk() {
    // Five values make one chunk, and 3,000 products make two.
    let mut b = Builder::new();
    let x = b.input(0);
    let top = b.linear([(1, x)], 1);
    let squares: Vec<_> = (0..3000).map(|_| b.mul(top, x)).collect();
    let sum = b.sum(squares);
    let mut long = ProgramCase::new(&SMALL, &VALUES, b.build([sum]).unwrap());
    let mut honest = long.witness();
    long.result[0] += 1;

    for (case, chunks) in [(&false_variance(), 1), (&long, 2)] {
        let (cheater, _) = case.argue(Cheat::none());
        assert_eq!(cheater.prover.blinds.len(), chunks);
        let mut witness = case.witness();
        let excess = excess(&cheater, decode_scalar(&witness.challenge.0).unwrap());
        add_to_response(&mut witness, cheater.hidden.len(), -excess);
        assert_eq!(case.failures(&witness), ["pads"]);
    }

    // Errors in two chunks do not cancel.
    long.result[0] -= 1;
    let responses = honest.responses.0.len() / SCALAR_BYTES;
    add_to_response(&mut honest, responses - 1, Scalar::ONE);
    add_to_response(&mut honest, responses - 2, -Scalar::ONE);
    assert_eq!(long.failures(&honest), ["pads"]);
}

#[test]
fn every_message_before_e_decides_it_and_every_other_decides_the_coefficients() {
    let case = ProgramCase::variance(&VALUES);
    let honest = case.witness();
    let (point, scalar) = (G1Affine::generator().to_compressed(), Scalar::ONE.to_bytes_be());
    type List = fn(&mut Witness) -> &mut Vec<u8>;
    let lists: [(List, &[u8], bool); 4] = [
        (|w| &mut w.points.0, &point, false),
        (|w| &mut w.scalars.0, &scalar, false),
        (|w| &mut w.responses.0, &scalar, true),
        (|w| &mut w.quotients.0, &point, true),
    ];
    let mut seeds = HashSet::new();
    for (list, other, follows_e) in lists {
        for start in (0..list(&mut honest.clone()).len()).step_by(other.len()) {
            let mut witness = honest.clone();
            list(&mut witness)[start..][..other.len()].copy_from_slice(other);
            let replayed =
                case.replay(&witness, |r| (r.challenge_is_fair, r.seed.bytes::<32>(""), r.check()));
            let (is_fair, seed, verdict) = replayed.unwrap();
            assert!(is_fair == follows_e && seeds.insert(seed) && verdict.is_err());
        }
    }
}

#[test]
fn the_first_challenge_depends_on_the_whole_statement() {
    let (case, other) = (ProgramCase::variance(&VALUES), ProgramCase::variance(&[1]));
    let certificate = case.signed.certificate();
    let rekeyed = Certificate { seal: certificate.seal, ..other.signed.certificate().clone() };
    let (subject, zeros) = (Subject::Dataset([0; 32]), [0; 32]);
    let context = |key: [u8; 32], signings| Context {
        key: key.into(),
        signings,
        circuit: zeros,
        result: zeros,
    };
    let base = || context(zeros, vec![(subject, certificate)]);
    let contexts = [
        base(),
        context([1; 32], vec![(subject, certificate)]),
        context(zeros, vec![(Subject::Dataset([1; 32]), certificate)]),
        context(zeros, vec![(subject, &rekeyed)]),
        context(zeros, vec![(subject, certificate), (subject, &rekeyed)]),
        Context { circuit: [1; 32], ..base() },
        Context { result: [1; 32], ..base() },
    ];
    let challenges =
        contexts.each_ref().map(|context| Transcript::new(context).challenge().to_bytes_be());
    assert_eq!(HashSet::from(challenges).len(), contexts.len());

    // The statement's own result and program reach the context.
    let witness = case.witness();
    let mut b = Builder::new();
    let x: Vec<_> = (0..5).map(|slot| b.input(slot)).collect();
    let (squares, sum) = (Vec::from_iter(x.iter().map(|&x| b.mul(x, x))), b.sum(x));
    let outputs = [b.sum(squares), b.mul(sum, sum)];
    let reordered = ProgramCase { program: b.build(outputs).unwrap(), ..case };
    for case in [false_variance(), reordered] {
        assert!(case.failures(&witness).contains(&"challenge"));
    }
}
