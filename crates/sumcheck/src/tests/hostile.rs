//! Proofs, datasets and tables that decode and make no sense get typed errors.

use hs_core::{DatasetId, Error, Limit, Proof, Rejection, Scheme, rng::seeded, wire::Bytes};
use hs_curve::{G1Affine, PointTable, Scalar};
use hs_query::{
    SignedTable, TableScheme,
    implement::{Claimed, attempt_forgery},
};

use super::{
    cases::{ProgramCase, SCHEME, SMALL},
    cheat::Case,
    queries::{by_team, table, unpaid},
};
use crate::witness::{POINT_BYTES, SCALAR_BYTES, Witness};

type List = fn(&mut Witness) -> &mut Bytes;
const POINTS: [List; 2] = [|w| &mut w.points, |w| &mut w.quotients];
const SCALARS: [List; 2] = [|w| &mut w.scalars, |w| &mut w.responses];

fn rejection(change: impl FnOnce(&mut Witness)) -> Rejection {
    let case = ProgramCase::variance(&[1, 2, 3]);
    let mut witness = case.witness();
    change(&mut witness);
    match case.replay(&witness, |replayed| replayed.check()).flatten() {
        Err(Error::Rejected(rejection)) => rejection,
        other => panic!("{other:?}"),
    }
}

#[test]
fn lengths_are_checked_before_any_point_is_decoded() {
    for (lists, size) in [(POINTS, POINT_BYTES), (SCALARS, SCALAR_BYTES)] {
        for (list, change) in lists.into_iter().flat_map(|l| [-1, 1, 20_000].map(|by| (l, by))) {
            let resized = |witness: &mut Witness| {
                witness.points.0.fill(0xff);
                let length = list(witness).0.len().strict_add_signed(change * size as isize);
                list(witness).0.resize(length, 0);
            };
            assert_eq!(rejection(resized), Rejection::Shape);
        }
    }
}

#[test]
fn a_point_outside_the_subgroup_and_an_unreduced_scalar_are_refused() {
    let on_curve = |x: u8| {
        let mut bytes = [0; POINT_BYTES];
        (bytes[0], bytes[47]) = (0x80, x);
        G1Affine::from_compressed_unchecked(&bytes).into_option().map(|_| bytes)
    };
    let stray = (1..).find_map(on_curve).unwrap();
    for list in POINTS {
        let refused = rejection(|w| list(w).0[..POINT_BYTES].copy_from_slice(&stray));
        assert_eq!(refused, Rejection::Element);
    }
    let mut order = Scalar::char();
    order.reverse();
    for list in SCALARS {
        let refused = rejection(|w| list(w).0[..SCALAR_BYTES].copy_from_slice(&order));
        assert_eq!(refused, Rejection::Element);
    }
    assert_eq!(rejection(|w| w.challenge.0 = order), Rejection::Element);
}

#[test]
fn another_name_or_an_impossible_length_is_blamed_on_the_certificate() {
    let case = ProgramCase::variance(&[1, 2, 3]);
    let (key, certificate) = (&SMALL.verifying, case.signed.certificate().clone());
    let proof = Proof::from_parts(key.fingerprint(), certificate, case.witness());
    for id in
        [DatasetId::new("other", 3), DatasetId::new("data", 65), DatasetId::open_ended("data")]
    {
        let verdict = SCHEME.verify(key, &id, &case.program, &case.result, &proof);
        assert!(matches!(verdict, Err(Error::Rejected(Rejection::Certificate))), "{id:?}");
    }
}

#[test]
fn a_signature_out_of_its_place_is_damage() {
    let case = ProgramCase::variance(&[1, 2, 3]).altered(|_, all| all[1] = all[0].clone());
    let checked = SCHEME.check_dataset(&SMALL.verifying, case.signed.id(), &case.signed);
    let evaluated = SCHEME.eval(&SMALL.evaluation, &case.signed, &case.program).map(drop);
    assert!(matches!([checked, evaluated], [Err(Error::Malformed(_)), Err(Error::Malformed(_))]));
}

#[test]
fn a_table_past_the_key_or_with_too_few_tags_is_refused() {
    let long = SCHEME.sign_table(&SMALL.signing, b"data", &table(65), &mut seeded(1));
    assert!(matches!(
        long,
        Err(Error::OverLimit { limit: Limit::Values, needed: 65, allowed: 64 })
    ));

    let case = by_team(&table(9));
    let (signed, mut state) = (&case.signed, case.signed.state().clone());
    state.tags = PointTable::new(&state.tags.points().unwrap()[1..]);
    let (key, certificate) = (signed.key_fingerprint(), signed.certificate().clone());
    let damaged = SignedTable::from_parts(key, "data", signed.table().clone(), certificate, state);
    let checked = SCHEME.check_table(&SMALL.verifying, signed.id(), &damaged);
    assert!(matches!(checked, Err(Error::Rejected(Rejection::Equation))));
    let claimed = Claimed::Query(&case.query, &case.answer);
    let evaluated =
        attempt_forgery(&SCHEME, &SMALL.evaluation, &[&damaged], claimed, &mut seeded(1));
    assert!(matches!(evaluated, Err(Error::Malformed(_))));
}

#[test]
fn nothing_is_proved_about_data_that_changed_after_it_was_signed() {
    let case = ProgramCase::variance(&[1, 2, 3]).altered(|values, _| values[0] = 0);
    let of_dataset = SCHEME.eval(&SMALL.evaluation, &case.signed, &case.program).map(drop);

    let case = by_team(&table(9));
    let (certificate, state) = (case.signed.certificate().clone(), case.signed.state().clone());
    let key = case.signed.key_fingerprint();
    let changed = SignedTable::from_parts(key, "data", unpaid(9), certificate, state);
    let of_table = SCHEME.eval_query(&SMALL.evaluation, &changed, &case.query, &mut seeded(1));

    for outcome in [of_dataset, of_table.map(drop)] {
        assert!(outcome.unwrap_err().to_string().contains("does not fit the signed data"));
    }
}
