//! `hs` and a program written against `hs-table` exchange their files.

use crate::library_example::orchard;
use crate::parties::Folder;

#[test]
fn the_documented_program_works_with_the_command() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/library.md");
    assert!(std::fs::read_to_string(page).unwrap().contains(include_str!("library_example.rs")));
    for scheme in ["sumcheck --max-values 3", "power-sums", "cft22 --max-values 3"] {
        let folder = Folder::new();
        folder.write("orchard.csv", "tree,harvest_kg\n1,48.5\n2,36.5\n3,50\n");
        let dataset = "--dataset orchard-2026";
        for step in [
            format!("keygen --out . --scheme {scheme}"),
            format!("sign orchard.csv --key signing.key {dataset} --column 2 --out signed"),
            "eval signed --key evaluation.key --function mean --out mean.proof".into(),
        ] {
            folder.sh(&format!("hs {step}")).succeeds();
        }
        assert_eq!(orchard(&folder.path("")).unwrap(), "mean(harvest_kg) = 45");
        let verify = format!("hs verify variance.proof --key verifying.key {dataset} --json");
        let run = folder.sh(&format!("{verify} --function variance"));
        assert_eq!(run.succeeds().json()["exact"], "219/4");
    }
}
