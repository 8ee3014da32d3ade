//! The report, from results that the tests make up.

mod advice;
mod content;
mod diff;
mod files;
mod levels;
mod merging;
mod names;
mod rounds;
mod secrecy;
mod tpch;

use std::collections::BTreeMap;

use hs_report::record::{Case, Details, Machine, Preset, Size, Time};
use hs_report::{Report, Results};

const P: f64 = 1e6;
const OPERATIONS: [&str; 6] = ["keygen", "sign", "eval", "verify", "prepare", "verify_prepared"];

fn blank(commit: &str, day: u32) -> Results {
    let date = format!("2026-01-{day:02}T00:00:00Z");
    Results::new("default", commit, &date, Machine::new("Test CPU", 2, "rustc 1.95.0"), P)
}

/// Adds `scheme/preset` on `workload`, with every operation at `cost(n)` P on one thread and half
/// of that on two, and a proof of 600 bytes.
fn measure(run: &mut Results, name: &str, workload: &str, sizes: &[u64], cost: fn(f64) -> f64) {
    let (scheme, preset) = name.split_once('/').unwrap();
    if !run.presets.iter().any(|known| known.scheme == scheme && known.preset == preset) {
        run.presets.push(Preset::new(scheme, preset, 100, "an assumption"));
    }
    for &n in sizes {
        let case = Case::new(scheme, preset, workload, n);
        for (operation, threads) in OPERATIONS.into_iter().flat_map(|op| [(op, 1), (op, 2)]) {
            let ns = cost(n as f64) * run.pairing_ns / f64::from(threads);
            run.times.push(Time::new(
                case.clone(),
                threads,
                operation,
                [ns * 0.98, ns, ns * 1.1],
                9,
            ));
        }
        run.sizes.push(Size::new(case.clone(), "signed_dataset", 50 * n));
        run.sizes.push(Size::new(case.clone(), "proof", 600));
        run.details.push(Details::new(case, n, 8, 100));
    }
}

/// Two secure presets, an insecure one and an unreviewed one. The marked ones are the fastest.
fn sample(commit: &str, day: u32) -> Results {
    let mut run = blank(commit, day);
    let sizes = [5, 10, 20, 40];
    measure(&mut run, "cft22/default", "variance", &sizes, |n| n * n);
    measure(&mut run, "power-sums/default", "variance", &sizes, |n| n);
    measure(&mut run, "bf11/n64", "variance", &sizes, |_| 0.1);
    measure(&mut run, "bcfl23/powers", "variance", &sizes, |_| 0.2);
    run.presets[2].security_bits = 0;
    run.presets[3].unreviewed = Some("our own variant".into());
    run
}

/// Gives every time an interval of ±5%, and every case a verifying key of 1,000 bytes.
fn completed(mut run: Results) -> Results {
    for row in &mut run.times {
        (row.low_ns, row.high_ns) = (Some(row.median_ns * 0.95), Some(row.median_ns * 1.05));
    }
    let keys = run.details.iter().map(|row| Size::new(row.case.clone(), "verifying_key", 1000));
    run.sizes.extend(keys);
    run
}

fn draw(runs: impl IntoIterator<Item = Results>) -> BTreeMap<String, String> {
    Report::new(runs.into_iter().collect()).unwrap().files().into_iter().collect()
}

/// The first row under the Markdown heading `section` that starts with `start`.
fn row<'a>(files: &'a BTreeMap<String, String>, section: &str, start: &str) -> &'a str {
    let (_, rest) = files["results.md"].split_once(&format!("## {section}")).expect(section);
    let mut lines = rest.lines().take_while(|line| !line.starts_with("## "));
    lines.find(|line| line.starts_with(&format!("| {start}"))).expect(start)
}

/// Where `node`, or the group around it, is moved to.
fn position(node: roxmltree::Node) -> [f64; 2] {
    let transform = node.ancestors().find_map(|node| node.attribute("transform")).unwrap();
    let (x, y) = transform["translate(".len()..].trim_end_matches(')').split_once(' ').unwrap();
    [x, y].map(|number| number.parse().unwrap())
}
