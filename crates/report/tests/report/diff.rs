//! The regression check.

use hs_report::record::{Case, Count, Skipped, Time};
use hs_report::{Diff, Error, Results};

use crate::{blank, measure, sample};

fn slow(row: &mut Time, factor: f64) {
    for ns in [&mut row.min_ns, &mut row.median_ns, &mut row.max_ns] {
        *ns *= factor;
    }
}

fn after(change: impl Fn(&mut Results)) -> Diff {
    let mut new = sample("b", 2);
    change(&mut new);
    Diff::between(&sample("a", 1), &new).unwrap()
}

#[test]
fn one_operation_half_again_as_slow_is_named() {
    let diff = after(|run| slow(&mut run.times[4], 1.5));
    let text = diff.to_string();
    assert!(diff.has_regression() && text.starts_with("1 regression in"), "{text}");
    assert!(
        text.contains("| cft22/default | variance | 5 | eval, 1 thread | 25.0 P | 37.5 P | +50% |")
    );

    assert!(
        after(|run| {
            slow(&mut run.times[4], 1.5);
            run.times[4].samples = 1;
        })
        .has_regression()
    );
}

#[test]
fn noise_and_gains_are_no_regression() {
    assert!(!after(|run| run.times.iter_mut().for_each(|row| slow(row, 1.15))).has_regression());
    // The median rose by half, but the fastest sample shows that the code did not.
    let wide = after(|run| (run.times[0].median_ns, run.times[0].max_ns) = (37.5e6, 60e6));
    assert!(!wide.has_regression());
    let busy = after(|run| {
        slow(&mut run.times[0], 1.5);
        run.times[0].drift = Some(1.5);
    });
    assert!(!busy.has_regression());
    let faster = after(|run| slow(&mut run.times[0], 0.5));
    assert!(!faster.has_regression() && faster.to_string().contains("Improvements"));
}

#[test]
fn on_a_noisy_machine_a_stray_row_passes_and_a_slower_operation_does_not() {
    let noisy = |run: &mut Results| {
        for row in &mut run.times {
            slow(row, if matches!(row.case.n, 5 | 20) { 1.06 } else { 0.94 });
        }
    };
    let stray = after(|run| {
        noisy(run);
        slow(&mut run.times[4], 1.7);
    });
    assert!(!stray.has_regression(), "{stray}");
    let slower = after(|run| {
        noisy(run);
        let is_hit = |row: &&mut Time| row.case.scheme == "cft22" && row.operation == "eval";
        run.times.iter_mut().filter(is_hit).for_each(|row| slow(row, 1.5));
    });
    assert!(slower.to_string().starts_with("8 regressions"), "{slower}");
}

#[test]
fn losing_the_gain_from_threads_is_not_taken_for_noise() {
    let diff = after(|run| {
        run.times.iter_mut().filter(|row| row.threads == 2).for_each(|row| slow(row, 1.5));
    });
    assert!(diff.to_string().starts_with("96 regressions"), "{diff}");
}

#[test]
fn a_rise_within_a_wide_spread_is_no_regression() {
    let mut old = sample("a", 1);
    old.times[0].min_ns /= 2.0;
    let mut new = old.clone();
    slow(&mut new.times[0], 1.5);
    assert!(!Diff::between(&old, &new).unwrap().has_regression());
}

#[test]
fn a_slower_machine_is_reported_and_is_no_regression() {
    assert!(!after(|_| ()).to_string().contains("machines differ"));
    let diff = after(|run| {
        run.machine.cpu = "Slow CPU".into();
        run.pairing_ns *= 3.0;
        run.times.iter_mut().for_each(|row| slow(row, 3.0));
    });
    assert!(!diff.has_regression() && diff.to_string().contains("machines differ"));
    assert!(after(|run| run.pairing_ns /= 2.0).has_regression());
}

#[test]
fn one_more_byte_is_a_regression() {
    let diff = after(|run| run.sizes[1].bytes += 1);
    assert!(diff.has_regression() && diff.to_string().contains("| proof | 600 B | 601 B | +1 B |"));
    assert!(!after(|run| run.sizes[1].bytes -= 1).has_regression());
}

#[test]
fn a_case_that_is_now_refused_is_a_regression_and_one_not_run_is_counted() {
    let case = sample("a", 1).times[0].case.clone();
    let drop_case = |run: &mut Results| {
        run.times.retain(|row| row.case != case);
        run.sizes.retain(|row| row.case != case);
    };
    let partial = after(drop_case);
    assert!(!partial.has_regression() && partial.to_string().contains("only the old run has: 14"));
    let refused = after(|run| {
        drop_case(run);
        run.skipped.push(Skipped::new(case.clone(), "too large"));
    });
    assert!(refused.has_regression());
}

#[test]
fn runs_with_nothing_in_common_do_not_pass() {
    let mut other = blank("b", 2);
    measure(&mut other, "other/default", "variance", &[5], |n| n);
    assert!(matches!(Diff::between(&sample("a", 1), &other), Err(Error::NothingInCommon)));
}

#[test]
fn lost_timings_are_a_regression_and_other_thread_counts_are_not() {
    let none = after(|run| run.times.clear());
    assert!(none.has_regression() && none.to_string().starts_with("16 regressions"), "{none}");
    let one = after(|run| drop(run.times.remove(4))).to_string();
    assert!(
        one.contains("| cft22/default | variance | 5 | eval | timed | timings lost |"),
        "{one}"
    );
    assert!(!after(|run| run.times.retain(|row| row.threads == 1)).has_regression());
}

#[test]
fn three_percent_more_instructions_are_named() {
    let counted = |eval: Option<u64>| {
        let (mut run, case) = (blank("a", 1), Case::new("s", "p", "variance", 5));
        run.instructions.push(Count::new(case.clone(), "sign", 500));
        run.instructions.extend(eval.map(|count| Count::new(case, "eval", count)));
        run
    };
    let diff = |eval| Diff::between(&counted(Some(100_000)), &counted(eval)).unwrap();
    let risen = diff(Some(103_000));
    assert!(risen.has_regression());
    assert!(risen.to_string().contains("| eval, instructions | 100,000 | 103,000 | +3.0% |"));
    assert!(!diff(Some(101_000)).has_regression() && !diff(Some(50_000)).has_regression());
    assert!(diff(None).has_regression());
}

#[test]
fn cases_on_other_values_and_other_builds_are_pointed_out() {
    let mut old = sample("a", 1);
    old.presets[2].build = Some("-O3".into());
    let mut new = old.clone();
    new.presets[2].build = Some("-O1".into());
    new.details[0].value_bits = 32;
    new.sizes[0].bytes *= 4;
    let diff = Diff::between(&old, &new).unwrap();
    let text = diff.to_string();
    assert!(!diff.has_regression() && text.contains("width: 1, such as cft22/default/variance/5"));
    assert!(text.contains("bf11 had -O3, and now -O1"), "{text}");
}
