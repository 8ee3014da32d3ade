//! Reading results files and replacing a report.

use std::fs;
use std::path::Path;

use hs_report::record::{Case, Level, Time};
use hs_report::{Diff, Error, Report, Results};

use crate::{blank, completed, draw, measure, sample};

/// Only the fields that format 1 requires, and one that it does not know.
const MINIMAL: &str = r#"{
  "format": 1, "suite": "default", "commit": "abc", "date": "2026-01-01", "unknown": [1],
  "machine": {"cpu": "CPU", "cores": 2, "rustc": "1.95"}, "pairing_ns": 1018540,
  "presets": [{"scheme": "cft22", "preset": "default", "security_bits": 100, "assumption": "A"}],
  "times": [{"scheme": "cft22", "preset": "default", "workload": "variance", "n": 20, "threads": 1,
             "operation": "eval", "median_ns": 7, "min_ns": 6, "max_ns": 8, "samples": 3}],
  "sizes": [{"scheme": "cft22", "preset": "default", "workload": "variance", "n": 20,
             "object": "proof", "bytes": 0}],
  "skipped": []
}"#;

fn read(content: impl AsRef<[u8]>) -> Result<Results, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    fs::write(&path, content).unwrap();
    Results::read(path)
}

#[test]
fn a_minimal_file_is_drawn_and_a_full_one_round_trips() {
    let files = draw([read(MINIMAL).unwrap()]);
    assert!(files["summary.md"].contains("| cft22/default | 100 bits | 7.00 ns ±15%† | 0 B |"));
    assert!(files["results.json"].contains("\"median_ns\":7,"));
    let run = sample("a", 1);
    assert_eq!(read(&draw([run.clone()])["results.json"]).unwrap(), run);
}

#[test]
fn bad_files_are_named_with_their_fault() {
    let no_rows = draw([blank("a", 1)])["results.json"].clone();
    let twice = MINIMAL.replace(
        "\"bytes\": 0}",
        r#""bytes": 0}, {"scheme": "cft22",
        "preset": "default", "workload": "variance", "n": 20, "object": "proof", "bytes": 1}"#,
    );
    let with = |fields: &str| MINIMAL.replace("\"samples\"", &format!("{fields}, \"samples\""));
    let cases = [
        (" \n".into(), "is empty"),
        (no_rows, "is empty"),
        ("{\"format\": 2, \"all\": \"different\"}".into(), "format 2, which is newer"),
        ("{}".into(), "missing field `format`"),
        ("scheme,preset".into(), "not a results file"),
        ("[".repeat(100_000), "not a results file"),
        (MINIMAL.replace("\"format\": 1", "\"format\": 0"), "no format 0"),
        (MINIMAL.replace("1018540", "0"), "pairing_ns"),
        (MINIMAL.replace("\"min_ns\": 6", "\"min_ns\": -6"), "negative"),
        (MINIMAL.replace("\"max_ns\": 8", "\"max_ns\": 1e300"), "absurdly long"),
        (MINIMAL.replace("\"median_ns\": 7", "\"median_ns\": 9"), "median outside"),
        (MINIMAL.replace("\"samples\": 3", "\"samples\": 0"), "no samples"),
        (MINIMAL.replace("\"n\": 20", "\"n\": 0"), "n = 0"),
        (twice, "appears twice"),
        (with("\"low_ns\": 6"), "half an interval"),
        (with("\"low_ns\": 8, \"high_ns\": 9"), "outside its interval"),
        (with("\"rounds_ns\": [7, 0]"), "a round outside"),
    ];
    for (content, fault) in cases {
        let message = read(&content).unwrap_err().to_string();
        assert!(message.contains("run.json") && message.contains(fault), "{fault}: {message}");
    }
    assert!(matches!(Results::read("no/such/file.json"), Err(Error::Read { .. })));
    assert!((1..MINIMAL.len()).all(|length| read(&MINIMAL[..length]).is_err()));
}

#[test]
fn extreme_numbers_are_drawn_without_nonsense() {
    let mut run = blank("é", 1);
    measure(&mut run, "a/n1", "variance", &[1], |_| 1e-8);
    measure(&mut run, "a/n4294967295", "variance", &[1, u64::MAX / 50], |_| 1e11);
    (run.sizes[0].bytes, run.sizes[1].bytes, run.details[0].values) = (0, u64::MAX, 0);
    for (name, text) in draw([completed(run)]) {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        assert!(!words.any(|word| word == "inf" || word == "NaN"), "{name}");
    }
}

#[test]
fn a_failed_write_keeps_the_measurements_and_leaves_no_partial_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path();
    Report::new(vec![sample("first", 1)]).unwrap().write(out).unwrap();
    let page = fs::read(out.join("index.html")).unwrap();
    fs::remove_file(out.join("plots/headline.svg")).unwrap();
    fs::create_dir(out.join("plots/headline.svg")).unwrap();
    let entries = || [out.into(), out.join("plots")].map(|dir| fs::read_dir(dir).unwrap().count());
    let before = entries();

    let error = Report::new(vec![sample("second", 2)]).unwrap().write(out).unwrap_err();
    assert!(error.to_string().contains("headline.svg"), "{error}");
    assert_eq!(fs::read(out.join("index.html")).unwrap(), page);
    assert_eq!(Results::read(out.join("results.json")).unwrap().commit, "second");
    assert_eq!(entries(), before);
}

#[test]
fn files_of_earlier_releases_open_whole_and_are_drawn_and_compared() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    for (release, level) in [("4c4b0d1", Level::Avx2), ("9a2ca11", Level::Avx512)] {
        let path = fixtures.join(format!("{release}.json"));
        let run = Results::read(&path).unwrap();
        let written = run.to_json().replace(&format!(",\"level\":\"{level}\""), "");
        assert_eq!((run.machine.level, written), (Some(level), fs::read_to_string(path).unwrap()));
        assert!(!Diff::between(&run, &run).unwrap().has_regression());
        assert!(draw([run])["summary.md"].contains("| cft22/default | 100 bits |"));
    }
}

#[test]
fn a_new_report_removes_its_own_leftovers_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path();
    Report::new(vec![sample("a", 1), sample("b", 2)]).unwrap().write(out).unwrap();
    assert!(out.join("plots/history-variance.svg").exists());
    assert!(out.join("tex/times-variance.tex").exists());
    fs::write(out.join("plots/mine.svg"), "<svg/>").unwrap();
    fs::write(out.join("tex/mine.tex"), "% Mine").unwrap();

    let mut other = blank("b", 2);
    measure(&mut other, "s/p", "deep", &[2], |n| n);
    Report::new(vec![other]).unwrap().write(out).unwrap();
    assert!(!out.join("tex/times-variance.tex").exists() && out.join("tex/mine.tex").exists());
    assert!(!out.join("plots/history-variance.svg").exists());
    assert!(out.join("plots/mine.svg").exists() && out.join("plots/headline.svg").exists());
}

#[test]
fn a_file_with_thousands_of_names_is_refused_by_its_limit() {
    let mut run = blank("a", 1);
    for i in 1..=3000 {
        let case = Case::new("s", &format!("p{i}"), "variance", i);
        run.times.push(Time::new(case, 1, &format!("op{i}"), [1.0; 3], 1));
    }
    let refusal = |run: &Results| read(run.to_json()).unwrap_err().to_string();
    assert!(refusal(&run).contains("3000 presets; the limit is 256"));
    run.times.iter_mut().for_each(|row| row.case.preset = "p".into());
    assert!(refusal(&run).contains("3000 operations; the limit is 16"));
}
