//! Shards, history and the scale suite.

use hs_report::{Diff, Error, Report, Results};

use crate::{P, blank, draw, measure, position, sample};

fn shard(commit: &str, day: u32, preset: &str, pairing_ns: f64) -> Results {
    let mut run = blank(commit, day);
    run.pairing_ns = pairing_ns;
    measure(&mut run, preset, "variance", &[10, 20], |n| n);
    run
}

pub fn merged(runs: Vec<Results>) -> Results {
    let out = tempfile::tempdir().unwrap();
    Report::new(runs).unwrap().write(out.path()).unwrap();
    Results::read(out.path().join("results.json")).unwrap()
}

#[test]
fn shards_keep_their_own_times_and_their_own_p() {
    let (fast, mut slow) = (shard("a", 1, "one/default", P), shard("a", 1, "two/default", 3.0 * P));
    slow.machine.cpu = "Slow CPU".into();
    let all = merged(vec![fast.clone(), slow.clone()]);
    assert_eq!(all.times.len(), fast.times.len() + slow.times.len());
    assert_eq!(all.other_machines, [slow.machine.clone()]);
    for part in [fast, slow] {
        let text = Diff::between(&part, &all).unwrap().to_string();
        assert!(text.starts_with("No regression") && !text.contains("Improvements"), "{text}");
    }
    assert!(draw([all])["summary.md"].contains("| two/default | 100 bits | 60.0 ms ±"));
}

#[test]
fn without_rounds_a_later_run_of_the_same_commit_replaces_rows() {
    let all = merged(vec![shard("a", 2, "one/default", 2.0 * P), shard("a", 1, "one/default", P)]);
    assert_eq!((all.times.len(), all.times[0].median_ns), (24, 20.0 * P));
}

#[test]
fn commits_are_plotted_in_order_of_date_and_the_newest_is_drawn() {
    let files = draw([sample("third", 3), sample("1234567890abcdef", 1), sample("second", 2)]);
    assert!(files["summary.md"].contains("commit third"));
    let plot = roxmltree::Document::parse(&files["plots/history-variance.svg"]).unwrap();
    let x = ["1234567", "second", "third"].map(|commit| -> f64 {
        let label = plot.descendants().find(|node| node.text() == Some(commit)).unwrap();
        position(label)[0]
    });
    assert!(x.is_sorted() && x[0] < x[2]);
}

#[test]
fn an_outside_scheme_stands_beside_the_others_whatever_its_commit() {
    let files = draw([sample("ours", 1), shard("theirs", 2, "guest/default", P)]);
    assert!(files["summary.md"].contains("guest/default") && files["summary.md"].contains("cft22"));
    assert!(!files.contains_key("plots/history-variance.svg"));
}

#[test]
fn a_warning_that_only_one_file_has_stays() {
    for marked in 0..2 {
        let mut runs = [1, 2].map(|day| shard("a", day, "cft22/default", P));
        runs[marked].presets[0].unreviewed = Some("a variant".into());
        runs[1 - marked].presets[0].caveat = Some("selective".into());
        let label = merged(runs.into()).presets[0].label();
        assert_eq!(label, "cft22/default (ours, unreviewed; selective)");
    }
}

#[test]
fn the_scale_suite_is_drawn_with_the_main_one_and_stored_apart() {
    let mut scale = blank("later", 2);
    scale.suite = "scale".into();
    measure(&mut scale, "cft22/default", "variance", &[100, 1000], |n| n * n);
    measure(&mut scale, "bf11/n16", "variance", &[20], |_| 0.01);
    scale.presets[1].security_bits = 0;
    let out = tempfile::tempdir().unwrap();
    Report::new(vec![scale.clone(), sample("a", 1)]).unwrap().write(out.path()).unwrap();
    assert_eq!(Results::read(out.path().join("results.json")).unwrap(), sample("a", 1));
    assert_eq!(Results::read(out.path().join("scale/results.json")).unwrap(), scale);

    let again = Report::from_files(&[out.path().join("results.json")]).unwrap();
    let files: std::collections::BTreeMap<_, _> = again.files().into_iter().collect();
    assert!(files["plots/time-variance-t1.svg"].contains(">1,000<"));
    let suite_of = |start: &str| {
        let row = files["results.csv"].lines().find(|row| row.starts_with(start)).unwrap();
        row.rsplit(',').next().unwrap()
    };
    assert_eq!(suite_of("cft22,default,100,,variance,40,"), "default");
    assert_eq!(suite_of("cft22,default,100,,variance,1000,"), "scale");
}

#[test]
fn an_outsider_that_also_measures_a_built_in_scheme_stands_beside_them_all() {
    for day in [1, 3] {
        let mut theirs = shard("theirs", day, "guest/default", P);
        measure(&mut theirs, "cft22/default", "variance", &[20], |_| 7.0);
        let summary = &draw([sample("ours", 2), theirs])["summary.md"];
        for preset in ["guest/default", "power-sums", "bf11", "cft22/default | 100 bits | 7.00 ms"]
        {
            assert!(summary.contains(preset), "{preset}: {summary}");
        }
    }
}

#[test]
fn a_commit_that_adds_a_scheme_continues_the_history() {
    let mut later = sample("later", 2);
    measure(&mut later, "new/default", "variance", &[20], |n| n);
    let files = draw([sample("earlier", 1), later]);
    assert!(files["summary.md"].contains("commit later,"));
    assert!(files["plots/history-variance.svg"].contains(" P<"));
    assert!(files["plots/history-ms-variance.svg"].contains(" ms<"));
}

#[test]
fn the_named_commit_is_drawn_though_another_is_newer() {
    let runs = || vec![sample("under-test", 1), sample("main", 2)];
    let files: std::collections::BTreeMap<_, _> =
        Report::of_commit(runs(), "under").unwrap().files().into_iter().collect();
    assert!(files["summary.md"].contains("commit under-test"));
    assert!(files["plots/history-variance.svg"].contains(">main<"));
    assert!(matches!(Report::of_commit(runs(), "other"), Err(Error::NoSuchCommit(_))));
}

#[test]
fn runners_that_swap_their_schemes_are_reported() {
    let run = |commit, cpus: [&str; 2]| {
        let shards = ["one/default", "two/default"].into_iter().zip(cpus).map(|(preset, cpu)| {
            let mut shard = shard(commit, 1, preset, P);
            shard.machine.cpu = cpu.into();
            shard
        });
        merged(shards.collect())
    };
    let diff = |cpus| Diff::between(&run("a", ["X", "Y"]), &run("b", cpus)).unwrap().to_string();
    assert!(!diff(["X", "Y"]).contains("machines differ"));
    let swapped = diff(["Y", "X"]);
    assert!(swapped.contains("one ran on X, 2 cores, rustc 1.95.0, and now on Y"), "{swapped}");
    assert!(swapped.contains("two ran on Y"), "{swapped}");
}
