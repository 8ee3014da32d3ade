//! Intervals, and what pooling and the regression check make of them.

use hs_report::record::{Case, Details, Preset, Time};
use hs_report::{Diff, Results};

use crate::merging::merged;
use crate::{P, blank, draw};

/// A run with one row for each list of rounds, which are in P.
fn run(day: u32, rows: &[&[f64]]) -> Results {
    let mut run = blank("a", day);
    for (rounds, n) in rows.iter().zip(1..) {
        let case = Case::new("s", "p", "variance", n);
        let mut row = Time::new(case.clone(), 1, "eval", [1.0, P, 1e12], rounds.len() as u64);
        row.rounds_ns = rounds.iter().map(|pairings| pairings * P).collect();
        run.times.push(row);
        run.details.push(Details::new(case, n, 8, 100));
    }
    run.summarise_rounds();
    run
}

fn figures(row: &Time) -> [f64; 3] {
    [row.low_ns.unwrap(), row.median_ns, row.high_ns.unwrap()].map(|ns| ns / P)
}

const STEADY: &[f64] = &[100.0, 101.0, 99.0, 140.0, 98.0, 102.0, 100.0, 97.0, 103.0, 100.0];

#[test]
fn ten_rounds_leave_out_their_extremes_and_one_round_borrows_their_scatter() {
    let run = run(1, &[STEADY, &[7.0]]);
    assert_eq!(figures(&run.times[0]), [98.0, 100.0, 103.0]);
    assert_eq!(figures(&run.times[1]).map(|p| (p * 10.0).round()), [50.0, 70.0, 98.0]);
}

#[test]
fn a_borrowed_interval_is_marked_wherever_it_is_shown() {
    let mut run = run(1, &[STEADY, &[7.0]]);
    run.presets.push(Preset::new("s", "p", 100, "an assumption"));
    let files = draw([run]);
    assert!(
        files["summary.md"].contains("7.00 ms ±40%‡") && files["summary.md"].contains("‡ This")
    );
    assert!(files["results.md"].contains("It takes 7.00 ms ±40%‡"));
    assert!(files["tex/times-variance.tex"].contains("\\ddag{} This time has too few rounds"));
    assert!(files["tex/growth-variance.tex"].contains("(axis cs:2,7.00000e0) {\\tiny\\ddag}"));
    let plot = &files["plots/headline.svg"];
    assert!(plot.contains("7.00 ms (5.00–9.80 ms‡)") && plot.contains("100 ms (98.0–103 ms)"));
    assert_eq!(plot.matches(">‡</text>").count(), 1);
    assert!(plot.contains(">‡ has few rounds"));
    let borrowed = files["results.csv"].lines().map(|line| line.rsplit(',').nth(2).unwrap());
    assert_eq!(Vec::from_iter(borrowed), ["interval_borrowed", "false", "true"]);
}

#[test]
fn the_interval_holds_the_true_median_at_least_95_times_in_100() {
    // Each of the 2^12 ways in which twelve rounds can fall on either side of it.
    let holds = (0..1 << 12).filter(|sides| {
        let round = |i: i32| if sides >> i & 1 == 1 { 101 + i } else { 99 - i };
        let rounds: Vec<f64> = (0..12).map(|i| round(i).into()).collect();
        let [low, _, high] = figures(&run(1, &[&rounds]).times[0]);
        low < 100.0 && 100.0 < high
    });
    assert_eq!(holds.count() * 100 / 4096, 96);
}

#[test]
fn runs_of_one_commit_on_one_machine_pool_and_none_counts_twice() {
    let (first, second) = (run(1, &[&[1.0, 2.0, 3.0]]), run(2, &[&[4.0, 5.0, 6.0]]));
    let both = merged(vec![first.clone(), second.clone()]);
    assert_eq!((figures(&both.times[0]), both.times[0].samples), ([1.0, 3.5, 6.0], 6));
    assert_eq!(merged(vec![first, both.clone(), second]).times, both.times);
}

#[test]
fn runs_under_other_conditions_do_not_pool() {
    type Change = fn(&mut Results, &mut Results);
    let changes: [Change; 3] = [
        |_, later| later.machine.cpu = "Other CPU".into(),
        |_, later| later.details[0].value_bits = 32,
        |first, later| (first.commit, later.commit) = ("a-dirty".into(), "a-dirty".into()),
    ];
    for change in changes {
        let (mut first, mut later) = (run(1, &[&[1.0]]), run(2, &[&[4.0]]));
        change(&mut first, &mut later);
        assert_eq!(merged(vec![first, later]).times[0].rounds_ns, [4.0 * P]);
    }
}

#[test]
fn a_lone_row_that_leaves_its_interval_is_a_regression_however_noisy_the_others() {
    let slower = STEADY.iter().map(|p| p * 1.3).collect::<Vec<_>>();
    let wild: &[f64] = &[50.0, 60.0, 100.0, 100.0, 200.0, 300.0];
    let wilder: &[f64] = &[55.0, 60.0, 200.0, 200.0, 250.0, 300.0];
    let diff = |new: &[&[f64]]| Diff::between(&run(1, &[STEADY, wild]), &run(2, new)).unwrap();
    assert!(!diff(&[STEADY, wilder]).has_regression());
    let text = diff(&[&slower, wilder]).to_string();
    assert!(
        text.starts_with("1 regression") && text.contains("| 100 P | 130 P | +30% |"),
        "{text}"
    );
}
