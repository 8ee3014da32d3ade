//! A caller's generator and time decide every byte.
#![cfg(feature = "full")]

use hs_table::reader::{Column, Table};
use hs_table::{Keys, Limits, Question, SignOptions, Timestamp, rng};

fn files(scheme: &str, seeds: [u64; 3]) -> [Vec<u8>; 3] {
    let [mut first, mut second, mut third] = seeds.map(rng::seeded);
    let table = Table::new(vec![Column::new("x", 0, vec![3, 1, 4])]);
    let keys =
        Keys::generate_with(&scheme.parse().unwrap(), &Limits::new(3, 0..=9), &mut first).unwrap();
    let options = SignOptions { signed_at: Some(Timestamp::UNIX_EPOCH), ..SignOptions::default() };
    let signed = keys.signing.sign_with("d", &table, options, &mut second).unwrap();
    let mean = Question::function("mean").unwrap();
    let (proof, _) = keys.evaluation.eval_with(&signed, &mean, &mut third).unwrap();
    [keys.verifying.to_bytes(), signed.to_bytes(), proof.to_bytes()]
}

#[test]
fn the_same_seeds_give_the_same_files_and_each_seed_changes_its_own() {
    for (scheme, random_steps) in [("sumcheck", 3), ("cft22", 2)] {
        let first = files(scheme, [0; 3]);
        assert_eq!(files(scheme, [0; 3]), first);
        for step in 0..random_steps {
            let other = files(scheme, std::array::from_fn(|index| u64::from(index == step)));
            assert!(other[..step] == first[..step] && other[step] != first[step], "{scheme}");
        }
    }
}
