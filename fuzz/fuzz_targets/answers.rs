#![no_main]

use std::fs;
use std::path::Path;

use hs_table::fuzzing::Answers;

thread_local! {
    static ANSWERS: Answers = Answers::default();
}

/// Puts the true answer to each query in the corpus.
fn write_seeds(answers: &Answers) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/answers");
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in answers.seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: ANSWERS.with(write_seeds), |data: &[u8]| {
    ANSWERS.with(|answers| answers.reads(data));
});
