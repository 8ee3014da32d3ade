#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hs_sql::fuzzing::statement(data);
});
