//! The variable `HS_CPU`.

use std::process::Command;

#[test]
fn only_a_known_level_is_taken() {
    let under = |level| {
        Command::new(env!("CARGO_BIN_EXE_hs")).arg("schemes").env("HS_CPU", level).output().unwrap()
    };
    assert!(["portable", "avx2", "avx512", ""].iter().all(|&level| under(level).status.success()));
    let refused = under("neon\u{1b}[2J");
    let message = String::from_utf8(refused.stderr).unwrap();
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(2), 0));
    assert!(message.contains("portable, avx2, avx512") && !message.contains('\u{1b}'), "{message}");
}
