//! Which preset the report recommends, and on what grounds.

use hs_report::Results;
use hs_report::record::{Case, Skipped};

use crate::{blank, completed, draw, measure, row};

fn answer(run: &Results, need: &str) -> String {
    row(&draw([run.clone()]), "Which scheme", need).into()
}

fn has_answer(run: &Results, need: &str) -> bool {
    draw([run.clone()])["results.md"].contains(&format!("| {need}"))
}

#[test]
fn an_insecure_preset_is_never_named_and_an_unreviewed_one_only_with_that_condition() {
    let mut run = blank("a", 1);
    measure(&mut run, "weak/p", "covariance", &[20], |_| 0.1);
    measure(&mut run, "ours/p", "covariance", &[20], |_| 1.0);
    measure(&mut run, "paper/p", "covariance", &[20], |_| 5.0);
    for row in run.times.clone() {
        let mut twin = row;
        twin.case.workload = "deep".into();
        run.times.push(twin);
    }
    (run.presets[0].security_bits, run.presets[1].unreviewed) = (0, Some("ours".into()));
    run.skipped.push(Skipped::new(Case::new("ours", "p", "deep", 40), "too deep"));
    let run = completed(run);

    let deep = answer(&run, "A proof of a deep");
    let why = "| ours/p (ours, unreviewed) | The fastest, at 4.00 ms ±5%. paper/p takes 5.00× as";
    assert!(deep.contains(why) && deep.contains("nobody has reviewed"), "{deep}");
    assert!(deep.contains("It refused n = 40."), "{deep}");
    let general = answer(&run, "A proof of any quadratic");
    assert!(general.contains("| paper/p | The only one"), "{general}");
    assert!(general.contains("sending the data takes fewer bytes"), "{general}");
    assert!(!has_answer(&run, "A proof that resists") && !has_answer(&run, "A verifier that"));
}

#[test]
fn a_tie_in_time_decides_nothing() {
    let mut run = blank("a", 1);
    measure(&mut run, "s/quick", "variance", &[20], |_| 1.0);
    measure(&mut run, "s/small", "variance", &[20], |_| 1.1);
    let mut run = completed(run);
    assert!(answer(&run, "The least").contains("| s/quick (or s/small) | They are tied"));

    run.sizes[3].bytes = 300;
    let tied = answer(&run, "The least");
    assert!(tied.contains("| s/small | At 4.40 ms ±5% it is tied with s/quick, and"), "{tied}");

    for row in &mut run.times {
        (row.low_ns, row.high_ns) = (Some(row.median_ns * 0.99), Some(row.median_ns * 1.01));
    }
    assert!(answer(&run, "The least").contains("| s/quick | The fastest"));

    // Samples taken together do not show that a tenth is a real difference.
    for row in &mut run.times {
        (row.low_ns, row.high_ns, row.max_ns) = (None, None, row.median_ns);
    }
    assert!(answer(&run, "The least").contains("| s/small | At"));
}

#[test]
fn data_too_large_to_fetch_must_outweigh_the_proof_and_the_key() {
    let with_largest = |n: u64, bits: u32| {
        let mut run = blank("a", 1);
        measure(&mut run, "s/p", "variance", &[20, n], |n| n);
        run.details[1].value_bits = bits;
        completed(run)
    };
    assert!(!has_answer(&with_largest(1000, 8), "A statistic"));
    let wide = answer(&with_largest(1000, 32), "A statistic");
    assert!(
        wide.contains("key 1.00 kB, where the values at their full width take 4.00 kB"),
        "{wide}"
    );
}

#[test]
fn the_size_of_the_data_is_what_sending_it_took() {
    let with_sent = |bytes: u64| {
        let mut run = blank("a", 1);
        measure(&mut run, "s/p", "variance", &[1000], |n| n);
        measure(&mut run, "sent/p", "variance", &[1000], |n| n);
        (run.details[0].value_bits, run.presets[1].succinct) = (32, Some(false));
        run.sizes[3].bytes = bytes;
        completed(run)
    };
    assert!(!has_answer(&with_sent(1500), "A statistic"));
    let saving = answer(&with_sent(2500), "A statistic");
    assert!(saving.contains("where sending the data takes 2.50 kB"), "{saving}");
}

#[test]
fn a_table_workload_is_judged_without_keygen() {
    let mut run = blank("a", 1);
    measure(&mut run, "sent/p", "tpch-q1", &[1000], |_| 0.1);
    measure(&mut run, "hides/p", "tpch-q1", &[1000], |_| 2.0);
    run.times.retain(|row| row.operation != "keygen");
    (run.presets[0].succinct, run.presets[1].hiding) = (Some(false), Some(true));
    let sql = answer(&completed(run), "A proof of an SQL");
    assert!(sql.contains("| hides/p |") && sql.contains("6.00 ms") && !sql.contains("not hide"));
}
