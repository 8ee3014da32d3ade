//! Measures our scheme on the standard workloads, and every scheme on a workload of ours.

use hs_core::{Program, Scheme};
use hs_harness::measure::{Benchmark, Entry, Family, Suite};

fn main() -> std::process::ExitCode {
    let mut built_in = BuiltIn(Benchmark::new(env!("CARGO_MANIFEST_DIR")));
    hs_schemes::for_each(&mut built_in);
    let BuiltIn(mut benchmark) = built_in;
    benchmark.add(Entry::new(linear_bls::LinearBls));
    benchmark.add_family(trend());
    benchmark.main()
}

/// The numerator of the least-squares slope of n daily temperatures, in tenths of a degree.
fn trend() -> Family {
    let program = |n| {
        let weights: Vec<_> = (0..n as i64).map(|day| 2 * day + 1 - n as i64).collect();
        Program::weighted_sum(&weights)
    };
    Family::new("trend", program)
        .data(-400..=400, |n| (0..n as i64).map(|day| day * 37 % 120 - 50).collect())
        .sizes(Suite::Default, &[4, 8])
}

/// Adds each built-in preset without its standard cases, which the committed results have.
struct BuiltIn(Benchmark);

impl hs_schemes::Visitor for BuiltIn {
    fn visit<S: Scheme>(&mut self, scheme: S) {
        let suites = [Suite::Smoke, Suite::Default, Suite::Scale];
        self.0.add(suites.into_iter().fold(Entry::new(scheme), Entry::without));
    }
}
