#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hs_table::fuzzing::expression(data));
