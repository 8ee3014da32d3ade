//! Runs real benchmarks of a trivial scheme. A benchmark starts its own program again and reads
//! divan's output, so this test is that program too, and does without libtest.

mod echo;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use echo::{Echo, NAP};
use hs_baselines::Plain;
use hs_core::Program;
use hs_harness::measure::{
    Benchmark, Entry, Family, Operation, Suite, TableFamily, is_cargo_bench,
};
use hs_query::{Column, Function, Kind, Query, Select, Table};
use hs_report::Results;
use hs_sumcheck::Sumcheck;

const FAULTS: [(&str, &str); 5] = [
    ("late-proof-bad", "an honest proof was rejected"),
    ("wrong-result", "the plain evaluator"),
    ("third-proof-bad", "an honest proof was rejected"),
    ("verifier-refuses", "an honest proof was rejected"),
    ("panics", "on purpose"),
];

fn main() -> ExitCode {
    if is_cargo_bench() {
        return benchmark().main();
    }
    type Test = fn(&Path);
    let tests: [(&str, Test); 10] = [
        ("complete suites are published", complete_suites_are_published),
        ("a wrong proof fails the run", a_wrong_proof_fails_the_run),
        ("times are real", times_are_real),
        ("rows are sampled in interleaved rounds", rows_are_sampled_in_interleaved_rounds),
        ("any workload and any width is measured", any_workload_and_any_width_is_measured),
        ("tables are measured where they are served", tables_are_measured_where_they_are_served),
        ("a join is measured on one thread", a_join_is_measured_on_one_thread),
        ("a bad workload is named", a_bad_workload_is_named),
        ("patterns choose cases", patterns_choose_cases),
        ("bad variables are named", bad_variables_are_named),
    ];
    for (name, test) in tests {
        test(tempfile::tempdir().unwrap().path());
        println!("test {name} ... ok");
    }
    ExitCode::SUCCESS
}

fn benchmark() -> Benchmark {
    let suites = [Suite::Smoke, Suite::Default, Suite::Scale];
    let bare = |preset| suites.into_iter().fold(Entry::new(Echo(preset)), Entry::without);
    let mut benchmark = Benchmark::new(env::current_dir().unwrap());
    let honest = bare("honest")
        .sizes(Suite::Smoke, "variance", &[2])
        .sizes(Suite::Default, "variance", &[5, 50])
        .giant("variance", 30)
        .value_bits("variance", 4)
        .keygen_seeds(30)
        .floors(|case, operation, floor| {
            if operation == Operation::Sign {
                floor.grows_as(1.0);
                floor.add(case.values.len(), "step", || 7.0);
                floor.add(1, "step", || unreachable!("a primitive is priced once"));
            }
        });
    benchmark.add(honest);
    for preset in
        FAULTS.map(|(preset, _)| preset).into_iter().chain(["sleepy", "noisy", "logs-a", "logs-b"])
    {
        benchmark.add(bare(preset));
    }
    benchmark.add(bare("wide").value_bits("variance", 32));
    let own = |name| {
        suites.into_iter().fold(Family::new(name, Program::variance), |f, s| f.sizes(s, &[]))
    };
    benchmark.add_family(own("signed").data(-9..=9, |n| vec![-9; n]));
    match env::var("HS_BENCH_VARIANT").as_deref() {
        Ok("tables") => {
            benchmark.add(Entry::with_tables(Plain::default()));
            benchmark.add(Entry::with_tables(Sumcheck::default()));
            benchmark.add_table_family(median_of(0));
        }
        Ok("query") => {
            benchmark.add(Entry::with_tables(Plain::default()));
            benchmark.add_table_family(median_of(7));
        }
        Ok("twice") => benchmark.add_family(own("variance")),
        Ok("name") => benchmark.add_family(own("a/b")),
        Ok("data") => {
            benchmark.add_family(own("short").data(0..=9, |_| vec![1]).sizes(Suite::Default, &[2]))
        }
        Ok("typo") => benchmark.add(bare("wide").sizes(Suite::Smoke, "varience", &[2])),
        Ok("bits") => benchmark.add(bare("wide").value_bits("variance", 64)),
        _ => {}
    }
    benchmark
}

fn median_of(column: usize) -> TableFamily {
    let table = |n: usize| {
        let cells = Vec::from_iter((0..n as i64).map(|row| row % 10));
        Table::new(vec![(Column::new("x", Kind::Number(0), 0..=15), cells.into())])
    };
    let select = Select { aggregates: vec![Function::Median(column).into()], ..Select::default() };
    TableFamily::new("middle", table, move |schema| Query::compile(schema, &select))
}

/// Runs the benchmark in `root` with `HS_CPU` and `HS_BENCH_*` variables. An error is what it printed.
fn run(root: &Path, variables: &[(&str, &str)]) -> Result<(), String> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("--bench").current_dir(root);
    let unset = ["SUITE", "ONLY", "THREADS", "OUT", "MIN_TIME", "ROUNDS", "BITS", "COUNT", "CPU"]
        .map(|name| (name, ""));
    for (name, value) in unset.iter().chain(variables) {
        command.env(variable(name), value);
    }
    let output = command.output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

fn variable(name: &str) -> String {
    if name == "CPU" { "HS_CPU".into() } else { format!("HS_BENCH_{name}") }
}

fn read(root: &Path, folder: &str) -> Results {
    Results::read(root.join(folder).join("results.json")).unwrap()
}

fn complete_suites_are_published(root: &Path) {
    let readme = root.join("README.md");
    fs::write(&readme, "<!-- headline:start -->\n<!-- headline:end -->\n").unwrap();
    let has_headline = || fs::read_to_string(&readme).unwrap().contains("echo/honest (insecure)");
    for partial in [
        ("SUITE", "smoke"),
        ("THREADS", "1"),
        ("ONLY", "*/honest/*/5"),
        ("BITS", "9"),
        ("ROUNDS", "2"),
        ("OUT", "o"),
        ("CPU", "portable"),
    ] {
        run(root, &[partial]).unwrap();
        assert!(!root.join("results").exists() && !has_headline(), "{partial:?}");
    }
    assert_eq!(read(root, "target/bench").machine.level, Some(hs_report::record::Level::Portable));

    run(root, &[]).unwrap();
    assert!(has_headline());
    let results = read(root, "results");
    assert_eq!(results.sizes, read(root, "o").sizes);
    assert_eq!((results.sizes.len(), results.times.len() % 6), (5, 0));
    assert!(results.times[0].operation == "keygen" && results.times[0].samples >= 30);
    assert!(results.skipped[0].case.n == 50 && results.skipped[0].reason.contains("is 40"));
    assert_eq!(
        (results.floors[0].total_ns(), results.floors[0].expected_growth),
        (42.0, Some(1.0))
    );
    assert_eq!(results.details[0].note.as_deref(), Some("runs on 4-bit values"));
    assert_eq!(results.details[0].peak_memory_bytes.is_some(), cfg!(target_os = "linux"));

    run(root, &[("SUITE", "scale")]).unwrap();
    assert_eq!(read(root, "results"), results);
    assert_eq!(read(root, "results/scale").times.len(), 6);
    run(root, &[]).unwrap();
    assert!(fs::read_to_string(root.join("results/results.csv")).unwrap().contains(",scale\n"));
}

fn a_wrong_proof_fails_the_run(root: &Path) {
    for (preset, message) in FAULTS {
        let only = format!("echo/honest/variance/5,echo/{preset}/variance/5");
        let error = run(root, &[("ONLY", &only), ("OUT", "o")]).unwrap_err();
        assert!(error.contains(message) && error.contains(preset), "{preset}: {error}");
        assert_eq!(fs::read_dir(root.join("o")).unwrap().count(), 0);
    }
}

fn times_are_real(root: &Path) {
    let only = "echo/sleepy/deep/2,echo/noisy/deep/2";
    run(root, &[("ONLY", only), ("THREADS", "3"), ("OUT", "o")]).unwrap();
    let times = read(root, "o").times;
    let [sleepy, noisy] = [&times[1], &times[7]];
    assert_eq!((sleepy.operation.as_str(), sleepy.threads), ("sign", 3));
    // A sleep is never short, however busy the machine.
    assert!(sleepy.min_ns >= NAP.as_nanos() as f64);
    assert!(noisy.operation == "sign" && noisy.min_ns > 1.0);
}

fn rows_are_sampled_in_interleaved_rounds(root: &Path) {
    let only = "echo/logs-a/variance/20,echo/logs-b/variance/20,echo/noisy/variance/5";
    run(root, &[("ONLY", only), ("THREADS", "1"), ("OUT", "o")]).unwrap();
    let times = read(root, "o").times;
    let rounds = |n| times.iter().filter(move |row| row.case.n == n).map(|row| row.rounds_ns.len());
    assert_eq!((rounds(20).max(), rounds(5).max()), (Some(40), Some(10)));
    for row in &times {
        assert_eq!(row.median_ns, hs_report::median(&row.rounds_ns));
        assert!((row.low_ns.unwrap()..=row.high_ns.unwrap()).contains(&row.median_ns));
    }
    // In a fixed order the two would take 80 turns; in one burst each, 2.
    let mut turns = fs::read(root.join("signings")).unwrap();
    turns.dedup();
    assert!((20..80).contains(&turns.len()), "{}", turns.len());
}

fn any_workload_and_any_width_is_measured(root: &Path) {
    let widths = |bits| {
        let only = "echo/wide/variance/3,echo/wide/dense/3,echo/wide/signed/3";
        run(root, &[("ONLY", only), ("THREADS", "1"), ("BITS", bits), ("OUT", "o")]).unwrap();
        read(root, "o").details.iter().map(|row| row.value_bits).collect::<Vec<_>>()
    };
    assert_eq!((widths(""), widths("63")), (vec![32, 8, 5], vec![63, 63, 5]));
}

fn tables_are_measured_where_they_are_served(root: &Path) {
    let only = if cfg!(feature = "tables") { "*/*/middle/9,*/*/tpch-q6/9" } else { "*/*/middle/9" };
    let settings = [("VARIANT", "tables"), ("ONLY", only), ("THREADS", "1"), ("ROUNDS", "2")];
    run(root, &settings).unwrap();
    let results = read(root, "target/bench");
    let schemes: Vec<_> = results.details.iter().map(|row| row.case.scheme.as_str()).collect();
    assert_eq!(schemes, ["plain", "sumcheck"].repeat(only.split(',').count()));
    assert_eq!((results.details[0].values, results.details[0].value_bits), (9, 4));
    let operations: Vec<_> = results.times.iter().map(|row| row.operation.as_str()).collect();
    assert_eq!(operations, ["keygen", "sign", "eval", "verify"].repeat(schemes.len()));
    assert_eq!(results.sizes.len(), 5 * schemes.len());

    let error = run(root, &[("VARIANT", "tables"), ("ONLY", "echo/*/middle/9")]).unwrap_err();
    assert!(error.contains("matches no case"), "{error}");
}

fn a_join_is_measured_on_one_thread(root: &Path) {
    let outcome = run(root, &[("VARIANT", "tables"), ("ONLY", "*/*/tpch-q14/9"), ("ROUNDS", "2")]);
    if !cfg!(feature = "tables") {
        return assert!(outcome.unwrap_err().contains("matches no case"));
    }
    outcome.unwrap();
    let results = read(root, "target/bench");
    // Four columns of 9 line items and two of 20 parts, under each scheme.
    let values: Vec<_> = results.details.iter().map(|row| row.values).collect();
    assert_eq!(values, [76, 76]);
    assert!(results.times.len() == 8 && results.times.iter().all(|row| row.threads == 1));
}

fn a_bad_workload_is_named(root: &Path) {
    let faults = [
        ("twice", "two workloads named \"variance\""),
        ("name", "\"a/b\" needs a name"),
        ("data", "\"short\" at n = 2: it reads 2 values"),
        ("query", "\"middle\" at n = 1000: in aggregate 1: the table has no column"),
        ("bits", "echo/wide: value_bits for variance is 64"),
        ("typo", "echo/wide: \"varience\" is none of the workloads weighted-sum, variance,"),
    ];
    for (fault, message) in faults {
        let error = run(root, &[("VARIANT", fault)]).unwrap_err();
        assert!(error.contains(message) && !root.join("results").exists(), "{error}");
    }
}

fn patterns_choose_cases(root: &Path) {
    let sizes = |suite, only| {
        run(root, &[("SUITE", suite), ("ONLY", only), ("THREADS", "1")]).unwrap();
        read(root, "target/bench").details.iter().map(|row| row.case.n).collect::<Vec<_>>()
    };
    assert_eq!(sizes("", "*/honest/*/*"), [2, 5, 30]);
    assert_eq!(sizes("smoke", "*/honest/*/*"), [2]);
    assert_eq!(sizes("", "*/honest/*/*,!*/*/variance/5"), [2, 30]);
    assert_eq!(sizes("smoke", "*/*/*/30, echo/honest/variance/7,*/honest/*/30"), [30, 7]);
}

fn bad_variables_are_named(root: &Path) {
    let bad = [
        ("SUITE", "all"),
        ("ONLY", "echo"),
        ("ONLY", "echo/honest/variance/0"),
        ("ONLY", "nobody/*/*/*"),
        ("ONLY", "!*/*/*/5"),
        ("THREADS", "0"),
        ("BITS", "0"),
        ("BITS", "64"),
        ("ROUNDS", "1"),
        ("COUNT", "yes"),
        ("CPU", "neon"),
        ("MIN_TIME", "-1"),
        ("MIN_TIME", "NaN"),
    ];
    for (name, value) in bad {
        let error = run(root, &[(name, value)]).unwrap_err();
        assert!(error.contains(&variable(name)) && error.contains(value), "{error}");
    }
    fs::write(root.join("file"), "").unwrap();
    assert!(run(root, &[("OUT", "file/o")]).unwrap_err().contains("cannot write"));
}
