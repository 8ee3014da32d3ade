//! A proof shows its result and nothing else.

use std::collections::HashSet;

use hs_core::{Program, wire::ByteArray};
use hs_curve::{G1Affine, G1Projective, Scalar, signed, traits::*};
use hs_query::{Function, Select, SignedTable, Strands};

use super::{
    cases::{BLOCK, LARGE, ProgramCase, QueryCase, SMALL},
    cheat::{Case, Cheat},
    queries::{average_reaches, grouped, table, unpaid},
};
use crate::{
    keys::CHUNK,
    multilinear::{dot, eq},
    parameters::Layout,
    transcript::Transcript,
    witness::{POINT_BYTES, SCALAR_BYTES, Witness, decode_points, decode_scalar},
};

const GRADES: [i64; 8] = [61, 75, 75, 80, 88, 90, 93, 100];

pub fn shape(witness: &Witness) -> [usize; 4] {
    [&witness.points, &witness.scalars, &witness.responses, &witness.quotients].map(|l| l.0.len())
}

fn elements(witness: &Witness) -> Vec<&[u8]> {
    let points = [&witness.points, &witness.quotients].map(|list| list.0.chunks(POINT_BYTES));
    let scalars = [&witness.scalars, &witness.responses].map(|list| list.0.chunks(SCALAR_BYTES));
    points.into_iter().chain(scalars).flatten().collect()
}

fn shared(a: &Witness, b: &Witness) -> usize {
    elements(a).iter().filter(|element| elements(b).contains(element)).count()
}

#[track_caller]
fn assert_distinct_and_not_zero(scalars: impl IntoIterator<Item = Scalar>) {
    let mut seen = HashSet::from([[0; 32]]);
    assert!(scalars.into_iter().all(|scalar| seen.insert(scalar.to_bytes_be())));
    assert!(seen.len() > 2);
}

/// The simulator for programs. `case` has a real result, and signed data that has nothing to do
/// with it.
///
/// It runs the prover, which leaves the last constraint false. After the last round it hides one
/// other value, chosen to meet that constraint. With the trapdoor it then opens the commitment to
/// what it hid.
fn simulate(case: &impl Case) -> Witness {
    let run = |target: usize, shift: Scalar| {
        case.argue(Cheat::hiding(
            move |index, value| if index == target { value + shift } else { value },
        ))
    };
    let error = |target, shift| run(target, shift).0.errors().pop().unwrap();
    let (plain, _) = run(0, Scalar::ZERO);
    assert_eq!(plain.violated(), [plain.errors().len() - 1], "the data does not give the result");

    // Some value at the last point enters the constraint linearly, and breaks no other.
    let at_zero = error(0, Scalar::ZERO);
    let solve = |target| {
        let slope = (error(target, Scalar::ONE) - at_zero).invert().into_option()?;
        Some(run(target, -at_zero * slope)).filter(|(cheater, _)| cheater.violated().is_empty())
    };
    let (cheater, mut claim) = (0..plain.hidden.len()).rev().find_map(solve).unwrap();

    let opening = &mut claim.openings[0];
    let opened = opening.opened.as_mut().unwrap();
    let gap = opening.value.value - dot(&opened.vector, &eq(&opening.point));
    opened.vector.iter_mut().for_each(|entry| *entry += gap);
    opened.blind -= gap * *SMALL.signing.material().commitment.h.inverse();
    cheater.prover.finish(claim).unwrap()
}

#[track_caller]
fn assert_simulated(real: &impl Case, blank: &impl Case) {
    let simulated = simulate(blank);
    assert_eq!(blank.failures(&simulated), [""; 0]);
    assert_eq!(shape(&simulated), shape(&real.witness()));
}

#[test]
fn the_trapdoor_and_the_result_make_a_proof_without_the_data() {
    for program in [Program::variance(8).unwrap(), Program::weighted_sum(&[1; 8]).unwrap()] {
        let real = ProgramCase::new(&SMALL, &GRADES, program.clone());
        let blank = ProgramCase::new(&SMALL, &[0; 8], program);
        assert_simulated(&real, &ProgramCase { result: real.result.clone(), ..blank });
    }
}

#[test]
fn every_pad_mask_and_blind_is_fresh_and_in_its_message() {
    let case = average_reaches(&table(9), 1000);
    let (cheater, claim) = case.argue(Cheat::none());
    let (pads, blinds) = (cheater.prover.pads.clone(), cheater.prover.blinds.clone());
    let value_mask = claim.openings[0].value.mask;
    let witness = cheater.prover.finish(claim).unwrap();

    // A secret that is known from the start has its negative as its pad, and no message.
    let sent = witness.scalars.0.as_chunks().0.iter().map(|bytes| decode_scalar(bytes).unwrap());
    let early = cheater.hidden.len() + 2 - sent.len();
    assert!(early > 0);
    for ((sent, secret), pad) in sent.zip(&cheater.hidden[early..]).zip(&pads[early..]) {
        assert_eq!(sent - secret, pad.pad);
    }
    let random = pads[early..].iter().chain(&blinds).map(|pad| pad.pad);
    assert_distinct_and_not_zero(random.chain(pads.iter().chain(&blinds).map(|pad| pad.mask)));

    let (points, bases) =
        (decode_points(&witness.points).unwrap(), &SMALL.evaluation.material().pedersen);
    let bases = bases.points().unwrap();
    let bare: G1Projective = pads.iter().zip(&bases).map(|(pad, base)| base * pad.pad).sum();
    assert_eq!(points[0], (bare + bases[CHUNK] * blinds[0].pad).to_affine());
    assert_ne!(points[points.len() - 1], (G1Affine::generator() * value_mask).to_affine());
}

#[test]
fn under_the_same_challenges_other_coins_change_every_element_but_the_signers() {
    // A damaged tag gives other coins, and changes nothing else that the prover computes.
    let first = ProgramCase::variance(&GRADES);
    let second = ProgramCase::variance(&GRADES).altered(|_, signatures| {
        signatures[0].as_mut().unwrap().tag = G1Affine::generator().into();
    });
    let [first, second] = [first, second].map(|case| {
        let challenge = Box::new(|index: usize, _, _: &Transcript| Scalar::from(index as u64 + 5));
        let (mut cheater, claim) = case.argue(Cheat { challenge, ..Cheat::none() });
        let blind = cheater.prover.announce(&claim).unwrap();
        cheater.prover.respond(claim, &blind, Scalar::from(3)).unwrap()
    });
    // Only `M` is the same: so each block of `O` and each quotient has a blind.
    assert_eq!(shared(&first, &second), 1);

    // On zeros every bare quotient is the identity, so equal blinds would show as equal points.
    let zeros = ProgramCase::variance(&[0; 8]).witness();
    assert_eq!(HashSet::<&[u8]>::from_iter(elements(&zeros)).len(), elements(&zeros).len());
}

#[test]
fn blocks_of_advice_that_are_alike_have_commitments_that_are_not() {
    // Nearly all digits of these rows' distances from their groups' medians are 0.
    let select = Select { aggregates: vec![Function::Median(1).into()], ..grouped(0) };
    let witness = QueryCase::new(&SMALL, &unpaid(9), &select).witness();
    assert_eq!(HashSet::<&[u8]>::from_iter(elements(&witness)).len(), elements(&witness).len());
}

#[test]
fn every_block_of_every_strand_has_its_own_blind() {
    let case = ProgramCase::new(&LARGE, &vec![0; 2 * BLOCK + 1], Program::variance(1).unwrap());
    let blocks = case.signed.signatures().iter().flatten();
    assert_distinct_and_not_zero(blocks.map(|block| decode_scalar(&block.blind.0).unwrap()));

    let case = QueryCase::new(&LARGE, &unpaid(BLOCK + 1), &grouped(0));
    let (strands, layout) =
        (&Strands::of(case.query.schema()), Layout { variables: 14, rows: BLOCK + 1 });
    let strand = |s| case.signed.state().strand(strands, layout, s).unwrap().blinds;
    assert_distinct_and_not_zero((0..strands.count()).flat_map(strand));
}

#[test]
fn two_statements_never_share_randomness() {
    fn masks(case: &impl Case) -> Vec<Scalar> {
        case.argue(Cheat::none()).0.prover.pads.iter().map(|pad| pad.mask).collect()
    }
    let sum = |weights: &[i64]| {
        ProgramCase::new(&SMALL, &GRADES, Program::weighted_sum(weights).unwrap())
    };
    let base = || sum(&[0, 1]);
    let programs = [
        base(),
        // The same result, from another program.
        sum(&[0, 0, 1]),
        ProgramCase { result: vec![76.into()], ..base() },
        // Damage that leaves the statement as it is, and would change the challenges.
        base().altered(|values, _| values[7] = 0),
        base().altered(|_, all| all[0].as_mut().unwrap().tag = G1Affine::generator().into()),
    ];
    assert_distinct_and_not_zero(programs.iter().flat_map(masks));
    assert_eq!(elements(&base().witness()), elements(&base().witness()));

    // Queries, under a generator that repeats and under one that does not.
    let base = average_reaches(&table(9), 1000);
    let (mut fresh, mut reseeded) = (base.clone(), base.clone());
    fresh.fresh = 1;
    let (old, mut state) = (&base.signed, base.signed.state().clone());
    state.seed = ByteArray([0; 32]);
    let (key, certificate) = (old.key_fingerprint(), old.certificate().clone());
    reseeded.signed = SignedTable::from_parts(key, "data", table(9), certificate, state);
    let queries = [base, average_reaches(&table(9), 1001), fresh, reseeded];
    assert_distinct_and_not_zero(queries.iter().flat_map(masks));
}

#[test]
fn a_guess_of_the_data_cannot_be_tested() {
    let real = ProgramCase::variance(&GRADES);
    let block = real.signed.signatures()[0].as_ref().unwrap();
    let (commitment, blind) =
        (block.commitment.decode().unwrap(), decode_scalar(&block.blind.0).unwrap());

    // The guesser is right, and has all of the signed dataset but its blind. It can recompute no
    // commitment, not the seal, and no element of the proof but the two that it copied.
    let guessed = ProgramCase::variance(&GRADES).altered(|_, signatures| {
        signatures[0].as_mut().unwrap().blind = ByteArray([0; 32]);
    });
    let key = &SMALL.evaluation.material().commitment;
    assert_ne!(key.commit(3, &GRADES, Scalar::ZERO).unwrap().to_affine(), commitment);
    let blocks = [&**guessed.signed.signatures()[0].as_ref().unwrap()];
    assert_ne!(
        crate::dataset::seal(SMALL.verifying.info(), &GRADES, &blocks),
        real.signed.certificate().seal.0
    );
    assert_eq!(shared(&real.witness(), &guessed.witness()), 2);

    // Other grades with the same result explain the same commitment and tag just as well.
    let other = ProgramCase::variance(&GRADES).altered(|values, signatures| {
        values.reverse();
        let trapdoor = &SMALL.signing.material().commitment;
        let changes: Vec<_> = GRADES.iter().zip(values).map(|(a, b)| signed(a - *b)).collect();
        let blind = blind + dot(&changes, &trapdoor.basis(3)) * *trapdoor.h.inverse();
        signatures[0].as_mut().unwrap().blind = ByteArray(blind.to_bytes_be());
    });
    assert_eq!((&other.result, other.outcome()), (&real.result, vec![]));
}
