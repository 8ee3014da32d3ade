//! What the repository publishes agrees with what it measured.

use std::fs;

use hs_benches::root;
use hs_report::Report;

const REMEDY: &str = "run `cargo bench`, or redraw with `cargo run --release -p hs-benches \
    --example redraw`";

fn report() -> Report {
    Report::from_files(&[root().join("results/results.json")]).unwrap()
}

#[test]
fn the_readme_headline_is_drawn_from_the_results() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    assert!(report().with_headline(&readme).unwrap() == readme, "README.md differs: {REMEDY}");
}

#[test]
fn every_table_and_plot_is_drawn_from_the_results() {
    let files = report().files();
    assert!(files.iter().any(|(name, _)| name == "plots/headline.svg"));
    for (name, content) in files {
        let committed = fs::read_to_string(root().join("results").join(&name));
        assert!(committed.is_ok_and(|text| text == content), "results/{name} differs: {REMEDY}");
    }
}

#[test]
fn the_workflow_has_a_job_for_every_scheme_in_the_results() {
    let results = hs_report::Results::read(root().join("results/results.json")).unwrap();
    let mut schemes: Vec<_> = results.presets.iter().map(|preset| preset.scheme.as_str()).collect();
    schemes.sort_unstable();
    schemes.dedup();

    let workflow = fs::read_to_string(root().join(".github/workflows/ci.yml")).unwrap();
    let list =
        workflow.lines().find_map(|line| line.trim().strip_prefix("part: [headline, ")).unwrap();
    let mut jobs: Vec<_> = list.trim_end_matches(']').split(", ").collect();
    jobs.sort_unstable();
    assert_eq!(jobs, schemes);
}
