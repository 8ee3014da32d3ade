#![no_main]

use std::fs;
use std::path::Path;

use hs_table::fuzzing::{Decoders, resealed};

thread_local! {
    static DECODERS: Decoders = Decoders::new(|preset| preset.starts_with(&only()));
}

/// `HS_FUZZ_ONLY=cft22` keeps to the presets whose names start so.
fn only() -> String {
    std::env::var("HS_FUZZ_ONLY").unwrap_or_default()
}

/// Puts a real file of every kind and preset in the corpus that `fuzz/run` chose.
fn write_seeds(decoders: &Decoders) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/decoders").join(only());
    fs::create_dir_all(&corpus).unwrap();
    for (index, file) in decoders.files.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), file).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: DECODERS.with(write_seeds), |file: &[u8]| {
    DECODERS.with(|decoders| {
        if !decoders.accepts(file) && let Some(file) = resealed(file) {
            decoders.accepts(&file);
        }
    });
});
