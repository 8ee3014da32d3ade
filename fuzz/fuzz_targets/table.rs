#![no_main]

#[path = "../../crates/reader/tests/reader/sound.rs"]
mod sound;

libfuzzer_sys::fuzz_target!(|data: &[u8]| sound::table(data));
