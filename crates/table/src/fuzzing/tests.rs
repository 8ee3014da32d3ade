//! No altered file proves anything false.

use proptest::prelude::*;

use super::*;
use crate::kind::TABLE_PROOF;

fn is_quick(name: &str) -> bool {
    name == "bf11/n16" || !name.starts_with("bf11") && !name.starts_with("gvw15")
}

fn proofs(decoders: &Decoders) -> Vec<&Vec<u8>> {
    let is_proof = |file: &&Vec<u8>| Header::read(&file[..]).unwrap().kind == TABLE_PROOF;
    decoders.files.iter().filter(is_proof).collect()
}

/// The checksum only finds damage. Without its help the scheme must refuse as well.
fn assert_no_forgery(decoders: &Decoders, proof: &[u8], byte: usize) {
    if let Some(forged) = resealed(&flipped(proof, 8 * byte + byte % 8)) {
        let is_same = authenticated(&forged) == authenticated(proof);
        assert!(is_same || !decoders.accepts(&forged), "byte {byte}");
    }
}

/// All of a proof but its wording, which only explains a failure.
fn authenticated(mut file: &[u8]) -> Option<(Header, Vec<ciborium::Value>)> {
    let header = Header::read(&mut file).ok()?;
    let body: Vec<_> = header.read_body(file).ok()?;
    Some((header, body.into_iter().take(4).collect()))
}

fn flipped(file: &[u8], bit: usize) -> Vec<u8> {
    let mut file = file.to_vec();
    file[bit / 8] ^= 1 << (bit % 8);
    file
}

#[test]
fn no_changed_bit_and_no_truncation_of_a_proof_is_accepted() {
    let decoders = Decoders::new(|name| is_quick(name) && !name.starts_with("sumcheck"));
    let proofs = proofs(&decoders);
    assert!(proofs.len() >= 4);
    for proof in proofs {
        assert!(decoders.accepts(proof));
        assert!((0..proof.len()).all(|end| !decoders.accepts(&proof[..end])));
        assert!((0..8 * proof.len()).all(|bit| !decoders.accepts(&flipped(proof, bit))));
        (0..proof.len()).for_each(|byte| assert_no_forgery(&decoders, proof, byte));
    }
}

#[test]
fn nor_of_a_large_proof_at_its_ends_or_between() {
    let decoders = Decoders::new(|name| name.starts_with("gvw15") || name.starts_with("sumcheck"));
    let proofs = proofs(&decoders);
    assert_eq!(proofs.len(), 7);
    for proof in proofs {
        assert!(decoders.accepts(proof));
        let (len, between) = (proof.len(), proof.len() / 20);
        for byte in (0..140).chain((140..len).step_by(between)).chain(len - 20..len) {
            assert!(!decoders.accepts(&proof[..byte]));
            assert!(!decoders.accepts(&flipped(proof, 8 * byte + byte % 8)));
            assert_no_forgery(&decoders, proof, byte);
        }
    }
}

#[test]
fn altered_files_of_every_kind_prove_nothing_false() {
    let decoders = Decoders::new(is_quick);
    assert!(decoders.files.iter().all(|file| decoders.accepts(file)));
    let files = prop::sample::select(decoders.files.clone());
    proptest!(crate::seeded(400), |(mut file in files, at: prop::sample::Index, byte: u8)| {
        *at.get_mut(&mut file) = byte;
        // `accepts` asserts that whatever verifies has the honest answer and manifest.
        decoders.accepts(&resealed(&file).unwrap_or(file));
    });
}

#[test]
fn no_altered_answer_verifies_or_has_a_second_encoding() {
    let answers = Answers::default();
    let mut read = 0;
    for seed in &answers.seeds {
        assert!(answers.reads(seed));
        let cut = (0..seed.len()).map(|end| seed[..end].to_vec());
        let changed = (0..seed.len()).map(|byte| flipped(seed, 8 * byte + byte % 3));
        let doubled = [seed, &seed[1..]].concat();
        read += cut.chain(changed).chain([doubled]).filter(|data| answers.reads(data)).count();
    }
    // These went on to the proof.
    assert!(read > 30, "{read}");

    let seeds = prop::sample::select(answers.seeds.clone());
    proptest!(crate::seeded(300), |(mut data in seeds, at: prop::sample::Index, bytes: Vec<u8>)| {
        let at = at.index(data.len());
        data.splice(at..=at, bytes.into_iter().take(1 + at % 9));
        answers.reads(&data);
    });
}
