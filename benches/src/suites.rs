//! Which cases each built-in preset runs, beyond or in place of the standard ones.

use hs_core::Scheme;
use hs_harness::measure::Suite::{Default, Scale, Smoke};
use hs_harness::measure::{Benchmark, Entry};
use hs_query::TableScheme;

use crate::floors;

/// Every built-in preset, in every suite.
pub fn benchmark() -> Benchmark {
    struct Add(Benchmark);

    impl hs_schemes::Visitor for Add {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            self.0.add(planned(&scheme.clone(), Entry::new(scheme)));
        }

        fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
            self.0.add(planned(&scheme.clone(), Entry::with_tables(scheme)));
        }
    }

    let mut all = Add(Benchmark::new(crate::root()));
    hs_schemes::for_each(&mut all);
    if cfg!(all(feature = "bf11", feature = "tables")) { all.0 } else { all.0.incomplete() }
}

fn planned<S: Scheme>(scheme: &S, entry: Entry) -> Entry {
    let preset = scheme.describe().preset;
    let entry = entry.floors(floors::state);
    match S::NAME {
        "plain" | "sumcheck" => baseline(entry).sizes(Scale, "weighted-sum", &[100_000]),
        "power-sums" => baseline(entry),
        "cft22" => entry.sizes(Scale, "variance", &[100, 300]).giant("variance", 1000),
        "bfl26" => entry.sizes(Scale, "variance", &[100, 300]).giant("variance", 1000),
        // With no variance among its smoke cases, its instructions are counted on one that it serves.
        "bfkw09" => (entry.without(Smoke).sizes(Smoke, "weighted-sum", &[5])).sizes(
            Scale,
            "weighted-sum",
            &[100, 1000, 10_000],
        ),
        "gvw15" => gvw15(entry, &preset),
        "bf11" => bf11(entry, &preset),
        _ => entry,
    }
}

fn baseline(entry: Entry) -> Entry {
    let sizes = [100, 1000, 10_000, 100_000];
    entry.sizes(Smoke, "covariance", &[5]).sizes(Scale, "variance", &sizes)
}

fn gvw15(entry: Entry, preset: &str) -> Entry {
    let entry = entry.without(Smoke).sizes(Smoke, "variance", &[5]);
    // So that the scheme has a smoke case beside the headline.
    let entry = entry.sizes(Smoke, "weighted-sum", &[2]);
    match preset {
        // The variance of 8-bit values would wrap around this modulus.
        "toy" => entry.value_bits("variance", 4),
        // The last is past the limit on a signed dataset, and gives a row that says so.
        "ring-128" => [100, 400, 1800, 2000].into_iter().fold(entry, |e, n| e.giant("variance", n)),
        _ => entry.sizes(Scale, "third-moment", &[20]),
    }
}

/// Two presets run at every n, and the whole ladder at n = 20.
fn bf11(entry: Entry, preset: &str) -> Entry {
    let degree: u32 = preset.trim_start_matches('n').parse().expect("presets are named for N");
    let mut entry = entry.keygen_seeds(if degree <= 128 { 30 } else { 3 });
    if let Some(build) = option_env!("FLINT_BUILD") {
        entry = entry.built_with(build);
    }
    if degree != 16 {
        entry = entry.without(Smoke);
    }
    if degree != 64 {
        entry = entry.without(Scale);
    }
    if !matches!(degree, 64 | 256) {
        entry = entry.without(Default);
    }
    match degree {
        512 => entry.giant("weighted-sum", 20).giant("variance", 20),
        _ => entry.sizes(Scale, "weighted-sum", &[20]).sizes(Scale, "variance", &[20]),
    }
}
