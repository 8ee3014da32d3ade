//! Runs at different values of `HS_CPU`.

use std::fs;

use hs_report::record::{Case, Count, Level};
use hs_report::{Diff, Report, Results};

use crate::{blank, draw, measure, row, sample};

fn at(level: Level, mut run: Results) -> Results {
    run.machine.level = Some(level);
    run
}

/// The reference case of one scheme of `sample`, at 123 P.
fn headline(commit: &str, day: u32) -> Results {
    let mut run = blank(commit, day);
    measure(&mut run, "cft22/default", "variance", &[20], |_| 123.0);
    run
}

fn parsed(json: &str) -> Results {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_file_without_a_level_has_that_of_its_processor() {
    let folder = tempfile::tempdir().unwrap();
    let level_of = |cpu: &str, mut run: Results| {
        run.machine.cpu = cpu.into();
        fs::write(folder.path().join("run.json"), run.to_json()).unwrap();
        Results::read(folder.path().join("run.json")).unwrap().machine.level
    };
    assert_eq!(level_of("X with AVX-512 IFMA", sample("a", 1)), Some(Level::Avx512));
    assert_eq!(level_of("X with AVX2", sample("a", 1)), Some(Level::Avx2));
    assert_eq!(level_of("Apple M2", sample("a", 1)), None);
    let capped = at(Level::Portable, sample("a", 1));
    assert_eq!(level_of("X with AVX-512 IFMA", capped), Some(Level::Portable));

    let mut counted = blank("a", 1);
    counted.instructions.push(Count::new(Case::new("s", "p", "variance", 5), "eval", 9));
    assert_eq!(level_of("X with AVX-512 IFMA", counted), Some(Level::Avx2));
}

#[test]
fn a_diff_does_not_compare_across_levels() {
    let (old, new) = (at(Level::Avx512, sample("a", 1)), at(Level::Avx2, sample("b", 2)));
    let refusal = Diff::between(&old, &new).unwrap_err().to_string();
    assert!(refusal.ends_with("measure both with HS_CPU=avx2"), "{refusal}");
    assert!(Diff::between(&sample("a", 1), &new).is_ok());

    // One row of the new run is from another level, and would be a regression.
    let mut mixed = at(Level::Avx512, sample("b", 2));
    let row = &mut mixed.times[4];
    (row.min_ns, row.median_ns, row.max_ns) = (1e12, 1e12, 1e12);
    row.machine = Some(new.machine);
    let text = Diff::between(&old, &mixed).unwrap().to_string();
    assert!(text.starts_with("No regression") && text.contains("HS_CPU differs: 1."), "{text}");
}

#[test]
fn a_headline_at_another_level_is_stored_apart_and_is_no_history() {
    for (commit, day) in [("a", 1), ("a", 3), ("earlier", 1), ("later", 3)] {
        let main = at(Level::Avx512, sample("a", 2));
        let other = at(Level::Avx2, headline(commit, day));
        let files = draw([main.clone(), other.clone()]);
        assert_eq!(parsed(&files["results.json"]), main);
        assert_eq!(parsed(&files["levels/avx2.json"]), other);
        assert!(!files.contains_key("plots/history-variance.svg"));
    }
}

#[test]
fn each_level_has_its_headline_in_p_with_its_machine_and_commit() {
    let mut other = blank("earlier", 1);
    (other.pairing_ns, other.machine.cpu) = (5e6, "Wide CPU".into());
    measure(&mut other, "cft22/default", "variance", &[20], |_| 123.0);
    let runs = [at(Level::Avx512, other), at(Level::Avx2, sample("a", 2))].map(crate::completed);
    let files = draw(runs);
    let line = |start| row(&files, "How much does the processor", start);
    assert!(line("preset").starts_with("| preset | keygen, avx512 | keygen, avx2 | sign, avx512"));
    assert!(line("cft22").starts_with("| cft22/default | 123 ±6% | 400 ±"), "{}", line("cft22"));
    assert!(line("power-sums").starts_with("| power-sums/default | – | 20.0 ±"));
    for file in ["summary.md", "tex/levels.tex", "index.html"] {
        let earlier = "avx512: Suite default, commit earlier, 2026-01-01, on Wide CPU";
        assert!(files[file].contains(earlier) && files[file].contains("commits differ"), "{file}");
    }
}

#[test]
fn a_plot_names_the_sizes_that_the_scale_suite_timed_at_another_level() {
    let mut scale = at(Level::Avx512, blank("a", 1));
    scale.suite = "scale".into();
    measure(&mut scale, "cft22/default", "variance", &[20, 1000], |n| n);
    let files = draw([scale, at(Level::Avx2, sample("a", 2))]);
    assert!(files["results.md"].contains("n = 1,000 include some from a run with HS_CPU=avx512."));
}

#[test]
fn the_advice_ranks_no_preset_against_one_at_another_level() {
    let mut scale = at(Level::Avx512, blank("a", 1));
    scale.suite = "scale".into();
    measure(&mut scale, "cft22/wide", "variance", &[20], |_| 0.01);
    let files = draw([scale, at(Level::Avx2, sample("a", 2))]);
    assert!(row(&files, "Which scheme", "The least").contains("| bcfl23/powers (ours"));
}

#[test]
fn a_complete_run_keeps_the_headline_of_the_run_that_it_replaces_at_another_level() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path();
    let update = |run: Results| {
        Report::updated(out, run, |error| panic!("{error}")).unwrap().write(out).unwrap();
        let files = Report::from_files(&[out.join("results.json")]).unwrap().files();
        let stored = files.into_iter().filter(|(name, _)| name.ends_with(".json"));
        let described = stored.map(|(name, json)| (name, parsed(&json)));
        Vec::from_iter(described.map(|(name, r)| format!("{name} {} {}", r.commit, r.times.len())))
    };
    assert_eq!(update(at(Level::Avx512, sample("a", 1))), ["results.json a 192"]);
    let stored = update(at(Level::Avx2, sample("b", 2)));
    assert_eq!(stored, ["levels/avx512.json a 24", "results.json b 192"]);
    let stored = update(at(Level::Avx512, sample("c", 3)));
    assert_eq!(stored, ["levels/avx2.json b 24", "results.json c 192"]);

    let mut scale = at(Level::Avx2, sample("d", 4));
    scale.suite = "scale".into();
    let expected = ["levels/avx2.json b 24", "scale/results.json d 192", "results.json c 192"];
    assert_eq!(update(scale), expected);
}
