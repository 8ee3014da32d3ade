//! The comparison with encryption.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hs_report::{Report, Results};
use serde_json::json;

use crate::{blank, completed, measure};

/// Encryption under `scheme` at 3 ms a step with P at 1 ms, and a scheme that refuses.
fn timings(scheme: &str) -> String {
    let of = |mut row: serde_json::Value| {
        (row["preset"], row["workload"], row["n"]) = (json!("small"), json!("variance"), json!(20));
        row
    };
    let times = ["keygen", "encrypt", "eval", "decrypt"].map(|operation| {
        of(json!({ "scheme": scheme, "operation": operation,
                   "median_ns": 3e6, "low_ns": 2.8e6, "high_ns": 3.1e6 }))
    });
    let bytes = json!({ "evaluation_key": 1, "upload": 1560, "download": 0 });
    let cases = [
        of(json!({ "scheme": scheme, "security_bits": 128, "bytes": bytes })),
        of(json!({ "scheme": "rsa", "security_bits": 0, "reason": "Cannot add." })),
    ];
    let run = json!({ "format": 1, "date": "", "machine": { "cpu": scheme }, "libraries": {},
                      "rounds": 10, "pairing_ns": 1e6, "cases": cases, "times": times });
    run.to_string()
}

fn signatures() -> Results {
    let mut run = blank("a", 1);
    run.pairing_ns = 2e6;
    measure(&mut run, "sumcheck/default", "variance", &[20], |_| 3.5);
    run.presets[0].unreviewed = Some("ours".into());
    completed(run)
}

fn write(out: &Path, timings: &str) -> Result<String, hs_report::Error> {
    fs::write(out.join("secrecy.json"), timings).unwrap();
    Report::new(vec![signatures()])?.write(out)?;
    Ok(fs::read_to_string(out.join("secrecy.html")).unwrap())
}

#[test]
fn each_time_shows_its_interval_and_keeps_the_p_of_its_own_run() {
    let page = write(tempfile::tempdir().unwrap().path(), &timings("bfv")).unwrap();
    assert_eq!(page.matches("<small>2.80–3.10 ms</small> <small>3.00 P<").count(), 4);
    assert_eq!(page.matches("<small>6.65–7.35 ms</small> <small>3.50 P<").count(), 4);
    assert!(page.contains(">1.56 kB<") && page.contains("rsa/encryption (insecure): Cannot add."));
    assert!(page.contains("<title>sumcheck/default (ours, unreviewed) at n = 20: 3.50 P"));
}

#[test]
fn names_stay_text() {
    let name = "<evil>|*x*\n\n<script>\u{202e}";
    let page = write(tempfile::tempdir().unwrap().path(), &timings(name)).unwrap();
    assert!(["<evil", "<script", "<em>", "\u{202e}"].iter().all(|raw| !page.contains(raw)));
    assert!(page.contains("<span>&lt;evil&gt;|*x*  &lt;script&gt;\u{fffd}/encryption</span>"));
}

#[test]
fn a_damaged_file_is_named_and_costs_neither_the_last_page_nor_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let (out, good) = (folder.path(), timings("bfv"));
    let page = write(out, &good).unwrap();
    for (content, fault) in [
        ("{\"format\": 1".into(), "damaged"),
        ("{\"format\": 1}".into(), "missing field"),
        (good.replace("2800000.0", "0"), "zero"),
        (good.replace("\"n\":20", "\"n\":0"), "n = 0"),
    ] {
        fs::remove_file(out.join("results.json")).unwrap();
        let message = write(out, &content).unwrap_err().to_string();
        assert!(message.contains("secrecy.json") && message.contains(fault), "{message}");
        assert_eq!(fs::read_to_string(out.join("secrecy.html")).unwrap(), page);
        assert_eq!(Results::read(out.join("results.json")).unwrap(), signatures());
    }
}

#[test]
fn the_page_is_drawn_and_linked_only_where_its_timings_lie() {
    let (here, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let page = write(here.path(), &timings("bfv")).unwrap();
    let report = Report::from_files(&[here.path().join("results.json")]).unwrap();
    let files: BTreeMap<_, _> = report.files().into_iter().collect();
    assert_eq!(files["secrecy.html"], page);
    assert!(["index.html", "results.md"].iter().all(|name| files[*name].contains("secrecy.html")));

    report.write(&elsewhere).unwrap();
    let index = fs::read_to_string(elsewhere.path().join("index.html")).unwrap();
    assert!(!index.contains("secrecy.html") && !elsewhere.path().join("secrecy.html").exists());
}
