//! BFL26 and BFKW09, and the preset that BFL26 stands in for.

use std::path::Path;

use crate::parties::{Folder, Parties};

#[test]
fn bfl26_serves_a_degree_that_its_key_was_not_told_of() {
    let parties = Parties::new("--scheme bfl26 --like data.csv --column rain");
    parties.sign("--column rain");
    assert_eq!(parties.proved("'sum(x^5)'")["exact"], "4513/4");
}

#[test]
fn bfkw09_serves_a_mean_and_says_why_it_cannot_serve_a_variance() {
    let parties = Parties::new("--scheme bfkw09");
    parties.sign("--column rain");
    assert_eq!(parties.proved("mean")["exact"], "7/4");
    parties.try_eval("variance").fails(2, "only weighted sums");
}

#[test]
fn no_powers_key_is_made_and_a_stored_one_is_still_marked() {
    let folder = Folder::new();
    folder.sh("hs keygen --scheme bcfl23/powers --out keys").fails(2, "bfl26");

    let stored = "tests/fixtures/v1/bcfl23-powers-polynomial/verifying.key";
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join(stored);
    folder.write("verifying.key", std::fs::read(stored).unwrap());
    let shown = folder.sh("hs inspect verifying.key --json").succeeds().json();
    assert!(shown.to_string().contains("our own unreviewed variant"), "{shown}");
}
